package suggest

import (
	"errors"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/form"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

const maxFormulas = 5

// FormulaIdea is something that a formula field could hold.
type FormulaIdea struct {
	Title string `json:"title"`
	// Code is in the field's own language.
	Code string `json:"code"`
	// Name suits the column that it makes. A condition has none.
	Name string `json:"name,omitempty"`
}

// recipe is an idea in FlowFrame and, if it can be said there, in the formula language.
type recipe struct{ title, name, expression, spreadsheet string }

// Field is a setting that takes formulas over a step's input.
type Field struct {
	Input *check.Frame
	// Condition means that a formula must be true or false, and Spreadsheet that it is in the formula language.
	Condition, Spreadsheet bool

	module string
}

// ErrNoStep is the error for an id that no step has.
var ErrNoStep = errors.New("the pipeline has no such step")

// FieldOf finds a step's setting by the id that its form gives it. It returns nil for
// one that takes no formula over columns, and if the columns are not known.
func FieldOf(pipeline *change.Pipeline, node, id string) (*Field, error) {
	step := pipeline.Step(node)
	if step == nil {
		return nil, ErrNoStep
	}
	op := step.Calls[0].Op
	if _, param, second := strings.Cut(id, "."); second {
		id, op = param, step.Calls[len(step.Calls)-1].Op
	}
	if op == nil || op.Param(id) < 0 || len(step.Inputs) != 1 || step.Inputs[0] == nil || step.Inputs[0].Schema.Open {
		return nil, nil
	}
	param, spreadsheet := op.Params()[op.Param(id)], strings.HasPrefix(id, "flowfile_formula")
	if !spreadsheet && param.Kind != ops.ExprsParam && param.Kind != ops.ExprParam {
		return nil, nil
	}
	return &Field{
		Input: step.Inputs[0], Condition: param.Class == "bool" || id == "flowfile_formula", Spreadsheet: spreadsheet,
		module: form.ModuleName(pipeline.Program.File),
	}, nil
}

// Formulas returns a few formulas for the field, the likeliest first.
func (f *Field) Formulas() []FormulaIdea {
	r := rolesOf(f.Input.Schema)
	recipes := r.conditions()
	if !f.Condition {
		recipes = r.computations()
	}
	var ideas []FormulaIdea
	for _, recipe := range recipes {
		idea := FormulaIdea{recipe.title, recipe.expression, recipe.name}
		if f.Spreadsheet {
			idea.Code = recipe.spreadsheet
		}
		if idea, ok := f.Vet(idea); ok {
			if ideas = append(ideas, idea); len(ideas) == maxFormulas {
				break
			}
		}
	}
	return ideas
}

// Vet returns an idea as the pipeline would spell it, if the checker has nothing against it and it replaces no column.
func (f *Field) Vet(idea FormulaIdea) (FormulaIdea, bool) {
	var call string
	switch quoted := syntax.Quote(idea.Code); {
	case f.Condition && f.Spreadsheet:
		call = "filter(flowfile_formula=" + quoted + ")"
	case f.Spreadsheet:
		call = `with_columns(flowfile_formulas=[` + quoted + `], output_column_names=["_"])`
	case f.Condition:
		call = "filter(" + idea.Code + ")"
	default:
		call = "with_columns((" + idea.Code + `).alias("_"))`
	}
	if f.Condition {
		idea.Name = ""
	}
	if idea.Code == "" || f.Input.Schema.Index(idea.Name) >= 0 ||
		accepted("frame."+call, map[string]*check.Frame{"frame": f.Input}, check.Options{Simple: true}) == nil {
		return FormulaIdea{}, false
	}
	if !f.Spreadsheet {
		idea.Code = respell(idea.Code, f.module)
	}
	return idea, true
}

// trial comes before the code that is tried, and so is part of the text that its spans are in.
const trial = "_ = "

// accepted returns the one step that code is, if the checker knows its columns and has nothing to say.
func accepted(code string, frames map[string]*check.Frame, options check.Options) *check.Step {
	program := check.Try(trial+code, frames, options)
	if len(program.Diagnostics) > 0 || len(program.Steps) != 1 || len(program.File.Stmts) != 1 {
		return nil
	}
	if step := program.Steps[0]; len(step.Outputs) == 1 && !step.Outputs[0].Schema.Open {
		return step
	}
	return nil
}

// respell calls Flowfile what the pipeline calls it.
func respell(code, module string) string {
	var edits []diag.Edit
	tokens := syntax.Tokens(code)
	for i, token := range tokens {
		if token.Kind == syntax.NameToken && token.Text == "ff" && (i == 0 || tokens[i-1].Text != ".") {
			edits = append(edits, diag.Edit{Span: token.Span, Text: module})
		}
	}
	return diag.Apply(code, edits)
}

func arithmetic(name string, a column, sign, word string, b column) recipe {
	return recipe{a.Name + " " + word + " " + b.Name, name, a.expr() + sign + b.expr(), a.field() + sign + b.field()}
}

// product is a quantity times a price, if the frame has both.
func (r roles) product() []recipe {
	price, priced := prices.find(r.measures, column{})
	if quantity, ok := quantities.find(r.measures, price); ok && priced {
		return []recipe{arithmetic("line_total", quantity, " * ", "times", price)}
	}
	return nil
}

func (r roles) duration() []recipe {
	start, end, ok := r.period()
	if !ok {
		return nil
	}
	return []recipe{{
		"Days from " + start.Name + " to " + end.Name, "days_to_" + end.Name,
		"(" + end.expr() + " - " + start.expr() + ").dt.total_days()", "date_diff_days(" + end.field() + ", " + start.field() + ")",
	}}
}

func share(c column) recipe {
	return recipe{title: "Share of total " + c.Name, name: c.Name + "_share", expression: c.expr() + " / " + c.expr() + ".sum()"}
}

func (r roles) computations() []recipe {
	recipes := slices.Concat(r.product(), r.duration())
	cost, costed := costs.find(r.measures, column{})
	if earned, ok := earnings.find(r.measures, cost); ok && costed {
		recipes = append(recipes, arithmetic("profit", earned, " - ", "minus", cost))
	}
	for _, c := range first(1, r.dates) {
		recipes = append(recipes,
			recipe{"Year of " + c.Name, "year", c.expr() + ".dt.year()", "year(" + c.field() + ")"},
			recipe{"Month of " + c.Name, "month", c.expr() + `.dt.truncate("1mo")`, "start_of_month(" + c.field() + ")"})
	}
	for _, c := range first(1, r.measures) {
		if !levels.has(c) {
			recipes = append(recipes, share(c))
		}
	}
	for _, c := range first(2, r.texts) {
		recipes = append(recipes, recipe{
			"Cleaned " + c.Name, c.Name + "_clean",
			c.expr() + ".str.strip_chars().str.to_lowercase()", "lowercase(trim(" + c.field() + "))",
		})
	}
	for _, c := range first(2, r.measures) {
		if c.Type.IsFloat() {
			recipes = append(recipes, recipe{c.Name + ", to two decimals", c.Name + "_rounded", c.expr() + ".round(2)", "round(" + c.field() + ", 2)"})
		}
		recipes = append(recipes, recipe{c.Name + ", or 0 if it is missing", c.Name + "_filled", c.expr() + ".fill_null(0)", "ifnull(" + c.field() + ", 0)"})
	}
	return recipes
}

func (r roles) conditions() (recipes []recipe) {
	add := func(title, expression, spreadsheet string) {
		recipes = append(recipes, recipe{title, "", expression, spreadsheet})
	}
	for _, c := range first(1, r.answers) {
		add(c.Name+" is true", c.expr(), c.field())
	}
	for _, c := range first(1, r.measures) {
		add(c.Name+" is above 0", c.expr()+" > 0", c.field()+" > 0")
		add(c.Name+" is above its average", c.expr()+" > "+c.expr()+".mean()", "")
	}
	if start, end, ok := r.period(); ok {
		add(end.Name+" is after "+start.Name, end.expr()+" > "+start.expr(), end.field()+" > "+start.field())
	}
	for _, c := range first(1, r.dates) {
		add(c.Name+" is in its latest year", c.expr()+".dt.year() == "+c.expr()+".dt.year().max()", "")
	}
	for _, c := range first(2, slices.Concat(r.keys, r.texts, r.dates)) {
		add(c.Name+" is not missing", c.expr()+".is_not_null()", "is_not_empty("+c.field()+")")
	}
	return recipes
}
