package connector

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"headrace/server/internal/connect"
	"headrace/server/internal/rest"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// mirror is a local copy of objects or of an API's records, which is then read as any files are.
type mirror struct {
	folder connect.Folder
	source plan.Source
	// stamp tells which objects these are. An API has none.
	stamp, version string
	// hollow means that its one file has only an object's ends, at their places.
	hollow bool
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
	if r.Fact.Stamp = m.stamp; err == nil && m.hollow && r.Fact.Columns == nil { // the ends were not enough
		r.want.Rows = true
		return a.lookAtFiles(ctx, r)
	}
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
	return m.create(m.source.Path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<16)
		records, err := client.Read(ctx, address, request, buffered)
		if err == nil && records == 0 && m.source.Schema == nil {
			return &Error{
				Code: "no-records", Message: diag.Textf("the API gave no records, so its columns are not known"),
				Hint: diag.Textf(`pass schema={"id": ff.Int64, ...} for a pipeline that must also run without any`),
			}
		}
		return errors.Join(err, buffered.Flush())
	})
}

func (m *mirror) create(name string, fill func(*os.File) error) error {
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
	return errors.Join(fill(file), file.Close())
}
