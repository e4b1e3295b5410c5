package openflow

import (
	"encoding/json"
	"errors"
	"slices"
)

func (p *parser) agent(step *Step, f *fields) {
	step.Inputs, step.Parallel, step.Path = p.inputs(f), f.flag("parallel"), f.text("agent")
	f.accept("tag", "omit_output_from_conversation")
	if wiring := f.of("tool_inputs", Map); wiring != nil {
		step.ToolInputs = map[string][]Input{}
		for _, entry := range wiring.Entries {
			step.ToolInputs[entry.Key.Text] = p.transforms(entry.Value)
		}
	}
	step.Tools = step.wire(p.body(f, "tools"))
}

func (s *Step) wire(tools []*Step) []*Step {
	for _, tool := range tools {
		for _, input := range s.ToolInputs[tool.ID] {
			tool.Inputs = append(slices.DeleteFunc(tool.Inputs, func(own Input) bool { return own.Name == input.Name }), input)
		}
	}
	return tools
}

// SavedTools returns the tools in the value of the resource that an agent step names, wired as the step says.
func (s *Step) SavedTools(saved json.RawMessage) ([]*Step, error) {
	root, fault := ParseYAML(string(saved))
	if fault != nil || root.Kind != Map {
		return nil, errors.New("it must be an object with a provider and tools")
	}
	p := &parser{}
	tools := p.body(p.fields(root, "the agent"), "tools")
	if fault := FirstError(p.diagnostics); fault != nil {
		return nil, errors.New(fault.Message.String())
	}
	return s.wire(tools), nil
}
