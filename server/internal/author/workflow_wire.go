package author

import (
	"slices"

	"headrace/server/internal/flowassist"
	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// wire gives each unset parameter of the steps that an edit added or rewrote what matches it by name and type.
// It lists what it did. Whatever it cannot do, the checker reports.
func wire(old *openflow.Flow, files change.Files, facts openflow.Facts) (wiredFiles change.Files, wired []string) {
	flow, _ := openflow.Parse(files)
	var set []lang.SetField
	if inputs, _ := openflow.Parameters(flow.Schema); len(inputs) == 0 && flow.Preprocessor == nil {
		if schema := impliedSchema(flow, facts); schema != nil {
			files = withFields(files, lang.SetField{Path: []string{"schema"}, Value: schema.JSON()})
		}
	}
	var tools []string
	match := flowassist.Matcher(files, facts)
	for step := range openflow.Walk(flow.Steps...) {
		parameters, _ := openflow.Parameters(facts.Signatures[step.ID].Schema)
		for _, p := range parameters {
			isSet := slices.ContainsFunc(step.Inputs, func(input openflow.Input) bool { return input.Name == p.Name })
			// An agent fills in its tools' inputs, and the user may have left a default on purpose.
			if isSet || slices.Contains(tools, step.ID) || old.Step(step.ID) != nil && !p.Required {
				continue
			}
			if source, found := match(step.ID, p); found {
				set = append(set, lang.SetField{Node: step.ID, Path: []string{"value", inputsKey, p.Name}, Value: javascript(source).JSON()})
				wired = append(wired, step.ID+"."+p.Name+" = "+source)
			}
		}
		for _, tool := range step.Tools {
			tools = append(tools, tool.ID)
		}
	}
	return withFields(files, set...), wired
}

// withFields leaves the files as they are if the fields cannot be set.
func withFields(files change.Files, set ...lang.SetField) change.Files {
	if response, err := lang.EditWorkflow(lang.WorkflowEditRequest{Files: files, Set: set}); err == nil && len(set) > 0 {
		return response.Files
	}
	return files
}

// impliedSchema declares the inputs that expressions read, each as the parameter that it is passed to. It is nil if there are none.
func impliedSchema(flow *openflow.Flow, facts openflow.Facts) *node {
	properties := mapping()
	for _, expression := range flow.Expressions() {
		for _, reference := range expression.References() {
			if name := reference.Member; reference.Name == "flow_input" && !slices.Contains([]string{"", "iter", "iter_parent"}, name) {
				properties = with(properties, name, mapping())
			}
		}
	}
	for step := range flow.All() {
		signature, _ := yamltext.FromJSON(string(facts.Signatures[step.ID].Schema))
		for _, input := range step.Inputs {
			for _, property := range properties.Members() {
				if parameter := signature.Get("properties", input.Name); parameter != nil && input.Expr != nil && input.Expr.Code == "flow_input."+property.Key {
					if step.Type == openflow.Pipeline { // whose defaults and choices may be cells
						parameter = with(mapping(), "type", parameter.Get("type"))
					}
					properties = with(properties, property.Key, parameter)
				}
			}
		}
	}
	if len(properties.Members()) == 0 {
		return nil
	}
	return withSchema(mapping(), with(mapping(), "properties", properties)).Get("schema")
}
