package flowassist

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/hub"
	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// Write carries out the node's instructions: it writes a step's code and inputs, a loop's items, or a branch's condition.
func (s *Spot) Write(ctx context.Context) (change.Files, error) {
	if s.request = s.Instructions; s.request == "" {
		return nil, refuse("Say first what %s should do.", s.node)
	}
	var field []string
	switch isBranch := s.node != s.step.ID; {
	case isBranch && s.step.Type == openflow.BranchOne:
		field = []string{"expr"}
	case s.step.Type == openflow.ForLoop:
		field = iteratorPath()
	case s.step.Type == openflow.WhileLoop:
		field = []string{"stop_after_if", "expr"}
	case s.step.Type == openflow.RawScript:
		return s.writeCode(ctx)
	case isBranch || len(s.parameters()) == 0:
		return nil, refuse("%s has no code, input or condition to write.", s.node)
	}
	found, err := s.Suggest(ctx, field)
	if err != nil || len(found) == 0 {
		return s.files, err
	}
	return s.withoutUnread(found[0].Files)
}

// Use makes the step run a ready-made script, and wires its inputs.
func (s *Spot) Use(ctx context.Context, script hub.Script) (change.Files, error) {
	if s.node != s.step.ID || s.step.Type != openflow.RawScript && s.step.Type != openflow.Script {
		return nil, refuse("%s is not a script's step.", s.node)
	}
	edited, err := script.Become(s.checked.Workflow, s.step)
	if err != nil {
		return nil, err
	}
	files, err := edited.Files()
	if err != nil {
		return nil, err
	}
	next, err := s.with(ctx, files)
	if err != nil {
		return nil, refuse("%s cannot run here: %s", script.Path, err)
	}
	wiring, err := next.Inputs(ctx)
	if err != nil {
		return nil, err
	}
	return s.withoutUnread(wiring.Files)
}

// with returns the spot once its step has other code, without the inputs which that does not take.
func (s *Spot) with(ctx context.Context, files change.Files) (*Spot, error) {
	next, err := At(ctx, s.host, files, s.node, "")
	if err != nil {
		return nil, err
	}
	signature := next.facts.Signatures[s.node]
	parameters, _ := openflow.Parameters(signature.Schema)
	if signature.Error != "" {
		return nil, errors.New(signature.Error)
	} else if language, code := next.codeOf(next.step); s.host.IsLibrary(ctx, language, code) {
		return nil, errors.New("the code has no main function")
	}
	var spent []lang.SetField
	for _, input := range next.step.Inputs {
		if !slices.ContainsFunc(parameters, func(p openflow.Parameter) bool { return p.Name == input.Name }) {
			spent = append(spent, lang.SetField{Node: s.node, Path: []string{"value", "input_transforms", input.Name}})
		}
	}
	if spent == nil {
		return next, nil
	}
	edited, err := lang.EditWorkflow(lang.WorkflowEditRequest{Files: files, Set: spent})
	if err != nil {
		return nil, err
	}
	return s.with(ctx, edited.Files)
}

func (s *Spot) writeCode(ctx context.Context) (files change.Files, err error) {
	question := Question{
		Name: "step", Guides: []string{s.step.Language}, Excerpts: append(s.scene(), s.aftermath()...),
		Request: fmt.Sprintf("Write step %s, in the language %s: %s", s.node, s.step.Language, s.request),
	}
	if s.step.IsTrigger {
		question.Name, question.Guides = "step-trigger", append(question.Guides, "client")
	}
	if strings.TrimSpace(s.step.Content) != "" {
		title := "Its present code, which the request replaces where they differ"
		question.Excerpts = append(question.Excerpts, agent.Excerpt{Title: title, Text: s.step.Content, Cut: agent.KeepAll})
	}
	question.Read = func(reply agent.Reply) (err error) {
		files, err = s.readCode(ctx, reply)
		return err
	}
	if err := s.host.Ask(ctx, question); err != nil {
		return nil, err
	}
	return s.withoutUnread(files)
}

// readCode takes the first block as the code, and looks for the inputs in all the rest.
func (s *Spot) readCode(ctx context.Context, reply agent.Reply) (change.Files, error) {
	blocks, rest := reply.Blocks()
	if len(blocks) == 0 || strings.TrimSpace(blocks[0].Text) == "" {
		return nil, errors.New("it has no fenced block with the step's whole code")
	}
	for _, block := range blocks[1:] {
		rest += "\n" + block.Text
	}
	code := yamltext.Text(strings.TrimRight(blocks[0].Text, "\n") + "\n").JSON()
	edited, err := lang.EditWorkflow(lang.WorkflowEditRequest{Files: s.files, Set: []lang.SetField{{Node: s.node, Path: []string{"value", "content"}, Value: code}}})
	if err != nil {
		return nil, err
	}
	next, err := s.with(ctx, edited.Files)
	if err != nil {
		return nil, err
	}
	wiring, err := next.wire(ctx, next.inputWires(next.expressionsIn(rest), true)...)
	return wiring.Files, err
}
