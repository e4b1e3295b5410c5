package export

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const isoDate = "%Y-%m-%d"

// reading is how a step reads its files, with all that was worked out from them settled.
type reading struct {
	plan.Source
	*plan.Layout
	// pattern follows the path of a folder.
	pattern             string
	titles, footer      int
	header, trim        bool
	dropEmpty           bool
	quote               string
	separator, thousand string
}

// readingOf returns how a step reads its files, or else what about them no export can repeat.
func readingOf(scan *plan.Scan) (r reading, obstacle string) {
	source, layout := scan.Source, scan.Fact.Layout
	if source.Remote != nil || layout == nil {
		return r, "a connection or a code step"
	}
	found := map[string]string{}
	for _, argument := range layout.Found {
		found[argument.Param] = argument.Code.String()
	}
	titles, _ := strconv.Atoi(found["skip_rows"])
	r = reading{
		Source: source, Layout: layout, titles: source.SkipLines + or(source.SkipRows, titles), footer: or(source.SkipFooter, 0),
		header: or(source.HasHeader, true), trim: or(source.Trim, found["trim"] != ""), quote: or(source.Quote, `"`),
		dropEmpty: !layout.Plain && or(source.DropEmptyRows, true), separator: layout.Separator, thousand: layout.Thousands,
	}
	several := len(source.MorePaths) > 0 || !source.NoGlob && strings.ContainsAny(source.Path, "*?[")
	if !several && path.Ext(strings.TrimSuffix(source.Path, "/")) == "" {
		r.pattern, several = "/**/*."+source.Format, true
	}
	for _, rule := range []struct {
		holds bool
		what  string
	}{
		{source.HeaderRows > 1, "header_rows"}, {source.StackSheets != "", "stack_sheets"}, {source.FillMerged, "fill_merged"},
		{source.Accounting, "accounting"}, {len(source.Currency) > 0, "currency"},
		{!pycode.IsUTF8(source.Encoding), "an encoding other than UTF-8"},
		{len(layout.Separator) > 1, "a separator outside ASCII"},
		{source.SkipAfterHeader > 0 && r.dropEmpty && found["drop_empty_rows"] != "", "skip_rows_after_header among empty rows"},
		{several && (source.Format == plan.Excel || source.Format == plan.JSON), "several files of this format"},
		{several && source.Format == plan.CSV && !layout.Plain, "several files that each need cleaning"},
	} {
		if rule.holds {
			return r, rule.what
		}
	}
	return r, ""
}

func or[T any](given *T, unset T) T {
	if given != nil {
		return *given
	}
	return unset
}

// picked returns the columns of the file that the frame holds.
func (r reading) picked() []plan.Field {
	fields := make([]plan.Field, len(r.Picks))
	for i, pick := range r.Picks {
		fields[i] = r.Fields[pick]
	}
	return fields
}

// isSpelled reports whether a CSV column has to be read as text and then converted.
func (r reading) isSpelled(field plan.Field) bool {
	switch t := field.Type; {
	case r.trim || field.Nulls != nil:
		return true
	case t.IsNumeric():
		return r.Decimal == "," || r.thousand != "" || r.IgnoreErrors
	default:
		return !r.Plain && !t.Is(types.String) && (field.Spelling != isoDate || t.Is(types.Datetime) || r.IgnoreErrors)
	}
}

// timeFormats are the ways in which a datetime may go on after a date that is not ISO's.
func timeFormats(field plan.Field) []string {
	formats := []string{field.Spelling}
	if field.Type.Is(types.Datetime) && !strings.Contains(field.Spelling, "%M") {
		for _, clock := range []string{" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p"} {
			formats = append(formats, field.Spelling+clock)
		}
	}
	return formats
}

// unnamed is the name of a file's column that has none that a frame could use.
func unnamed(position int) string { return fmt.Sprintf("column_%d", position+1) }

// stepOf returns the first step that gives a node.
func stepOf(program *check.Program, node *plan.Node) *check.Step {
	at := slices.IndexFunc(program.Steps, func(step *check.Step) bool { return step.Outputs[0].Node == node })
	return program.Steps[max(at, 0)]
}
