package graph

import (
	"strings"

	"headrace/shared/syntax"
)

// Printer writes code on one line, without its comments.
type Printer struct {
	// Source is the text that the syntax was parsed from.
	Source string
	// Override, if set, may write an expression itself and report that it did.
	// It is also offered the names of keyword arguments, which it can tell by keyword.
	Override func(p *Printer, expr syntax.Expr, keyword bool) bool

	strings.Builder
}

// Text writes text as it is.
func (p *Printer) Text(text string) { p.WriteString(text) }

// Expr writes an expression.
func (p *Printer) Expr(expr syntax.Expr) {
	if p.Override != nil && p.Override(p, expr, false) {
		return
	}
	switch e := expr.(type) {
	case *syntax.Name:
		p.Text(e.Name)
	case *syntax.Literal:
		p.literal(e)
	case *syntax.Format:
		p.format(e)
	case *syntax.List:
		p.items("[", e.Items, "]")
	case *syntax.Tuple:
		if len(e.Items) == 1 {
			p.items("(", e.Items, ",)")
		} else {
			p.items("(", e.Items, ")")
		}
	case *syntax.Paren:
		p.items("(", []syntax.Expr{e.Inner}, ")")
	case *syntax.Dict:
		p.dict(e)
	case *syntax.Attr:
		p.Expr(e.Of)
		p.Text("." + e.Name.Name)
	case *syntax.Call:
		p.Expr(e.Func)
		p.Text("(")
		p.Args(e.Args)
		p.Text(")")
	case *syntax.Index:
		p.Expr(e.Of)
		p.items("[", []syntax.Expr{e.Key}, "]")
	case *syntax.Slice:
		p.slice(e)
	case *syntax.Styled:
		p.Expr(e.Value)
		p.Text(e.Style)
	case *syntax.Unary:
		p.Text(e.Op)
		if e.Op == "not" {
			p.Text(" ")
		}
		p.Expr(e.Operand)
	case *syntax.Binary:
		p.Expr(e.Left)
		p.Text(" " + e.Op + " ")
		p.Expr(e.Right)
	default: // `...`, or text that did not parse
		p.Text(strings.Join(strings.Fields(e.Span().Of(p.Source)), " "))
	}
}

// Args writes arguments, without brackets.
func (p *Printer) Args(args []syntax.Arg) {
	for i, arg := range args {
		if i > 0 {
			p.Text(", ")
		}
		if arg.Name != nil {
			if p.Override == nil || !p.Override(p, arg.Name, true) {
				p.Text(arg.Name.Name)
			}
			p.Text("=")
		}
		p.Expr(arg.Value)
	}
}

func (p *Printer) items(open string, items []syntax.Expr, closing string) {
	p.Text(open)
	for i, item := range items {
		if i > 0 {
			p.Text(", ")
		}
		p.Expr(item)
	}
	p.Text(closing)
}

func (p *Printer) slice(slice *syntax.Slice) {
	for i, bound := range []syntax.Expr{slice.From, slice.To, slice.Step} {
		if i == 1 || i == 2 && bound != nil {
			p.Text(":")
		}
		if bound != nil {
			p.Expr(bound)
		}
	}
}

func (p *Printer) dict(dict *syntax.Dict) {
	p.Text("{")
	for i, entry := range dict.Entries {
		if i > 0 {
			p.Text(", ")
		}
		if entry.Key != nil {
			p.Expr(entry.Key)
			p.Text(": ")
		}
		p.Expr(entry.Value)
	}
	p.Text("}")
}

func (p *Printer) literal(literal *syntax.Literal) {
	code := literal.Span().Of(p.Source)
	if text, ok := literal.Value.(string); ok && strings.ContainsAny(code, "\r\n") {
		code = syntax.Quote(text)
	}
	p.Text(code)
}

var doubleBraces = strings.NewReplacer("{", "{{", "}", "}}")

// format writes an f-string from its parts, since a part may be overridden.
func (p *Printer) format(format *syntax.Format) {
	p.Text(`f"`)
	for _, part := range format.Parts {
		if literal, ok := part.(*syntax.Literal); ok {
			if text, ok := literal.Value.(string); ok {
				quoted := syntax.Quote(text)
				p.Text(doubleBraces.Replace(quoted[1 : len(quoted)-1]))
				continue
			}
		}
		p.items("{", []syntax.Expr{part}, "}")
	}
	p.Text(`"`)
}
