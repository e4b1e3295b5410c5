package connect

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// inference works out the types of a grid's columns from their cells.
type inference struct {
	*description
	grid        *grid
	dates       []dateFormat
	styles      readings // the number styles that the arguments allow
	seen        int      // rows
	profiles    []profile
	last        row // a copy of the last row
	lastAt      place
	hasUnquoted bool

	style     int  // the file's number style
	unsettled bool // more rows might tell how numbers or dates are written
}

func openGrid(source plan.Source, files []dataFile) (*grid, error) {
	if source.Format == plan.Excel {
		return excelGrid(source, files)
	}
	return csvGrid(source, files)
}

func (d *description) describeGrid(ctx context.Context) error {
	g, err := openGrid(d.source, d.files)
	if err != nil {
		return err
	}
	d.layout, d.warnings = g.layout, nil
	in := &inference{description: d, grid: g}
	if err := in.allow(); err != nil {
		return err
	}
	if err := d.sample(ctx, g, in.add); err != nil {
		return err
	}
	if err := in.conclude(); err != nil {
		return err
	}
	if in.unsettled && d.layout.Guessed && d.effort == Sample {
		d.effort = Whole
		return d.describeGrid(ctx)
	}
	return d.checkDeclared(ctx, g)
}

// allow narrows the readings to those that the arguments leave open.
func (in *inference) allow() error {
	source := in.source
	if in.dates = defaultDates; source.DateFormats != nil {
		in.dates = dateFormats(source.DateFormats...)
	}
	for i, style := range numberStyles {
		comma := style.decimal == ","
		if or(source.DecimalComma, comma) == comma && or(source.Thousands, style.thousands) == style.thousands {
			in.styles |= 1 << i
		}
	}
	if in.styles == 0 {
		return fail("bad-argument", `thousands must be ",", ".", " ", "'" or "", and differ from the decimal mark`).blame("thousands")
	}
	return checkDateFormats(source.DateFormats)
}

// widen makes room for columns as they turn up: a sheet may have cells beyond its header.
func (in *inference) widen(width int) {
	for i := len(in.profiles); i < width; i++ {
		field := plan.Field{}
		switch {
		case i < len(in.grid.header):
			field.Column = in.grid.header[i]
		case !or(in.source.HasHeader, true):
			field.Name = numberedName(i)
		}
		declared := i < len(in.source.Schema) || slices.ContainsFunc(in.source.Overrides, func(c types.Column) bool {
			return c.Name == field.Name || c.Name == "" && i < len(in.source.Overrides) ||
				i < len(in.source.NewColumns) && c.Name == in.source.NewColumns[i]
		})
		possible := in.styles | booleanReading | clockReading | dateReadings
		field.Nulls = slices.Concat(in.source.NullValues, in.source.ColumnNulls[field.Name])
		in.layout.Fields = append(in.layout.Fields, field)
		in.profiles = append(in.profiles, profile{traits: traits{valid: possible}, lenient: declared, isText: in.source.AllText && !declared})
	}
}

func (in *inference) add(at place, cells []cell) error {
	in.widen(max(len(cells), len(in.grid.header)))
	for i, c := range cells {
		if in.hasUnquoted = in.hasUnquoted || c.kind != quoted; c.isNull() {
			continue
		}
		if p := &in.profiles[i]; isListed(c, in.layout.Fields[i].Nulls) {
			p.respelled = p.respelled || !slices.Contains(in.layout.Fields[i].Nulls, c.text)
		} else {
			p.add(c, at, in.dates, amountStyleOf(in.source))
		}
	}
	in.seen++
	in.last.cells, in.lastAt = append(in.last.cells[:0], cells...), at
	return nil
}

// isListed reports whether a cell is one of the texts that stand for null.
func isListed(c cell, nulls []string) bool {
	return len(nulls) > 0 && (slices.Contains(nulls, c.text) || slices.Contains(nulls, strings.TrimSpace(c.text)))
}

func (in *inference) conclude() error {
	g, layout := in.grid, &in.layout
	in.widen(len(g.header))
	for i := range layout.Fields {
		layout.Fields[i].Empty, layout.Fields[i].Full = in.profiles[i].filled == 0, in.profiles[i].filled == in.seen
	}
	if err := in.nameAndPick(); err != nil {
		return err
	}
	in.warnings = slices.Concat(in.warnings, g.doubts, g.warnings)
	if titles := slices.Compact(g.titles); in.source.SkipRows == nil && len(titles) == 1 && titles[0] > 0 {
		in.found("skip_rows", titles[0])
	}
	if in.source.DropEmptyRows == nil && g.emptyRows > 0 {
		in.found("drop_empty_rows", "True")
	}
	in.chooseNumberStyle()
	layout.Plain = !g.irregular && !g.isSheet() && len(layout.Fields) > 1 && in.source.MaxRows == nil &&
		len(layout.Separator+or(in.source.Quote, `"`)) == 2 && layout.Decimal == "." && !in.source.EmptyIsText
	for _, pick := range layout.Picks {
		if err := in.settle(&layout.Fields[pick], &in.profiles[pick]); err != nil {
			return err
		}
	}
	// A column that is left out for being empty has to be watched in the rest of the file.
	layout.Plain = layout.Plain && (!layout.Guessed || len(layout.Picks) == len(layout.Fields) || in.namesColumns())
	in.pinDateFormats()
	in.advise()
	return nil
}

func (d *description) namesColumns() bool {
	return d.source.Columns != nil || d.source.ColumnIndexes != nil
}

func (d *description) found(param string, code any) {
	d.layout.Found = append(d.layout.Found, argument(param, code))
}

