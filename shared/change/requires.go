package change

import (
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/shared/graph"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// requirements says, for each node of a diff, which others it cannot be accepted without.
type requirements struct {
	*picker
	was, is nodeIndex
	direct  map[string][]string
}

func (k *picker) requirements() map[string][]string {
	before, after := k.before.pipeline.Graph, k.after.pipeline.Graph
	r := &requirements{
		picker: k, direct: map[string][]string{},
		was: nodesByID(slices.Concat(before.Nodes, before.Bindings)), is: nodesByID(slices.Concat(after.Nodes, after.Bindings)),
	}
	for _, id := range k.order {
		r.direct[id] = []string{}
	}
	for _, id := range k.order {
		r.ofCode(k.diffs[id])
		r.ofEdges(k.diffs[id])
	}
	r.ofColumns()
	return r.direct
}

func (r *requirements) add(id, needed string) {
	if id != needed && r.diffs[id] != nil && r.diffs[needed] != nil && !slices.Contains(r.direct[id], needed) {
		r.direct[id] = append(r.direct[id], needed)
	}
}

// reads returns the nodes that a definition refers to, seeing through aliases and through bindings.
func (d *definition) reads() []string {
	var ids []string
	seen := map[*definition]bool{}
	for queue := []*definition{d}; len(queue) > 0; queue = queue[1:] {
		for p := range queue[0].refs {
			if read := p.ref.definition; !seen[read] {
				if seen[read], ids = true, append(ids, read.ids()...); !read.isStep {
					queue = append(queue, read)
				}
			}
		}
	}
	return ids
}

// ofCode covers what a node's code reads: new code needs what is added and the
// bindings as they now are, and a removal needs the old code that read it to go.
func (r *requirements) ofCode(diff *NodeDiff) {
	if d := r.after.definitions[diff.ID]; d != nil && diff.Kind != Renamed {
		for _, read := range d.reads() {
			if r.has(read, Added) || diff.Kind != Rewired && r.has(read, Changed) && r.is[read].Op == graph.BindingOp {
				r.add(diff.ID, read)
			}
		}
	}
	if d := r.before.definitions[diff.ID]; d != nil {
		for _, read := range d.reads() {
			if r.has(read, Removed) && !r.bypasses(diff, read) {
				r.add(read, diff.ID)
			}
		}
	}
	// The nodes of one statement, such as those of `a, b = 1, 2`, go together.
	for _, s := range []*side{r.before, r.after} {
		if d := s.definitions[diff.ID]; d != nil {
			for _, sibling := range d.ids() {
				r.add(diff.ID, sibling)
				r.add(sibling, diff.ID)
			}
		}
	}
}

// bypasses reports whether a node does without a removed one by reading what that read.
func (r *requirements) bypasses(diff *NodeDiff, removed string) bool {
	slot := slices.IndexFunc(diff.Before.Inputs, func(input graph.Port) bool { return input.Node == removed })
	switch {
	case slot < 0 || len(r.was[removed].Inputs) == 0:
		return false
	case diff.Kind == Removed:
		return true
	default:
		source, _ := r.skip(r.was, diff.Before.Inputs[slot], Removed)
		return slot < len(diff.After.Inputs) && diff.After.Inputs[slot] == source
	}
}

// skip goes up first inputs past the nodes of a kind, and returns where it ends and those that it passed.
func (r *requirements) skip(nodes nodeIndex, port graph.Port, kind Kind) (source graph.Port, passed []string) {
	for r.has(port.Node, kind) {
		node := nodes[port.Node]
		if passed, port = append(passed, node.ID), (graph.Port{}); len(node.Inputs) > 0 {
			port = node.Inputs[0]
		}
	}
	return port, passed
}

// ofEdges ties a rewiring to the removal or insertion that is the reason for it.
func (r *requirements) ofEdges(diff *NodeDiff) {
	if !diff.Rewired {
		return
	}
	for slot, old := range diff.Before.Inputs {
		_, removed := r.skip(r.was, old, Removed)
		for _, id := range removed {
			r.add(diff.ID, id)
		}
		if diff.Kind != Rewired || slot >= len(diff.After.Inputs) {
			continue
		}
		input := diff.After.Inputs[slot]
		if source, added := r.skip(r.is, input, Added); added != nil && (source == old || removed != nil) {
			r.add(input.Node, diff.ID)
		} else if len(removed) == 1 {
			r.add(removed[0], diff.ID)
		}
	}
}

// ofColumns makes a step need the change upstream that makes a column which it uses,
// and a change that takes a column away need those downstream that stop using it.
func (r *requirements) ofColumns() {
	for _, id := range r.order {
		columns := r.ownColumns(r.diffs[id])
		for _, other := range r.order {
			diff := r.diffs[other]
			if (diff.Kind == Added || diff.Kind == Changed) && usesAny(r.is, diff.After, columns.Gained) && r.follows(other, id) {
				r.add(other, id)
			}
			if (diff.Kind == Removed || diff.Kind == Changed) && usesAny(r.was, diff.Before, columns.Lost) && r.follows(other, id) {
				r.add(id, other)
			}
		}
	}
}

// ownColumns returns the columns that a step's change gains and loses, without those that it only passes on.
func (r *requirements) ownColumns(diff *NodeDiff) ColumnDiff {
	if diff.Kind == Removed && len(diff.Before.Inputs) > 0 {
		return compareColumns(&diff.Before.Outputs[0], r.was.output(&diff.Before.Inputs[0]))
	}
	own := diff.Columns
	if diff.Before == nil || diff.After == nil || diff.Rewired && len(diff.Before.Inputs) != len(diff.After.Inputs) {
		return own
	}
	for slot, old := range diff.Before.Inputs {
		input := diff.After.Inputs[slot]
		if input == old || r.has(input.Node, Added) || r.has(old.Node, Removed) {
			passed := compareColumns(r.was.output(&old), r.is.output(&input))
			own.Gained, own.Lost = columnsNotIn(own.Gained, passed.Gained), columnsNotIn(own.Lost, passed.Lost)
		}
	}
	return own
}

// follows reports whether a node is downstream of another, or is to be once that is inserted.
func (r *requirements) follows(id, upstream string) bool {
	for _, s := range []*side{r.after, r.before} {
		if d, above := s.definitions[id], s.definitions[upstream]; d != nil && above != nil && d.upstream()[above] {
			return true
		}
	}
	return false
}

// usesAny reports whether a node's settings, or the bindings that they read, name one of the columns.
func usesAny(nodes nodeIndex, node *graph.Node, columns []types.Column) bool {
	seen := map[string]bool{}
	for queue := []*graph.Node{node}; len(queue) > 0 && len(columns) > 0; queue = queue[1:] {
		for _, setting := range queue[0].Settings {
			if slices.ContainsFunc(columns, func(c types.Column) bool { return hasWord(setting.Code, c.Name) }) {
				return true
			}
		}
		for _, id := range queue[0].Uses {
			if !seen[id] {
				seen[id], queue = true, append(queue, nodes[id])
			}
		}
	}
	return false
}

// hasWord finds a name in code, be it in quotes, a keyword, a formula or SQL.
func hasWord(code, word string) bool {
	for word != "" {
		before, after, found := strings.Cut(code, word)
		if !found {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if next, _ := utf8.DecodeRuneInString(after); !syntax.InWord(last) && !syntax.InWord(next) {
			return true
		}
		code = after
	}
	return false
}
