package check

import (
	"slices"
	"strings"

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
		problem.Suggest(diag.Textf(uncalled.name+"()"), uncalled.name+"()")
		c.Report(problem)
		return broken(value.Span)
	}
	return value
}

func (c *checker) format(expr *syntax.Format) any {
	var text strings.Builder
	for _, part := range expr.Parts {
		switch value := c.operand(part); value.Data.(type) {
		case nil, bool, int64, float64, string:
			text.WriteString(ops.PythonText(value.Data))
		case ops.Broken:
			return value.Data
		default:
			return c.refuse(value.Span, "type", diag.Textf("an f-string takes fixed values, not %s", value.Describe()),
				`to build text from columns write ff.format("{} {}", "a", "b")`).Data
		}
	}
	return text.String()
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
	var dict ops.Dict
	positions := map[any]int{}
	add := func(entry ops.Entry) {
		if !entry.Key.IsPlain() {
			dict = append(dict, entry)
		} else if i, repeated := positions[entry.Key.Data]; repeated {
			dict[i].Value = entry.Value
		} else {
			positions[entry.Key.Data], dict = len(dict), append(dict, entry)
		}
	}
	for _, entry := range expr.Entries {
		if stars, ok := entry.Value.(*syntax.Unary); ok && entry.Key == nil {
			for _, spread := range c.spreadDict(stars) {
				add(spread)
			}
		} else {
			add(ops.Entry{Key: c.operand(entry.Key), Value: c.operand(entry.Value)})
		}
	}
	return dict
}

func (c *checker) index(expr *syntax.Index) ops.Value {
	of, key := c.operand(expr.Of), c.operand(expr.Key)
	if of.Data == (ops.Broken{}) || key.IsBroken() {
		return broken(key.Span)
	}
	switch data := of.Data.(type) {
	case ops.List:
		if i, ok := key.Data.(int64); ok && -int64(len(data)) <= i && i < int64(len(data)) {
			return data[(int(i)+len(data))%len(data)]
		}
		return c.errorf(key.Span, "bad-index", "this list has %s items, and none at that position", len(data))
	case ops.Dict:
		if i := slices.IndexFunc(data, func(e ops.Entry) bool { return key.IsPlain() && e.Key.IsPlain() && e.Key.Data == key.Data }); i >= 0 {
			return data[i].Value
		}
		return c.errorf(key.Span, "bad-index", "there is no such key here")
	case *ops.Frame:
		hint := `write df.select("a", "b") to keep columns, or df.filter(ff.col("a") > 1) to keep rows`
		if _, ok := key.Data.(string); ok {
			hint = "refer to the column as ff.col(" + key.Span.Of(c.File.Text) + `); to match another frame's values, join with how="semi"`
		}
		return c.refuse(key.Span, "frame-index", diag.Textf("a frame cannot be indexed with [...]"), hint)
	default:
		return c.refuse(key.Span, "bad-index", diag.Textf("%s cannot be indexed with [...]", of.Describe()),
			`write .list.get(0) for an element, .str.slice(0, 2) for part of a text, or .agg(...) after group_by`)
	}
}
