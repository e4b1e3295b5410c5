package openflow

import (
	"slices"
	"strings"

	"headrace/shared/diag"
)

// Reference is an expression's use of a name that it does not declare, such as `results` in `results.a.rows`.
// Its spans are offsets in the expression's code; Locate finds them in the file.
type Reference struct {
	Name       string
	Span       diag.Span
	Member     string // what follows as `.a`, `?.a` or `["a"]`, if anything
	MemberSpan diag.Span
	// Pattern is set for a member that is taken apart, as in `{a: b} = results`, and Shorthand too for `{a}`.
	Pattern, Shorthand bool
}

// References returns the names that the expression takes from its surroundings, keywords and
// built-in names included. A name that it seems to declare anywhere is left out everywhere.
func (e *Expr) References() (references []Reference) {
	tokens := tokenize(e.Code)
	is := func(i int, texts ...string) bool { return punctuation(tokens, i, texts...) }
	declared := declaredNames(tokens)
	for i, t := range tokens {
		isKey := is(i+1, ":") && is(i-1, "{", ",")
		if t.kind != nameToken || declared[t.text] || is(i-1, ".", "?.") || isKey {
			continue
		}
		reference := Reference{Name: t.text, Span: t.span()}
		next := i + 1
		if is(next, "?.") && is(next+1, "[") {
			next++
		}
		if next+1 < len(tokens) {
			member := tokens[next+1]
			if is(next, ".", "?.") && member.kind == nameToken || is(next, "[") && member.kind == stringToken && is(next+2, "]") {
				reference.Member, reference.MemberSpan = member.text, member.span()
			}
		}
		if isWhole := !is(i+1, ".", "?.", "[", "("); isWhole && is(i-1, "=") && is(i-2, "}") {
			references = append(references, reference.takenApart(tokens, i-2)...)
		} else {
			references = append(references, reference)
		}
	}
	return references
}

// takenApart returns a reference for each member of the pattern that closes at end, and r itself for `...rest` or a computed key.
func (r Reference) takenApart(tokens []token, end int) (references []Reference) {
	is := func(i int, texts ...string) bool { return punctuation(tokens, i, texts...) }
	for i, depth := end-1, 1; i > 0 && depth > 0; i-- {
		if is(i, ")", "]", "}") {
			depth++
		} else if is(i, "(", "[", "{") {
			depth--
		}
		if depth != 1 || !is(i-1, "{", ",") {
			continue
		}
		member := r
		if key := tokens[i]; key.kind == nameToken || key.kind == stringToken {
			member.Member, member.MemberSpan, member.Pattern, member.Shorthand = key.text, key.span(), true, !is(i+1, ":")
		}
		references = append(references, member)
	}
	slices.Reverse(references)
	return references
}

func (t token) span() diag.Span { return diag.Span{Start: t.start, End: t.start + len(t.text)} }

func punctuation(tokens []token, i int, texts ...string) bool {
	for _, text := range texts {
		if i >= 0 && i < len(tokens) && tokens[i].kind != stringToken && tokens[i].text == text {
			return true
		}
	}
	return false
}

// declaredNames finds variables and parameters. It errs towards finding too many.
func declaredNames(tokens []token) map[string]bool {
	is := func(i int, texts ...string) bool { return punctuation(tokens, i, texts...) }
	declared := map[string]bool{}
	type group struct {
		at    int
		names []string
	}
	open := []group{{}}
	for i, t := range tokens {
		top := &open[len(open)-1]
		switch {
		case t.kind == nameToken && !is(i-1, ".", "?.") && !is(i+1, ".", "?."):
			top.names = append(top.names, t.text)
			if is(i-1, "const", "let", "var", "function", "class") || is(i+1, "=>") || is(i+1, "=") && !is(i+2, "=") {
				declared[t.text] = true
			}
		case is(i, "(", "[", "{") && len(open) < maxNesting:
			open = append(open, group{at: i})
		case is(i, ")", "]", "}") && len(open) > 1:
			isFunction := is(i, ")") && (is(i+1, "=>") || is(i+1, "{") && !is(top.at-1, "if", "while", "for", "switch"))
			if isFunction || is(top.at-1, "const", "let", "var") {
				for _, name := range top.names {
					declared[name] = true
				}
			}
			open = open[:len(open)-1]
			open[len(open)-1].names = append(open[len(open)-1].names, top.names...)
		}
	}
	return declared
}

// Locate returns where a part of the expression's code stands in text, the workflow's File.
// Where quoting or escapes hide it, it returns the span of the whole expression, and false.
func (e *Expr) Locate(text string, part diag.Span) (diag.Span, bool) {
	word, written := part.Of(e.Code), e.Node.Span.Of(text)
	if word == "" || strings.Count(written, word) != strings.Count(e.Code, word) {
		return e.Node.Span, false
	}
	at := 0
	for range strings.Count(e.Code[:part.Start], word) + 1 {
		at += strings.Index(written[at:], word) + len(word)
	}
	return diag.Span{Start: e.Node.Span.Start + at - len(word), End: e.Node.Span.Start + at}, true
}

// Expressions returns the step's own expressions, without those of the steps inside it.
func (s *Step) Expressions() (all []*Expr) {
	for _, site := range s.sites() {
		all = append(all, site.expr)
	}
	return all
}

// Expressions returns all of the workflow's expressions.
func (f *Flow) Expressions() (all []*Expr) {
	if f.SkipIf != nil {
		all = append(all, f.SkipIf)
	}
	for step := range f.All() {
		all = append(all, step.Expressions()...)
	}
	return all
}

// site is an expression and the option that holds it, which decides what it may read.
type site struct {
	expr   *Expr
	option string
	after  bool // it is evaluated once the step has run
}

func (s *Step) sites() (sites []site) {
	add := func(expr *Expr, option string, after bool) {
		if expr != nil {
			sites = append(sites, site{expr, option, after})
		}
	}
	addTransform := func(t *Transform, option string, after bool) {
		if t != nil {
			add(t.Expr, option, after)
		}
	}
	add(s.SkipIf, "skip_if", false)
	for _, input := range s.Inputs {
		addTransform(input.Transform, "input_transforms", false)
	}
	addTransform(s.Iterator, "iterator", false)
	addTransform(s.Parallelism, "parallelism", false)
	addTransform(s.Timeout, "timeout", false)
	for _, branch := range s.Branches {
		add(branch.If, "branches", false)
	}
	if s.Retry != nil {
		add(s.Retry.If, "retry_if", true)
	}
	if s.StopAfter != nil {
		add(s.StopAfter.If, "stop_after_if", true)
	}
	if s.StopAfterAll != nil {
		add(s.StopAfterAll.If, "stop_after_all_iters_if", true)
	}
	if s.Suspend != nil {
		addTransform(s.Suspend.Groups, "user_groups_required", true)
	}
	addTransform(s.Sleep, "sleep", true)
	return sites
}
