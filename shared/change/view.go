package change

import (
	"slices"
	"sort"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// View is a pipeline as a model sees it: its imports, and then one uniquely named
// statement for each step, constant and expression variable. It has no comments.
type View struct {
	Statements []Statement
	// Result names the frame that a run gives, if there is one.
	Result string
	// Partial means that code which does not parse has been left out, since it could hold anything.
	Partial bool
}

// Statement is one line of a View.
type Statement struct {
	// ID is that of the step or binding, if the statement is one.
	ID string
	// Names are what it assigns to: none for an import, and several for a step such as filter_split.
	Names []string
	Code  string
	// Schemas are the columns of each frame that a step yields. They are not masked.
	Schemas []types.Schema
}

// View returns the pipeline as a model sees it. The code of each literal that holds cell
// values goes through mask, whose result is written as it is. To find them all, the
// pipeline must have been opened with its facts.
func (p *Pipeline) View(mask func(code string) string) View {
	doc, r := p.read()
	return doc.view(r, newCells(p.Program.Cells), mask)
}

// String returns the view as a program.
func (v View) String() string {
	var text strings.Builder
	for _, statement := range v.Statements {
		text.WriteString(statement.Code + "\n")
	}
	return text.String()
}

func (doc *document) view(r *reader, hidden cells, mask func(string) string) View {
	var view View
	if doc.result != nil {
		view.Result = doc.result.label
	}
	for _, d := range doc.definitions {
		view.Partial = view.Partial || d.unread
		if stmt, ok := d.stmt.(*syntax.Import); ok {
			view.Statements = append(view.Statements, Statement{Code: importCode(stmt, stmt.Names)})
		}
		if len(d.vars) == 0 {
			continue
		}
		statement, value := Statement{ID: d.vars[0].id}, "..."
		for _, v := range d.vars {
			statement.Names = append(statement.Names, v.label)
		}
		if !d.unread {
			value = r.print(d.expr, d.expr, hidden, mask)
		}
		statement.Code = strings.Join(statement.Names, ", ") + " = " + value
		if d.isStep {
			statement.ID = d.id
			for _, frame := range d.step.Outputs {
				statement.Schemas = append(statement.Schemas, frame.Schema)
			}
		}
		view.Statements = append(view.Statements, statement)
	}
	return view
}

// print writes expr with a label for each variable, and for each step other than own.
func (r *reader) print(expr, own syntax.Expr, hidden cells, mask func(string) string) string {
	printer := graph.Printer{Source: r.text, Override: func(p *graph.Printer, part syntax.Expr, _ bool) bool {
		switch target := r.targets[part]; {
		case target != nil && (part != own || r.shapes.Step(part) == nil):
			p.Text(target.label)
		case hidden.cover(part):
			p.Text(mask(r.print(part, own, nil, nil)))
		default:
			return false
		}
		return true
	}}
	printer.Expr(expr)
	return printer.String()
}

func importCode(stmt *syntax.Import, names []syntax.ImportName) string {
	parts := make([]string, len(names))
	for i, name := range names {
		if parts[i] = name.Name.Name; name.As != nil {
			parts[i] += " as " + name.As.Name
		}
	}
	code := "import " + strings.Join(parts, ", ")
	if stmt.From != nil {
		code = "from " + stmt.From.Name + " " + code
	}
	return code
}

// cells are spans that hold cell values, in order and apart.
type cells []diag.Span

func newCells(spans []diag.Span) cells {
	var merged cells
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b diag.Span) int { return a.Start - b.Start }) {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// cover reports whether expr is to be masked. Text is masked whole if any part of it is a cell.
func (c cells) cover(expr syntax.Expr) bool {
	span := expr.Span()
	i := sort.Search(len(c), func(i int) bool { return c[i].End > span.Start })
	if i == len(c) {
		return false
	}
	switch expr.(type) {
	case *syntax.Literal, *syntax.Format, *syntax.Name:
		return c[i].Start < span.End
	default:
		return c[i].Contains(span)
	}
}
