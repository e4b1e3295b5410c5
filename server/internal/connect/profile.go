package connect

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// readings is a set of ways to read a cell: each number style, a boolean, a time of day, and each date format.
type readings uint64

const (
	numberReadings readings = 1<<len(numberStyles) - 1
	booleanReading readings = 1 << len(numberStyles)
	clockReading   readings = booleanReading << 1
	firstDate               = len(numberStyles) + 2
	isoReading     readings = 1 << firstDate
	allReadings             = ^readings(0)
	dateReadings            = allReadings &^ (isoReading - 1)
)

func (r readings) has(bit int) bool { return r&(1<<bit) != 0 }

func (r readings) first() int { return bits.TrailingZeros64(uint64(r)) }

// traits is what one cell, or all those of a column, can be read as.
type traits struct {
	valid      readings
	fractional readings // the number styles under which there is a fraction
	digits     int      // the most that a whole number has, as far as it matters for its type
	timed      bool
	zoned      bool
	naive      bool
	respelled  bool // the engine could not read it as it is
}

// Whole numbers of these lengths need more than an Int64 and an Int128.
const (
	beyondInt64  = 20
	beyondInt128 = 39
)

// readingsOf tries the possible readings of a text. A cell is of one family, so the first that fits ends the search.
func readingsOf(text string, possible readings, dates []dateFormat, lenient bool) traits {
	var t traits
	if text == "" {
		return t
	}
	if possible&numberReadings != 0 {
		t.addNumbers(text, possible, lenient)
	}
	switch {
	case t.valid != 0 && !(possible&dateReadings != 0 && slices.ContainsFunc(dates, func(f dateFormat) bool { return f.allDigits })):
	case possible&booleanReading != 0 && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		t.valid = booleanReading
	case len(text) > len("Wednesday, 30 September 2026 10:00:00.000000000 +00:00") || !strings.ContainsFunc(text, unicode.IsDigit):
	case possible&clockReading != 0 && strings.IndexByte(text, ':') == 2:
		if _, ok := readClock(text); ok {
			t.valid, t.respelled = clockReading, true
		}
	default:
		t.addDates(text, possible, dates)
	}
	return t
}

func (t *traits) addNumbers(text string, possible readings, lenient bool) {
	const stylesPerMark = len(numberStyles) / 2
	for i := 0; i < len(numberStyles); i++ {
		if !possible.has(i) {
			continue
		}
		plain, form := numberStyles[i].read(text, lenient)
		if form == notNumber {
			continue
		}
		// What needs no mark for thousands reads alike under each, and a whole number under every style.
		alike := readings(1) << i
		if numberStyles[i].thousands == "" {
			alike, i = (1<<stylesPerMark-1)<<i, i+stylesPerMark-1
			if form == whole {
				alike, i = numberReadings, len(numberStyles)
			}
		}
		t.valid |= alike
		t.respelled = t.respelled || !isASCII(text)
		if form == fractional {
			t.fractional |= alike
		} else if len(plain) >= beyondInt64-1 {
			if _, err := strconv.ParseInt(plain, 10, 64); err != nil {
				t.digits = max(beyondInt64, len(strings.TrimPrefix(plain, "-")))
			}
		}
	}
}

func (t *traits) addDates(text string, possible readings, dates []dateFormat) {
	for i, format := range dates {
		if !possible.has(firstDate + i) {
			continue
		}
		if m, ok := format.read(text); ok {
			t.valid |= 1 << (firstDate + i)
			t.timed, t.zoned, t.naive = m.timed, m.zoned, !m.zoned
			t.respelled = t.respelled || i > 0 || !isPlainMoment(text, m)
			if i == 0 {
				t.valid = dateReadings // any column of dates may hold ISO ones
				return
			}
		}
	}
}

// mostOddValues is how many distinct values a column may have that fit none of its readings
// before it is plainly text, and no longer worth a closer look.
const mostOddValues = 5

// profile gathers what a column's cells have in common.
type profile struct {
	traits
	lenient      bool // its type is given, so codes such as 00042 count as numbers
	isText       bool
	hasEmptyText bool

	values  int // cells that fit the readings
	natives int // those of them that the file stores as values
	filled  int
	example string      // the first value
	varies  bool        // in length
	needs   amountStyle // what the arguments would have to allow for the values to be numbers

	odd      []string // the distinct values that fit none of the readings
	oddCount int
	firstOdd place
}

// add takes in a cell that is not null.
func (p *profile) add(c cell, at place, dates []dateFormat, amounts amountStyle) {
	p.filled++
	p.hasEmptyText = p.hasEmptyText || c.text == ""
	if p.isText {
		return
	}
	text := strings.TrimSpace(c.text)
	if text == "" {
		p.respelled = true
		return
	}
	if slices.Contains(p.odd, c.text) {
		p.oddCount++
		return
	}
	t := p.read(c, text, dates, amounts)
	if t.valid&p.valid == 0 {
		p.addOdd(c.text, at)
		return
	}
	if p.values++; p.values == 1 {
		p.example = text
	}
	p.varies = p.varies || len(text) != len(p.example)
	p.valid &= t.valid
	p.fractional |= t.fractional
	p.digits = max(p.digits, t.digits)
	p.timed, p.zoned, p.naive = p.timed || t.timed, p.zoned || t.zoned, p.naive || t.naive
	p.respelled = p.respelled || t.respelled || len(text) != len(c.text)
}

func (p *profile) read(c cell, text string, dates []dateFormat, amounts amountStyle) traits {
	if c.kind == native {
		p.natives++
		t := readingsOf(text, allReadings, dates, true)
		if t.valid.has(0) { // it is a number however those in text are written
			t.valid, t.fractional = numberReadings, numberReadings*(t.fractional&1)
		}
		return t
	}
	t := readingsOf(text, p.valid, dates, p.lenient)
	if t.valid != 0 || p.valid&numberReadings == 0 {
		return t
	}
	var needs amountStyle
	if sign := currencyIn(text); sign != "" && !slices.Contains(amounts.currency, sign) {
		needs.currency = []string{sign}
		amounts.currency = slices.Concat(amounts.currency, needs.currency)
	}
	if !amounts.accounting && isAccountingNegative(amounts.withoutCurrency(text)) {
		needs.accounting, amounts.accounting = true, true
	}
	if t = readingsOf(amounts.bare(text), p.valid&numberReadings, nil, p.lenient); t.valid != 0 {
		p.needs = amountStyle{union(p.needs.currency, needs.currency), p.needs.accounting || needs.accounting}
	}
	t.respelled = true
	return t
}

func (p *profile) addOdd(text string, at place) {
	if p.oddCount++; p.oddCount == 1 {
		p.firstOdd = at
	}
	p.odd = append(p.odd, text)
	p.isText = len(p.odd) > mostOddValues
}

// isUniform reports whether every value fits the column's readings.
func (p *profile) isUniform() bool {
	return !p.isText && p.values > 0 && p.oddCount == 0 && p.needs.currency == nil && !p.needs.accounting
}

// missingMarks are the usual ways to write that there is no value, in small letters.
var missingMarks = []string{
	"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "missing", `\n`, "-", "--", "–", "—", "?", ".",
	"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!",
}

func isMissingMark(text string) bool {
	return slices.Contains(missingMarks, strings.ToLower(strings.TrimSpace(text)))
}
