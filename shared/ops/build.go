package ops

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// SQL builds a value computed from one row. In the template {0}, {1}... stand for args.
// The program's text must reach it as an argument, never as part of the template.
func (c *Call) SQL(t types.Type, template string, args ...*plan.Expr) *plan.Expr {
	call := &plan.Expr{Form: plan.RowCall, Type: t, SQL: template, Step: c.host.Step(), Span: c.Span}
	call.Args, call.Rows = c.align(args)
	for _, arg := range args {
		call.Shape = max(call.Shape, arg.Shape)
	}
	return call
}

// aggregate builds one value from the rows of a group, which are those of args[0].
func (c *Call) aggregate(t types.Type, template string, args ...*plan.Expr) *plan.Expr {
	call := c.window(t, template, args...)
	call.Form, call.Shape, call.Rows = plan.AggCall, plan.Scalar, nil
	return call
}

// window builds a value for each row of args[0] from the other rows of its group.
func (c *Call) window(t types.Type, template string, args ...*plan.Expr) *plan.Expr {
	if len(args) > 0 {
		c.series(args[0])
	}
	call := c.SQL(t, template, args...)
	call.Form, call.Shape = plan.WinCall, plan.Series
	return call
}

// series returns e if it has a value per row. Polars would take a single
// value for a column of one row, so that lit(1).sum() is 1, which nobody means.
func (c *Call) series(e *plan.Expr) *plan.Expr {
	if e.Shape != plan.Series {
		c.Abort(diag.Diagnostic{
			Code: "unsupported", Span: c.Span,
			Message: diag.Textf("%s of a single value is not supported", c.Op.Title()),
			Hint:    diag.Textf("it works on a column; ff.len() counts the rows, and ff.int_range(ff.len()) numbers them"),
		})
	}
	return e
}

// spread gives value the rows of a series; a single value is repeated on each.
func spread(value *plan.Expr, rows *plan.Rows) *plan.Expr {
	return &plan.Expr{Form: plan.RowCall, Shape: plan.Series, Type: value.Type, SQL: "{0}", Args: []*plan.Expr{value}, Rows: rows}
}

// rowIndex numbers the rows from 0.
func (c *Call) rowIndex(rows *plan.Rows) *plan.Expr {
	return c.window(intType, "row_number() OVER ({window}) - 1", spread(Literal(nil), rows))
}

// keep narrows a series to the rows where condition is true. The others become
// null, so that a strict conversion later on does not stumble over them.
func (c *Call) keep(series, condition *plan.Expr) *plan.Expr {
	kept := c.SQL(series.Type, "CASE WHEN {1} THEN {0} END", c.series(series), condition)
	kept.Rows = &plan.Rows{Parent: kept.Rows, Keep: kept.Args[1]}
	return kept
}

// align makes the series among args agree on their rows, so that they can be paired.
func (c *Call) align(args []*plan.Expr) ([]*plan.Expr, *plan.Rows) {
	first := slices.IndexFunc(args, func(e *plan.Expr) bool { return e.Shape == plan.Series })
	if first < 0 {
		return args, nil
	}
	rows := args[first].Rows
	if !slices.ContainsFunc(args, func(e *plan.Expr) bool { return e.Shape == plan.Series && !e.Rows.Equal(rows) }) {
		return args, rows
	}
	aligned := make([]*plan.Expr, len(args))
	for i, arg := range args {
		aligned[i] = c.perRow(arg, c.Span)
	}
	return aligned, nil
}

// perRow returns an expression with a value for each row of the frame, in the frame's order.
func (c *Call) perRow(e *plan.Expr, span diag.Span) *plan.Expr {
	if e.Rows == nil {
		return e
	}
	if e.Rows.Narrowed() {
		c.Abort(diag.Diagnostic{
			Code: "unsupported", Span: span,
			Message: diag.Textf("in %s, pairing an expression that drops rows with other columns is not supported", c.Op.Title()),
			Hint:    diag.Textf("end it with an aggregate such as .sum() or .first(), or drop the rows from the frame instead"),
		})
	}
	return &plan.Expr{
		Form: plan.WinCall, Shape: plan.Series, Type: e.Type, Args: []*plan.Expr{e, c.rowIndex(nil)}, Span: c.Span,
		SQL: "nth_value({0}, {1} + 1) OVER ({window} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)",
	}
}

