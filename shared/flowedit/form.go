package flowedit

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// FlowForm holds the settings of a step, a branch or the workflow.
type FlowForm struct {
	Sections []FlowSection `json:"sections"`
	// Readable lists what its expressions may read.
	Readable []Readable `json:"readable"`
}

// FlowSection is a group of fields.
type FlowSection struct {
	Title string `json:"title"`
	// Optional marks options that most steps do without, and InUse those of them that have a value.
	Optional bool        `json:"optional,omitempty"`
	InUse    bool        `json:"in_use,omitempty"`
	Fields   []FlowField `json:"fields"`
}

// FlowField is one setting.
type FlowField struct {
	// Path is what Set takes to change it.
	Path  []string `json:"path"`
	Label string   `json:"label"`
	Help  string   `json:"help,omitempty"`
	// Kind is "value" for a constant that Schema describes, and "transform" for such a constant or an
	// expression. A "schema" is a JSON Schema. The last four name something in the workspace.
	Kind   string `json:"kind" enum:"value,transform,expression,code,language,schema,script,flow,pipeline,tool"`
	Schema string `json:"schema,omitempty"`
	// Value is JSON, and missing if the field is not set.
	Value    string `json:"value,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Own lists the names that only this field's expression may read.
	Own []string `json:"own,omitempty"`
	// Problems are the checker's messages about it.
	Problems []string `json:"problems,omitempty"`
}

// Readable is something that an expression may read.
type Readable struct {
	Expression string `json:"expression"`
	Group      string `json:"group"`
	Title      string `json:"title,omitempty"`
	// It may be the result of Step, an item of Loop, or the workflow's Input.
	Step  string `json:"step,omitempty"`
	Loop  string `json:"loop,omitempty"`
	Input string `json:"input,omitempty"`
}

// Form returns the form of a step, a branch or, for Top, the workflow.
func (c Checked) Form(node string, facts openflow.Facts) (FlowForm, error) {
	base, err := c.pathOf(node)
	if err != nil {
		return FlowForm{}, err
	}
	var form FlowForm
	switch s, b := c.byID[node], c.bodies[node]; {
	case s != nil:
		form = FlowForm{stepSections(s, arguments(s, facts.Signatures[node])), c.readable(s)}
	case node == Top:
		form = FlowForm{workflowSections(), c.readable(nil)}
	default:
		form = FlowForm{branchSections(b.owner.kind()), c.readable(b.owner)}
	}
	for i := range form.Sections {
		section := &form.Sections[i]
		for j := range section.Fields {
			field := &section.Fields[j]
			c.fill(field, c.root.Entry(under(base, field.Path...)...))
			section.InUse = section.InUse || field.Value != "" && field.Value != "false"
		}
	}
	form.Sections = slices.DeleteFunc(form.Sections, func(s FlowSection) bool { return len(s.Fields) == 0 })
	return form, nil
}

func (c Checked) fill(field *FlowField, entry *yamltext.Entry) {
	switch value := entry.Node(); {
	case value.IsNull():
	case field.Kind == "code":
		field.Value = yamltext.Text(c.text(value)).JSON()
	case field.Kind == "expression":
		field.Value = yamltext.Text(value.Scalar()).JSON()
	default:
		field.Value = value.JSON()
	}
	start, end, written := entry.Span()
	for _, d := range c.Diagnostics {
		if written && start <= d.Span.Start && d.Span.End <= end {
			field.Problems = append(field.Problems, strings.TrimSuffix(d.Message.String()+"; "+d.Hint.String(), "; "))
		}
	}
}

// arguments makes a field for each parameter of what a step runs, and for any other input that it is given.
func arguments(s *step, signature openflow.Signature) []FlowField {
	var fields []FlowField
	if s.kind() == "aiagent" {
		fields = agentInputs()
	}
	parameters, _ := openflow.Parameters(signature.Schema)
	schema, _ := openflow.ParseYAML(string(signature.Schema))
	if order := schema.Get("order"); order != nil {
		place := func(p openflow.Parameter) int {
			return slices.IndexFunc(order.Items, func(name *openflow.Node) bool { return name.Text == p.Name })
		}
		slices.SortStableFunc(parameters, func(a, b openflow.Parameter) int { return place(a) - place(b) })
	}
	for _, p := range parameters {
		field := FlowField{Path: []string{"value", "input_transforms", p.Name}, Label: p.Name, Kind: "transform", Schema: string(p.Schema.JSON())}
		if field.Required = p.Required && !s.in.isTools(); s.in.id != Preprocessor {
			fields = append(fields, field)
		}
	}
	for _, given := range s.get("value", "input_transforms").Members() {
		if !slices.ContainsFunc(fields, func(f FlowField) bool { return f.Path[2] == given.Key }) {
			fields = append(fields, FlowField{Path: []string{"value", "input_transforms", given.Key}, Label: given.Key, Kind: "transform"})
		}
	}
	return fields
}

// readable lists what a step's expressions may read, the nearest first.
func (w *Workflow) readable(s *step) []Readable {
	list := []Readable{}
	add := func(group, expression, title string) {
		list = append(list, Readable{Group: group, Expression: expression, Title: title})
	}
	if s != nil {
		iteration := "iter"
		for b := s.in; b.owner != nil && iteration != ""; b = b.owner.in {
			if b.owner.isLoop() {
				list = append(list, Readable{Group: "Loop", Expression: member(flowInput, iteration) + ".value", Title: "The item of " + b.owner.id, Loop: b.owner.id})
				add("Loop", member(flowInput, iteration)+".index", "Its number, from 0")
				iteration = map[string]string{"iter": "iter_parent"}[iteration]
			}
		}
		if s.in.id == Failure {
			add("Failure", "error", "What went wrong: name, message, stack and step_id")
		}
		if s.index > 0 && !s.in.steps[s.index-1].get("suspend").IsNull() {
			add("Approval", "resume", "What the last approver filled in")
			add("Approval", "resumes", "What each approver filled in")
			add("Approval", "approvers", "Their names")
		}
		for _, earlier := range w.finishedBefore(s) {
			title := cmp.Or(earlier.get("summary").Scalar(), earlier.get("value", "path").Scalar())
			list = append(list, Readable{Group: "Results", Expression: member(results, earlier.id), Title: title, Step: earlier.id})
		}
	}
	for _, input := range w.root.Get("schema", "properties").Members() {
		list = append(list, Readable{Group: "Inputs", Expression: member(flowInput, input.Key), Title: input.Value.Get("description").Scalar(), Input: input.Key})
	}
	for _, constant := range w.root.Get("value", "flow_env").Members() {
		add("Constants", member("flow_env", constant.Key), "")
	}
	return list
}

// finishedBefore returns the steps that are sure to have run when s starts, the latest first.
func (w *Workflow) finishedBefore(s *step) []*step {
	var earlier []*step
	if s.in.id == Failure {
		earlier = slices.Clone(w.bodies[Top].steps) // those that had finished
		slices.Reverse(earlier)
	}
	for ; s != nil; s = s.in.owner {
		for i := s.index - 1; i >= 0 && !s.in.isTools(); i-- {
			earlier = append(earlier, s.in.steps[i])
		}
	}
	return earlier
}
