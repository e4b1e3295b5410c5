package syntax

import "headrace/shared/diag"

// Python's levels of precedence, loosest first. Signs and "**" bind tighter than all.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	powerLevel
)

// precedence returns the level of a binary operator, and 0 for any other token.
func precedence(token *Token) int {
	if token.Kind != OperatorToken && token.Kind != KeywordToken {
		return 0
	}
	switch token.Text {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=", "in", "not", "is":
		return comparisonLevel
	}
	return arithmeticPrecedence(token.Text)
}

func arithmeticPrecedence(operator string) int {
	switch operator {
	case "|":
		return bitOrLevel
	case "^":
		return bitXorLevel
	case "&":
		return bitAndLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%", "@":
		return productLevel
	case "**":
		return powerLevel
	}
	return 0
}

// expressions = item {"," item} [","]
func (p *parser) expressions() Expr {
	first := p.item()
	if !p.token.is(",") {
		return first
	}
	items := []Expr{first}
	for p.accept(",") && p.token.Kind != endToken && !p.token.is("=") {
		items = append(items, p.item())
	}
	return &Tuple{p.from(first.Span().Start), items}
}

// item = ["*"] expression
func (p *parser) item() Expr {
	if p.token.is("*") {
		return p.prefixed(bitOrLevel)
	}
	return p.expression()
}

func (p *parser) expression() Expr { return p.binary(orLevel) }

// binary = unary {operator binary}, for the operators of the given level and tighter.
func (p *parser) binary(level int) Expr {
	left := p.unary(level)
	for found := precedence(p.token); found >= level; found = precedence(p.token) {
		p.checkContinuation()
		operator := p.next()
		node := &Binary{Op: operator.Text, OpSpan: operator.Span, Left: left}
		switch {
		case operator.is("not"):
			p.expect("in")
			node.Op = "not in"
		case operator.is("is") && p.accept("not"):
			node.Op = "is not"
		}
		node.OpSpan = p.from(operator.Span.Start).Span()
		if found == powerLevel { // it groups to the right
			node.Right = p.nested(operator, powerLevel)
		} else {
			node.Right = p.binary(found + 1)
		}
		node.At = p.from(left.Span().Start)
		left = node
	}
	return left
}

// unary = "not" binary | ("-" | "+" | "~") power | primary
func (p *parser) unary(level int) Expr {
	switch token := p.token; {
	case token.is("not") && level <= notLevel:
		return p.prefixed(notLevel)
	case token.is("-") && p.peek(1).Kind == NumberToken && p.peek(1).Text == smallestInteger[1:] && !p.peek(2).is("**"):
		p.seek(p.pos + 2)
		return p.number(p.from(token.Span.Start), smallestInteger)
	case token.is("-"), token.is("+"), token.is("~"):
		return p.prefixed(powerLevel)
	}
	return p.primary()
}

// prefixed reads a prefix operator and its operand.
func (p *parser) prefixed(level int) Expr {
	operator := p.next()
	operand := p.nested(operator, level)
	return &Unary{p.from(operator.Span.Start), operator.Text, operand}
}

// nested reads an operand by recursion, which MaxNesting bounds.
func (p *parser) nested(operator *Token, level int) Expr {
	p.descend(operator)
	operand := p.binary(level)
	p.nesting--
	return operand
}

func (p *parser) descend(at *Token) {
	if p.nesting++; p.nesting > MaxNesting {
		p.fail(at.Span, nestedTooDeeply())
	}
}

// primary = atom {"." name | arguments | "[" key "]"}
func (p *parser) primary() Expr {
	value := p.atom()
	start := value.Span().Start
	for {
		switch open := p.token; {
		case open.is("."):
			p.checkContinuation()
			p.next()
			name := p.name()
			value = &Attr{p.from(start), value, name}
		case open.is("("):
			args := p.arguments()
			value = &Call{p.from(start), value, open.Span.Start, args}
		case open.is("["):
			key := p.key()
			value = &Index{p.from(start), value, key}
		default:
			return value
		}
	}
}

// checkContinuation reports an operator that goes on with an expression on a new line, outside any bracket.
func (p *parser) checkContinuation() {
	if !p.token.startsLine || p.brackets > 0 {
		return
	}
	d := mistake(diag.Textf("found %q at the start of a line, wanted a new statement", p.token.Text),
		"to continue over several lines, put the whole expression in parentheses")
	p.report(p.token.Span, d)
}

// bracketed reads the bracket at hand, items separated by commas, and the
// closing bracket. It reports whether there was any comma.
func (p *parser) bracketed(closer string, item func()) (comma bool) {
	open := p.next()
	p.descend(open)
	p.brackets++
	for p.token.Kind != endToken && !p.token.is(closer) {
		if item(); !p.accept(",") {
			break
		}
		comma = true
	}
	switch {
	case p.accept(closer):
	case p.token.Kind == endToken:
		p.report(open.Span, mistake(diag.Textf("this %q is never closed: found the end of the statement, wanted %q", open.Text, closer), ""))
	default:
		p.unexpected(`"," or ` + Quote(closer))
	}
	p.brackets--
	p.nesting--
	return comma
}

