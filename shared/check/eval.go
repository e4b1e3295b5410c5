package check

import (
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// eval returns what an expression stands for. After a mistake that is ops.Broken.
func (c *checker) eval(expr syntax.Expr) ops.Value {
	value := ops.Value{Span: c.span(expr), Data: ops.Broken{}}
	switch expr := expr.(type) {
	case *syntax.Name:
		return c.name(expr)
	case *syntax.Literal:
		value.Data = expr.Value
	case *syntax.Format:
		value.Data = c.format(expr)
	case *syntax.Ellipsis:
		c.Report(diag.Diagnostic{
			Code: "incomplete", Severity: diag.Incomplete, Span: value.Span,
			Message: diag.Textf("this step is not finished"), Hint: diag.Textf("replace the ... with what belongs there"),
		})
	case *syntax.List:
		value.Data = c.list(expr.Items)
	case *syntax.Tuple:
		value.Data = c.list(expr.Items)
	case *syntax.Dict:
		value.Data = c.dict(expr)
	case *syntax.Paren:
		value.Data = c.eval(expr.Inner).Data
	case *syntax.Attr:
		value.Data = c.attribute(c.eval(expr.Of), expr.Name).Data
	case *syntax.Call:
		value.Data = c.call(expr)
	case *syntax.Index:
		value.Data = c.index(expr).Data
	case *syntax.Slice: // one of several keys, as in df[:, "a"]
		value.Data = nil
	case *syntax.Unary:
		value.Data = c.unary(expr).Data
	case *syntax.Binary:
		value.Data = c.binary(expr).Data
	}
	return value
}

// operand is eval for places where a function that was never called is a mistake.
func (c *checker) operand(expr syntax.Expr) ops.Value {
	value := c.eval(expr)
	if uncalled, ok := value.Data.(function); ok {
		if uncalled.op == nil {
			return broken(value.Span)
		}
		problem := diag.Diagnostic{
			Code: "not-called", Severity: diag.Error, Span: uncalled.span,
			Message: diag.Textf("%s is a function, and has to be called", uncalled.op.Title()),
		}
		if uncalled.op.IsPython() {
			problem.Hint = diag.Textf(`for a column write an expression, such as ff.col("a").sum(), and put a column's name in quotes`)
		} else {
			problem.Suggest(diag.Textf(uncalled.name+"()"), uncalled.name+"()")
		}
		c.Report(problem)
		return broken(value.Span)
	}
	return value
}

func (c *checker) list(items []syntax.Expr) ops.List {
	list := make(ops.List, 0, len(items))
	for _, item := range items {
		list = append(list, c.spread(item)...)
	}
	return list
}

// spread evaluates an item that may be `*list`.
func (c *checker) spread(item syntax.Expr) ops.List {
	star, ok := item.(*syntax.Unary)
	if !ok || star.Op != "*" {
		return ops.List{c.operand(item)}
	}
	value := c.operand(star.Operand)
	list, ok := value.Data.(ops.List)
	switch {
	case ok || (value.Data == nil && c.expanded != nil):
		return list
	case value.IsBroken():
		return ops.List{value}
	default:
		return ops.List{c.errorf(value.Span, "type", "* unpacks a list, not %s", value.Describe())}
	}
}

// spreadDict evaluates `**dict`.
func (c *checker) spreadDict(stars *syntax.Unary) ops.Dict {
	value := c.operand(stars.Operand)
	dict, ok := value.Data.(ops.Dict)
	if ok || (value.Data == nil && c.expanded != nil) {
		return dict
	}
	if !value.IsBroken() {
		value = c.errorf(value.Span, "type", "** unpacks a dict, not %s", value.Describe())
	}
	return ops.Dict{{Key: value, Value: value}}
}

func (c *checker) dict(expr *syntax.Dict) ops.Dict {
	var entries []ops.Entry
	for _, entry := range expr.Entries {
		if stars, ok := entry.Value.(*syntax.Unary); ok && entry.Key == nil {
			entries = append(entries, c.spreadDict(stars)...)
		} else {
			entries = append(entries, ops.Entry{Key: c.operand(entry.Key), Value: c.operand(entry.Value)})
		}
	}
	return ops.NewDict(entries)
}
