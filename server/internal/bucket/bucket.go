// Package bucket talks to S3-compatible storage.
package bucket

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"headrace/server/internal/connector"
	"headrace/server/internal/reach"
)

// partSize bounds the memory of an upload whose size is not known.
const partSize = 16 << 20

// Settings are the value of an s3 resource.
type Settings struct {
	Bucket    string      `json:"bucket"`
	Region    string      `json:"region"`
	Endpoint  string      `json:"endPoint"`
	Port      json.Number `json:"port"`
	UseSSL    bool        `json:"useSSL"`
	AccessKey string      `json:"accessKey"`
	SecretKey string      `json:"secretKey"`
	Token     string      `json:"token"`
	PathStyle bool        `json:"pathStyle"`
}

// Client is a connector.Bucket.
type Client struct {
	name      string
	client    *minio.Client
	transport *http.Transport
}

// Open returns the client of an s3 resource. name picks the bucket, if the resource does not.
// Its keys are the resource's or none: the environment and the machine's role are never asked.
func Open(value json.RawMessage, name string) (connector.Bucket, error) {
	s := Settings{UseSSL: true}
	if err := reach.Decode(value, &s); err != nil {
		return nil, err
	}
	if name = cmp.Or(name, s.Bucket); name != cmp.Or(s.Bucket, name) {
		return nil, reach.Errorf(reach.BadSettings, "the connection is for the bucket %q, not %q", s.Bucket, name)
	}
	host := strings.TrimSuffix(cmp.Or(s.Endpoint, "s3.amazonaws.com"), "/")
	if scheme, rest, ok := strings.Cut(host, "://"); ok {
		s.UseSSL, host = scheme != "http", rest
	}
	if _, _, err := net.SplitHostPort(host); err != nil && s.Port != "" {
		host = net.JoinHostPort(host, s.Port.String())
	}
	transport, err := reach.Transport("")
	if err != nil {
		return nil, err
	}
	transport.DisableCompression, transport.ResponseHeaderTimeout = true, 4*reach.Timeout // a gzipped object stays as it is stored
	options := &minio.Options{
		Creds: credentials.NewStaticV4(s.AccessKey, s.SecretKey, s.Token), Secure: s.UseSSL, Region: s.Region, Transport: transport, MaxRetries: 3,
	}
	if s.PathStyle {
		options.BucketLookup = minio.BucketLookupPath
	}
	client, err := minio.New(host, options)
	if err != nil {
		return nil, &reach.Error{Reason: reach.BadSettings, Err: err}
	}
	return &Client{name, client, transport}, nil
}

// Close implements connector.Bucket.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Ping implements connector.Bucket.
func (c *Client) Ping(ctx context.Context) error {
	if c.name == "" {
		_, err := c.client.ListBuckets(ctx)
		return c.explain(err)
	}
	for _, err := range c.List(ctx, "") {
		return err
	}
	return nil
}

// List implements connector.Bucket.
func (c *Client) List(ctx context.Context, prefix string) iter.Seq2[connector.Object, error] {
	return func(yield func(connector.Object, error) bool) {
		for info := range c.client.ListObjectsIter(ctx, c.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
			if !yield(objectOf(info), c.explain(info.Err)) || info.Err != nil {
				return
			}
		}
		if ctx.Err() != nil { // which ends the client's listing without a word
			yield(connector.Object{}, ctx.Err())
		}
	}
}

// Get implements connector.Bucket.
func (c *Client) Get(ctx context.Context, key string) (io.ReadCloser, connector.Object, error) {
	body, info, _, err := minio.Core{Client: c.client}.GetObject(ctx, c.name, key, minio.GetObjectOptions{})
	return body, objectOf(info), c.explain(err)
}

// GetFrom implements connector.Bucket.
func (c *Client) GetFrom(ctx context.Context, key string, offset int64) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	if err := options.SetRange(offset, 0); err != nil {
		return nil, err
	}
	body, _, _, err := minio.Core{Client: c.client}.GetObject(ctx, c.name, key, options)
	return body, c.explain(err)
}

// Put implements connector.Bucket.
func (c *Client) Put(ctx context.Context, key string, body io.Reader, size int64, contentType string) error {
	options := minio.PutObjectOptions{ContentType: contentType}
	if size < 0 {
		options.PartSize = partSize
	}
	_, err := c.client.PutObject(ctx, c.name, key, body, size, options)
	return c.explain(err)
}

// Delete implements connector.Bucket.
func (c *Client) Delete(ctx context.Context, key string) error {
	return c.explain(c.client.RemoveObject(ctx, c.name, key, minio.RemoveObjectOptions{}))
}

func objectOf(info minio.ObjectInfo) connector.Object {
	return connector.Object{Key: info.Key, Size: info.Size, ETag: info.ETag, ContentType: info.ContentType}
}

func (c *Client) explain(err error) error {
	refusal, ok := errors.AsType[minio.ErrorResponse](err)
	switch {
	case err != nil && c.name == "" && !ok && reach.ReasonOf(err) == reach.Refused:
		return reach.Errorf(reach.BadSettings, "the connection names no bucket, so the path must, as in s3://bucket/key")
	case !ok:
		return err
	case refusal.Code == minio.NoSuchKey:
		return fmt.Errorf("no object %q: %w", refusal.Key, fs.ErrNotExist)
	case refusal.Code == minio.NoSuchBucket:
		return reach.Errorf(reach.UnknownDatabase, "there is no bucket %q", c.name)
	case refusal.StatusCode == http.StatusForbidden || refusal.StatusCode == http.StatusUnauthorized:
		return &reach.Error{Reason: reach.BadLogin, Err: err}
	default:
		return err
	}
}
