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
	in.adviseAmounts()
	in.adviseMissingMarks()
	in.adviseStrayValues(hasFooter)
	if !in.advisePoints() {
		in.adviseTextNumbers()
	}
}

func (d *description) warn(warning *problem) { d.warnings = append(d.warnings, warning) }

// suspect is a column whose type was worked out.
type suspect struct {
	types.Column
	*profile
}

// suspects returns the picked columns of no given type that pass a test.
func (in *inference) suspects(test func(suspect) bool) []suspect {
	var found []suspect
	for _, pick := range in.layout.Picks {
		field := in.layout.Fields[pick]
		if s := (suspect{field.Column, &in.profiles[pick]}); !field.Declared && test(s) {
			found = append(found, s)
		}
	}
	return found
}

// nearlyTyped reports whether a column is text although it is full of values that would otherwise have a type.
func (in *inference) nearlyTyped(s suspect) bool {
	return isText(s.Type) && !s.isText && s.values > 0 && (!in.source.DatesAsText || s.valid&(numberReadings|booleanReading) != 0)
}

func naming(columns []suspect) diag.Text {
	const mostNamed = 5
	names := mapped(columns[:min(len(columns), mostNamed)], func(s suspect) diag.Text { return diag.Textf("%q", s.Label()) })
	switch {
	case len(columns) == 1:
		return diag.Textf("column %s", names[0])
	case len(columns) > mostNamed:
		return diag.Textf("columns %s and %s more", diag.Join(names, ", "), len(columns)-mostNamed)
	default:
		return diag.Textf("columns %s", diag.Join(names, ", "))
	}
}

func staying(columns []suspect) diag.Text {
	if len(columns) == 1 {
		return diag.Textf("%s stays text", naming(columns))
	}
	return diag.Textf("%s stay text", naming(columns))
}

func (in *inference) adviseAmounts() {
	if priced := in.suspects(func(s suspect) bool { return in.nearlyTyped(s) && s.needs.currency != nil }); priced != nil {
		signs := slices.Clone(in.source.Currency)
		for _, s := range priced {
			signs = union(signs, s.needs.currency)
		}
		in.warn(warn("currency-signs", "%s because of the sign %q", staying(priced), excerpt(priced[0].needs.currency[0])).
			offer("currency", literals(signs, true), "to read the numbers without it"))
	}
	if owed := in.suspects(func(s suspect) bool { return in.nearlyTyped(s) && s.needs.accounting }); owed != nil {
		in.warn(warn("accounting-negatives", "%s because of numbers written like (5) or 5-", staying(owed)).
			offer("accounting", "True", "to read them as negative"))
	}
}

// offerNulls offers null_values, unless that would replace the program's own values for each column.
func (in *inference) offerNulls(warning *problem, values []string) {
	if in.source.ColumnNulls == nil {
		warning = warning.offer("null_values", literals(union(slices.Clone(in.source.NullValues), values), true), "to read such values as null")
	}
	in.warn(warning)
}

func (in *inference) adviseMissingMarks() {
	if marked := in.suspects(func(s suspect) bool { return in.nearlyTyped(s) && s.oddCount > 0 && allMissingMarks(s.odd) }); marked != nil {
		var marks []string
		for _, s := range marked {
			marks = union(marks, s.odd)
		}
		in.offerNulls(warn("missing-marks", "%s because of values such as %q", staying(marked), excerpt(marks[0])), marks)
	}
	if blank := in.suspects(func(s suspect) bool { return !in.hasUnquoted && s.hasEmptyText && isText(s.Type) }); blank != nil {
		in.offerNulls(warn("empty-text", "every field is in quotes, so the gaps in %s are empty text, not null", naming(blank)), []string{""})
	}
}

