package form

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// field is a FormField with the means to write it.
type field struct {
	FormField
	arguments arguments
	write     func(FormValue) codes
}

// codes is what is to be written for some parameters.
type codes map[*argument]string

// fields gives every setting of the step a field.
func (s *step) fields() []*field {
	var fields []*field
	for n := range s.Calls {
		all := s.arguments(n)
		taken := map[*argument]bool{}
		var ofCall []*field
		for _, a := range all {
			if taken[a] {
				continue
			}
			f := s.fieldFor(a, all)
			for _, used := range f.arguments {
				taken[used] = true
			}
			f.describe(len(all))
			ofCall = append(ofCall, f)
		}
		slices.SortStableFunc(ofCall, func(a, b *field) int { return b.wording().first - a.wording().first })
		fields = append(fields, ofCall...)
	}
	return fields
}

// fieldFor returns the best field that can hold what is written for a parameter, with any that go with it.
func (s *step) fieldFor(a *argument, all arguments) *field {
	rich := []func(*argument, arguments) *field{
		s.conditionsField, s.joinKeysField, s.joinKindField, s.sortField, s.namedField, s.formulasField,
		s.pairsField, s.fuzzyField, s.tableField,
	}
	for _, build := range rich {
		if f := build(a, all); f != nil {
			return f
		}
	}
	control, c := s.controlFor(a)
	if control.Kind == Connection || control.Kind == DatabaseTable {
		connectControl(&control, a, all)
	}
	switch {
	case a.Keywords:
		return s.keywordsField(a, control, c)
	case a.Rest || a.wording().many || a.wording().kind == "" && slices.Contains([]ops.ParamKind{ops.ExprsParam, ops.ColumnsParam, ops.TextsParam}, a.Kind):
		return s.listField(a, control, c)
	default:
		return s.scalarField(a, control, c)
	}
}

func (f *field) wording() paramWording { return f.arguments[0].wording() }

// describe fills in what all fields have. Siblings counts the parameters of the call.
func (f *field) describe(siblings int) {
	first, wording := f.arguments[0], f.wording()
	f.ID, f.Help, f.Problems = first.key, wording.help, []FormProblem{}
	f.Control.Label = cmp.Or(wording.label, sentence(first.Name))
	f.Control.Placeholder = cmp.Or(wording.placeholder, f.Control.Placeholder)
	f.Code = strings.Join(each(f.arguments, (*argument).code), "\n")
	usual := wording.usual || first.required() || first.Rest || siblings <= 4 && !wording.rare && first.Kind != ops.BoolParam
	f.Advanced = f.Advanced || !usual && !slices.ContainsFunc(f.arguments, (*argument).given)
}

// controlFor returns the control for one value of a parameter.
func (s *step) controlFor(a *argument) (FormControl, codec) {
	wording := a.wording()
	control := FormControl{Kind: wording.kind, Options: wording.options, Param: a.key}
	if control.Kind == "" {
		control.Kind = cmp.Or(kinds[a.Kind], Formula)
	}
	c := oneLine.asking("Fill this in")
	switch control.Kind {
	case Number:
		c = s.number()
	case Switch:
		c = s.boolean()
		if a.Default == "None" {
			control.Kind, control.Options = Choice, []FormOption{{ID: "True", Label: "Yes"}, {ID: "False", Label: "No"}}
		}
	case Choice:
		c = anyText
		if a.Kind == ops.TypeParam {
			control.Options, c = typeOptions, s.dataType()
		} else if control.Options == nil {
			control.Options = optionsOf(a.Choices)
		}
	case Column:
		c = s.column()
		control.Table = wording.table
	case File:
		control.Format, c = strings.TrimPrefix(a.call.Op.Method(), "read_"), oneLine.asking("Choose a file")
	case Connection, DatabaseTable:
		c = oneLine.asking("Choose one")
	case Literal:
		c = s.guessed()
	case SQL:
		c = anyText.asking("Write a query")
	case Python:
		c = anyText.asking("Write some code")
	case Formula:
		c = asCode
	default:
	}
	if layout := s.layout(); a.Name == "sheet_name" && layout != nil && layout.Sheets != nil {
		control.Kind, control.Options = Choice, each(layout.Sheets, func(name string) FormOption { return FormOption{ID: name, Label: name} })
	}
	return control, c
}

var kinds = map[ops.ParamKind]Kind{
	ops.ExprParam: Column, ops.ExprsParam: Column, ops.ColumnsParam: Column, ops.ValueParam: Literal,
	ops.IntParam: Number, ops.FloatParam: Number, ops.BoolParam: Switch, ops.BoolsParam: Switch,
	ops.TextParam: Text, ops.TextsParam: Text, ops.TypeParam: Choice, ops.ChoiceParam: Choice,
}

func optionsOf(choices []string) []FormOption {
	return each(choices, func(choice string) FormOption { return FormOption{ID: choice, Label: sentence(choice)} })
}

func (s *step) scalarField(a *argument, control FormControl, c codec) *field {
	usual := a.defaultText()
	was := s.read(c, a.value())
	if a.Default == "None" && a.given() && isNone(a.value()) {
		was = FormValue{}
	}
	switch {
	case control.Kind == Switch || control.Kind == Choice && usual != "":
		if !a.given() {
			was.Text = usual
		}
	case control.Kind == Choice && !a.required():
		control.Options = append([]FormOption{{Label: cmp.Or(a.wording().placeholder, "Automatic")}}, control.Options...)
	default:
		control.Placeholder = usual
	}
	if control.Kind == Choice && was.As == "" && was.Text != "" && !slices.ContainsFunc(control.Options, func(o FormOption) bool { return o.ID == was.Text }) {
		control.Options = append(slices.Clip(control.Options), FormOption{ID: was.Text, Label: was.Text})
	}
	write := func(v FormValue) codes {
		switch code := s.write(c, v); {
		case code == s.write(c, was) && v.Text != "" || v.Text == "" && was.Text == "":
			return codes{a: a.code()}
		case !a.required() && (v.Text == "" || code == a.Default):
			return codes{a: ""}
		default:
			return codes{a: code}
		}
	}
	return &field{FormField{Control: control, Value: was}, arguments{a}, write}
}

// defaultText returns the parameter's default as a control would hold it.
func (a *argument) defaultText() string {
	expr, _ := syntax.ParseExpr(a.Default)
	if text, ok := stringIn(expr); ok {
		return text
	}
	return onlyIf(a.Default != "None", a.Default)
}

func (s *step) listField(a *argument, part FormControl, c codec) *field {
	l := a.list()
	if a.Kind == ops.AnyParam { // which may not take a lone value for a list of one
		l = l.bracketed()
	}
	was := FormValue{Items: each(l.items, s.reader(c))}
	needed := a.required() || a.Rest
	control := FormControl{Kind: List, Parts: []FormControl{part}, Noun: "value", Needed: needed}
	if part.Kind == Column {
		control.Noun = "column"
	}
	control.Parts[0].Label = sentence(control.Noun)
	write := func(v FormValue) codes {
		return codes{a: a.rewrite(l, each(was.Items, s.writer(c)), each(v.Items, s.writer(c)), onlyIf(needed, unfinished))}
	}
	return &field{FormField{Control: control, Value: was}, arguments{a}, write}
}

// row makes a row of cells.
func row(cells ...FormValue) FormValue { return FormValue{Items: cells} }

// cells returns one cell of each row.
func cells(rows FormValue, i int) []FormValue {
	return each(rows.Items, func(r FormValue) FormValue { return r.item(i) })
}
