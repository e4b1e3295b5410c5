package check

import (
	"slices"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// caseChanges are the methods of str that rename takes.
var caseChanges = map[string]ops.CaseChange{"lower": "to_lowercase", "upper": "to_uppercase"}

// exprNamespaces are the parts of an expression that have methods of their own.
var exprNamespaces = []string{"str", "dt", "list", "name", "struct"}

// attribute evaluates `of.name`.
func (c *checker) attribute(of ops.Value, name *syntax.Name) ops.Value {
	span := c.span(name)
	switch data := of.Data.(type) {
	case ops.Broken:
		return broken(span)
	case namespace:
		if member, ok := moduleMember(data, name.Name); ok {
			return ops.Value{Span: span, Data: member}
		}
		if data.receiver == "ff" && ops.Lookup("ff", name.Name) == nil && ops.Lookup("cs", name.Name) != nil {
			data.receiver = "cs"
		}
		return c.method(data, of, name)
	case function:
		return c.functionMember(data, of, name)
	case *ops.Frame:
		return c.method(namespace{receiver: "frame", self: of}, of, name)
	case types.Type:
		if change, ok := caseChanges[name.Name]; ok && data.Is(types.String) {
			return ops.Value{Span: span, Data: change}
		}
	}
	receiver := receiverOf(of, name.Name)
	switch {
	case receiver == "expr" && slices.Contains(exprNamespaces, name.Name):
		return ops.Value{Span: span, Data: namespace{receiver: name.Name, self: of}}
	case receiver == "moment" && ops.Lookup(receiver, name.Name).Value != nil: // a property, such as .year
		return c.apply(ops.Lookup(receiver, name.Name), span, of)
	default:
		return c.method(namespace{receiver: receiver, self: of}, of, name)
	}
}

// functionMember evaluates ff.col.quantity, and the likes of date.today.
func (c *checker) functionMember(f function, of ops.Value, name *syntax.Name) ops.Value {
	span := c.span(name)
	switch {
	case f.op == nil:
		return broken(span)
	case f.op.Name == "ff.col":
		c.unfixable, c.columnAttributes[name] = append(c.unfixable, span), true
		return c.apply(f.op, span, ops.Value{}, ops.Value{Span: span, Data: name.Name})
	case classReceiver(f, name.Name) != "":
		return c.method(namespace{receiver: classReceiver(f, name.Name)}, of, name)
	default:
		return c.refuse(span, "not-called", diag.Textf("%s is a function, and has no %q", f.op.Title(), name.Name), "call it first: "+f.op.Title()+"(...)")
	}
}

// classReceiver is receiverOf for a function that is also one of Python's classes. Other functions have none.
func classReceiver(f function, method string) string {
	switch {
	case f.op != nil && f.op.Name == "datetime.date" && ops.Lookup("date", method) != nil:
		return "date"
	case f.receiver == "datetime":
		return "clock"
	default:
		return ""
	}
}

// method looks an operation up. One that a frame lacks still makes a step, so that a misspelt step keeps its place.
func (c *checker) method(within namespace, of ops.Value, name *syntax.Name) ops.Value {
	span, op := c.span(name), ops.Lookup(within.receiver, name.Name)
	if op == nil {
		inspects := ops.Inspects(within.receiver, name.Name)
		if !c.isGuess(of) && (!inspects || !c.printing) {
			c.Report(ops.Unknown(within.receiver, of, name.Name, span))
		}
		if inspects || (within.receiver != "frame" && within.receiver != "group_by") {
			return broken(span)
		}
	}
	return ops.Value{Span: span, Data: function{op, name.Name, span, within}}
}

// isGuess reports whether a value is taken for a frame only because it came from a method that does not exist.
func (c *checker) isGuess(value ops.Value) bool {
	frame := c.frameOf(value)
	return frame != nil && frame.Step.Calls[len(frame.Step.Calls)-1].Op == nil
}

// moduleMember returns what a module has besides functions.
func moduleMember(module namespace, name string) (any, bool) {
	switch module.receiver + "." + name {
	case "ff.selectors":
		return namespace{receiver: "cs"}, true
	case "datetime.timezone":
		return namespace{receiver: "timezone"}, true
	case "timezone.utc", "datetime.UTC":
		return "UTC", true
	}
	if t, ok := ops.TypeNamed(name); ok && module.receiver == "ff" && name[0] < 'a' {
		return t, true
	}
	return types.Type{}, false
}

// receiverOf returns the prefix of the operations among which a value's method is.
func receiverOf(value ops.Value, method string) string {
	switch data := value.Data.(type) {
	case string:
		return "text"
	case ops.Dict:
		return "dict"
	case ops.List:
		return "items"
	case *ops.Call:
		if gives := data.Op.Gives; gives == "group_by" || gives == "when" || ops.Lookup(gives, method) != nil {
			return gives
		}
	}
	switch {
	case value.IsMoment() && ops.Lookup("moment", method) != nil:
		return "moment"
	case value.IsExpr():
		return "expr"
	default:
		return ""
	}
}
