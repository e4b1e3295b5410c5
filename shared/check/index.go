package check

import (
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// indexMethods are what [...] stands for after .list and .struct.
var indexMethods = map[string]string{"list": "get", "struct": "field"}

func (c *checker) index(expr *syntax.Index) ops.Value {
	of := c.operand(expr.Of)
	if slice, ok := expr.Key.(*syntax.Slice); ok {
		return c.slice(of, slice)
	}
	key := c.operand(expr.Key)
	if of.Data == (ops.Broken{}) || (key.IsBroken() && !isFrame(of)) {
		return broken(key.Span)
	}
	switch data := of.Data.(type) {
	case ops.List:
		if i, ok := position(key, len(data)); ok {
			return data[i]
		}
		return c.errorf(key.Span, "bad-index", "this list has %s items, and none at that position", len(data))
	case string:
		letters := []rune(data)
		if i, ok := position(key, len(letters)); ok {
			return ops.Value{Span: key.Span, Data: string(letters[i])}
		}
		return c.errorf(key.Span, "bad-index", "this text has no character at that position")
	case ops.Dict:
		if value, found := data.Get(key); found {
			return value
		}
		if key.IsExpr() {
			return c.refuse(key.Span, "bad-index", diag.Textf("a dict takes a fixed key"), `to look up a column's values write ff.col("a").replace_strict(mapping)`)
		}
		return c.errorf(key.Span, "bad-index", "there is no such key here")
	case *ops.Frame:
		return c.indexFrame(of, key)
	case namespace:
		if op := ops.Lookup(data.receiver, indexMethods[data.receiver]); op != nil {
			return c.apply(op, key.Span, data.self, key)
		}
	}
	return c.notIndexable(of, key.Span)
}

func (c *checker) notIndexable(of ops.Value, span diag.Span) ops.Value {
	hint := "write .list.get(0) or .list.slice(0, 2) for part of a list, .str.slice(0, 2) for part of a text, or .head(2) for some rows"
	if _, isCall := of.Data.(*ops.Call); isCall && !of.IsExpr() {
		hint = `name the column inside agg, as in .agg(ff.col("a").sum())`
	}
	return c.refuse(span, "bad-index", diag.Textf("%s cannot be indexed with [...]", of.Describe()), hint)
}

func isFrame(value ops.Value) bool {
	_, ok := value.Data.(*ops.Frame)
	return ok
}

func (c *checker) indexFrame(frame, key ops.Value) ops.Value {
	if c.printing || c.isGuess(frame) {
		return broken(key.Span)
	}
	problem := diag.Diagnostic{Code: "frame-index", Severity: diag.Error, Span: key.Span, Message: diag.Textf("a frame cannot be indexed with [...]")}
	switch data := key.Data.(type) {
	case string:
		problem.Hint = diag.Textf(`refer to the column as ff.col(%s), inside filter, select or with_columns; for another frame's column, join the frames (how="semi" for is_in)`, syntax.Quote(data))
	case ops.List:
		problem.Hint = diag.Textf(`write df.select("a", "b") to keep columns`)
	case nil, int64:
		problem.Hint = diag.Textf("write df.head(5) or df.slice(offset, length) to keep rows by position")
	default:
		problem.Hint = diag.Textf(`write df.filter(ff.col("a") > 1) to keep rows`)
	}
	if last := len(c.Diagnostics) - 1; last >= 0 && c.Diagnostics[last].Code == problem.Code && key.Span.Contains(c.Diagnostics[last].Span) {
		c.Diagnostics = c.Diagnostics[:last] // df[df["a"] > 1] is one mistake
	} else if key.IsBroken() {
		return broken(key.Span)
	}
	c.Report(problem)
	return broken(key.Span)
}

// position reads an index, which counts from the end if it is negative.
func position(key ops.Value, length int) (int, bool) {
	i, ok := key.Data.(int64)
	if !ok || i < -int64(length) || i >= int64(length) {
		return 0, false
	}
	return (int(i) + length) % length, true
}

func (c *checker) slice(of ops.Value, expr *syntax.Slice) ops.Value {
	span, known := c.span(expr), of.Data != (ops.Broken{})
	var bounds [3]*int64
	for i, part := range []syntax.Expr{expr.From, expr.To, expr.Step} {
		if part == nil {
			continue
		}
		bound := c.operand(part)
		if n, ok := bound.Data.(int64); ok && (n != 0 || i < 2) {
			bounds[i] = &n
		} else if bound.IsBroken() {
			known = false
		} else if bound.Data != nil {
			return c.errorf(bound.Span, "bad-index", "a slice takes fixed integers, and a step other than 0")
		}
	}
	if !known {
		return broken(span)
	}
	switch data := of.Data.(type) {
	case ops.List:
		return ops.Value{Span: span, Data: ops.List(sliced(data, bounds[0], bounds[1], bounds[2]))}
	case string:
		return ops.Value{Span: span, Data: string(sliced([]rune(data), bounds[0], bounds[1], bounds[2]))}
	case *ops.Frame:
		return c.indexFrame(of, ops.Value{Span: span})
	default:
		return c.notIndexable(of, span)
	}
}

// sliced is Python's items[from:to:by].
func sliced[T any](items []T, from, to, by *int64) []T {
	length, step := int64(len(items)), int64(1)
	if by != nil {
		step = max(-length-1, min(*by, length+1))
	}
	first, last := int64(0), length
	if step < 0 {
		first, last = length-1, -1
	}
	place := func(bound *int64, otherwise int64) int64 {
		if bound == nil {
			return otherwise
		}
		at := *bound
		if at < 0 {
			at += length
		}
		return max(min(first, last), min(at, max(first, last)))
	}
	var part []T
	for i, end := place(from, first), place(to, last); (end-i)*step > 0; i += step {
		part = append(part, items[i])
	}
	return part
}
