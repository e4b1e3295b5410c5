package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"headrace/server/internal/connector"
	"headrace/server/internal/workspace"
)

func (c Client) storages() Storages {
	return Storages{Own: workspaceFiles{c.s.space, c.caller}, Resolver: c.s.config.Resources.For(c.caller), OpenBucket: c.s.config.OpenBucket}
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

// ReadFile copies a file to w.
func (c Client) ReadFile(ctx context.Context, file FileRef, w io.Writer) error {
	return c.storages().ReadFile(ctx, file, w)
}

// SaveFile stores a file, and returns its key.
func (c Client) SaveFile(ctx context.Context, upload Upload, content io.Reader, size int64) (string, error) {
	if err := c.mayChangeFiles(); err != nil {
		return "", err
	}
	return c.storages().SaveFile(ctx, upload, content, size)
}

// DeleteFile removes a file.
func (c Client) DeleteFile(ctx context.Context, file FileRef) error {
	if err := c.mayChangeFiles(); err != nil {
		return err
	}
	return c.storages().DeleteFile(ctx, file)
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
