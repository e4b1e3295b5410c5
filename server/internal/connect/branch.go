package connect

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"headrace/shared/plan"
)

// Branch fills a new folder with this one's files, such that writing to either leaves the other alone.
// Data files are replaced whole, so they are linked; others, such as databases, are copied.
func (f Folder) Branch(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return f.eachFile(func(name string) error {
		from, to := filepath.Join(f.Dir, name), filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if plan.FormatOf(name) != "" {
			return os.Link(from, to)
		}
		return copyFile(from, to)
	})
}

// Unshare gives the folder its own copy of each file that Branch has linked, for a writer that may change them in place.
func (f Folder) Unshare() error {
	return f.eachFile(func(name string) error {
		path := filepath.Join(f.Dir, name)
		linked, err := os.Stat(path)
		if err != nil || plan.FormatOf(name) == "" || linkCount(path) < 2 {
			return err
		}
		temp, err := tempBeside(path)
		if err != nil {
			return err
		}
		defer os.Remove(temp)
		if err := errors.Join(copyFile(path, temp), os.Chtimes(temp, linked.ModTime(), linked.ModTime())); err != nil {
			return err
		}
		if now, err := os.Stat(path); err != nil || !os.SameFile(now, linked) { // replaced meanwhile
			return err
		}
		return putInPlace(temp, path)
	})
}

// eachFile visits the finished files. One that goes meanwhile is no error.
func (f Folder) eachFile(visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !isTemp(entry.Name()) {
			err = visit(name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func isTemp(base string) bool {
	return strings.HasPrefix(base, tempPrefix) && strings.HasSuffix(base, tempSuffix)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
