package form

import (
	"maps"
	"slices"

	"headrace/shared/ops"
)

// keyParams gives, for the parameter that names keys on both sides, those that name them on each.
var keyParams = map[string][2]string{"on": {"left_on", "right_on"}, "by": {"by_left", "by_right"}}

// maxSuggested is how many pairs of keys a form offers.
const maxSuggested = 50

func (s *step) joinKeysField(both *argument, all arguments) *field {
	left, right := all.named(keyParams[both.Name][0]), all.named(keyParams[both.Name][1])
	if left == nil || right == nil {
		return nil
	}
	shared, lefts, rights := both.list(), left.list(), right.list()
	if left.unfinished() {
		lefts = s.listOfExprs(left.value().Span(), one(left.value()))
	}
	if right.unfinished() {
		rights = s.listOfExprs(right.value().Span(), one(right.value()))
	}
	apart := len(lefts.items)+len(rights.items) > 0
	if len(lefts.items) != len(rights.items) || apart && len(shared.items) > 0 {
		return nil
	}
	read, write := s.reader(s.column()), s.writer(s.column())
	var was FormValue
	for _, item := range shared.items {
		was.Items = append(was.Items, row(read(item), read(item)))
	}
	for i, item := range lefts.items {
		was.Items = append(was.Items, row(read(item), read(rights.items[i])))
	}
	// An update can go by position, and a cross join takes no keys.
	how := all.named("how")
	needed := both.Name == "on" && both.Kind == ops.ExprsParam && (how == nil || anyText.read(how.value()) != "cross")
	control := FormControl{Kind: Rows, Noun: "pair of keys", Needed: needed, Parts: []FormControl{
		{Kind: Column, Label: "Left column"}, {Kind: Column, Label: "Right column", Table: 1, Param: right.key},
	}}
	control.Measured = both.Name == "by" || all.named("by") == nil // the `on` of an as-of join need only be near
	for _, pair := range RankKeys(s.schema(0), s.schema(1), s.frameName(0), s.frameName(1)) {
		if len(control.Suggested) < maxSuggested {
			control.Suggested = append(control.Suggested, row(FormValue{Text: pair.Left}, FormValue{Text: pair.Right}))
		}
	}
	return &field{FormField{Control: control, Value: was}, arguments{both, left, right}, func(v FormValue) codes {
		wasLeft, wasRight := each(cells(was, 0), write), each(cells(was, 1), write)
		nowLeft, nowRight := each(cells(v, 0), write), each(cells(v, 1), write)
		switch {
		case slices.Equal(wasLeft, nowLeft) && slices.Equal(wasRight, nowRight):
			return nil
		case len(nowLeft) == 0:
			return codes{both: onlyIf(needed, unfinished), left: "", right: ""}
		case slices.Equal(nowLeft, nowRight):
			return codes{both: both.rewrite(shared, wasLeft[:len(shared.items)], nowLeft, ""), left: "", right: ""}
		case apart:
			return codes{left: left.rewrite(lefts, wasLeft, nowLeft, ""), right: right.rewrite(rights, wasRight, nowRight, "")}
		default:
			return codes{both: "", left: left.rewrite(shared, wasLeft, nowLeft, ""), right: right.rewrite(rights, nil, nowRight, "")}
		}
	}}
}

func one[T any](item T) []T { return []T{item} }

// joinKindField is a choice that also drops the keys for a cross join, and asks for them after one.
func (s *step) joinKindField(how *argument, all arguments) *field {
	on := all.named("on")
	if !slices.Contains(how.Choices, "cross") || on == nil {
		return nil
	}
	control, c := s.controlFor(how)
	f := s.scalarField(how, control, c)
	choose := f.write
	keys := arguments{on, all.named("left_on"), all.named("right_on")}
	f.write = func(v FormValue) codes {
		written := choose(v)
		switch {
		case v.Text == f.Value.Text:
		case v.Text == "cross":
			maps.Copy(written, codes{keys[0]: "", keys[1]: "", keys[2]: ""})
		case !slices.ContainsFunc(keys, (*argument).given):
			written[on] = unfinished
		}
		return written
	}
	return f
}

func (s *step) sortField(by *argument, all arguments) *field {
	descending := all.named("descending")
	if by.Kind != ops.ExprsParam || descending == nil || descending.Kind != ops.BoolsParam {
		return nil
	}
	keys, flags := by.list(), descending.list()
	directions := each(flags.items, s.reader(s.boolean()))
	if flags.open == "" {
		directions = slices.Repeat(append(directions, FormValue{Text: "False"})[:1], len(keys.items))
	}
	if len(directions) != len(keys.items) || slices.ContainsFunc(directions, func(v FormValue) bool { return v.As != "" }) {
		return nil
	}
	var was FormValue
	for i, key := range keys.items {
		was.Items = append(was.Items, row(s.read(s.column(), key.Value), directions[i]))
	}
	control := FormControl{Kind: Rows, Noun: "sort key", Needed: true, Parts: []FormControl{
		{Kind: Column, Label: "Column"},
		{Kind: Choice, Label: "Direction", Options: []FormOption{{ID: "False", Label: "Ascending"}, {ID: "True", Label: "Descending"}}},
	}}
	write := s.writer(s.column())
	direction := func(v FormValue) string {
		if v.Text == "True" {
			return "True"
		}
		return "False"
	}
	return &field{FormField{Control: control, Value: was}, arguments{by, descending}, func(v FormValue) codes {
		written := codes{by: by.rewrite(keys, each(cells(was, 0), write), each(cells(v, 0), write), unfinished)}
		before, after := each(cells(was, 1), direction), each(cells(v, 1), direction)
		switch {
		case slices.Equal(before, after):
		case !slices.Contains(after, "True"):
			written[descending] = ""
		case flags.open != "":
			written[descending] = flags.with(before, after).String()
		case !slices.Contains(after, "False"):
			written[descending] = "True"
		default:
			written[descending] = "[" + joinCodes(after) + "]"
		}
		return written
	}}
}
