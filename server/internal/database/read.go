package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"headrace/shared/types"
)

// SampledRows is how many rows are enough for a guess at the types of loose fields.
const SampledRows = 1000

// ErrNoTable reports that the table to read does not exist, or that the login cannot see it.
var ErrNoTable = errors.New("no such table")

// ErrNotSelect reports a statement that a pipeline may not read from.
var ErrNotSelect = errors.New("the query must be one SELECT, which changes nothing")

// ErrChanged reports columns or values that do not fit the types that were described.
var ErrChanged = errors.New("the columns are not as they were described")

// Read is a table, or else a query.
type Read struct {
	Table Name
	Query string
	// Args are bound to the placeholders of Query.
	Args []any
}

// Shape is what a Read gives.
type Shape struct {
	Fields []Field
	// Rows is an estimate, and 0 if there is none.
	Rows int64
	// Guessed means that a loose field's type rests on only some of its values.
	Guessed bool
}

// Condition compares a column, by position, with constants.
type Condition struct {
	Column int
	// Op is =, <>, <, <=, >, >=, IN, IS NULL or IS NOT NULL.
	Op string
	// Values are bools, int64s, float64s and strings, of Type. Dates and times are given as text.
	Values []any
	Type   types.Type
}

// Part narrows a Read to what is needed.
type Part struct {
	// Picks are the positions of the columns.
	Picks []int
	// Where are conditions that the caller applies again, so they are only used to leave rows out.
	Where []Condition
	// Limit is the most rows, or negative for all.
	Limit int64
}

// BeginRead starts a transaction that cannot write, for Describe and Unload. Closing the connection ends it.
func BeginRead(ctx context.Context, db Driver) error { return execAll(ctx, db, db.Dialect().BeginRead) }