func (in *inference) nameAndPick() error {
	source, fields := in.source, in.layout.Fields
	if source.Schema != nil && len(source.Schema) != len(fields) {
		return fail("bad-argument", "the schema has %s columns, but %q has %s", len(source.Schema), source.Path, len(fields)).
			hint("to give the types of some columns, use schema_overrides").blame("schema")
	}
	for i, column := range source.Schema {
		fields[i].Column, fields[i].Declared = column, true
	}
	err := in.pick(func(f plan.Field) bool {
		unnamed := f.Name == "" || in.grid.isSheet() && !or(source.HasHeader, true) || strings.HasPrefix(f.Name, "_duplicated_")
		return !unnamed || !f.Empty || source.KeepEmptyCols
	})
	if err != nil {
		return err
	}
	if !in.grid.isSheet() {
		slices.Sort(in.layout.Picks) // as Polars does
	}
	for at, pick := range in.layout.Picks {
		if in.grid.isSheet() && fields[pick].Name == "" {
			fields[pick].Name = "__UNNAMED__" + strconv.Itoa(at)
		}
	}
	err = in.rename()
	in.declare()
	return err
}

// chooseNumberStyle picks the style under which the most columns are numbers. A file has one.
func (in *inference) chooseNumberStyle() {
	var votes [len(numberStyles)]int
	in.style = in.styles.first()
	for i := range numberStyles {
		votes[i] = count(in.profiles, func(p profile) bool { return in.styles.has(i) && in.readsAsNumbers(&p, i) })
		if votes[i] > votes[in.style] {
			in.style = i
		}
	}
	const commaThousands, decimalComma = 1, len(numberStyles) / 2
	if in.style == commaThousands && votes[decimalComma] == votes[commaThousands] && in.layout.Separator != "," {
		in.style, in.unsettled = in.styles.first(), true // 1,234 may be either
		in.adviseCommas(commaThousands)
	}
	style := numberStyles[in.style]
	in.layout.Decimal, in.layout.Thousands = style.decimal, style.thousands
	if in.source.DecimalComma == nil && style.decimal == "," {
		in.found("decimal_comma", "True")
	}
	if in.source.Thousands == nil && style.thousands != "" {
		in.found("thousands", strconv.Quote(style.thousands))
	}
}

// readsAsNumbers leaves out phone numbers and the like: groups of digits that always have one length.
func (in *inference) readsAsNumbers(p *profile, style int) bool {
	mark := numberStyles[style].thousands
	isCode := (mark == " " || mark == ".") && strings.Contains(p.example, mark) && !p.varies && !p.fractional.has(style)
	return !p.isText && p.values > p.oddCount/2 && p.valid.has(style) && (!isCode || in.source.Thousands != nil) ||
		p.values > 0 && p.valid.has(style) && !isCode && allMissingMarks(p.odd)
}

func allMissingMarks(values []string) bool { return count(values, isMissingMark) == len(values) }

// settle gives a field its type, and notes whether the engine can read it as it stands.
func (in *inference) settle(field *plan.Field, p *profile) error {
	natural := in.naturalType(field, p)
	if !field.Declared {
		field.Type = natural
	}
	switch {
	case isText(field.Type):
		field.Spelling = ""
		in.layout.Plain = in.layout.Plain && (field.Nulls == nil || !p.respelled)
		return nil
	case field.Type.IsNested() || field.Type.Is(types.Duration, types.Binary, types.Null):
		return fail("unsupported", "column %q cannot be read as %s; read it as text and convert it", field.Label(), field.Type).blame("schema_overrides")
	case field.Declared && field.Spelling == ambiguous:
		return in.ambiguousDates(*field, p)
	}
	sameReading := field.Type.Equal(natural) || natural.Is(types.Int64) && field.Type.Is(types.Float64)
	plainNumber := !field.Type.IsNumeric() || p.valid.has(0)
	in.layout.Plain = in.layout.Plain && sameReading && plainNumber && !p.respelled && (!field.Declared || !in.source.IgnoreErrors)
	return nil
}

// naturalType returns the type that a column's cells have, and sets how its dates are spelled.
func (in *inference) naturalType(field *plan.Field, p *profile) types.Type {
	text := types.Of(types.String)
	isDate := p.values > 0 && p.valid&dateReadings != 0
	if isDate {
		field.Spelling = in.dateSpelling(p)
		p.valid &^= numberReadings
	}
	switch {
	case !p.isUniform():
		return text
	case p.valid.has(in.style) && in.grid.isSheet() && p.natives == 0 && p.valid.has(0):
		return text // digits that the sheet stores as text
	case p.valid.has(in.style) && p.fractional.has(in.style) && p.digits == 0:
		return types.Of(types.Float64)
	case p.valid.has(in.style) && p.digits < beyondInt64:
		return types.Of(types.Int64)
	case p.valid.has(in.style) && p.digits < beyondInt128 && !p.fractional.has(in.style):
		return types.Of(types.Int128)
	case p.valid&booleanReading != 0:
		return types.Of(types.Boolean)
	case in.source.DatesAsText && p.natives == 0 && !field.Declared:
		return text
	case p.valid&clockReading != 0:
		return types.Of(types.Time)
	case !isDate || p.zoned && p.naive:
		return text
	case field.Spelling == ambiguous:
		in.unsettled = true
		if !field.Declared {
			in.warn(asWarning(in.ambiguousDates(*field, p)))
		}
		return text
	case p.zoned:
		return types.Type{Kind: types.Datetime, Zone: "UTC"}
	case p.timed || in.grid.isSheet():
		return types.Of(types.Datetime)
	default:
		return types.Of(types.Date)
	}
}

// ambiguous is the spelling of dates whose day and month cannot be told apart.
const ambiguous = "?"
