package change

import (
	"cmp"
	"strconv"
	"strings"
)

// side is one version in a merge. Its definitions and variables have keys that hold
// across versions: the ids of steps and bindings, and for other statements what they say.
type side struct {
	pipeline    *Pipeline
	doc         *document
	order       []string
	definitions map[string]*definition
	keys        map[*variable]variableKey
}

type variableKey struct {
	definition string
	index      int
}

func newSide(p *Pipeline) *side {
	doc, _ := p.read()
	n := len(doc.definitions)
	s := &side{pipeline: p, doc: doc, definitions: make(map[string]*definition, n), keys: make(map[*variable]variableKey, n)}
	seen := make(map[string]int, n)
	for _, d := range doc.definitions {
		key := d.id
		switch {
		case d.isStep:
		case len(d.vars) > 0:
			key = cmp.Or(d.vars[0].id, "alias "+d.vars[0].name)
		case d.chunks != nil:
			key = "statement " + d.head + d.chunks[0].shape
		}
		if seen[key]++; seen[key] > 1 {
			key += " " + strconv.Itoa(seen[key])
		}
		s.order, s.definitions[key] = append(s.order, key), d
		for i, v := range d.vars {
			s.keys[v] = variableKey{key, i}
		}
	}
	return s
}

// code returns what the side has written for a key, if anything.
func (s *side) code(key string) string {
	if d := s.definitions[key]; d != nil && !d.isStep && d.stmt != nil {
		return d.stmt.Span().Of(s.pipeline.Text)
	}
	return s.pipeline.codeOf(key)
}

// meaning is equal for chunks that say the same, and empty for one that is not there.
func (s *side) meaning(c *chunk) string {
	if c == nil {
		return ""
	}
	parts := []string{"=" + c.shape}
	for _, ref := range c.refs() {
		parts = append(parts, s.keys[ref].definition, strconv.Itoa(s.keys[ref].index))
	}
	return strings.Join(parts, nameHole)
}

// spelling is equal for chunks that are written alike, but for the names of variables.
func spelling(c *chunk) string {
	if c == nil {
		return ""
	}
	var text strings.Builder
	for _, p := range c.pieces {
		text.WriteString(p.text + nameHole)
	}
	return text.String()
}
