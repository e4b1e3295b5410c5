package conformance

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

const preamble = `import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
`

// polarsOps are the entries of the operation table that Polars has too; expressionOps
// and stepOps are those among them that can surround the entry under test.
var polarsOps, expressionOps, stepOps = sortOps()

func sortOps() (all, expressions, steps []*ops.Op) {
	for _, op := range ops.All() {
		if op.Native {
			continue
		}
		all = append(all, op)
		switch {
		case op.Effect != ops.Pure || touchesFiles(op):
		case op.IsStep() && op.Receiver() != "ff", op.Gives == "group_by":
			steps = append(steps, op)
		case !op.IsStep() && op.Gives == "" && op.Value == nil && op.Receiver() != "datetime":
			expressions = append(expressions, op)
		}
	}
	return all, expressions, steps
}

func touchesFiles(op *ops.Op) bool {
	return op.Effect == ops.Writes || op.Receiver() == "ff" && strings.HasPrefix(op.Method(), "read_")
}

// generator writes one program that puts one entry of the operation table to work. The parts
// around that entry are kept only if the checker accepts them; the entry's own call is not
// vetted, so that Polars gets to say whether a refusal was right.
type generator struct {
	random *rand.Rand
	// The program is the preamble, the table `other` if it is used, the table `df`, and the steps that assign to df.
	other, first, steps string
	rowless             string         // stands in for both tables while types are predicted, which is quicker
	columns             []types.Column // of df
	depth               int            // of the expression being written
}

func generate(op *ops.Op, random *rand.Rand) string {
	g := &generator{random: random}
	g.startTables(op)
	for range oneOf(g, []int{0, 0, 0, 0, 1, 1, 2}) {
		g.addSurroundingStep()
	}
	if step := g.stepWith(op); !g.add(step) {
		return g.program(step)
	}
	if op.Effect == ops.Pure && g.chance(25) {
		g.addSurroundingStep()
	}
	return g.program("")
}

// startTables makes two tables with the same columns, among them some that op can take.
func (g *generator) startTables(op *ops.Op) {
	columns := []domain{g.domain(func(t types.Type) bool { return t.Is(types.Int64, types.String, types.Date, types.Boolean) })}
	subject := g.domain(inClass(receiverClass(op)))
	columns = append(columns, subject, g.domain(like(subject.Type)))
	for _, param := range op.Params() {
		if param.Class != "" && param.Name != ops.Self && len(columns) < len(plainNames)/2 {
			columns = append(columns, g.domain(inClass(param.Class)))
		}
	}
	others := 1 + g.random.IntN(2)
	if op.Gives == "selector" {
		others = len(plainNames) - len(columns)
	}
	for range others {
		columns = append(columns, g.domain(anyType))
	}
	names := g.columnNames(len(columns))
	for i, d := range columns {
		g.columns = append(g.columns, types.Column{Name: names[i], Type: d.Type})
	}
	sizes := []int{0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 8, 8, 9, 12}
	g.other = "other = " + g.table(names, columns, oneOf(g, sizes)) + "\n"
	g.first = "df = " + g.table(names, columns, oneOf(g, sizes)) + "\n"
	g.rowless = "df = " + g.table(names, columns, 0) + "\nother = df\n"
}

// program returns the text so far, with one more step unless that is empty.
func (g *generator) program(step string) string {
	steps := g.steps
	if step != "" {
		steps += "df = " + step + "\n"
	}
	if strings.Contains(steps, "other") {
		return preamble + g.other + g.first + steps
	}
	return preamble + g.first + steps
}

// predict returns the columns that a step would give, if the checker accepts it and knows them.
func (g *generator) predict(step string) (columns []types.Column, ok bool) {
	defer func() { ok = recover() == nil && ok }() // the entry's own turn will report a panic
	program := check.Check(preamble+g.rowless+g.steps+"df = "+step, check.Options{})
	if diag.HasErrors(program.Diagnostics) || program.Result == nil || program.Result.Node == nil {
		return nil, false
	}
	return program.Result.Schema.Columns, len(program.Result.Schema.Columns) > 0
}

func (g *generator) add(step string) bool {
	columns, ok := g.predict(step)
	if ok {
		g.columns, g.steps = columns, g.steps+"df = "+step+"\n"
	}
	return ok
}

func (g *generator) addSurroundingStep() {
	const attempts = 5
	for range attempts {
		pool := expressionOps
		if g.chance(65) {
			pool = stepOps
		}
		if g.add(g.stepWith(oneOf(g, pool))) {
			return
		}
	}
}

