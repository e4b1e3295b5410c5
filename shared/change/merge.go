package change

import (
	"cmp"
	"slices"
	"strings"
)

// merger merges two documents setting by setting.
type merger struct {
	base, ours, theirs *side
	merged             map[string]*definition
	conflicts          []Conflict
}

func mergeDocuments(base, ours, theirs *Pipeline) (*document, []Conflict) {
	m := &merger{base: newSide(base), ours: newSide(ours), theirs: newSide(theirs), merged: map[string]*definition{}}
	doc := &document{}
	doc.newline, _ = Choose(m.base.doc.newline, m.ours.doc.newline, m.theirs.doc.newline)
	order := MergeOrder(m.base.order, m.ours.order, m.theirs.order)
	for _, key := range order {
		if d := m.definition(key); d != nil {
			doc.definitions, m.merged[key] = append(doc.definitions, d), d
		}
	}
	for _, d := range doc.definitions {
		for p := range d.refs {
			p.ref = m.variable(p.ref, "still uses")
		}
	}
	switch result, agreed := Choose(resultOf(base.Graph), resultOf(ours.Graph), resultOf(theirs.Graph)); {
	case !agreed:
		m.conflicts = append(m.conflicts, Conflict{
			File: CodeFile, Message: "each side made a different step the result",
			Base: base.codeOf(resultOf(base.Graph).Node), Ours: ours.codeOf(resultOf(ours.Graph).Node), Theirs: theirs.codeOf(resultOf(theirs.Graph).Node),
		})
	case result != resultOf(ours.Graph):
		doc.result = m.variable(m.theirs.doc.result, "made the result")
	default:
		doc.result = m.variable(m.ours.doc.result, "made the result")
	}
	return doc, m.conflicts
}

// variable returns the merge's own form of either side's variable. If that is gone, use says what it was wanted for.
func (m *merger) variable(v *variable, use string) *variable {
	if v == nil {
		return nil
	}
	key, ours := m.ours.keys[v]
	if !ours {
		key = m.theirs.keys[v]
	}
	if d := m.merged[key.definition]; d != nil && key.index < len(d.vars) {
		return d.vars[key.index]
	}
	if aliased := v.definition.aliased(); aliased != nil {
		return m.variable(aliased, use)
	}
	m.conflict(key.definition, "", "one side removed %s, which the other "+use)
	return v
}

func (m *merger) conflict(key, param, message string) {
	conflict, subject := Conflict{File: CodeFile, Param: param, Base: m.base.code(key), Ours: m.ours.code(key), Theirs: m.theirs.code(key)}, "a statement"
	for _, s := range []*side{m.theirs, m.ours, m.base} {
		for _, node := range slices.Concat(s.pipeline.Graph.Nodes, s.pipeline.Graph.Bindings) {
			if node.ID == key {
				conflict.Node, subject = key, title(&node)
			}
		}
	}
	if conflict.Message = strings.Replace(message, "%s", subject, 1); !slices.Contains(m.conflicts, conflict) {
		m.conflicts = append(m.conflicts, conflict)
	}
}

// definition merges the versions of one definition. It returns nil if that is to go.
func (m *merger) definition(key string) *definition {
	base, ours, theirs := m.base.definitions[key], m.ours.definitions[key], m.theirs.definitions[key]
	if base != nil && (ours == nil || theirs == nil) {
		if m.ours.changed(ours, m.base, base) || m.theirs.changed(theirs, m.base, base) {
			m.conflict(key, "", "one side removed %s, which the other changed")
		}
		return nil
	}
	// What only one side has, the other is taken to agree with.
	base, ours, theirs = cmp.Or(base, &definition{}), cmp.Or(ours, base, &definition{}), cmp.Or(theirs, base, &definition{})
	model := ours
	if ours.chunks == nil {
		model = theirs
	}
	d := &definition{id: model.id, isStep: model.isStep, stmt: model.stmt, chunks: m.chunks(key, base, ours, theirs)}
	d.layout = mergeLayout(base.layout, ours.layout, theirs.layout)

	count, _ := Choose(len(base.vars), len(ours.vars), len(theirs.vars))
	for i := range count {
		was, our, their := variableAt(base, i), variableAt(ours, i), variableAt(theirs, i)
		name, agreed := Choose(was.name, our.name, their.name)
		if !agreed && was.name != "" && our.name != "" && their.name != "" {
			m.conflict(key, "", "each side gave %s a different name")
		}
		d.vars = append(d.vars, &variable{name: name, label: cmp.Or(our.label, their.label), id: cmp.Or(our.id, their.id), definition: d})
	}
	return d
}

