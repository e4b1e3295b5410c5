package ops

import (
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Literal returns the constant nil, bool, int64, float64 or string.
func Literal(data any) *plan.Expr {
	literal := &plan.Expr{Form: plan.Literal, Value: data, Type: types.Of(types.Null)}
	switch data := data.(type) {
	case bool:
		literal.Type = boolType
	case int64:
		literal.Type, literal.Weak = types.Narrowest(data, types.Int32), true
	case float64:
		literal.Type, literal.Weak = floatType, true
	case string:
		literal.Type = textType
	}
	return literal
}

func typedLiteral(t types.Type, data any) *plan.Expr {
	return &plan.Expr{Form: plan.Literal, Type: t, Value: data}
}

func isNullLiteral(e *plan.Expr) bool { return e.Form == plan.Literal && e.Value == nil }

// constant turns a Python value into an expression.
func (c *Call) constant(value Value) Field {
	field := Field{Name: "literal", Span: value.Span}
	switch data := value.Data.(type) {
	case nil, bool, int64, float64, string:
		field.Expr = Literal(data)
	case List:
		items, elem := c.constants(data, types.Type{})
		field.Expr = typedLiteral(types.ListOf(elem), items)
	case Dict:
		c.Abort(diag.Diagnostic{
			Code: "argument-type", Span: value.Span, Message: diag.Textf("%s needs a value or an expression here, not a dict", c.Op.Title()),
			Hint: diag.Textf(`write an expression for each column, named by its keyword: total=ff.col("a").sum()`),
		})
	default:
		c.FailAt(value.Span, "argument-type", "%s needs a value or an expression here, not %s", c.Op.Title(), value.Describe())
	}
	return field
}

// constants reads the items of a list as one column, of the given type if that is known.
func (c *Call) constants(list List, t types.Type) ([]*plan.Expr, types.Type) {
	items := make([]*plan.Expr, len(list))
	found := types.Of(types.Null)
	for i, value := range list {
		item := c.one(value, false).Expr
		if item.Shape != plan.Constant {
			c.FailAt(value.Span, "argument-type", "%s needs fixed values in this list, not columns", c.Op.Title())
		}
		if item.Weak && item.Type.IsInteger() {
			item = typedLiteral(intType, item.Value)
		}
		wider, ok := types.Supertype(found, item.Type)
		mixesText := wider.Is(types.String) && (!found.Is(types.String, types.Null) || !item.Type.Is(types.String, types.Null))
		if (!ok || mixesText) && t.Is(types.Unknown) {
			c.FailAt(value.Span, "type", "this list mixes %s with %s", found, item.Type)
		}
		items[i], found = item, wider
	}
	if t.Is(types.Unknown) {
		t = found
	}
	for i, item := range items {
		items[i] = c.Cast(item, t)
	}
	return items, t
}

// fixedPattern returns the pattern argument, where that has to be text written in the program.
func (c *Call) fixedPattern() string {
	const name = "pattern"
	text, ok := c.Expr(name).Value.(string)
	if !ok {
		c.Unsupported(name, "%s with a computed %s", c.Op.Title(), name)
	}
	return text
}

func literals[T int64 | string](elem types.Type, values []T) []*plan.Expr {
	items := make([]*plan.Expr, len(values))
	for i, value := range values {
		items[i] = typedLiteral(elem, value)
	}
	return items
}

func literalList[T int64 | string](elem types.Type, values []T) *plan.Expr {
	return typedLiteral(types.ListOf(elem), literals(elem, values))
}
