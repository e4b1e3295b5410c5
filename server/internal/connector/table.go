package connector

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/server/internal/fingerprint"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// LargeTable is the number of rows past which a preview loads only those that its filters keep.
const LargeTable = 2_000_000

type description struct {
	fact    plan.Fact
	version string
}

func readOf(source plan.Source) database.Read {
	remote := source.Remote
	return database.Read{Table: database.Name{Schema: remote.Schema, Table: source.Path}, Query: remote.Query, Args: remote.Params}
}

// reading runs work in a transaction that cannot write.
func (a *Access) reading(ctx context.Context, l link, work func(database.Driver) error) error {
	db, err := a.openDriver(ctx, l, false)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := database.BeginRead(ctx, db); err != nil {
		return err
	}
	return work(db)
}

func (a *Access) lookAtTable(ctx context.Context, r *Reading) error {
	read, l := readOf(r.source), r.link
	keys, sample := preferring(r.key+a.state(l), r.want.Exact), int64(database.SampledRows)
	if r.want.Unapproved {
		keys, sample = []string{r.key + "unapproved"}, 0
	} else if r.want.Exact {
		sample = -1
	}
	found, err := kept(ctx, a, keys, func(ctx context.Context, _ string) (found description, err error) {
		err = a.reading(ctx, l, func(db database.Driver) error {
			shape, err := database.Describe(ctx, db, read, sample)
			switch {
			case errors.Is(err, database.ErrNoTable):
				return missingTable(ctx, db, l, read.Table)
			case errors.Is(err, database.ErrNotSelect):
				return &Error{Code: "sql", Param: "query", Message: diag.Textf("%s", err)}
			case err != nil:
				return err
			}
			found = description{plan.Fact{Size: shape.Rows, Layout: &plan.Layout{Guessed: shape.Guessed}}, newVersion()}
			found.fact.Columns, err = columnsOf(shape.Fields)
			return err
		})
		return found, err
	})
	r.Fact, r.Version = found.fact, found.version
	return err
}

func columnsOf(fields []database.Field) (columns []types.Column, _ error) {
	for _, field := range fields {
		if slices.ContainsFunc(columns, func(c types.Column) bool { return c.Name == field.Name }) {
			return nil, &Error{Code: "duplicate-column", Param: "query", Message: diag.Textf("the query has two columns named %q; rename one with AS", field.Name)}
		}
		columns = append(columns, types.Column{Name: field.Name, Type: field.Type})
	}
	if columns == nil {
		return nil, &Error{Code: "no-columns", Message: diag.Textf("there are no columns to read")}
	}
	return columns, nil
}

func missingTable(ctx context.Context, db database.Conn, l link, name database.Name) error {
	missing := &Error{Code: "missing-table", Param: "table_name", Message: diag.Textf("%q has no table %q", l.path, name)}
	tables, _ := db.Schema(ctx) // only for the hint
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.Name
	}
	nearest := slices.Index(names, name.Table)
	if nearest < 0 {
		nearest = diag.Nearest(name.Table, names)
	}
	if nearest >= 0 {
		missing.Hint = diag.Textf("did you mean %q?", database.Name{Schema: tables[nearest].Schema, Table: names[nearest]})
	}
	return missing
}

// Snapshot returns how the engine reads a database's rows as far as part narrows them, with all their columns.
// It is kept for later previews, and so serves any that asks for the same.
func (a *Access) Snapshot(ctx context.Context, r *Reading, part database.Part) (connect.Input, error) {
	part.Picks = nil
	for i := range r.Fact.Columns {
		part.Picks = append(part.Picks, i)
	}
	whole := r.key + r.Version + "rows"
	keys := []string{whole}
	isNarrowed := part.Where != nil || part.Limit >= 0
	if isNarrowed {
		keys = append(keys, whole+fingerprint.OfValues(part))
	}
	input, err := kept(ctx, a, keys, func(ctx context.Context, dir string) (connect.Input, error) {
		const leastCellBytes = 4
		if !isNarrowed && r.Fact.Size*int64(len(part.Picks))*leastCellBytes > shelfBytes {
			return connect.Input{}, connect.ErrTooLarge
		}
		return a.unload(ctx, r, part, dir, shelfBytes)
	})
	if errors.Is(err, connect.ErrTooLarge) {
		err = &Error{
			Code: "too-large", Message: diag.Textf("%q has more than the %s GB that a preview loads", r.source.Path, shelfBytes>>30),
			Hint: diag.Textf("preview a filter or head() after it, or read a query; a run has no such limit"),
		}
	}
	return input, a.Explain(err, r.doing())
}

// Load brings a part of a database's rows to a file in scratch. The columns that are left out are null.
func (a *Access) Load(ctx context.Context, r *Reading, part database.Part, scratch string) (connect.Input, error) {
	input, err := a.unload(ctx, r, part, scratch, -1)
	return input, a.Explain(err, r.doing())
}

func (a *Access) unload(ctx context.Context, r *Reading, part database.Part, dir string, mostBytes int64) (connect.Input, error) {
	if r.want.Unapproved {
		return connect.Input{}, &Error{Code: "unapproved", Message: diag.Textf("the query does not run until it is approved")}
	}
	file, err := connect.NewArrival(dir, mostBytes)
	if err != nil {
		return connect.Input{}, err
	}
	err = a.reading(ctx, r.link, func(db database.Driver) error {
		return database.Unload(ctx, db, readOf(r.source), r.Fact.Columns, part, file)
	})
	if errors.Is(err, database.ErrChanged) {
		a.hub.shelf.forget(r.key)
		err = fmt.Errorf("%q: %w", r.source.Path, connect.ErrStale)
	}
	input, closeErr := file.Close(r.Fact.Columns, part.Picks)
	return input, errors.Join(err, closeErr)
}
