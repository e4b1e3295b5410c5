package connector

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"headrace/server/internal/connect"
	"headrace/server/internal/rest"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

const parallelDownloads = 8

// mirror is a local copy of objects or of an API's records, which is then read as any files are.
type mirror struct {
	folder connect.Folder
	source plan.Source
	// stamp tells which objects these are. An API has none.
	stamp, version string
}

// lookAtFiles copies only the first object or page, if just the columns are wanted.
func (a *Access) lookAtFiles(ctx context.Context, r *Reading) (err error) {
	if r.want.Unapproved {
		return ErrUnapproved
	}
	source, l, whole := r.source, r.link, r.want.Rows || r.want.Exact
	r.mirror, err = kept(ctx, a, preferring(r.key, whole), func(ctx context.Context, dir string) (m *mirror, err error) {
		m = &mirror{folder: connect.Folder{Dir: dir}, source: source, version: newVersion()}
		if m.source.Remote = nil; source.Format == plan.API {
			return m, m.fetch(ctx, l, *source.Remote.Request, whole)
		}
		return m, a.download(ctx, l, m, whole)
	})
	if err != nil {
		return err
	}
	m, exact, effort := r.mirror, r.want.Exact || source.Format == plan.API, connect.Sample
	if exact {
		effort = connect.Whole
	}
	found, err := kept(ctx, a, preferring(r.key+m.version, exact), func(ctx context.Context, _ string) (description, error) {
		fact, err := m.folder.Describe(ctx, m.source, effort)
		return description{fact, newVersion()}, err
	})
	r.local, r.Fact, r.Version = found.fact, found.fact, found.version
	r.Fact.Stamp = m.stamp
	return err
}

func (m *mirror) fetch(ctx context.Context, l link, request plan.Request, whole bool) error {
	client, err := rest.Open(l.value)
	if err != nil {
		return err
	}
	defer client.Close()
	if !whole {
		request.Paging.MaxPages = 1
	}
	address := m.source.Path
	m.source.Format, m.source.Path = plan.NDJSON, "records.ndjson"
	return m.create(m.source.Path, func(w io.Writer) error {
		records, err := client.Read(ctx, address, request, w)
		if err == nil && records == 0 && m.source.Schema == nil {
			return &Error{
				Code: "no-records", Message: diag.Textf("the API gave no records, so its columns are not known"),
				Hint: diag.Textf(`pass schema={"id": ff.Int64, ...} for a pipeline that must also run without any`),
			}
		}
		return err
	})
}

func (m *mirror) create(name string, fill func(io.Writer) error) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return fmt.Errorf("the key %q cannot be a file's name", name)
	}
	local = filepath.Join(m.folder.Dir, local)
	if err := os.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	return errors.Join(fill(buffered), buffered.Flush(), file.Close())
}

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
	m.stamp = digest(objects)
	if !whole {
		patterns, objects = patterns[:1], objects[:1]
	}
	m.source.Path, m.source.MorePaths = patterns[0], patterns[1:]
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for _, object := range slices.CompactFunc(objects, func(a, b Object) bool { return a.Key == b.Key }) {
		group.Go(func() error {
			body, _, err := bucket.Get(ctx, object.Key)
			if err != nil {
				return err
			}
			defer body.Close()
			return m.create(object.Key, func(w io.Writer) error {
				_, err := io.Copy(w, body)
				return err
			})
		})
	}
	return group.Wait()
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