func variableAt(d *definition, i int) variable {
	if i < len(d.vars) {
		return *d.vars[i]
	}
	return variable{}
}

// changed reports whether the side's version of a definition, if it has one, says something else than the base's.
func (s *side) changed(d *definition, base *side, was *definition) bool {
	return d != nil && (len(d.chunks) != len(was.chunks) ||
		slices.ContainsFunc(d.chunks, func(c chunk) bool { return s.meaning(&c) != base.meaning(was.chunk(c.key)) }))
}

func mergeLayout(base, ours, theirs layout) layout {
	type form struct {
		inline bool
		head   string
	}
	var merged layout
	chosen, _ := Choose(form{base.inline, base.head}, form{ours.inline, ours.head}, form{theirs.inline, theirs.head})
	brackets, _ := Choose([2]string{base.open, base.close}, [2]string{ours.open, ours.close}, [2]string{theirs.open, theirs.close})
	merged.inline, merged.head, merged.open, merged.close = chosen.inline, chosen.head, brackets[0], brackets[1]
	merged.joined, _ = Choose(base.joined, ours.joined, theirs.joined)
	merged.before, _ = Choose(base.before, ours.before, theirs.before)
	merged.after, _ = Choose(base.after, ours.after, theirs.after)
	return merged
}

func (m *merger) chunks(key string, base, ours, theirs *definition) []chunk {
	chunks := make([]chunk, 0, len(ours.chunks))
	for _, name := range MergeOrder(chunkKeys(base.chunks), chunkKeys(ours.chunks), chunkKeys(theirs.chunks)) {
		was, our, their := base.chunk(name), ours.chunk(name), theirs.chunk(name)
		ourMeaning, theirMeaning := m.ours.meaning(our), m.theirs.meaning(their)
		meaning, agreed := Choose(m.base.meaning(was), ourMeaning, theirMeaning)
		if param, isArgument := strings.CutSuffix(name, argumentKey("")); !agreed && isArgument {
			m.conflict(key, param, "both sides changed "+param+" in %s")
		} else if !agreed && name == inputKey {
			m.conflict(key, "", "each side connected %s to a different input")
		} else if !agreed {
			m.conflict(key, "", "both sides changed %s")
		}
		chosen := our
		if meaning != ourMeaning || meaning == theirMeaning && spelling(our) == spelling(was) {
			chosen = their
		}
		if chosen == nil {
			continue
		}
		c := *chosen
		if c.pieces = slices.Clone(c.pieces); was != nil && our != nil && their != nil {
			c.gap, _ = Choose(was.gap, our.gap, their.gap)
		}
		chunks = append(chunks, c)
	}
	if len(chunks) == 0 {
		return nil // only comments
	}
	slices.SortStableFunc(chunks, func(a, b chunk) int { return cmp.Or(a.call-b.call, int(a.kind-b.kind)) })
	// Arguments given by position reach the right parameters only in an order that one side wrote.
	if order := positions(chunks); !slices.Equal(order, positions(ours.chunks)) && !slices.Equal(order, positions(theirs.chunks)) {
		m.conflict(key, "", "both sides changed the arguments of %s")
	}
	return chunks
}

func chunkKeys(chunks []chunk) []string {
	keys := make([]string, len(chunks))
	for i, c := range chunks {
		keys[i] = c.key
	}
	return keys
}

func positions(chunks []chunk) []string {
	return chunkKeys(slices.DeleteFunc(slices.Clone(chunks), func(c chunk) bool { return c.kind != positionalChunk }))
}

// MergeOrder returns the keys of both sides, in the order of the side that reordered them if
// either did. A key that only the other side has follows the key that it followed there.
func MergeOrder(base, ours, theirs []string) []string {
	if slices.Equal(ours, theirs) {
		return ours
	}
	if !slices.Equal(common(theirs, base), common(base, theirs)) && slices.Equal(common(ours, base), common(base, ours)) {
		ours, theirs = theirs, ours
	}
	has, following := placesOf(ours), map[int][]string{}
	last := 0
	for _, key := range theirs {
		if place, ok := has[key]; ok {
			last = place
		} else {
			following[last] = append(following[last], key)
		}
	}
	order := following[0]
	for i, key := range ours {
		order = append(append(order, key), following[i+1]...)
	}
	return order
}

// common returns those of keys that others has too.
func common(keys, others []string) []string {
	has := placesOf(others)
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return has[key] == 0 })
}

// placesOf gives each key's place, from 1.
func placesOf(keys []string) map[string]int {
	places := make(map[string]int, len(keys))
	for i, key := range keys {
		places[key] = i + 1
	}
	return places
}
