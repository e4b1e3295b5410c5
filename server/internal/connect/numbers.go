package connect

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"headrace/shared/plan"
)

// numberStyle is a way to write numbers: a decimal mark, and a mark between thousands or none.
type numberStyle struct{ decimal, thousands string }

var plainNumbers = numberStyle{decimal: "."}

// numberStyles are in order of preference.
var numberStyles = [...]numberStyle{
	plainNumbers, {".", ","}, {".", " "}, {".", "'"},
	{",", ""}, {",", "."}, {",", " "}, {",", "'"},
}

// numberForm is what a text turns out to be under a numberStyle.
type numberForm uint8

const (
	notNumber numberForm = iota
	whole
	fractional
)

var typographicMarks = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")

// read returns text in plain spelling. Codes such as 00042 and +4712 lose something as
// numbers, so they count only if lenient is set.
func (s numberStyle) read(text string, lenient bool) (string, numberForm) {
	if !isASCII(text) {
		text = typographicMarks.Replace(width.Fold.String(text))
	}
	unsigned, plus := strings.CutPrefix(text, "+")
	if !plus {
		unsigned = strings.TrimPrefix(text, "-")
	}
	if unsigned == "inf" || text == "NaN" {
		return text, fractional
	}
	integer := leadingDigits(unsigned)
	rest, grouped := unsigned[integer:], false
	for s.thousands != "" && integer > 0 && integer <= 3 && unsigned[0] != '0' &&
		strings.HasPrefix(rest, s.thousands) && leadingDigits(rest[1:]) == 3 {
		rest, grouped = rest[4:], true
	}
	form, fraction := whole, 0
	if strings.HasPrefix(rest, s.decimal) {
		form, fraction = fractional, leadingDigits(rest[1:])
		rest = rest[1+fraction:]
	}
	if isExponent(rest) {
		form, rest = fractional, ""
	}
	isCode := integer > 1 && unsigned[0] == '0' || plus && form == whole
	if rest != "" || integer+fraction == 0 || isCode && !lenient || s.decimal == "," && form == fractional && integer == 0 {
		return "", notNumber
	}
	if grouped {
		text = strings.ReplaceAll(text, s.thousands, "")
	}
	if s.decimal != "." && form == fractional {
		text = strings.Replace(text, s.decimal, ".", 1)
	}
	return text, form
}

func isExponent(text string) bool {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return false
	}
	digits := text[1:]
	if digits[0] == '+' || digits[0] == '-' {
		digits = digits[1:]
	}
	// A longer exponent is out of range, so 12E3456 is a code.
	return digits != "" && leadingDigits(digits) == len(digits) && (len(digits) < 3 || len(digits) == 3 && digits <= "324")
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}

// currencyWords are the signs that are spelled in letters. Any of Unicode's currency symbols also counts.
var currencyWords = []string{"EUR", "USD", "GBP", "CHF", "NOK", "SEK", "DKK", "PLN", "JPY", "CAD", "AUD", "R$", "kr", "zł", "Kč"}

// currencyIn returns the currency sign that text holds, or "". A percent sign is taken off the same way.
func currencyIn(text string) string {
	for _, word := range currencyWords {
		if strings.Contains(text, word) {
			return word
		}
	}
	for _, r := range text {
		if unicode.Is(unicode.Sc, r) || r == '%' {
			return string(r)
		}
	}
	return ""
}

// amountStyle is what may stand around a number.
type amountStyle struct {
	currency   []string
	accounting bool // negatives are written (5) or 5-
}

func amountStyleOf(source plan.Source) amountStyle {
	return amountStyle{source.Currency, source.Accounting}
}

// bare returns the signed number in an amount.
func (s amountStyle) bare(text string) string {
	if len(s.currency) == 0 && !s.accounting {
		return text
	}
	text = s.withoutCurrency(text)
	if s.accounting && isAccountingNegative(text) {
		return "-" + s.withoutCurrency(strings.TrimPrefix(text[:len(text)-1], "("))
	}
	if unsigned, ok := strings.CutPrefix(text, "-"); ok {
		return "-" + s.withoutCurrency(unsigned)
	}
	return text
}

func (s amountStyle) withoutCurrency(text string) string {
	for _, sign := range s.currency {
		text = strings.TrimSuffix(strings.TrimPrefix(text, sign), sign)
	}
	return strings.TrimSpace(text)
}

func isAccountingNegative(text string) bool {
	return strings.HasSuffix(text, ")") && strings.HasPrefix(text, "(") || strings.HasSuffix(text, "-") && !strings.HasPrefix(text, "(")
}
