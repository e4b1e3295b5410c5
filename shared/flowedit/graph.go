package flowedit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/clip"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/types"
	"headrace/shared/yamltext"
)

// The operations of the nodes that hold steps without being one. A step's operation is its type.
const (
	BranchOp       = "branch"
	FailureOp      = "failure_module"
	PreprocessorOp = "preprocessor_module"
)

// Graph projects the workflow onto the graph that pipelines have. A node comes before its children,
// and its input is the step before it. The bindings are the workflow's inputs and settings.
func (w *Workflow) Graph() *graph.Graph {
	g := &graph.Graph{Nodes: []graph.Node{}, Bindings: w.bindings()}
	for _, id := range []string{Preprocessor, Top, Failure} {
		w.project(g, w.bodies[id])
	}
	if top := w.bodies[Top].steps; len(top) > 0 {
		g.Result = &graph.Port{Node: top[len(top)-1].id}
	}
	return g
}

func newNode(id, op, name string, entry *yamltext.Entry) graph.Node {
	start, end, _ := entry.Span()
	return graph.Node{
		ID: id, Op: op, Name: name, Status: graph.Ready, Span: diag.Span{Start: start, End: end},
		Settings: []graph.Setting{}, Inputs: []graph.Port{}, Outputs: []graph.Output{{Name: name, Columns: []types.Column{}, Open: true}},
	}
}

func (w *Workflow) project(g *graph.Graph, b *body) {
	if b.isBranch() || b.isHandler() && len(b.steps) > 0 {
		g.Nodes = append(g.Nodes, w.holder(b))
	}
	for i, s := range b.steps {
		node := newNode(s.id, s.kind(), s.get("id").Scalar(), s.entry)
		node.Parent, node.Description, node.Gist = b.id, s.get("summary").Scalar(), gist(s)
		node.Settings, node.Language = w.settings(s), s.get("value", "language").Scalar()
		if i > 0 && !b.isTools() {
			node.Inputs = []graph.Port{{Node: b.steps[i-1].id}}
		}
		for _, inner := range s.bodies {
			if inner.isBranch() {
				node.Children = append(node.Children, inner.id)
			} else {
				node.Children = idsOf(inner.steps)
			}
		}
		g.Nodes = append(g.Nodes, node)
		for _, inner := range s.bodies {
			w.project(g, inner)
		}
	}
}

func idsOf(steps []*step) []string {
	ids := make([]string, len(steps))
	for i, s := range steps {
		ids[i] = s.id
	}
	return ids
}

// holder makes the node of a branch or a handler.
func (w *Workflow) holder(b *body) graph.Node {
	node := newNode(b.id, BranchOp, "", cmp.Or(b.branch, w.root.Entry(b.path...)))
	node.Children = idsOf(b.steps)
	switch {
	case b.isHandler():
		node.Op = b.path[len(b.path)-1]
	case b.branch == nil:
		node.Parent, node.Description = b.owner.id, "Otherwise"
	default:
		branch := b.branch.Value
		node.Parent, node.Description = b.owner.id, branch.Get("summary").Scalar()
		node.Settings = flatten(node.Settings, "", branch, "summary", "modules")
		if i := slices.Index(b.owner.bodies, b); b.owner.kind() == "branchone" {
			node.Gist = oneLine(branch.Get("expr").Scalar())
			if i > 0 {
				node.Inputs = []graph.Port{{Node: b.owner.bodies[i-1].id}}
			}
		}
	}
	return node
}

func (w *Workflow) settings(s *step) []graph.Setting {
	value := s.get("value")
	settings := flatten([]graph.Setting{}, "", value, "type", "modules", "branches", "default", "tools", "input_transforms", "content", "lock")
	for _, key := range textKeys {
		if text := w.text(value.Get(key)); text != "" {
			settings = append(settings, graph.Setting{Param: key, Code: text, Meaning: text})
		}
	}
	for _, input := range value.Get("input_transforms").Members() {
		settings = appendSetting(settings, "input "+input.Key, input.Value)
	}
	return flatten(settings, "", s.entry.Value, "id", "summary", "value")
}

// flatten appends a setting for each value in a mapping, under names such as retry.constant.attempts.
func flatten(settings []graph.Setting, prefix string, mapping *yamltext.Node, except ...string) []graph.Setting {
	for _, e := range mapping.Members() {
		switch _, isTransform := transformCode(e.Value); {
		case slices.Contains(except, e.Key):
		case len(e.Value.Members()) > 0 && !isTransform:
			settings = flatten(settings, prefix+e.Key+".", e.Value)
		default:
			settings = appendSetting(settings, prefix+e.Key, e.Value)
		}
	}
	return settings
}

