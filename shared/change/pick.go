package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/shared/graph"
)

// Part is a pipeline with some of an edit made.
type Part struct {
	*Pipeline
	// Nodes are the ids of the nodes whose changes it has, in the order of the diff.
	Nodes []string
	// Requires gives, for each node of the diff, those that it directly depends on.
	Requires map[string][]string
}

// Pick makes the changes from before to after that are in some nodes, and those that they depend on.
// With every node of the diff, that is after itself, with its comments and other files.
func Pick(before, after *Pipeline, ids []string) (*Part, error) {
	k := newPicker(before, after)
	part := &Part{Pipeline: before, Requires: k.requirements()}
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if k.diffs[queue[0]] == nil {
			return nil, fmt.Errorf("the change does nothing to a step with the id %q", queue[0])
		}
		if !k.picked[queue[0]] {
			k.picked[queue[0]], queue = true, append(queue, part.Requires[queue[0]]...)
		}
	}
	if len(k.picked) > 0 && len(k.picked) < len(k.diffs) {
		var err error
		if part.Pipeline, err = k.apply(); err != nil {
			return nil, fmt.Errorf("these steps cannot be accepted on their own: %w", err)
		}
	}
	// A step that was only rewired may have been so by now, through what was picked around it.
	nodes := nodesByID(part.Graph.Nodes)
	part.Nodes = slices.DeleteFunc(slices.Clone(k.order), func(id string) bool {
		diff := k.diffs[id]
		return !k.picked[id] && (diff.Kind != Rewired || diff.Renamed || nodes[id] == nil || !slices.Equal(nodes[id].Inputs, diff.After.Inputs))
	})
	if len(part.Nodes) == len(k.order) {
		part.Pipeline = after
	}
	return part, nil
}

// picker takes changes from one version of a pipeline into the document of the version before it.
type picker struct {
	before, after *side
	// order lists the ids of diffs.
	order  []string
	diffs  map[string]*NodeDiff
	picked map[string]bool
	// taken holds the definitions of after that are wanted: picked ones, and aliases that those read.
	taken map[*definition]bool
}

func newPicker(before, after *Pipeline) *picker {
	k := &picker{
		before: newSide(before), after: newSide(after), order: []string{},
		diffs: map[string]*NodeDiff{}, picked: map[string]bool{}, taken: map[*definition]bool{},
	}
	diff := compareGraphs(before.Graph, after.Graph)
	for _, node := range slices.Concat(diff.Steps, diff.Bindings) {
		k.order, k.diffs[node.ID] = append(k.order, node.ID), &node
	}
	return k
}

// has reports whether a node is in the diff as one of a kind.
func (k *picker) has(id string, kind Kind) bool {
	return k.diffs[id] != nil && k.diffs[id].Kind == kind
}

