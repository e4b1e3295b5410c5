package workflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// decideArguments evaluates a step's inputs and timeout, once for all of its tries.
func (s *stepRun) decideArguments(ctx context.Context) error {
	if !doesWork(s.step) && s.Type != openflow.Subflow {
		return nil
	}
	decided := s.Args != nil
	if decided {
		s.args = s.load(s.Args)
	}
	values, withheld, trusted := map[string]*expr.Value{}, map[string]*expr.Value{}, trust{}
	for _, input := range s.step.Inputs {
		if input.Static == nil && input.Expr == nil || decided && !slices.Contains(s.Withheld, input.Name) {
			continue
		}
		value, marker, err := s.argument(ctx, input)
		if err != nil {
			return err
		}
		if values[input.Name] = cmp.Or(value, expr.JSON("null")); marker != "" {
			s.secret, withheld[input.Name] = marker, expr.Of(marker)
		}
		if found := s.frame.trustedIn(input.Transform, value); len(found) > 0 {
			trusted[input.Name] = found
		}
	}
	if s.args = with(s.args, values); decided {
		return nil
	}
	timeout, err := s.frame.scope("timeout", s.frame.previous).number(ctx, cmp.Or(s.step.Timeout, s.frame.timeout))
	if err != nil {
		return err
	}
	for name := range withheld {
		s.Withheld = append(s.Withheld, name)
	}
	s.Timeout, s.Trusted = seconds(timeout), trusted
	s.Args, err = s.pack(s.dir, with(s.args, withheld))
	return err
}

// argument also returns the marker of a secret that the value was made from. No search could find
// that secret in it once it is encoded or cut up, so such a value is never stored.
func (s *stepRun) argument(ctx context.Context, input openflow.Input) (value *expr.Value, secretMarker string, err error) {
	if path, ok := openflow.DatatableResource(gjson.ParseBytes(input.Static).Str); ok && input.Name == "database" {
		return expr.Of("$res:" + path), "", nil
	}
	if input.Expr == nil {
		return expr.JSON(string(input.Static)), "", nil
	}
	if marker, ok := expr.Marker(input.Expr.Code); ok && s.Type != openflow.Subflow {
		return expr.Of(marker), "", nil
	}
	scope := s.frame.inputScope("the input " + input.Name)
	value, err = scope.value(ctx, input.Transform)
	return value, cmp.Or(scope.readSecret, s.frame.secret), err
}

// handlerArguments are what a failure handler gets without asking: the error, and each of its parts.
func handlerArguments(failure *expr.Value) *expr.Value {
	args := map[string]*expr.Value{"error": failure}
	for _, name := range []string{"name", "message", "stack", "step_id"} {
		args[name] = member(failure, name)
	}
	return with(nil, args)
}
