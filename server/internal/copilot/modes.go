package copilot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"headrace/shared/change"
	"headrace/shared/ops"
)

// feature is what sets one mode apart.
type feature struct {
	carryOut func(*work, context.Context) error
	// request stands in for one that the user did not type.
	request string
	// oneStep means that it is about exactly one step, and alone that it is not shown the chat.
	oneStep, alone bool
}

// features lacks Auto, which becomes one of them.
var features = map[Mode]feature{
	"":          {carryOut: (*work).build},
	SimpleBuild: {carryOut: (*work).build},
	Command:     {carryOut: (*work).build},
	Agent:       {carryOut: (*work).runAgent},
	Chat:        {carryOut: (*work).chat},
	Explain:     {carryOut: (*work).explainStep, request: "Explain this step.", oneStep: true, alone: true},
	Describe:    {carryOut: (*work).describe, request: "Describe this step.", oneStep: true, alone: true},
	Regenerate:  {carryOut: (*work).regenerate, request: "Rewrite this step's code so that it is correct and clear.", oneStep: true},
	Lineage:     {carryOut: (*work).lineage, request: "What do the latest runs show?"},
	Diagnose:    {carryOut: (*work).diagnose, request: "Why did this run fail?"},
	Document:    {carryOut: (*work).document, request: "Document this pipeline.", alone: true},
}

// check says what an order lacks for its mode.
func (o Order) check(pipeline *change.Pipeline) error {
	feature, known := features[o.Mode]
	switch {
	case !known && o.Mode != Auto:
		return fmt.Errorf("There is no mode %q.", o.Mode)
	case feature.oneStep && len(o.Steps) != 1:
		return fmt.Errorf("Select exactly one step to %s.", o.Mode)
	case feature.oneStep && pipeline.Step(o.Steps[0]) == nil:
		return fmt.Errorf("The pipeline has no step %q.", o.Steps[0])
	case o.Mode == Regenerate && !bearsCode(pipeline, o.Steps[0]):
		return errors.New("This step has no query or formula to regenerate.")
	case o.Mode == Describe && (o.Failure != nil || len(o.Images) > 0):
		return errors.New("A description is written from the code alone, so it takes no picture and no run.")
	case o.Mode == Diagnose && o.Failure == nil:
		return errors.New("Say which failed run to diagnose.")
	case o.Mode == Lineage && o.Runs == nil:
		return errors.New("There are no runs to ask about.")
	case o.Mode == Document && len(pipeline.Graph.Nodes) == 0:
		return errors.New("The pipeline has no step to document yet.")
	}
	return CheckRequest(o.Request)
}

// bearsCode is true of a query, and of any step that works on a frame without saving it.
func bearsCode(pipeline *change.Pipeline, id string) bool {
	step := pipeline.Step(id)
	var effects []ops.Effect
	for _, call := range step.Calls {
		effects = append(effects, call.Effect())
	}
	return slices.Contains(effects, ops.RunsCode) || len(step.Inputs) > 0 && !slices.Contains(effects, ops.Writes)
}
