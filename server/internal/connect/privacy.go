package connect

import (
	"slices"
	"strings"
	"unicode"

	"headrace/shared/types"
)

// headerWords are words that column names often hold and cells seldom are.
var headerWords = strings.Fields(`account address age amount answer author brand category city class client code color
	colour column comment company contact count country currency customer date day department desc description email
	employee field first gender group id item key kind label language last level location manager message month name
	note notes number order owner parent phone price product quantity question region role segment sku source state
	status street subject surname tag tags target team term text time title total type unit url user value word year zip`)

// mayBeData reports whether a row that serves as a header could as well hold cell values,
// which no model may see. In doubt it does. moved says that the real header may have been passed over.
func mayBeData(header row, below []row, moved bool) bool {
	if matchesValues(header, below) {
		return true
	}
	if namesValues(header, below) && !moved && !lacksValue(header, below) {
		return false
	}
	// Otherwise most of the row has to prove that it is a header.
	evidence := 0
	for i, c := range header.cells {
		if isWord(c) && resemblesCells(c.text, below, i) {
			return true
		}
		if header.filled() == 1 && strings.Contains(strings.TrimSpace(c.text), " ") && !holdsValues(below, i) {
			continue // "Baker Street" alone proves nothing
		}
		if hasHeaderWord(c.text) || isWord(c) && (differsInCase(c.text, below, i) || holdsValues(below, i)) || isValue(c) && holdsValues(below, i) {
			evidence++
		}
	}
	return evidence*2 <= header.filled()
}

// standIns are what people type where a number or a date is not known yet.
var standIns = strings.Fields("pending unknown tbd tba tbc missing open never later soon yes no unset undefined")

// lacksValue reports whether every word above a column of values could be a cell that lacks its value.
func lacksValue(header row, below []row) bool {
	for i, c := range header.cells {
		if isWord(c) && holdsValues(below, i) && !slices.Contains(standIns, strings.ToLower(strings.TrimSpace(c.text))) {
			return false
		}
	}
	return true
}

// resemblesCells reports whether name occurs in its column, or has digits as most of the words there do.
func resemblesCells(name string, below []row, column int) bool {
	name = strings.TrimSpace(name)
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	coded := count(below, func(r row) bool { return isWord(r.at(column)) && hasDigit(r.at(column).text) })
	return hasDigit(name) && coded*2 > len(below) ||
		slices.ContainsFunc(below, func(r row) bool { return strings.TrimSpace(r.at(column).text) == name })
}

// hasHeaderWord reports whether name is a few words that start or end with a usual one.
func hasHeaderWord(name string) bool {
	words := strings.FieldsFunc(types.Spaced(name), func(r rune) bool { return r == ' ' || r == '_' })
	return len(words) > 0 && len(words) <= 3 &&
		(slices.Contains(headerWords, words[0]) || slices.Contains(headerWords, words[len(words)-1]))
}

// differsInCase reports whether name is an identifier in small letters above cells of which none is.
func differsInCase(name string, below []row, column int) bool {
	isIdentifier := func(text string) bool {
		return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) && r != '_' })
	}
	return len(below) > 0 && isIdentifier(name) && !slices.ContainsFunc(below, func(r row) bool { return isIdentifier(r.at(column).text) })
}

// looksPersonal reports whether a name is written like an address or a long number, wherever it stands.
func looksPersonal(name string) bool {
	const mostDigits = 4 // as in a year
	return strings.Contains(strings.TrimPrefix(name, "@"), "@") || strings.Contains(name, "://") ||
		count([]rune(name), unicode.IsDigit) > mostDigits
}
