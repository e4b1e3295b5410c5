package local

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// unpack extracts a .zip or a .tar.gz into the new folder dir. No entry can reach outside of it.
func unpack(archive, dir string) error {
	if filepath.Ext(archive) == ".zip" {
		files, err := zip.OpenReader(archive)
		if err != nil {
			return err
		}
		defer files.Close()
		return os.CopyFS(dir, files)
	}
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = extract(root, entry, entries)
		}
		if err != nil {
			return err
		}
	}
}

func extract(root *os.Root, entry *tar.Header, contents io.Reader) error {
	folder := filepath.Dir(entry.Name)
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	switch entry.Typeflag {
	case tar.TypeDir:
		return nil
	case tar.TypeSymlink: // a library has several names
		if !filepath.IsLocal(entry.Linkname) {
			return fmt.Errorf("the link %s leads out of its folder", entry.Name)
		}
		return root.Symlink(entry.Linkname, entry.Name)
	case tar.TypeReg:
		file, err := root.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.FileInfo().Mode()&0o755)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, contents)
		return errors.Join(err, file.Close())
	}
	return fmt.Errorf("%s is neither a file, a folder nor a link", entry.Name)
}
