package change

import (
	"strings"

	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// Declined is the error for a reply of the form `cannot: REASON`.
type Declined struct{ Reason string } //nolint:errname // an outcome, not a failure

func (d *Declined) Error() string { return "the model declined: " + d.Reason }

// Unusable is the error for a reply that cannot be applied at all. The spans of its faults are in the reply.
type Unusable struct{ Faults []Fault } //nolint:errname // named like Declined

func (u *Unusable) Error() string { return u.Faults[0].Message.String() }

// ApplyReply applies code that a model wrote against the pipeline's View:
//
//   - a new name adds a step, and from then on behaves as in Python;
//   - an existing name replaces its step, unless the code says the same as before;
//   - an existing name whose new value depends on it, as in `x = x.f()`, inserts after it and takes over its consumers;
//   - `del x` removes a step and connects its consumers to its input.
//
// The result follows insertions and removals. It moves only to the last new frame that nothing
// reads, to a closing expression, or to the end of the steps that now read it. The error is a *Declined or an *Unusable.
func (p *Pipeline) ApplyReply(reply string) (*Edit, error) {
	if reason, declined := declineIn(reply); declined {
		return nil, &Declined{reason}
	}
	if _, mistakes := syntax.Parse(reply); len(mistakes) > 0 {
		return nil, unusable(reply, mistakes...)
	}
	doc, own := p.read()
	a, stmts, err := newApplier(doc, doc.view(own, nil, nil), reply)
	if err != nil {
		return nil, err
	}
	for _, stmt := range stmts {
		if err := a.apply(stmt); err != nil {
			return nil, err
		}
	}
	a.chooseResult()
	doc.addImports(a.imports)
	edited, out, err := p.commit(doc)
	if err != nil {
		return nil, unusable(reply, mistake("cycle", diag.Span{}, diag.Textf("%s", err)))
	}
	files := edited.Files()
	if end := p.newEnd(edited); end != "" && a.closing == nil {
		files, err = edited.SetResult(graph.Port{Node: end})
	}
	return &Edit{Files: files, origins: out.origins}, err
}

// newEnd returns the step that is to be the result, if an edit has made other steps read a result that none read before.
func (p *Pipeline) newEnd(edited *Pipeline) string {
	before, after := p.Graph.Result, edited.Graph.Result
	if before == nil || after == nil || *before != *after || p.soleEnd(before.Node) != before.Node {
		return ""
	}
	if end := edited.soleEnd(after.Node); end != after.Node {
		return end
	}
	return ""
}

// declineIn finds a line of the form `cannot: REASON` outside any bracket or string.
func declineIn(reply string) (reason string, declined bool) {
	depth, tokens := 0, syntax.Tokens(reply)
	for i, token := range tokens {
		switch {
		case token.Kind == syntax.OperatorToken && strings.ContainsAny(token.Text, "([{"):
			depth++
		case token.Kind == syntax.OperatorToken && strings.ContainsAny(token.Text, ")]}"):
			depth--
		case depth == 0 && token.Kind == syntax.NameToken && strings.EqualFold(token.Text, "cannot") &&
			i+1 < len(tokens) && tokens[i+1].Text == ":":
			return strings.TrimSpace(reply[tokens[i+1].Span.End:]), true
		}
	}
	return "", false
}

func mistake(code string, span diag.Span, message diag.Text) diag.Diagnostic {
	return diag.Diagnostic{Code: code, Severity: diag.Error, Span: span, Message: message}
}

func unusable(reply string, mistakes ...diag.Diagnostic) *Unusable {
	faults := make([]Fault, len(mistakes))
	for i, d := range mistakes {
		faults[i].Diagnostic = d
		faults[i].Line, _ = diag.Position(reply, d.Span.Start)
	}
	return &Unusable{faults}
}
