package ops

import (
	"slices"

	"headrace/shared/plan"
)

// Frames returns the frames that a step reads: its receiver, then those among its arguments.
// A `...` or a mistake in the place of a frame leaves a nil.
func (c *Call) Frames() []*Frame {
	var frames []*Frame
	switch self := c.self.Data.(type) {
	case *Frame:
		frames = append(frames, self)
	case *Call:
		frames = self.Frames()
	case Broken:
		frames = append(frames, nil)
	}
	for i, param := range c.Op.Params() {
		if param.Kind != FrameParam && param.Kind != FramesParam {
			continue
		}
		items := c.args[i].Items()
		if dict, ok := c.args[i].Data.(Dict); ok {
			items = dict.values()
		}
		for _, item := range items {
			frame, _ := item.Data.(*Frame)
			frames = append(frames, frame)
		}
	}
	return frames
}

// Run carries out a bound step and returns its frames, or nil if their columns cannot be known.
func (c *Call) Run() []*Frame {
	inputs := c.Frames()
	if slices.ContainsFunc(inputs, func(f *Frame) bool { return f == nil || f.Node == nil }) {
		return nil
	}
	if len(inputs) > 0 {
		c.scope.frame, c.scope.step = inputs[0], c
	}
	var outputs []*Frame
	c.attempt(func() {
		for port, node := range c.nodes() {
			blocked := slices.ContainsFunc(inputs, func(f *Frame) bool { return f.Blocked })
			outputs = append(outputs, &Frame{Node: node, Blocked: blocked, origin: c, port: port})
		}
	})
	return outputs
}

// Unknowns returns the frames of a step whose columns cannot be known.
func (c *Call) Unknowns() []*Frame {
	frames := make([]*Frame, 1)
	if c.Op.Ports != nil {
		frames = make([]*Frame, max(1, c.Op.Ports(c)))
	}
	for port := range frames {
		frames[port] = &Frame{Blocked: true, origin: c, port: port}
	}
	return frames
}

func (c *Call) nodes() []*plan.Node {
	switch {
	case c.Op.Step != nil:
		return []*plan.Node{c.Op.Step(c)}
	case c.Op.Value != nil:
		nodes, _ := c.Op.Value(c).([]*plan.Node)
		return nodes
	default:
		return []*plan.Node{c.StepAs(c.Op.Means, nil)}
	}
}

// Compute returns the result of a bound operation that is neither a step nor an expression.
func (c *Call) Compute() any {
	var result any = Broken{}
	c.attempt(func() { result = c.Op.Value(c) })
	return result
}

// StepAs builds a frame from FlowFrame code over the step's parameters and the extra names,
// whose values are as in Value.Data; a *plan.Node is a frame and a *plan.Expr an expression.
func (c *Call) StepAs(code string, extra map[string]any) *plan.Node {
	frame, ok := c.expand(code, extra).Data.(*Frame)
	if !ok || frame.Node == nil {
		panic(bailout{})
	}
	return frame.Node
}

func (c *Call) expand(code string, extra map[string]any) Value {
	names := map[string]Value{Self: c.self}
	for i, param := range c.Op.Params() {
		if param.Name != Self {
			names[param.Name] = c.args[i]
		}
	}
	for name, fields := range c.fields {
		if name != Self && c.Op.Params()[c.Op.Param(name)].Kind == ExprsParam {
			names[name] = Value{names[name].Span, listOf(fields)}
		} else {
			names[name] = Value{fields[0].Span, fields[0]}
		}
	}
	for name, data := range extra {
		switch built := data.(type) {
		case *plan.Node:
			data = &Frame{Node: built, origin: c, port: -1}
		case *plan.Expr:
			data = Field{Expr: built, Name: name, Span: c.Span}
		case []Field:
			data = listOf(built)
		}
		names[name] = Value{c.Span, data}
	}
	return c.host.Expand(code, names, c.Span)
}

func listOf(fields []Field) List {
	list := make(List, len(fields))
	for i, field := range fields {
		list[i] = Value{field.Span, field}
	}
	return list
}
