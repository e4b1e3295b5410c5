package syntax

import (
	"errors"
	"strconv"
	"strings"

	"headrace/shared/diag"
)

// smallestInteger is read with its sign, since its magnitude alone is out of range.
const smallestInteger = "-9223372036854775808"

// number reads the value of a number token. Go spells numbers as Python does,
// but for leading zeros and hexadecimal floats.
func (p *parser) number(at At, text string) Expr {
	var value any
	var err error
	hint := ""
	switch prefixed := len(text) > 1 && text[0] == '0' && strings.ContainsAny(text[1:2], "xXoObB"); {
	case !prefixed && strings.ContainsAny(text, ".eE"):
		if value, err = strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrRange) {
			err = nil // infinity, as in Python
		}
	case !prefixed && text[0] == '0' && strings.Trim(text, "0_") != "":
		err, hint = strconv.ErrSyntax, "drop the leading zeros, or put a code in quotes"
	default:
		if value, err = strconv.ParseInt(text, 0, 64); errors.Is(err, strconv.ErrRange) {
			hint = "a whole number must fit in 64 bits; add .0 to make it a float"
		}
	}
	if err != nil {
		p.report(at.Span(), mistake(diag.Textf("found %s, which cannot be read as a number", diag.Data(text)), hint))
		return &BadExpr{At: at}
	}
	return &Literal{at, value}
}

// strings = {string | fstring}
// fstring = start {string | "{" expression [style] "}"} end
func (p *parser) strings() Expr {
	start := p.token.Span.Start
	var parts []Expr
	inFormat, hasFormat := false, false
	for {
		switch kind := p.token.Kind; {
		case kind == StringToken:
			parts = append(parts, p.adjacentStrings())
		case kind == FormatStartToken, kind == FormatEndToken && inFormat:
			inFormat, hasFormat = p.next().Kind == FormatStartToken, true
		case inFormat && p.token.is("{"):
			part := p.nested(p.next(), orLevel)
			if p.token.Kind == StyleToken {
				style := p.next().Text
				part = &Styled{p.from(part.Span().Start), part, style}
			}
			parts = append(parts, part)
			p.expect("}")
		case inFormat:
			p.unexpected("the end of the f-string")
			inFormat = false
		case hasFormat:
			return &Format{p.from(start), parts}
		default:
			return parts[0]
		}
	}
}

func (p *parser) adjacentStrings() *Literal {
	first := p.next()
	if p.token.Kind != StringToken {
		return &Literal{At(first.Span), first.Text}
	}
	values := []string{first.Text}
	for p.token.Kind == StringToken {
		values = append(values, p.next().Text)
	}
	return &Literal{p.from(first.Span.Start), strings.Join(values, "")}
}