func (in *inference) adviseStrayValues(hasFooter bool) {
	for _, s := range in.suspects(in.nearlyTyped) {
		explained := allMissingMarks(s.odd) || s.oddCount == 1 && (hasFooter && s.firstOdd == in.lastAt || in.grid.doubts != nil)
		if !explained && s.values >= 4*s.oddCount && !isCode(s.odd[0]) {
			in.offerNulls(warn("mixed-column", "%s because of %q at %s", staying([]suspect{s}), excerpt(s.odd[0]), s.firstOdd), s.odd)
		}
	}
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
	if in.source.SkipFooter != nil || in.source.MaxRows != nil || in.seen < 2 {
		return false
	}
	where := in.lastAt.String()
	if file := in.files[len(in.files)-1]; in.layout.Guessed {
		in.last, where = lastLine(file, in.layout), `the last line of "`+file.name+`"`
	}
	first := in.last.firstFilled()
	if first < 0 {
		return false
	}
	isNote := !in.layout.Guessed && in.last.filled() == 1 && len(in.profiles) > 2 && isWord(in.last.cells[first]) &&
		(in.profiles[first].firstOdd == in.lastAt || count(in.profiles, func(p profile) bool { return p.filled == in.seen-1 }) > 1)
	if !isNote && !totalsLabel().MatchString(in.last.cells[first].text) {
		return false
	}
	in.warn(warn("footer-row", "%s starts with %q and seems to be a footer, but is read as data", where, excerpt(in.last.cells[first].text)).
		offer("skip_footer", 1, "to leave it out"))
	return true
}

func (in *inference) adviseTextNumbers() {
	stored := in.suspects(func(s suspect) bool {
		return in.grid.isSheet() && isText(s.Type) && s.isUniform() && s.valid.has(0) && s.digits == 0
	})
	if stored == nil {
		return
	}
	warning := warn("numbers-as-text", "%s, which is how the sheet stores the numbers there", staying(stored))
	if in.source.Overrides != nil {
		in.warn(warning.hint("add to schema_overrides to read numbers"))
		return
	}
	entries := mapped(stored, func(s suspect) diag.Text {
		kind := types.Int64
		if s.fractional.has(0) {
			kind = types.Float64
		}
		return diag.Textf("%s: ff.%s", literal(s.Name, s.FromData), kind)
	})
	in.warn(warning.offer("schema_overrides", diag.Textf("{%s}", diag.Join(entries, ", ")), "to read numbers"))
}

// advisePoints warns of 1.234 where nothing shows what the point means, and the kind of file leaves room for doubt.
func (in *inference) advisePoints() bool {
	const pointThousands = len(numberStyles)/2 + 1
	hasPoints := func(p *profile) bool { return p.isUniform() && p.natives == 0 && p.valid.has(0) && p.fractional.has(0) }
	if in.layout.Separator != ";" && !in.grid.isSheet() || in.style != 0 || !in.styles.has(pointThousands) ||
		slices.ContainsFunc(in.profiles, func(p profile) bool { return hasPoints(&p) && !p.valid.has(pointThousands) }) {
		return false
	}
	unclear := in.suspects(func(s suspect) bool { return hasPoints(s.profile) })
	if unclear != nil {
		in.warn(warn("ambiguous-number", "the points in %s may be decimal marks, or may part thousands", naming(unclear)).
			offer("thousands", `"."`, "if 1.234 is over a thousand").offer("decimal_comma", "False", "if it is not"))
	}
	return unclear != nil
}

func (in *inference) adviseCommas(style int) {
	if unclear := in.suspects(func(s suspect) bool { return in.readsAsNumbers(s.profile, style) && !s.valid.has(0) }); unclear != nil {
		in.warn(warn("ambiguous-number", "%s: the commas may be decimal marks, or may part thousands", staying(unclear)).
			offer("thousands", `","`, "if 1,234 is over a thousand").offer("decimal_comma", "True", "if it is not"))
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
		unclear = unclear.offer("date_format", code, "if the "+first+" comes first")
	}
	return unclear
}
