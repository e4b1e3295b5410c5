package assist

import (
	"errors"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// Field is one argument of a step, typed apart from the pipeline. Text is a program
// that ends with that step, so that every question about a text can be asked of it.
type Field struct {
	Text string
	// Span is where the typed code is in Text.
	Span    diag.Span
	formula bool
}

// NewField puts code in a step's parameter, in place of what that has. The name is as in a
// graph.Setting; with none, the code is an expression over the step's input. A formula has no quotes.
func NewField(program *check.Program, step *check.Step, name, code string, formula bool) (Field, error) {
	text, call := program.File.Text, step.Calls[0]
	if _, param, second := strings.Cut(name, "."); second {
		name, call = param, step.Calls[len(step.Calls)-1]
	}
	var before, after string
	switch method, isMethod := call.Syntax.Func.(*syntax.Attr); {
	case call.Op != nil && name != "" && call.Op.Param(name) >= 0:
		before, after = argumentsAround(text, call, call.Op.Params()[call.Op.Param(name)])
		before = call.Syntax.Func.Span().Of(text) + "(" + before
	case name != "" || !isMethod:
		return Field{}, errors.New(step.Op + " has no parameter " + syntax.Quote(name))
	case formula:
		before = method.Of.Span().Of(text) + `.with_columns(output_column_names="_", flowfile_formulas=`
	default:
		before, after = method.Of.Span().Of(text)+".select(", "\n"
	}
	if formula {
		before, after = before+"r'''", "\n'''"+after
	}
	before = text[:program.File.Stmts[step.Stmt].Span().Start] + "(" + before
	return Field{before + code + after + "))", diag.Span{Start: len(before), End: len(before) + len(code)}, formula}, nil
}

// argumentsAround returns the call's other arguments, as the code before and after that of param.
// One of any number of expressions is left alone, so that a mistake in another does not hide its own.
func argumentsAround(text string, call check.Call, param ops.Param) (before, after string) {
	var positional, named []string
	for i, arg := range call.Syntax.Args {
		at := call.Op.Param(call.Params[i])
		if _, unfinished := arg.Value.(*syntax.Ellipsis); unfinished || call.Params[i] == "" || at < 0 || call.Params[i] == param.Name {
			continue
		}
		other, code := call.Op.Params()[at], arg.Value.Span().Of(text)
		switch {
		case other.Keywords || other.Rest && (param.Keywords || arg.Name != nil):
		case other.Rest || param.Rest && arg.Name == nil:
			positional = append(positional, code+", ")
		default:
			named = append(named, other.Name+"="+code+", ")
		}
	}
	if param.Rest {
		return strings.Join(positional, ""), "\n, " + strings.Join(named, "")
	}
	return strings.Join(slices.Concat(positional, named), "") + param.Name + "=", "\n"
}

// Check returns the mistakes in the field, placed in its own code, and the type of its value if it has one.
func (f Field) Check(facts plan.Facts) (found []diag.Diagnostic, typed string) {
	code := f.Span.Of(f.Text)
	if strings.TrimSpace(code) == "" {
		return nil, ""
	}
	if _, problems := syntax.ParseExpr(code); !f.formula && len(problems) > 0 {
		return problems, ""
	}
	for _, problem := range check.Check(f.Text, check.Options{Facts: facts}).Diagnostics {
		// A mistake at the end of a formula is just past the code, and one in its value has the quotes too.
		if problem.Span.End < f.Span.Start || problem.Span.Start > f.Span.End+1 {
			continue
		}
		problem.Span = f.Within(problem.Span)
		problem.Fixes = f.fixesWithin(problem.Fixes)
		found = append(found, problem)
	}
	start := f.Span.Start + len(code) - len(strings.TrimLeft(code, " \t\r\n"))
	if p, ok := locate(f.Text, diag.Span{Start: start, End: start + len(strings.TrimSpace(code))}, facts); ok {
		if expr, isExpr := p.node().(syntax.Expr); isExpr {
			typed = typeName(p.typeOf(p.scope.Eval(expr).Value))
		}
	}
	return found, typed
}

// fixesWithin converts the fixes that change nothing but the typed code.
func (f Field) fixesWithin(fixes []diag.Fix) (converted []diag.Fix) {
	for _, fix := range fixes {
		var edits []diag.Edit
		for _, edit := range fix.Edits {
			if f.Span.Contains(edit.Span) {
				edits = append(edits, diag.Edit{Span: f.Within(edit.Span), Text: edit.Text})
			}
		}
		if len(edits) == len(fix.Edits) {
			converted = append(converted, diag.Fix{Title: fix.Title, Edits: edits})
		}
	}
	return converted
}

// Within converts a span of Text to one of the typed code.
func (f Field) Within(span diag.Span) diag.Span {
	place := func(offset int) int { return min(max(offset, f.Span.Start), f.Span.End) - f.Span.Start }
	return diag.Span{Start: place(span.Start), End: place(span.End)}
}
