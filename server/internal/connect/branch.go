package connect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
		if slices.ContainsFunc(sqliteLogs, func(suffix string) bool {
			database, isLog := strings.CutSuffix(from, suffix)
			_, err := os.Stat(database)
			return isLog && err == nil
		}) {
			return nil // it is copied with its database
		}
		if err := copyAtRest(from, to, copyFile); !errors.Is(err, ErrChanging) {
			return err
		}
		return fmt.Errorf("%q %w", name, ErrChanging)
	})
}

// ErrChanging reports a file that was written during each try to copy it.
var ErrChanging = errors.New("is being written, so it cannot be copied now; try again")

// copyAtRest copies a file, with the logs that it has as a SQLite database, as they all were at one moment.
func copyAtRest(from, to string, copyOne func(from, to string) error) error {
	const tries = 5
	suffixes := append([]string{""}, sqliteLogs...)
	stamps := func() []string {
		return mapped(suffixes, func(suffix string) string {
			if info, err := os.Stat(from + suffix); err == nil {
				return fmt.Sprint(info.Size(), info.ModTime())
			}
			return ""
		})
	}
	for range tries {
		before := stamps()
		for _, suffix := range suffixes {
			_ = os.Remove(to + suffix) // an earlier try may have left it
			if err := copyOne(from+suffix, to+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		if slices.Equal(before, stamps()) {
			return nil
		}
	}
	return ErrChanging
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
