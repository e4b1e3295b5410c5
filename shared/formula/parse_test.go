package formula

import (
	"fmt"
	"strings"
	"testing"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// code writes a tree as FlowFrame, with every operation in parentheses.
func code(expr syntax.Expr) string {
	switch expr := expr.(type) {
	case *syntax.Name:
		return expr.Name
	case *syntax.Literal:
		return fmt.Sprintf("%#v", expr.Value)
	case *syntax.Paren:
		return code(expr.Inner)
	case *syntax.Attr:
		return strings.TrimPrefix(code(expr.Of)+"."+expr.Name.Name, "ff.")
	case *syntax.Unary:
		return "(" + expr.Op + code(expr.Operand) + ")"
	case *syntax.Binary:
		return "(" + code(expr.Left) + " " + expr.Op + " " + code(expr.Right) + ")"
	case *syntax.Call:
		var arguments []string
		for _, argument := range expr.Args {
			arguments = append(arguments, code(argument.Value))
		}
		return code(expr.Func) + "(" + strings.Join(arguments, ", ") + ")"
	}
	return "bad"
}

var trees = map[string]string{
	`[a]+1 = 8`:                           `((col("a") + lit(1)) == lit(8))`,
	`[a] - 1 - [b] % 2 * -1.5e-1`:         `((col("a") - lit(1)) - ((col("b") % lit(2)) * lit(-0.15)))`,
	`[a] > 1 & [b] OR true and -[c] != 0`: `(((col("a") > lit(1)) & col("b")) | (lit(true) & ((-col("c")) != lit(0))))`,
	`not([a]) = [b] and not [c] = [d]`:    `(((~col("a")) == col("b")) & (~(col("c") == col("d"))))`,
	`'\d"' in [Unit (€) // x] // note`:    `col("Unit (€) // x").str.contains(lit("\\d\""), true)`,
	`left(trim([a]), -2) + now()`:         `(formula.left(formula.trim(col("a")), -2) + formula.now())`,

	"if [a] then 1\nelseif [b] then 2 else 'c' endif": `when(col("a")).then(lit(1)).when(col("b")).then(lit(2)).otherwise(lit("c"))`,
}

func TestTrees(t *testing.T) {
	for text, want := range trees {
		if expr, diagnostics := Parse(text); code(expr) != want {
			t.Errorf("%s\n got %s %v\nwant %s", text, code(expr), diagnostics, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	longSum := strings.Repeat("1+", syntax.MaxDepth) + "1"
	for _, test := range []struct{ text, at, want string }{
		{`[id] <> 1`, "<>", `write "!="`},
		{`[s] is null`, "is", "is_empty"},
		{`[a] ^ 2`, "^", "power("},
		{`amount > 1`, "amount", "[name]"},
		{`if [a] then 1 endif`, "endif", "the else is required"},
		{`if [a] 1 else 2 endif`, "1", `wanted "then"`},
		{`left([a], 2`, "", `wanted "," or ")"`},
		{`[a] = "x`, `"x`, "never closed"},
		{`1.2.3`, "1.2.3", "cannot be read as a number"},
		{``, "", "wanted a value"},
		{strings.Repeat("(", 100_000), "(", "nested more than"},
		{longSum, longSum, "levels deep"},
	} {
		_, diagnostics := Parse(test.text)
		if len(diagnostics) != 1 {
			t.Fatalf("%.40s: got %v, want one report", test.text, diagnostics)
		}
		d := diagnostics[0]
		if got := fmt.Sprint(d.Message, d.Hint); !strings.Contains(got, test.want) || d.Span.Of(test.text) != test.at {
			t.Errorf("%.40s: got %s at %q, want %s at %q", test.text, got, d.Span.Of(test.text), test.want, test.at)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range trees {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		expr, _ := Parse(text)
		syntax.Walk(expr, func(node syntax.Node) bool {
			if span := node.Span(); span.Start > span.End || !(diag.Span{End: len(text)}).Contains(span) {
				t.Errorf("a node lies at %v, outside the text", span)
			}
			return true
		})
	})
}
