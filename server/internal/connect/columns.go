package connect

import (
	"context"
	"slices"
	"strconv"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// frameColumns returns the columns of the frame: a row index, the picked fields, and where each row is from.
func (d *description) frameColumns() ([]types.Column, error) {
	var columns []types.Column
	if d.source.RowIndex != "" {
		columns = append(columns, types.Column{Name: d.source.RowIndex, Type: types.Of(types.UInt32)})
	}
	for _, pick := range d.layout.Picks {
		columns = append(columns, d.layout.Fields[pick].Column)
	}
	for _, name := range []string{d.source.StackSheets, d.source.PathColumn} {
		if name != "" {
			columns = append(columns, types.Column{Name: name, Type: types.Of(types.String)})
		}
	}
	if len(d.layout.Picks) == 0 {
		return nil, fail("empty-file", "%q has no columns", d.source.Path)
	}
	if twice := repeated(columns, func(name string) string { return name }); twice != nil {
		return nil, fail("duplicate-column", "%q would give two columns named %q", d.source.Path, twice.Label())
	}
	return columns, nil
}

// repeated returns the first column whose name, under key, an earlier one has.
func repeated(columns []types.Column, key func(string) string) *types.Column {
	seen := make(map[string]bool, len(columns))
	for i, column := range columns {
		if seen[key(column.Name)] {
			return &columns[i]
		}
		seen[key(column.Name)] = true
	}
	return nil
}

// pick chooses the fields that the source asks for, in the order asked, or else all that keep allows.
func (d *description) pick(keep func(plan.Field) bool) error {
	fields := d.layout.Fields
	var picks []int
	for _, name := range d.source.Columns {
		at, err := d.fieldNamed(name, "columns")
		if err != nil {
			return err
		}
		picks = append(picks, at)
	}
	for _, at := range d.source.ColumnIndexes {
		if at < 0 || at >= len(fields) {
			return fail("unknown-column", "%q has %s columns, so none is at position %s", d.source.Path, len(fields), at).blame("columns")
		}
		picks = append(picks, at)
	}
	if picks == nil {
		for at, field := range fields {
			if keep == nil || keep(field) {
				picks = append(picks, at)
			}
		}
	}
	d.layout.Picks = picks
	return nil
}

func (d *description) fieldNamed(name, param string) (int, *problem) {
	names := make([]string, len(d.layout.Fields))
	for i, field := range d.layout.Fields {
		names[i] = field.Name
	}
	if at := slices.Index(names, name); at >= 0 {
		return at, nil
	}
	unknown := fail("unknown-column", "no column %q in %q", name, d.source.Path).blame(param)
	if nearest := diag.Nearest(name, names); nearest >= 0 {
		unknown = unknown.hint("did you mean %q?", d.layout.Fields[nearest].Label())
	}
	return -1, unknown
}

// rename gives the first picked fields their new names.
func (d *description) rename() error {
	if len(d.source.NewColumns) > len(d.layout.Picks) {
		return fail("bad-argument", "new_columns has %s names, but there are %s columns", len(d.source.NewColumns), len(d.layout.Picks)).blame("new_columns")
	}
	for i, name := range d.source.NewColumns {
		field := &d.layout.Fields[d.layout.Picks[i]]
		field.Name, field.FromData = name, false
	}
	return nil
}

// declare gives the fields that schema_overrides names their types. Polars passes over
// a name that is not there, so that is only a warning.
func (d *description) declare() {
	for at, override := range d.source.Overrides {
		if override.Name != "" || at >= len(d.layout.Fields) {
			var unknown *problem
			if at, unknown = d.fieldNamed(override.Name, "schema_overrides"); unknown != nil {
				d.warn(asWarning(unknown))
				continue
			}
		}
		d.layout.Fields[at].Type, d.layout.Fields[at].Declared = override.Type, true
	}
}

// checkDeclared makes sure that the cells fit the types that the program gave.
func (d *description) checkDeclared(ctx context.Context, t table) error {
	if d.source.IgnoreErrors || !slices.ContainsFunc(d.layout.Fields, func(f plan.Field) bool { return f.Declared && !isText(f.Type) }) {
		return nil
	}
	converters := convertersOf(d.source, &d.layout)
	return d.sample(ctx, t, func(at place, cells []cell) error {
		if d.rows > or(d.source.MaxRows, d.rows) {
			return nil // the row is not part of the frame
		}
		for _, pick := range d.layout.Picks {
			field, c := d.layout.Fields[pick], row{cells: cells}.at(pick)
			if _, ok := converters[pick].convert(c); field.Declared && !ok {
				return misfit(at, field, c, d.source)
			}
		}
		return nil
	})
}

func misfit(at place, field plan.Field, c cell, source plan.Source) *problem {
	bad := fail("bad-value", "%s: %q in column %q is not a valid %s", at, excerpt(c.text), field.Label(), field.Type).blame("schema_overrides")
	if isMissingMark(c.text) && !isJSON(source.Format) && source.ColumnNulls == nil {
		bad = bad.offer("null_values", literals(append(slices.Clone(source.NullValues), c.text), true), "to read it as null")
	}
	return bad.offer("ignore_errors", "True", "to read all such values as null")
}

func isText(t types.Type) bool { return t.IsText() }

// sqlColumn is the name under which a query sees a file's column.
func sqlColumn(index int) string { return "c" + strconv.Itoa(index) }
