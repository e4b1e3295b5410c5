package ops

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// scope is what an expression's names refer to.
type scope struct {
	frame   *Frame
	step    *Call      // whose argument the expression is
	keys    []string   // of the grouping, which selectors leave out
	element *plan.Expr // inside list.eval
}

// Expr returns an `expr` or `value` argument, or with Self the receiver. None is a null.
func (c *Call) Expr(name string) *plan.Expr { return c.Field(name).Expr }

// Field is Expr with the name that its column would get.
func (c *Call) Field(name string) Field {
	fields := c.Fields(name)
	if len(fields) != 1 {
		if c.Has(name) {
			c.Fail(name, "argument-value", "%s needs one column for %q, not %s", c.Op.Title(), name, len(fields))
		}
		return c.constant(c.Arg(name))
	}
	return fields[0]
}

// Fields returns the expressions of an `exprs` argument, with selectors spelled out.
// Those of a `**named` parameter are named after their keywords.
func (c *Call) Fields(name string) []Field {
	if fields, ok := c.fields[name]; ok {
		return fields
	}
	param := Param{Name: name, Kind: ExprParam}
	if i := c.Op.Param(name); i >= 0 {
		param = c.Op.Params()[i]
	}
	arg := c.Arg(name)
	var fields []Field
	switch dict, isDict := arg.Data.(Dict); {
	case param.Keywords && isDict:
		for _, entry := range dict {
			for _, field := range c.resolve(entry.Value, param.Kind != ValueParam) {
				fields = append(fields, field.named(types.Column{Name: As[string](c, entry.Key, "text")}))
			}
		}
	case param.Kind == ExprsParam || param.Kind == ColumnsParam:
		for _, item := range arg.Items() {
			fields = append(fields, c.resolve(item, true)...)
		}
	default:
		fields = c.resolve(arg, param.Kind != ValueParam)
	}
	for i, field := range fields {
		if field.source != nil && !c.Op.takesUnpacked() {
			c.refuseUnpacked(field.Span)
		}
		fields[i].Expr = c.require(field, param)
	}
	return fields
}

// Columns returns the positions in the step's input of a `columns` argument.
func (c *Call) Columns(name string) []int {
	var positions []int
	for _, field := range c.Fields(name) {
		if field.Index < 0 {
			panic(bailout{})
		}
		if field.Form != plan.Column {
			c.FailAt(field.Span, "argument-type", "%s needs column names for %q, not a computed value", c.Op.Title(), name)
		}
		if !slices.Contains(positions, field.Index) {
			positions = append(positions, field.Index)
		}
	}
	return positions
}

// On returns the call as seen from another frame, whose columns its arguments then name.
func (c *Call) On(node *plan.Node, name string) *Call {
	other := *c
	other.scope = scope{frame: &Frame{Node: node, Name: name}}
	return &other
}

// ExprAs builds an expression from FlowFrame code, as StepAs builds a frame.
func (c *Call) ExprAs(code string, extra map[string]any) *plan.Expr {
	return c.one(c.expand(code, extra), false).Expr
}

// one resolves a value that must stand for a single expression.
func (c *Call) one(value Value, textIsColumn bool) Field {
	fields := c.resolve(value, textIsColumn)
	if len(fields) != 1 {
		c.FailAt(value.Span, "argument-value", "%s needs one column here, not %s", c.Op.Title(), len(fields))
	}
	if fields[0].source != nil {
		c.refuseUnpacked(value.Span)
	}
	return fields[0]
}

