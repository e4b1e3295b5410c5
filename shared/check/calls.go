package check

import (
	"math"
	"slices"
	"strconv"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// grouping is the first call of a step such as group_by().agg(), waiting for its second.
type grouping struct {
	call  Call
	start int
	bound bool
}

// call evaluates a call and returns its value's data.
func (c *checker) call(expr *syntax.Call) any {
	callee := c.callee(expr.Func)
	printing := c.printing
	if f, ok := callee.Data.(function); ok && f.op != nil && (f.op.IsStep() || f.op.Gives == "group_by") {
		c.printing = false // a step may become the result, so nothing in it is passed over
	}
	arguments, origins := c.arguments(expr)
	c.printing = printing
	switch data := callee.Data.(type) {
	case function:
		if c.printing && data.op != nil && data.op.IsPython() && printed(arguments) != nil {
			return ops.Broken{}
		}
		return c.invoke(data, expr, arguments, origins)
	case types.Type:
		return c.callType(data, callee.Span, expr, arguments)
	case printer:
		return printed(arguments)
	case ops.Broken:
		if c.expanded == nil {
			c.noteUnknownCall(expr, arguments, origins)
		}
		return data
	default:
		return c.errorf(callee.Span, "not-callable", "%s cannot be called", callee.Describe()).Data
	}
}

// callee is eval, except that a frame's method on a `...` or an unknown name still makes a step.
func (c *checker) callee(expr syntax.Expr) ops.Value {
	attr, ok := expr.(*syntax.Attr)
	if !ok {
		return c.eval(expr)
	}
	of := c.eval(attr.Of)
	if op := ops.Lookup("frame", attr.Name.Name); of.Data == (ops.Broken{}) && op != nil && c.standsForFrame(attr.Of, attr.Name.Name) {
		return ops.Value{Data: function{op, attr.Name.Name, c.span(attr.Name), namespace{self: of}}}
	}
	return c.attribute(of, attr.Name)
}

func (c *checker) standsForFrame(expr syntax.Expr, method string) bool {
	switch expr := expr.(type) {
	case *syntax.Paren:
		return c.standsForFrame(expr.Inner, method)
	case *syntax.Ellipsis:
		return true
	case *syntax.Name:
		return c.nesting == 0 && expr.Name != "ff" && expr.Name != "pl"
	default:
		return c.nesting == 0 && ops.Lookup("expr", method) == nil
	}
}

// arguments evaluates a call's arguments. Origins gives the index in expr.Args that each came from.
func (c *checker) arguments(expr *syntax.Call) (arguments []ops.Argument, origins []int) {
	c.nesting++
	defer func() { c.nesting-- }()
	for i, arg := range expr.Args {
		stars, _ := arg.Value.(*syntax.Unary)
		switch {
		case arg.Name != nil:
			arguments = append(arguments, ops.Argument{Keyword: arg.Name.Name, KeywordSpan: c.span(arg.Name), Value: c.operand(arg.Value)})
		case stars != nil && stars.Op == "**":
			for _, entry := range c.spreadDict(stars) {
				keyword, isText := entry.Key.Data.(string)
				if (!isText || keyword == "") && !entry.Key.IsBroken() {
					entry.Value = c.errorf(entry.Key.Span, "type", "** needs names as keys, not %s", entry.Key.Describe())
				}
				arguments = append(arguments, ops.Argument{Keyword: keyword, KeywordSpan: entry.Key.Span, Value: entry.Value})
			}
		default:
			for _, value := range c.spread(arg.Value) {
				arguments = append(arguments, ops.Argument{Value: value})
			}
		}
		for len(origins) < len(arguments) {
			origins = append(origins, i)
		}
	}
	return arguments, origins
}

// callType evaluates ff.List(ff.Int64), ff.Int64() and float("nan").
func (c *checker) callType(t types.Type, span diag.Span, expr *syntax.Call, arguments []ops.Argument) any {
	if op := ops.Lookup("type", string(t.Kind)); op != nil {
		return c.invoke(function{op: op, span: span}, expr, arguments, nil)
	}
	if len(arguments) == 0 {
		return t
	}
	value := arguments[0].Value
	switch {
	case value.IsBroken():
		return value.Data
	case c.printing && !value.IsPlain():
		return ops.Broken{}
	case value.IsPlain() && t.Is(types.String):
		return ops.PythonText(value.Data)
	case value.IsPlain() && t.Is(types.Float64, types.Int64):
		number, err := strconv.ParseFloat(ops.PythonText(value.Data), 64)
		if err == nil && t.IsFloat() {
			return number
		} else if err == nil && math.Abs(number) < 1<<53 {
			return int64(number)
		}
	}
	return c.refuse(span, "type", diag.Textf("%s cannot be made from %s", t, value.Describe()), "to convert a column write .cast(ff."+t.Name()+")").Data
}

func (c *checker) invoke(callee function, expr *syntax.Call, arguments []ops.Argument, origins []int) any {
	written := Call{Op: callee.op, Syntax: expr, Params: make([]string, len(expr.Args))}
	if callee.op == nil {
		return c.step(callee, written, &ops.Call{Op: &ops.Op{}}, false)
	}
	call := &ops.Call{Op: callee.op, Span: callee.span, Polars: callee.polars}
	bound := call.Bind(c, callee.self, arguments)
	if c.expanded == nil || callee.op.Receiver() == "formula" {
		c.Operations = append(c.Operations, Operation{callee.op, callee.span})
	}
	if c.expanded == nil {
		for i, origin := range origins {
			written.Params[origin] = arguments[i].Param
		}
		call.SetArgument = written.Set
		c.noteTable(written, arguments)
		bound = c.allowed(callee) && bound
	}
	switch {
	case callee.op.Gives == "group_by":
		c.groupings[call] = grouping{written, callee.span.Start, bound}
		return call
	case callee.op.IsStep():
		return c.step(callee, written, call, bound)
	case !bound:
		return ops.Broken{}
	case callee.op.Value != nil:
		return c.compute(call)
	default:
		return call
	}
}

func (c *checker) allowed(callee function) bool {
	if !c.options.Simple || callee.op.Effect == ops.Pure {
		return true
	}
	c.refuse(callee.span, "not-in-simple", diag.Textf("%s %s, which Simple build does not allow", callee.name, callee.op.Effect),
		"use only steps that transform frames, and end by assigning the result to a variable")
	return false
}

// step records a call that yields frames, and returns the frame or a list of them.
func (c *checker) step(callee function, written Call, call *ops.Call, bound bool) any {
	step := &Step{Index: len(c.Steps), Op: callee.name, Calls: []Call{written}, Stmt: c.stmt, Description: call.Description}
	step.Span = diag.Span{Start: callee.span.Start, End: written.Syntax.Span().End}
	inputs := []*ops.Frame{nil}
	if callee.op != nil {
		step.Op, inputs = callee.op.Method(), call.Frames()
	} else if frame, ok := callee.self.Data.(*ops.Frame); ok {
		inputs[0] = frame
	}
	if first, ok := callee.self.Data.(*ops.Call); ok {
		waiting := c.groupings[first]
		step.Op, step.Calls, step.Span.Start = first.Op.Method()+"."+step.Op, []Call{waiting.call, written}, waiting.start
		step.Description += first.Description
		inputs, bound = first.Frames(), bound && waiting.bound
	} else if callee.self.Data == nil {
		step.Span.Start = written.Syntax.Span().Start
	}
	if c.expanded == nil {
		c.Steps = append(c.Steps, step)
	}

	var outputs []*ops.Frame
	errors := c.errors
	if bound {
		outputs = call.Run()
	}
	if outputs == nil {
		outputs = call.Unknowns()
	}
	values := make(ops.List, len(outputs))
	for port, output := range outputs {
		output.Blocked = output.Blocked || c.errors > errors
		values[port] = ops.Value{Span: callee.span, Data: output}
		step.Outputs = append(step.Outputs, describe(step, port, output))
		c.frames[output] = step.Outputs[port]
	}
	for _, input := range inputs {
		step.Inputs = append(step.Inputs, c.frames[input])
	}
	if callee.op == nil || callee.op.Ports == nil {
		return values[0].Data
	}
	return values
}

func describe(step *Step, port int, frame *ops.Frame) *Frame {
	described := &Frame{Step: step, Port: port, Schema: types.Schema{Open: true}}
	if frame.Node != nil {
		described.Schema = frame.Node.Schema()
	}
	if !frame.Blocked {
		described.Node = frame.Node
	}
	return described
}

func isPrint(expr syntax.Expr) bool {
	call, ok := expr.(*syntax.Call)
	if !ok {
		return false
	}
	name, ok := call.Func.(*syntax.Name)
	return ok && name.Name == "print"
}

// Set returns the edit that gives a parameter of the call new code.
func (c Call) Set(param, code string) diag.Edit {
	if i := slices.Index(c.Params, param); i >= 0 {
		return diag.Edit{Span: c.Syntax.Args[i].Value.Span(), Text: code}
	}
	end, separator := c.Syntax.Open+1, ""
	if n := len(c.Syntax.Args); n > 0 {
		end, separator = c.Syntax.Args[n-1].Value.Span().End, ", "
	}
	return diag.Edit{Span: diag.Span{Start: end, End: end}, Text: separator + param + "=" + code}
}
