package suggest

import (
	"errors"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/form"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// NextStep is a filled-in step that could follow an output.
type NextStep struct {
	Title string `json:"title"`
	// Code is the step's calls, to be read.
	Code string `json:"code"`
	// Op is as a node has it, such as "filter" or "group_by.agg".
	Op        string        `json:"op"`
	Arguments []plan.Remedy `json:"arguments"`
	// With is the step's second input. File, instead, is read to be that.
	With *graph.Port `json:"with,omitempty"`
	File *KnownFile  `json:"file,omitempty"`
}

// KnownFile is a data file that a pipeline could read.
type KnownFile struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// Columns are left out if they are not known. Arguments are those that its reader should be given.
	Columns   []types.Column `json:"columns,omitempty"`
	Arguments []plan.Remedy  `json:"arguments,omitempty"`
}

// Output is a frame that steps are wanted after.
type Output struct {
	Frame    *check.Frame
	pipeline *change.Pipeline
}

// OutputAt finds an output of a step.
func OutputAt(pipeline *change.Pipeline, port graph.Port) (Output, error) {
	step := pipeline.Step(port.Node)
	if step == nil || port.Port < 0 || port.Port >= len(step.Outputs) {
		return Output{}, errors.New("the pipeline has no such output")
	}
	return Output{step.Outputs[port.Port], pipeline}, nil
}

func (o Output) portOf(frame *check.Frame) graph.Port {
	return graph.Port{Node: o.pipeline.Graph.Nodes[frame.Step.Index].ID, Port: frame.Port}
}

// Vet makes a NextStep of a model's expression, in which frames have the given names. It must be one
// step on the output that passes the checker, and that reads no file, writes none and runs no code.
func (o Output) Vet(title, code string, frames map[string]*check.Frame) (NextStep, bool) {
	return o.read(title, code, frames, check.Options{Simple: true})
}

func (o Output) read(title, code string, frames map[string]*check.Frame, options check.Options) (NextStep, bool) {
	step := accepted(code, frames, options)
	if step == nil || step.Calls[0].Op.Receiver() != "frame" || step.Inputs[0] != o.Frame {
		return NextStep{}, false
	}
	text, inputs := trial+code, 1
	next := NextStep{Title: title, Code: step.Span.Of(text), Op: step.Op, Arguments: []plan.Remedy{}}
	for n, call := range step.Calls {
		prefix := ""
		if n > 0 {
			prefix = call.Op.Method() + "."
		}
		for i, arg := range call.Syntax.Args {
			at := call.Op.Param(call.Params[i])
			if at < 0 {
				continue
			}
			param, span := call.Op.Params()[at], arg.Value.Span()
			if param.Kind == ops.FrameParam {
				inputs++
				continue
			}
			if param.Keywords && arg.Name != nil {
				span.Start = arg.Name.Start
			}
			next.add(prefix+param.Name, span.Of(text))
		}
	}
	if inputs != len(step.Inputs) || slices.Contains(step.Inputs, nil) {
		return NextStep{}, false
	}
	if inputs > 1 && step.Inputs[1].Step != nil {
		next.With = new(o.portOf(step.Inputs[1]))
	}
	return next, true
}

// add gives a parameter its argument, or one more if it takes any number.
func (s *NextStep) add(param, code string) {
	if i := slices.IndexFunc(s.Arguments, func(a plan.Remedy) bool { return a.Param == param }); i >= 0 {
		s.Arguments[i].Code[0].Text += ", " + code
	} else {
		s.Arguments = append(s.Arguments, plan.Remedy{Param: param, Code: diag.Text{{Text: code}}})
	}
}

// Same reports whether two steps are spelled alike, but for spaces and kinds of quote.
func (s NextStep) Same(other NextStep) bool { return SameCode(s.Code, other.Code) }

// SameCode reports whether two pieces of code differ only in spaces and kinds of quote.
func SameCode(a, b string) bool {
	return slices.EqualFunc(syntax.Tokens(a), syntax.Tokens(b), func(x, y syntax.Token) bool { return x.Kind == y.Kind && x.Text == y.Text })
}

// Take returns the files with a step added after an output, and the ids of what was added, that step's last.
func Take(pipeline *change.Pipeline, after graph.Port, next NextStep) (files change.Files, added []string, err error) {
	var id string
	with := next.With
	if next.File != nil {
		if files, id, err = pipeline.AddReader(next.File.Path, next.File.Format, next.File.Arguments); err != nil {
			return nil, nil, err
		}
		pipeline, with, added = pipeline.Edited(files), &graph.Port{Node: id}, []string{id}
	}
	step, module := change.NewStep{Op: next.Op, Input: &after}, form.ModuleName(pipeline.Program.File)
	if !strings.Contains(step.Op, ".") {
		step.Op = "frame." + step.Op
	}
	for _, argument := range next.Arguments {
		step.Arguments = append(step.Arguments, plan.Remedy{Param: argument.Param, Code: diag.Text{{Text: respell(argument.Code.String(), module)}}})
	}
	if files, id, err = pipeline.AddStep(step); err == nil && with != nil {
		files, err = pipeline.Edited(files).Connect(*with, change.Slot{Node: id, Slot: 1})
	}
	return files, append(added, id), err
}
