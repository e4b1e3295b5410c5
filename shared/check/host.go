package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"headrace/shared/diag"
	"headrace/shared/formula"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// maxDiagnostics keeps a file that is not a pipeline at all from giving thousands.
const maxDiagnostics = 200

// Report adds a diagnostic, unless that spot has one of its kind already.
func (c *checker) Report(problem diag.Diagnostic) {
	if problem.Severity == diag.Error {
		c.errors++
	}
	if problem.Fixes != nil && slices.ContainsFunc(c.unfixable, func(span diag.Span) bool { return span.Contains(problem.Span) }) {
		problem.Fixes = nil
	}
	repeated := slices.ContainsFunc(c.Diagnostics, func(known diag.Diagnostic) bool {
		return known.Span == problem.Span && known.Code == problem.Code && (problem.Severity == diag.Error || slices.Equal(known.Message, problem.Message))
	})
	if !repeated && (len(c.Diagnostics) < maxDiagnostics || (problem.Severity == diag.Error && c.errors == 1)) {
		c.Diagnostics = append(c.Diagnostics, problem)
	}
}

// usualPrefix finds ff in advice, but not at the start of a quoted name.
var usualPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[ (~=\[])ff\.`) })

// respelled words a diagnostic for a program that imports the module under another name.
func respelled(problem diag.Diagnostic, alias string) diag.Diagnostic {
	respell := func(text diag.Text) diag.Text {
		text = slices.Clone(text)
		for i, part := range text {
			if !part.FromData {
				text[i].Text = usualPrefix().ReplaceAllString(part.Text, "${1}"+alias+".")
			}
		}
		return text
	}
	problem.Message, problem.Hint = respell(problem.Message), respell(problem.Hint)
	for i, fix := range problem.Fixes {
		problem.Fixes[i].Title = respell(fix.Title)
		for j, edit := range fix.Edits {
			if code, ok := strings.CutPrefix(edit.Text, "ff."); ok {
				fix.Edits[j].Text = alias + "." + code
			}
		}
	}
	return problem
}

// Step returns the index of the step being checked.
func (c *checker) Step() int { return len(c.Steps) - 1 }

// Compared keeps a comparison.
func (c *checker) Compared(test ops.Comparison) { c.Comparisons = append(c.Comparisons, test) }

// Fact answers a need, or notes it.
func (c *checker) Fact(need plan.Need) (plan.Fact, bool) {
	fact, known := c.options.Facts[need.Key]
	list := &c.Needs
	if known {
		list = &c.Used
	}
	// Each code step is asked for, since a host may run only some of them.
	if need.Code != nil || !slices.ContainsFunc(*list, func(other plan.Need) bool { return other.Key == need.Key }) {
		*list = append(*list, need)
	}
	return fact, known
}

// LineOf returns where a line of a text stands in the program, if it stands there unescaped.
func (c *checker) LineOf(text ops.Value, line int) diag.Span {
	source, _ := text.Data.(string)
	lines := strings.SplitAfter(source, "\n")
	if line < 1 || line > len(lines) {
		return text.Span
	}
	written := text.Span.Of(c.File.Text)
	if spelled := strings.SplitAfter(written, "\n"); len(spelled) == len(lines) && len(lines) > 1 {
		start := text.Span.Start + len(strings.Join(spelled[:line-1], ""))
		start += len(spelled[line-1]) - len(strings.TrimLeft(spelled[line-1], " \t"))
		return diag.Span{Start: start, End: start + len(strings.TrimSpace(spelled[line-1]))}
	}
	return text.Span
}

// Input declares a parameter and returns its value, if it was given one.
func (c *checker) Input(param ops.Parameter, span diag.Span) (any, bool) {
	if !slices.ContainsFunc(c.Params, func(known ops.Parameter) bool { return known.Name == param.Name }) {
		c.Params = append(c.Params, param)
	}
	input, given := c.options.Inputs[param.Name]
	if !given && param.Required {
		c.Report(diag.Diagnostic{
			Code: "missing-input", Severity: diag.Incomplete, Span: span,
			Message: diag.Textf("parameter %q needs a value", param.Name),
			Hint:    diag.Textf("set it for the run, or give it a default"),
		})
	}
	return input, given
}

// expansion is code that is evaluated but is not part of the program's syntax tree.
type expansion struct {
	names  map[string]ops.Value
	span   diag.Span // where its mistakes are reported
	offset int       // of a formula in the program's text, if it stands there unescaped; otherwise -1
}

// definitions holds the parsed code of the operations that are defined in FlowFrame.
var definitions sync.Map

// Expand evaluates the definition of an operation.
func (c *checker) Expand(code string, names map[string]ops.Value, span diag.Span) ops.Value {
	parsed, ok := definitions.Load(code)
	if !ok {
		expr, problems := syntax.ParseExpr(code)
		if len(problems) > 0 {
			panic("bad definition " + code + ": " + problems[0].Message.String())
		}
		parsed, _ = definitions.LoadOrStore(code, expr)
	}
	expr, _ := parsed.(syntax.Expr)
	return c.expand(expr, &expansion{names, span, -1})
}

// Formula evaluates text in Flowfile's formula language.
func (c *checker) Formula(text ops.Value) ops.Value {
	source, _ := text.Data.(string)
	within := &expansion{span: text.Span, offset: strings.Index(text.Span.Of(c.File.Text), source)}
	if within.offset >= 0 {
		within.offset += text.Span.Start
	}
	c.unfixable = append(c.unfixable, text.Span)
	expr, problems := formula.Parse(source)
	for _, problem := range problems {
		problem.Span = within.place(problem.Span)
		c.Report(problem)
	}
	if diag.HasErrors(problems) {
		return broken(text.Span)
	}
	return c.expand(expr, within)
}

func (c *checker) expand(expr syntax.Expr, within *expansion) ops.Value {
	outer := c.expanded
	c.expanded = within
	defer func() { c.expanded = outer }()
	return c.eval(expr)
}

// place returns where a span of the expansion is in the program's text. With no expansion, it is there already.
func (e *expansion) place(span diag.Span) diag.Span {
	switch {
	case e == nil:
		return span
	case e.offset < 0:
		return e.span
	default:
		return diag.Span{Start: e.offset + span.Start, End: e.offset + span.End}
	}
}

func (c *checker) span(node syntax.Node) diag.Span { return c.expanded.place(node.Span()) }
