package connector

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"headrace/server/internal/connect"
	"headrace/server/internal/fingerprint"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

const (
	parallelDownloads = 8
	// endBytes is what a check downloads of each end of a large object: more than a text's sample or a Parquet footer.
	endBytes = 4 << 20
)

// splitAddress cuts s3://bucket/key. A plain key is in the resource's bucket.
func splitAddress(address string) (bucket, key string) {
	if rest, ok := strings.CutPrefix(address, "s3://"); ok {
		bucket, key, _ = strings.Cut(rest, "/")
		return bucket, key
	}
	return "", strings.TrimPrefix(address, "/")
}

func (a *Access) download(ctx context.Context, l link, m *mirror, whole bool) error {
	addresses := append([]string{m.source.Path}, m.source.MorePaths...)
	name, _ := splitAddress(addresses[0])
	bucket, err := a.openBucket(l, name)
	if err != nil {
		return err
	}
	defer bucket.Close()
	var patterns []string
	var objects []Object
	for _, address := range addresses {
		other, pattern := splitAddress(address)
		if other != name {
			return errors.New("the paths of one step must be in one bucket")
		}
		found, err := matching(ctx, bucket, pattern, m.source)
		if err != nil {
			return err
		}
		if found == nil {
			return &Error{Code: "missing-file", Message: diag.Textf("%q has no %s object at %q", l.path, m.source.Format, address)}
		}
		patterns, objects = append(patterns, path.Clean(pattern)), append(objects, found...)
	}
	m.stamp = fingerprint.OfValues(objects)
	if !whole {
		patterns, objects = patterns[:1], objects[:1]
		m.hollow = objects[0].Size > 2*endBytes && m.source.Format != plan.Excel
	}
	m.source.Path, m.source.MorePaths = patterns[0], patterns[1:]
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for _, object := range slices.CompactFunc(objects, func(a, b Object) bool { return a.Key == b.Key }) {
		group.Go(func() error {
			return m.create(object.Key, func(file *os.File) error { return m.copy(ctx, bucket, object, file) })
		})
	}
	return group.Wait()
}

func (m *mirror) copy(ctx context.Context, bucket Bucket, object Object, file *os.File) error {
	body, _, err := bucket.Get(ctx, object.Key)
	if err != nil {
		return err
	}
	defer body.Close()
	if !m.hollow {
		_, err := io.Copy(file, body)
		return err
	}
	if _, err := io.CopyN(file, body, endBytes); err != nil {
		return err
	}
	tail, err := bucket.GetFrom(ctx, object.Key, object.Size-endBytes)
	if err != nil {
		return err
	}
	defer tail.Close()
	_, err = io.Copy(io.NewOffsetWriter(file, object.Size-endBytes), tail)
	return err
}

// matching finds what a key, a folder or a glob stands for, by the rules for files.
func matching(ctx context.Context, bucket Bucket, pattern string, source plan.Source) (objects []Object, err error) {
	wild := strings.IndexAny(pattern, "*?[{")
	if pattern != "" && !strings.HasSuffix(pattern, "/") && !strings.Contains(pattern, "*") { // this needs no right to list
		body, object, err := bucket.Get(ctx, pattern)
		if err == nil {
			object.Key = pattern
			if _ = body.Close(); object.Size > 0 { // some stores answer for a folder with an empty object
				return []Object{object}, nil
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	prefix := strings.TrimPrefix(strings.TrimSuffix(pattern, "/")+"/", "/")
	wanted := func(key string) bool { return connect.SameFamily(plan.FormatOf(key), source.Format) }
	if wild >= 0 && !source.NoGlob {
		prefix, wanted = pattern[:wild], func(key string) bool { return doublestar.MatchUnvalidated(pattern, key) }
	}
	for object, err := range bucket.List(ctx, prefix) {
		if err != nil {
			return nil, err
		}
		if wanted(object.Key) && !strings.HasSuffix(object.Key, "/") && !strings.HasPrefix(path.Base(object.Key), ".") {
			if objects = append(objects, object); len(objects) > connect.MaxListed {
				return nil, &Error{Code: "too-many-files", Message: diag.Textf("%q matches more than %s objects", pattern, connect.MaxListed)}
			}
		}
	}
	return objects, nil
}