func appendSetting(settings []graph.Setting, param string, value *yamltext.Node) []graph.Setting {
	if value.IsNull() || value.Is(yamltext.Sequence) && len(value.Entries) == 0 {
		return settings
	}
	code, isTransform := transformCode(value)
	if !isTransform {
		code = cmp.Or(value.Scalar(), value.JSON())
	}
	return append(settings, graph.Setting{Param: param, Code: code, Meaning: sorted(value).JSON()})
}

// sorted orders a value's keys, so that values that mean the same are spelt the same.
func sorted(value *yamltext.Node) *yamltext.Node {
	entries := make([]*yamltext.Entry, len(value.Entries))
	for i, e := range value.Entries {
		entries[i] = &yamltext.Entry{Key: e.Key, Value: sorted(e.Value)}
	}
	slices.SortStableFunc(entries, func(a, b *yamltext.Entry) int { return strings.Compare(a.Key, b.Key) })
	return &yamltext.Node{Kind: value.Kind, Value: value.Value, Entries: entries}
}

// transformCode spells an input's transform as JavaScript.
func transformCode(value *yamltext.Node) (code string, isTransform bool) {
	switch value.Get("type").Scalar() {
	case "javascript":
		return value.Get("expr").Scalar(), true
	case "static":
		return cmp.Or(value.Get("value").JSON(), "null"), true
	case "ai":
		return "(the agent fills it in)", true
	}
	return "", false
}

func (w *Workflow) bindings() []graph.Node {
	bindings := []graph.Node{}
	add := func(setting graph.Setting, entry *yamltext.Entry) {
		node := newNode("//"+setting.Param, graph.BindingOp, setting.Param, entry)
		node.Gist, setting.Param = oneLine(setting.Code), "value"
		node.Settings = append(node.Settings, setting)
		bindings = append(bindings, node)
	}
	schema := w.root.Get("schema")
	for _, input := range schema.Get("properties").Members() {
		value := input.Value
		if slices.ContainsFunc(schema.Get("required").Items(), func(e *yamltext.Entry) bool { return e.Value.Scalar() == input.Key }) {
			value = value.Set([]string{"required"}, yamltext.Bool(true))
		}
		add(graph.Setting{Param: flowInput + "." + input.Key, Code: value.JSON(), Meaning: sorted(value).JSON()}, input)
	}
	settings := flatten(nil, "", w.root, "value", "schema")
	for _, setting := range flatten(settings, "", w.root.Get("value"), "modules", FailureOp, PreprocessorOp) {
		add(setting, nil)
	}
	return bindings
}

func gist(s *step) string {
	value := s.get("value")
	code := func(transform *yamltext.Node) string {
		text, _ := transformCode(transform)
		return oneLine(text)
	}
	switch s.kind() {
	case "forloopflow":
		return "each of " + code(value.Get("iterator"))
	case "whileloopflow":
		if until := s.get("stop_after_if", "expr").Scalar(); until != "" {
			return "until " + oneLine(until)
		}
	case "aiagent":
		message := value.Get("input_transforms", "user_message")
		if message.Get("value").Is(yamltext.String) {
			return oneLine(message.Get("value").Scalar())
		}
		return code(message)
	case "identity":
		if !s.get("suspend").IsNull() {
			return "approvals needed: " + cmp.Or(s.get("suspend", "required_events").Scalar(), "1")
		} else if seconds := code(s.get("sleep")); seconds != "" {
			return seconds + " seconds"
		}
	case "rawscript":
		var inputs []string
		for _, input := range value.Get("input_transforms").Members() {
			inputs = append(inputs, input.Key+"="+code(input.Value))
		}
		return oneLine(strings.Join(inputs, ", "))
	}
	return cmp.Or(value.Get("path").Scalar(), value.Get("name").Scalar(), value.Get("resource_path").Scalar())
}

func oneLine(text string) string {
	const longest = 120
	return clip.Runes(strings.Join(strings.Fields(text), " "), longest)
}

// nodeAt returns the id of the innermost node that is written around a byte offset, if any is.
func nodeAt(g *graph.Graph, offset int) string {
	for _, node := range slices.Backward(g.Nodes) {
		if node.Span.Start <= offset && offset <= node.Span.End && node.Span.End > 0 {
			return node.ID
		}
	}
	return ""
}

func number(n int) *yamltext.Node { return &yamltext.Node{Value: strconv.Itoa(n)} }