func execAll(ctx context.Context, db Driver, statements []string) error {
	for _, statement := range statements {
		if err := db.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Describe finds a Read's columns. Only for loose ones does it read rows: at most sample, or all if that is negative.
func Describe(ctx context.Context, db Driver, read Read, sample int64) (shape Shape, err error) {
	if read.Query == "" {
		var found bool
		if shape.Rows, found, err = db.Find(ctx, read.Table); err != nil {
			return shape, err
		} else if !found {
			return shape, ErrNoTable
		}
	}
	if shape.Fields, err = db.Fields(ctx, read.whole(db.Dialect()), read.Args...); err != nil {
		return shape, err
	}
	part := Part{Limit: sample}
	for i, field := range shape.Fields {
		if field.Loose {
			part.Picks = append(part.Picks, i)
		}
	}
	if part.Picks == nil || sample == 0 {
		shape.Guessed = part.Picks != nil
		return shape, nil
	}
	var seen int64
	err = read.each(ctx, db, shape.Fields, part, func(values []any) error {
		seen++
		for i, pick := range part.Picks {
			if field := &shape.Fields[pick]; values[i] != nil {
				field.widen(db.Dialect(), values[i])
			}
		}
		return nil
	})
	shape.Guessed = seen == sample
	return shape, err
}

// widen also gives up on a decimal whose new scale leaves no room for an earlier value.
func (f *Field) widen(dialect *Dialect, value any) {
	if f.Type = dialect.Widen(*f, value); !f.Type.Is(types.Decimal) {
		return
	}
	switch value.(type) {
	case string, []byte:
		whole, _, _ := strings.Cut(fmt.Sprintf("%s", value), ".")
		if f.wholeDigits = max(f.wholeDigits, len(strings.TrimLeft(whole, "-0"))); f.wholeDigits+f.Type.Scale > f.Type.Precision {
			f.Type = types.Of(types.String)
		}
	}
}

// Unload writes a part of a Read as CSV with no header, one row to a Write, each ending in an empty field.
// Only a null is empty. Bytes are \x and hexadecimal, moments are in UTC, durations are microseconds
// and lists are JSON. columns are those that Describe found.
func Unload(ctx context.Context, db Driver, read Read, columns []types.Column, part Part, w io.Writer) error {
	dialect := db.Dialect()
	fields, err := db.Fields(ctx, read.whole(dialect), read.Args...)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(fields, columns, func(f Field, c types.Column) bool { return f.Name == c.Name && (f.Loose || f.Type.Equal(c.Type)) }) {
		return ErrChanged
	}
	for i := range fields {
		fields[i].Comparable = fields[i].Comparable && fields[i].Type.Equal(columns[i].Type)
		fields[i].Type = columns[i].Type
	}
	if speller, ok := db.(Speller); ok {
		query, args := read.narrowed(dialect, fields, "*", part)
		return speller.Spell(ctx, query, args, fields, part, w)
	}
	var line []byte
	return read.each(ctx, db, fields, part, func(values []any) error {
		line = line[:0]
		for i, pick := range part.Picks {
			field := fields[pick]
			if field.Loose && values[i] != nil && !dialect.Widen(field, values[i]).Equal(field.Type) {
				return ErrChanged
			}
			line = append(appendCell(line, field.Type, dialect.read(field, values[i])), ',')
		}
		_, err := w.Write(append(line, '\n'))
		return err
	})
}

func (r Read) whole(dialect *Dialect) string {
	if r.Query != "" {
		return OneStatement(r.Query)
	}
	return "SELECT * FROM " + dialect.Table(r.Table)
}

// narrowed returns the statement for a part. A query stays as it is, since some databases
// drop the ORDER BY of a subquery, and others refuse it.
func (r Read) narrowed(dialect *Dialect, fields []Field, selected string, part Part) (statement string, args []any) {
	if r.Query != "" {
		return r.whole(dialect), r.Args
	}
	var tests []string
	for _, condition := range part.Where {
		field := fields[condition.Column]
		if !field.Comparable || !condition.suits(field) || part.Limit >= 0 {
			continue
		}
		test := dialect.Quote(field.Name) + " " + condition.Op
		var placeholders []string
		for _, value := range condition.Values {
			args = append(args, value)
			placeholders = append(placeholders, dialect.Placeholder(len(args), condition.Type))
		}
		if placeholders != nil {
			test += " (" + strings.Join(placeholders, ", ") + ")"
		}
		tests = append(tests, test)
	}
	statement = selected + " FROM " + dialect.Table(r.Table)
	switch {
	case tests != nil:
		statement += " WHERE " + strings.Join(tests, " AND ")
	case part.Limit >= 0 && dialect.Top:
		statement = fmt.Sprintf("TOP %d %s", part.Limit, statement)
	case part.Limit >= 0:
		statement += fmt.Sprintf(" LIMIT %d", part.Limit)
	}
	return "SELECT " + statement, args
}

// suits is false for text that is ordered, which is up to a collation, or that a column's character set may lack.
func (c Condition) suits(field Field) bool {
	if c.Values == nil {
		return !field.HidesNulls
	}
	if !field.Type.IsText() {
		return true
	}
	return (c.Op == "=" || c.Op == "IN") && !slices.ContainsFunc(c.Values, func(value any) bool {
		text, _ := value.(string)
		return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	})
}

// each visits the picked values of each row of a part.
func (r Read) each(ctx context.Context, db Driver, fields []Field, part Part, visit func([]any) error) error {
	names := make([]string, len(part.Picks))
	for i, pick := range part.Picks {
		names[i] = db.Dialect().Quote(fields[pick].Name)
	}
	statement, args := r.narrowed(db.Dialect(), fields, strings.Join(names, ", "), part)
	// Without this, a driver reads a query to its end before it lets go.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	picked, left := make([]any, len(part.Picks)), part.Limit
	for values, err := range db.Rows(ctx, statement, args...) {
		if err != nil {
			return err
		}
		if left--; left == -1 {
			stop()
			return nil
		}
		if r.Query != "" {
			for i, pick := range part.Picks {
				picked[i] = values[pick]
			}
			values = picked
		}
		if err := visit(values); err != nil {
			stop()
			return err
		}
	}
	return nil
}
