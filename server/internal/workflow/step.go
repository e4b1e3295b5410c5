package workflow

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
	"headrace/shared/openflow"
)

// stop is a step's wish that what contains it should end.
type stop string

const (
	stopped     stop = "stopped"
	stopSkipped stop = "skipped"
)

// verdict is how a step or a body ended.
type verdict struct {
	Error     *Error `json:",omitempty"`
	Stop      stop   `json:",omitempty"`
	Tolerated bool   `json:",omitempty"` // by continue_on_error
	Handled   bool   `json:",omitempty"` // the failure handler has run for Error
	Recovered bool   `json:",omitempty"` // and has asked that the run should succeed
}

func (v verdict) failed() bool { return v.Error != nil && !v.Tolerated }

// ending is a verdict and its result.
type ending struct {
	verdict
	value  *expr.Value
	stored *payload // of value, if it has been packed
}

// stepRun is a step, an iteration or a branch that is being carried out.
type stepRun struct {
	*run
	record
	frame  *frame
	step   *openflow.Step
	replay bool // its record was there already, so those of its children may be

	args   *expr.Value
	secret string  // the marker of a secret that its arguments or items were made from
	writes []write // to commit with its next record
}

// open takes up the record at the step's key, or starts one.
func (f *frame) open(step Step, replay bool) *stepRun {
	if f.opened.Add(1) > MaxRecords {
		f.halt(fmt.Errorf("a run may have at most %d steps, iterations and branches", MaxRecords))
	}
	s := &stepRun{run: f.run, frame: f}
	if replay {
		s.record, s.replay = f.journal.get(step.Key)
	}
	if !s.replay || s.Type != step.Type {
		step.Status, step.Started = Running, time.Now()
		s.record, s.replay = record{Step: step}, false
	}
	return s
}

func (s *stepRun) save() {
	if !s.halted() {
		s.journal.put(s.record, s.writes...)
		s.writes = nil
	}
}

func (s *stepRun) fail(err error) ending {
	described := describe(err, s.ID, s.mask)
	return ending{verdict: verdict{Error: described}, value: described.result()}
}

func (s *stepRun) recall() ending { return ending{s.verdict, s.load(s.Result), s.Result} }

// reach notes in the record that the step has got to a stage.
func (s *stepRun) reach(reached stage, end ending) ending {
	if end.stored == nil {
		var err error
		if end.stored, err = s.pack(s.dir, end.value); err != nil {
			return s.reach(reached, s.fail(err))
		}
	}
	s.Stage, s.verdict, s.Result = reached, end.verdict, end.stored
	return end
}

func (s *stepRun) finish(end ending) ending {
	end = s.reach(max(s.Stage, ran), end)
	switch {
	case end.Error != nil:
		s.Status = Failed
	case s.Status != Skipped:
		s.Status = Succeeded
	}
	s.Ended, s.WakeAt = time.Now(), time.Time{}
	s.save()
	return end
}

// complete takes a step from wherever its record stands to its end.
func (s *stepRun) complete(ctx context.Context) (end ending) {
	if ctx.Err() != nil {
		return s.fail(context.Cause(ctx))
	}
	s.planWipe(s.step.DeleteAfter)
	if s.Stage < ran {
		end = s.produce(ctx)
	} else if end = s.recall(); s.Status.Finished() {
		if s.writes != nil { // the record came from the run that this one retries
			s.save()
		}
		return end
	}
	if s.Status != Skipped {
		s.frame.learn(s.step, end.value)
		if s.Stage < judged {
			end = s.reach(judged, s.judge(ctx, end))
		}
		if !end.failed() && end.Stop == "" {
			end = s.pause(ctx, end)
		}
	}
	if s.step.Suspend != nil {
		s.writes = append(s.writes, s.closeApproval)
	}
	return s.finish(end)
}

// produce gets the step its result.
func (s *stepRun) produce(ctx context.Context) ending {
	var skip bool
	var err error
	if !s.replay && s.step.SkipIf != nil {
		skip, err = s.frame.scope("skip_if", s.frame.previous).holds(ctx, s.step.SkipIf)
	}
	var end ending
	switch {
	case err != nil:
		end = s.fail(err)
	case skip:
		s.Status = Skipped
		return ending{value: s.frame.previous}
	case s.step.Mock != nil:
		s.Origin, end.value = "mock", expr.JSON(string(s.step.Mock))
	default:
		end = s.tries(ctx)
	}
	// Work that succeeded is recorded even as the run is halted, so that it is never done again.
	keepAnyway := end.Error == nil && doesWork(s.step)
	end = s.reach(ran, end)
	if end.Error != nil && end.Stop == "" && s.step.ContinueOnError {
		end.verdict = verdict{Error: end.Error, Tolerated: true}
		s.verdict = end.verdict
	}
	if keepAnyway && s.Result != nil {
		s.journal.put(s.record, s.writes...)
		s.writes = nil
	} else {
		s.save()
	}
	return end
}

