package connector

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/server/internal/fingerprint"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Want is what a source is looked at for.
type Want struct {
	// Fresh ignores what was read before, as a run must.
	Fresh bool
	// Rows means that the rows will be asked for too.
	Rows bool
	// Exact has types found from all the values, where they depend on them.
	Exact bool
	// Unapproved keeps a query from running and a request from being sent.
	Unapproved bool
}

// ErrUnapproved reports that nothing can be known of a source until it is approved.
var ErrUnapproved = errors.New("the step waits for approval")

// Reading is a look at a source.
type Reading struct {
	// Fact has what is wrong with the source as its Problems.
	Fact plan.Fact
	// Version is the same for readings that give the same rows.
	Version string

	source plan.Source
	link   link
	key    string // starts the keys of all that is kept of the source
	want   Want
	// The local copy of a bucket's or an API's files, and what was found of it.
	mirror *mirror
	local  plan.Fact
}

// Look describes a source that has a Remote. The error is ctx's, or ErrUnapproved.
func (a *Access) Look(ctx context.Context, source plan.Source, want Want) (*Reading, error) {
	r := &Reading{source: source, want: want}
	err := a.look(ctx, r)
	if ctx.Err() != nil || errors.Is(err, ErrUnapproved) {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if failure, failed := errors.AsType[*Error](a.Explain(err, r.doing())); failed {
		r.Fact = plan.Fact{Stamp: failure.Code, Problems: []plan.Problem{{
			Code: failure.Code, Severity: diag.Error, Message: failure.Message, Hint: failure.Hint, Param: failure.Param,
		}}}
	}
	return r, nil
}

func (a *Access) look(ctx context.Context, r *Reading) (err error) {
	if r.link, err = a.linkFor(r.source.Remote, r.source.Format); err != nil {
		return err
	}
	if r.key = r.link.id + fingerprint.OfValues(r.source); r.want.Fresh {
		a.hub.shelf.forget(r.key)
	}
	if r.source.Format == plan.Database {
		err = a.lookAtTable(ctx, r)
	} else {
		err = a.lookAtFiles(ctx, r)
	}
	if err != nil {
		return err
	}
	// The stamp is shown and saved, so it is not made from the login.
	r.Fact.Stamp, r.Fact.Columns = fingerprint.OfValues(r.Fact.Stamp, r.Fact.Columns), slices.Clone(r.Fact.Columns)
	return a.folder.MarkWithheld(r.Fact.Columns)
}

func (r *Reading) doing() diag.Text {
	switch remote := r.source.Remote; {
	case remote.Query != "":
		return diag.Textf("run the query on %q", remote.Connection)
	case remote.Connection == "":
		return diag.Textf("read the API")
	default:
		return diag.Textf("read %q from %q", r.source.Path, remote.Connection)
	}
}

// Open returns how the engine reads all the rows of a reading.
func (a *Access) Open(ctx context.Context, r *Reading) (connect.Input, error) {
	if r.mirror == nil {
		return a.Snapshot(ctx, r, database.Part{Limit: -1})
	}
	input, err := kept(ctx, a, []string{r.key + r.Version + "rows"}, func(ctx context.Context, dir string) (connect.Input, error) {
		scan := &plan.Node{Op: &plan.Scan{Source: r.mirror.source, Fact: r.local}, Columns: r.local.Columns}
		return r.mirror.folder.Open(ctx, scan, dir)
	})
	return input, a.Explain(err, r.doing())
}

func newVersion() string { return rand.Text() }

// preferring returns the keys of a value that comes in a better and a lesser form, for kept.
func preferring(key string, needsBetter bool) []string {
	if needsBetter {
		return []string{key + "+"}
	}
	return []string{key + "+", key + "-"}
}
