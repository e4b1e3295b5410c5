package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// NewStep describes a step to add.
type NewStep struct {
	// Op is an operation's name, such as "frame.filter", or for a step of two calls its node's, such as "group_by.agg".
	Op string
	// Input is its first input. Before, instead, puts it on the edge that ends there.
	Input     *graph.Port
	Before    *Slot
	Arguments []plan.Remedy
}

// AddStep returns the files with a step added, and that step's id. What it needs and is
// not given is `...`. A step after the result becomes the result, unless it is a writer.
func (p *Pipeline) AddStep(step NewStep) (Files, string, error) {
	calls := callsOf(step.Op)
	if calls == nil {
		return nil, "", fmt.Errorf("there is no step %q", step.Op)
	}
	e, consumer, input, err := p.editAround(step)
	if err != nil {
		return nil, "", err
	}
	d := e.writeStep(calls, input, step.Arguments)
	if (input != nil || consumer != nil) && !takesInput(calls[0]) {
		return nil, "", fmt.Errorf("%s takes no input, so it can only start a pipeline", calls[0].Method())
	}
	if err := e.setArguments(d, calls, step.Arguments); err != nil {
		return nil, "", err
	}
	if consumer != nil {
		err = e.placeOnEdge(d, input, consumer, step.Before.Slot)
	} else {
		e.place(d, input)
	}
	if err == nil && calls[0].Ports != nil {
		err = e.fitOutputs(d)
	}
	if err != nil {
		return nil, "", err
	}
	edited, out, err := e.pipeline.commit(e.document)
	if err != nil {
		return nil, "", err
	}
	added := out.step(edited.Program, d)
	if added == nil {
		return nil, "", errors.New("the step cannot be added until the mistakes in the code are mended")
	}
	return edited.Files(), edited.Graph.Nodes[added.Index].ID, nil
}

// AddReader is AddStep for a step that reads a file.
func (p *Pipeline) AddReader(file, format string, arguments []plan.Remedy) (Files, string, error) {
	if !slices.Contains([]string{plan.CSV, plan.Parquet, plan.Excel, plan.JSON, plan.NDJSON}, format) {
		return nil, "", fmt.Errorf("no step reads the format %q", format)
	}
	source := plan.Remedy{Param: sourceParam, Code: diag.Text{{Text: syntax.Quote(file)}}}
	return p.AddStep(NewStep{Op: "ff.read_" + format, Arguments: append([]plan.Remedy{source}, arguments...)})
}

// callsOf returns the operations of the step that a name stands for, or nil.
func callsOf(name string) []*ops.Op {
	first, second, _ := strings.Cut(name, ".")
	if grouping := ops.Lookup("frame", first); grouping != nil && grouping.Gives == "group_by" {
		if op := ops.Lookup("group_by", second); op != nil {
			return []*ops.Op{grouping, op}
		}
	} else if op := ops.Lookup(first, second); op != nil && op.IsStep() {
		return []*ops.Op{op}
	}
	return nil
}

func takesInput(op *ops.Op) bool {
	return op.Receiver() == "frame" || slices.ContainsFunc(op.Params(), func(p ops.Param) bool { return p.Kind == ops.FramesParam })
}

// editAround starts the edit, and finds what is to read a new step and what that is to read. Either may be nil.
func (p *Pipeline) editAround(step NewStep) (e *editor, consumer *definition, input *variable, err error) {
	if step.Before == nil {
		if e = p.edit(); step.Input != nil {
			input, err = e.output(*step.Input)
		}
		return e, nil, input, err
	}
	if e, consumer, err = p.editStep(step.Before.Node); err != nil {
		return nil, nil, nil, err
	}
	if slot := step.Before.Slot; slot >= 0 && slot < len(consumer.step.Inputs) && consumer.step.Inputs[slot] != nil {
		input = e.holder(consumer.step.Inputs[slot])
	}
	return e, consumer, input, nil
}

// fitOutputs gives a step that yields a list of frames one name for each. What read a frame that it no longer yields gets `...`.
func (e *editor) fitOutputs(d *definition) error {
	if len(d.vars) == 1 {
		d.head = nameHole + ", = "
	}
	out, err := e.render()
	if err != nil {
		return err
	}
	step := out.step(check.Check(out.String(), e.pipeline.options), d)
	if step == nil {
		return nil
	}
	for names := e.names(); len(d.vars) < len(step.Outputs); {
		name := "failed"
		if step.Op != "filter_split" {
			name = "part"
		}
		d.vars = append(d.vars, &variable{name: names.fresh(name), definition: d, isFrame: true})
	}
	// While a setting is half made, the names stay, and so does all that reads them.
	if len(d.vars) == len(step.Outputs) || slices.ContainsFunc(d.chunks, func(c chunk) bool { return c.isArgument() && c.pieces[0].text == c.keyword+"..." }) {
		return nil
	}
	for _, gone := range d.vars[len(step.Outputs):] {
		if e.result == gone {
			e.result = d.vars[0]
		}
		e.redirect(gone, nil, nil)
	}
	if d.vars = d.vars[:len(step.Outputs)]; len(d.vars) == 1 {
		d.head = nameHole + ", = "
	}
	return nil
}
