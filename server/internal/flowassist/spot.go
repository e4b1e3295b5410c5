// Package flowassist fills in one place of a workflow: a step's code or inputs, a loop's items or a
// condition. It works from the shapes of earlier results, or else from the code that gives them, and
// never holds a value. Whatever it proposes has passed the workflow checker.
package flowassist

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
)

// Host knows what a workflow's text does not.
type Host struct {
	Facts func(context.Context, change.Files) (openflow.Facts, error)
	// IsLibrary reports whether code has no main function, which the checker lets pass.
	IsLibrary func(ctx context.Context, language, code string) bool
	// Code returns that of the deployed script which a step runs.
	Code func(*openflow.Step) (language, code string)
	// Shapes are those of a step's latest result and of a loop's items, or nil if it has not run as it
	// now is. They name only the keys that are words of known.
	Shapes func(step *openflow.Step, known string) (result, item *agent.Shape)
	// Rows is the shape of a pipeline step's result, by its columns, or nil if those are not known.
	Rows func(*openflow.Step) *agent.Shape
	// Ask is nil if no model is to be asked.
	Ask func(context.Context, Question) error
}

// Question is put to a model until Read takes a reply. Read's error tells the model what to repair.
type Question struct {
	// Name picks the instructions, and Guides are the topics of the authoring guides that go with them.
	Name     string
	Guides   []string
	Excerpts []agent.Excerpt
	Request  string
	Read     func(agent.Reply) error
}

// Spot is a step or a branch in one version of a workflow.
type Spot struct {
	// Instructions are those that the workflow keeps for it.
	Instructions string

	host    Host
	files   change.Files
	flow    *openflow.Flow
	facts   openflow.Facts
	checked flowedit.Checked
	node    string
	// step is the node's, or the one that the branch belongs to.
	step    *openflow.Step
	form    flowedit.FlowForm
	request string
	// known holds all the words that a model may see anyway.
	known   string
	sources []source
}

// At returns the spot of a node. The request says what the user wants there, and may be empty.
func At(ctx context.Context, host Host, files change.Files, node, request string) (*Spot, error) {
	facts, err := host.Facts(ctx, files)
	if err != nil {
		return nil, err
	}
	s := &Spot{host: host, files: files, facts: facts, checked: flowedit.Check(files, facts), node: node, request: strings.TrimSpace(request)}
	if s.checked.Workflow == nil {
		return nil, refuse("The workflow's YAML does not read. Fix that first.")
	}
	s.flow, _ = openflow.Parse(files)
	id, branch, _ := strings.Cut(node, "/")
	s.step = s.flow.Step(id)
	s.form, err = s.checked.Form(node, facts)
	number, _ := strconv.Atoi(branch) // a branch that has a form has a number
	if err != nil || s.step == nil || branch != "" && number >= len(s.step.Branches) {
		return nil, refuse("The workflow has no step or branch %q.", node)
	}
	if s.Instructions = instructionsOf(s.step.Node); branch != "" {
		s.Instructions = instructionsOf(s.step.Branches[number].Node)
	}
	s.known = s.vocabulary()
	s.sources = s.sourcesOf(s.form)
	return s, nil
}

func refuse(format string, args ...any) error {
	return workspace.Refuse(workspace.Invalid, format, args...)
}

// instructionsKey holds, beside a step's or a branch's summary, what the user wants of it.
const instructionsKey = "instructions"

func instructionsOf(node *openflow.Node) string {
	if text := node.Get(instructionsKey); !text.IsNull() {
		return strings.TrimSpace(text.Text)
	}
	return ""
}

// envelopeWords are keys under which APIs commonly put a list. They tell nothing of anyone's data.
const envelopeWords = "data items results rows records entries value values list id"

// vocabulary leaves out constants and mocked results, which may have been copied from the data.
func (s *Spot) vocabulary() string {
	words := []string{envelopeWords, s.request}
	for step := range s.flow.All() {
		_, code := s.codeOf(step)
		words = append(words, step.Summary, instructionsOf(step.Node), code)
		for _, branch := range step.Branches {
			words = append(words, instructionsOf(branch.Node))
		}
		if rows := s.rowsOf(step); rows != nil { // which later steps may pass on
			words = slices.AppendSeq(words, maps.Keys(rows.Items.Fields))
		}
		parameters, _ := openflow.Parameters(s.facts.Signatures[step.ID].Schema)
		for _, p := range parameters {
			words = append(words, p.Name)
		}
	}
	for _, expression := range s.flow.Expressions() {
		words = append(words, expression.Code)
	}
	return strings.Join(words, "\n")
}

func (s *Spot) codeOf(step *openflow.Step) (language, code string) {
	if step.Type == openflow.Script {
		return s.host.Code(step)
	}
	return step.Language, step.Content
}

// rowsOf is nil for a step that is no pipeline, or whose result is mocked.
func (s *Spot) rowsOf(step *openflow.Step) *agent.Shape {
	if step.Type != openflow.Pipeline || step.Mock != nil {
		return nil
	}
	return s.host.Rows(step)
}

// shapeOf is nil if the step's result is not known.
func (s *Spot) shapeOf(step *openflow.Step) *agent.Shape {
	shape := s.rowsOf(step)
	if shape == nil {
		shape, _ = s.host.Shapes(step, s.known)
	}
	return shape
}
