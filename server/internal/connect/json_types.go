package connect

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"headrace/shared/types"
)

// Beyond these limits a JSON value stays text.
const (
	maxNesting    = 32
	maxStructKeys = 1000
)

// shape gathers the type that JSON values have in common. Values that have none stay text, as JSON.
type shape struct {
	kind    types.Kind // Unknown until there is a value
	present int        // how many values there were, nulls apart
	natives int        // how many of those were numbers or booleans
	elem    *shape
	keys    []string
	members []shape
}

func kindOfJSON(c cell) types.Kind {
	switch {
	case c.kind == quoted:
		return types.String
	case c.kind == nested && c.text[0] == '[':
		return types.List
	case c.kind == nested:
		return types.Struct
	case c.text == "true" || c.text == "false":
		return types.Boolean
	case strings.ContainsAny(c.text, ".eE"):
		return types.Float64
	case fitsInteger(c.text, types.Of(types.Int64)):
		return types.Int64
	case fitsInteger(c.text, types.Of(types.Int128)):
		return types.Int128
	default:
		return types.String
	}
}

// commonKind returns the kind that holds values of both.
func commonKind(a, b types.Kind) types.Kind {
	switch {
	case a == b || a == types.Unknown:
		return b
	case a == types.Int64 && (b == types.Int128 || b == types.Float64):
		return b
	case b == types.Int64 && (a == types.Int128 || a == types.Float64):
		return a
	default:
		return types.String
	}
}

func (s *shape) add(c cell, depth int) {
	if c.isNull() {
		return
	}
	if s.present++; c.kind == native {
		s.natives++
	}
	if s.kind = commonKind(s.kind, kindOfJSON(c)); depth == maxNesting || len(s.keys) > maxStructKeys {
		s.kind = types.String
	}
	if s.kind != types.List && s.kind != types.Struct {
		return
	}
	if s.elem == nil {
		s.elem = &shape{}
	}
	gjson.Parse(c.text).ForEach(func(key, value gjson.Result) bool {
		member := s.elem
		if s.kind == types.Struct {
			at := slices.Index(s.keys, key.Str)
			if at < 0 {
				at, s.keys, s.members = len(s.keys), append(s.keys, strings.Clone(key.Str)), append(s.members, shape{})
			}
			member = &s.members[at]
		}
		member.add(jsonCell(value), depth+1)
		return len(s.keys) <= maxStructKeys
	})
}

func (s *shape) settled() types.Type {
	switch s.kind {
	case types.Unknown:
		return types.Of(types.Null)
	case types.List:
		return types.ListOf(s.elem.settled())
	case types.Struct:
		fields := columnsOfKeys(s.keys, s.members, s.present)
		if len(fields) > maxStructKeys || !fitsStruct(fields) {
			return types.Of(types.String)
		}
		return types.Type{Kind: types.Struct, Fields: fields}
	default:
		return types.Of(s.kind)
	}
}

// fitsStruct reports whether the engine can tell the fields apart: it ignores letter case.
func fitsStruct(fields []types.Column) bool {
	return len(fields) > 0 && repeated(fields, strings.ToLower) == nil &&
		!slices.ContainsFunc(fields, func(f types.Column) bool { return f.Name == "" })
}

// columnsOfKeys makes columns of the keys of so many objects. Keys are data where objects are used
// as maps, which shows in keys that few objects have, or that are not written like names.
func columnsOfKeys(keys []string, shapes []shape, objects int) []types.Column {
	rare := func(s shape) bool { return s.present*2 <= objects }
	isMap := count(shapes, rare)*3 > len(shapes)*2 ||
		objects == 1 && len(shapes) > 1 && count(shapes, func(s shape) bool { return s.kind == shapes[0].kind }) == len(shapes)
	columns := make([]types.Column, len(keys))
	for i, key := range keys {
		unsure := isMap || shapes[i].present == 1 && objects > 2
		fromData := looksPersonal(key) || unsure && !hasHeaderWord(key) || strings.IndexFunc(key, unicode.IsDigit) == 0
		columns[i] = types.Column{Name: key, Type: shapes[i].settled(), FromData: fromData}
	}
	return columns
}

// fitsJSON reports whether a value can be read as t with nothing lost. A declared struct may leave keys out.
func fitsJSON(value gjson.Result, t types.Type, declared bool) bool {
	c := jsonCell(value)
	if c.isNull() || isText(t) {
		return true
	}
	if !t.IsNested() {
		scalar := converter{style: plainNumbers, dates: dateFormats(), zone: zoneOf(t), typedCells: true}
		scalar.Type, scalar.Declared = t, declared
		_, ok := scalar.convert(c)
		return ok
	}
	fits := kindOfJSON(c) == t.Kind
	value.ForEach(func(key, member gjson.Result) bool {
		if t.Is(types.List) {
			fits = fits && fitsJSON(member, *t.Elem, declared)
		} else if at := (types.Schema{Columns: t.Fields}).Index(key.Str); at >= 0 {
			fits = fits && fitsJSON(member, t.Fields[at].Type, declared)
		} else {
			fits = fits && declared
		}
		return fits
	})
	return fits
}
