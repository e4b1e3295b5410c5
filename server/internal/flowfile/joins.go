package flowfile

import (
	"cmp"
	"slices"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/syntax"
)

const clashSuffix = "_right"

// side is one input of a join, and the names that its keys have once its columns are picked.
type side struct {
	selection
	keys []string
	// spare are the keys that the join needs and the result does not.
	spare []string
}

func readSide(s *step, input settings, which int, keys []string) *side {
	name := []string{"left", "right"}[which]
	listed := input.list(name + "_select")
	if len(listed) == 1 && listed[0].values["old_name"] == nil {
		listed = slices.Concat(listed[0].list("select"), listed[0].list("renames"))
	}
	schema, known := s.program.schemaOf("", s.input(which))
	chosen, _ := newSelection(listed, schema, known)
	return &side{selection: chosen, keys: slices.Clone(keys)}
}

// resolveKeys keeps each key until the join is done. One that is not wanted after it goes under a name of its own.
func (d *side) resolveKeys(ending string) {
	for i, key := range d.keys {
		at := d.index(key)
		if at < 0 {
			continue
		}
		if p := &d.picks[at]; !p.keep {
			p.keep, p.name = true, p.old+ending
			d.spare = append(d.spare, p.name)
		}
		d.keys[i] = d.picks[at].name
	}
}

func (d *side) names() []string { return pycode.Map(d.kept(), func(p pick) string { return p.name }) }

// avoid renames the right columns for which one suffix, which the join adds itself, is not enough.
func (d *side) avoid(left []string) {
	for _, column := range d.kept() {
		name, taken := column.name, slices.Concat(left, d.names())
		if !slices.Contains(left, name) || !slices.Contains(taken, name+clashSuffix) {
			continue
		}
		for slices.Contains(taken, name) {
			name += clashSuffix
		}
		d.picks = d.withAllListed()
		d.picks[d.index(column.old)].name = name
	}
}

func (d *side) withAllListed() []pick {
	return append(d.picks, slices.DeleteFunc(d.kept(), func(p pick) bool { return d.index(p.old) >= 0 })...)
}

// readSides reads the columns that a join takes from each input, and the pairs of keys.
func readSides(s *step, input settings) (left, right *side, pairs []settings) {
	var leftKeys, rightKeys []string
	pairs = input.list("join_mapping")
	for _, pair := range pairs {
		key := cmp.Or(pair.text("left_col"), pair.text("right_col"))
		leftKeys, rightKeys = append(leftKeys, key), append(rightKeys, cmp.Or(pair.text("right_col"), key))
	}
	if len(pairs) == 0 && s.kind != "cross_join" || slices.Contains(leftKeys, "") {
		s.refuse("it has no columns to match")
	}
	return readSide(s, input, 0, leftKeys), readSide(s, input, 1, rightKeys), pairs
}

// prepare adds the left side's calls, and returns the right side as an argument.
func prepare(s *step, left, right *side, ordered bool) string {
	s.calls = left.calls(s, ordered)
	calls := right.calls(s, ordered)
	if len(calls) == 0 {
		return s.input(1)
	}
	name := s.program.claim(snake(s.input(1) + " columns"))
	code, _ := write([]*step{{base: s.input(1), calls: calls}}, name+" = ")
	s.before = code + "\n"
	return name
}

func keyArguments(s *step, left, right []string) []string {
	switch {
	case len(left) == 0:
		return nil
	case slices.Equal(left, right):
		return []string{"on=" + s.names(left)}
	}
	return []string{"left_on=" + s.names(left), "right_on=" + s.names(right)}
}

func join(s *step) {
	input, how := s.settings.in("cross_join_input"), "cross"
	if s.kind == "join" {
		input = s.settings.in("join_input")
		how = strings.Replace(input.choice("how", "inner", "left", "right", "full", "outer", "semi", "anti"), "outer", "full", 1)
	}
	left, right, _ := readSides(s, input)
	method := pycode.Named("how", s.unless(how, "inner"))
	if how == "semi" || how == "anti" { // Flowfile then passes over both lists of columns
		s.call("join", slices.Concat([]string{s.input(1)}, keyArguments(s, left.keys, right.keys), []string{method})...)
		return
	}
	// Polars drops the right keys of these joins by itself.
	merges := (how == "inner" || how == "left") && !slices.ContainsFunc(right.keys, func(key string) bool { return right.index(key) < 0 || right.picks[right.index(key)].keep })
	right.avoid(left.names())
	left.resolveKeys("_left_key")
	if right.resolveKeys(pycode.If(!merges, "_right_key")); merges {
		right.spare = nil
	}
	other := prepare(s, left, right, true)
	s.call("join", slices.Concat([]string{other}, keyArguments(s, left.keys, right.keys),
		[]string{method, pycode.If(!merges && how != "full" && how != "cross", "coalesce=False")})...)
	spare := s.texts(slices.Concat(left.spare, right.spare))
	switch {
	case how == "right" && left.known && right.known: // Flowfile puts the right columns first
		names := s.texts(slices.DeleteFunc(left.names(), func(name string) bool { return slices.Contains(left.spare, name) }))
		s.also("select", append([]string{pycode.Call("ff.exclude", slices.Concat(names, spare)...)}, names...)...)
		return
	case how == "right":
		s.note("its left columns come first, where Flowfile had the right ones first")
	}
	if len(spare) > 0 {
		s.also("drop", spare...)
	}
}

func fuzzyMatch(s *step) {
	input := s.settings.in("join_input")
	input.value("how") // Flowfile keeps only the matches, whatever this says
	left, right, pairs := readSides(s, input)
	right.avoid(left.names())
	left.resolveKeys("")
	right.resolveKeys("")
	other, mappings := prepare(s, left, right, false), make([]string, len(pairs))
	for i, pair := range pairs {
		mappings[i] = pycode.Call("ff.FuzzyMapping", s.text(left.keys[i]), s.text(right.keys[i]),
			"threshold_score="+pycode.Value(pair.number("threshold_score", 80), syntax.Quote),
			pycode.Named("fuzzy_type", s.unless(pair.text("fuzzy_type"), "levenshtein")),
			pycode.Named("output_column_name", s.optional(pair.text("output_column_name"))))
	}
	s.call("fuzzy_join", other, pycode.List(mappings...))
}
