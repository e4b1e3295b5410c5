package flowedit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/change"
	"headrace/shared/yamltext"
)

// three holds something in the base, in ours and in theirs.
type three[T any] struct{ base, ours, theirs T }

func each[T, U any](t three[T], get func(T) U) three[U] {
	return three[U]{get(t.base), get(t.ours), get(t.theirs)}
}

// merger merges three trees field by field. A step is merged with itself wherever each side has it.
type merger struct {
	three[*outline]
	placed    map[string]int
	conflicts []change.Conflict
}

// spot is where the merge has got to: in a step, or in the workflow itself, at a path.
type spot struct {
	step string
	path []string
	// isData is set inside values that are the user's own, where no key has a meaning.
	isData bool
}

func (s spot) at(key string) spot {
	isData := s.isData || key == "schema" || key == "flow_env" || key == "input_transforms" || key == "mock"
	return spot{s.step, under(s.path, key), isData}
}

func (m *merger) conflict(at spot, message string, entries three[*yamltext.Entry]) {
	param, subject := strings.TrimPrefix(strings.Join(at.path, "."), "value."), "the workflow"
	if at.step != "" {
		subject = "the step " + at.step
	}
	if param != "" {
		subject = param + " in " + subject
	}
	code := each(entries, func(e *yamltext.Entry) string { return cmp.Or(e.Node().Scalar(), e.Node().JSON()) })
	m.conflicts = append(m.conflicts, change.Conflict{
		File: flowFile, Node: at.step, Param: param, Message: strings.Replace(message, "%s", subject, 1),
		Base: code.base, Ours: code.ours, Theirs: code.theirs,
	})
}

// entry merges the versions of one entry. It returns nil if that is to go.
func (m *merger) entry(at spot, e three[*yamltext.Entry]) *yamltext.Entry {
	switch {
	case e.ours == nil && e.theirs == nil:
		return nil
	case e.base != nil && (e.ours == nil || e.theirs == nil):
		if kept := cmp.Or(e.ours, e.theirs); !yamltext.Equal(kept.Value, e.base.Value) || comments(kept) != comments(e.base) {
			m.conflict(at, "one side removed %s, which the other changed", e)
		}
		return nil
	case e.ours == nil || e.theirs == nil:
		// It is new, but may hold steps that were moved into it.
		only := cmp.Or(e.ours, e.theirs)
		return only.Holding(m.value(at, three[*yamltext.Entry]{nil, only, only}))
	}
	value, base := m.value(at, e), cmp.Or(e.base, &yamltext.Entry{})
	merged := *e.ours.Holding(value)
	if value == e.theirs.Value {
		merged = *e.theirs
	}
	above, aboveAgreed := change.Choose(unindented(base.Above), unindented(e.ours.Above), unindented(e.theirs.Above))
	comment, commentAgreed := change.Choose(base.Comment, e.ours.Comment, e.theirs.Comment)
	if !aboveAgreed || !commentAgreed {
		m.conflict(at, "both sides changed the comment on %s", e)
	}
	if merged.Comment = comment; above != unindented(merged.Above) {
		merged.Above = e.theirs.Above
		if above == unindented(e.ours.Above) {
			merged.Above = e.ours.Above
		}
	}
	if merged == *e.ours {
		return e.ours
	}
	return &merged
}

func unindented(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace(line) + "\n")
	}
	return out.String()
}

// comments returns the words of all comments on and in an entry.
func comments(e *yamltext.Entry) string {
	words := strings.Fields(e.Above + e.Comment)
	for _, inner := range e.Value.Entries {
		words = append(words, comments(inner))
	}
	return strings.Join(words, "")
}

func (m *merger) value(at spot, e three[*yamltext.Entry]) *yamltext.Node {
	v, key := each(e, (*yamltext.Entry).Node), e.ours.Key
	both := func(kind yamltext.Kind) bool { return v.ours.Is(kind) && v.theirs.Is(kind) }
	// The parts of a transform or of a step's value only make sense with their own type.
	types := each(v, func(n *yamltext.Node) string { return n.Get("type").Scalar() })
	switch {
	case both(yamltext.Mapping) && types.ours == types.theirs:
		return m.collection(yamltext.Mapping, v, each(v, memberKeys), func(key string, e three[*yamltext.Entry]) *yamltext.Entry {
			return m.entry(at.at(key), e)
		})
	case both(yamltext.Sequence) && !at.isData && (key == "modules" || key == "default" || key == "tools"):
		return m.steps(v)
	case both(yamltext.Sequence) && !at.isData && key == "branches":
		return m.collection(yamltext.Sequence, v, branchKeys(v), func(key string, e three[*yamltext.Entry]) *yamltext.Entry {
			return m.entry(at.at(key), e)
		})
	case yamltext.Equal(v.theirs, v.base), yamltext.Equal(v.theirs, v.ours):
		return m.taken(at, v.ours)
	case yamltext.Equal(v.ours, v.base):
		return m.taken(at, v.theirs)
	case both(yamltext.Sequence) && (key == "required" || key == "order"):
		return m.collection(yamltext.Sequence, v, each(v, itemKeys), func(_ string, e three[*yamltext.Entry]) *yamltext.Entry {
			return m.entry(at, e)
		})
	case both(yamltext.String) && v.base.Is(yamltext.String) && strings.Contains(v.base.Value, "\n"):
		if text, clashes := change.MergeLines(flowFile, v.base.Value, v.ours.Value, v.theirs.Value); clashes == nil {
			return yamltext.Text(text)
		}
	}
	m.conflict(at, "both sides changed %s", e)
	return v.ours
}

