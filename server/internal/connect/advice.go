package connect

import (
	"regexp"
	"slices"
	"sync"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func asWarning(p *problem) *problem {
	p.Severity = diag.Warning
	return p
}

// advise warns of what keeps columns from being what they seem, and offers the argument that settles it.
func (in *inference) advise() {
	if in.source.AllText {
		return
	}
	hasFooter := in.adviseFooter()
	var marked, priced []diag.Text
	marks, signs := slices.Clone(in.source.NullValues), slices.Clone(in.source.Currency)
	for _, pick := range in.layout.Picks {
		field, p := in.layout.Fields[pick], &in.profiles[pick]
		if field.Declared || p.isText || p.values == 0 {
			continue
		}
		in.adviseDecimalMark(field, p)
		if !isText(field.Type) || in.source.DatesAsText && p.valid&(numberReadings|booleanReading) == 0 {
			continue
		}
		name := diag.Textf("%q", field.Label())
		if len(p.currency) > 0 {
			priced, signs = append(priced, name), union(signs, p.currency)
		}
		switch {
		case p.oddCount > 0 && allMissingMarks(p.odd):
			marked, marks = append(marked, name), union(marks, p.odd)
		case p.oddCount == 1 && (hasFooter && p.firstOdd == in.lastAt || in.grid.doubts != nil):
		case p.oddCount > 0 && p.values >= 4*p.oddCount && !isCode(p.odd[0]):
			in.warnings = append(in.warnings, warn("mixed-column", "column %s stays text because of %q at %s", name, excerpt(p.odd[0]), p.firstOdd).
				offer("null_values", literals(union(slices.Clone(marks), p.odd), true), "to read such values as null"))
		case p.isUniform() && in.grid.isSheet() && p.valid.has(0) && p.digits == 0:
			in.adviseTextNumbers(field, p)
		}
	}
	if marked != nil {
		in.warnings = append(in.warnings, warn("missing-marks", "%s text because of values such as %q", staying(marked), excerpt(marks[len(marks)-1])).
			offer("null_values", literals(marks, true), "to read them as null"))
	}
	if priced != nil {
		in.warnings = append(in.warnings, warn("currency-signs", "%s text because of the sign %q", staying(priced), excerpt(signs[len(signs)-1])).
			offer("currency", literals(signs, true), "to read the numbers without it"))
	}
}

func staying(columns []diag.Text) diag.Text {
	if len(columns) == 1 {
		return diag.Textf("column %s stays", columns[0])
	}
	return diag.Textf("columns %s stay", diag.Join(columns, ", "))
}

func union(set, more []string) []string {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// isCode reports whether text is digits that are rightly kept as text, such as 00042.
func isCode(text string) bool {
	_, form := plainNumbers.read(text, true)
	return form != notNumber
}

var totalsLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*((grand|sub) ?)?(totals?|sum|summe|gesamt(summe)?|totaal|totale|totalt|somme|suma|razem)\b`)
})

// adviseFooter warns of a last row that seems to hold totals or a note, which would count as data.
func (in *inference) adviseFooter() bool {
	first := in.last.firstFilled()
	if in.source.SkipFooter != nil || in.layout.Guessed || in.source.MaxRows != nil || first < 0 || in.rows < 2 {
		return false
	}
	isNote := in.last.filled() == 1 && len(in.profiles) > 2 && isWord(in.last.cells[first]) &&
		(in.profiles[first].firstOdd == in.lastAt || count(in.profiles, func(p profile) bool { return int64(p.filled) == in.rows-1 }) > 1)
	if !isNote && !totalsLabel().MatchString(in.last.cells[first].text) {
		return false
	}
	in.warnings = append(in.warnings, warn("footer-row", "%s starts with %q and seems to be a footer, but is read as data", in.lastAt, excerpt(in.last.cells[first].text)).
		offer("skip_footer", 1, "to leave it out"))
	return true
}

func (in *inference) adviseTextNumbers(field plan.Field, p *profile) {
	kind := types.Int64
	if p.fractional.has(0) {
		kind = types.Float64
	}
	stored := warn("numbers-as-text", "column %q holds numbers that the sheet stores as text, so it stays text", field.Label())
	if in.source.Overrides != nil {
		in.warnings = append(in.warnings, stored.hint("add it to schema_overrides to read numbers"))
		return
	}
	in.warnings = append(in.warnings, stored.offer("schema_overrides", diag.Textf("{%s: ff.%s}", literal(field.Name, field.FromData), kind), "to read numbers"))
}

// adviseDecimalMark warns of 1.234 in a file whose separator suggests that the point parts thousands.
func (in *inference) adviseDecimalMark(field plan.Field, p *profile) {
	const pointThousands = len(numberStyles)/2 + 1
	settled := slices.ContainsFunc(in.profiles, func(other profile) bool {
		return other.isUniform() && other.valid.has(0) && !other.valid.has(pointThousands)
	})
	if in.layout.Separator == ";" && in.style == 0 && field.Type.Is(types.Float64) && p.valid.has(pointThousands) && in.styles.has(pointThousands) && !settled {
		in.warnings = append(in.warnings, warn("ambiguous-number", "the points in column %q are read as decimal marks, but may part thousands", field.Label()).
			offer("thousands", `"."`, "if 1.234 is over a thousand").offer("decimal_comma", "False", "if it is not"))
	}
}

func (in *inference) warnAmbiguousNumbers(style int) {
	for _, pick := range in.layout.Picks {
		if p := &in.profiles[pick]; in.readsAsNumbers(p, style) && !p.valid.has(0) {
			in.warnings = append(in.warnings, warn("ambiguous-number", "column %q stays text: its commas may be decimal marks or part thousands", in.layout.Fields[pick].Label()).
				offer("thousands", `","`, "if 1,234 is over a thousand").offer("decimal_comma", "True", "if it is not"))
		}
	}
}

func (in *inference) ambiguousDates(field plan.Field, p *profile) *problem {
	unclear := fail("ambiguous-date", "column %q is not read as dates: day and month cannot be told apart in values such as %q", field.Label(), excerpt(p.example))
	for _, format := range in.dateChoices(p) {
		first := map[string]string{"%d": "day", "%m": "month", "%y": "year"}[format[:2]]
		code := literal(format, false)
		if others := in.spelledDates(); others != nil {
			code = literals(append(others, format), false)
		}
		unclear.offer("date_format", code, "if the "+first+" comes first")
	}
	return unclear
}