// tries runs the step, again and again as its retry says.
func (s *stepRun) tries(ctx context.Context) ending {
	if err := s.decideArguments(ctx); err != nil {
		return s.fail(err)
	}
	if s.step.Suspend != nil {
		s.writes = append(s.writes, s.expectApproval)
	}
	for {
		if s.Status == Retrying {
			s.wait(ctx, nil)
			s.forgetTry()
		}
		if ctx.Err() != nil {
			return s.fail(context.Cause(ctx))
		}
		end := s.try(ctx)
		delay, again := s.step.Retry.Delay(s.Retries + 1)
		if end.Error == nil || end.Stop != "" || !again {
			return end
		}
		if s.step.Retry.If != nil {
			again, err := s.frame.scope("retry_if", end.value).withoutResults().holds(ctx, s.step.Retry.If)
			if err != nil {
				return s.fail(err)
			}
			if !again {
				return end
			}
		}
		s.Status, s.Retries, s.WakeAt, s.Error = Retrying, s.Retries+1, time.Now().Add(delay), end.Error
		s.save()
	}
}

// forgetTry drops what the failed try recorded inside the step.
func (s *stepRun) forgetTry() {
	s.Status, s.WakeAt, s.Error, s.Begun, s.replay = Running, time.Time{}, nil, false, false
	s.writes = append(s.writes, func(tx *store.Tx) error {
		return eachBelow(tx, s.id, s.Key, func(rec record) (bool, error) { return true, records.Delete(tx, recordKey(s.id, rec.Key)) })
	})
	s.save()
	s.journal.flush()
}

func (s *stepRun) try(ctx context.Context) ending {
	switch {
	case doesWork(s.step):
		return s.work(ctx)
	case s.Type == openflow.Identity:
		return ending{value: s.frame.previous}
	case s.Type == openflow.Subflow:
		return s.subflow(ctx)
	}
	return s.cached(s.step.CacheTTL, s.surroundings, func() ending {
		switch s.Type {
		case openflow.ForLoop, openflow.WhileLoop:
			return s.loop(ctx)
		case openflow.BranchOne:
			return s.branchOne(ctx)
		case openflow.BranchAll:
			return s.branchAll(ctx)
		default:
			return s.fail(fmt.Errorf("steps of type %s cannot be run", s.Type))
		}
	})
}

// judge evaluates the stop condition of a step that has succeeded.
func (s *stepRun) judge(ctx context.Context, end ending) ending {
	rule, what := s.step.StopAfter, "stop_after_if"
	hasPasses := s.step.IsLoop() || s.Type == openflow.BranchAll
	if hasPasses {
		rule, what = s.step.StopAfterAll, "stop_after_all_iters_if"
	}
	if rule == nil && s.step.IsTrigger && end.Error == nil && end.Stop == "" && foundNothing(end.value) {
		end.Stop = stopSkipped
	}
	if rule == nil || end.Error != nil || end.Stop != "" {
		return end
	}
	scope := s.frame.scope(what, end.value)
	if hasPasses {
		scope.allIters = end.value
	}
	switch holds, err := scope.holds(ctx, rule.If); {
	case err != nil:
		return s.failAfter(end, err)
	case !holds:
	case rule.Skip:
		end.Stop = stopSkipped
	case rule.ErrorMessage == nil:
		end.Stop = stopped
	default:
		failure := s.fail(named(earlyStopError, "%s", cmp.Or(*rule.ErrorMessage, "stop after if: "+rule.If.Code)))
		if failure.Stop = stopped; rule.IncludeResult {
			failure.value = with(nil, map[string]*expr.Value{"error": with(expr.Of(failure.Error), map[string]*expr.Value{"result": end.value})})
		}
		return failure
	}
	return end
}

// failAfter fails a step whose work is done, and keeps the result for a retry of the run.
func (s *stepRun) failAfter(end ending, err error) ending {
	if end.Error == nil {
		s.Output = end.stored
	}
	return s.fail(err)
}

// pause waits for the step's approvals, and then for its sleep.
func (s *stepRun) pause(ctx context.Context, end ending) ending {
	if s.step.Suspend != nil && s.Stage < approved {
		if end = s.awaitApprovals(ctx, end); end.failed() {
			return end
		}
		s.Stage, s.Status, s.WakeAt = approved, Running, time.Time{}
	}
	if s.step.Sleep == nil {
		return end
	}
	if s.Status != Sleeping {
		length, err := s.frame.scope("sleep", end.value).withoutResults().number(ctx, s.step.Sleep)
		if err != nil {
			return s.failAfter(end, err)
		}
		s.Status, s.WakeAt = Sleeping, time.Now().Add(seconds(length))
		s.save()
	}
	s.wait(ctx, nil)
	return end
}

// foundNothing reports whether a polling step's result is null or an empty list.
func foundNothing(result *expr.Value) bool {
	text := textOf(result)
	return text == "null" || text == "[]"
}
