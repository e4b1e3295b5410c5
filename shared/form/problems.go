package form

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// FormProblem is something wrong with a value, or missing from it.
type FormProblem struct {
	// Path leads through Items to the part at fault.
	Path     []int         `json:"path"`
	Severity diag.Severity `json:"severity" enum:"error,incomplete,warning"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitempty"`
	// Span is within that part's Text, if it is a formula.
	Span *diag.Span `json:"span,omitempty"`
}

// placeProblems gives each of the step's diagnostics to its field, and returns those that have none.
func (s *step) placeProblems(fields []*field) []FormProblem {
	node, unplaced := &s.pipeline.Graph.Nodes[s.Index], []FormProblem{}
	for _, d := range s.pipeline.Program.Diagnostics {
		if s.pipeline.Graph.At(d.Span) != node {
			continue
		}
		problem := FormProblem{Path: []int{}, Severity: d.Severity, Message: d.Message.String(), Hint: d.Hint.String()}
		if i := slices.IndexFunc(fields, func(f *field) bool { return f.holds(d.Span) }); i >= 0 {
			// A step that has nothing yet asks for its first setting, where another could stand in for it.
			if first := fields[0]; d.Severity == diag.Incomplete && first.Control.Needed && !slices.ContainsFunc(first.arguments, (*argument).given) && len(fields[i].Value.Items) == 0 {
				i = 0
			}
			fields[i].Problems = append(fields[i].Problems, s.narrowed(problem, d.Span, fields[i]))
		} else if d.Severity != diag.Incomplete { // a missing input speaks for itself
			unplaced = append(unplaced, problem)
		}
	}
	return unplaced
}

func (f *field) holds(span diag.Span) bool {
	for _, a := range f.arguments {
		for _, i := range a.at {
			if arg := a.call.Syntax.Args[i]; arg.Value.Span().Contains(span) || arg.Name != nil && arg.Name.Span().Contains(span) {
				return true
			}
		}
	}
	return false
}

// narrowed points a problem at the part of a field's value that was read from span.
func (s *step) narrowed(problem FormProblem, span diag.Span, f *field) FormProblem {
	path, _ := f.Value.find(span)
	problem.Path = append(problem.Path, path...)
	part := f.Value.At(path)
	if problem.Severity == diag.Incomplete {
		problem.Message, problem.Hint = "Replace the ... with what belongs there", ""
		if part.lacks != "" {
			problem.Message = part.lacks
		} else if part.As != AsFormula && f.Control.Noun != "" {
			problem.Message = "Add at least one " + f.Control.Noun
		}
	}
	if at := strings.Index(part.span.Of(s.pipeline.Text), part.Text); part.Text != "" && at >= 0 {
		start := part.span.Start + at
		if (diag.Span{Start: start, End: start + len(part.Text)}).Contains(span) {
			problem.Span = &diag.Span{Start: span.Start - start, End: span.End - start}
		}
	}
	return problem
}

func (v FormValue) find(span diag.Span) ([]int, bool) {
	for i, item := range v.Items {
		if path, ok := item.find(span); ok {
			return append([]int{i}, path...), true
		}
	}
	return nil, v.span.Contains(span)
}

// refuse notes that a part of the value being written cannot be used.
func (s *step) refuse(v FormValue, problem FormProblem) {
	problem.Path, problem.Severity = append([]int{}, v.path...), diag.Error
	if !slices.ContainsFunc(s.refused, func(p FormProblem) bool { return slices.Equal(p.Path, problem.Path) }) {
		s.refused = append(s.refused, problem)
	}
}

// admit prepares a value from outside for writing: each part learns its path, and each formula
// is made one expression that cannot reach outside its place.
func (s *step) admit(v, was FormValue) FormValue {
	written := map[string]bool{}
	var note func(FormValue)
	note = func(v FormValue) {
		written[v.Text] = written[v.Text] || v.As == AsFormula
		for _, item := range v.Items {
			note(item)
		}
	}
	note(was)
	return s.admitted(v, was, nil, written)
}

func (s *step) admitted(v, was FormValue, path []int, written map[string]bool) FormValue {
	v.path = path
	if v.As == AsFormula && !written[v.Text] {
		code, problem := oneExpression(v.Text)
		if problem != nil {
			s.refuse(v, *problem)
			if was.As != AsFormula {
				return was
			}
			code = was.Text
		}
		v.Text = code
	}
	if len(v.Items) != len(was.Items) {
		was.Items = nil
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = s.admitted(item, was.item(i), append(slices.Clip(path), i), written)
	}
	return v
}

func oneExpression(text string) (string, *FormProblem) {
	if text = strings.TrimRight(text, " \t\r\n"); text == "" {
		return "", nil
	}
	expr, mistakes := syntax.ParseExpr(text)
	if len(mistakes) > 0 {
		first := mistakes[0]
		span := diag.Span{Start: min(first.Span.Start, len(text)), End: min(first.Span.End, len(text))}
		return "", &FormProblem{Message: first.Message.String(), Hint: first.Hint.String(), Span: &span}
	}
	bracketed, _ := syntax.ParseExpr("[" + text + "\n]")
	if list, ok := bracketed.(*syntax.List); !ok || len(list.Items) != 1 {
		return "", &FormProblem{Message: "Write one formula here"}
	}
	if code := expr.Span().Of(text); code == strings.TrimSpace(text) && !strings.HasSuffix(code, ",") {
		return code, nil
	}
	return "(" + text + "\n)", nil // so that a comment at its end hides nothing
}
