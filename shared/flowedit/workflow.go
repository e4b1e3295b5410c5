// Package flowedit is a workflow as its editor sees it: a graph of nested steps with a form for
// each, edits that leave the rest of the YAML as it was, and diff and merge by step.
package flowedit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

const flowFile = openflow.File

// Workflow is one version of a workflow. It need not be valid, only YAML.
type Workflow struct {
	files change.Files
	doc   *yamltext.Document
	*outline
}

// IsWorkflow reports whether a text has the shape of one.
func IsWorkflow(text string) bool {
	root, _ := openflow.ParseYAML(text)
	return root.Get("value", "modules") != nil
}

// Open reads a workflow's files.
func Open(files change.Files) (*Workflow, error) {
	doc, err := yamltext.Parse(files[flowFile])
	if err != nil {
		return nil, fmt.Errorf("%s does not read: %w", flowFile, err)
	}
	return open(files, doc)
}

func open(files change.Files, doc *yamltext.Document) (*Workflow, error) {
	if !doc.Root.IsNull() && !doc.Root.Is(yamltext.Mapping) {
		return nil, errors.New(flowFile + " must be a mapping, with the steps under value.modules")
	}
	return &Workflow{files: files, doc: doc, outline: outlineOf(doc.Root)}, nil
}

// with returns the workflow with another tree, which is not yet written.
func (w *Workflow) with(root *yamltext.Node) *Workflow {
	return &Workflow{files: w.files, doc: w.doc, outline: outlineOf(root)}
}

// withFile returns the workflow with one of its other files set.
func (w *Workflow) withFile(name, text string) *Workflow {
	edited := *w
	edited.files = maps.Clone(w.files)
	edited.files[name] = text
	return &edited
}

// Files writes the workflow. A file goes when the last step that named it has gone.
func (w *Workflow) Files() (change.Files, error) {
	text, err := w.doc.Write(w.root)
	if err != nil {
		return nil, err
	}
	files, named := change.Files{}, namedFiles(w.root)
	maps.Copy(files, w.files)
	for _, name := range namedFiles(w.doc.Root) {
		if !slices.Contains(named, name) {
			delete(files, name)
		}
	}
	files[flowFile] = text
	return files, nil
}

// fileOf returns the file that a value stands for, if it does.
func fileOf(value *yamltext.Node) (string, bool) {
	name, isFile := openflow.InlineFile(value.Scalar())
	return name, isFile && name != flowFile
}

// textKeys are the fields of an inline script that may be kept in files.
var textKeys = [...]string{"content", "lock"}

func namedFiles(root *yamltext.Node) []string {
	var names []string
	for _, s := range outlineOf(root).steps {
		for _, key := range textKeys {
			if name, isFile := fileOf(s.get("value", key)); isFile {
				names = append(names, name)
			}
		}
	}
	return names
}

// text returns a string, or the contents of the file that it names.
func (w *Workflow) text(value *yamltext.Node) string {
	if name, isFile := fileOf(value); isFile {
		if text, exists := w.files[name]; exists {
			return text
		}
	}
	return value.Scalar()
}

// The ids of the places that are no step's. A branch's is its step's, a slash, and its number or "default".
const (
	Top          = ""
	Failure      = "/failure"
	Preprocessor = "/preprocessor"
)

// outline says where each step is in a tree.
type outline struct {
	root *yamltext.Node
	// steps are in the order in which they run, each before those that it holds.
	steps  []*step
	byID   map[string]*step
	bodies map[string]*body
}

type step struct {
	// id is made unique, for a step that shares its own or has none.
	id     string
	path   []string
	entry  *yamltext.Entry
	in     *body
	index  int
	bodies []*body
}

// body is a place for steps: the workflow's own, a loop's, a branch, an agent's tools or a handler.
type body struct {
	id    string
	path  []string
	owner *step
	steps []*step
	// branch is set for a branch other than the default.
	branch *yamltext.Entry
}

func (s *step) get(path ...string) *yamltext.Node { return s.entry.Value.Get(path...) }

func (s *step) kind() string {
	if kind := s.get("value", "type").Scalar(); kind != "" {
		return kind
	}
	return s.get("value", "tool_type").Scalar()
}

