package syntax

import (
	"strings"

	"headrace/shared/diag"
)

// parser reads one statement at a time: the tokens from start up to end.
type parser struct {
	tokens          []Token
	start, pos, end int
	token           *Token // tokens[pos], or atEnd
	atEnd           Token
	nesting         int // open brackets and prefix operators
	brackets        int
	failed          bool // the current statement has a mistake
	diagnostics     []diag.Diagnostic
}

// Parse reads a program. It always returns a file, and one diagnostic for each faulty statement.
func Parse(text string) (*File, []diag.Diagnostic) { return ParseFrom(text, 0) }

// ParseFrom is Parse for the statements from an offset on, at which a line starts.
func ParseFrom(text string, offset int) (*File, []diag.Diagnostic) {
	file := &File{Text: text}
	if len(text) > MaxSourceBytes {
		return file, []diag.Diagnostic{tooLarge()}
	}
	s := scan(text, offset)
	pairBrackets(s.tokens)
	file.Comments = s.comments
	p := &parser{tokens: s.tokens}
	for p.pos < len(p.tokens) {
		file.Stmts = append(file.Stmts, p.statement())
	}
	return file, p.diagnostics
}

// ParseExpr reads a text that is one expression, which may span lines.
func ParseExpr(text string) (Expr, []diag.Diagnostic) {
	if len(text) > MaxSourceBytes {
		return &BadExpr{}, []diag.Diagnostic{tooLarge()}
	}
	p := &parser{tokens: scan(text, 0).tokens, brackets: 1}
	p.enter(len(p.tokens))
	value := p.finish(p.expressions())
	return value, p.diagnostics
}

// enter confines the parser to the tokens from the current one up to end.
func (p *parser) enter(end int) {
	p.start, p.end = p.pos, end
	if end > 0 {
		offset := p.tokens[max(end-1, p.start)].Span.End
		p.atEnd.Span = diag.Span{Start: offset, End: offset}
	}
	p.seek(p.pos)
}

func (p *parser) seek(pos int) {
	p.pos = min(pos, p.end)
	p.token = p.peek(0)
}

func (p *parser) peek(n int) *Token {
	if p.pos+n < p.end {
		return &p.tokens[p.pos+n]
	}
	return &p.atEnd
}

// next returns the current token and moves past it.
func (p *parser) next() *Token {
	token := p.token
	p.seek(p.pos + 1)
	return token
}

// accept moves past the given operator or keyword, if it comes next.
func (p *parser) accept(text string) bool {
	found := p.token.is(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(Quote(text))
	}
}

func (p *parser) expectEnd() {
	if p.token.Kind != endToken {
		p.unexpected("the end of the statement")
	}
}

// from returns the span from an offset to the last token read.
func (p *parser) from(start int) At {
	if p.pos == 0 {
		return At{}
	}
	return At{Start: start, End: max(start, p.tokens[p.pos-1].Span.End)}
}

// statement = (import | del | assignment) [";"]
func (p *parser) statement() Stmt {
	first := &p.tokens[p.pos]
	// An indented line after a faulty one is part of the same mistake.
	p.failed = p.failed && first.indented
	p.enter(statementEnd(p.tokens, p.pos))
	if first.indented {
		p.report(first.Span, mistake(diag.Textf("found an indented line, wanted a statement at the margin"),
			"remove the indentation, or put a statement of several lines in parentheses"))
	}
	var stmt Stmt
	switch {
	case p.pos == p.end:
		p.report(first.Span, mistake(diag.Textf(`found ";", wanted a statement`), ""))
		stmt = &BadStmt{At: At(first.Span)}
	case first.is("import"), first.is("from"):
		stmt = p.importStatement()
	case first.is("del"):
		stmt = p.del()
	case p.atForeignStatement():
		stmt = p.skipForeignStatement()
	default:
		stmt = p.assignment()
	}
	if p.pos < len(p.tokens) && p.tokens[p.pos].is(";") {
		p.pos++
	}
	return stmt
}

