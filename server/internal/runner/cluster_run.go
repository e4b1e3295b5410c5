package runner

import (
	"context"
	"errors"
	"slices"
	"sort"

	"headrace/server/internal/spark"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

// runPlans brings the result back before anything is written, which could change what it reads.
// Beside writers, a result that is too large to come back is left out.
func (c *cluster) runPlans(ctx context.Context, writes []*plan.Node, result *plan.Node, options RunOptions, outcome *Outcome) error {
	if options.Profile {
		return &Failure{Class: ClassCheck, Message: diag.Textf("steps cannot be timed one by one on Spark"), Hint: diag.Textf("the cluster's own UI times the query's stages")}
	}
	shown := !isSaved(result, writes) || sourceRows(result) <= largeSource
	if shown {
		err := c.stage("query", func() error { return c.bring(ctx, result) })
		if shown = err == nil; !shown && (writes == nil || !isTooLarge(err)) {
			return err
		}
	}
	if err := c.write(ctx, writes); err != nil || !shown {
		return err
	}
	return local{c.job}.runPlans(ctx, nil, result, options, outcome)
}

// write saves each writer's input. Spark deletes what it replaces before it computes anything, and cannot undo one write
// when the next fails. So where either could happen, all the rows are computed before the first is written.
func (c *cluster) write(ctx context.Context, writes []*plan.Node) error {
	sinks, targets := make([]sparksql.Sink, len(writes)), make([]plan.Target, len(writes))
	for i, write := range writes {
		name := write.Op.(*plan.Write).Target.Path
		err := c.do(ctx, func(s *spark.Session) (err error) {
			if sinks[i], targets[i], err = c.sinkOf(write); err != nil {
				return err
			}
			if replaces, err := s.Replaces(ctx, targets[i]); err != nil || !replaces && len(writes) == 1 {
				return err
			}
			return c.stage("compute "+name, func() (err error) {
				sinks[i], err = s.Hold(ctx, sinks[i])
				return err
			})
		})
		if err != nil {
			return blame(write, err)
		}
	}
	for i, write := range writes {
		written := Written{Path: write.Op.(*plan.Write).Target.Path}
		err := c.stage("write "+written.Path, func() error {
			return c.do(ctx, func(s *spark.Session) (err error) {
				if written.Rows, err = s.Write(ctx, sinks[i], targets[i]); err == nil {
					c.noteComputed(write, written.Rows)
				}
				return err
			})
		})
		if c.runner.listings.Purge(); err != nil {
			return blame(write, err)
		}
		c.record.Written = append(c.record.Written, written)
	}
	return nil
}

func (c *cluster) sinkOf(write *plan.Node) (sink sparksql.Sink, target plan.Target, err error) {
	if target = write.Op.(*plan.Write).Target; target.Format != plan.Catalog {
		if target.Path, err = c.resolve(target.Path, c.request.Folder.ResolveWritable); err != nil {
			return sink, target, err
		}
	}
	sink, err = sparksql.SinkOf(write)
	return sink, target, errors.Join(err, c.request.Folder.NoteWithheld(write.Columns))
}

// locate looks for the first step whose values cannot all be computed, by halves, since each try is a job for the cluster.
func (c *cluster) locate(ctx context.Context, err error) error {
	said, bySpark := errors.AsType[*spark.Error](err)
	culprit, isBlamed := errors.AsType[*blamed](err)
	if !bySpark || !isBlamed || said.Kind != spark.BadValue {
		return err
	}
	if fault := c.fault(said); fault != nil && fault.Step != nil {
		return err
	}
	needed := upstream(culprit.node)
	frames := slices.DeleteFunc(framesOf(c.checked.Program), func(frame *check.Frame) bool { return !slices.Contains(needed, frame.Node) })
	if len(frames) == 0 {
		return err
	}
	var first int
	_ = c.stage(locatingStage, func() error {
		first = sort.Search(len(frames)-1, func(i int) bool {
			_, tried := c.measure(ctx, frames[i].Node, "coalesce(max(xxhash64(*)), 0)")
			again, ok := errors.AsType[*spark.Error](tried)
			return ok && again.Class == said.Class
		})
		return nil
	})
	return &located{frames[first].Step, err}
}
