package ops

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
)

// Polars' classes cover all of Unicode, and DuckDB's only ASCII.
const (
	wordClass  = `\pL\pM\p{Nd}\p{Nl}\p{Pc}`
	spaceClass = `\s\x0b\x{85}\pZ`
)

var unicodeClasses = map[byte]string{'w': wordClass, 'd': `\p{Nd}`, 's': spaceClass}

// translatePattern rewrites a regular expression from Polars' syntax to DuckDB's.
func translatePattern(pattern string) string {
	var out strings.Builder
	inClass := false
	for i := 0; i < len(pattern); i++ {
		rest := pattern[i:]
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			out.WriteString(translateEscape(rest[1], inClass))
			i++
		case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			end := strings.Index(rest, ":]") + 2
			out.WriteString(rest[:end])
			i += end - 1
		case !inClass && strings.HasPrefix(rest, "(?<"):
			out.WriteString("(?P<")
			i += 2
		default:
			inClass = rest[0] == '[' || (inClass && rest[0] != ']')
			out.WriteByte(rest[0])
		}
	}
	return out.String()
}

func translateEscape(letter byte, inClass bool) string {
	if class, ok := unicodeClasses[letter]; ok {
		if inClass {
			return class
		}
		return "[" + class + "]"
	}
	if class, ok := unicodeClasses[letter+'a'-'A']; ok && !inClass {
		return "[^" + class + "]"
	}
	if letter == 'D' {
		return `\P{Nd}`
	}
	return string([]byte{'\\', letter})
}

func patternFault(err error) string {
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return string(fault.Code)
	}
	return err.Error()
}

// maxGroup is the last group that DuckDB's replacements can refer to.
const maxGroup = 9

// translateReplacement rewrites $1, ${name} and $$ as DuckDB spells them.
// It reports false for a group past maxGroup.
func translateReplacement(replacement string, pattern *regexp.Regexp) (string, bool) {
	// Go expands references as Polars does, so let it, over a "match" whose groups read \0, \1...
	var groups strings.Builder
	var bounds []int
	for group := range pattern.NumSubexp() + 1 {
		bounds = append(bounds, groups.Len())
		if group <= maxGroup {
			groups.WriteString(`\` + strconv.Itoa(group))
		} else {
			groups.WriteByte(0)
		}
		bounds = append(bounds, groups.Len())
	}
	expanded := string(pattern.ExpandString(nil, strings.ReplaceAll(replacement, `\`, `\\`), groups.String(), bounds))
	return expanded, !strings.Contains(expanded, "\x00")
}

// lazyPattern compiles a pattern of our own when it is first used, which keeps that out of the browser's start-up.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
