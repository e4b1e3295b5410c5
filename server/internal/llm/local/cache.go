package local

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"headrace/server/internal/llm"
)

const (
	programName = "llama-server"
	lockRetry   = 200 * time.Millisecond
	ggufMagic   = "GGUF"
)

var errNoCache = settingsf("This account has no cache folder to keep a model in. Name one in HEADRACE_CACHE_DIR.")

func failf(format string, args ...any) error { return llm.Errorf(llm.Failed, format, args...) }

func settingsf(format string, args ...any) error { return llm.Errorf(llm.BadSettings, format, args...) }

// Missing is what must be fetched before a Setup can run. Each is empty if it is there.
type Missing struct {
	Model   Model
	Program Download
}

// Missing checks a Setup, and says what it still needs.
func (h *Host) Missing(setup Setup) (missing Missing, err error) {
	if model, found := h.named(setup.Model); !found {
		err = h.checkFile(setup.Model)
	} else if !h.Has(model) {
		missing.Model = model
	}
	if err != nil {
		return Missing{}, err
	}
	program, err := h.Program(setup.Program)
	if program == "" {
		missing.Program = h.Release
	}
	return missing, err
}

// Install fetches what a Setup still needs. If ctx ends, what has arrived is kept for the next time.
func (h *Host) Install(ctx context.Context, setup Setup, report func(Progress)) error {
	missing, err := h.Missing(setup)
	if err == nil && missing.Program.URL != "" {
		err = h.once(ctx, h.releaseDir(), report, func() error { return h.installRelease(ctx, report) })
	}
	if model := missing.Model; err == nil && model.URL != "" {
		path := h.modelPath(model)
		err = h.once(ctx, path, report, func() error { return model.fetch(ctx, path, model.Title, report) })
	}
	return err
}

// once calls create unless target exists, while no other process does so.
func (h *Host) once(ctx context.Context, target string, report func(Progress), create func() error) error {
	lock, err := h.lock(target)
	if err != nil {
		return err
	}
	defer lock.Close()
	if !lock.Locked() {
		report(Progress{Stage: "Waiting for another Headrace that is downloading the same file"})
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return err
		}
	}
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	return create()
}

// lock tries to take the lock on target, and does not wait.
func (h *Host) lock(target string) (*flock.Flock, error) {
	if h.Dir == "" {
		return nil, errNoCache
	}
	lock := flock.New(target + ".lock")
	err := os.MkdirAll(filepath.Dir(target), 0o755)
	if err == nil {
		_, err = lock.TryLock()
	}
	if err != nil {
		return nil, failf("Cannot write to the cache folder: %s. Name another in HEADRACE_CACHE_DIR.", err)
	}
	return lock, nil
}

func (h *Host) installRelease(ctx context.Context, report func(Progress)) error {
	archive, staging := filepath.Join(h.Dir, h.Release.file()), h.releaseDir()+partSuffix
	if err := h.Release.fetch(ctx, archive, "llama.cpp", report); err != nil {
		return err
	}
	defer os.Remove(archive)
	defer os.RemoveAll(staging)
	err := errors.Join(os.RemoveAll(staging), unpack(archive, staging))
	if err == nil && programIn(staging) == "" {
		err = errors.New("it holds no " + programName)
	}
	if err != nil {
		return failf("Cannot unpack %s: %s.", h.Release.file(), err)
	}
	return os.Rename(staging, h.releaseDir())
}

// Program returns the llama-server to run: the chosen one, else the one on PATH, else the one
// that was installed. It is empty if one can be installed but has not been.
func (h *Host) Program(chosen string) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil || !strings.HasPrefix(filepath.Base(path), programName) {
			return "", settingsf("There is no %s program at %s. It must be executable, and its name must start with %[1]s.", programName, chosen)
		}
		return path, nil
	}
	if path, err := exec.LookPath(programName); err == nil {
		return path, nil
	}
	if path := programIn(h.releaseDir()); path != "" && h.Dir != "" {
		return path, nil
	}
	if h.Release.URL == "" {
		return "", settingsf("llama.cpp has no release for %s on %s. Build its %s, and put that on PATH.", runtime.GOOS, runtime.GOARCH, programName)
	}
	return "", nil
}

// programIn looks in all of dir, since each platform's archive is laid out in its own way.
func programIn(dir string) (program string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read holds no program
		if err == nil && !entry.IsDir() && strings.TrimSuffix(entry.Name(), ".exe") == programName {
			program, _ = filepath.Abs(path)
		}
		return err
	})
	return program
}

// Has reports whether a model has been fetched.
func (h *Host) Has(model Model) bool { return sizeOf(h.modelPath(model)) > 0 }

// Fetched returns how many bytes of a model are here, which is some while its download is unfinished.
func (h *Host) Fetched(model Model) int64 {
	return max(sizeOf(h.modelPath(model)), sizeOf(h.modelPath(model)+partSuffix))
}

// Remove stops a named model and deletes it, whole or not. A file of the user's own is never deleted.
func (h *Host) Remove(name string) error {
	model, found := h.named(name)
	if !found {
		return h.unknown(name)
	}
	path := h.modelPath(model)
	lock, err := h.lock(path)
	if err != nil {
		return err
	}
	defer lock.Close()
	if !lock.Locked() {
		return failf("%s is being downloaded. Stop that first.", model.Title)
	}
	h.stopWhere(func(s *server) bool { return s.setup.Model == model.Name })
	return errors.Join(os.RemoveAll(path), os.RemoveAll(path+partSuffix))
}

// Title returns what to call a model: a named one's title, or a file's own name.
func (h *Host) Title(name string) string {
	if model, found := h.named(name); found {
		return model.Title
	}
	return filepath.Base(name)
}

func (h *Host) named(name string) (Model, bool) {
	for _, model := range h.Models {
		if model.Name == name {
			return model, true
		}
	}
	return Model{}, false
}

func (h *Host) unknown(name string) error {
	var names []string
	for _, model := range h.Models {
		names = append(names, model.Name)
	}
	return settingsf("There is no on-device model %q. Choose %s, or give the path of a .gguf file.", name, strings.Join(names, " or "))
}

// IsFile reports whether a model's name is the path of a file.
func IsFile(model string) bool { return strings.EqualFold(filepath.Ext(model), ".gguf") }

func (h *Host) checkFile(path string) error {
	if !IsFile(path) {
		return h.unknown(path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return settingsf("There is no model file at %s.", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return settingsf("Cannot read the model: %s.", err)
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(ggufMagic)))); string(start) != ggufMagic {
		return settingsf("%s is not a model in the GGUF format.", path)
	}
	return nil
}

// modelPath holds part of the checksum, so that a newly pinned file is never taken for the old one.
func (h *Host) modelPath(model Model) string {
	return filepath.Join(h.Dir, "models", model.Name+"-"+model.SHA256[:8]+".gguf")
}

func (h *Host) releaseDir() string { return filepath.Join(h.Dir, "llama.cpp-"+Build) }
