package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// namedRows reads and writes columns that may be computed and may be given a name.
// In code they are `*exprs`, named by alias, and then `**named`.
type namedRows struct {
	*step
	positional, keywords *argument
	// functions is set for an aggregation, whose rows have one between the column and the name.
	functions []function
	// computed means that the rows are formulas rather than columns.
	computed bool
}

func (s *step) namedField(a *argument, all arguments) *field {
	i := slices.IndexFunc(all, func(other *argument) bool { return other.Keywords && other.Kind == ops.ExprsParam })
	if a.Kind != ops.ExprsParam || !a.Rest || i < 0 {
		return nil
	}
	n := namedRows{step: s, positional: a, keywords: all[i], computed: a.wording().kind == Formula}
	column, name := FormControl{Kind: Column, Label: "Column"}, FormControl{Kind: Text, Label: "Name", Placeholder: "Same name"}
	control := FormControl{Kind: Rows, Noun: "column", Bulk: true, Parts: []FormControl{column, name}}
	switch {
	case a.call.Op.Receiver() == "group_by":
		n.functions = functions()
		choice := FormControl{Kind: Choice, Label: "Function", Options: each(n.functions, func(f function) FormOption { return f.FormOption })}
		control = FormControl{Kind: Rows, Noun: "summary", Needed: true, Parts: []FormControl{column, choice, name}}
	case n.computed:
		formula := FormControl{Kind: Formula, Label: "Expression", Param: a.key, Placeholder: s.fill(`ff.col("price") * 2`)}
		control = FormControl{Kind: Rows, Noun: "expression", Parts: []FormControl{formula, name}}
	}
	first, second := a.list(), n.keywords.list()
	was := FormValue{Items: each(slices.Concat(first.items, second.items), n.read)}
	write := func(v FormValue) codes {
		split := n.split(was, v, len(first.items))
		before, after := n.spell(was.Items, len(first.items)), n.spell(v.Items, split)
		formulas := all.named("flowfile_formulas")
		empty := onlyIf(len(v.Items) == 0 && (formulas == nil || !formulas.given()), unfinished)
		written := codes{
			a:          a.rewrite(first, before[:len(first.items)], after[:split], empty),
			n.keywords: n.keywords.rewrite(second, before[len(first.items):], after[split:], ""),
		}
		if len(v.Items) == 0 && len(was.Items) > 0 {
			written[a] = empty
		}
		return written
	}
	return &field{FormField{Control: control, Value: was}, arguments{a, n.keywords}, write}
}

// split returns how many of the new rows go by position. Each row stays on its side, and new ones at the end join the last.
func (n namedRows) split(was, now FormValue, positional int) int {
	if positional == len(was.Items) {
		return len(now.Items)
	}
	if start, _ := sharedEnds(each(was.Items, n.aliased), each(now.Items, n.aliased)); start < positional {
		positional += len(now.Items) - len(was.Items)
	}
	return max(0, min(positional, len(now.Items)))
}

func (n namedRows) read(arg syntax.Arg) FormValue {
	expr, name := arg.Value, FormValue{}
	if entry, ok := keywordEntry(arg); ok {
		expr, name = entry.Value, FormValue{Text: keyText(entry.Key), span: entry.Key.Span()}
	} else if holes, ok := n.match("_0.alias(_1)", expr); ok && n.hasComment(expr) == n.hasComment(holes[0]) {
		expr, name = holes[0], n.step.read(oneLine, holes[1])
	}
	var v FormValue
	switch {
	case n.functions != nil:
		column, function := n.readAggregate(expr)
		v = row(column, function, name)
	case n.computed:
		v = row(n.step.read(asCode, expr), name)
		if column, ok := stringIn(expr); ok {
			v.Items[0].Text = n.columnExpr().write(column)
		}
	default:
		v = row(n.step.read(n.column(), expr), name)
	}
	v.span = arg.Value.Span()
	return v
}

