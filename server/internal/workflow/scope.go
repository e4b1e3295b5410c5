package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// scope is what one expression sees.
type scope struct {
	*frame
	what        string // the expression's name in errors
	result      *expr.Value
	hasResult   bool
	allIters    *expr.Value
	resultsFrom *frame // nil where results cannot be read
	readSecret  string // the marker of a secret that it has read
}

// inputScope is for a step's inputs.
func (f *frame) inputScope(what string) *scope {
	return &scope{frame: f, what: what, resultsFrom: f}
}

// scope is for all other expressions, which know a result: the step's own, or before it runs the previous one.
func (f *frame) scope(what string, result *expr.Value) *scope {
	return &scope{frame: f, what: what, resultsFrom: f, result: result, hasResult: true}
}

func (s *scope) withoutResults() *scope {
	s.resultsFrom = nil
	return s
}

// Name implements expr.Scope.
func (s *scope) Name(name string) (*expr.Value, bool) {
	previous := s.previous
	if s.hasResult {
		previous = s.result
	}
	switch name {
	case "flow_input":
		return s.input, true
	case "previous_result":
		return previous, true
	case "result":
		return s.result, s.hasResult
	case "error":
		return s.errorIn(previous), true
	case "all_iters":
		return s.allIters, s.allIters != nil
	case "resume", "resumes", "approvers":
		return member(s.resumed, name), true
	case "results":
		return expr.Object(s.stepIDs, s.resultOf), s.resultsFrom != nil
	case "flow_env":
		return expr.Object(func() []string { return slices.Sorted(maps.Keys(s.flow.env)) }, s.constant), true
	}
	return nil, false
}

func (s *scope) stepIDs() (ids []string) {
	for step := range s.flow.program.All() {
		if s.resultsFrom.result(step.ID) != nil {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// resultOf gives null for a step that has not run, where JavaScript's undefined would spoil a sum or a comparison.
func (s *scope) resultOf(id string) (*expr.Value, error) {
	result := s.resultsFrom.result(id)
	if result == nil && s.flow.program.Step(id) != nil {
		return expr.JSON("null"), nil
	}
	return result, nil
}

func (s *scope) constant(name string) (*expr.Value, error) {
	if s.flow.env[name] == nil {
		return nil, nil
	}
	text, marker, err := s.secrets.resolve(string(s.flow.env[name]), markersIn(string(s.flow.env[name])))
	if marker != "" {
		s.readSecret = marker
	}
	return expr.JSON(text), err
}

// Lookup implements expr.Scope.
func (s *scope) Lookup(marker string) (*expr.Value, error) {
	value, isSecret, err := s.secrets.lookup(marker)
	if isSecret {
		s.readSecret = marker
	}
	return value, err
}

func (s *scope) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("evaluating %s: %w", s.what, err)
}

// holds evaluates a predicate. One that is missing does not hold.
func (s *scope) holds(ctx context.Context, predicate *openflow.Expr) (bool, error) {
	if predicate == nil {
		return false, nil
	}
	truth, err := s.expressions.Truth(ctx, predicate.Code, s)
	return truth, s.blame(err)
}

// value returns nil for a transform that is missing or gives nothing.
func (s *scope) value(ctx context.Context, t *openflow.Transform) (*expr.Value, error) {
	switch {
	case t == nil:
		return nil, nil
	case t.Expr != nil:
		value, err := s.expressions.Value(ctx, t.Expr.Code, s)
		if err != nil {
			return nil, s.blame(err)
		}
		if !value.IsObject() {
			return value, nil
		}
		text, err := value.Text() // results and flow_env are views, which would change or look things up later
		return expr.JSON(text), s.blame(err)
	case t.Static != nil:
		return expr.JSON(string(t.Static)), nil
	}
	return nil, nil
}

// largestNumber keeps a number of seconds within a time.Duration.
const largestNumber = 1e9

// number evaluates an amount, for which null is zero.
func (s *scope) number(ctx context.Context, t *openflow.Transform) (float64, error) {
	value, err := s.value(ctx, t)
	if err != nil || value.IsNull() {
		return 0, err
	}
	n, err := strconv.ParseFloat(gjson.Parse(textOf(value)).String(), 64)
	if err != nil || !(n >= 0 && n <= largestNumber) {
		return 0, fmt.Errorf("%s must be a number from 0 to %d, not %s", s.what, int(largestNumber), sketch(value))
	}
	return n, nil
}

// sketch says what a value is, without quoting text, which may be secret.
func sketch(value *expr.Value) string {
	switch text := textOf(value); text[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "text"
	default:
		return text
	}
}
