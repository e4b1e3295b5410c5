package syntax

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"headrace/shared/diag"
)

// outline writes a tree as nested lists.
func outline(node Node) string {
	head := strings.TrimPrefix(fmt.Sprintf("%T", node), "*syntax.")
	switch node := node.(type) {
	case *Name:
		return node.Name
	case *Literal:
		return fmt.Sprintf("%#v", node.Value)
	case *ExprStmt:
		return outline(node.Value)
	case *Unary:
		head = node.Op
	case *Binary:
		head = node.Op
	}
	parts := []string{head}
	eachChild(node, func(child Node) { parts = append(parts, outline(child)) })
	return "(" + strings.Join(parts, " ") + ")"
}

func outlineFile(file *File) string {
	var parts []string
	for _, stmt := range file.Stmts {
		parts = append(parts, outline(stmt))
	}
	return strings.Join(parts, "; ")
}

func TestTrees(t *testing.T) {
	for text, want := range map[string]string{
		"-x ** 2":                         "(- (** x 2))",
		"a ** -b ** c * d":                "(* (** a (- (** b c))) d)",
		"a > 1 & b < 2":                   "(< (> a (& 1 b)) 2)",
		"a | b ^ c & d << e + f * ~g":     "(| a (^ b (& c (<< d (+ e (* f (~ g)))))))",
		"a - b - c // d % e":              "(- (- a b) (% (// c d) e))",
		"not a == b and c or d":           "(or (and (not (== a b)) c) d)",
		"a not in b is not c":             "(is not (not in a b) c)",
		"f(a, *b, k=1, **c,).g[0]":        "(Index (Attr (Call f a (* b) k 1 (** c)) g) 0)",
		"f(\nk=1,\nj=2\n)":                "(Call f k 1 j 2)",
		"(), (a), (a,), [a, *b,], ...":    "(Tuple (Tuple) (Paren a) (Tuple a) (List a (* b)) (Ellipsis))",
		"{}, {a: 1, **b}, {a, b}":         "(Tuple (Dict) (Dict a 1 (** b)) (List a b))",
		"a, b = c; größe: list[int] = d;": "(Assign (Tuple a b) c); (Assign größe d)",
		"\uFEFFa = b \\\r\n  .c # d\r\ne": "(Assign a (Attr b c)); e",
		"import a.b as c, d\ndel a, b":    "(Import a.b c d); (Del a b)",
		"from a import (b as c,\n d,)":    "(Import a b c d)",
		"from a import *":                 "(Import a *)",
		`f"a{{{b["k"]}}}" 'c' rf'\d{e}'`:  `(Format "a{" (Index b "k") "}" "c" "\\d" e)`,
		`f"{a == b}{f'{c}'}"`:             `(Format (== a b) (Format c))`,
		`f"{a:>4}{b!r}{c[1:]}"`:           `(Format (Styled a) (Styled b) (Index c (Slice 1)))`,
		"a[:2], a[b::-1], a[:, 0]":        "(Tuple (Index a (Slice 2)) (Index a (Slice b (- 1))) (Index a (Tuple (Slice) 0)))",
		"a *= b + 1; c &= d":              "(Assign a (* a (Paren (+ b 1)))); (Assign c (& c d))",
		"  # only a comment\n\n":          "",
	} {
		file, diagnostics := Parse(text)
		if got := outlineFile(file); got != want || diagnostics != nil {
			t.Errorf("%q\n got %s %v\nwant %s", text, got, diagnostics, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]any{
		"None": nil, "True": true, "1_000": int64(1000), "0x_fE": int64(254), "0o17": int64(15), "0b11": int64(3),
		"00": int64(0), "1.": 1.0, ".5": 0.5, "01.5": 1.5, "1_0e-1": 1.0, "1E3": 1000.0, "1e999": math.Inf(1),
		"-9223372036854775808":       int64(math.MinInt64),
		`'a' "b"`:                    "ab",
		`"\x41\101\u00e9\U0001F600"`: "AAé😀",
		`"\xe9\d\n\'\\"`:             "é\\d\n'\\",
		`R"\n\"\\"`:                  `\n\"\\`,
		"'''a\r\n'b\\\nc'''":         "a\n'bc",
		`u""`:                        "",
	} {
		expr, diagnostics := ParseExpr(text)
		if literal, ok := expr.(*Literal); !ok || literal.Value != want {
			t.Errorf("%s: got %s %v, want %#v", text, outline(expr), diagnostics, want)
		}
	}
}

//go:embed testdata/errors.txt
var faultyPrograms string

func TestErrors(t *testing.T) {
	for _, chunk := range strings.Split(faultyPrograms, "\n---\n")[1:] {
		lines, want := strings.Split(chunk, "\n"), map[int]string{}
		for i, line := range lines {
			if code, pattern, ok := strings.Cut(line, " ### "); ok {
				lines[i], want[i+1] = code, pattern
			}
		}
		text := strings.Join(lines, "\n")
		_, diagnostics := Parse(text)
		for _, d := range diagnostics {
			line, _ := diag.Position(text, d.Span.Start)
			got := fmt.Sprintf("%s: %s; %s", d.Code, d.Message, d.Hint)
			if pattern, ok := want[line]; !ok || !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s\n got %s\nwant %s", lines[line-1], got, pattern)
			}
			delete(want, line)
		}
		for line, pattern := range want {
			t.Errorf("%s\n got nothing\nwant %s", lines[line-1], pattern)
		}
	}
}

func TestRecoveryKeepsWhatItCan(t *testing.T) {
	for text, want := range map[string]string{
		"x = orders.\ny = 1":                          "(Assign x (BadExpr (Attr orders ))); (Assign y 1)",
		"a.filter(ff.col(\"\ny = 1":                   "(BadExpr (Call (Attr a filter) (Call (Attr ff col) (BadExpr)))); (Assign y 1)",
		"def f(a):\n  b = 1\nc":                       "(BadStmt f); c",
		"for i, j in k:\n  l = f(m=1)\n  n[0] = 1\no": "(BadStmt i j l); o",
		"import a as b c":                             "(BadStmt b)",
	} {
		file, diagnostics := Parse(text)
		if got := outlineFile(file); got != want || len(diagnostics) != 1 {
			t.Errorf("%q\n got %s %v\nwant %s", text, got, diagnostics, want)
		}
	}
}

func TestMessagesMarkLiteralsAsData(t *testing.T) {
	for _, text := range []string{
		`[1 "4711"]`, `["a" 4711]`, `[04711]`, `["a, "x4711"]`, `["a "x4711" b"]`, `["4711`, `["4711\x"]`, `f"{a:4711{b}}"`,
	} {
		_, diagnostics := Parse(text)
		if len(diagnostics) != 1 {
			t.Fatalf("%s: got %v, want one report", text, diagnostics)
		}
		shown := slices.Concat(diagnostics[0].Message, diagnostics[0].Hint).Masked(func(string) string { return "" })
		if strings.Contains(shown, "4711") {
			t.Errorf("%s: the literal is ordinary text in %q", text, shown)
		}
	}
}

func TestLimits(t *testing.T) {
	const many = 100_000
	for name, test := range map[string]struct{ text, code string }{
		"size":      {strings.Repeat(" ", MaxSourceBytes+1), "too-large"},
		"brackets":  {strings.Repeat("(", many), "too-deep"},
		"signs":     {strings.Repeat("-", many) + "1", "too-deep"},
		"powers":    {strings.Repeat("2**", many) + "1", "too-deep"},
		"f-strings": {strings.Repeat(`f"{`, many), "too-deep"},
		"chain":     {"a" + strings.Repeat(".b()", many), "too-deep"},
		"target":    {"a" + strings.Repeat(".b", many) + " = 1", "too-deep"},
	} {
		if _, diagnostics := Parse(test.text); len(diagnostics) != 1 || diagnostics[0].Code != test.code {
			t.Errorf("%s: got %v, want one %s", name, diagnostics, test.code)
		}
	}
	allowed := strings.Repeat("[", MaxNesting) + strings.Repeat("1,", many) + strings.Repeat("]", MaxNesting)
	if _, diagnostics := Parse(allowed); diagnostics != nil {
		t.Errorf("a long list within the limits: %v", diagnostics)
	}
}

func TestTokensIgnoreLayoutAndQuotes(t *testing.T) {
	same := func(a, b string) bool {
		return slices.EqualFunc(Tokens(a), Tokens(b), func(a, b Token) bool { return a.Kind == b.Kind && a.Text == b.Text })
	}
	if !same(`f("a\x41", f"{b}")`, "f( # note\n  'aA' , f'{ b }')") || same(`f("a")`, `f(a)`) {
		t.Error("tokens should differ exactly when the code does")
	}
}

func TestIsIdentifier(t *testing.T) {
	for word, want := range map[string]bool{"a_1": true, "größe": true, "match": true, "": false, "1a": false, "a b": false, "for": false} {
		if IsIdentifier(word) != want {
			t.Errorf("IsIdentifier(%q) should be %v", word, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for chunk := range strings.SplitSeq(faultyPrograms, "\n---\n") {
		f.Add(chunk)
	}
	f.Add("import a as b\nx = (b.f(1, k=[-2.5, *c], **{'d': f'{e}'})[0] ** 2,)\nx += f'{y[1:]:.2f}'\ndel x")
	f.Fuzz(func(t *testing.T, text string) {
		whole := diag.Span{End: len(text)}
		file, diagnostics := Parse(text)
		for _, d := range diagnostics {
			if !whole.Contains(d.Span) || d.Span.Start > d.Span.End {
				t.Errorf("%s is reported at %v, outside the text", d.Message, d.Span)
			}
		}
		var checkWithin func(Node, diag.Span)
		checkWithin = func(node Node, outer diag.Span) {
			if _, bad := node.(*BadExpr); bad && diagnostics == nil {
				t.Error("a bad expression was not reported")
			}
			if span := node.Span(); !outer.Contains(span) || span.Start > span.End {
				t.Errorf("%s at %v lies outside %v", outline(node), span, outer)
			}
			eachChild(node, func(child Node) { checkWithin(child, node.Span()) })
		}
		for _, stmt := range file.Stmts {
			checkWithin(stmt, whole)
			whole.Start = stmt.Span().End
		}
		ParseExpr(text)
		if utf8.ValidString(text) {
			if quoted, _ := ParseExpr(Quote(text)); outline(quoted) != fmt.Sprintf("%#v", text) {
				t.Errorf("Quote reads back as %s", outline(quoted))
			}
		}
	})
}

func BenchmarkParse100Statements(b *testing.B) {
	text := strings.Repeat(`paid = orders.filter((ff.col("status") == "paid") & (ff.col("amount") > 10.5))`+"\n", 100)
	for b.Loop() {
		Parse(text)
	}
}