// keywordEntry returns the name and value of `name=value`, or of `**{"any name": value}`.
func keywordEntry(arg syntax.Arg) (syntax.Entry, bool) {
	if arg.Name != nil {
		return syntax.Entry{Key: arg.Name, Value: arg.Value}, true
	}
	if stars, ok := arg.Value.(*syntax.Unary); ok && stars.Op == "**" {
		if dict, ok := stars.Operand.(*syntax.Dict); ok && len(dict.Entries) == 1 && oneLine.read(dict.Entries[0].Key) != "" {
			return dict.Entries[0], true
		}
	}
	return syntax.Entry{}, false
}

func keyText(key syntax.Expr) string {
	if name, ok := key.(*syntax.Name); ok {
		return name.Name
	}
	return anyText.read(key)
}

// keyword writes an item of a `**named` parameter.
func (a *argument) keyword(name FormValue, code string) string {
	if name.As == AsFormula || !syntax.IsIdentifier(name.Text) {
		return "**{" + a.step.write(anyText, name) + ": " + code + "}"
	}
	return name.Text + "=" + code
}

// spell writes rows, the first few by position.
func (n namedRows) spell(rows []FormValue, positional int) []string {
	codes := each(rows[:positional], n.aliased)
	for i, r := range rows[positional:] {
		name, source := n.name(r), r.item(0)
		switch {
		case name.Text != "":
		case source.As == AsFormula && strings.HasPrefix(source.Text, "**"):
			codes = append(codes, source.Text)
			continue
		default: // a keyword cannot be left out
			name = FormValue{Text: cmp.Or(onlyIf(source.As == "", source.Text), "column_"+strconv.Itoa(positional+i+1))}
		}
		codes = append(codes, n.keywords.keyword(name, n.expression(r)))
	}
	return codes
}

func (n namedRows) name(r FormValue) FormValue {
	if n.functions != nil {
		return r.item(2)
	}
	return r.item(1)
}

func (n namedRows) aliased(r FormValue) string {
	switch name := n.name(r); {
	case name.Text != "":
		return n.fill("_0.alias(_1)", tight(n.expression(r)), n.write(oneLine, name))
	case n.functions == nil && r.item(0).As == "":
		return n.write(n.column(), r.item(0))
	default:
		return n.expression(r)
	}
}

func (n namedRows) expression(r FormValue) string {
	code := n.write(n.columnExpr(), r.item(0))
	expr, _ := syntax.ParseExpr(code)
	if text, isText := stringIn(expr); isText && text != "" && plainName(text) == "" {
		code = n.fill("ff.col(_0)", code)
	} else if _, constant := expr.(*syntax.Literal); constant || isNumber(expr) {
		code = n.fill("ff.lit(_0)", code)
	}
	if n.functions != nil {
		return n.aggregate(r.item(1).Text, code)
	}
	return code
}

// keywordsField is for any other `**named` parameter: a column's name, and a value for it.
func (s *step) keywordsField(a *argument, value FormControl, c codec) *field {
	l := a.list()
	codecFor := func(name FormValue) codec {
		if value.Kind == Literal {
			return s.literal(s.tables[0].typeOf(name))
		}
		return c
	}
	was := FormValue{Items: each(l.items, func(arg syntax.Arg) FormValue {
		entry, ok := keywordEntry(arg)
		if !ok {
			return row(FormValue{}, s.formula(arg.Value))
		}
		name := FormValue{Text: keyText(entry.Key), span: entry.Key.Span()}
		return row(name, s.read(codecFor(name), entry.Value))
	})}
	spell := func(r FormValue) string { return a.keyword(r.item(0), s.write(codecFor(r.item(0)), r.item(1))) }
	value.Label = "Value"
	control := FormControl{Kind: Rows, Noun: "value", Parts: []FormControl{{Kind: Column, Label: "Column"}, value}}
	return &field{FormField{Control: control, Value: was}, arguments{a}, func(v FormValue) codes {
		return codes{a: a.rewrite(l, each(was.Items, spell), each(v.Items, spell), "")}
	}}
}
