package graph

import (
	"strconv"
	"strings"

	"headrace/shared/check"
	"headrace/shared/syntax"
)

// Shape is what code says, apart from its layout, quoting, redundant brackets,
// import aliases and variable names.
type Shape struct {
	// Text has a `$` for each of Refs.
	Text string
	// Refs are the steps and variables that the code refers to, in the order written.
	Refs []Ref
	// Free are the other names that it reads: imports, and mistakes.
	Free []*syntax.Name
}

// Ref is a step written in place, or a variable that is read.
type Ref struct {
	Expr    syntax.Expr
	Step    *check.Step
	Binding *check.Binding
}

// Shapes works out the shapes of one program's expressions.
type Shapes struct {
	program *check.Program
	steps   map[syntax.Expr]*check.Step
	imports map[string]string
}

// NewShapes indexes a program.
func NewShapes(program *check.Program) *Shapes {
	s := &Shapes{program: program, steps: make(map[syntax.Expr]*check.Step, len(program.Steps)), imports: map[string]string{"ff": "flowfile"}}
	for _, step := range program.Steps {
		s.steps[LastCall(step)] = step
	}
	for _, stmt := range program.File.Stmts {
		if imported, ok := stmt.(*syntax.Import); ok {
			for _, name := range imported.Names {
				local, path := Imported(imported, name)
				if rest, ok := strings.CutPrefix(path, "polars"); ok {
					path = "flowfile" + rest
				}
				s.imports[local] = path
			}
		}
	}
	return s
}

// Imported returns the name that an import binds, and the dotted path of what it stands for.
func Imported(stmt *syntax.Import, name syntax.ImportName) (local, path string) {
	local, path = name.Name.Name, name.Name.Name
	if stmt.From != nil {
		path = stmt.From.Name + "." + path
	}
	if name.As != nil {
		local = name.As.Name
	}
	return local, path
}

// LastCall returns the expression whose value is the step's frame.
func LastCall(step *check.Step) *syntax.Call { return step.Calls[len(step.Calls)-1].Syntax }

// Step returns the step that expr is, or nil.
func (s *Shapes) Step(expr syntax.Expr) *check.Step { return s.steps[expr] }

// IsImported reports whether expr is a name that an import binds, such as `ff`.
func (s *Shapes) IsImported(expr syntax.Expr) bool {
	name, ok := expr.(*syntax.Name)
	return ok && s.program.Uses[name] == nil && s.imports[name.Name] != ""
}

// importedPath returns "flowfile.col" for `ff.col`, however that was imported, and "" for anything not imported.
func (s *Shapes) importedPath(expr syntax.Expr) string {
	if attr, ok := expr.(*syntax.Attr); ok && s.IsImported(attr.Of) {
		return s.importedPath(attr.Of) + "." + attr.Name.Name
	}
	if s.IsImported(expr) {
		return s.imports[expr.(*syntax.Name).Name]
	}
	return ""
}

// Of returns the shape of a list of arguments. A lone expression is an argument with no name.
func (s *Shapes) Of(args ...syntax.Arg) Shape {
	if len(args) == 0 {
		return Shape{}
	}
	var shape Shape
	printer := Printer{Source: s.program.File.Text, Override: func(p *Printer, expr syntax.Expr, keyword bool) bool {
		return !keyword && s.normalise(p, expr, &shape)
	}}
	printer.Args(args)
	shape.Text = printer.String()
	return shape
}

func (s *Shapes) normalise(p *Printer, expr syntax.Expr, shape *Shape) bool {
	switch e := expr.(type) {
	case *syntax.Call:
		step := s.steps[e]
		if step == nil {
			return false
		}
		shape.Refs = append(shape.Refs, Ref{Expr: e, Step: step})
		p.Text("$")
	case *syntax.Name:
		if binding := s.program.Uses[e]; binding != nil {
			shape.Refs = append(shape.Refs, Ref{Expr: e, Binding: binding})
			p.Text("$")
			break
		}
		shape.Free = append(shape.Free, e)
		path, imported := s.imports[e.Name]
		p.Text(path)
		return imported
	case *syntax.Literal:
		switch value := e.Value.(type) {
		case string:
			p.Text(strconv.Quote(value))
		case int64:
			p.Text(strconv.FormatInt(value, 10))
		case float64:
			p.Text(strconv.FormatFloat(value, 'e', -1, 64))
		default:
			return false
		}
	case *syntax.Paren:
		p.Expr(e.Inner)
	case *syntax.Unary:
		p.Text("(" + e.Op + " ")
		p.Expr(e.Operand)
		p.Text(")")
	case *syntax.Binary:
		p.Text("(")
		p.Expr(e.Left)
		p.Text(" " + e.Op + " ")
		p.Expr(e.Right)
		p.Text(")")
	default:
		return false
	}
	return true
}
