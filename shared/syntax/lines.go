package syntax

// pairBrackets records each opening bracket's partner. Brackets still open at what
// can only be a new statement stay unpaired, so that they do not swallow it.
func pairBrackets(tokens []Token) {
	var open []int
	for i := range tokens {
		switch token := &tokens[i]; {
		case token.opens():
			open = append(open, i)
		case len(open) == 0:
		case token.closes():
			tokens[open[len(open)-1]].closer = int32(i)
			open = open[:len(open)-1]
		case token.startsLine && !token.indented && mustStartStatement(tokens, i):
			open = open[:0]
		}
	}
}

func mustStartStatement(tokens []Token, i int) bool {
	if token := &tokens[i]; token.Kind != NameToken {
		return token.is("import") || token.is("def") || token.is("class") || token.is("del")
	}
	mayBeArgument := tokens[i-1].is("(") || tokens[i-1].is(",")
	return i+1 < len(tokens) && tokens[i+1].is("=") && !mayBeArgument
}

// statementEnd returns the index just past the statement that begins at start.
func statementEnd(tokens []Token, start int) int {
	unclosed := false
	for i := start; i < len(tokens); i++ {
		token := &tokens[i]
		if i > start && token.startsLine {
			startsAfresh := !token.indented && (token.Kind == NameToken || token.Kind == KeywordToken)
			if unclosed && startsAfresh || !unclosed && !continuesLine(token) {
				return i
			}
		}
		switch {
		case token.closer != 0:
			i = int(token.closer)
		case token.opens():
			unclosed = true
		case token.is(";") && !unclosed:
			return i
		}
	}
	return len(tokens)
}

// continuesLine reports whether a line that begins with token is meant to go on
// from the line before. Python refuses that, but it is one mistake, not two statements.
func continuesLine(token *Token) bool {
	return token.is(".") || token.indented && token.Kind == OperatorToken && precedence(token) > 0
}
