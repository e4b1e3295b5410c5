package openflow

import (
	"maps"
	"slices"
	"strings"

	"headrace/shared/diag"
)

// Names returns the names that a workflow gives its expressions.
func Names() []string {
	return strings.Fields("flow_input results previous_result result all_iters resume resumes approvers error flow_env variable resource")
}

// absentNames are those of browsers, Node and Windmill that expressions do without.
func absentNames() []string {
	return strings.Fields("fetch console Intl URL URLSearchParams atob btoa require process Buffer setTimeout crypto TextEncoder TextDecoder flow_user_state")
}

// languageNames are JavaScript's keywords, and those of its globals that start with a small letter.
func languageNames() []string {
	return strings.Fields(`arguments async await break case catch class const constructor continue debugger default delete do else
		extends false finally for function get if in instanceof let new null of return set static super switch this throw true
		try typeof undefined var void while with yield decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval
		globalThis isFinite isNaN parseFloat parseInt unescape`)
}

func (c *checker) expression(s site, step *Step, at place) {
	if message, broken := c.facts.SyntaxErrors[s.expr.Code]; broken {
		c.report(diag.Error, s.expr.Node.Span, "javascript", "this is not valid JavaScript: %s", message)
		return
	}
	// flag reports a part of the code, and offers the nearest of names for it.
	flag := func(severity diag.Severity, part diag.Span, names []string, code, format string, args ...any) *Diagnostic {
		span, exact := s.expr.Locate(c.flow.Text, part)
		d := c.report(severity, span, code, format, args...)
		if d.suggest(part.Of(s.expr.Code), names); !exact {
			d.Fixes = nil
		}
		return d
	}
	for _, r := range s.expr.References() {
		switch {
		case r.Name == "results" && slices.Contains([]string{"sleep", "retry_if", "skip_expr"}, s.option),
			r.Name == "result" && s.option == "input_transforms",
			r.Name == "all_iters" && (step == nil || !s.after || !step.IsLoop() && step.Type != BranchAll):
			flag(diag.Error, r.Span, nil, "unknown-name", "%s cannot be read in %s", r.Name, s.option).Hint = insteadOf(r.Name, s.option)
		case r.Name == "results" && r.Member != "" && c.steps[r.Member] == nil:
			flag(diag.Error, r.MemberSpan, c.ids, "unknown-step", "there is no step %q", r.Member)
		case r.Name == "results" && r.Member != "" && !at.finished[r.Member]:
			flag(diag.Error, r.MemberSpan, nil, "later-step", "step %q has not finished when this is evaluated", r.Member)
		case r.Name == "flow_input" && r.Member == "iter" && !at.inLoop && (step == nil || step != c.flow.Failure):
			flag(diag.Warning, r.MemberSpan, nil, "unknown-name", "flow_input.iter is set only inside a loop")
		case r.Name == "flow_input" && r.Member != "" && c.inputs != nil && !slices.Contains(c.inputs, r.Member) && !at.inAgent:
			flag(diag.Warning, r.MemberSpan, c.inputs, "unknown-input", "the workflow's schema has no input %q", r.Member)
		case r.Name == "flow_env" && r.Member != "" && c.flow.Env[r.Member] == nil:
			flag(diag.Warning, r.MemberSpan, slices.Sorted(maps.Keys(c.flow.Env)), "unknown-name", "flow_env has no %q", r.Member)
		case r.Name == "iter":
			flag(diag.Error, r.Span, []string{}, "unknown-name", "iter is not defined").qualify(s.expr, r, "flow_input.iter")
		case slices.Contains(absentNames(), r.Name):
			flag(diag.Warning, r.Span, nil, "unknown-name", "expressions have no %s", r.Name).Hint = diag.Textf("do this in a script")
		case slices.Contains(Names(), r.Name) || r.Name[0] < 'a' || slices.Contains(languageNames(), r.Name):
		case r.Member == "": // it may be a label or a method's name
			flag(diag.Warning, r.Span, Names(), "unknown-name", "%s is not defined", r.Name)
		case c.steps[r.Name] != nil:
			flag(diag.Error, r.Span, nil, "unknown-name", "%s is not defined", r.Name).qualify(s.expr, r, "results."+r.Name)
		case diag.Nearest(r.Name, Names()) >= 0:
			flag(diag.Error, r.Span, Names(), "unknown-name", "%s is not defined", r.Name)
		default:
			flag(diag.Warning, r.Span, nil, "unknown-name", "%s is not defined", r.Name)
		}
	}
}

// qualify suggests the full name of what a reference means.
func (d *Diagnostic) qualify(expr *Expr, r Reference, full string) {
	if d.Suggest(diag.Textf("%s", full), full); d.Span == expr.Node.Span && r.Name != expr.Code {
		d.Fixes = nil
	}
}

func insteadOf(name, option string) diag.Text {
	switch {
	case name == "result":
		return diag.Textf("use previous_result, or results and a step's id")
	case name == "all_iters":
		return diag.Textf("it is set in a loop's stop_after_if")
	case option == "skip_expr":
		return diag.Textf("no step has run by then; use flow_input")
	default:
		return diag.Textf("use result, which is this step's, or flow_input")
	}
}