// resolve types a value against the frame in scope. A selector may give any number of fields.
func (c *Call) resolve(value Value, textIsColumn bool) []Field {
	var fields []Field
	switch data := value.Data.(type) {
	case Broken:
		panic(bailout{})
	case Field:
		fields = []Field{data}
	case *Call:
		if data.Op.Gives == "when" && c.Op.Receiver() != "when" {
			c.FailAt(value.Span, "unfinished-when", "when(...) needs a .then(...)")
		}
		if !value.IsExpr() {
			c.FailAt(value.Span, "argument-type", "%s needs an expression here, not %s", c.Op.Title(), value.Describe())
		}
		term := *data
		term.host, term.scope = c.host, c.scope
		fields = term.evaluate()
	case string:
		if textIsColumn {
			return c.columnsNamed(data, value.Span)
		}
		fields = []Field{c.constant(value)}
	default:
		fields = []Field{c.constant(value)}
	}
	for i := range fields {
		fields[i].Span = value.Span
	}
	return fields
}

// evaluate applies an expression's operation once for each column that its arguments stand for.
func (c *Call) evaluate() []Field {
	if c.Op.Fields != nil {
		return c.Op.Fields(c)
	}
	resolved, first, width := c.resolveArguments()
	var results []Field
	for i := range width {
		c.fields, c.result = make(map[string][]Field, len(resolved)), nil
		for name, fields := range resolved {
			if c.fansOut(name) {
				fields = fields[i%len(fields):][:1]
			}
			c.fields[name] = fields
		}
		results = append(results, c.apply(first)...)
	}
	return results
}

// fansOut reports whether an argument that stands for several columns gives a result for each.
// Otherwise they are all inputs to one result, as in sum_horizontal.
func (c *Call) fansOut(name string) bool {
	if name == Self {
		return true
	}
	param := c.Op.Params()[c.Op.Param(name)]
	isTest := param.Class == "bool" || param.Class == "bits"
	return param.Kind != ExprsParam || (isTest && len(c.Arg(name).Items()) == 1)
}

// resolveArguments returns the expressions among the arguments, the parameter whose
// name the result takes, and how many results there are.
func (c *Call) resolveArguments() (resolved map[string][]Field, first string, width int) {
	resolved, width = map[string][]Field{}, 1
	add := func(name string) {
		fields := c.Fields(name)
		resolved[name] = fields
		if first == "" && len(fields) > 0 {
			first = name
		}
		if c.fansOut(name) && len(fields) != 1 {
			if width != 1 && width != len(fields) {
				c.Fail(name, "argument-value", "%s cannot pair %s columns with %s", c.Op.Title(), width, len(fields))
			}
			width = len(fields)
		}
	}
	if c.self.Data != nil || c.Op.Receiver() == "expr" {
		add(Self)
	}
	for i, param := range c.Op.Params() {
		single := param.Kind == ExprParam || param.Kind == ValueParam
		omitted := c.args[i].Data == nil && (param.Default == "None" || param.Keywords)
		if param.Name != Self && (param.Kind == ExprsParam || (single && !omitted)) {
			add(param.Name)
		}
	}
	return resolved, first, width
}

func (c *Call) apply(first string) []Field {
	result := Field{Expr: unknown, Name: "literal"}
	if first != "" {
		result = c.fields[first][0]
	}
	result.root, result.rootIsTest = c.root()
	if c.Op.Rename != nil {
		result = result.named(c.Op.Rename(c))
	}
	if c.Op.Means == "" && c.Op.Expr == nil && c.Op.SQL == "" {
		return []Field{result} // it only renames
	}
	result.Expr = unknown
	for _, fields := range c.fields {
		if slices.ContainsFunc(fields, func(f Field) bool { return f.Type.Is(types.Unknown) }) {
			return []Field{result}
		}
	}
	if c.Op.Means != "" && c.Op.Expr == nil && first == "" && c.Op.Rename == nil {
		return c.resolve(c.expand(c.Op.Means, nil), false)
	}
	var source *plan.Expr
	c.attempt(func() {
		source = c.sharedSource()
		switch {
		case c.Op.Expr != nil:
			result.Expr = c.Op.Expr(c)
		case c.Op.Means != "":
			result.Expr = c.ExprAs(c.Op.Means, nil)
		default:
			result.Expr = c.fillTemplate()
		}
		c.noteTest()
	})
	result.branches = c.result
	return []Field{result.within(source)}
}

