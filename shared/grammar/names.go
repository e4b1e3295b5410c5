package grammar

import (
	"slices"
	"strings"
)

// reserved are the words in lower case that cannot name a step or be a keyword argument.
var reserved = strings.Fields(`and as assert async await break class continue def del elif else except ff finally for from
	global if import in is lambda nonlocal not or pass raise return try while with yield`)

// identifier matches a name that is made up for a step or a column.
func (r *rules) identifier() pattern {
	if r.anyName == never {
		r.anyName = r.nameAfter("")
	}
	return r.anyName
}

// nameAfter matches the rest of a name that so far is the start of a reserved word.
func (r *rules) nameAfter(start string) pattern {
	var options []pattern
	var free strings.Builder
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		next := start + string(letter)
		if slices.ContainsFunc(reserved, func(word string) bool { return strings.HasPrefix(word, next) }) {
			options = append(options, seq(lit(string(letter)), r.nameAfter(next)))
		} else {
			free.WriteRune(letter)
		}
	}
	if start != "" {
		free.WriteString("0-9_")
		if !slices.Contains(reserved, start) {
			options = append(options, nothing)
		}
	}
	return r.either(append(options, seq(pattern("["+free.String()+"]"), r.name(`[a-z0-9_]{0,24}`)))...)
}
