package form

import (
	"slices"
	"strings"

	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// test is a way to try a column. The first pattern is written, and all are read.
type test struct {
	FormOption
	patterns []pattern
}

func newTest(id, label string, operands int, families []Family, patterns ...pattern) test {
	return test{FormOption{ID: id, Label: label, Operands: operands, For: families}, patterns}
}

func tests() []test {
	var (
		plain   = []Family{Unknown, Numbers, Texts, Dates, Datetimes, Times, Others}
		listed  = []Family{Unknown, Numbers, Texts}
		amounts = []Family{Unknown, Numbers, Others}
		moments = []Family{Dates, Datetimes, Times}
		ranges  = slices.Concat(amounts, moments)
		texts   = []Family{Unknown, Texts}
		flags   = []Family{Unknown, Booleans}
	)
	return []test{
		newTest("eq", "equals", 1, plain, "_0 == _1", "_0.eq(_1)"),
		newTest("ne", "does not equal", 1, plain, "_0 != _1", "_0.ne(_1)"),
		newTest("gt", "is more than", 1, amounts, "_0 > _1", "_0.gt(_1)"),
		newTest("ge", "is at least", 1, amounts, "_0 >= _1", "_0.ge(_1)"),
		newTest("lt", "is less than", 1, amounts, "_0 < _1", "_0.lt(_1)"),
		newTest("le", "is at most", 1, amounts, "_0 <= _1", "_0.le(_1)"),
		newTest("after", "is after", 1, moments, "_0 > _1"),
		newTest("from", "is on or after", 1, moments, "_0 >= _1"),
		newTest("before", "is before", 1, moments, "_0 < _1"),
		newTest("until", "is on or before", 1, moments, "_0 <= _1"),
		newTest("between", "is between", 2, ranges, "_0.is_between(_1, _2)"),
		newTest("outside", "is not between", 2, ranges, "~_0.is_between(_1, _2)"),
		newTest("in", "is one of", Many, listed, "_0.is_in(_1)"),
		newTest("not_in", "is none of", Many, listed, "~_0.is_in(_1)", "_0.is_in(_1).not_()"),
		newTest("contains", "contains", 1, texts, "_0.str.contains(_1, literal=True)"),
		newTest("lacks", "does not contain", 1, texts, "~_0.str.contains(_1, literal=True)"),
		newTest("starts", "starts with", 1, texts, "_0.str.starts_with(_1)"),
		newTest("ends", "ends with", 1, texts, "_0.str.ends_with(_1)"),
		newTest("matches", "matches the pattern", 1, texts, "_0.str.contains(_1)"),
		newTest("true", "is true", 0, flags, "_0"),
		newTest("false", "is false", 0, flags, "~_0", "_0.not_()"),
		newTest("null", "is empty", 0, nil, "_0.is_null()"),
		newTest("not_null", "is not empty", 0, nil, "_0.is_not_null()", "~_0.is_null()"),
	}
}

func (o FormOption) fits(family Family) bool { return o.For == nil || slices.Contains(o.For, family) }

// The texts of a group of conditions.
const (
	allOf = "all"
	anyOf = "any"
)

// conditions reads and writes the conditions of one parameter.
type conditions struct {
	*step
	tests []test
	table FormTable
	// spelled gives the code as written for each condition as write spells it.
	spelled map[string]string
}

func (s *step) conditionsField(a *argument, _ arguments) *field {
	if a.Kind != ops.ExprsParam || a.Class != "bool" || !a.spread() {
		return nil
	}
	control := FormControl{Kind: Conditions, Noun: "condition", Needed: true}
	if len(s.Inputs) > 1 {
		control.Table, s.tables = len(s.tables), append(s.tables, tableOf(s.pairedSchema()))
	}
	c := conditions{s, tests(), s.tables[control.Table], map[string]string{}}
	control.Options = each(c.tests, func(t test) FormOption { return t.FormOption })

	l := a.list()
	if len(l.items) == 1 && l.open == "" {
		if parts, joiner := chain(unparen(a.value())); joiner != "" {
			l = s.listOfExprs(a.value().Span(), parts)
			l.separator = joiner
		}
	}
	was := FormValue{As: AsGroup, Text: groupText(l.separator), Items: each(l.items, func(arg syntax.Arg) FormValue { return c.read(arg.Value) })}
	write := func(v FormValue) codes {
		if len(v.Items) == 0 {
			return codes{a: a.rewrite(l, l.codes, nil, unfinished)}
		}
		return codes{a: c.rewrite(l, was, v).String()}
	}
	return &field{FormField{Control: control, Value: was}, arguments{a}, write}
}

// pairedSchema is the columns of two inputs side by side.
func (s *step) pairedSchema() types.Schema {
	left, right := s.schema(0), s.schema(1)
	suffix := ""
	if a := s.arguments(0).named("suffix"); a != nil {
		if suffix = a.defaultText(); a.given() {
			suffix = anyText.read(a.value())
		}
	}
	paired := types.Schema{Columns: slices.Clone(left.Columns), Open: left.Open || right.Open}
	for _, column := range right.Columns {
		column.Name += onlyIf(left.Index(column.Name) >= 0, suffix)
		paired.Columns = append(paired.Columns, column)
	}
	return paired
}

// chain splits `a & b & c` or `a | b | c`.
func chain(expr syntax.Expr) (parts []syntax.Expr, joiner string) {
	for {
		binary, ok := expr.(*syntax.Binary)
		if !ok || binary.Op != "&" && binary.Op != "|" || joiner != "" && binary.Op != joiner {
			parts = append(parts, expr)
			slices.Reverse(parts)
			return parts, joiner
		}
		parts, joiner, expr = append(parts, binary.Right), binary.Op, binary.Left
	}
}

func groupText(joiner string) string {
	if joiner == "|" {
		return anyOf
	}
	return allOf
}

func joinerOf(group FormValue) string {
	if group.Text == anyOf {
		return "|"
	}
	return "&"
}

func (c conditions) read(expr syntax.Expr) FormValue {
	v := c.condition(expr)
	if v.As != AsFormula {
		v.span = expr.Span()
		c.spelled[c.write(v)] = c.source(unparen(expr))
	}
	return v
}

func (c conditions) condition(expr syntax.Expr) FormValue {
	if isEllipsis(expr) {
		return row(c.step.read(c.columnExpr(), expr))
	}
	if c.hasComment(expr) {
		return c.formula(expr)
	}
	if parts, joiner := chain(unparen(expr)); joiner != "" {
		return FormValue{As: AsGroup, Text: groupText(joiner), Items: each(parts, c.read)}
	}
	for _, t := range c.tests {
		for _, p := range t.patterns {
			if holes, ok := c.match(p, expr); ok {
				if v, ok := c.tested(t, holes); ok {
					return v
				}
			}
		}
	}
	return c.formula(expr)
}

// tested makes a condition of what stands in a test's holes, if the test fits.
func (c conditions) tested(t test, holes []syntax.Expr) (FormValue, bool) {
	subject := c.step.read(c.columnExpr(), holes[0])
	columnType := c.table.typeOf(subject)
	if !t.fits(familyOf(columnType)) || subject.As == AsFormula && t.Operands == 0 && t.For != nil {
		return FormValue{}, false
	}
	operands := holes[1 : 1+max(t.Operands, 0)]
	if t.Operands == Many {
		if brackets, ok := holes[1].(*syntax.List); ok && len(brackets.Items) > 0 {
			operands = brackets.Items
		} else if operands = holes[1:2]; !isEllipsis(holes[1]) {
			return FormValue{}, false
		}
	}
	v := FormValue{Text: t.ID, Items: []FormValue{subject}}
	for _, expr := range operands {
		value := c.step.read(c.operandCodec(t, columnType), expr)
		if name := c.columnExpr().read(expr); name != "" {
			value.As, value.Text = AsColumn, name
		}
		v.Items = append(v.Items, value)
	}
	return v, true
}

func (c conditions) operandCodec(t test, columnType types.Type) codec {
	switch {
	case strings.Contains(string(t.patterns[0]), ".str."):
		return oneLine
	case t.Operands == 2 && familyOf(columnType) != Dates && !columnType.Is(types.Datetime, types.Time):
		return c.number() // as a bound, text would name a column
	default:
		return c.literal(columnType)
	}
}

func (c conditions) write(v FormValue) string {
	code := c.spell(v)
	if written, ok := c.spelled[code]; ok {
		return written
	}
	return code
}

func (c conditions) spell(v FormValue) string {
	if v.As == AsFormula {
		return c.step.write(asCode, v)
	}
	if v.As == AsGroup && len(v.Items) > 0 {
		return strings.Join(each(each(v.Items, c.write), operand), " "+joinerOf(v)+" ")
	}
	i := slices.IndexFunc(c.tests, func(t test) bool { return t.ID == v.Text })
	if i < 0 || v.item(0).Text == "" {
		return unfinished
	}
	t, subject := c.tests[i], v.item(0)
	write := c.writer(c.operandCodec(t, c.table.typeOf(subject)))
	holes := []string{tight(c.step.write(c.columnExpr(), subject))}
	if t.Operands == Many {
		values := unfinished
		if written := each(v.Items[1:], write); slices.ContainsFunc(written, func(code string) bool { return code != unfinished }) {
			values = "[" + joinCodes(written) + "]"
		}
		holes = append(holes, values)
	}
	for n := range t.Operands {
		holes = append(holes, operand(write(v.item(n+1))))
	}
	return c.fill(t.patterns[0], holes...)
}

// rewrite puts new conditions in the list that the old ones were read from.
func (c conditions) rewrite(l list, was, now FormValue) list {
	rejoined := len(now.Items) > 1 && (now.Text != was.Text || len(was.Items) < 2)
	if rejoined {
		l = l.joinedBy(joinerOf(now))
		l.codes = each(l.codes, operand)
	}
	write := c.write
	if l.separator != "," && len(now.Items) > 1 {
		write = func(v FormValue) string { return operand(c.write(v)) }
	}
	return l.with(each(was.Items, write), each(now.Items, write))
}
