package graph

import (
	"strings"

	"headrace/shared/syntax"
)

// gistLength is the most characters that a node's Gist has.
const gistLength = 120

// gist writes arguments for a glance, not for the checker: `status == "paid" & amount > 5`.
func (b *builder) gist(args []syntax.Arg) string {
	printer := Printer{Source: b.program.File.Text, Override: b.abbreviate}
	bare := make([]syntax.Arg, len(args))
	for i, arg := range args {
		bare[i] = syntax.Arg{Name: arg.Name, Value: unquoted(arg.Value)}
	}
	printer.Args(bare)
	gist, count := strings.Join(strings.Fields(printer.String()), " "), 0
	for at := range gist {
		if count++; count == gistLength {
			return gist[:at] + "…"
		}
	}
	return gist
}

// unquoted turns text that is a word or a path, alone or in a list, into a bare name.
func unquoted(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.Literal:
		if text, ok := e.Value.(string); ok && text != "" && text == strings.TrimSpace(text) && !strings.ContainsAny(text, ",;") {
			return &syntax.Name{At: e.At, Name: text}
		}
	case *syntax.List:
		items := make([]syntax.Expr, len(e.Items))
		for i, item := range e.Items {
			items[i] = unquoted(item)
		}
		return &syntax.List{At: e.At, Items: items}
	}
	return expr
}

func (b *builder) abbreviate(p *Printer, expr syntax.Expr, keyword bool) bool {
	const enough = gistLength * 8 // bytes, so that a large inline table is not written out
	if p.Len() > enough || b.elideSteps(p, expr, keyword) {
		return true
	}
	switch e := expr.(type) {
	case *syntax.Attr:
		if b.shapes.IsImported(e.Of) {
			p.Text(e.Name.Name)
			return true
		}
	case *syntax.Call:
		if len(e.Args) != 1 || e.Args[0].Name != nil {
			return false
		}
		switch b.shapes.importedPath(e.Func) {
		case "flowfile.col":
			p.Expr(unquoted(e.Args[0].Value))
			return true
		case "flowfile.lit":
			p.Expr(e.Args[0].Value)
			return true
		}
	case *syntax.Binary:
		if e.Op == "&" || e.Op == "|" {
			p.Expr(comparison(e.Left))
			p.Text(" " + e.Op + " ")
			p.Expr(comparison(e.Right))
			return true
		}
	}
	return false
}

// comparison drops the brackets that Python needs around a comparison beside & or |, and people do not.
func comparison(expr syntax.Expr) syntax.Expr {
	if paren, ok := expr.(*syntax.Paren); ok {
		if inner, ok := paren.Inner.(*syntax.Binary); ok && strings.ContainsAny(inner.Op, "<=>") {
			return inner
		}
	}
	return expr
}
