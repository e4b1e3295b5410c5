package flowassist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/shared/openflow"
)

// Inputs wires those of a step's inputs that are not set. A model is asked only if a required one
// matches nothing by name and type, or if the user has said what they want.
func (s *Spot) Inputs(ctx context.Context) (Wiring, error) {
	var lines []string
	needsModel := s.request != ""
	for _, p := range s.parameters() {
		wanted := source{expression: p.Name, shape: shapeOfSchema(p.Schema), format: p.Schema.Get("format").Scalar(), about: "required"}
		match, matched := s.match(p)
		switch {
		case s.isSet(p):
			wanted.about = "already set"
		case matched:
			wanted.about = "gets " + match + " unless you set it"
		case !p.Required:
			wanted.about = "optional"
		default:
			needsModel = true
		}
		lines = append(lines, wanted.String())
	}
	if !needsModel || s.host.Ask == nil || lines == nil {
		return s.wire(ctx, s.inputWires(nil, false)...)
	}
	excerpts := append(s.scene(), agent.Excerpt{Title: "The step's parameters", Text: strings.Join(lines, "\n"), Cut: agent.KeepAll})
	if _, code := s.codeOf(s.step); code != "" {
		excerpts = append(excerpts, agent.Excerpt{Title: "The step's code", Text: code})
	}
	var wiring Wiring
	read := func(reply agent.Reply) (err error) {
		written := s.expressionsIn(reply.Bare())
		if len(written) == 0 {
			return errors.New("write a line `name: expression` for each parameter that you set")
		}
		wiring, err = s.wire(ctx, s.inputWires(written, true)...)
		return err
	}
	request := cmp.Or(s.request, s.Instructions, s.step.Summary, "Set the step's inputs.")
	err := s.host.Ask(ctx, Question{Name: "step-inputs", Excerpts: excerpts, Request: request, Read: read})
	return wiring, err
}

// parameters are those that the step's author sets. An agent or the engine gives the others.
func (s *Spot) parameters() (parameters []openflow.Parameter) {
	for _, section := range s.form.Sections {
		for _, field := range section.Fields {
			if len(field.Path) == 3 && field.Path[1] == "input_transforms" && field.Schema != "" {
				schema, _ := openflow.ParseYAML(field.Schema)
				if schema != nil && s.step.Type == openflow.Pipeline { // whose defaults and choices may be cells
					schema.Entries = slices.DeleteFunc(schema.Entries, func(e openflow.Entry) bool { return e.Key.Text != "type" })
				}
				parameters = append(parameters, openflow.Parameter{Name: field.Path[2], Required: field.Required, Schema: schema})
			}
		}
	}
	return parameters
}

func (s *Spot) isSet(p openflow.Parameter) bool {
	return slices.ContainsFunc(s.step.Inputs, func(input openflow.Input) bool {
		return input.Name == p.Name && input.Transform != nil && (input.Static != nil || input.Expr != nil || input.AI)
	})
}

// inputWires takes what a model wrote, then what matches. To be complete, it makes the other required parameters inputs of the workflow.
func (s *Spot) inputWires(written map[string]string, complete bool) []Wire {
	wires := []Wire{}
	for _, p := range s.parameters() {
		w := Wire{Name: p.Name, Expression: written[p.Name], path: []string{"value", "input_transforms", p.Name}, schema: p.Schema}
		if w.Expression == "" && !s.isSet(p) {
			if w.Expression, w.Matched = s.match(p); !w.Matched && p.Required && complete {
				w.Expression = member("flow_input", s.freeInput(p.Name))
			}
		}
		if w.Expression != "" {
			wires = append(wires, w)
		}
	}
	return wires
}

// freeInput avoids an input of the same name and another type.
func (s *Spot) freeInput(name string) string {
	if s.flow.Root.Get("schema", "properties", name) != nil {
		return fmt.Sprint(s.step.ID, "_", name)
	}
	return name
}

// expressionsIn reads the lines `name: expression` of the step's parameters, as they may stand in a Markdown list.
func (s *Spot) expressionsIn(text string) map[string]string {
	written, parameters := map[string]string{}, s.parameters()
	for line := range strings.Lines(text) {
		name, expression, _ := strings.Cut(unquoted(strings.TrimLeft(line, "-* \t")), ":")
		if name = strings.Trim(name, "`* "); slices.ContainsFunc(parameters, func(p openflow.Parameter) bool { return p.Name == name }) {
			written[name] = unquoted(expression)
		}
	}
	return written
}

// unquoted removes Markdown's backticks, but not those of a template literal.
func unquoted(text string) string {
	text = strings.TrimSpace(text)
	inner := strings.TrimSuffix(strings.TrimPrefix(text, "`"), "`")
	if len(inner) == len(text)-2 && !strings.Contains(inner, "`") && !strings.Contains(inner, "${") {
		return inner
	}
	return text
}
