package flowedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// The names through which expressions read steps and inputs.
const (
	results   = "results"
	flowInput = "flow_input"
)

func isName(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return text != "" && strings.ContainsAny(text[:1], letters) && strings.Trim(text, letters+"0123456789") == ""
}

// member spells the reading of an object's member.
func member(object, name string) string {
	if isName(name) {
		return object + "." + name
	}
	return object + "[" + yamltext.Text(name).JSON() + "]"
}

// Rename gives a step another id. All that refers to it follows.
func (w *Workflow) Rename(id, to string) (*Workflow, error) {
	s, err := w.step(id)
	switch {
	case err != nil:
		return nil, err
	case !isName(to):
		return nil, errors.New("an id is made of letters, digits and underscores, and does not start with a digit")
	case to == id:
		return w, nil
	case w.byID[to] != nil:
		return nil, fmt.Errorf("another step has the id %s", to)
	case s.in.isHandler():
		return nil, errors.New("the failure handler and the preprocessor keep their ids")
	}
	return w.with(w.renamed(map[string]string{id: to}).root), nil
}

// renamed gives steps other ids, all at once.
func (o *outline) renamed(ids map[string]string) *outline {
	if len(ids) == 0 {
		return o
	}
	root, rename := o.root, func(id string) string { return cmp.Or(ids[id], id) }
	follow := func(path ...string) {
		if id := root.Get(path...).Scalar(); ids[id] != "" {
			root = root.Set(path, yamltext.Text(ids[id]))
		}
	}
	for _, s := range o.steps {
		if to := ids[s.id]; to != "" {
			root = root.Set(under(s.path, "id"), yamltext.Text(to))
		}
	}
	follow("value", "early_return")
	for i := range root.Get("value", "groups").Items() {
		follow("value", "groups", strconv.Itoa(i), "start_id")
		follow("value", "groups", strconv.Itoa(i), "end_id")
	}
	for i, note := range root.Get("value", "notes").Items() {
		for j := range note.Value.Get("contained_node_ids").Items() {
			follow("value", "notes", strconv.Itoa(i), "contained_node_ids", strconv.Itoa(j))
		}
	}
	return outlineOf(withExpressions(root, func(expression string) string { return renameMembers(expression, results, rename) }))
}

// RenameInput gives one of the workflow's inputs another name, in the expressions that read it too.
func (w *Workflow) RenameInput(name, to string) (*Workflow, error) {
	path := []string{"schema", "properties"}
	inputs := w.root.Get(path...)
	switch {
	case inputs.Entry(name) == nil:
		return nil, fmt.Errorf("the workflow has no input %q", name)
	case to == name:
		return w, nil
	case to == "" || inputs.Entry(to) != nil:
		return nil, errors.New("an input needs a name that no other has")
	}
	entries, renamed := slices.Clone(inputs.Entries), *inputs.Entry(name)
	entries[slices.Index(memberKeys(inputs), name)], renamed.Key = &renamed, to
	root := w.root.Put(path, inputs.WithEntries(yamltext.Mapping, entries))
	for _, list := range []string{"required", "order"} {
		for i, item := range root.Get("schema", list).Items() {
			if item.Value.Scalar() == name {
				root = root.Set([]string{"schema", list, strconv.Itoa(i)}, yamltext.Text(to))
			}
		}
	}
	// After a preprocessor too, flow_input is what the schema describes.
	return w.with(withExpressions(root, func(expression string) string {
		return renameMembers(expression, flowInput, func(read string) string { return cmp.Or(map[string]string{name: to}[read], read) })
	})), nil
}

// withExpressions returns a tree with each of its expressions replaced. Constants are left alone.
func withExpressions(n *yamltext.Node, replace func(string) string) *yamltext.Node {
	if n == nil || len(n.Entries) == 0 || n.Get("type").Scalar() == "static" {
		return n
	}
	entries := slices.Clone(n.Entries)
	for i, e := range entries {
		switch {
		case (e.Key == "expr" || e.Key == "skip_expr") && e.Value.Is(yamltext.String):
			entries[i] = e.Replacing(replace)
		case !slices.Contains([]string{"schema", "flow_env", "mock"}, e.Key) || e.Value.Get("type").Scalar() == "javascript":
			entries[i] = e.Holding(withExpressions(e.Value, replace))
		}
	}
	return n.WithEntries(n.Kind, entries)
}

// renameMembers renames the members of object that an expression reads.
func renameMembers(expression, object string, rename func(string) string) string {
	if !strings.Contains(expression, object) {
		return expression
	}
	var edits []diag.Edit
	for _, r := range (&openflow.Expr{Code: expression}).References() {
		if r.Name != object || r.Member == "" {
			continue
		}
		switch to := rename(r.Member); {
		case to == r.Member:
		case r.Pattern:
			edits = append(edits, renameInPattern(expression, r, to))
		case isName(to):
			edits = append(edits, diag.Edit{Span: r.MemberSpan, Text: to})
		case strings.ContainsAny(expression[r.Span.End:r.MemberSpan.Start], "["):
			edits = append(edits, diag.Edit{Span: diag.Span{Start: r.MemberSpan.Start - 1, End: r.MemberSpan.End + 1}, Text: yamltext.Text(to).JSON()})
		default:
			edits = append(edits, diag.Edit{Span: r.Span.To(r.MemberSpan), Text: member(object, to)})
		}
	}
	return diag.Apply(expression, edits)
}

// renameInPattern changes the key, and keeps the name of the variable.
func renameInPattern(expression string, r openflow.Reference, to string) diag.Edit {
	key := r.MemberSpan
	if strings.ContainsAny(expression[key.Start-1:key.Start], `"'`) {
		key = diag.Span{Start: key.Start - 1, End: key.End + 1}
	}
	if !isName(to) {
		to = yamltext.Text(to).JSON()
	}
	if r.Shorthand {
		to += ": " + r.Member
	}
	return diag.Edit{Span: key, Text: to}
}