// stepWith writes a step that uses op.
func (g *generator) stepWith(op *ops.Op) string {
	code := g.call(op)
	if op.IsStep() || op.Gives == "group_by" {
		return code
	}
	if setting := cmp.Or(settings[op.Name], settings[op.Receiver()]); setting != "" {
		return strings.ReplaceAll(g.fill(setting, subject{}), "<call>", code)
	}
	key := syntax.Quote(g.columns[0].Name)
	switch roll := g.random.IntN(100); {
	case op.Gives == "selector": // which may well select nothing
		return "df.select(ff.row_index(), " + code + ")"
	case roll < 40 || op.Receiver() == "name":
		return "df.select(" + code + ")"
	case roll < 60:
		return "df.with_columns(out=" + code + ")"
	case roll < 78:
		return "df.group_by(" + key + oneOf(g, []string{"", ", maintain_order=True"}) + ").agg(out=" + code + ")"
	case roll < 92:
		return "df.with_columns(out=" + code + ".over(" + key + "))"
	default:
		if _, isCondition := g.predict("df.filter(" + code + ")"); !isCondition {
			code += ".is_not_null()"
		}
		return "df.filter(" + code + ")"
	}
}

func inClass(class string) typeFilter {
	return func(t types.Type) bool { return ops.InClass(class, t) }
}

func receiverClass(op *ops.Op) string {
	if class, ok := subjects[op.Name]; ok {
		return class
	}
	if i := op.Param(ops.Self); i >= 0 {
		return op.Params()[i].Class
	}
	return ""
}

// column returns a column of a wanted type.
func (g *generator) column(wanted typeFilter) (types.Column, bool) {
	fitting := slices.DeleteFunc(slices.Clone(g.columns), func(c types.Column) bool { return !wanted(c.Type) })
	if len(fitting) == 0 {
		return oneOf(g, g.columns), false
	}
	return oneOf(g, fitting), true
}

// expression writes an expression of a wanted type: mostly a column, at times another operation.
func (g *generator) expression(wanted typeFilter) (string, types.Type) {
	const maxDepth, attempts = 2, 6
	column, found := g.column(wanted)
	if g.depth < maxDepth && (!found || g.chance(18)) {
		g.depth++
		defer func() { g.depth-- }()
		for range attempts {
			code := g.call(oneOf(g, expressionOps))
			if columns, ok := g.predict("df.select(" + code + ")"); ok && len(columns) == 1 && wanted(columns[0].Type) {
				return code, columns[0].Type
			}
		}
	}
	if !found || g.chance(3) {
		d := g.domain(wanted)
		code := "ff.lit(" + oneOf(g, d.values) + ")"
		if d.Is(types.Decimal) || g.chance(50) {
			code += ".cast(" + d.code + ")"
		}
		return code, d.Type
	}
	return "ff.col(" + syntax.Quote(column.Name) + ")", column.Type
}

// operand writes an expression, or a bare value. textIsColumn says how the parameter reads a string.
func (g *generator) operand(wanted typeFilter, textIsColumn bool) string {
	if g.chance(60) {
		code, _ := g.expression(wanted)
		return code
	}
	if g.chance(4) {
		return "None"
	}
	d := g.domain(wanted)
	if !d.IsNested() && (!textIsColumn || !d.Is(types.String, types.Categorical)) {
		return g.literal(d)
	}
	code, _ := g.expression(wanted)
	return code
}

// subject is what the parts of one call have in common.
type subject struct {
	types.Type                   // of the receiver, or of a column that suits the operation
	labelled   map[string]string // the placeholders that must stay alike
}

// call writes a use of op.
func (g *generator) call(op *ops.Op) string {
	var receiver string
	subject := subject{labelled: map[string]string{}}
	if template := cmp.Or(receivers[op.Name], receivers[op.Receiver()]); template != "" {
		column, _ := g.column(inClass(receiverClass(op)))
		subject.Type = column.Type
		receiver = g.fill(template, subject)
	} else if receiver, subject.Type = g.expression(inClass(receiverClass(op))); op.Receiver() != "expr" {
		receiver += "." + op.Receiver()
	}
	arguments := g.arguments(op, subject)
	code := receiver + "." + oneOf(g, op.Methods()) + "(" + strings.Join(arguments, ", ") + ")"
	if op.Receiver() == "datetime" { // imported by name
		code = strings.TrimPrefix(code, receiver+".")
	}
	if symbol, ok := operatorOf(op); ok && (g.chance(80) || op.Receiver() == "selector") {
		switch len(arguments) {
		case 0:
			code = "(" + symbol + receiver + ")"
		case 1:
			operands := []string{receiver, arguments[0]}
			if op.Receiver() == "expr" && g.chance(20) {
				slices.Reverse(operands)
			}
			code = "((" + operands[0] + ") " + symbol + " (" + operands[1] + "))"
		}
	}
	return code + g.fill(endings[op.Gives], subject)
}

