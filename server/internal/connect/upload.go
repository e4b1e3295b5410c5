package connect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"headrace/shared/plan"
)

// Names that List would never show.
var (
	ErrBadName    = errors.New("is not a name for a data file: use one that ends in .csv, .tsv, .txt, .xlsx, .parquet, .json or .ndjson")
	ErrHiddenName = errors.New("is the name of a hidden file: use one that does not start with . or ~$")
)

// Staged is a file that has arrived whole, and is hidden until it is put in place.
type Staged struct {
	name, path, temp string
	folder           Folder
}

// Stage stores content that is meant for name. The caller must Discard it in the end.
func (f Folder) Stage(name string, content io.Reader) (*Staged, error) {
	return f.stage(name, content, plan.FormatOf(name) != "")
}

// Keep stores a file of any kind, whole or not at all, in place of any by that name.
func (f Folder) Keep(name string, content io.Reader) error {
	staged, err := f.stage(name, content, true)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Commit(true)
}

func (f Folder) stage(name string, content io.Reader, kindAllowed bool) (*Staged, error) {
	path, err := f.ResolveWritable(name)
	switch {
	case err != nil:
		return nil, err
	case !kindAllowed && isSQLiteName(name):
		return nil, fmt.Errorf("%q %w; a SQLite database is uploaded under Resources, as a new SQLite resource", name, ErrBadName)
	case !kindAllowed:
		return nil, fmt.Errorf("%q %w", name, ErrBadName)
	case isHidden(filepath.Base(path)):
		return nil, fmt.Errorf("%q %w", name, ErrHiddenName)
	}
	staged := &Staged{name: name, path: path, folder: f}
	if staged.temp, err = tempBeside(path); err != nil {
		return nil, err
	}
	err = writeFile(staged.temp, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	if err != nil {
		staged.Discard()
		return nil, err
	}
	return staged, nil
}

// Folder returns the folder as it would be with the file in place.
func (s *Staged) Folder() *Folder {
	folder := s.folder
	folder.StandIn = StandIn{For: s.path, Path: s.temp}
	return &folder
}

// Commit puts the file in place. Unless replace is set, a name that is taken gives fs.ErrExist.
func (s *Staged) Commit(replace bool) error {
	if _, err := os.Lstat(s.path); err == nil && !replace {
		return fmt.Errorf("%q: %w", s.name, fs.ErrExist)
	}
	return putInPlace(s.temp, s.path)
}

// Discard removes the file, unless it has been put in place.
func (s *Staged) Discard() { _ = os.Remove(s.temp) }

// Save stores content under name, whole or not at all. Unless replace is set, a name that is taken gives fs.ErrExist.
func (f Folder) Save(name string, content io.Reader, replace bool) error {
	staged, err := f.Stage(name, content)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Commit(replace)
}

// Without returns the folder as it would be without a file. One that is missing gives fs.ErrNotExist.
func (f Folder) Without(name string) (*Folder, error) {
	file, err := f.regularFile(name)
	f.StandIn = StandIn{For: file.path}
	return &f, err
}

// Stat describes a file. One that is missing gives fs.ErrNotExist.
func (f Folder) Stat(name string) (File, error) {
	file, err := f.regularFile(name)
	if err != nil {
		return File{}, err
	}
	mount, _, _ := f.mountOf(name)
	return File{Name: name, Size: file.info.Size(), Modified: file.info.ModTime(), Format: plan.FormatOf(name), ReadOnly: mount.ReadOnly}, nil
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
	if _, err := f.ResolveWritable(name); err != nil {
		return err
	}
	// The last part of the name is not followed, since it may be the link that is to go.
	dir, err := f.Resolve(filepath.Dir(name))
	if err != nil {
		return err
	}
	return os.Remove(filepath.Join(dir, filepath.Base(name)))
}

func (f Folder) regularFile(name string) (dataFile, error) {
	file, err := f.stat(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !file.info.Mode().IsRegular() {
		err = fmt.Errorf("%q: %w", name, fs.ErrNotExist)
	}
	return file, err
}
