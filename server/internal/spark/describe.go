package spark

import (
	"context"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/connect"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
	"headrace/shared/types"
)

const (
	// sampleLines is how many of a text file's first lines come back, to tell how it is written.
	sampleLines = 2000
	// mostShapes bounds the kinds of JSON object, each of which sends one example.
	mostShapes = 10_000
	// mostRounds bounds the scans for rows that do not fit. Each widens some column's type, which ends at text.
	mostRounds = 6
	// packedRow is about how many bytes a row of Parquet takes.
	packedRow = 25
)

// Describe answers a need for a source. What is wrong with its text is in the fact's Problems.
//
// The cluster picks out the lines that decide the types: the first, and examples of those that differ from them. The
// rules that are applied to these are the ones for local files. Unless exact is set, a large CSV file is guessed from its start.
func (s *Session) Describe(ctx context.Context, source plan.Source, listing Listing, exact bool) (plan.Fact, error) {
	source.MaxRows = nil // it changes no column
	d := description{Session: s, source: source, listing: listing, files: plan.ClusterFiles{Path: listing.Path, OneFile: listing.Files == 1}}
	switch {
	case source.Format == plan.Catalog:
		return d.stored(ctx, sparksql.Table(source.Path))
	case listing.Files == 0:
		return plan.Fact{Problems: []plan.Problem{{Code: "empty-file", Severity: diag.Error, Message: diag.Textf("there is nothing in %q", source.Path)}}}, nil
	case source.Format == plan.Parquet:
		return d.stored(ctx, sparksql.Files("parquet", listing.Path))
	}
	if err := d.sample(ctx); err != nil {
		return plan.Fact{}, err
	}
	if source.Format == plan.CSV {
		return d.csv(ctx, exact)
	}
	return d.json(ctx)
}

type description struct {
	*Session
	source  plan.Source
	listing Listing
	files   plan.ClusterFiles
	lines   []string
	whole   bool  // the lines are all that there are
	rows    int64 // about how many the source has
}

func (d *description) stored(ctx context.Context, from string) (plan.Fact, error) {
	fields, err := d.fields(ctx, from)
	if err != nil {
		return plan.Fact{}, err
	}
	fact := connect.DescribeFields(d.source, fields)
	for _, field := range fields {
		if field.Spelling != "" && slices.ContainsFunc(fact.Columns, func(c types.Column) bool { return c.Name == field.Name }) {
			fact.Problems = append(fact.Problems, plan.Problem{
				Code: "read-as-text", Severity: diag.Warning, Message: diag.Textf("column %q has a type that a frame lacks on Spark, so it is read as text", field.Name),
			})
		}
	}
	d.rows = int64(d.listing.Bytes / packedRow)
	return d.onCluster(fact), nil
}

func (d *description) onCluster(fact plan.Fact) plan.Fact {
	if fact.Size = d.rows; fact.Layout != nil {
		fact.Layout.Cluster = new(d.files)
	}
	return fact
}

func (d *description) sample(ctx context.Context) error {
	first, err := url.PathUnescape(d.listing.First)
	if err != nil {
		return err
	}
	if d.lines, err = d.collect(ctx, fmt.Sprintf("SELECT value FROM %s LIMIT %d", sparksql.Files("text", Literally(first)), sampleLines)); err != nil {
		return err
	}
	d.whole = len(d.lines) < sampleLines && d.files.OneFile
	d.rows = int64(d.listing.Bytes * float64(len(d.lines)) / float64(len(strings.Join(d.lines, "\n"))+1))
	return nil
}

func (d *description) describeLines(ctx context.Context) (plan.Fact, error) {
	fact, err := connect.DescribeText(ctx, d.source, strings.Join(d.lines, "\n")+"\n")
	return d.onCluster(fact), err
}

func (d *description) csv(ctx context.Context, exact bool) (plan.Fact, error) {
	quote := `"`
	if d.source.Quote != nil {
		quote = *d.source.Quote
	}
	isOpen := func(line string) bool { return quote != "" && strings.Count(line, quote)%2 == 1 }
	d.files.Lines = !slices.ContainsFunc(d.lines, isOpen)
	for !d.whole && isOpen(strings.Join(d.lines, "")) { // the sample ends inside a field
		d.lines = d.lines[:len(d.lines)-1]
	}
	fact, err := d.describeLines(ctx)
	if err != nil || d.whole || fact.Layout == nil || !fact.Layout.Plain {
		return fact, err
	}
	if !exact {
		fact.Layout.Guessed = true
		return fact, nil
	}
	if d.files.Lines && quote != "" {
		open, err := d.collect(ctx, fmt.Sprintf("SELECT '' FROM %s WHERE (length(value) - length(replace(value, %s))) %% 2 = 1 LIMIT 1",
			sparksql.Files("text", d.files.Path), sparksql.Quote(quote)))
		if err != nil {
			return fact, err
		}
		d.files.Lines = open == nil
	}
	return d.widen(ctx, d.onCluster(fact))
}

// widen adds to the sample rows that do not fit its types, until none is left that changes them.
func (d *description) widen(ctx context.Context, fact plan.Fact) (plan.Fact, error) {
	for range mostRounds {
		misfits, err := d.collect(ctx, sparksql.Misfits(d.source, fact.Layout))
		if err != nil || misfits == nil {
			return fact, err
		}
		d.lines = append(d.lines, misfits...)
		before := fact.Layout.Fields
		if fact, err = d.describeLines(ctx); err != nil || fact.Layout == nil || !fact.Layout.Plain || reflect.DeepEqual(before, fact.Layout.Fields) {
			return fact, err
		}
	}
	return fact, nil
}

func (d *description) json(ctx context.Context) (plan.Fact, error) {
	d.files.Lines = len(d.lines) > 0 && gjson.Valid(d.lines[0]) && gjson.Parse(d.lines[0]).IsObject()
	if d.whole {
		return d.describeLines(ctx)
	}
	var err error
	d.lines, err = d.collect(ctx, fmt.Sprintf("SELECT min_by(value, place) FROM (SELECT value, struct(file, block, monotonically_increasing_id()) AS place FROM %s) "+
		"GROUP BY schema_of_variant(try_parse_json(value)) ORDER BY min(place) LIMIT %d", sparksql.JSONRecords(d.files), mostShapes+1))
	if len(d.lines) > mostShapes {
		message := diag.Textf("the objects of %q have more than %s different shapes", d.source.Path, mostShapes)
		return plan.Fact{Problems: []plan.Problem{{Code: "too-many-columns", Severity: diag.Error, Message: message}}}, nil
	} else if err != nil {
		return plan.Fact{}, err
	}
	return d.describeLines(ctx)
}
