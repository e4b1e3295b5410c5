package check

import (
	"maps"
	"slices"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// Programs past these limits are refused.
const (
	MaxSteps = 2000
	// maxSize bounds the parts of all values together, a variable counting each time it is used.
	maxSize = 5_000_000
)

// variable is what a name stands for. An import has no binding.
type variable struct {
	value   any
	binding *Binding
}

type checker struct {
	*Program
	options          Options
	names            map[string]variable
	frames           map[*ops.Frame]*Frame
	groupings        map[*ops.Call]grouping
	stmt             int
	nesting          int // of the calls whose arguments are being evaluated
	errors           int // reported so far, repeats included
	size             int
	expanded         *expansion            // the built-in code or formula being evaluated, if any
	unfixable        []diag.Span           // formulas and computed values, where an edit cannot stand in for the value
	printing         bool                  // within a print, which may ask about a frame what a pipeline cannot
	alias            string                // of the last import of flowfile or polars
	shared           map[*Binding]bool     // lists with more than one name
	collections      []*Binding            // those of lists and dicts
	columnAttributes map[*syntax.Name]bool // the x of each ff.col.x
	tables           []syntax.Expr         // the arguments of inline tables
}

// Check reads a pipeline.
func Check(text string, options Options) *Program {
	program := recent.find(text, options)
	if program == nil {
		program = checkAfresh(text, options)
		recent.keep(program, options)
	}
	return program
}

func checkAfresh(text string, options Options) *Program {
	file, problems := syntax.Parse(text)
	c := newChecker(file, options)
	c.Diagnostics = problems
	c.statements(file.Stmts)
	c.unknownInputs()
	c.explainGaps()
	c.findCells()
	c.askEngine()
	if _, usual := c.names["ff"]; !usual && c.alias != "" {
		for i, problem := range c.Diagnostics {
			c.Diagnostics[i] = respelled(problem, c.alias)
		}
	}
	slices.SortStableFunc(c.Diagnostics, func(a, b diag.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return c.Program
}

func newChecker(file *syntax.File, options Options) *checker {
	c := &checker{
		Program: &Program{File: file, Uses: map[*syntax.Name]*Binding{}},
		options: options, names: map[string]variable{}, frames: map[*ops.Frame]*Frame{}, groupings: map[*ops.Call]grouping{},
		shared: map[*Binding]bool{}, columnAttributes: map[*syntax.Name]bool{},
	}
	c.checker = c
	return c
}

func (c *checker) statements(stmts []syntax.Stmt) {
	for i, stmt := range stmts {
		c.stmt = i
		c.statement(stmt)
		if c.size > maxSize || len(c.Steps) > MaxSteps {
			c.errorf(stmt.Span(), "too-large", "the pipeline is too large: it may have %s steps, and %s values and operations", MaxSteps, maxSize)
			break
		}
	}
}

func (c *checker) statement(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.Import:
		c.importNames(stmt)
	case *syntax.Assign:
		value := c.eval(stmt.Value)
		c.assign(stmt.Target, stmt.Value, value)
		if _, named := stmt.Target.(*syntax.Name); named {
			c.noteSharing(stmt, value)
		}
	case *syntax.Del:
		for _, name := range stmt.Names {
			c.eval(name)
			delete(c.names, name.Name)
		}
	case *syntax.ExprStmt:
		c.loneExpression(stmt.Value)
	case *syntax.BadStmt:
		for _, name := range stmt.Defines {
			c.names[name.Name] = variable{value: ops.Broken{}}
		}
	}
}

func (c *checker) assign(target, source syntax.Expr, value ops.Value) {
	switch target := target.(type) {
	case *syntax.Name:
		binding := &Binding{Name: target, Stmt: c.stmt, Value: source, Frame: c.frameOf(value)}
		c.Bindings = append(c.Bindings, binding)
		c.names[target.Name] = variable{value.Data, binding}
		if binding.Frame != nil {
			c.Result = binding.Frame
		} else if isCollection(value) {
			c.collections = append(c.collections, binding)
		}
	case *syntax.Paren:
		c.assign(target.Inner, source, value)
	case *syntax.Tuple:
		items, _ := value.Data.(ops.List)
		if len(items) != len(target.Items) && !value.IsBroken() {
			c.errorf(target.Span(), "bad-assignment", "there are %s names on the left, but the right does not give as many values", len(target.Items))
		}
		for i, item := range target.Items {
			part := broken(item.Span())
			if len(items) == len(target.Items) {
				part = items[i]
			}
			c.assign(item, source, part)
		}
	default:
		c.Report(diag.Diagnostic{
			Code: "bad-assignment", Severity: diag.Error, Span: target.Span(),
			Message: diag.Textf("only a name can be assigned to; a frame never changes"),
			Hint:    diag.Textf(`to add a column write df = df.with_columns(total=ff.col("a") * 2)`),
		})
	}
}

// loneExpression handles a statement that assigns nothing. A frame that closes the program is its result.
func (c *checker) loneExpression(expr syntax.Expr) {
	steps := len(c.Steps)
	c.printing = !c.options.Simple && c.isDisplay(expr)
	frame := c.frameOf(c.eval(expr))
	c.printing = false
	if frame == nil {
		return
	}
	effect := ops.Pure
	if op := frame.Step.Calls[0].Op; op != nil && len(c.Steps) > steps {
		effect = op.Effect
	}
	switch {
	case effect == ops.Writes:
		if c.Result == nil {
			c.Result = frame
		}
	case c.stmt == len(c.File.Stmts)-1:
		c.Result = frame
	case len(c.Steps) > steps && effect != ops.Collects && !isPrint(expr):
		c.Report(diag.Diagnostic{
			Code: "unused-result", Severity: diag.Warning, Span: frame.Step.Span,
			Message: diag.Textf("this step's result is not used"),
			Hint:    diag.Textf("a step gives a new frame and leaves its input as it was; assign it, as in df = df.head()"),
		})
	}
}

func (c *checker) frameOf(value ops.Value) *Frame {
	frame, _ := value.Data.(*ops.Frame)
	return c.frames[frame]
}

func (c *checker) unknownInputs() {
	var declared []string
	for _, param := range c.Params {
		declared = append(declared, param.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.options.Inputs)) {
		if slices.Contains(declared, name) || diag.HasErrors(c.Diagnostics) {
			continue
		}
		problem := diag.Diagnostic{Code: "unknown-input", Severity: diag.Error, Message: diag.Textf("the pipeline has no parameter %q", name)}
		if i := diag.Nearest(name, declared); i >= 0 {
			problem.Hint = diag.Textf("did you mean %q?", declared[i])
		}
		c.Report(problem)
	}
}

func broken(span diag.Span) ops.Value { return ops.Value{Span: span, Data: ops.Broken{}} }

func (c *checker) errorf(span diag.Span, code, format string, args ...any) ops.Value {
	return c.refuse(span, code, diag.Textf(format, args...), "")
}

func (c *checker) refuse(span diag.Span, code string, message diag.Text, hint string) ops.Value {
	problem := diag.Diagnostic{Code: code, Severity: diag.Error, Span: span, Message: message}
	if hint != "" {
		problem.Hint = diag.Text{{Text: hint}}
	}
	c.Report(problem)
	return broken(span)
}
