package ops

import (
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Host is what operations need from the checker.
type Host interface {
	Report(diag.Diagnostic)
	// Expand evaluates FlowFrame code with the given names in scope, as if written at span.
	Expand(code string, names map[string]Value, span diag.Span) Value
	// Formula evaluates text in Flowfile's formula language.
	Formula(text Value) Value
	// Fact answers a need, or notes it and reports false.
	Fact(need plan.Need) (plan.Fact, bool)
	// Input declares a parameter of the pipeline and returns the value that it was given, if any.
	Input(param Parameter, span diag.Span) (any, bool)
	// LineOf returns where a line, from 1, of a text stands in the program, or else where the whole text does.
	LineOf(text Value, line int) diag.Span
	// Step returns the index of the step being checked.
	Step() int
}

// Call is one use of an operation, with its arguments.
//
// Its accessors take a parameter's name, and give the zero value for None. Its Fail
// methods do not return: they end the operation, and checking goes on elsewhere.
type Call struct {
	Op   *Op
	Span diag.Span // of the operation's name
	// Polars is set for a function reached through `import polars`, whose defaults differ a little.
	Polars      bool
	Description string
	// SetArgument returns the edit that gives a parameter of this call new code.
	SetArgument func(param, code string) diag.Edit

	host   Host
	self   Value
	args   []Value
	given  []bool
	size   int
	stamps []string // of the facts that it used
	scope  scope
	fields map[string][]Field // an expression's arguments, once they have met their frame
	result []*plan.Expr       // see Field.branches
}

// Arg returns an argument as it is. A `*rest` parameter gives a List and a `**rest` one a Dict, or None.
func (c *Call) Arg(name string) Value {
	if name == Self {
		return c.self
	}
	return c.args[c.Op.Param(name)]
}

// Given reports whether the program passed the argument, even as None.
func (c *Call) Given(name string) bool { return c.given[c.Op.Param(name)] }

// Has reports whether the argument, or its default, is something other than None.
func (c *Call) Has(name string) bool { return c.Arg(name).Data != nil }

func argument[T any](c *Call, name string) T {
	data, _ := c.Arg(name).Data.(T)
	return data
}

func arguments[T any](c *Call, name string) []T {
	var all []T
	for _, item := range c.Arg(name).Items() {
		data, _ := item.Data.(T)
		all = append(all, data)
	}
	return all
}

// Int returns an `int` argument.
func (c *Call) Int(name string) int64 { return argument[int64](c, name) }

// Float returns a `float` argument.
func (c *Call) Float(name string) float64 { return argument[float64](c, name) }

// Bool returns a `bool` argument.
func (c *Call) Bool(name string) bool { return argument[bool](c, name) }

// Text returns a `str` argument, or a choice.
func (c *Call) Text(name string) string { return argument[string](c, name) }

// Texts returns a `strs` argument.
func (c *Call) Texts(name string) []string { return arguments[string](c, name) }

// Type returns a `dtype` argument.
func (c *Call) Type(name string) types.Type { return argument[types.Type](c, name) }

// Frame returns a `frame` argument, or with Self the receiver.
func (c *Call) Frame(name string) *plan.Node { return argument[*Frame](c, name).Node }

// Input returns the frame that a step was called on.
func (c *Call) Input() *plan.Node { return c.scope.frame.Node }

// Dict returns an argument that must be a dict or None.
func (c *Call) Dict(name string) Dict {
	dict, ok := c.Arg(name).Data.(Dict)
	if !ok && c.Has(name) {
		c.Fail(name, "argument-type", "%s needs a dict for %q, not %s", c.Op.Title(), name, c.Arg(name).Describe())
	}
	return dict
}

// As returns the data of a value found inside an argument, which must be a T: "text", say, for a string.
func As[T any](c *Call, value Value, want string) T {
	data, ok := value.Data.(T)
	if !ok {
		c.FailAt(value.Span, "argument-type", "%s needs %s here, not %s", c.Op.Title(), want, value.Describe())
	}
	return data
}

// count returns an `int` argument that must be at least minimum.
func (c *Call) count(name string, minimum int64) int64 {
	if c.Int(name) < minimum {
		c.Fail(name, "argument-value", "%s needs %s of at least %s", c.Op.Title(), name, minimum)
	}
	return c.Int(name)
}

// flags returns a `bools` argument as one flag for each of n keys.
func (c *Call) flags(name string, n int) []bool {
	given, flags := arguments[bool](c, name), make([]bool, n)
	if len(given) != n && len(given) != 1 {
		c.Fail(name, "argument-value", "%s has %s values for %s keys", name, len(given), n)
	}
	for i := range flags {
		flags[i] = given[i%len(given)]
	}
	return flags
}

// bailout unwinds an operation that cannot go on.
type bailout struct{}

// attempt runs work and reports whether it came to its end.
func (*Call) attempt(work func()) (ok bool) {
	defer func() {
		if !ok {
			if cause := recover(); cause != (bailout{}) {
				panic(cause)
			}
		}
	}()
	work()
	return true
}

func (c *Call) report(code string, span diag.Span, message, hint diag.Text) {
	c.host.Report(diag.Diagnostic{Code: code, Severity: diag.Error, Span: span, Message: message, Hint: hint})
}

// Abort reports an error and ends the operation.
func (c *Call) Abort(problem diag.Diagnostic) {
	problem.Severity = diag.Error
	c.host.Report(problem)
	panic(bailout{})
}

// FailAt ends the operation with an error at span. The format is diag.Textf's.
func (c *Call) FailAt(span diag.Span, code, format string, args ...any) {
	c.Abort(diag.Diagnostic{Code: code, Span: span, Message: diag.Textf(format, args...)})
}

// Fail ends the operation with an error on an argument, or with Self on the operation's name.
func (c *Call) Fail(param, code, format string, args ...any) {
	c.FailAt(c.spanOf(param), code, format, args...)
}

// Unsupported ends the operation because Polars can do what it asks and Headrace cannot.
func (c *Call) Unsupported(param, format string, args ...any) {
	c.Fail(param, "unsupported", "%s is not supported", diag.Textf(format, args...))
}

func (c *Call) spanOf(param string) diag.Span {
	if param == Self {
		return c.Span
	}
	return c.Arg(param).Span
}
