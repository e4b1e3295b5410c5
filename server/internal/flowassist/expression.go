package flowassist

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
)

// mostLists is how many are offered for a loop.
const mostLists = 4

// Suggest returns ways to fill in a field, which is a loop's items or a condition. With no field, it wires the step's inputs.
func (s *Spot) Suggest(ctx context.Context, path []string) ([]Wiring, error) {
	var wiring Wiring
	var err error
	switch field, found := s.field(path); {
	case len(path) == 0:
		wiring, err = s.Inputs(ctx)
	case found && slices.Equal(path, iteratorPath()):
		return s.iterators(ctx)
	case found && field.Kind == "expression":
		wiring, err = s.predicate(ctx, field)
	default:
		err = refuse("%s has no condition or list of items at %s.", s.node, strings.Join(path, "."))
	}
	if err != nil || len(wiring.Wires) == 0 {
		return []Wiring{}, err
	}
	return []Wiring{wiring}, nil
}

func iteratorPath() []string { return []string{"value", "iterator"} }

func (s *Spot) field(path []string) (flowedit.FlowField, bool) {
	for _, section := range s.form.Sections {
		if i := slices.IndexFunc(section.Fields, func(f flowedit.FlowField) bool { return slices.Equal(f.Path, path) }); i >= 0 {
			return section.Fields[i], true
		}
	}
	return flowedit.FlowField{}, false
}

// iterators offers the lists that are known. A model is asked if the user has said which, or if the step before has not run.
func (s *Spot) iterators(ctx context.Context) ([]Wiring, error) {
	schema, _ := openflow.ParseYAML(`{"type": "array"}`)
	wanted := Wire{Name: "items", path: iteratorPath(), schema: schema}
	found := []Wiring{}
	for _, one := range s.sources {
		for _, list := range slices.Concat(one.levels()...) {
			if !isOnly(list.shape, "array") || len(found) == mostLists {
				continue
			}
			w := wanted
			w.Expression, w.Matched = list.expression, true
			if wiring, err := s.wire(ctx, w); err == nil {
				found = append(found, wiring)
			}
		}
	}
	if s.host.Ask == nil || s.request == "" && (len(s.sources) == 0 || len(found) > 0 && s.sources[0].makers == nil) {
		return found, ctx.Err()
	}
	wiring, err := s.askExpression(ctx, "iterator", cmp.Or(s.request, s.Instructions, "Go through the items of the step before."), wanted)
	return []Wiring{wiring}, err
}

func (s *Spot) predicate(ctx context.Context, field flowedit.FlowField) (Wiring, error) {
	if s.request == "" || s.host.Ask == nil {
		return Wiring{}, refuse("A condition is written by a model, from your words. Say when it holds.")
	}
	if slices.Contains(field.Own, "result") {
		own := s.resultOf(s.step, "result")
		if s.step.IsLoop() && slices.Contains(field.Own, "all_iters") {
			own = s.roundOf(s.step)
		}
		s.sources = slices.Insert(s.sources, 0, own)
	}
	return s.askExpression(ctx, "predicate", field.Label+": "+s.request, Wire{Name: "condition", path: field.Path, bare: true})
}

// roundOf is what a loop's stop condition reads as result.
func (s *Spot) roundOf(loop *openflow.Step) (round source) {
	if n := len(loop.Steps); n > 0 {
		round = s.resultOf(loop.Steps[n-1], "result")
	}
	round.expression, round.about = "result", "that of the round that has just ended; all_iters lists those so far"
	return round
}

func (s *Spot) askExpression(ctx context.Context, name, request string, w Wire) (wiring Wiring, err error) {
	read := func(reply agent.Reply) (err error) {
		if w.Expression = strings.TrimSuffix(unquoted(reply.Bare()), ";"); w.Expression == "" {
			return errors.New("it must be the expression alone")
		}
		wiring, err = s.wire(ctx, w)
		return err
	}
	err = s.host.Ask(ctx, Question{Name: name, Excerpts: s.scene(), Request: request, Read: read})
	return wiring, err
}
