package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// A marker is resolved only if the workflow's author or the user who started it wrote it. One that
// comes in a webhook's body, a step's result, an approval or a model's reply stays text, or else
// whoever sent it could have any secret of that user handed to a step.

// trust holds the markers that may be resolved, by the input that they are in.
type trust map[string][]string

func markersIn(text string) (found []string) {
	for start, end := range markers(text) {
		found = append(found, gjson.Parse(text[start:end]).Str)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// trustAll trusts the markers in all inputs but those named.
func trustAll(inputs *expr.Value, except []string) trust {
	trusted := trust{}
	for _, name := range inputs.Names() {
		if found := markersIn(textOf(member(inputs, name))); len(found) > 0 {
			trusted[name] = found
		}
	}
	for _, name := range except {
		delete(trusted, name)
	}
	return trusted
}

// inLoop returns the trust of an iteration whose item may hold these markers.
func (t trust) inLoop(ofItem []string) trust {
	inner := trust{}
	for name, found := range t {
		if strings.ReplaceAll(name, "_parent", "") == "iter" {
			name += "_parent"
		}
		inner[name] = found
	}
	inner["iter"] = ofItem
	return inner
}

// trustedIn returns the markers in a transform's value that it writes, or that are trusted in an input which it reads.
func (f *frame) trustedIn(t *openflow.Transform, value *expr.Value) []string {
	found := markersIn(textOf(value))
	if t.Expr == nil || len(found) == 0 {
		return found
	}
	var allowed []string
	if lone, ok := expr.Marker(t.Expr.Code); ok {
		allowed = append(allowed, lone)
	}
	for _, r := range t.Expr.References() {
		switch isInput := r.Name == "flow_input" || r.Name == "previous_result" && textOf(f.previous) == textOf(f.input); {
		case isInput && r.Member != "":
			allowed = append(allowed, f.trusted[r.Member]...)
		case isInput:
			allowed = slices.Concat(append(slices.Collect(maps.Values(f.trusted)), allowed)...)
		}
	}
	return slices.DeleteFunc(found, func(marker string) bool { return !slices.Contains(allowed, marker) && !writes(t.Expr.Code, marker) })
}

// writes reports whether code spells out a marker, or a start of it to which it adds the rest.
func writes(code, marker string) bool {
	for end := min(len(marker), len(code)); end > strings.IndexByte(marker, ':'); end-- {
		for _, q := range []string{`"`, `'`, "`"} {
			_, after, _ := strings.Cut(code, q+marker[:end])
			rest, closed := strings.CutPrefix(after, q)
			if closed && (end == len(marker) || strings.HasPrefix(strings.TrimSpace(rest), "+")) || q == "`" && strings.HasPrefix(after, "${") {
				return true
			}
		}
	}
	return false
}

// resolvedArguments returns the step's arguments with their trusted markers replaced.
func (s *stepRun) resolvedArguments() (string, error) {
	resolved := map[string]*expr.Value{}
	for name, trusted := range s.Trusted {
		text, _, err := s.secrets.resolve(textOf(member(s.args, name)), trusted)
		if err != nil {
			return "", err
		}
		resolved[name] = expr.JSON(text)
	}
	return textOf(with(s.args, resolved)), nil
}
