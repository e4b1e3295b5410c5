package script

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// The most that one job may give.
const (
	largestLog    = 10 << 20
	largestResult = 64 << 20
)

var errResultTooLarge = fmt.Errorf("the result is larger than %d MiB; write it to a file store and return its name", largestResult>>20)

// cappedLog passes on the start of a log, and never fails.
type cappedLog struct {
	to      io.Writer
	written int
}

func (l *cappedLog) Write(p []byte) (int, error) {
	if room := largestLog - l.written; l.to != nil && room >= 0 {
		_, _ = l.to.Write(p[:min(len(p), room)])
		if l.written += len(p); l.written > largestLog {
			fmt.Fprintf(l.to, "\n[The log is cut here, at %d MiB.]\n", largestLog>>20)
		}
	}
	return len(p), nil
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	const limit = 4 << 10
	t.kept = append(t.kept, p[max(0, len(p)-limit):]...)
	t.kept = t.kept[max(0, len(t.kept)-limit):]
	return len(p), nil
}

func (t *tail) lines(count int) string {
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(t.kept), "")), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// readResult takes a file that a script has written, and so may be anything.
func readResult(root *os.Root, name string) ([]byte, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() {
		file.Close()
		_ = root.Remove(name)
	}()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", name)
	case info.Size() > largestResult:
		return nil, errResultTooLarge
	}
	return io.ReadAll(io.LimitReader(file, largestResult))
}

// makeFolder makes the folder of a process, with `tmp` and these others in it.
func (r *Runtime) makeFolder(inner ...string) (string, error) {
	parent, err := r.workDir()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "")
	for _, name := range append(inner, "tmp") {
		if err == nil {
			err = os.Mkdir(filepath.Join(dir, name), 0o700)
		}
	}
	return dir, err
}

// removeAll also removes the folders that a script has made read-only.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
