// Package formula parses Flowfile's formula language, such as `if [qty] > 1 then "many" else "one" endif`,
// into the tree of the FlowFrame expression that means the same.
//
// A column becomes ff.col(name), a literal ff.lit(value), a conditional a chain of ff.when, and
// a call formula.NAME(arguments). Operators have their usual precedence, which in Flowfile they lack.
package formula

import (
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// The names that a formula's tree reads, which its evaluator must provide.
const (
	Module    = "ff"
	Functions = "formula"
)

// The levels of precedence, loosest first.
const (
	orLevel = iota + 1
	andLevel
	comparisonLevel
	sumLevel
	productLevel
	signLevel
)

// operator returns a binary operator's level and its spelling in FlowFrame; the level is 0 for other tokens.
func operator(t token) (level int, spelling string) {
	if t.kind != symbolToken {
		return 0, ""
	}
	switch t.text {
	case "or", "|":
		return orLevel, "|"
	case "and", "&":
		return andLevel, "&"
	case "=":
		return comparisonLevel, "=="
	case "==", "!=", "<", "<=", ">", ">=", "in":
		return comparisonLevel, t.text
	case "+", "-":
		return sumLevel, t.text
	case "*", "/", "%":
		return productLevel, t.text
	}
	return 0, ""
}

type parser struct {
	text        string
	token       token
	read        int // the offset after the last token read
	nesting     int
	diagnostics []diag.Diagnostic
}

// Parse reads a formula. Spans are offsets in text. It stops at the first mistake, and then returns a BadExpr.
func Parse(text string) (syntax.Expr, []diag.Diagnostic) {
	p := &parser{text: text, token: scan(text, 0)}
	expr := p.binary(orLevel)
	if p.token.kind != endToken {
		p.unexpected("an operator or the end of the formula")
	}
	if syntax.TooDeep(expr) {
		p.fail("too-deep", expr.Span(), diag.Textf("the formula's chain of operations is more than %s levels deep", syntax.MaxDepth), "")
	}
	if p.diagnostics != nil {
		return &syntax.BadExpr{At: syntax.At{End: len(text)}}, p.diagnostics
	}
	return expr, nil
}

func (p *parser) next() token {
	t := p.token
	p.read, p.token = t.span.End, scan(p.text, t.span.End)
	return t
}

func (p *parser) accept(symbol string) bool {
	found := p.token.is(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(syntax.Quote(symbol))
	}
}

func (p *parser) from(start int) syntax.At { return syntax.At{Start: start, End: p.read} }

// binary = operand {operator binary}, for the operators of the given level and tighter.
func (p *parser) binary(level int) syntax.Expr {
	if p.nesting++; p.nesting > syntax.MaxNesting {
		p.fail("too-deep", p.token.span, diag.Textf("the formula is nested more than %s deep", syntax.MaxNesting), "")
	}
	left := p.operand()
	for found, spelling := operator(p.token); found >= level; found, spelling = operator(p.token) {
		span := p.next().span
		right := p.binary(found + 1)
		at := p.from(left.Span().Start)
		if spelling == "in" {
			left = isSubstring(at, span, left, right)
		} else {
			left = &syntax.Binary{At: at, Op: spelling, OpSpan: span, Left: left, Right: right}
		}
	}
	p.nesting--
	return left
}

// operand = column | literal | ("-" | "+" | "not") operand | "(" binary ")" | conditional | call
func (p *parser) operand() syntax.Expr {
	first := p.token
	at := syntax.At(first.span)
	switch {
	case first.kind == columnToken:
		return call(at, member(first.span, Module, "col"), &syntax.Literal{At: at, Value: p.next().text})
	case first.kind == textToken:
		return literal(at, p.next().text)
	case first.kind == numberToken:
		return p.number(first.span.Start, "")
	case first.kind == wordToken:
		return p.call()
	case p.accept("true"), p.accept("false"):
		return literal(at, first.text == "true")
	case p.accept("+"):
		return p.binary(signLevel)
	case p.accept("-"):
		if p.token.kind == numberToken {
			return p.number(at.Start, "-")
		}
		return p.prefixed(first, "-", signLevel)
	case p.accept("not"):
		if p.token.is("(") { // a function, as Flowfile has it
			return p.prefixed(first, "~", signLevel)
		}
		return p.prefixed(first, "~", comparisonLevel)
	case p.accept("("):
		inner := p.binary(orLevel)
		p.expect(")")
		return &syntax.Paren{At: p.from(at.Start), Inner: inner}
	case first.is("if"):
		return p.conditional()
	}
	p.unexpected("a value")
	return &syntax.BadExpr{At: at}
}

func (p *parser) prefixed(prefix token, spelling string, level int) syntax.Expr {
	operand := p.binary(level)
	return &syntax.Unary{At: p.from(prefix.span.Start), Op: spelling, Operand: operand}
}

func (p *parser) number(start int, sign string) syntax.Expr {
	digits := p.next()
	var value any
	var err error
	if strings.ContainsAny(digits.text, ".eE") {
		value, err = strconv.ParseFloat(sign+digits.text, 64)
	} else {
		value, err = strconv.ParseInt(sign+digits.text, 10, 64)
	}
	if err != nil {
		p.fail("formula", digits.span, diag.Textf("found %s in the formula, which cannot be read as a number", diag.Data(digits.text)), "")
	}
	return literal(p.from(start), value)
}

// conditional = "if" binary "then" binary {"elseif" binary "then" binary} "else" binary "endif"
func (p *parser) conditional() syntax.Expr {
	start := p.token.span.Start
	var chain syntax.Expr = &syntax.Name{At: syntax.At(p.token.span), Name: Module}
	clause := func(keyword, name string) {
		method := attribute(p.token.span, chain, name)
		p.expect(keyword)
		argument := p.binary(orLevel)
		chain = call(p.from(start), method, argument)
	}
	for keyword := "if"; p.token.is(keyword); keyword = "elseif" {
		clause(keyword, "when")
		clause("then", "then")
	}
	clause("else", "otherwise")
	p.expect("endif")
	return &syntax.Paren{At: p.from(start), Inner: chain}
}

// call = word "(" [binary {"," binary}] ")"
func (p *parser) call() syntax.Expr {
	name := p.next()
	if !p.accept("(") {
		hint := "write a column as [name], text in quotes, and a function with its brackets"
		if strings.EqualFold(name.text, "null") {
			hint = "test for a missing value with is_empty([name])"
		}
		p.fail("formula", name.span, diag.Textf("found the bare word %q in the formula, wanted a value", name.text), hint)
	}
	var arguments []syntax.Expr
	for more := !p.token.is(")"); more; more = p.accept(",") {
		arguments = append(arguments, constant(p.binary(orLevel)))
	}
	if !p.accept(")") {
		p.unexpected(`"," or ")"`)
	}
	return call(p.from(name.span.Start), member(name.span, Functions, name.text), arguments...)
}

// fail records the first mistake and skips the rest, so that every rule ends.
func (p *parser) fail(code string, span diag.Span, message diag.Text, hint string) {
	if p.diagnostics == nil {
		d := diag.Diagnostic{Code: code, Severity: diag.Error, Span: span, Message: message}
		if hint != "" {
			d.Hint = diag.Textf(hint)
		}
		p.diagnostics = []diag.Diagnostic{d}
	}
	p.token = scan(p.text, len(p.text))
}

func (p *parser) unexpected(wanted string) {
	found, hint := diag.Textf("%q", p.token.text), ""
	switch t := p.token; {
	case t.kind == endToken:
		found = diag.Textf("nothing more")
	case t.kind == unclosedToken:
		found, wanted = diag.Textf("a %s that is never closed", t.text[:1]), "its partner"
	case t.kind == textToken, t.kind == numberToken, t.kind == columnToken:
		found = diag.Data(t.span.Of(p.text))
	case t.is("<>"):
		hint = `write "!="`
	case t.is("&&"), t.is("||"):
		hint = `write "and" or "or"`
	case t.is("^"), t.is("**"):
		hint = "write power(base, exponent)"
	case strings.EqualFold(t.text, "is"):
		hint = "test for a missing value with is_empty([name]) or is_not_empty([name])"
	}
	if wanted == `"else"` || wanted == `"endif"` {
		hint = "write if ... then ... elseif ... then ... else ... endif; the else is required"
	}
	p.fail("formula", p.token.span, diag.Textf("found %s in the formula, wanted %s", found, wanted), hint)
}
