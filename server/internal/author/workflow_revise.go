package author

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// revision applies to a workflow the differences between what a model was shown of it and what it wrote.
// Steps are matched by id, and a field that reads the same keeps its bytes.
type revision struct {
	shown terse
	// old has the steps as they were, and files the workflow's files as they are to be.
	old    map[string]*yamltext.Entry
	files  change.Files
	taken  map[string]bool
	faults []change.Fault
}

func revise(before change.Files, root, written *node) (*node, *revision) {
	r := &revision{shown: terse{files: before}, old: map[string]*yamltext.Entry{}, files: change.Files{}, taken: map[string]bool{}}
	maps.Copy(r.files, before)
	if written.Is(yamltext.Sequence) {
		written = with(r.shown.flow(root), "modules", written)
	}
	written = flattened(written)
	eachStep(root, func(step *yamltext.Entry) { r.old[step.Value.Get("id").Scalar()] = step })
	eachStep(written, func(step *yamltext.Entry) { r.taken[step.Value.Get("id").Scalar()] = true })
	r.refuseUnknown("", written, append(flowKeys(), "summary", "description", "schema"))
	if !written.Get("modules").Is(yamltext.Sequence) {
		r.fault("", "the workflow needs modules, the list of its steps")
		return root, r
	}
	for _, key := range []string{"summary", "description"} {
		if value := written.Get(key); value != nil {
			root = with(root, key, value)
		}
	}
	if schema := written.Get("schema"); schema != nil && !yamltext.Equal(schema, r.shown.flow(root).Get("schema")) {
		root = withSchema(root, schema)
	}
	for _, key := range flowKeys() {
		path := []string{"value", key}
		switch old, value := root.Get(path...), written.Get(key); {
		case value.IsNull() && old.IsNull():
		case value.IsNull():
			root = root.Set(path, nil)
		case isBody(key):
			root = root.Put(path, r.steps(old, value))
		case isHandler(key):
			root = root.Put(path, r.step(value, strings.TrimSuffix(key, "_module")).Value)
		default:
			root = root.Put(path, old.Becoming(value))
		}
	}
	return root, r
}

// eachStep visits the steps of a workflow in either form, each before those in it.
func eachStep(n *node, visit func(*yamltext.Entry)) {
	for _, e := range n.Members() {
		switch {
		case e.Key == "value":
			eachStep(e.Value, visit)
		case isHandler(e.Key) && e.Value.Is(yamltext.Mapping):
			visit(e)
		case isBody(e.Key) || e.Key == "branches":
			for _, item := range e.Value.Items() {
				if e.Key != "branches" {
					visit(item)
				}
				eachStep(item.Value, visit)
			}
		}
	}
}

// withSchema sets a workflow's inputs, and what follows from them.
func withSchema(root, schema *node) *node {
	var order []*node
	for _, property := range schema.Get("properties").Members() {
		order = append(order, yamltext.Text(property.Key))
	}
	schema = with(with(schema, "type", yamltext.Text("object")), "order", yamltext.List(order...))
	schema = with(schema, "$schema", root.Get("schema", "$schema"))
	return root.Put([]string{"schema"}, root.Get("schema").Becoming(schema))
}

func (r *revision) fault(step, format string, args ...any) {
	r.faults = append(r.faults, stepFault(step, diag.Diagnostic{Message: diag.Textf(format, args...)}))
}

// refuseUnknown is stricter than the checker, which must pass the keys of other programs.
func (r *revision) refuseUnknown(step string, written *node, known []string) {
	for _, e := range written.Members() {
		if !slices.Contains(known, e.Key) {
			r.fault(step, "there is no field %q here", e.Key)
			if at := diag.Nearest(e.Key, known); at >= 0 {
				r.faults[len(r.faults)-1].Hint = diag.Textf("did you mean %s?", known[at])
			}
		}
	}
}

func (r *revision) steps(old, written *node) *node {
	if !written.Is(yamltext.Sequence) {
		return written // the checker refuses it
	}
	var entries []*yamltext.Entry
	for _, item := range written.Items() {
		entries = append(entries, r.step(item.Value, ""))
	}
	return listLike(old, entries)
}

func listLike(old *node, entries []*yamltext.Entry) *node {
	list := &node{Kind: yamltext.Sequence, Entries: entries}
	if yamltext.Equal(old, list) {
		return old
	} else if len(old.Items()) > 0 {
		return old.WithEntries(yamltext.Sequence, entries)
	}
	return list
}

func (r *revision) freeID() string {
	for n := 1; ; n++ {
		if id := "step" + strconv.Itoa(n); !r.taken[id] {
			r.taken[id] = true
			return id
		}
	}
}

