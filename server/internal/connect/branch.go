package connect

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"headrace/shared/plan"
)

// Branch fills a new folder with this one's files, such that writing to either leaves the other alone.
// Data files are only ever replaced whole, so they are linked; others, such as databases, are copied.
func (f Folder) Branch(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(f.Dir, name), filepath.Join(dir, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(to, 0o777)
		case !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), tempPrefix) && strings.HasSuffix(name, tempSuffix):
			return nil
		case plan.FormatOf(name) != "":
			return os.Link(from, to)
		}
		source, err := os.Open(from)
		if err != nil {
			return err
		}
		defer source.Close()
		return writeFile(to, func(w io.Writer) error {
			_, err := io.Copy(w, source)
			return err
		})
	})
}
