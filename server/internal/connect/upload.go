package connect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrBadName reports a name that List would never show.
var ErrBadName = errors.New("is not a name for a data file: use one that ends in .csv, .tsv, .txt, .xlsx, .parquet, .json or .ndjson")

// Save stores content under name, whole or not at all. Unless replace is set, a name that is taken gives fs.ErrExist.
func (f Folder) Save(name string, content io.Reader, replace bool) error {
	path, err := f.Resolve(name)
	if err != nil {
		return err
	}
	if FormatOf(name) == "" || isHidden(filepath.Base(path)) {
		return fmt.Errorf("%q %w", name, ErrBadName)
	}
	temp, err := tempBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	err = writeFile(temp, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil && !replace {
		return fmt.Errorf("%q: %w", name, fs.ErrExist)
	}
	return putInPlace(temp, path)
}

// OpenFile opens a file for reading. One that is missing gives fs.ErrNotExist.
func (f Folder) OpenFile(name string) (*os.File, error) {
	file, err := f.regularFile(name)
	if err != nil {
		return nil, err
	}
	return os.Open(file.path)
}

// Remove deletes a file, or a link to one. One that is missing gives fs.ErrNotExist.
func (f Folder) Remove(name string) error {
	if _, err := f.regularFile(name); err != nil {
		return err
	}
	return os.Remove(filepath.Join(f.Dir, name))
}

func (f Folder) regularFile(name string) (dataFile, error) {
	file, err := f.stat(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !file.info.Mode().IsRegular() {
		err = fmt.Errorf("%q: %w", name, fs.ErrNotExist)
	}
	return file, err
}