func (r *revision) step(written *node, usualID string) *yamltext.Entry {
	if !written.Is(yamltext.Mapping) {
		return &yamltext.Entry{Value: written}
	}
	written = flattened(written)
	id := cmp.Or(written.Get("id").Scalar(), usualID)
	if id == "" {
		id = r.freeID()
	}
	r.refuseUnknown(id, written, append(valueKeys(), optionKeys()...))
	kind := cmp.Or(written.Get("type").Scalar(), impliedType(written))
	entry := r.old[id]
	if entry == nil || entry.Value.Get("value", "type").Scalar() != kind {
		entry = &yamltext.Entry{Value: with(with(mapping(), "id", yamltext.Text(id)), "summary", written.Get("summary"))}
	}
	old, step := entry.Value, entry.Value
	if kind != "" {
		step = step.Set(pathOf("type"), yamltext.Text(kind))
	}
	if language, known := languageNamed(written.Get("language").Scalar()); known && !slices.Contains(openflow.Languages(), written.Get("language").Scalar()) {
		written = with(written, "language", yamltext.Text(language.Name))
	}
	done := map[string]bool{"id": true, "type": true}
	for _, e := range slices.Concat(written.Members(), flattened(old).Members()) {
		if !done[e.Key] {
			done[e.Key], step = true, r.field(old, step, e.Key, written.Get(e.Key))
		}
	}
	if entry.Key != "" { // it was a handler, which is no list's item
		return &yamltext.Entry{Value: step}
	}
	return entry.Holding(step)
}

func impliedType(written *node) string {
	switch {
	case written.Get("content") != nil || written.Get("language") != nil:
		return string(openflow.RawScript)
	case written.Get("iterator") != nil:
		return string(openflow.ForLoop)
	}
	return ""
}

// field returns step with one field as it is written, which is nil if it is not.
func (r *revision) field(old, step *node, key string, written *node) *node {
	path, shown := pathOf(key), r.shown.field(old, key)
	was := old.Get(path...)
	switch {
	case key == "content":
		return r.withContent(step, written)
	case written.IsNull() && shown == nil:
		return step
	case written.IsNull():
		return step.Set(path, nil)
	case isBody(key):
		return step.Put(path, r.steps(was, written))
	case key == "branches" && written.Is(yamltext.Sequence):
		return step.Put(path, r.branches(step.Get("id").Scalar(), was, written))
	case yamltext.Equal(shown, written):
		return step
	case key == inputsKey && written.Is(yamltext.Mapping):
		return withInputs(step, shown, written)
	case key == "language":
		step = step.Set(pathOf("lock"), nil)
	case key == "mock" && written.Get("return_value") == nil:
		written = with(written, "return_value", was.Get("return_value"))
	case isTransform(key) && !written.Is(yamltext.Literal):
		written = fullTransform(written)
	case written.Is(yamltext.String) && (key == "skip_if" || strings.HasPrefix(key, "stop_after")):
		written = with(mapping(), "expr", written)
	}
	return step.Put(path, was.Becoming(written))
}

func withInputs(step, shown, written *node) *node {
	for _, e := range slices.Concat(written.Members(), shown.Members()) {
		switch path, input := []string{"value", inputsKey, e.Key}, written.Get(e.Key); {
		case input == nil:
			step = step.Set(path, nil)
		case !yamltext.Equal(shown.Get(e.Key), input):
			step = step.Put(path, step.Get(path...).Becoming(fullTransform(input)))
		}
	}
	return step
}

// withContent keeps code that is left out or only marked, and writes code to the file that it was in.
func (r *revision) withContent(step, written *node) *node {
	code, id := written.Scalar(), step.Get("id").Scalar()
	if mark := regexp.MustCompile(`^<code of (.+), \d+ lines>\s*$`).FindStringSubmatch(code); mark != nil {
		if code = r.shown.code(r.old[mark[1]].Node()); code == "" {
			r.fault(id, "there is no code of %s to keep", mark[1])
		}
	}
	if written == nil || step.Get("value", "content") != nil && strings.TrimSpace(code) == strings.TrimSpace(r.shown.code(step)) {
		return step
	}
	if name, isFile := openflow.InlineFile(step.Get("value", "content").Scalar()); isFile && name != openflow.File {
		r.files[name] = code
		return step
	}
	return step.Set(pathOf("content"), yamltext.Text(code))
}

// branches matches each to the old one with its first step, or else its condition.
func (r *revision) branches(id string, old, written *node) *node {
	unused := slices.Clone(old.Items())
	var entries []*yamltext.Entry
	for _, item := range written.Items() {
		branch, entry := item.Value, &yamltext.Entry{Value: mapping()}
		r.refuseUnknown(id, branch, []string{"summary", "instructions", "expr", "modules", "skip_failure", "parallel"})
		if at := slices.IndexFunc(unused, func(other *yamltext.Entry) bool {
			return yamltext.Equal(firstID(other.Value), firstID(branch))
		}); at >= 0 {
			entry = unused[at]
			unused = slices.Delete(unused, at, at+1)
		}
		steps := r.steps(entry.Value.Get("modules"), cmp.Or(branch.Get("modules"), yamltext.List()))
		revised := entry.Value.Becoming(with(branch, "modules", cmp.Or(entry.Value.Get("modules"), yamltext.List())))
		entries = append(entries, entry.Holding(revised.Put([]string{"modules"}, steps)))
	}
	return listLike(old, entries)
}

func firstID(branch *node) *node { return cmp.Or(branch.Get("modules", "0", "id"), branch.Get("expr")) }