// ids returns those of the nodes that a definition makes. An alias or an import makes none.
func (d *definition) ids() []string {
	ids := []string{d.id}
	for _, v := range d.vars {
		ids = append(ids, v.id)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

func (k *picker) take(d *definition) {
	k.taken[d] = true
	for p := range d.refs {
		if read := p.ref.definition; len(read.ids()) == 0 && !k.taken[read] {
			k.take(read)
		}
	}
}

func (k *picker) apply() (*Pipeline, error) {
	for id := range k.picked {
		if d := k.after.definitions[id]; d != nil && !k.has(id, Renamed) {
			k.take(d)
		}
	}
	doc, result := k.before.doc, k.result()
	doc.definitions = nil
	var imports, removed []*definition
	for _, key := range MergeOrder(k.before.order, k.before.order, k.after.order) {
		was, is := k.before.definitions[key], k.after.definitions[key]
		switch {
		case was != nil:
			if doc.definitions = append(doc.definitions, was); is != nil {
				k.update(was, is)
			} else if k.picked[key] {
				removed = append(removed, was)
			}
		case k.taken[is]:
			doc.definitions = append(doc.definitions, k.adopt(is))
		case is.isImport():
			imports = append(imports, is)
		}
	}
	for _, d := range doc.definitions {
		for p := range d.refs {
			if p.ref = k.own(p.ref); p.ref == nil {
				d.unplug(p)
			}
		}
	}
	if result != nil {
		doc.setResult(k.own(result))
	}
	for _, d := range slices.Backward(removed) {
		doc.delete(d)
	}
	doc.addImports(imports)
	picked, _, err := k.before.pipeline.commit(doc)
	if err != nil {
		return nil, err
	}
	positions := k.after.pipeline.sidecar.Positions()
	maps.DeleteFunc(positions, func(id string, _ graph.Position) bool { return !k.has(id, Added) })
	maps.Copy(positions, picked.sidecar.Positions())
	return picked.placed(positions), nil
}

// adopt readies a definition that only after has for the document. Comments that it took over stay where they were.
func (k *picker) adopt(d *definition) *definition {
	d.home, d.next, d.joined, d.replyLine = nil, nil, false, 1
	for _, gap := range []*string{&d.before, &d.after} {
		if strings.Contains(k.before.pipeline.Text, strings.TrimSpace(*gap)) {
			*gap = ""
		}
	}
	if lineEnd(d.after) < 0 {
		d.after += k.before.doc.newline
	}
	return d
}

// update gives a definition that both versions have what was picked of its later form.
func (k *picker) update(was, is *definition) {
	if k.taken[is] {
		for _, v := range is.vars[min(len(was.vars), len(is.vars)):] {
			was.vars = append(was.vars, &variable{name: v.name, label: v.label, id: v.id, isFrame: v.isFrame, definition: was})
		}
		was.isStep, was.chunks, was.replyLine = is.isStep, is.chunks, 1
	} else {
		k.readInsertions(was, is)
	}
	if ids := was.ids(); len(ids) > 0 && k.picked[ids[0]] && k.diffs[ids[0]].Renamed {
		if was.vars[0].name = is.vars[0].name; was.inline {
			k.before.doc.unchain(was)
		}
	}
}

// readInsertions makes a definition that is not picked read the picked steps that were put on its edges.
func (k *picker) readInsertions(was, is *definition) {
	for _, c := range was.chunks {
		later := is.chunk(c.key)
		if later == nil || len(later.refs()) != len(c.refs()) {
			continue
		}
		refs := later.refs()
		for i := range c.pieces {
			if p := &c.pieces[i]; p.ref != nil {
				if inserted, source := k.lastInserted(refs[0]); inserted != nil && source == p.ref.origin() {
					p.ref = inserted
				}
				refs = refs[1:]
			}
		}
	}
}

// lastInserted goes up the first inputs of a variable of after, for as long as they are added steps. It
// returns the first that is picked, and the variable of before at which they start. Either may be nil.
func (k *picker) lastInserted(v *variable) (inserted, source *variable) {
	for v = v.origin(); v != nil && k.before.definitions[k.after.keys[v].definition] == nil; v = v.definition.input().origin() {
		if inserted == nil && k.taken[v.definition] && v.isFrame {
			inserted = v
		}
	}
	return inserted, k.own(v)
}

// result returns the variable of after that becomes the result, or nil if that is not among what is picked.
func (k *picker) result() *variable {
	was, is := k.before.doc.resultFrame(), k.after.doc.resultFrame()
	if is == nil {
		return nil
	}
	inserted, source := k.lastInserted(is)
	if k.taken[is.definition] || was == nil || source == was {
		return cmp.Or(inserted, source)
	}
	return nil
}

// own returns the document's form of a variable of either version, or nil if it has none.
func (k *picker) own(v *variable) *variable {
	key, later := k.after.keys[v]
	switch d := k.before.definitions[key.definition]; {
	case !later, d == nil && k.taken[v.definition]:
		return v
	case d != nil && key.index < len(d.vars):
		return d.vars[key.index]
	default:
		return nil
	}
}
