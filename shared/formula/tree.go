package formula

import (
	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// attribute returns `of.name`, where span is the part of the formula that the name stands for.
func attribute(span diag.Span, of syntax.Expr, name string) *syntax.Attr {
	whole := syntax.At{Start: min(span.Start, of.Span().Start), End: max(span.End, of.Span().End)}
	return &syntax.Attr{At: whole, Of: of, Name: &syntax.Name{At: syntax.At(span), Name: name}}
}

// member returns `module.name`.
func member(span diag.Span, module, name string) *syntax.Attr {
	return attribute(span, &syntax.Name{At: syntax.At(span), Name: module}, name)
}

func call(at syntax.At, function *syntax.Attr, arguments ...syntax.Expr) *syntax.Call {
	node := &syntax.Call{At: at, Func: function, Open: function.End}
	for _, argument := range arguments {
		node.Args = append(node.Args, syntax.Arg{Value: argument})
	}
	return node
}

func literal(at syntax.At, value any) syntax.Expr {
	return call(at, member(at.Span(), Module, "lit"), &syntax.Literal{At: at, Value: value})
}

// constant undoes literal, since a function may need a format or a count as such.
func constant(expr syntax.Expr) syntax.Expr {
	if node, ok := expr.(*syntax.Call); ok {
		function := node.Func.(*syntax.Attr)
		if module, ok := function.Of.(*syntax.Name); ok && module.Name == Module && function.Name.Name == "lit" {
			return node.Args[0].Value
		}
	}
	return expr
}

// isSubstring returns `whole.str.contains(part, literal=True)`.
func isSubstring(at syntax.At, operator diag.Span, part, whole syntax.Expr) syntax.Expr {
	node := call(at, attribute(operator, attribute(operator, whole, "str"), "contains"), part)
	node.Args = append(node.Args, syntax.Arg{
		Name:  &syntax.Name{At: syntax.At(operator), Name: "literal"},
		Value: &syntax.Literal{At: syntax.At(operator), Value: true},
	})
	return node
}
