package form

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// list is a sequence as it is written: a call's arguments, a list, a dict, or conditions joined by & or |.
// Rewriting it keeps the bytes of the items that stay, and all comments.
type list struct {
	items       []syntax.Arg
	codes       []string
	gaps        []string // between the codes
	open, close string
	separator   string // ",", "&" or "|"
}

// listOf cuts the code within outer into items.
func (s *step) listOf(outer diag.Span, items []syntax.Arg, spans []diag.Span) list {
	text := s.pipeline.Text
	l := list{items: items, separator: ","}
	if len(spans) == 0 {
		return l
	}
	l.open, l.close = text[outer.Start:spans[0].Start], text[spans[len(spans)-1].End:outer.End]
	for i, span := range spans {
		l.codes = append(l.codes, span.Of(text))
		if i > 0 {
			l.gaps = append(l.gaps, text[spans[i-1].End:span.Start])
		}
	}
	return l
}

func (s *step) listOfExprs(outer diag.Span, exprs []syntax.Expr) list {
	items, spans := make([]syntax.Arg, len(exprs)), make([]diag.Span, len(exprs))
	for i, expr := range exprs {
		items[i], spans[i] = syntax.Arg{Value: expr}, expr.Span()
	}
	return s.listOf(outer, items, spans)
}

// run returns the call's arguments that go to a variadic parameter.
func (a *argument) run() list {
	if !a.given() {
		return list{separator: ","}
	}
	var items []syntax.Arg
	var spans []diag.Span
	for _, i := range a.at {
		arg := a.call.Syntax.Args[i]
		span := arg.Value.Span()
		if arg.Name != nil {
			span = arg.Name.Span().To(span)
		}
		items, spans = append(items, arg), append(spans, span)
	}
	l := a.step.listOf(spans[0].To(spans[len(spans)-1]), items, spans)
	for i := range l.gaps {
		if a.at[i+1] != a.at[i]+1 { // another parameter lies between
			l.gaps[i] = ", "
		}
	}
	return l
}

// list returns the items of a parameter that takes one value or several.
func (a *argument) list() list {
	value := a.value()
	switch {
	case !a.given() || a.unfinished() || isNone(value) && !a.spread():
		return list{separator: ","}
	case len(a.at) > 1 || a.Keywords:
		return a.run()
	}
	if brackets, ok := unparen(value).(*syntax.List); ok {
		return a.step.listOfExprs(value.Span(), brackets.Items)
	}
	if brackets, ok := unparen(value).(*syntax.Tuple); ok {
		return a.step.listOfExprs(value.Span(), brackets.Items)
	}
	return a.step.listOfExprs(value.Span(), []syntax.Expr{value})
}

// rewrite returns the code for a parameter whose list is to hold other items. Was and now are
// the items as a field spells them, before and after; empty is the code for none.
func (a *argument) rewrite(l list, was, now []string, empty string) string {
	switch {
	case len(now) == 0 && len(was) == 0:
		return a.code()
	case len(now) == 0:
		return empty
	}
	l = l.with(was, now)
	if l.open == "" && len(now) > 1 && !a.spread() {
		l.open, l.close = "[", "]"
	}
	return l.String()
}

// with returns the list with other items. Was is how a field spells those that it has.
func (l list) with(was, now []string) list {
	start, end := sharedEnds(was, now)
	codes := slices.Clone(now)
	copy(codes, l.codes[:start])
	copy(codes[len(now)-end:], l.codes[len(was)-end:])
	moved := map[string]string{}
	for i := start; i < len(was)-end; i++ {
		moved[was[i]] = l.codes[i]
	}
	for i := start; i < len(now)-end; i++ {
		if code, ok := moved[now[i]]; ok {
			codes[i] = code
		}
	}

	gaps, gap := slices.Clone(l.gaps), l.usualGap()
	if added := len(now) - max(len(was), 1); added >= 0 {
		gaps = slices.Insert(gaps, min(len(was)-end, len(gaps)), slices.Repeat([]string{gap}, added)...)
	} else {
		from := min(len(now)-end, len(now)-1)
		codes[from] = commentsIn(gaps[from:from-added]) + codes[from]
		gaps = slices.Delete(gaps, from, from-added)
	}
	l.codes, l.gaps = codes, gaps
	return l
}

// sharedEnds counts the items that two lists start and end with alike.
func sharedEnds(was, now []string) (start, end int) {
	shorter := min(len(was), len(now))
	for start < shorter && was[start] == now[start] {
		start++
	}
	for start+end < shorter && was[len(was)-1-end] == now[len(now)-1-end] {
		end++
	}
	return start, end
}

// usualGap is what goes between two items: the last gap there is, without its comments.
func (l list) usualGap() string {
	plain := " " + l.separator + " "
	if l.separator == "," {
		plain = ", "
	}
	if len(l.gaps) == 0 {
		return plain
	}
	last := l.gaps[len(l.gaps)-1]
	if !strings.Contains(last, "#") {
		return last
	}
	lineStart := strings.LastIndexByte(last, '\n')
	if strings.Contains(last[lineStart:], l.separator) {
		return last[lineStart:]
	}
	return strings.TrimRight(plain, " ") + last[lineStart:]
}

// commentsIn returns the comments in some gaps, as lines to put above an item.
func commentsIn(gaps []string) string {
	var comments strings.Builder
	for _, gap := range gaps {
		lastLine := gap[strings.LastIndexByte(gap, '\n')+1:]
		indent := lastLine[:len(lastLine)-len(strings.TrimLeft(lastLine, " \t"))]
		for line := range strings.Lines(gap) {
			if at := strings.IndexByte(line, '#'); at >= 0 {
				comments.WriteString(line[at:] + indent)
			}
		}
	}
	return comments.String()
}

// joinedBy returns the list with another separator.
func (l list) joinedBy(separator string) list {
	replacement := separator
	if l.separator == "," {
		replacement = " " + separator
	}
	gaps := make([]string, len(l.gaps))
	for i, gap := range l.gaps {
		for line := range strings.Lines(gap) {
			code, _, _ := strings.Cut(line, "#")
			gaps[i] += strings.Replace(code, l.separator, replacement, 1) + line[len(code):]
		}
	}
	l.gaps, l.separator = gaps, separator
	return l
}

func (l list) String() string {
	var out strings.Builder
	out.WriteString(l.open)
	for i, code := range l.codes {
		if i > 0 {
			out.WriteString(l.gaps[i-1])
		}
		out.WriteString(code)
	}
	return out.String() + l.close
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
