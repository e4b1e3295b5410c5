package expr

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// pathReader evaluates plain paths, such as results.a.rows[flow_input.iter.index]?.name, without JavaScript.
type pathReader struct {
	rest  string
	scope Scope
}

// path is a name and the members that are read from it.
type path struct {
	root  string
	steps []pathStep
}

type pathStep struct {
	name     string
	computed *path // in place of name
	optional bool
}

func (r *pathReader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimSpace(r.rest), prefix)
	return found
}

func (r *pathReader) word() string {
	r.rest = strings.TrimSpace(r.rest)
	end := strings.IndexFunc(r.rest+" ", func(c rune) bool {
		return c != '_' && c != '$' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

func isName(word string) bool { return word != "" && (word[0] < '0' || word[0] > '9') }

// quoted reads a string that has no escapes.
func (r *pathReader) quoted() (text string, ok bool) {
	for _, quote := range []string{`"`, `'`} {
		if r.take(quote) {
			text, r.rest, ok = strings.Cut(r.rest, quote)
			if ok = ok && !strings.ContainsAny(text, "\\\n"); !ok {
				r.rest = "\\" // nothing reads on from here
			}
			return text, ok
		}
	}
	return "", false
}

// path reads the rest of a path that starts with root, or returns nil.
func (r *pathReader) path(root string, nested bool) *path {
	if !isName(root) {
		return nil
	}
	p := &path{root: root}
	for {
		step := pathStep{optional: r.take("?.")}
		switch {
		case r.take("["):
			var isText bool
			if step.name, isText = r.quoted(); !isText {
				step.name = r.word()
				if n, err := strconv.Atoi(step.name); err != nil || strconv.Itoa(n) != step.name {
					if nested {
						return nil
					}
					if step.computed = r.path(step.name, true); step.computed == nil {
						return nil
					}
				}
			}
			if !r.take("]") {
				return nil
			}
		case step.optional || r.take("."):
			if step.name = r.word(); !isName(step.name) {
				return nil
			}
		default:
			return p
		}
		p.steps = append(p.steps, step)
	}
}

// follow returns what a path leads to, or false where only JavaScript knows that, or how it fails.
func (r *pathReader) follow(p *path) (value *Value, ok bool, err error) {
	value, defined := r.scope.Name(p.root)
	if !defined {
		return nil, false, nil
	}
	for _, step := range p.steps {
		if value.IsNull() {
			return nil, step.optional || p.root == "results", nil
		}
		if step.computed != nil {
			key, ok, err := r.follow(step.computed)
			if !ok || err != nil || key.IsNull() || key.IsObject() || key.IsArray() || strings.Contains(key.text, ".") {
				return nil, false, err
			}
			step.name = gjson.Parse(key.text).String()
		}
		if strings.HasPrefix(value.text, `"`) && (step.name == "length" || !isName(step.name)) {
			return nil, false, nil
		}
		if value, err = value.Member(step.name); err != nil {
			return nil, false, err
		}
	}
	return value, true, nil
}

func plainPath(code string, scope Scope) (value *Value, ok bool, err error) {
	r := &pathReader{rest: code, scope: scope}
	if p := r.path(r.word(), false); p != nil && strings.TrimSpace(r.rest) == "" {
		return r.follow(p)
	}
	return nil, false, nil
}

// Marker returns `$var:path` or `$res:path` if the code is nothing but variable("path") or resource("path").
func Marker(code string) (string, bool) {
	r := &pathReader{rest: code}
	prefix := markerPrefix(r.word())
	if prefix == "" || !r.take("(") {
		return "", false
	}
	path, ok := r.quoted()
	return prefix + path, ok && r.take(")") && strings.TrimSpace(r.rest) == ""
}

func markerPrefix(function string) string {
	switch function {
	case "variable":
		return "$var:"
	case "resource":
		return "$res:"
	}
	return ""
}
