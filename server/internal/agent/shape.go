package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/schemas"
	"headrace/shared/syntax"
)

// A larger value is described by its beginning.
const (
	shapeItems  = 200
	shapeFields = 60
	shapeDepth  = 6
)

// Shape is what a model may know of a value: its keys and types.
type Shape struct {
	// Types are JSON Schema's names, with "null" last. There are none for the items of an empty array.
	Types []string
	// Items is the shape of an array's items.
	Items *Shape
	// Fields are the keys that the code spells. Others stands for the rest, which may be cells, as in a map by customer.
	Fields map[string]*Shape
	Others *Shape
}

// ShapeOf returns the shape of a JSON value. Only a key that is a whole word of one of the texts is named:
// pass the code that made the value, and whatever else a model may see, such as a table's column names.
func ShapeOf(value json.RawMessage, texts ...string) *Shape {
	shape := &Shape{}
	shape.add(schemas.Decode(value), &vocabulary{text: strings.Join(texts, "\n")}, 0)
	return shape
}

func (s *Shape) add(value any, known *vocabulary, depth int) {
	name := "null"
	switch value := value.(type) {
	case bool:
		name = "boolean"
	case json.Number:
		name = "number"
	case string:
		name = "string"
	case []any:
		name, s.Items = "array", cmp.Or(s.Items, &Shape{})
		for i := 0; i < min(len(value), shapeItems) && depth < shapeDepth; i++ {
			s.Items.add(value[i], known, depth+1)
		}
	case map[string]any:
		name = "object"
		keys := slices.Sorted(maps.Keys(value))
		for i := 0; i < min(len(keys), shapeItems) && depth < shapeDepth; i++ {
			s.field(keys[i], known).add(value[keys[i]], known, depth+1)
		}
	}
	if !slices.Contains(s.Types, name) {
		order := []string{"object", "array", "string", "number", "boolean", "null"}
		s.Types = append(s.Types, name)
		slices.SortFunc(s.Types, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
	}
}

func (s *Shape) field(key string, known *vocabulary) *Shape {
	if s.Fields[key] != nil {
		return s.Fields[key]
	}
	if len(s.Fields) == shapeFields || !known.has(key) {
		s.Others = cmp.Or(s.Others, &Shape{})
		return s.Others
	}
	if s.Fields == nil {
		s.Fields = map[string]*Shape{}
	}
	s.Fields[key] = &Shape{}
	return s.Fields[key]
}

// String spells the shape as a TypeScript type, which every model reads.
func (s *Shape) String() string {
	names := slices.Clone(s.Types)
	for i, name := range names {
		switch {
		case name == "object":
			names[i] = s.members()
		case name != "array":
		case len(s.Items.Types) > 1:
			names[i] = "(" + s.Items.String() + ")[]"
		default:
			names[i] = s.Items.String() + "[]"
		}
	}
	return strings.Join(names, " | ")
}

func (s *Shape) members() string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(s.Fields)) {
		spelled := key
		if !syntax.IsIdentifier(key) {
			spelled = strconv.Quote(key)
		}
		members = append(members, spelled+": "+s.Fields[key].String())
	}
	if s.Others != nil {
		members = append(members, "[key: string]: "+s.Others.String())
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// vocabulary finds whole words in a text that a model may see.
type vocabulary struct {
	text  string
	found map[string]bool
}

func (v *vocabulary) has(word string) bool {
	if found, asked := v.found[word]; asked {
		return found
	}
	found := false
	for from := 0; !found && word != ""; {
		at := strings.Index(v.text[from:], word)
		if at < 0 {
			break
		}
		found, from = isWordEdge(v.text, from+at) && isWordEdge(v.text, from+at+len(word)), from+at+1
	}
	if v.found == nil {
		v.found = map[string]bool{}
	}
	v.found[word] = found
	return found
}