func (s *step) isLoop() bool { return s.kind() == "forloopflow" || s.kind() == "whileloopflow" }

func (s *step) holds(other *body) bool {
	for ; other != nil && other.owner != nil; other = other.owner.in {
		if other.owner == s {
			return true
		}
	}
	return false
}

func (b *body) isHandler() bool { return b.id == Failure || b.id == Preprocessor }
func (b *body) isTools() bool   { return b.path[len(b.path)-1] == "tools" }
func (b *body) isBranch() bool  { return b.owner != nil && b.id != b.owner.id }

func under(path []string, keys ...string) []string { return slices.Concat(path, keys) }

func outlineOf(root *yamltext.Node) *outline {
	o := &outline{root: root, byID: map[string]*step{}, bodies: map[string]*body{}}
	o.addBody(&body{id: Preprocessor, path: []string{"value", "preprocessor_module"}})
	o.addBody(&body{id: Top, path: []string{"value", "modules"}})
	o.addBody(&body{id: Failure, path: []string{"value", "failure_module"}})
	return o
}

func (o *outline) addBody(b *body) {
	o.bodies[b.id] = b
	if b.owner != nil {
		b.owner.bodies = append(b.owner.bodies, b)
	}
	if entry := o.root.Entry(b.path...); b.isHandler() && entry.Node().Is(yamltext.Mapping) {
		o.addStep(&step{path: b.path, entry: entry, in: b})
	} else if !b.isHandler() {
		for i, item := range entry.Node().Items() {
			o.addStep(&step{path: under(b.path, strconv.Itoa(i)), entry: item, in: b, index: i})
		}
	}
}

func (o *outline) addStep(s *step) {
	own := s.get("id").Scalar()
	s.id = own
	for n := 2; s.id == "" || o.byID[s.id] != nil || o.bodies[s.id] != nil; n++ {
		s.id = own + "#" + strconv.Itoa(n)
	}
	o.steps, o.byID[s.id], s.in.steps = append(o.steps, s), s, append(s.in.steps, s)

	value := under(s.path, "value")
	switch kind := s.kind(); {
	case s.isLoop():
		o.addBody(&body{id: s.id, path: under(value, "modules"), owner: s})
	case kind == "aiagent":
		o.addBody(&body{id: s.id, path: under(value, "tools"), owner: s})
	case kind == "branchone" || kind == "branchall":
		for i, branch := range s.get("value", "branches").Items() {
			number := strconv.Itoa(i)
			o.addBody(&body{id: s.id + "/" + number, path: under(value, "branches", number, "modules"), owner: s, branch: branch})
		}
		if kind == "branchone" {
			o.addBody(&body{id: s.id + "/default", path: under(value, "default"), owner: s})
		}
	}
}

func (o *outline) step(id string) (*step, error) {
	if s := o.byID[id]; s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("the workflow has no step %q", id)
}

// pathOf finds a step, a branch or, for Top, the whole workflow.
func (o *outline) pathOf(node string) ([]string, error) {
	if b := o.bodies[node]; b != nil && b.branch != nil {
		return b.path[:len(b.path)-1], nil
	} else if node == Top {
		return nil, nil
	}
	s, err := o.step(node)
	if err != nil {
		return nil, err
	}
	return s.path, nil
}

// freeID returns the first of a, b … z, aa, ab … that no step has and no expression reads.
func freeID(taken map[string]bool) string {
	for n := 1; ; n++ {
		id := ""
		for rest := n; rest > 0; rest = (rest - 1) / 26 {
			id = string(rune('a'+(rest-1)%26)) + id
		}
		if !taken[id] {
			taken[id] = true
			return id
		}
	}
}

// takenIDs includes the ids of removed steps that are still read, which a new step must not stand in for.
func (o *outline) takenIDs() map[string]bool {
	taken := map[string]bool{}
	for id := range o.byID {
		taken[id] = true
	}
	withExpressions(o.root, func(expression string) string {
		return renameMembers(expression, results, func(id string) string {
			taken[id] = true
			return id
		})
	})
	return taken
}
