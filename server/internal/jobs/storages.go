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
	"headrace/server/internal/resources"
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

// Storage is where files are kept.
type Storage interface {
	Get(ctx context.Context, key string) (io.ReadCloser, connector.Object, error)
	Put(ctx context.Context, key string, content io.Reader, size int64, contentType string) error
	Delete(ctx context.Context, key string) error
	Close()
}

// Storages reach the files that scripts name: those in Own, and in the buckets of the Resolver's resources.
type Storages struct {
	Own        Storage
	Resolver   *resources.Resolver
	OpenBucket func(value json.RawMessage, name string) (connector.Bucket, error)
}

// withStorage calls use with the place that a reference names. A bucket's errors may quote its keys, so they are masked.
func (s Storages) withStorage(file FileRef, use func(Storage) error) error {
	path := file.resource()
	if path == "" {
		return use(s.Own)
	}
	resourceType, value, err := s.Resolver.Resource(path)
	if err = cmp.Or(err, needBucket(path, resourceType)); err != nil {
		return err
	}
	bucket, err := s.OpenBucket(value, "")
	if err == nil {
		defer bucket.Close()
		err = use(bucket)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return workspace.Refuse(workspace.NotFound, "There is no file %q in %s.", file.Key, path)
	case err != nil:
		return workspace.Refuse(workspace.Invalid, "%s: %s", path, s.Resolver.Mask(err.Error()))
	}
	return nil
}

func needBucket(path, resourceType string) error {
	if resourceType != "s3" {
		return workspace.Refuse(workspace.Invalid, "%q is a resource of the type %s, not s3.", path, resourceType)
	}
	return nil
}

var errNoKey = workspace.Refuse(workspace.Invalid, "Say which file, by file_key.")

// ReadFile copies a file to w.
func (s Storages) ReadFile(ctx context.Context, file FileRef, w io.Writer) error {
	if file.Key == "" {
		return errNoKey
	}
	return s.withStorage(file, func(files Storage) error {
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
func (s Storages) SaveFile(ctx context.Context, upload Upload, content io.Reader, size int64) (string, error) {
	key := upload.NewKey()
	return key, s.withStorage(upload.FileRef, func(files Storage) error { return files.Put(ctx, key, content, size, upload.ContentType) })
}

// DeleteFile removes a file.
func (s Storages) DeleteFile(ctx context.Context, file FileRef) error {
	if file.Key == "" {
		return errNoKey
	}
	return s.withStorage(file, func(files Storage) error { return files.Delete(ctx, file.Key) })
}
