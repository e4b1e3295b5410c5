package check

import (
	"maps"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// namespace is a module, or a part of an expression such as `.str`.
type namespace struct {
	receiver string // of its operations
	self     ops.Value
	polars   bool
}

// function is an operation that has not been called yet.
type function struct {
	op   *ops.Op
	name string // as written
	span diag.Span
	namespace
}

// printer is Python's print, which passes a frame through so that pasted code runs.
type printer struct{}

var modules = map[string]namespace{
	"flowfile": {receiver: "ff"}, "flowfile_frame": {receiver: "ff"}, "flowfile.selectors": {receiver: "cs"},
	"polars": {receiver: "ff", polars: true}, "polars.selectors": {receiver: "cs"}, "datetime": {receiver: "datetime"},
}

// usualImports is how the names that people forget to import are imported.
var usualImports = map[string]string{
	"ff": "import flowfile as ff", "pl": "import polars as pl", "cs": "import polars.selectors as cs",
	"col": "from flowfile import col", "lit": "from flowfile import lit", "when": "from flowfile import when",
	"date": "from datetime import date", "datetime": "from datetime import datetime", "timedelta": "from datetime import timedelta",
}

func (c *checker) importNames(stmt *syntax.Import) {
	var from any
	if stmt.From != nil {
		from = c.module(stmt.From)
	}
	for _, imported := range stmt.Names {
		name := imported.Name.Name
		var value any
		switch {
		case name == "*":
			c.refuse(imported.Name.Span(), "not-in-dialect", diag.Textf("import * is not supported"), "write import flowfile as ff")
		case from != nil:
			value = c.attribute(ops.Value{Data: from}, imported.Name).Data
		case imported.As == nil:
			c.module(imported.Name)
			name, _, _ = strings.Cut(name, ".")
			value = c.module(&syntax.Name{At: imported.Name.At, Name: name})
		default:
			value = c.module(imported.Name)
		}
		if imported.As != nil {
			name = imported.As.Name
		}
		c.names[name] = variable{value: value}
	}
}

func (c *checker) module(name *syntax.Name) any {
	module, known := modules[name.Name]
	switch {
	case c.options.Simple && !strings.HasPrefix(name.Name, "flowfile"):
		return c.refuse(name.Span(), "not-in-simple", diag.Textf("Simple build imports only flowfile, not %s", name.Name),
			"ff has all that is needed, such as ff.col, ff.date(2024, 1, 31) and ff.duration(days=1)").Data
	case !known:
		return c.refuse(name.Span(), "not-in-dialect", diag.Textf("a pipeline cannot import %s", name.Name),
			"the modules are flowfile, polars, polars.selectors and datetime").Data
	default:
		return module
	}
}

func (c *checker) name(name *syntax.Name) ops.Value {
	span := c.span(name)
	if c.expanded != nil {
		if value, ok := c.expanded.names[name.Name]; ok {
			return value
		}
		return ops.Value{Span: span, Data: namespace{receiver: name.Name}}
	}
	known, ok := c.names[name.Name]
	if !ok {
		return c.builtin(name)
	}
	if known.binding != nil {
		c.Uses[name] = known.binding
	}
	if frame, ok := known.value.(*ops.Frame); ok {
		frame.Name = name.Name
	}
	value := ops.Value{Span: span, Data: known.value}
	if c.size += value.Size(); c.size > maxSize {
		return broken(span)
	}
	return value
}

func (c *checker) builtin(name *syntax.Name) ops.Value {
	switch name.Name {
	case "int", "float", "str", "bool":
		t, _ := ops.TypeNamed(name.Name)
		return ops.Value{Span: name.Span(), Data: t}
	case "print":
		return ops.Value{Span: name.Span(), Data: printer{}}
	}
	problem := diag.Diagnostic{Code: "unknown-name", Severity: diag.Error, Span: name.Span(), Message: diag.Textf("%q is not defined", name.Name)}
	defined := append(slices.Sorted(maps.Keys(c.names)), "True", "False", "None")
	statement, forgotten := usualImports[name.Name]
	switch i := diag.Nearest(name.Name, defined); {
	case forgotten && (!c.options.Simple || strings.Contains(statement, "flowfile")):
		problem.Hint = diag.Textf("add %s", statement)
		problem.Fixes = []diag.Fix{{Title: diag.Textf("Add %s", statement), Edits: []diag.Edit{{Text: statement + "\n"}}}}
	case name.Name == "pl" || ops.Lookup("ff", name.Name) != nil:
		code := strings.TrimSuffix("ff."+name.Name, ".pl")
		problem.Suggest(diag.Textf(code), code)
	case i >= 0:
		problem.Suggest(diag.Textf(defined[i]), defined[i])
	}
	c.Report(problem)
	return broken(name.Span())
}

// attribute evaluates `of.name`.
func (c *checker) attribute(of ops.Value, name *syntax.Name) ops.Value {
	span := c.span(name)
	within, what := namespace{self: of}, of.Describe()
	switch data := of.Data.(type) {
	case ops.Broken:
		return broken(span)
	case namespace:
		if member, ok := moduleMember(data, name.Name); ok {
			return ops.Value{Span: span, Data: member}
		}
		within, what = data, data.receiver
		if data.receiver == "ff" && ops.Lookup("ff", name.Name) == nil && ops.Lookup("cs", name.Name) != nil {
			within.receiver = "cs"
		}
	case function:
		if data.op == nil {
			return broken(span)
		}
		if data.receiver != "datetime" {
			return c.refuse(span, "not-called", diag.Textf("%s is a function, and has no %q", data.op.Title(), name.Name), "call it first: "+data.op.Title()+"(...)")
		}
		within = namespace{receiver: "clock"}
	case *ops.Frame:
		within.receiver = "frame"
	default:
		within.receiver = receiverOf(of, name.Name)
		if within.receiver == "expr" && slices.Contains([]string{"str", "dt", "list", "name", "struct"}, name.Name) {
			return ops.Value{Span: span, Data: namespace{receiver: name.Name, self: of}}
		}
	}
	op := ops.Lookup(within.receiver, name.Name)
	if op == nil {
		c.Report(ops.Unknown(within.receiver, what, name.Name, span))
		if within.receiver != "frame" && within.receiver != "group_by" {
			return broken(span)
		}
	}
	return ops.Value{Span: span, Data: function{op, name.Name, span, within}}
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
	if call, ok := value.Data.(*ops.Call); ok {
		if gives := call.Op.Gives; gives == "group_by" || gives == "when" || ops.Lookup(gives, method) != nil {
			return gives
		}
	}
	if value.IsExpr() {
		return "expr"
	}
	return ""
}
