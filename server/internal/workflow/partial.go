package workflow

import (
	"cmp"
	"maps"
	"slices"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// part returns what the run runs of a flow: all of it, or for a test one step or the steps up to one.
func (h *header) part(flow *openflow.Flow) (*openflow.Flow, error) {
	id := cmp.Or(h.Only, h.Until)
	if id == "" {
		return flow, nil
	}
	step := flow.Step(id)
	if step == nil {
		return nil, refuse(ErrInvalid, "the workflow has no step %q", id)
	}
	part := &openflow.Flow{Env: flow.Env, SameWorker: flow.SameWorker}
	if h.Only != "" || step == flow.Failure || step == flow.Preprocessor {
		part.Steps = []*openflow.Step{h.alone(*step)}
	} else {
		part.Preprocessor = flow.Preprocessor
		part.Steps = upTo(flow.Steps, id)
	}
	return part, nil
}

// alone returns a step without the options that would keep it from running now, or hold up its result.
func (h *header) alone(step openflow.Step) *openflow.Step {
	step.SkipIf, step.Mock, step.Retry, step.Suspend, step.Sleep, step.StopAfterAll = nil, nil, nil, nil, nil, nil
	step.CacheTTL, step.ContinueOnError = 0, false
	if !step.IsLoop() {
		step.StopAfter = nil
	}
	step.Inputs = slices.DeleteFunc(slices.Clone(step.Inputs), func(input openflow.Input) bool { return h.Inputs[input.Name] != nil })
	for _, name := range slices.Sorted(maps.Keys(h.Inputs)) {
		step.Inputs = append(step.Inputs, openflow.Input{Name: name, Transform: &openflow.Transform{Static: h.Inputs[name]}})
	}
	return &step
}

func holds(steps []*openflow.Step, id string) bool {
	for step := range openflow.Walk(steps...) {
		if step.ID == id {
			return true
		}
	}
	return false
}

// upTo cuts off what follows the step with this id, at every level.
func upTo(steps []*openflow.Step, id string) []*openflow.Step {
	at := slices.IndexFunc(steps, func(step *openflow.Step) bool { return holds([]*openflow.Step{step}, id) })
	if at < 0 {
		return steps
	}
	last := *steps[at]
	last.Suspend, last.Sleep = nil, nil
	if last.ID != id {
		last.Steps, last.Branches, last.CacheTTL = upTo(last.Steps, id), nil, 0
		for _, branch := range steps[at].Branches {
			cut := *branch
			cut.Steps = upTo(branch.Steps, id)
			if last.Branches = append(last.Branches, &cut); last.Type == openflow.BranchAll && holds(branch.Steps, id) {
				break
			}
		}
		if last.Type == openflow.WhileLoop { // what would end it may be cut off
			last.StopAfter, last.SkipFailures = &openflow.Stop{If: &openflow.Expr{Code: "true"}}, false
		}
	}
	return append(slices.Clone(steps[:at]), &last)
}

// pretend gives a test of one step the results that it was sent, as if their steps had run.
func (h *header) pretend(f *frame) {
	for id, result := range h.Results {
		f.known[id] = expr.JSON(string(result))
	}
	bodies := [][]*openflow.Step{f.flow.program.Steps}
	for step := range f.flow.program.All() {
		bodies = append(bodies, step.Bodies()...)
	}
	for _, steps := range bodies {
		if at := slices.IndexFunc(steps, func(step *openflow.Step) bool { return step.ID == h.Only }); at > 0 {
			f.previous = f.known[steps[at-1].ID]
		}
	}
}
