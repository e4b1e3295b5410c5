package check

import (
	"maps"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// namespace is a module, or a part of an expression such as `.str`.
type namespace struct {
	receiver string // of its operations
	self     ops.Value
	polars   bool
}

// Describe names the namespace in a message.
func (n namespace) Describe() string {
	switch {
	case n.self.Data != nil:
		return "." + n.receiver
	case n.polars:
		return "polars"
	case n.receiver == "cs":
		return "selectors"
	default:
		return n.receiver
	}
}

// function is an operation that has not been called yet.
type function struct {
	op   *ops.Op
	name string // as written
	span diag.Span
	namespace
}

// Describe names the function in a message.
func (f function) Describe() string { return f.name }

// printer is Python's print, which passes a frame through so that pasted code runs.
type printer struct{}

var modules = map[string]namespace{
	"flowfile": {receiver: "ff"}, "flowfile_frame": {receiver: "ff"}, "flowfile.selectors": {receiver: "cs"},
	"polars": {receiver: "ff", polars: true}, "polars.selectors": {receiver: "cs"}, "datetime": {receiver: "datetime"},
	"decimal": {receiver: "decimal"},
}

// usualImports is how the names that people forget to import are imported.
var usualImports = map[string]string{
	"ff": "import flowfile as ff", "pl": "import polars as pl", "cs": "import polars.selectors as cs",
	"col": "from flowfile import col", "lit": "from flowfile import lit", "when": "from flowfile import when",
	"date": "from datetime import date", "datetime": "from datetime import datetime", "timedelta": "from datetime import timedelta",
	"Decimal": "from decimal import Decimal",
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
		if module, ok := value.(namespace); ok && module.receiver == "ff" {
			c.alias = name
		}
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
			"the modules are flowfile, polars, polars.selectors, datetime and decimal").Data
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
	if op := ops.Lookup("python", name.Name); op != nil {
		return ops.Value{Span: name.Span(), Data: function{op: op, name: name.Name, span: name.Span()}}
	}
	if c.printing && (name.Name == "type" || name.Name == "repr") {
		return broken(name.Span())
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
