package form

import (
	"cmp"
	"slices"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// dict returns the entries of a parameter that is given as a plain dict, or not at all.
func (a *argument) dict() (list, []syntax.Entry, bool) {
	l := list{open: "{", close: "}", separator: ","}
	if !a.given() || a.unfinished() || isNone(a.value()) {
		return l, nil, true
	}
	dict, ok := a.value().(*syntax.Dict)
	if !ok || slices.ContainsFunc(dict.Entries, func(e syntax.Entry) bool { return e.Key == nil }) {
		return l, nil, false
	}
	if len(dict.Entries) > 0 {
		l = a.step.listOf(dict.Span(), nil, each(dict.Entries, func(e syntax.Entry) diag.Span { return e.Key.Span().To(e.Value.Span()) }))
	}
	return l, dict.Entries, true
}

// pairsField is for a dict, such as one from old names to new.
func (s *step) pairsField(a *argument, _ arguments) *field {
	pairs := a.wording().pairs
	if pairs == nil {
		return nil
	}
	l, entries, ok := a.dict()
	if !ok {
		return nil
	}
	codecs := each(pairs, func(part FormControl) codec {
		if part.Kind == Choice && !slices.EqualFunc(part.Options, typeOptions, func(a, b FormOption) bool { return a.ID == b.ID }) {
			return anyText.asking("Choose one")
		}
		return map[Kind]codec{
			Column: columnName, Text: oneLine.asking("Enter a name"), Number: s.number(), Choice: s.dataType(), Literal: s.guessed(),
		}[part.Kind]
	})
	was := FormValue{Items: each(entries, func(e syntax.Entry) FormValue { return row(s.read(codecs[0], e.Key), s.read(codecs[1], e.Value)) })}
	spell := func(r FormValue) string { return s.write(codecs[0], r.item(0)) + ": " + s.write(codecs[1], r.item(1)) }
	control := FormControl{Kind: Rows, Noun: "column", Needed: a.required(), Parts: pairs}
	if pairs[0].Kind != Column {
		control.Noun = "entry"
	}
	return &field{FormField{Control: control, Value: was}, arguments{a}, func(v FormValue) codes {
		return codes{a: a.rewrite(l, each(was.Items, spell), each(v.Items, spell), onlyIf(a.required(), unfinished))}
	}}
}

// formulasField is for new columns in the formula language, whose formulas and names are two lists.
func (s *step) formulasField(formulas *argument, all arguments) *field {
	names := all.named("output_column_names")
	if formulas.Name != "flowfile_formulas" || names == nil {
		return nil
	}
	first, second := formulas.list(), names.list()
	if len(first.items) != len(second.items) {
		return nil
	}
	formula, name := anyText.asking("Enter a formula"), oneLine.asking("Name the column")
	var was FormValue
	for i, item := range first.items {
		was.Items = append(was.Items, row(s.read(formula, item.Value), s.read(name, second.items[i].Value)))
	}
	control := FormControl{Kind: Rows, Noun: "formula", Parts: []FormControl{
		{Kind: Spreadsheet, Label: "Formula", Placeholder: "[price] * [quantity]"}, {Kind: Text, Label: "Name", Placeholder: "Name of the column"},
	}}
	expressions, named := all.named("exprs"), all.named("named")
	alone := (!expressions.given() || expressions.unfinished()) && !named.given()
	control.Needed = alone
	return &field{FormField{Control: control, Value: was, Advanced: !alone && !formulas.given()}, arguments{formulas, names}, func(v FormValue) codes {
		written := codes{
			formulas: formulas.rewrite(first.bracketed(), each(cells(was, 0), s.writer(formula)), each(cells(v, 0), s.writer(formula)), ""),
			names:    names.rewrite(second.bracketed(), each(cells(was, 1), s.writer(name)), each(cells(v, 1), s.writer(name)), ""),
		}
		if alone && len(v.Items) != len(was.Items) {
			written[expressions] = onlyIf(len(v.Items) == 0, unfinished)
		}
		return written
	}}
}

// bracketed makes a list that is still empty one that is written in brackets, however few its items.
func (l list) bracketed() list {
	if len(l.codes) == 0 {
		l.open, l.close = "[", "]"
	}
	return l
}

// fuzzyField is for a list of ff.FuzzyMapping, whose first four parameters are the parts of a row.
func (s *step) fuzzyField(a *argument, _ arguments) *field {
	if a.Name != "fuzzy_mappings" {
		return nil
	}
	mapping := ops.Lookup("ff", "FuzzyMapping")
	params := mapping.Params()[:4]
	codecs := []codec{columnName, columnName, s.number(), anyText}
	l := a.list()
	var was FormValue
	for _, item := range l.items {
		call, ok := item.Value.(*syntax.Call)
		if !ok || s.exported(call.Func) != mapping.Method() || s.hasComment(call) {
			return nil
		}
		parts := make([]FormValue, len(params))
		for i, arg := range call.Args {
			if arg.Name != nil {
				i = mapping.Param(arg.Name.Name)
			}
			if i < 0 || i >= len(params) || isSpread(arg.Value) {
				return nil
			}
			parts[i] = s.read(codecs[i], arg.Value)
		}
		parts[3].Text = cmp.Or(parts[3].Text, params[3].Choices[0])
		was.Items = append(was.Items, row(parts...))
	}
	spell := func(r FormValue) string {
		written := []string{s.write(codecs[0], r.item(0))}
		for i := 1; i < len(params); i++ {
			if code := s.write(codecs[i], r.item(i)); r.item(i).Text != "" && code != params[i].Default {
				written = append(written, params[i].Name+"="+code)
			}
		}
		return s.fill("ff.FuzzyMapping(_0)", joinCodes(written))
	}
	control := FormControl{Kind: Rows, Noun: "pair of columns", Needed: true, Parts: []FormControl{
		{Kind: Column, Label: "Left column"}, {Kind: Column, Label: "Right column", Table: 1, Placeholder: "Same name"},
		{Kind: Number, Label: "Least score, 0 to 100", Placeholder: params[2].Default},
		{Kind: Choice, Label: "Method", Options: optionsOf(params[3].Choices)},
	}}
	return &field{FormField{Control: control, Value: was}, arguments{a}, func(v FormValue) codes {
		return codes{a: a.rewrite(l.bracketed(), each(was.Items, spell), each(v.Items, spell), unfinished)}
	}}
}
