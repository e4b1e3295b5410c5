package connect

import (
	"context"
	"errors"

	"headrace/shared/plan"
)

// Effort says how much of a source Describe reads.
type Effort int

// The efforts.
const (
	Sample Effort = iota // all of a small source, the start of a large one
	Glance               // only the start, for listing the columns of many files
	Whole                // everything, so the layout is never Guessed
)

// How many bytes of cells an effort reads.
const (
	glanceBytes = 32 << 10
	sampleBytes = 256 << 10
	smallBytes  = 4 << 20
)

// Describe answers a need for a source. What is wrong with the files is in the fact's Problems; the error is ctx's.
func (f Folder) Describe(ctx context.Context, source plan.Source, effort Effort) (plan.Fact, error) {
	files, err := f.match(source)
	d := &description{source: source, files: files, effort: effort}
	fact := plan.Fact{Stamp: stamp(files, err)}
	if err == nil {
		err = d.describe(ctx)
	}
	if err == nil {
		fact.Columns, err = d.frameColumns()
	}
	if err == nil {
		err = markWithheld(files, fact.Columns)
	}
	if ctx.Err() != nil {
		return plan.Fact{}, ctx.Err()
	}
	if err != nil {
		return plan.Fact{Stamp: fact.Stamp, Problems: []plan.Problem{plan.Problem(*asProblem(err, source.Path))}}, nil
	}
	fact.Layout, fact.Size = &d.layout, min(d.rows, or(source.MaxRows, d.rows))
	for _, warning := range d.warnings {
		fact.Problems = append(fact.Problems, plan.Problem(*warning))
	}
	return fact, nil
}

// description is a fact in the making.
type description struct {
	source plan.Source
	files  []dataFile
	effort Effort

	layout   plan.Layout
	rows     int64
	warnings []*problem
}

func (d *description) describe(ctx context.Context) error {
	switch {
	case d.source.Format == plan.Parquet:
		return d.describeParquet()
	case isJSON(d.source.Format):
		return d.describeJSON(ctx)
	default:
		return d.describeGrid(ctx)
	}
}

// sample visits as many of a table's rows as the effort allows, and estimates how many there are.
// It goes past n_rows, which must not change the columns or their types.
func (d *description) sample(ctx context.Context, t table, visit visitor) error {
	var size, read int64
	for _, file := range d.files {
		size += file.info.Size()
	}
	budget := int64(sampleBytes)
	if d.effort == Glance {
		budget = glanceBytes
	} else if size <= smallBytes {
		budget = smallBytes
	}
	d.rows, d.layout.Guessed = 0, false
	err := eachRow(ctx, t, nil, func(at place, cells []cell) error {
		if read > budget && d.effort != Whole {
			d.layout.Guessed = true
			return errEnough
		}
		d.rows++
		for _, c := range cells {
			read += int64(len(c.text)) + 1
		}
		return visit(at, cells)
	})
	// Rows past n_rows count towards the types, but what is wrong with them does not matter.
	if _, inData := errors.AsType[*problem](err); inData && d.source.MaxRows != nil && d.rows >= *d.source.MaxRows {
		err = nil
	}
	if d.layout.Guessed {
		d.rows = max(d.rows, int64(float64(d.rows)*float64(size)/float64(read)))
	}
	return err
}

// eachRow visits all rows, or the first most of them, until ctx ends.
func eachRow(ctx context.Context, t table, most *int64, visit visitor) error {
	const checkEvery = 1024
	var rows int64
	err := t.each(func(at place, cells []cell) error {
		if rows%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		rows++
		if err := visit(at, cells); err != nil {
			return err
		}
		if most != nil && rows >= *most {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
