package flowassist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/lang"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// Wiring is an edit that has passed the checker.
type Wiring struct {
	Wires     []Wire          `json:"wires"`
	NewInputs []string        `json:"new_inputs,omitempty" doc:"Those that it adds to the workflow."`
	Set       []lang.SetField `json:"set" doc:"What workflow_edit takes to make it."`
	// Files are the workflow's with the edit made.
	Files change.Files `json:"-"`
}

// Wire is the expression for one field.
type Wire struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
	Matched    bool   `json:"matched,omitempty" doc:"It was found by name and type, with no model."`

	path []string
	// bare is set for a field that holds JavaScript alone, and never a constant.
	bare bool
	// schema says what the field takes, if that is known.
	schema *openflow.Node
}

func (w Wire) json() string {
	quoted := yamltext.Text(w.Expression).JSON()
	switch {
	case w.bare:
		return quoted
	case json.Valid([]byte(w.Expression)):
		return `{"type":"static","value":` + w.Expression + "}"
	}
	return `{"type":"javascript","expr":` + quoted + "}"
}

// wire makes the edit that gives fields their expressions, and the workflow the inputs that those newly read.
func (s *Spot) wire(ctx context.Context, wires ...Wire) (Wiring, error) {
	wiring := Wiring{Wires: wires}
	for _, w := range wires {
		if err := errors.Join(s.misreading(w), s.declare(&wiring, w)); err != nil {
			return Wiring{}, fmt.Errorf("%s: %w", w.Name, err)
		}
		wiring.Set = append(wiring.Set, lang.SetField{Node: s.node, Path: w.path, Value: w.json()})
	}
	if wiring.Files = s.files; len(wires) == 0 {
		return wiring, nil
	}
	edited, err := lang.EditWorkflow(lang.WorkflowEditRequest{Files: s.files, Set: wiring.Set})
	if err != nil {
		return Wiring{}, err
	}
	wiring.Files = edited.Files
	return wiring, s.newProblems(ctx, wiring.Files)
}

// declare adds the inputs that a wire passes on whole, or that the user has named. Any other is made up.
func (s *Spot) declare(wiring *Wiring, w Wire) error {
	for _, reference := range (&openflow.Expr{Code: w.Expression}).References() {
		name := reference.Member
		if reference.Name != "flow_input" || slices.Contains([]string{"", "iter", "iter_parent"}, name) || s.flow.Preprocessor != nil ||
			s.flow.Root.Get("schema", "properties", name) != nil || slices.Contains(wiring.NewInputs, name) {
			continue
		}
		schema := `{"type":"string"}`
		switch {
		case w.Expression == member("flow_input", name) && w.schema != nil:
			schema = string(w.schema.JSON())
		case w.bare && !strings.Contains(plainName(s.request), plainName(name)):
			return fmt.Errorf("the workflow has no input %q", name)
		case w.bare:
			schema = "{}"
		}
		wiring.NewInputs = append(wiring.NewInputs, name)
		listed, _ := json.Marshal(append(schemaNames(s.flow, "required"), wiring.NewInputs...))
		wiring.Set = append(wiring.Set,
			lang.SetField{Path: []string{"schema", "type"}, Value: `"object"`},
			lang.SetField{Path: []string{"schema", "properties", name}, Value: schema},
			lang.SetField{Path: []string{"schema", "required"}, Value: string(listed)})
	}
	return nil
}

// misreading holds an expression against the shapes that are known, which the checker does not have.
func (s *Spot) misreading(w Wire) error {
	for _, one := range s.sources {
		for _, rest := range one.usesIn(w.Expression) {
			shape, unread := follow(one.shape, rest)
			read := one.expression + strings.TrimSuffix(rest, unread)
			name, after := firstMember(unread)
			if w.Expression == read && !fits(shape, shapeOfSchema(w.schema)) {
				return fmt.Errorf("%s is %s, but this takes %s", read, shape, shapeOfSchema(w.schema))
			}
			if name == "" || strings.HasPrefix(after, "(") {
				continue
			}
			// A member that the code spells may be one that only some results have.
			spelled := slices.ContainsFunc(slices.Collect(s.flow.All()), func(step *openflow.Step) bool {
				_, code := s.codeOf(step)
				return step != s.step && strings.Contains(code, name)
			})
			if isOnly(shape, "object") && shape.Others == nil && !spelled || isOnly(shape, "array") && name != "length" {
				return fmt.Errorf("%s has no member %q; it is %s", read, name, shape)
			}
		}
	}
	return nil
}

// newProblems reports what the checker finds in an edit that it did not before.
func (s *Spot) newProblems(ctx context.Context, files change.Files) error {
	facts, err := s.host.Facts(ctx, files)
	if err != nil {
		return err
	}
	var problems []error
	for _, found := range flowedit.Check(files, facts).Diagnostics {
		old := slices.ContainsFunc(s.checked.Diagnostics, func(d openflow.Diagnostic) bool {
			return d.Step == found.Step && d.Message.String() == found.Message.String()
		})
		// Declaring a first input brings warnings about those that other steps read, which are not this edit's fault.
		if !old && found.Code != "unknown-input" {
			problems = append(problems, errors.New(strings.TrimSuffix(found.Message.String()+"; "+found.Hint.String(), "; ")))
		}
	}
	return errors.Join(problems...)
}
