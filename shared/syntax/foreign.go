package syntax

// atForeignStatement reports whether the statement is Python that the dialect leaves out.
func (p *parser) atForeignStatement() bool {
	switch first := p.token; first.Kind {
	case KeywordToken:
		return !first.is("not") && !first.is("None") && !first.is("True") && !first.is("False")
	case NameToken:
		return first.Text == "match" && p.tokens[p.end-1].is(":")
	default:
		return first.is("@")
	}
}

// skipForeignStatement reports such a statement once, and skips it with its body and clauses.
func (p *parser) skipForeignStatement() Stmt {
	first, start := p.token, p.pos
	if p.peek(1).is("=") {
		p.name() // a reserved word used as a variable
	}
	p.report(first.Span, refusal(first.Text))

	bad := &BadStmt{}
	inDefinition, afterDecorator := false, false
	for p.pos = start; p.pos < len(p.tokens); {
		token := &p.tokens[p.pos]
		if p.pos > start && token.startsLine && !token.indented && !afterDecorator && !continuesBlock(token) {
			break
		}
		end := max(statementEnd(p.tokens, p.pos), p.pos+1)
		line := p.tokens[p.pos:end]
		if line[0].is("async") && len(line) > 1 {
			line = line[1:]
		}
		switch {
		case inDefinition:
		case len(line) > 1 && (line[0].is("def") || line[0].is("class")):
			bad.Defines, inDefinition = append(bad.Defines, line[1].name()), true
		default:
			bad.Defines = append(bad.Defines, boundNames(line)...)
		}
		p.pos, afterDecorator = end, token.is("@")
	}
	bad.At = p.from(first.Span.Start)
	return bad
}

func continuesBlock(token *Token) bool {
	return token.is("elif") || token.is("else") || token.is("except") || token.is("finally")
}

// boundNames returns the names that a skipped line assigns, loops over, or binds with "as".
func boundNames(line []Token) []*Name {
	var bound, pending []*Name
	depth := 0
	for i := range line {
		switch token := &line[i]; {
		case token.Kind == NameToken && i > 0 && line[i-1].is("as"):
			bound = append(bound, token.name())
		case token.Kind == NameToken && depth == 0:
			pending = append(pending, token.name())
		case token.is(","):
		case token.is("="), token.is("in") && line[0].is("for"):
			bound, pending = append(bound, pending...), nil
		case token.opens():
			depth, pending = depth+1, nil
		case token.closes():
			depth--
		default:
			pending = nil
		}
	}
	return bound
}
