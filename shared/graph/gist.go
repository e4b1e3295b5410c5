package graph

import (
	"strings"

	"headrace/shared/clip"
	"headrace/shared/syntax"
)

// gistLength is the most characters that a node's Gist has.
const gistLength = 120

// gist writes arguments for a glance, not for the checker: `status == "paid" & amount > 5`.
func (b *builder) gist(args []syntax.Arg) string {
	printer := Printer{Source: b.program.File.Text, Override: b.abbreviate}
	args = withNamedFormulas(args)
	bare := make([]syntax.Arg, len(args))
	for i, arg := range args {
		bare[i] = plainly(arg)
	}
	printer.Args(bare)
	return clip.Runes(strings.Join(strings.Fields(printer.String()), " "), gistLength-1)
}

// plainly writes `x.alias("a")` as `a=x`, and `descending=True` as `descending`.
func plainly(arg syntax.Arg) syntax.Arg {
	switch value := arg.Value.(type) {
	case *syntax.Literal:
		if on, _ := value.Value.(bool); on && arg.Name != nil {
			return syntax.Arg{Value: arg.Name}
		}
	case *syntax.Call:
		if method, ok := value.Func.(*syntax.Attr); ok && method.Name.Name == "alias" && arg.Name == nil && len(value.Args) == 1 {
			if name, ok := unquoted(value.Args[0].Value).(*syntax.Name); ok {
				return syntax.Arg{Name: name, Value: method.Of}
			}
		}
	}
	return syntax.Arg{Name: arg.Name, Value: unquoted(arg.Value)}
}

// withNamedFormulas pairs a list of formulas with the list of their columns' names.
func withNamedFormulas(args []syntax.Arg) []syntax.Arg {
	var formulas, names []syntax.Expr
	var others []syntax.Arg
	for _, arg := range args {
		switch list, ok := arg.Value.(*syntax.List); {
		case ok && arg.Name != nil && arg.Name.Name == "flowfile_formulas":
			formulas = list.Items
		case ok && arg.Name != nil && arg.Name.Name == "output_column_names":
			names = list.Items
		default:
			others = append(others, arg)
		}
	}
	if len(formulas) != len(names) {
		return args
	}
	for i, formula := range formulas {
		name, _ := unquoted(names[i]).(*syntax.Name)
		others = append(others, syntax.Arg{Name: name, Value: formula})
	}
	return others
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
	case *syntax.Literal:
		if text, _ := e.Value.(string); strings.Contains(strings.TrimSpace(text), "\n") { // code, whose lines the gist joins
			p.Text(text)
			return true
		}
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