func operatorOf(op *ops.Op) (string, bool) {
	for symbol := range strings.FieldsSeq("+ - * / // % ** == != < <= > >= & | ^") {
		if ops.Operator(symbol) == op {
			return symbol, true
		}
	}
	symbol, ok := otherOperators[op.Name]
	return symbol, ok
}

// arguments writes one of op's forms, if it has any, and draws the parameters that the forms leave alone.
func (g *generator) arguments(op *ops.Op, subject subject) (arguments []string) {
	form, positional := forms[op.Name], true
	if form != "" {
		if chosen := g.fill(form, subject); chosen != "" {
			arguments = append(arguments, chosen)
		}
		positional = false
	}
	for _, param := range op.Params() {
		optional := param.Default != "" || param.Keywords
		switch {
		case param.Name == ops.Self, param.Kind == ops.IgnoredParam, slices.Contains(nativeParams, param.Name):
		case form != "" && (!optional || param.Keywords || touchesFiles(op) || strings.Contains(form, param.Name+"=")):
		case optional && !g.chance(likelihood(param)):
			positional = false
		case param.Keywords:
			if column := oneOf(g, g.columns); syntax.IsIdentifier(column.Name) {
				arguments = append(arguments, column.Name+"="+g.operand(like(column.Type), param.Kind != ops.ValueParam))
			}
		case param.Rest:
			arguments = append(arguments, g.several(op, param, subject)...)
		default:
			switch value := g.argument(op, param, subject); {
			case value == "":
				positional = false
			case positional && !optional && !param.ByName:
				arguments = append(arguments, value)
			default:
				arguments, positional = append(arguments, param.Name+"="+value), false
			}
		}
	}
	return arguments
}

// likelihood is how often, in a hundred, an optional parameter is given.
func likelihood(param ops.Param) int {
	switch {
	case param.Name == "maintain_order":
		return 70
	case param.Keywords:
		return 20
	default:
		return 40
	}
}

func (g *generator) several(op *ops.Op, param ops.Param, subject subject) []string {
	values := map[string]bool{}
	for range oneOf(g, []int{1, 1, 2, 2, 3}) {
		values[g.argument(op, param, subject)] = true
	}
	distinct := slices.Sorted(maps.Keys(values))
	g.random.Shuffle(len(distinct), func(i, j int) { distinct[i], distinct[j] = distinct[j], distinct[i] })
	return distinct
}

// argument writes a value for a parameter, or "" if nothing is known of what it takes.
func (g *generator) argument(op *ops.Op, param ops.Param, subject subject) string {
	if param.Kind == ops.ChoiceParam {
		return syntax.Quote(oneOf(g, param.Choices))
	}
	for _, key := range []string{op.Name + " " + param.Name, op.Receiver() + " " + param.Name, param.Name + ": " + string(param.Kind), string(param.Kind)} {
		if hint, ok := hints[key]; ok {
			return g.fill(hint, subject)
		}
	}
	wanted := inClass(param.Class)
	if _, found := g.column(like(subject.Type)); found && wanted(subject.Type) && !op.IsStep() && g.chance(80) {
		wanted = like(subject.Type)
	}
	switch param.Kind {
	case ops.ValueParam:
		return g.operand(wanted, false)
	case ops.ExprParam:
		return g.operand(wanted, true)
	case ops.ExprsParam, ops.ColumnsParam:
		if column, found := g.column(wanted); param.Kind == ops.ColumnsParam || found && g.chance(50) {
			return syntax.Quote(column.Name)
		}
		code, _ := g.expression(wanted)
		return code
	default:
		return ""
	}
}

// fill picks one of a template's alternatives and fills its placeholders, which hints_test.go describes.
func (g *generator) fill(template string, subject subject) string {
	return placeholder.ReplaceAllStringFunc(oneOf(g, alternatives(template)), func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		what, class, label := parts[1], parts[2], parts[3]
		code, ok := subject.labelled[match]
		if !ok {
			code = g.placeholder(what, class, subject)
		}
		if label != "" {
			subject.labelled[match] = code
		}
		return code
	})
}

func (g *generator) placeholder(what, class string, subject subject) string {
	wanted := anyType
	switch {
	case class == "like":
		wanted = like(subject.Type)
	case class == "same":
		wanted = subject.Equal
	case class == "element" && subject.Is(types.List):
		wanted = like(*subject.Elem)
	case class != "element":
		wanted = inClass(class)
	}
	switch what {
	case "expr":
		code, _ := g.expression(wanted)
		return code
	case "operand":
		return g.operand(wanted, true)
	case "name":
		column, _ := g.column(wanted)
		return syntax.Quote(column.Name)
	case "key":
		return syntax.Quote(g.columns[0].Name)
	case "value":
		return g.literal(g.domain(wanted))
	case "type":
		return g.domain(wanted).code
	case "call":
		return "<call>"
	default:
		return g.fill(phrases[what], subject)
	}
}
