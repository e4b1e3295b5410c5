package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// usualWidth is how many iterations of a parallel loop run at once, if it does not say.
const usualWidth = 32

// pass runs one iteration or branch, unless its record says how that went.
func (s *stepRun) pass(index int, steps []*openflow.Step, input *expr.Value, play func(*stepRun, *frame) ending) ending {
	step := Step{Key: s.passKey(index), ID: s.ID, Type: Branch, Index: index}
	if s.step.IsLoop() {
		step.Type = Iteration
	}
	p := s.frame.open(step, s.replay)
	if p.Status.Finished() {
		return p.recall()
	}
	p.save()
	f := s.frame.child(body{p.Key, steps}, p.replay, input)
	if f.secret = cmp.Or(s.secret, f.secret); len(steps) == 1 {
		f.timeout = s.step.Timeout
	}
	return p.finish(play(p, f))
}

func (s *stepRun) passKey(index int) string { return childKey(s.Key, strconv.Itoa(index)) }

// gather runs passes in order or side by side, and gives the array of their results.
// In order, it goes no further than a stop, or a failure that is not skipped, even one that the handler recovers.
func (s *stepRun) gather(ctx context.Context, count, width int, skipsFailure func(i int) bool, pass func(i int, before []*expr.Value) ending) ending {
	var results []*expr.Value
	var verdicts []verdict
	var bytes atomic.Int64
	fits := func(end ending) bool {
		return bytes.Add(int64(len(textOf(end.value)))) <= MaxValueBytes && ctx.Err() == nil
	}
	var all ending
	if s.step.Parallel {
		results, verdicts = make([]*expr.Value, count), make([]verdict, count)
		s.spread(count, width, func(i int) bool {
			end := pass(i, nil)
			if results[i] = end.value; !end.Recovered && !skipsFailure(i) {
				verdicts[i] = end.verdict
			}
			return fits(end)
		})
	} else {
		for i := 0; i < count && all.Stop == "" && verdicts == nil; i++ {
			end := pass(i, results)
			if results, all.Stop = append(results, end.value), end.Stop; end.Error != nil && !skipsFailure(i) {
				verdicts = append(verdicts, end.verdict)
			}
			if !fits(end) {
				break
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return s.fail(context.Cause(ctx))
	case bytes.Load() > MaxValueBytes:
		return s.fail(errTooLarge())
	}
	all.value = expr.JSON(textOf(expr.Array(results)))
	if failures := slices.DeleteFunc(verdicts, func(v verdict) bool { return v.Error == nil }); len(failures) > 0 {
		first := failures[0]
		all.Error, all.Handled = first.Error, first.Handled
		if len(failures) > 1 {
			all.Error = describe(named(multipleErrors, "%d of %d failed; the first with %s", len(failures), count, &first.Error.Error), first.Error.StepID, s.mask)
		}
	}
	return all
}

func (s *stepRun) loop(ctx context.Context) ending {
	items, err := s.decideItems(ctx)
	if err != nil {
		return s.fail(err)
	}
	s.save()
	var ofItems []string
	count := len(items)
	if count > 0 {
		ofItems = s.frame.trustedIn(s.step.Iterator, expr.Array(items))
	}
	trusted := s.frame.trusted.inLoop(ofItems)
	if s.Type == openflow.WhileLoop {
		count = MaxIterations
	}
	if len(s.step.Steps) == 0 {
		count = 0
	}
	end := s.gather(ctx, count, s.Width, func(int) bool { return s.step.SkipFailures }, func(i int, before []*expr.Value) ending {
		item := expr.JSON(strconv.Itoa(i))
		if s.Type == openflow.ForLoop {
			item = items[i]
		}
		return s.pass(i, s.step.Steps, withIter(s.frame.input, i, item), func(p *stepRun, f *frame) ending {
			f.trusted = trusted
			return s.iterate(ctx, p, f, before)
		})
	})
	if s.Type == openflow.WhileLoop && count > 0 && end.Stop == "" && end.Error == nil {
		return s.fail(fmt.Errorf("the loop has not stopped after %d iterations", MaxIterations))
	}
	s.Last, end.Stop = max(len(end.value.Items())-1, 0), ""
	return end
}

// iterate runs a loop's body, and then the loop's own stop_after_if, which only breaks it.
func (s *stepRun) iterate(ctx context.Context, p *stepRun, f *frame, before []*expr.Value) ending {
	// Windmill runs a lone step under the loop's own id, so that it has no earlier result.
	lone := len(f.steps) == 1 && s.step.StopAfter != nil && f.steps[0].StopAfter == nil
	if s.Type == openflow.WhileLoop && p.Index > 0 && !lone {
		f.earlier = []body{{s.passKey(p.Index - 1), f.steps}}
	}
	end := f.sequence(ctx)
	if s.step.StopAfter == nil || s.step.Parallel || end.Error != nil || end.Stop != "" {
		return end
	}
	scope := s.frame.scope("stop_after_if", end.value)
	scope.resultsFrom, scope.allIters = f, expr.Array(append(before, end.value))
	breaks, err := scope.holds(ctx, s.step.StopAfter.If)
	if err != nil {
		end = p.fail(err)
	}
	if breaks || err != nil {
		end.Stop = stopped
	}
	return end
}

// decideItems evaluates a for loop's iterator and parallelism, once.
func (s *stepRun) decideItems(ctx context.Context) ([]*expr.Value, error) {
	if s.Type != openflow.ForLoop {
		return nil, nil
	}
	if s.step.Parallel && s.Width == 0 {
		width, err := s.frame.scope("parallelism", s.frame.previous).number(ctx, s.step.Parallelism)
		if err != nil {
			return nil, err
		}
		s.Width = min(cmp.Or(int(width), defaultWidth(s.step)), MaxParallelism)
	}
	if s.Items != nil {
		return s.load(s.Items).Items(), nil
	}
	scope := s.frame.scope("the iterator", s.frame.previous)
	items, err := scope.value(ctx, s.step.Iterator)
	switch {
	case err != nil:
		return nil, err
	case !items.IsArray():
		return nil, fmt.Errorf("the iterator must give an array, not %s", sketch(items))
	case len(items.Items()) > MaxIterations:
		return nil, fmt.Errorf("a loop may have at most %d items, and the iterator gives %d", MaxIterations, len(items.Items()))
	}
	// Items that were made from a secret are made again after a restart, like such arguments.
	if s.Total, s.secret = len(items.Items()), cmp.Or(scope.readSecret, s.frame.secret); s.secret == "" {
		s.Items, err = s.pack(s.dir, items)
	}
	return items.Items(), err
}

// defaultWidth lets iterations that mostly wait all do so at once.
func defaultWidth(loop *openflow.Step) int {
	for step := range openflow.Walk(loop.Steps...) {
		if step.Suspend != nil || step.Sleep != nil {
			return MaxParallelism
		}
	}
	return usualWidth
}

func (s *stepRun) branchOne(ctx context.Context) ending {
	bodies := s.step.Bodies()
	if s.Chosen == nil || *s.Chosen >= len(bodies) {
		chosen := 0
		for ; chosen < len(s.step.Branches); chosen++ {
			holds, err := s.frame.scope(fmt.Sprintf("the condition of branch %d", chosen+1), s.frame.previous).holds(ctx, s.step.Branches[chosen].If)
			if err != nil {
				return s.fail(err)
			}
			if holds {
				break
			}
		}
		s.Chosen = &chosen
	}
	s.save()
	return s.pass(*s.Chosen, bodies[*s.Chosen], s.frame.input, func(_ *stepRun, f *frame) ending {
		if len(f.steps) == 0 {
			return ending{value: s.frame.previous}
		}
		return f.sequence(ctx)
	})
}

func (s *stepRun) branchAll(ctx context.Context) ending {
	s.save()
	branches := s.step.Branches
	return s.gather(ctx, len(branches), len(branches), func(i int) bool { return branches[i].SkipFailure }, func(i int, before []*expr.Value) ending {
		return s.pass(i, branches[i].Steps, s.frame.input, func(_ *stepRun, f *frame) ending {
			for earlier := range before {
				f.earlier = append(f.earlier, body{s.passKey(earlier), branches[earlier].Steps})
			}
			return f.sequence(ctx)
		})
	})
}
