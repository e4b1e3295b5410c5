package change

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// label gives every variable a name of its own. As in Python, a plain name means its
// last assignment; earlier ones, and the steps of its chain, are numbered.
func (doc *document) label() {
	names, last := doc.names(), make(map[string]*variable, len(doc.definitions))
	for _, d := range doc.definitions {
		for _, v := range d.vars {
			last[v.name] = v
		}
	}
	for _, d := range doc.definitions {
		for _, v := range d.vars {
			if v.label = v.name; v.name == "" || last[v.name] != v {
				v.label = names.numbered(v.stem())
			}
		}
	}
}

// stem is what a variable's numbered name starts with.
func (v *variable) stem() string {
	switch home := v.definition.home; {
	case v.name != "":
		return v.name
	case home != nil && len(home.vars) > 0 && home.vars[0].name != "":
		return home.vars[0].name
	default:
		return "step"
	}
}

// namespace holds the names that are in use, each with the last number put after it.
type namespace map[string]int

func (doc *document) names() namespace {
	names := make(namespace, len(doc.definitions))
	for _, d := range doc.definitions {
		for _, v := range d.vars {
			names[v.name] = 0
		}
		for _, c := range d.chunks {
			for _, name := range c.free {
				names[name.Name] = 0
			}
		}
		for local := range importsOf(d) {
			names[local] = 0
		}
		if bad, ok := d.stmt.(*syntax.BadStmt); ok {
			for _, name := range bad.Defines {
				names[name.Name] = 0
			}
		}
	}
	return names
}

// claim returns wanted if it is free, and otherwise a numbered form of stem.
func (n namespace) claim(wanted, stem string) string {
	if _, taken := n[wanted]; taken || wanted == "" {
		return n.numbered(stem)
	}
	n[wanted] = 0
	return wanted
}

func (n namespace) numbered(stem string) string {
	for {
		n[stem]++
		name := stem + "_" + strconv.Itoa(n[stem])
		if _, taken := n[name]; !taken {
			n[name] = 0
			return name
		}
	}
}

// fresh claims a name for something new. It keeps clear of those that later code may want, such as `sum` and `ff`.
func (n namespace) fresh(wanted string) string {
	if ops.Lookup("python", wanted) != nil || check.UsualImport(wanted) != "" || slices.Contains([]string{"int", "float", "str", "bool", "print"}, wanted) {
		return n.numbered(wanted)
	}
	return n.claim(wanted, wanted)
}

// Identifier makes a variable's name from any text, with prefix in front if it needs one.
// It returns "" if the text has no letter or digit.
func Identifier(text, prefix string) string {
	if text = strings.TrimSpace(text); syntax.IsIdentifier(text) {
		return text
	}
	text = strings.NewReplacer("'", "", "’", "").Replace(text)
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '_' || !syntax.IsIdentifier("_"+string(r)) }), "_")
	switch {
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }):
		return ""
	case syntax.IsIdentifier(name):
		return name
	default:
		return prefix + "_" + name
	}
}
