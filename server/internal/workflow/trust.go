package workflow

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// A marker is resolved only if the workflow's author or the user who started it wrote it. One that
// comes in a webhook's body, a step's result, an approval or a model's reply stays text, or else
// whoever sent it could have any secret of that user handed to a step.

func markersIn(text string) (found []string) {
	for start, end := range markers(text) {
		found = append(found, gjson.Parse(text[start:end]).Str)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// trustedIn returns the markers in a transform's value that it spells out, whole or from their
// start, or that it may have taken from trusted inputs.
func (f *frame) trustedIn(t *openflow.Transform, value *expr.Value) []string {
	found := markersIn(textOf(value))
	if t.Expr == nil || len(found) == 0 {
		return found
	}
	code := t.Expr.Code
	if lone, ok := expr.Marker(code); ok {
		code = quote(lone)
	}
	readsInput := strings.Contains(code, "flow_input") || strings.Contains(code, "previous_result")
	spelled := strings.FieldsFunc(strings.ReplaceAll(code, "${", "`"), func(r rune) bool { return strings.ContainsRune("\"'`", r) })
	return slices.DeleteFunc(found, func(marker string) bool {
		begins := func(text string) bool { return strings.Contains(text, ":") && strings.HasPrefix(marker, text) }
		return !slices.ContainsFunc(spelled, begins) && (!readsInput || !slices.Contains(f.trusted, marker))
	})
}

// trustedInputs returns the markers among a flow's inputs that its defaults or its caller put there.
func trustedInputs(program *program, given, fromOutside []string) []string {
	for _, p := range program.parameters {
		given = append(given, markersIn(string(p.Default))...)
	}
	return slices.DeleteFunc(given, func(marker string) bool { return slices.Contains(fromOutside, marker) })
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