// import = "import" names | "from" dotted "import" ("*" | names | "(" names ")")
// names  = dotted ["as" name] {"," dotted ["as" name]} [","]
func (p *parser) importStatement() Stmt {
	start, stmt := p.token.Span.Start, &Import{}
	if p.accept("from") {
		stmt.From = p.dottedName()
	}
	p.expect("import")
	importName := func() {
		imported := ImportName{Name: p.dottedName()}
		if p.accept("as") {
			imported.As = p.name()
		}
		stmt.Names = append(stmt.Names, imported)
	}
	switch {
	case stmt.From != nil && p.token.is("*"):
		stmt.Names = []ImportName{{Name: p.next().name()}}
	case stmt.From != nil && p.token.is("("):
		p.bracketed(")", importName)
	default:
		for importName(); p.accept(","); {
			importName()
		}
	}
	p.expectEnd()
	if stmt.At = p.from(start); !p.failed {
		return stmt
	}
	bad := &BadStmt{At: stmt.At}
	for _, imported := range stmt.Names {
		if imported.As == nil {
			imported.As = imported.Name
		}
		if IsIdentifier(imported.As.Name) {
			bad.Defines = append(bad.Defines, imported.As)
		}
	}
	return bad
}

// dotted = name {"." name}
func (p *parser) dottedName() *Name {
	first := p.name()
	parts := []string{first.Name}
	for p.accept(".") {
		parts = append(parts, p.name().Name)
	}
	return &Name{p.from(first.Start), strings.Join(parts, ".")}
}

func (p *parser) name() *Name {
	if p.token.Kind == NameToken {
		return p.next().name()
	}
	missing := &Name{At: At(p.token.Span)}
	if p.token.Kind == KeywordToken {
		p.fail(p.token.Span, mistake(diag.Textf("found the reserved word %q, wanted a name", p.token.Text), ""))
	} else {
		p.unexpected("a name")
	}
	return missing
}

// del = "del" name {"," name} [","]
func (p *parser) del() Stmt {
	start := p.next().Span.Start
	names := []*Name{p.name()}
	for p.accept(",") && p.token.Kind != endToken {
		names = append(names, p.name())
	}
	if p.token.is("[") {
		p.fail(p.token.Span, outsideDialect(`"del" of a column`, `write frame.drop("name")`))
	}
	if p.expectEnd(); p.failed {
		return &BadStmt{At: p.from(start)}
	}
	return &Del{p.from(start), names}
}

// assignment = [expressions [":" expression] "="] expressions | augmented
func (p *parser) assignment() Stmt {
	start := p.token.Span.Start
	target := p.expressions()
	if _, named := target.(*Name); named && p.accept(":") {
		if p.expression(); !p.token.is("=") {
			p.unexpected(`"="`)
		}
	}
	if operator, ok := strings.CutSuffix(p.token.Text, "="); ok && p.token.Kind == OperatorToken && arithmeticPrecedence(operator) > 0 {
		if name, named := target.(*Name); named {
			return p.augmented(name, operator)
		}
		p.fail(p.token.Span, outsideDialect(Quote(p.token.Text)+" on anything but a name", `to change a column write df = df.with_columns(ff.col("a") `+operator+" 1)"))
	}
	if !p.accept("=") {
		value := p.finish(target)
		return &ExprStmt{p.from(start), value}
	}
	value := p.expressions()
	if _, named := value.(*Name); named && p.token.is("=") {
		p.fail(p.token.Span, outsideDialect(`a second "=" in one statement`, `assign one name at a time, or compare with "=="`))
		return &BadStmt{p.from(start), boundNames(p.tokens[p.start:p.end])}
	}
	value = p.finish(value)
	if p.tooDeep(target) {
		return &BadStmt{At: p.from(start)}
	}
	return &Assign{At: p.from(start), Target: target, Value: value}
}

// augmented = name operator "=" expressions
func (p *parser) augmented(target *Name, operator string) Stmt {
	sign := p.next().Span
	right := p.finish(p.expressions())
	at := p.from(target.Start)
	switch right.(type) {
	case *BadExpr:
		return &Assign{At: at, Target: target, Value: right}
	case *Binary, *Unary: // so that the tree prints as it is meant
		right = &Paren{At(right.Span()), right}
	}
	return &Assign{At: at, Target: target, Value: &Binary{at, operator, sign, new(*target), right}, Augmented: true}
}

// finish ends a statement whose last part is value, and wraps that if anything went wrong.
func (p *parser) finish(value Expr) Expr {
	p.expectEnd()
	if p.tooDeep(value) {
		return &BadExpr{At: p.from(value.Span().Start)}
	}
	if p.failed {
		return &BadExpr{At: p.from(value.Span().Start), Partial: value}
	}
	return value
}

func (p *parser) tooDeep(value Expr) bool {
	if p.end-p.start < MaxDepth || !TooDeep(value) {
		return false
	}
	p.report(p.tokens[p.start].Span, chainedTooLong())
	return true
}
