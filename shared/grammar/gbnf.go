package grammar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// pattern is a GBNF expression.
type pattern string

const (
	never   pattern = "" // matches nothing, and so does whatever needs it
	nothing pattern = `""`
)

// rules names patterns. Equal patterns share a rule, so frames that are alike cost little.
type rules struct {
	names   map[pattern]pattern
	bodies  []pattern
	anyName pattern
}

func (r *rules) name(body pattern) pattern {
	if r.names[body] == "" {
		r.names[body] = pattern("n" + strconv.FormatInt(int64(len(r.bodies)), 36))
		r.bodies = append(r.bodies, body)
	}
	return r.names[body]
}

// short gives a name to a pattern that is longer than one.
func (r *rules) short(p pattern) pattern {
	if !strings.Contains(string(p), " ") {
		return p
	}
	return r.name(p)
}

// either matches any one of the options.
func (r *rules) either(options ...pattern) pattern {
	var kept []string
	for _, option := range options {
		if option != never && !slices.Contains(kept, string(option)) {
			kept = append(kept, string(option))
		}
	}
	if len(kept) < 2 {
		return pattern(strings.Join(kept, ""))
	}
	return r.name(pattern(strings.Join(kept, " | ")))
}

func (r *rules) oneOf(texts ...string) pattern {
	return r.either(each(texts, lit)...)
}

// upTo matches p at most n times. Every repetition has a bound, or a small model would loop in it.
func (r *rules) upTo(n int, p pattern) pattern {
	if p == never || p == nothing {
		return nothing
	}
	return pattern(fmt.Sprintf("%s{0,%d}", r.name(p), n))
}

func (r *rules) maybe(p pattern) pattern { return r.upTo(1, p) }

// list matches one to n items with commas between them.
func (r *rules) list(n int, item pattern) pattern {
	return seq(item, r.upTo(n-1, seq(comma, item)))
}

func (r *rules) bracketed(n int, item pattern) pattern {
	return seq(lit("["), r.list(n, item), lit("]"))
}

// text returns the grammar, with only the rules that root reaches.
func (r *rules) text(root pattern) string {
	var out strings.Builder
	out.WriteString("root ::= " + string(root) + "\n")
	// A rule refers only to earlier ones.
	reached := map[string]bool{}
	note := func(body pattern) {
		for _, word := range strings.FieldsFunc(string(body), func(r rune) bool { return r == ' ' || r == '{' }) {
			reached[word] = true
		}
	}
	note(root)
	for _, body := range slices.Backward(r.bodies) {
		if name := r.names[body]; reached[string(name)] {
			note(body)
			out.WriteString(string(name) + " ::= " + string(body) + "\n")
		}
	}
	return out.String()
}

var comma, dot = lit(", "), lit(".")

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

func lit(text string) pattern { return pattern(`"` + escapes.Replace(text) + `"`) }

func seq(parts ...pattern) pattern {
	var kept []string
	for _, part := range parts {
		if part == never {
			return never
		}
		if part != nothing {
			kept = append(kept, string(part))
		}
	}
	if kept == nil {
		return nothing
	}
	return pattern(strings.Join(kept, " "))
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
