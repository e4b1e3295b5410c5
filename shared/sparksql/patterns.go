package sparksql

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"

	"headrace/shared/ops"
)

// searchTemplates replace templates whose second argument is a pattern. They get that and the last.
var searchTemplates = map[string]func(pattern, last term) string{
	`CASE WHEN regexp_matches({0}, {1}) THEN regexp_extract({0}, '\A((?s:.*?))(?:' || {1} || ')', 1) END`: func(pattern, _ term) string {
		return fill("if(rlike({0}, $0), regexp_extract({0}, $0, 1), NULL)", "", Quote(`\A((?s:.*?))`+javaGroup(pattern)))
	},
	// Spark gives a group that took no part as empty. A reference back to such a group never matches.
	"coalesce(nullif(regexp_extract({0}, {1}, {2}), ''), regexp_extract_all({0}, {1}, {2})[1])": func(pattern, group term) string {
		java := javaPattern(pattern)
		tookPart := java
		if group.value != int64(0) {
			tookPart = fmt.Sprintf(`\A(?>(?s:.*?)%s)\%d`, javaGroup(pattern), group.value)
		}
		return fill("coalesce(nullif(regexp_extract({0}, $0, {2}), ''), if(rlike({0}, $1), '', NULL))", "", Quote(java), Quote(tookPart))
	},
}

func fixedText(constant term, what string) string {
	text, fixed := constant.value.(string)
	if !fixed {
		panic(unmatched(what + " that is computed"))
	}
	return text
}

// patternPart matches the next part of a pattern that may need rewriting, or else one character.
var patternPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:\\[pP]\{\^?\w+\}|\\x\{\w+\}|\\.|\[:\^?[a-z]+:\]|\[\^?\]?|\(\?P?<\w+>|\(\?[a-zA-Z]+|.)`)
})

var posixClasses = map[string]string{
	"alnum": "Alnum", "alpha": "Alpha", "ascii": "ASCII", "blank": "Blank", "cntrl": "Cntrl", "digit": "Digit", "graph": "Graph",
	"lower": "Lower", "print": "Print", "punct": "Punct", "space": "Space", "upper": "Upper", "xdigit": "XDigit",
}

// javaPattern rewrites a pattern from RE2's syntax. Its flags make only \n end a line, and fold case beyond ASCII.
func javaPattern(pattern term) string {
	var out strings.Builder
	inClass := false
	for rest := fixedText(pattern, "a pattern"); rest != ""; {
		part := patternPart().FindString(rest)
		if inClass && part[0] != '\\' && !strings.HasSuffix(part, ":]") {
			part = string([]rune(part)[:1])
		}
		rest = rest[len(part):]
		switch {
		case strings.HasPrefix(part, `\p{`) || strings.HasPrefix(part, `\P{`):
			part = part[:3] + "Is" + part[3:]
		case inClass && posixClasses[strings.Trim(part, "[:]")] != "":
			part = `\p{` + posixClasses[strings.Trim(part, "[:]")] + "}"
		case strings.HasSuffix(part, ":]"), part == `\Q`, strings.HasPrefix(part, "(?") && !strings.HasSuffix(part, ">") && strings.ContainsAny(part, "mU"):
			panic(unmatched("patterns with " + part))
		case part == `\v`:
			part = `\x0b`
		case inClass && (part == "[" || part == "&"):
			part = `\` + part
		case inClass:
			inClass = part != "]"
		case part[0] == '[':
			part, inClass = strings.Replace(part, "]", `\]`, 1), true
		case part == "$":
			part = `\z`
		case strings.HasSuffix(part, ">") && part[0] == '(':
			part = "("
		}
		out.WriteString(part)
	}
	return "(?du)" + out.String()
}

// javaGroup is javaPattern as a part of a larger one. Alone it is left bare, so that Java can skip ahead to a fixed start.
func javaGroup(pattern term) string { return "(?:" + javaPattern(pattern) + ")" }

// everyMatch is javaPattern for finding all matches. Java, unlike Polars, takes an empty one right after another.
func everyMatch(pattern term) string {
	if tree, err := syntax.Parse(fixedText(pattern, "a pattern"), syntax.Perl); err != nil || ops.CanMatchNothing(tree) {
		panic(unmatched("a search for all matches of a pattern that can match nothing"))
	}
	return javaPattern(pattern)
}

func extractMatch(args []term) string {
	group := append(args, term{sql: "0"})[2]
	return "regexp_extract(" + args[0].sql + ", " + Quote(javaPattern(args[1])) + ", " + group.sql + ")"
}

func extractMatches(args []term) string {
	if len(args) > 2 {
		panic(unmatched(""))
	}
	return "regexp_extract_all(" + args[0].sql + ", " + Quote(everyMatch(args[1])) + ", 0)"
}

// replaceMatches replaces the first match, or with the flag g all. Spark always replaces all,
// so for the first the pattern starts at the text's start, and has two more groups before its own.
func replaceMatches(args []term) string {
	var pattern string
	var out strings.Builder
	added := 0
	if len(args) > 3 && args[3].value == "g" {
		pattern = everyMatch(args[1])
	} else {
		pattern, added = `\A((?s:.*?))(`+javaPattern(args[1])+")", 2
		out.WriteString("$1")
	}
	escaped := false
	for _, r := range fixedText(args[2], "a replacement") {
		switch isDigit := r >= '0' && r <= '9'; {
		case escaped && isDigit:
			out.WriteString("$" + strconv.Itoa(int(r-'0')+added))
		case r == '\\' && !escaped:
		case r == '\\' || r == '$' || isDigit: // a digit could run on from a group's number
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
		escaped = r == '\\' && !escaped
	}
	return "regexp_replace(" + args[0].sql + ", " + Quote(pattern) + ", " + Quote(out.String()) + ")"
}
