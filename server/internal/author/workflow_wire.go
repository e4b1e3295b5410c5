package author

import (
	"slices"

	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
	"headrace/shared/syntax"
	"headrace/shared/yamltext"
)

// wire gives each unset parameter of the steps that an edit added or rewrote the workflow's input of that name,
// or else the result of the earlier step of that name. It lists what it did. Whatever it cannot do, the checker reports.
func wire(old *openflow.Flow, files change.Files, facts openflow.Facts) (wiredFiles change.Files, wired []string) {
	flow, _ := openflow.Parse(files)
	editor, err := flowedit.Open(files)
	if err != nil {
		return files, nil
	}
	inputs, _ := openflow.Parameters(flow.Schema)
	if len(inputs) == 0 && flow.Preprocessor == nil {
		if schema := impliedSchema(flow, facts); schema != nil {
			inputs, _ = openflow.Parameters([]byte(schema.JSON()))
			editor, err = editor.Set(flowedit.Top, []string{"schema"}, schema.JSON())
		}
	}
	var earlier, tools []string
	for step := range openflow.Walk(flow.Steps...) {
		parameters, _ := openflow.Parameters(facts.Signatures[step.ID].Schema)
		was := old.Step(step.ID)
		for _, p := range parameters {
			source := ""
			switch isSet := slices.ContainsFunc(step.Inputs, func(input openflow.Input) bool { return input.Name == p.Name }); {
			// An agent fills in its tools' inputs, and the user may have left a default on purpose.
			case isSet, slices.Contains(tools, step.ID), was != nil && !p.Required, !syntax.IsIdentifier(p.Name):
			case slices.ContainsFunc(inputs, func(input openflow.Parameter) bool { return input.Name == p.Name }):
				source = "flow_input." + p.Name
			case slices.Contains(earlier, p.Name):
				source = "results." + p.Name
			}
			if source != "" && err == nil {
				editor, err = editor.Set(step.ID, []string{"value", inputsKey, p.Name}, javascript(source).JSON())
				wired = append(wired, step.ID+"."+p.Name+" = "+source)
			}
		}
		earlier = append(earlier, step.ID)
		for _, tool := range step.Tools {
			tools = append(tools, tool.ID)
		}
	}
	if err == nil {
		wiredFiles, err = editor.Files()
	}
	if err != nil {
		return files, nil
	}
	return wiredFiles, wired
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
