package workflow

import (
	"context"
	"encoding/json"
	"strconv"
	"sync"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// flowRun is the run's workflow, or one call of a subflow.
type flowRun struct {
	*openflow.Flow
	program      *program
	path         string
	depth        int
	env          map[string]json.RawMessage
	sharesFolder bool
}

// body is a list of steps, and the key under which their records lie.
type body struct {
	key   string
	steps []*openflow.Step
}

// frame is one pass through a body.
type frame struct {
	*run
	body
	flow   *flowRun
	parent *frame // nil at the top of a flow or subflow
	replay bool   // its steps may have records already

	input    *expr.Value
	previous *expr.Value
	resumed  *expr.Value         // what approvals have just given
	earlier  []body              // the round or the branches before it, whose results it may read
	secret   string              // the marker of a secret that its input was made from
	trusted  trust               // of its input
	timeout  *openflow.Transform // that of a loop whose only step it holds
	failure  *Error              // what the failure handler runs for
	handling bool                // the failure handler has begun

	knowing sync.Mutex
	known   map[string]*expr.Value
}

func (f *frame) child(inner body, replay bool, input *expr.Value) *frame {
	return &frame{
		run: f.run, body: inner, flow: f.flow, parent: f, replay: replay, input: input, previous: input,
		secret: f.secret, trusted: f.trusted, handling: f.handling, known: map[string]*expr.Value{},
	}
}

// sequence runs the frame's steps in order, and gives what the last one gave.
func (f *frame) sequence(ctx context.Context) ending {
	end := ending{value: f.input}
	for _, step := range f.steps {
		if end = f.runStep(ctx, step, nil); end.failed() {
			return f.handle(ctx, end)
		}
		if end.Stop != "" {
			break
		}
	}
	if end.Tolerated {
		end.verdict = verdict{}
	}
	return end
}

// handle runs the failure handler, unless a body inside has run it for the same failure.
func (f *frame) handle(ctx context.Context, failure ending) ending {
	if f.flow.Failure == nil || failure.Handled || f.handling || f.halted() {
		return failure
	}
	f.handling, f.failure = true, failure.Error
	end := f.runStep(ctx, f.flow.Failure, handlerArguments(f.errorIn(failure.value)))
	if !end.failed() {
		end.Error, end.Recovered = failure.Error, textOf(member(end.value, "recover")) == "true"
	}
	end.Handled, end.Tolerated, end.Stop = true, false, ""
	return end
}

// errorIn also knows a failure whose result does not show it, as that of a subflow which has a handler of its own.
func (f *frame) errorIn(result *expr.Value) *expr.Value {
	found := errorIn(result)
	if found.IsNull() && f.failure != nil {
		return expr.Of(f.failure)
	}
	return found
}

// runStep runs a step, whose inputs add to args.
func (f *frame) runStep(ctx context.Context, step *openflow.Step, args *expr.Value) ending {
	s := f.open(Step{Key: childKey(f.key, step.ID), ID: step.ID, Type: step.Type}, f.replay)
	s.step, s.args, s.Handler, s.Asks = step, args, step == f.flow.Failure, step.Suspend != nil
	end := s.complete(ctx)
	f.learn(step, end.value)
	if f.previous, f.resumed = end.value, nil; s.Resumed != nil {
		f.resumed = f.load(s.Resumed)
	}
	if f.flow.depth == 0 && step.ID == f.flow.EarlyReturn && !end.failed() {
		f.returnEarly(end.value)
	}
	return end
}

func (f *frame) learn(step *openflow.Step, result *expr.Value) {
	f.knowing.Lock()
	defer f.knowing.Unlock()
	for inner := range openflow.Walk(step) {
		delete(f.known, inner.ID) // it was the round before's
	}
	f.known[step.ID] = result
}

// result returns results[id]: that of a step in this frame, in one around it, or inside a step of theirs that has finished.
func (f *frame) result(id string) *expr.Value {
	for ; f != nil; f = f.parent {
		if value := f.ownResult(id); value != nil {
			return value
		}
	}
	return nil
}

func (f *frame) ownResult(id string) *expr.Value {
	f.knowing.Lock()
	defer f.knowing.Unlock()
	value, known := f.known[id]
	if known {
		return value
	}
	value = f.recordedResult(f.body, id)
	for i := 0; value == nil && i < len(f.earlier); i++ {
		value = f.recordedResult(f.earlier[i], id)
	}
	if value != nil {
		f.known[id] = value
	}
	return value
}

// recordedResult looks in a loop only at its last iteration.
func (r *run) recordedResult(in body, id string) *expr.Value {
	for i, step := range in.steps {
		if !holds(in.steps[i:i+1], id) {
			continue
		}
		rec, _ := r.journal.get(childKey(in.key, step.ID))
		if rec.Stage < ran {
			return nil
		}
		if step.ID == id {
			return r.load(rec.Result)
		}
		for index, steps := range step.Bodies() {
			if value := r.recordedResult(body{childKey(rec.Key, strconv.Itoa(index+rec.Last)), steps}, id); value != nil {
				return value
			}
		}
	}
	return nil
}
