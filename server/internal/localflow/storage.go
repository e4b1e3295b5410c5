package localflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"headrace/server/internal/connector"
	"headrace/server/internal/jobs"
)

// folder is a jobs.Storage that no key leads out of. With a scratch folder, it leaves its own files as they are.
type folder struct{ dir, scratch string }

func (f folder) Get(_ context.Context, key string) (io.ReadCloser, connector.Object, error) {
	file, err := os.OpenInRoot(cmp.Or(f.scratch, f.dir), key)
	if f.scratch != "" && errors.Is(err, fs.ErrNotExist) {
		file, err = os.OpenInRoot(f.dir, key)
	}
	return file, connector.Object{Key: key}, err
}

// Put replaces a file only once all of the new one has come.
func (f folder) Put(_ context.Context, key string, content io.Reader, _ int64, _ string) error {
	return f.change(func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(key), 0o750); err != nil {
			return err
		}
		part := key + "." + rand.Text() + ".part"
		file, err := root.Create(part)
		if err != nil {
			return err
		}
		defer root.Remove(part) //nolint:errcheck // it is gone unless something failed
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		return root.Rename(part, key)
	})
}

func (f folder) Delete(_ context.Context, key string) error {
	err := f.change(func(root *os.Root) error { return root.Remove(key) })
	if f.scratch != "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (folder) Close() {}

func (f folder) change(do func(*os.Root) error) error {
	root, err := os.OpenRoot(cmp.Or(f.scratch, f.dir))
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root)
}

// agentFiles puts the pictures that an agent draws in the working folder itself.
type agentFiles struct{ jobs.Storages }

func (a agentFiles) SaveFile(ctx context.Context, upload jobs.Upload, content io.Reader, size int64) (string, error) {
	upload.Key = path.Base(upload.NewKey())
	return a.Storages.SaveFile(ctx, upload, content, size)
}