// arguments = "(" {(item | name "=" expression | "**" expression) ","} ")"
func (p *parser) arguments() []Arg {
	var args []Arg
	afterKeyword := false
	p.bracketed(")", func() {
		var arg Arg
		switch first := p.token; {
		case (first.Kind == NameToken || first.Kind == KeywordToken) && p.peek(1).is("="):
			arg.Name, afterKeyword = p.name(), true
			p.next()
			arg.Value = p.expression()
		case first.is("**"):
			arg.Value, afterKeyword = p.prefixed(orLevel), true
		default:
			arg.Value = p.item()
			if afterKeyword && !first.is("*") && (p.token.is(",") || p.token.is(")")) {
				p.report(first.Span, mistake(diag.Textf("found a positional argument after a keyword argument"),
					"move it before the keyword arguments, or give it a name"))
			}
		}
		args = append(args, arg)
	})
	p.checkRepeats(args)
	return args
}

func (p *parser) checkRepeats(args []Arg) {
	seen := map[string]bool{}
	for _, arg := range args {
		if arg.Name == nil {
			continue
		}
		if seen[arg.Name.Name] {
			p.report(arg.Name.Span(), mistake(diag.Textf("the argument %q is given twice", arg.Name.Name), ""))
		}
		seen[arg.Name.Name] = true
	}
}

// key = "[" subscript {"," subscript} [","] "]"
func (p *parser) key() Expr {
	var items []Expr
	open := p.token
	comma := p.bracketed("]", func() { items = append(items, p.subscript()) })
	switch {
	case len(items) == 0:
		p.report(open.Span, mistake(diag.Textf(`found "[]", wanted a value between the brackets`), ""))
		return &BadExpr{At: p.from(open.Span.Start)}
	case comma:
		return &Tuple{At(items[0].Span().To(items[len(items)-1].Span())), items}
	}
	return items[0]
}

// subscript = item | [item] ":" [item] [":" [item]]
func (p *parser) subscript() Expr {
	bound := func() Expr {
		if p.token.is(":") || p.token.is("]") || p.token.is(",") {
			return nil
		}
		return p.item()
	}
	start, slice := p.token.Span.Start, &Slice{}
	if !p.token.is(":") {
		slice.From = p.item()
	}
	if !p.accept(":") {
		return slice.From
	}
	if slice.To = bound(); p.accept(":") {
		slice.Step = bound()
	}
	slice.At = p.from(start)
	return slice
}

// atom = name | number | strings | "None" | "True" | "False" | "..." | parenthesised | list | dict
func (p *parser) atom() Expr {
	token := p.token
	switch {
	case token.Kind == NameToken:
		return p.next().name()
	case token.Kind == NumberToken:
		return p.number(At(p.next().Span), token.Text)
	case token.Kind == StringToken, token.Kind == FormatStartToken:
		return p.strings()
	case p.accept("None"):
		return &Literal{At(token.Span), nil}
	case p.accept("True"), p.accept("False"):
		return &Literal{At(token.Span), token.Text == "True"}
	case p.accept("..."):
		return &Ellipsis{At(token.Span)}
	case token.is("("):
		items, comma := p.items(")")
		if len(items) == 1 && !comma {
			return &Paren{p.from(token.Span.Start), items[0]}
		}
		return &Tuple{p.from(token.Span.Start), items}
	case token.is("["):
		items, _ := p.items("]")
		return &List{p.from(token.Span.Start), items}
	case token.is("{"):
		return p.dict()
	}
	p.unexpected("a value")
	return &BadExpr{At: At(token.Span)}
}

func (p *parser) items(closer string) (items []Expr, comma bool) {
	comma = p.bracketed(closer, func() { items = append(items, p.item()) })
	return items, comma
}

// dict = "{" {(expression ":" expression | "**" expression) ","} "}" | "{" {item ","} "}"
func (p *parser) dict() Expr {
	start := p.token.Span.Start
	var entries []Entry
	var members []Expr // of a set
	p.bracketed("}", func() {
		if p.token.is("**") && members == nil {
			entries = append(entries, Entry{Value: p.prefixed(bitOrLevel)})
			return
		}
		key := p.item()
		if members != nil || entries == nil && !p.token.is(":") && !p.token.is("=") {
			members = append(members, key)
			return
		}
		if p.token.is("=") {
			p.fail(p.token.Span, mistake(diag.Textf(`found "=", wanted ":"`), `write an entry as "key": value`))
		}
		p.expect(":")
		entries = append(entries, Entry{key, p.expression()})
	})
	if members != nil {
		return &List{p.from(start), members}
	}
	return &Dict{p.from(start), entries}
}
