package graph

import (
	"slices"
	"strings"
)

// match gives each draft the id of the old node that it surely is. The evidence is tried
// strongest first, and a node that fits two candidates equally fits neither: showing an
// edit as a removal and an addition is harmless, while a wrong match misleads a merge.
// Each pass takes linear time.
func match(old []entry, drafts []*draft) {
	m := &matcher{old: old, drafts: drafts, taken: map[string]*entry{}}
	m.sameInAll()
	if len(m.taken) == len(old) || len(m.taken) == len(drafts) {
		return
	}
	m.soleWith(func(e *entry) string { return e.Op + " " + e.Hash }, func(d *draft) string { return d.op + " " + d.hash })
	m.sameInAll()
	m.sameInputs()
	m.sameConsumer()
	m.sameInputs()
	m.loneSources()
}

// matchRewritten finds, after a structured edit, the nodes that were written anew but have not
// changed, such as a step inside a setting that was replaced whole.
func matchRewritten(old []entry, drafts []*draft) {
	kept := make(map[string]bool, len(drafts))
	for _, d := range drafts {
		kept[d.node.ID] = true
	}
	if kept[""] {
		gone := slices.DeleteFunc(slices.Clone(old), func(e entry) bool { return kept[e.ID] })
		(&matcher{old: gone, drafts: drafts, taken: map[string]*entry{}}).sameInAll()
	}
}

type matcher struct {
	old    []entry
	drafts []*draft
	taken  map[string]*entry // the old nodes that have been matched, by id
}

func (m *matcher) pair(d *draft, e *entry) {
	d.node.ID, m.taken[e.ID] = e.ID, e
}

// candidates groups the unmatched old nodes by key.
func (m *matcher) candidates(key func(*entry) string) map[string][]*entry {
	groups := map[string][]*entry{}
	for i := range m.old {
		if e := &m.old[i]; m.taken[e.ID] == nil {
			k := key(e)
			groups[k] = append(groups[k], e)
		}
	}
	return groups
}

func (m *matcher) unmatched() []*draft {
	return slices.DeleteFunc(slices.Clone(m.drafts), func(d *draft) bool { return d.node.ID != "" })
}

// sameInAll matches nodes that are unchanged in settings and inputs. Exact twins pair off in order.
func (m *matcher) sameInAll() {
	key := func(op, hash string, inputs, uses []string) string {
		return strings.Join(slices.Concat([]string{op, hash}, inputs, uses), " ")
	}
	groups := m.candidates(func(e *entry) string { return key(e.Op, e.Hash, e.Inputs, e.Uses) })
	for _, d := range m.unmatched() {
		k := key(d.op, d.hash, idsOf(d.inputs), idsOf(d.uses))
		if twins := groups[k]; len(twins) > 0 {
			m.pair(d, twins[0])
			groups[k] = twins[1:]
		}
	}
}

// soleWith matches nodes whose key is theirs alone on both sides. An empty key matches nothing.
func (m *matcher) soleWith(oldKey func(*entry) string, newKey func(*draft) string) {
	groups, drafts, rivals := m.candidates(oldKey), m.unmatched(), map[string]int{}
	for _, d := range drafts {
		rivals[newKey(d)]++
	}
	for _, d := range drafts {
		if k := newKey(d); k != "" && rivals[k] == 1 && len(groups[k]) == 1 {
			m.pair(d, groups[k][0])
		}
	}
}

// sameInputs matches a step whose settings were edited to the only one of its kind on the same inputs.
func (m *matcher) sameInputs() {
	type place struct {
		op    string
		input *draft
	}
	groups := m.candidates(func(e *entry) string { return e.Op + " " + strings.Join(e.Inputs, " ") })
	drafts := slices.DeleteFunc(m.unmatched(), func(d *draft) bool { return len(d.inputs) == 0 })
	rivals := map[place]int{}
	for _, d := range drafts {
		rivals[place{d.op, d.inputs[0]}]++
	}
	for _, d := range drafts {
		group := groups[d.op+" "+strings.Join(idsOf(d.inputs), " ")]
		if len(group) == 1 && rivals[place{d.op, d.inputs[0]}] == 1 {
			m.pair(d, group[0])
		}
	}
}

// sameConsumer matches an edited node to the one of its kind that fed the same place of a matched node.
func (m *matcher) sameConsumer() {
	byID := m.candidates(func(e *entry) string { return e.ID })
	follow := func(links []*draft, oldLinks []string) {
		if len(links) != len(oldLinks) {
			return
		}
		for i, link := range links {
			was := byID[oldLinks[i]]
			if link != nil && link.node.ID == "" && len(was) == 1 && was[0].Op == link.op && m.taken[was[0].ID] == nil {
				m.pair(link, was[0])
			}
		}
	}
	for _, d := range slices.Backward(m.drafts) {
		if e := m.taken[d.node.ID]; e != nil {
			follow(d.inputs, e.Inputs)
			follow(d.uses, e.Uses)
		}
	}
}

// loneSources matches an edited reader or binding that nothing is connected to.
func (m *matcher) loneSources() {
	oldLinked, newLinked := map[string]bool{}, map[*draft]bool{}
	for _, e := range m.old {
		for _, id := range slices.Concat(e.Inputs, e.Uses) {
			oldLinked[id] = true
		}
	}
	for _, d := range m.drafts {
		for _, link := range slices.Concat(d.inputs, d.uses) {
			newLinked[link] = true
		}
	}
	key := func(op string, connected bool) string {
		if connected {
			return ""
		}
		return op
	}
	m.soleWith(
		func(e *entry) string { return key(e.Op, len(e.Inputs) > 0 || oldLinked[e.ID]) },
		func(d *draft) string { return key(d.op, len(d.inputs) > 0 || newLinked[d]) },
	)
}

// idsOf returns "" for a missing node, and for one with no id yet a mark that no id equals.
func idsOf(drafts []*draft) []string {
	var ids []string
	for _, d := range drafts {
		switch {
		case d == nil:
			ids = append(ids, "")
		case d.node.ID == "":
			ids = append(ids, "\x00")
		default:
			ids = append(ids, d.node.ID)
		}
	}
	return ids
}