// taken returns one side's value, with both sides' edits to any steps that it holds.
func (m *merger) taken(at spot, value *yamltext.Node) *yamltext.Node {
	if value.Is(yamltext.Mapping) && !at.isData {
		only := &yamltext.Entry{Value: value}
		return m.value(at, three[*yamltext.Entry]{nil, only, only})
	}
	return value
}

// collection merges entries that are known by keys, in the order of the side that reordered them.
func (m *merger) collection(kind yamltext.Kind, v three[*yamltext.Node], keys three[[]string], merge func(string, three[*yamltext.Entry]) *yamltext.Entry) *yamltext.Node {
	if !v.base.Is(kind) {
		keys.base = nil
	}
	find := func(n *yamltext.Node, keys []string, key string) *yamltext.Entry {
		if i := slices.Index(keys, key); i >= 0 {
			return n.Entries[i]
		}
		return nil
	}
	var entries []*yamltext.Entry
	for _, key := range change.MergeOrder(keys.base, keys.ours, keys.theirs) {
		versions := three[*yamltext.Entry]{find(v.base, keys.base, key), find(v.ours, keys.ours, key), find(v.theirs, keys.theirs, key)}
		if merged := merge(key, versions); merged != nil {
			entries = append(entries, merged)
		}
	}
	return v.ours.WithEntries(kind, entries)
}

func (m *merger) steps(lists three[*yamltext.Node]) *yamltext.Node {
	return m.collection(yamltext.Sequence, lists, each(lists, stepIDs), func(id string, here three[*yamltext.Entry]) *yamltext.Entry {
		if here.base != nil && (here.ours == nil || here.theirs == nil) {
			return nil // moved or removed, which is looked at afterwards
		}
		if m.placed[id]++; m.placed[id] > 1 {
			return cmp.Or(here.ours, here.theirs) // which is reported afterwards
		}
		return m.entry(spot{step: id}, m.versions(id))
	})
}

func (m *merger) versions(id string) three[*yamltext.Entry] {
	return each(m.three, func(o *outline) *yamltext.Entry {
		if s := o.byID[id]; s != nil {
			return s.entry
		}
		return nil
	})
}

// checkSteps reports the steps that the merged tree has lost or doubled.
func (m *merger) checkSteps(merged *outline) {
	ids := slices.Concat(idsOf(m.ours.steps), idsOf(m.theirs.steps))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		at, e := spot{step: id}, m.versions(id)
		switch {
		case e.base != nil && (e.ours == nil || e.theirs == nil):
			if m.placed[id] == 0 && !m.base.byID[id].in.isHandler() {
				m.entry(at, e)
			}
		case merged.byID[id] == nil:
			m.conflict(at, "one side moved or removed the place where the other put %s", e)
		case m.placed[id] > 1:
			m.conflict(at, "each side put %s in a different place", e)
		}
	}
}

func memberKeys(mapping *yamltext.Node) []string {
	keys := make([]string, len(mapping.Members()))
	for i, e := range mapping.Members() {
		keys[i] = e.Key
	}
	return keys
}

func itemKeys(list *yamltext.Node) []string {
	keys := make([]string, len(list.Items()))
	for i, e := range list.Items() {
		keys[i] = e.Value.JSON()
	}
	return keys
}

// branchKeys names each branch by its number in the base, or if it is new by what it says.
func branchKeys(v three[*yamltext.Node]) three[[]string] {
	return each(v, func(side *yamltext.Node) []string {
		keys := itemKeys(side)
		for i, key := range keys {
			for slices.Contains(keys[:i], key) {
				key += " again"
			}
			keys[i] = key
		}
		for i, pair := range pairBranches(v.base.Items(), side.Items()) {
			if pair >= 0 {
				keys[pair] = strconv.Itoa(i)
			}
		}
		return keys
	})
}
