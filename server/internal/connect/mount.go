package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/shared/plan"
)

// ErrReadOnly reports a path that may be read but not written.
var ErrReadOnly = errors.New("is in a read-only folder")

// ErrUnmounted reports a path in a mount whose folder is no longer where it was.
var ErrUnmounted = errors.New("is in a mounted folder that has been moved or removed")

// Mount shows a folder from elsewhere on the machine at the top of a Folder. Its hidden files stay out of reach.
type Mount struct {
	Name string `json:"name" doc:"The folder's name among the workspace's files."`
	// Dir holds no link, so that one put in its place later is noticed.
	Dir      string `json:"dir" doc:"The absolute path of an existing folder on the server."`
	ReadOnly bool   `json:"read_only"`
}

func (m Mount) inPlace() bool {
	dir, err := filepath.EvalSymlinks(m.Dir)
	return err == nil && dir == m.Dir
}

// mountOf returns the mount that a name starts in, and the rest of the name.
func (f Folder) mountOf(name string) (mount Mount, rest string, found bool) {
	first, rest, _ := strings.Cut(filepath.ToSlash(filepath.Clean(filepath.FromSlash(name))), "/")
	at := slices.IndexFunc(f.Mounts, func(mount Mount) bool { return mount.Name == first })
	if at < 0 {
		return Mount{}, "", false
	}
	return f.Mounts[at], rest, true
}

func (m Mount) resolve(name, rest string) (string, error) {
	if !m.inPlace() {
		return "", fmt.Errorf("%q %w", name, ErrUnmounted)
	}
	path, err := confine(m.Dir, filepath.Join(".", rest), name)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(strings.Split(strings.TrimPrefix(path, m.Dir), string(filepath.Separator)), isHidden) {
		return "", fmt.Errorf("%q %w", name, ErrOutside)
	}
	return path, nil
}

// ResolveWritable is Resolve for a file that is to be written or removed.
func (f Folder) ResolveWritable(name string) (string, error) {
	// A mount's own name is not a file, and what is written beside it would land outside it.
	if mount, rest, found := f.mountOf(name); found && (mount.ReadOnly || rest == "") {
		return "", fmt.Errorf("%q %w", name, ErrReadOnly)
	}
	return f.Resolve(name)
}

// IsReadOnly reports whether a name lies in a mount that may not be written.
func (f Folder) IsReadOnly(name string) bool {
	mount, _, found := f.mountOf(name)
	return found && mount.ReadOnly
}

// CopyMounted copies into dir the mounted files that names or globs stand for, and passes over all other texts.
// It serves a reader that cannot be kept from writing, or from hidden files.
func (f Folder) CopyMounted(texts []string, dir string) error {
	for _, text := range texts {
		if _, rest, _ := f.mountOf(text); rest == "" {
			continue
		}
		files, _ := f.matchName(text, plan.Source{Format: plan.FormatOf(text)}) // the reader says what is missing
		for _, file := range files {
			to := filepath.Join(dir, filepath.FromSlash(file.name))
			if _, err := os.Stat(to); err == nil || !filepath.IsLocal(file.name) {
				continue
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), copyFile(file.path, to)); err != nil {
				return err
			}
		}
	}
	return nil
}

// mountedFS is a folder with its mounts, for walking.
type mountedFS struct {
	fs.FS
	folder Folder
}

func (m mountedFS) Open(name string) (fs.File, error) {
	if _, _, found := m.folder.mountOf(name); !found {
		return m.FS.Open(name)
	}
	path, err := m.folder.Resolve(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func (m mountedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	// The wrapper hides this method, or fs.ReadDir would call it again.
	entries, err := fs.ReadDir(struct{ fs.FS }{m}, name)
	if name != "." || err != nil {
		return entries, err
	}
	for _, mount := range m.folder.Mounts {
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == mount.Name })
		if info, err := fs.Stat(m, mount.Name); err == nil {
			entries = append(entries, mountEntry{fs.FileInfoToDirEntry(info), mount.Name})
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

type mountEntry struct {
	fs.DirEntry
	name string
}

func (e mountEntry) Name() string { return e.name }
