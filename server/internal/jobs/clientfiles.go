package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"strings"

	"headrace/server/internal/connector"
	"headrace/server/internal/workspace"
)

// FileRef names a file in a bucket, or without a resource among the workspace's files.
type FileRef struct {
	Key      string `query:"file_key"`
	Resource string `query:"s3_resource_path" doc:"The path of an s3 resource."`
	Storage  string `query:"storage" doc:"The same, for the clients' S3 objects, which keep it."`
}

func (f FileRef) resource() string {
	if f.Storage == "_default_" {
		f.Storage = ""
	}
	return strings.TrimPrefix(cmp.Or(f.Resource, f.Storage), "$res:")
}

// storage is where files are kept.
type storage interface {
	Get(ctx context.Context, key string) (io.ReadCloser, connector.Object, error)
	Put(ctx context.Context, key string, content io.Reader, size int64, contentType string) error
	Delete(ctx context.Context, key string) error
	Close()
}

// withStorage calls use with the place that a reference names. A bucket's errors may quote its keys, so they are masked.
func (c Client) withStorage(file FileRef, use func(storage) error) error {
	path := file.resource()
	if path == "" {
		return use(workspaceFiles{c.s.space, c.caller})
	}
	resolver := c.s.config.Resources.For(c.caller)
	resourceType, value, err := resolver.Resource(path)
	if err = cmp.Or(err, needBucket(path, resourceType)); err != nil {
		return err
	}
	bucket, err := c.s.config.OpenBucket(value, "")
	if err == nil {
		defer bucket.Close()
		err = use(bucket)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return workspace.Refuse(workspace.NotFound, "There is no file %q in %s.", file.Key, path)
	case err != nil:
		return workspace.Refuse(workspace.Invalid, "%s: %s", path, resolver.Mask(err.Error()))
	}
	return nil
}

func needBucket(path, resourceType string) error {
	if resourceType != "s3" {
		return workspace.Refuse(workspace.Invalid, "%q is a resource of the type %s, not s3.", path, resourceType)
	}
	return nil
}

// Bucket returns the value of an s3 resource.
func (c Client) Bucket(path string) (json.RawMessage, error) {
	if path == "" {
		return nil, workspace.Refuse(workspace.Invalid, "The workspace's files are not in a bucket; give the path of an s3 resource.")
	}
	resource, err := c.Resource(path)
	if err = cmp.Or(err, needBucket(path, resource.Type)); err != nil {
		return nil, err
	}
	return c.ResourceValue(path)
}

// mayChangeFiles lets an operator's script write files, as their pipelines do.
func (c Client) mayChangeFiles() error {
	if c.x != nil {
		return nil
	}
	return c.caller.Need(workspace.EditItems)
}

var errNoKey = workspace.Refuse(workspace.Invalid, "Say which file, by file_key.")

// ReadFile copies a file to w.
func (c Client) ReadFile(ctx context.Context, file FileRef, w io.Writer) error {
	if file.Key == "" {
		return errNoKey
	}
	return c.withStorage(file, func(files storage) error {
		content, _, err := files.Get(ctx, file.Key)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(w, content)
		return err
	})
}

// Upload is a file on its way from a script.
type Upload struct {
	FileRef
	Extension   string `query:"file_extension" doc:"Of the new key that a file without one gets."`
	ContentType string `query:"content_type"`
}

// NewKey returns the upload's key, or makes one up.
func (u Upload) NewKey() string {
	return cmp.Or(u.Key, "uploads/"+strings.ToLower(rand.Text())+"."+cmp.Or(u.Extension, "file"))
}

// SaveFile stores a file, under a new key if it has none, and returns the key. The size may be -1.
func (c Client) SaveFile(ctx context.Context, upload Upload, content io.Reader, size int64) (string, error) {
	if err := c.mayChangeFiles(); err != nil {
		return "", err
	}
	key := upload.NewKey()
	return key, c.withStorage(upload.FileRef, func(files storage) error { return files.Put(ctx, key, content, size, upload.ContentType) })
}

// DeleteFile removes a file.
func (c Client) DeleteFile(ctx context.Context, file FileRef) error {
	if err := c.mayChangeFiles(); err != nil || file.Key == "" {
		return cmp.Or(err, error(errNoKey))
	}
	return c.withStorage(file, func(files storage) error { return files.Delete(ctx, file.Key) })
}

type workspaceFiles struct {
	space  *workspace.Service
	caller workspace.Caller
}

func (w workspaceFiles) Get(_ context.Context, key string) (io.ReadCloser, connector.Object, error) {
	file, err := w.space.OpenFile(w.caller, key)
	return file, connector.Object{Key: key}, err
}

func (w workspaceFiles) Put(_ context.Context, key string, content io.Reader, _ int64, _ string) error {
	return w.space.KeepFile(w.caller, key, content)
}

func (w workspaceFiles) Delete(_ context.Context, key string) error {
	return w.space.DeleteFile(w.caller, key)
}

func (workspaceFiles) Close() {}
