package ops

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// misplacedColumnHint explains a missing column that is no misspelling, or returns nil.
func (c *Call) misplacedColumnHint(name string, span diag.Span) diag.Text {
	step := c.scope.step
	switch {
	case step != nil && step.makesElsewhere(name, span):
		return diag.Textf("this step makes it, and a step's expressions all see the frame as it was before; use it in a second with_columns")
	case c.Op.Name == "frame.filter" && strings.ContainsAny(name, "<>="):
		return diag.Textf(`text in filter names a column; write the condition as an expression, such as ff.col("a") > 1`)
	default:
		return nil
	}
}

// makesElsewhere reports whether a step gives the name to an expression other than the one at span.
func (c *Call) makesElsewhere(name string, span diag.Span) bool {
	if c.Op.Param("named") < 0 {
		return false
	}
	named, _ := c.Arg("named").Data.(Dict)
	if value, found := named.Get(Value{Data: name}); found {
		return !value.Span.Contains(span)
	}
	return slices.ContainsFunc(Value{Data: List(c.args)}.Items(), func(item Value) bool {
		alias, ok := item.Data.(*Call)
		return ok && alias.Op.Name == "expr.alias" && alias.args[0].Data == name && !item.Span.Contains(span)
	})
}

// classHint says what to do about an input of the wrong type.
func (c *Call) classHint(from, to types.Type) diag.Text {
	parses := slices.Contains([]string{"str.to_date", "str.to_datetime", "str.to_time", "str.strptime"}, c.Op.Name)
	switch {
	case parses && from.IsTemporal():
		return diag.Textf("it is a %s already, so drop this call; .cast(ff.Date) or .cast(ff.Datetime) turns one into the other", from.Kind)
	case c.Op.Receiver() == "str" && from.Is(types.List):
		return diag.Textf(`test for an element with .list.contains("a"), or make one text first, with .list.join(",")`)
	default:
		return conversionHint(from, to)
	}
}

// mismatchHint says what to do about two operands that do not go together.
func (c *Call) mismatchHint(a, b types.Type) diag.Text {
	if b.Is(types.String) {
		a, b = b, a
	}
	switch {
	case a.Is(types.String) && b.Is(types.Date, types.Datetime):
		if c.Op.Name == "expr.add" {
			return diag.Textf(`to join them as text, format the date first, with .dt.strftime("%F"); to move it, add ff.duration(days=1)`)
		}
		return diag.Textf("write a fixed date as ff.date(2024, 1, 31), not in quotes; parse a text column with .str.to_date() or .str.to_datetime()")
	case a.Is(types.String) && b.IsNumeric() && c.Op.Name == "expr.add":
		return diag.Textf("to join them as text, convert the number with .cast(ff.String); to add them, convert the text with .cast(ff.Float64)")
	case b.Is(types.Duration) && !a.Is(types.String), conversionHint(a, b) == nil:
		return conversionHint(b, a)
	default:
		return conversionHint(a, b)
	}
}

// suggestType offers the type that a name in quotes stands for.
func suggestType(problem *diag.Diagnostic, name string) {
	t, found := TypeNamed(strings.ToLower(name))
	for _, kind := range types.Kinds {
		if !found && strings.EqualFold(name, string(kind)) {
			t, found = types.Of(kind), true
		}
	}
	problem.Hint = diag.Textf("a type has no quotes: ff.Int64, ff.Float64, ff.String, ff.Boolean, ff.Date or ff.Datetime")
	if found {
		code := "ff." + string(t.Kind)
		problem.Suggest(diag.Textf(code), code)
	}
}

// quoted gives a text argument in quotes, and describes any other.
func quoted(value Value) diag.Text {
	if text, ok := value.Data.(string); ok {
		return diag.Textf("%q", text)
	}
	return diag.Textf(value.Describe())
}

// letterCodes turns the date formats of spreadsheets and SQL into Polars'.
var letterCodes = strings.NewReplacer(
	"YYYY", "%Y", "yyyy", "%Y", "YY", "%y", "yy", "%y", "MMMM", "%B", "MMM", "%b", ":MM", ":%M", ":mm", ":%M", ":MI", ":%M",
	"MM", "%m", "mm", "%m", "DD", "%d", "dd", "%d", "HH24", "%H", "HH", "%H", "hh", "%H", "SS", "%S", "ss", "%S",
)

// needCodes reports a date format without any % code, which stands for nothing but itself.
func (c *Call) needCodes(severity diag.Severity) {
	format := c.Text("format")
	if format == "" || strings.Contains(format, "%") {
		return
	}
	problem := diag.Diagnostic{
		Code: "date-format", Severity: severity, Span: c.spanOf("format"), Message: diag.Textf("the date format %q has no % code", format),
		Hint: diag.Textf("write %Y for the year, %m the month, %d the day, and %H:%M:%S for the time"),
	}
	if meant := letterCodes.Replace(format); meant != format {
		problem.Suggest(diag.Text{{Text: meant}}, syntax.Quote(meant))
	}
	c.host.Report(problem)
}