// fillTemplate builds an operation that is defined by SQL over its parameters' names.
func (c *Call) fillTemplate() *plan.Expr {
	template := c.Op.SQL
	var args []*plan.Expr
	add := func(name string, arg *plan.Expr) {
		template = strings.ReplaceAll(template, "{"+name+"}", hole(len(args)))
		args = append(args, arg)
	}
	if c.self.Data != nil {
		add(Self, c.Expr(Self))
	}
	for _, param := range c.Op.Params() {
		switch {
		case param.Name == Self || !strings.Contains(template, "{"+param.Name+"}"):
		case param.Kind == ExprParam || param.Kind == ValueParam:
			add(param.Name, c.Expr(param.Name))
		default:
			add(param.Name, Literal(c.Arg(param.Name).Data))
		}
	}
	var input types.Type
	if len(args) > 0 {
		input = args[0].Type
	}
	switch c.Op.Form {
	case plan.AggCall:
		return c.aggregate(c.Op.Result(input), template, args...)
	case plan.WinCall:
		return c.window(c.Op.Result(input), template, args...)
	default:
		return c.SQL(c.Op.Result(input), template, args...)
	}
}

func hole(i int) string { return "{" + strconv.Itoa(i) + "}" }

// fill puts sql in place of each %s in form.
func fill(form, sql string) string { return strings.ReplaceAll(form, "%s", sql) }

// holes returns "{0}, {1}, ..." for n arguments, each put in place of the %s in form.
func holes(n int, form, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fill(form, hole(i))
	}
	return strings.Join(parts, separator)
}

// unify converts values to the one type that holds them all.
func (c *Call) unify(values ...*plan.Expr) []*plan.Expr {
	common := c.commonType(values)
	unified := make([]*plan.Expr, len(values))
	for i, value := range values {
		unified[i] = c.Cast(value, common)
	}
	return unified
}

func (c *Call) commonType(values []*plan.Expr) types.Type {
	common := types.Of(types.Null)
	for _, weak := range []bool{false, true} {
		for _, value := range values {
			if value.Weak != weak || isCategoryOf(common, value) {
				continue
			}
			yielded := yielding(value, common)
			if weak && common.Is(types.UInt64) && yielded.IsSigned() { // which would otherwise meet as floats
				common = yielded
			}
			wider, ok := types.Supertype(common, yielded)
			if !ok {
				c.mismatch("%s cannot mix %s with %s", common, value.Type)
			}
			common = wider
		}
	}
	return common
}

// isCategoryOf reports whether value is fixed text that t, a type of categories, can hold.
func isCategoryOf(t types.Type, value *plan.Expr) bool {
	text, fixed := value.Value.(string)
	return fixed && (t.Is(types.Categorical) || slices.Contains(t.Categories, text))
}

// yielding returns the type that a bare number takes beside a value of type other.
func yielding(value *plan.Expr, other types.Type) types.Type {
	n, whole := value.Value.(int64)
	switch {
	case !value.Weak:
		return value.Type
	case other.IsFloat():
		return other
	case whole && other.Is(types.Decimal):
		return intType
	case whole && other.Is(types.UInt64) && n < 0:
		return intType
	case whole && other.IsUnsigned() && n >= 0:
		return types.Narrowest(n, types.UInt8, types.UInt16, types.UInt32, types.UInt64)
	case whole && other.IsInteger():
		return types.Narrowest(n, types.Int8, types.Int16, types.Int32)
	default:
		return value.Type
	}
}

// mismatch ends the operation over two types. The format takes the operation and the types.
func (c *Call) mismatch(format string, a, b types.Type) {
	title := c.Op.Title()
	if symbol, ok := symbols[c.Op.Name]; ok {
		title = symbol
	}
	c.Abort(diag.Diagnostic{Code: "type", Span: c.Span, Message: diag.Textf(format, title, a, b), Hint: c.mismatchHint(a, b)})
}

func exprsOf(fields []Field) []*plan.Expr {
	exprs := make([]*plan.Expr, len(fields))
	for i, field := range fields {
		exprs[i] = field.Expr
	}
	return exprs
}

// some returns an `exprs` argument that must not be empty.
func (c *Call) some(name string) []*plan.Expr {
	fields := c.Fields(name)
	if len(fields) == 0 {
		c.Fail(name, "missing-argument", "%s needs at least one column", c.Op.Title())
	}
	return exprsOf(fields)
}
