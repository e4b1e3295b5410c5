package syntax

import (
	"strings"

	"headrace/shared/clip"
	"headrace/shared/diag"
)

// maxReports keeps a file that is not a program at all from yielding a report per line.
const maxReports = 100

func problem(code string, message diag.Text, hint string) diag.Diagnostic {
	d := diag.Diagnostic{Code: code, Severity: diag.Error, Message: message}
	if hint != "" {
		d.Hint = diag.Textf(hint)
	}
	return d
}

func mistake(message diag.Text, hint string) diag.Diagnostic { return problem("syntax", message, hint) }

func outsideDialect(construct, hint string) diag.Diagnostic {
	return problem("not-in-dialect", diag.Textf("%s is not part of FlowFrame", construct), hint)
}

func tooLarge() diag.Diagnostic {
	return problem("too-large", diag.Textf("the program is larger than 1 MB"), "keep data in a file, and read it from there")
}

func nestedTooDeeply() diag.Diagnostic {
	return problem("too-deep", diag.Textf("this is nested more than %s deep", MaxNesting), "give the inner parts names of their own")
}

func chainedTooLong() diag.Diagnostic {
	return problem("too-deep", diag.Textf("this chain of operations is more than %s levels deep", MaxDepth), "split it into several statements")
}

// refusal explains a keyword that is outside the dialect.
func refusal(keyword string) diag.Diagnostic {
	hint := "a pipeline is a list of assignments, such as paid = orders.filter(...)"
	switch keyword {
	case "def", "class", "return", "@":
		hint = `write the steps out; to reuse an expression, name it: total = ff.col("quantity") * ff.col("price")`
	case "lambda":
		hint = `write an expression, such as ff.col("price") * 2`
	case "for", "while", "break", "continue":
		hint = `write the items out, or treat several columns at once: ff.col("a", "b").fill_null(0)`
	case "if", "elif", "else", "match":
		hint = "choose values with ff.when(condition).then(a).otherwise(b), and rows with filter(condition)"
	case "with":
		hint = `readers take a path, as in ff.read_csv("orders.csv")`
	}
	return outsideDialect(Quote(keyword), hint)
}

// pythonSpelling gives the operator meant by one from another language, or by a slip.
func pythonSpelling(operator string) string {
	switch operator {
	case "=", "===":
		return "=="
	case "<>", "!==":
		return "!="
	case "=>":
		return ">="
	case "&&":
		return "&"
	case "||":
		return "|"
	case "!":
		return "~"
	}
	return ""
}

// report records the first mistake of a statement; later ones mostly follow from it.
func (p *parser) report(span diag.Span, d diag.Diagnostic) {
	if !p.failed && len(p.diagnostics) < maxReports {
		d.Span = span
		p.diagnostics = append(p.diagnostics, d)
	}
	p.failed = true
}

// fail reports a mistake and gives up on the rest of the statement. Every rule
// then sees the end of its input, and returns what it has read.
func (p *parser) fail(span diag.Span, d diag.Diagnostic) {
	p.report(span, d)
	p.seek(p.end)
}

// unexpected fails at the current token, which is not the wanted one.
func (p *parser) unexpected(wanted string) {
	// A missing quote turns the rest of the line inside out, so it is the likelier cause.
	for i := p.pos; i < p.end && (i == p.pos || !p.tokens[i].startsLine); i++ {
		if bad := &p.tokens[i]; bad.Kind == BadToken {
			p.fail(bad.Span, *bad.problem)
			return
		}
	}
	token := p.token
	d := mistake(diag.Textf("found %s, wanted %s", p.describeToken(), wanted), "")
	switch meant := pythonSpelling(token.Text); {
	case token.is("for"), token.is("async"):
		d = outsideDialect(`a comprehension ("for")`, refusal("for").Hint.String())
	case token.is("if"):
		d = outsideDialect(`a conditional expression ("if")`, refusal("if").Hint.String())
	case token.is("lambda"), token.is("await"), token.is("yield"):
		d = refusal(token.Text)
	case token.is(":="):
		d = outsideDialect(`":="`, "assign the value in a statement of its own")
	case token.Kind == OperatorToken && meant != "":
		d.Hint = diag.Textf("did you mean %q?", meant)
		if meant == "&" || meant == "|" {
			d.Hint = diag.Textf("write %q, with each condition in parentheses: (a > 1) %s (b < 2)", meant, meant)
		} else {
			d.Fixes = []diag.Fix{{Title: diag.Textf("Write %q", meant), Edits: []diag.Edit{{Span: token.Span, Text: meant}}}}
		}
	case token.closes() && p.nesting == 0:
		d.Hint = diag.Textf("no bracket is open here")
	case token.is("//") && p.pos == p.start:
		d.Hint = diag.Textf(`a comment begins with "#"`)
	case token.Kind != endToken && token.Kind != OperatorToken && strings.HasPrefix(wanted, `","`):
		d.Hint = diag.Textf("is a comma missing before it?")
		if token.startsLine { // the line to mend is the one before
			token = &p.tokens[p.pos-1]
			d.Message = diag.Textf("the next line starts with %s, wanted %s before it", p.describeToken(), wanted)
			d.Hint = diag.Textf("is a comma missing at the end of this line?")
		}
	}
	p.fail(token.Span, d)
}

// describeToken names the current token. A literal may be a cell of an inline
// table, and so may a word after a string, where a quote has gone astray.
func (p *parser) describeToken() diag.Text {
	const longestShown = 40
	shown := clip.Runes(p.token.Text, longestShown)
	switch kind := p.token.Kind; {
	case kind == endToken:
		return diag.Textf("the end of the line")
	case kind == FormatStartToken, kind == FormatEndToken, kind == StyleToken:
		return diag.Textf("an f-string")
	case kind == StringToken:
		return diag.Textf("the string %q", diag.Data(shown))
	case kind == NumberToken:
		return diag.Textf("the number %s", diag.Data(shown))
	case kind == NameToken && p.pos > p.start && p.tokens[p.pos-1].Kind == StringToken:
		return diag.Textf("%q", diag.Data(shown))
	}
	return diag.Textf("%q", shown)
}
