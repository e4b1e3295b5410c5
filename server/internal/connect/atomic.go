package connect

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const tempPrefix, tempSuffix = ".headrace-", ".tmp"

// tempBeside returns an unused hidden name on the same file system as path, whose folder it makes.
func tempBeside(path string) (string, error) {
	dir := filepath.Dir(path)
	return filepath.Join(dir, tempPrefix+rand.Text()+tempSuffix), os.MkdirAll(dir, 0o777)
}

// writeFile creates path and lets fill write it.
func writeFile(path string, fill func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

// putInPlace renames temp to path. A file that it replaces passes on its permissions,
// and is given up only once the new one would survive a power cut.
func putInPlace(temp, path string) error {
	if old, err := os.Stat(path); err == nil {
		file, err := os.OpenFile(temp, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close(), os.Chmod(temp, old.Mode().Perm())); err != nil {
			return err
		}
	}
	return os.Rename(temp, path)
}

// RemoveLeftovers deletes the unfinished files that a killed process left. Nothing may be writing to the folder.
func (f Folder) RemoveLeftovers() error {
	return filepath.WalkDir(f.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isTemp(entry.Name()) {
			return os.Remove(path)
		}
		return nil
	})
}
