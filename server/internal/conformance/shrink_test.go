package conformance

import (
	"slices"
	"strings"
	"testing"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// shrink returns a program from which nothing more can be taken while it still fails.
func shrink(program string, fails func(string) bool) string {
	tried := map[string]bool{}
	for progress := true; progress; {
		progress = false
		cuts := simplifications(program)
		for i := 0; i < len(cuts); i++ {
			candidate := diag.Apply(program, cuts[i])
			if len(candidate) >= len(program) || tried[candidate] {
				continue
			}
			if tried[candidate] = true; fails(candidate) {
				program, progress, cuts = candidate, true, simplifications(candidate)
				i-- // the next cut has moved into this place
			}
		}
	}
	return program
}

// simplifications returns the ways to cut a program down, roughly the largest first.
func simplifications(program string) [][]diag.Edit {
	file, _ := syntax.Parse(program)
	var statements, columns, expressions, rows [][]diag.Edit
	for _, stmt := range slices.Backward(file.Stmts) {
		line := stmt.Span()
		line.End = min(line.End+1, len(program))
		statements = append(statements, []diag.Edit{{Span: line}})
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.Call); ok && isInlineTable(call) {
				columnCuts, rowCuts := tableCuts(call)
				columns, rows = append(columns, columnCuts...), append(rows, rowCuts...)
				return false
			}
			for _, part := range replacements(node) {
				expressions = append(expressions, []diag.Edit{{Span: node.Span(), Text: part.Span().Of(program)}})
			}
			members := membersOf(node)
			for i := range members {
				expressions = append(expressions, []diag.Edit{without(members, i)})
			}
			return true
		})
	}
	return slices.Concat(statements, columns, expressions, rows)
}

// replacements returns the parts of node that could stand in its place.
func replacements(node syntax.Node) []syntax.Expr {
	switch node := node.(type) {
	case *syntax.Paren:
		if _, call := node.Inner.(*syntax.Call); call {
			return []syntax.Expr{node.Inner}
		}
	case *syntax.Unary:
		return []syntax.Expr{node.Operand}
	case *syntax.Binary:
		return []syntax.Expr{node.Left, node.Right}
	case *syntax.Call:
		var parts []syntax.Expr
		receiver := node.Func
		for attr, ok := receiver.(*syntax.Attr); ok; attr, ok = receiver.(*syntax.Attr) {
			receiver = attr.Of
		}
		if name, ok := receiver.(*syntax.Name); !ok || name.Name == "df" {
			parts = append(parts, receiver)
		}
		for _, arg := range node.Args {
			if _, constant := arg.Value.(*syntax.Literal); !constant {
				parts = append(parts, arg.Value)
			}
		}
		return parts
	}
	return nil
}

// membersOf returns the spans of what node lists between commas.
func membersOf(node syntax.Node) (members []diag.Span) {
	switch node := node.(type) {
	case *syntax.Call:
		for _, arg := range node.Args {
			span := arg.Value.Span()
			if arg.Name != nil {
				span.Start = arg.Name.Start
			}
			members = append(members, span)
		}
	case *syntax.List:
		for _, item := range node.Items {
			members = append(members, item.Span())
		}
	case *syntax.Dict:
		for _, entry := range node.Entries {
			members = append(members, entry.Key.Span().To(entry.Value.Span()))
		}
	case *syntax.Import:
		for _, imported := range node.Names {
			if node.From != nil {
				members = append(members, imported.Name.Span())
			}
		}
	}
	return members
}

// without returns the edit that removes a member and its comma.
func without(members []diag.Span, i int) diag.Edit {
	span := members[i]
	switch {
	case i+1 < len(members):
		span.End = members[i+1].Start
	case i > 0:
		span.Start = members[i-1].End
	}
	return diag.Edit{Span: span}
}

// isInlineTable recognises the generator's `ff.from_dict({...}, schema={...})`.
func isInlineTable(call *syntax.Call) bool {
	method, ok := call.Func.(*syntax.Attr)
	return ok && method.Name.Name == "from_dict" && len(call.Args) == 2
}

// tableCuts returns the edits that remove one column, or one row, of an inline table.
func tableCuts(call *syntax.Call) (columns, rows [][]diag.Edit) {
	data, schema := call.Args[0].Value.(*syntax.Dict), call.Args[1].Value
	for i, entry := range data.Entries {
		columns = append(columns, []diag.Edit{without(membersOf(data), i), without(membersOf(schema), i)})
		cells := membersOf(entry.Value)
		if rows == nil {
			rows = make([][]diag.Edit, len(cells))
		}
		for row := range cells {
			rows[row] = append(rows[row], without(cells, row))
		}
	}
	return columns, rows
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	const program = `df = ff.from_dict({"a": [1, 7, 3], "b": [4, 5, 6]}, schema={"a": ff.Int8, "b": ff.Int64})
df = df.head(5)
df = df.select(ff.col("b"), (ff.col("a").abs().sqrt() + 1).round(2, mode="half_to_even"))
`
	const want = `df = ff.from_dict({"a": [7]}, schema={"a": ff.Int8})
df = df.select(ff.col("a").sqrt())
`
	got := shrink(program, func(candidate string) bool {
		lacks := func(part string) bool { return !strings.Contains(candidate, part) }
		return !slices.ContainsFunc([]string{"7", "df.select(", `ff.col("a")`, ".sqrt()"}, lacks)
	})
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
