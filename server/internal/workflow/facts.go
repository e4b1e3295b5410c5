package workflow

import (
	"context"
	"encoding/json"

	"headrace/shared/openflow"
)

// Signatures gives the JSON Schema of the arguments of a script, pipeline or tool; nil if it cannot be known.
// script is set for script steps. An error says why the step cannot run.
type Signatures func(ctx context.Context, step *openflow.Step, script Script, entry string) (json.RawMessage, error)

// Facts finds out what openflow.Check needs to know. It runs no script and no expression.
func (e *Engine) Facts(ctx context.Context, flow *openflow.Flow, library Library, signatures Signatures) (openflow.Facts, error) {
	facts := openflow.Facts{Signatures: map[string]openflow.Signature{}, SyntaxErrors: map[string]string{}}
	for _, expression := range flow.Expressions() {
		message, err := e.expressions.SyntaxError(ctx, expression.Code)
		if err != nil {
			return facts, err
		}
		if message != "" {
			facts.SyntaxErrors[expression.Code] = message
		}
	}
	for step := range flow.All() {
		if _, duplicate := facts.Signatures[step.ID]; duplicate {
			continue
		}
		schema, err := signature(ctx, flow, step, library, signatures)
		switch {
		case ctx.Err() != nil:
			return facts, context.Cause(ctx)
		case err != nil:
			facts.Signatures[step.ID] = openflow.Signature{Error: err.Error()}
		case schema != nil:
			facts.Signatures[step.ID] = openflow.Signature{Schema: schema}
		}
	}
	return facts, nil
}

func signature(ctx context.Context, flow *openflow.Flow, step *openflow.Step, library Library, signatures Signatures) (json.RawMessage, error) {
	switch {
	case !step.Complete():
		return nil, nil
	case step.Type == openflow.Subflow:
		files, err := library.Workflow(ctx, step.Path)
		subflow, _ := openflow.Parse(files)
		return subflow.Schema, err
	case !doesWork(step) || step.Type == openflow.Agent:
		return nil, nil
	}
	script, err := scriptOf(ctx, library, "", step)
	if err != nil {
		return nil, err
	}
	return signatures(ctx, step, script, entryOf(flow, step))
}

// Check parses a workflow and returns all of its diagnostics.
func (e *Engine) Check(ctx context.Context, files map[string]string, library Library, signatures Signatures) (*openflow.Flow, []openflow.Diagnostic, error) {
	flow, parsed := openflow.Parse(files)
	facts, err := e.Facts(ctx, flow, library, signatures)
	return flow, openflow.Merge(parsed, openflow.Check(flow, facts)), err
}
