package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// UnfinishedPrefix starts the name of a file that is still being written.
const UnfinishedPrefix = ".headrace-unfinished-"

// WriteWhole replaces the file at path only once fill has succeeded, and returns its size. Only its owner can read it.
func WriteWhole(path string, fill func(io.Writer) error) (size int64, err error) {
	file, err := os.CreateTemp(filepath.Dir(path), UnfinishedPrefix)
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	err = fill(file)
	size, sizeErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, sizeErr, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(file.Name(), path)
}

// WriteDurably puts a whole file and its name on disk, so that a record may name it.
func WriteDurably(path string, content io.Reader) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	_, err := WriteWhole(path, func(file io.Writer) error {
		_, err := io.Copy(file, content)
		return err
	})
	if err != nil || runtime.GOOS == "windows" { // which cannot sync a folder
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