// root finds the column that an expression starts from: the first among its inputs,
// where the values of a when come before its conditions.
func (c *Call) root() (root types.Column, isTest bool) {
	consider := func(name string) {
		for _, field := range c.fields[name] {
			test := field.rootIsTest || (c.Op.Gives == "when" && name != Self)
			if field.root.Name != "" && (root.Name == "" || (isTest && !test && name == "statement")) {
				root, isTest = field.root, test
			}
		}
	}
	consider(Self)
	for _, param := range c.Op.Params() {
		consider(param.Name)
	}
	return root, isTest
}

// unknown stands in for an expression whose mistake has been reported.
var unknown = &plan.Expr{Form: plan.Column, Shape: plan.Series, Index: -1}

// columnsNamed gives the column with that name, or all that a "^pattern$" or "*" matches.
func (c *Call) columnsNamed(name string, span diag.Span) []Field {
	if c.scope.frame == nil || c.scope.element != nil {
		c.FailAt(span, "unsupported", "using a column inside %s is not supported", c.Op.Title())
	}
	input := c.Input()
	if i := input.Schema().Index(name); i >= 0 {
		field := fieldAt(input, i)
		field.Span = span
		return []Field{field}
	}
	if name == "*" {
		return c.columnsWhere(func(types.Column) bool { return true })
	}
	if strings.HasPrefix(name, "^") && strings.HasSuffix(name, "$") {
		pattern := c.compilePattern(name, span)
		return c.columnsWhere(func(column types.Column) bool { return pattern.MatchString(column.Name) })
	}
	c.host.Report(c.unknownColumn(name, span))
	return []Field{{Expr: unknown, Name: name, Span: span}}
}

func (c *Call) columnsWhere(keep func(types.Column) bool) []Field {
	var fields []Field
	if c.scope.frame == nil {
		c.Fail(Self, "argument-type", "%s needs a frame to choose columns from", c.Op.Title())
	}
	for i, column := range c.Input().Columns {
		if keep(column) && !slices.Contains(c.scope.keys, column.Name) {
			field := fieldAt(c.Input(), i)
			field.Span = c.Span
			fields = append(fields, field)
		}
	}
	return fields
}

func (c *Call) unknownColumn(name string, span diag.Span) diag.Diagnostic {
	columns, place := c.Input().Columns, c.scope.frame.Name
	if place == "" {
		place = "this step's input"
	}
	problem := diag.Diagnostic{
		Code: "unknown-column", Severity: diag.Error, Span: span,
		Message: diag.Textf("no column %q in %s", name, place),
	}
	if problem.Hint = c.misplacedColumnHint(name, span); problem.Hint != nil {
		return problem
	}
	if i := diag.Nearest(name, c.Input().Schema().Names()); i >= 0 {
		problem.Suggest(columns[i].Label(), syntax.Quote(columns[i].Name))
		return problem
	}
	if c.Op.Name != "ff.col" && !c.Op.IsStep() && c.Op.Gives != "group_by" && c.Op.Method() != "over" {
		code := "ff.lit(" + syntax.Quote(name) + ")"
		problem.Hint = diag.Textf("text in %s names a column; for the text itself write %s", c.Op.Title(), code)
		problem.Fixes = []diag.Fix{{Title: diag.Textf("Change to %s", code), Edits: []diag.Edit{{Span: span, Text: code}}}}
		return problem
	}
	problem.Hint = diag.Textf("its columns are %s", listColumns(columns))
	return problem
}

// maxListed bounds the columns that a message spells out.
const maxListed = 30

func listColumns(columns []types.Column) diag.Text {
	var labels []diag.Text
	for _, column := range columns[:min(len(columns), maxListed)] {
		labels = append(labels, column.Label())
	}
	if len(columns) > maxListed {
		labels = append(labels, diag.Textf("and %s more", len(columns)-maxListed))
	}
	return diag.Join(labels, ", ")
}
