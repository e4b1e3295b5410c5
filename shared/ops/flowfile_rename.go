package ops

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

func dynamicRename(c *Call) *plan.Node {
	mode := c.Text("mode")
	for _, param := range []string{"prefix", "suffix", "formula"} {
		if param != mode && c.Text(param) != "" {
			c.Fail(param, "argument-value", "%s needs mode=%q to use a %s", c.Op.Title(), param, param)
		}
	}
	if mode != "first_row" && c.Text(mode) == "" {
		c.Fail(Self, "missing-argument", "%s needs its %q argument", c.Op.Title(), mode)
	}
	input, chosen := c.Input(), c.columnsToRename()
	fields := fieldsOf(input)
	names := make([]*string, len(chosen))
	switch {
	case len(chosen) == 0:
	case mode == "formula":
		names = c.namesByFormula(pick(fields, chosen))
	case mode == "first_row":
		names = c.namesInFirstRow(pick(fields, chosen))
	default:
		for i, position := range chosen {
			names[i] = new(c.Text("prefix") + fields[position].Name + c.Text("suffix"))
		}
	}
	for i, position := range chosen {
		field := &fields[position]
		if names[i] == nil || strings.TrimSpace(*names[i]) == "" {
			c.Fail(Self, "argument-value", "%s found no new name for %q", c.Op.Title(), field.Column().Label())
		}
		field.Name, field.FromData = *names[i], field.FromData || mode == "first_row"
	}
	if mode == "first_row" {
		input = plan.NodeOver(input, &plan.Slice{Offset: 1, Length: -1})
	}
	return project(input, c.distinctNames(fields))
}

func (c *Call) columnsToRename() []int {
	if !c.Has("data_type") {
		return c.columnsOrAll("columns")
	}
	if c.Has("columns") {
		c.Fail("data_type", "argument-value", "%s takes columns or data_type, not both", c.Op.Title())
	}
	columns := c.Input().Columns
	return slices.DeleteFunc(upTo(len(columns)), func(i int) bool { return typeGroup(columns[i].Type) != c.Text("data_type") })
}

// typeGroup returns Flowfile's name for the family of a type.
func typeGroup(t types.Type) string {
	switch {
	case t.IsNumeric():
		return "Numeric"
	case t.Is(types.Date, types.Datetime, types.Time):
		return "Date"
	case t.IsNested():
		return "Complex"
	case t.Is(types.String, types.Boolean, types.Binary):
		return t.Name()
	default:
		return "Other"
	}
}

// namesByFormula has the host run the formula on a table of the old names.
func (c *Call) namesByFormula(fields []Field) []*string {
	old := make([]*plan.Expr, len(fields))
	for i, field := range fields {
		old[i] = Literal(field.Name)
	}
	table := &plan.Node{Op: &plan.Values{Columns: [][]*plan.Expr{old}}, Columns: []types.Column{{Name: "column_name", Type: textType}}}
	name := c.On(table, "the formula's input").one(c.host.Formula(c.Arg("formula")), false)
	if name.Type.Is(types.Unknown) {
		panic(bailout{})
	}
	name.Expr = c.Cast(name.Expr, textType)
	names := make([]*string, len(fields))
	for i, row := range c.Fact(plan.Need{Rows: project(table, []Field{name})}).Rows {
		copy(names[min(i, len(names)):], row)
	}
	return names
}

func (c *Call) namesInFirstRow(fields []Field) []*string {
	for i := range fields {
		fields[i].Expr = c.Cast(fields[i].Expr, textType)
	}
	rows := c.Fact(plan.Need{Rows: project(plan.NodeOver(c.Input(), &plan.Slice{Length: 1}), fields)}).Rows
	if len(rows) == 0 || len(rows[0]) != len(fields) {
		c.Fail(Self, "argument-value", "%s needs a first row to take the names from", c.Op.Title())
	}
	return rows[0]
}
