package form

import (
	"strconv"
	"strings"

	"headrace/shared/syntax"
)

// pattern is FlowFrame with the holes _0, _1 and so on. The same one reads code and writes it.
type pattern string

const maxHoles = 7

// match returns what stands in each hole, if expr has the pattern's form.
func (s *step) match(p pattern, expr syntax.Expr) ([]syntax.Expr, bool) {
	want, ok := s.patterns[p]
	if !ok {
		want, _ = syntax.ParseExpr(string(p))
		s.patterns[p] = want
	}
	holes := make([]syntax.Expr, maxHoles)
	return holes, s.unify(want, expr, holes)
}

func (s *step) unify(want, expr syntax.Expr, holes []syntax.Expr) bool {
	expr = unparen(expr)
	switch want := unparen(want).(type) {
	case *syntax.Name:
		holes[want.Name[1]-'0'] = expr
		return true
	case *syntax.Literal:
		got, ok := expr.(*syntax.Literal)
		return ok && got.Value == want.Value
	case *syntax.Attr:
		if module, ok := want.Of.(*syntax.Name); ok && module.Name == "ff" {
			return s.exported(expr) == want.Name.Name
		}
		got, ok := expr.(*syntax.Attr)
		return ok && got.Name.Name == want.Name.Name && !s.shapes.IsImported(got.Of) && s.unify(want.Of, got.Of, holes)
	case *syntax.Unary:
		got, ok := expr.(*syntax.Unary)
		return ok && got.Op == want.Op && s.unify(want.Operand, got.Operand, holes)
	case *syntax.Binary:
		got, ok := expr.(*syntax.Binary)
		return ok && got.Op == want.Op && s.unify(want.Left, got.Left, holes) && s.unify(want.Right, got.Right, holes)
	case *syntax.Call:
		got, ok := expr.(*syntax.Call)
		if !ok || len(got.Args) != len(want.Args) || !s.unify(want.Func, got.Func, holes) {
			return false
		}
		for i, arg := range got.Args {
			if keywordOf(arg) != keywordOf(want.Args[i]) || isSpread(arg.Value) || !s.unify(want.Args[i].Value, arg.Value, holes) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

// exported returns "col" for `ff.col`, however it was imported, and "" for what is not Flowfile's.
func (s *step) exported(expr syntax.Expr) string {
	if attr, ok := expr.(*syntax.Attr); ok && s.shapes.IsImported(attr.Of) || s.shapes.IsImported(expr) {
		_, name, _ := strings.Cut(s.shapes.Of(syntax.Arg{Value: expr}).Text, "flowfile.")
		return name
	}
	return ""
}

// fill writes a pattern with code in its holes.
func (s *step) fill(p pattern, codes ...string) string {
	replacements := []string{"ff.", s.module + "."}
	for i, code := range codes {
		replacements = append(replacements, "_"+strconv.Itoa(i), code)
	}
	return strings.NewReplacer(replacements...).Replace(string(p))
}

// tight brackets code unless a method or any operator can be put beside it as it is.
func tight(code string) string {
	expr, _ := syntax.ParseExpr(code)
	switch expr.(type) {
	case *syntax.Binary, *syntax.Unary, *syntax.Ellipsis, *syntax.Literal:
		return "(" + code + ")"
	default:
		return code
	}
}

// operand brackets code unless it can stand beside a comparison, & or | as it is.
func operand(code string) string {
	expr, _ := syntax.ParseExpr(code)
	unary, _ := expr.(*syntax.Unary)
	if _, binary := expr.(*syntax.Binary); binary || unary != nil && unary.Op == "not" {
		return "(" + code + ")"
	}
	return code
}

func unparen(expr syntax.Expr) syntax.Expr {
	for {
		paren, ok := expr.(*syntax.Paren)
		if !ok {
			return expr
		}
		expr = paren.Inner
	}
}

func keywordOf(arg syntax.Arg) string {
	if arg.Name == nil {
		return ""
	}
	return arg.Name.Name
}

func isEllipsis(expr syntax.Expr) bool {
	_, ok := unparen(expr).(*syntax.Ellipsis)
	return ok
}

func isNone(expr syntax.Expr) bool {
	literal, ok := unparen(expr).(*syntax.Literal)
	return ok && literal.Value == nil
}

func isSpread(expr syntax.Expr) bool {
	unary, ok := expr.(*syntax.Unary)
	return ok && strings.HasPrefix(unary.Op, "*")
}

func stringIn(expr syntax.Expr) (string, bool) {
	literal, ok := unparen(expr).(*syntax.Literal)
	if !ok {
		return "", false
	}
	text, ok := literal.Value.(string)
	return text, ok
}

func isNumber(expr syntax.Expr) bool {
	if negative, ok := expr.(*syntax.Unary); ok && negative.Op == "-" {
		expr = negative.Operand
	}
	if literal, ok := expr.(*syntax.Literal); ok {
		switch literal.Value.(type) {
		case int64, float64:
			return true
		}
	}
	return false
}
