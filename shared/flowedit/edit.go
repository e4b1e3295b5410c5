package flowedit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/yamltext"
)

// StepPlace is a place for a step: in a loop, branch, agent or handler, or with no parent in the
// workflow itself, before the step that now has the index.
type StepPlace struct {
	Parent string `json:"parent"`
	Index  int    `json:"index"`
}

func (w *Workflow) bodyAt(place StepPlace) (*body, error) {
	switch b := w.bodies[place.Parent]; {
	case b == nil:
		return nil, fmt.Errorf("%q cannot hold steps", place.Parent)
	case b.isHandler() && len(b.steps) > 0:
		return nil, errors.New("a failure handler or preprocessor is one step; remove the present one first")
	case place.Index < 0 || place.Index > len(b.steps):
		return nil, fmt.Errorf("there is no place %d among %d steps", place.Index, len(b.steps))
	default:
		return b, nil
	}
}

// insert puts a step into a body, in the form that a tool or a handler takes if it becomes one.
func (w *Workflow) insert(b *body, index int, entry *yamltext.Entry) (*Workflow, error) {
	kind, toolType := entry.Value.Get("value", "type").Scalar(), []string{"value", "tool_type"}
	switch {
	case b.isHandler() && kind != "rawscript" && kind != "script":
		return nil, errors.New("a failure handler or preprocessor must be a script")
	case b.isHandler():
		return w.with(w.root.Put(b.path, entry.Value)), nil
	case b.isTools() && kind != "":
		entry = entry.Holding(entry.Value.Set(toolType, yamltext.Text("flowmodule")))
	case !b.isTools() && kind == "":
		return nil, errors.New("only an AI agent can have this tool")
	case !b.isTools():
		entry = entry.Holding(entry.Value.Set(toolType, nil))
	}
	return w.with(w.root.Insert(b.path, index, entry)), nil
}

// Remove removes steps, with all that they hold, and branches.
func (w *Workflow) Remove(nodes []string) (*Workflow, error) {
	doomed := map[*yamltext.Entry]bool{}
	for _, node := range nodes {
		if b := w.bodies[node]; b != nil && b.isHandler() && len(b.steps) > 0 {
			node = b.steps[0].id
		} else if b != nil && b.isBranch() && b.branch == nil {
			return nil, errors.New("the default branch stays, but it may be empty")
		}
		path, err := w.pathOf(node)
		if err != nil {
			return nil, err
		}
		doomed[w.root.Entry(path...)] = true
	}
	return w.with(without(w.root, doomed)), nil
}

func without(n *yamltext.Node, doomed map[*yamltext.Entry]bool) *yamltext.Node {
	var kept []*yamltext.Entry
	for _, e := range n.Entries {
		if !doomed[e] {
			kept = append(kept, e.Holding(without(e.Value, doomed)))
		}
	}
	return n.WithEntries(n.Kind, kept)
}

// Move takes a step elsewhere, with its comments. A branch moves among those of its step.
func (w *Workflow) Move(node string, to StepPlace) (*Workflow, error) {
	if b := w.bodies[node]; b != nil && b.branch != nil {
		list := b.path[:len(b.path)-2]
		if to.Parent != b.owner.id || to.Index < 0 || to.Index > len(w.root.Get(list...).Entries) {
			return nil, errors.New("a branch can only change places with the others of its step")
		}
		moved := *b.branch
		return w.with(without(w.root.Insert(list, to.Index, &moved), map[*yamltext.Entry]bool{b.branch: true})), nil
	}
	s, err := w.step(node)
	if err != nil {
		return nil, err
	}
	b, err := w.bodyAt(to)
	switch {
	case err != nil:
		return nil, err
	case s.holds(b):
		return nil, errors.New("a step cannot go inside itself")
	case s.in.isHandler() || b.isHandler():
		return nil, errors.New("the failure handler and the preprocessor stay where they are; copy the step instead")
	}
	moved := *s.entry
	if w, err = w.insert(b, to.Index, &moved); err != nil {
		return nil, err
	}
	return w.with(without(w.root, map[*yamltext.Entry]bool{s.entry: true})), nil
}

// AddBranch gives a step one more branch, and returns its id.
func (w *Workflow) AddBranch(id string) (*Workflow, string, error) {
	s, err := w.step(id)
	if err != nil {
		return nil, "", err
	}
	if !strings.HasPrefix(s.kind(), "branch") {
		return nil, "", fmt.Errorf("the step %s has no branches", id)
	}
	count := len(s.get("value", "branches").Items())
	root := w.root.Insert(under(s.path, "value", "branches"), count, &yamltext.Entry{Value: newBranch(s.kind())})
	return w.with(root), id + "/" + strconv.Itoa(count), nil
}

// Set gives a value, in JSON, to a field of a step, of a branch or, for Top, of the workflow.
// No value removes the field, and the option around it if that is left empty.
func (w *Workflow) Set(node string, field []string, value string) (*Workflow, error) {
	base, err := w.pathOf(node)
	if err != nil {
		return nil, err
	}
	if len(field) == 0 || slices.Equal(field, []string{"id"}) {
		return nil, errors.New("name a field other than the id, which is changed by renaming")
	}
	path := under(base, field...)
	if value == "" {
		root := w.root.Set(path, nil)
		for parent := path[:len(path)-1]; len(parent) > len(base) && isSpent(parent, root.Get(parent...)); parent = parent[:len(parent)-1] {
			root = root.Set(parent, nil)
		}
		return w.with(root), nil
	}
	wanted, err := yamltext.FromJSON(value)
	if err != nil {
		return nil, err
	}
	present := w.root.Get(path...)
	if name, isFile := fileOf(present); isFile && wanted.Is(yamltext.String) && slices.Contains(textKeys[:], path[len(path)-1]) {
		return w.withFile(name, wanted.Value), nil
	}
	return w.with(w.root.Put(path, present.Becoming(wanted))), nil
}

// isSpent reports whether an option has lost all that gave it a meaning.
func isSpent(path []string, option *yamltext.Node) bool {
	switch path[len(path)-1] {
	case "value", "input_transforms", "suspend":
		return false
	case "stop_after_if", "stop_after_all_iters_if":
		return option != nil && option.Get("expr") == nil
	default:
		return option.Is(yamltext.Mapping) && len(option.Entries) == 0
	}
}
