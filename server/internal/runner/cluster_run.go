package runner

import (
	"cmp"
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
	saves, err := c.readySaves(ctx, writes)
	if err := cmp.Or(err, ctx.Err()); err != nil { // the last moment at which stopping is sure to change nothing
		return err
	}
	if c.unstoppable = len(saves) > 1 || len(saves) == 1 && saves[0].replaces; c.unstoppable {
		ctx = context.WithoutCancel(ctx)
	}
	for _, save := range saves {
		if err := c.save(ctx, save); err != nil {
			return err
		}
	}
	if !shown {
		return nil
	}
	return local{c.job}.runPlans(ctx, nil, result, options, outcome)
}

// clusterSave is a writer that is ready to change its target.
type clusterSave struct {
	write    *plan.Node
	sink     sparksql.Sink
	target   plan.Target
	replaces bool
}

func (s clusterSave) name() string { return s.write.Op.(*plan.Write).Target.Path }

// readySaves changes no output. Spark deletes what it replaces before it computes anything, and cannot undo one write
// when the next fails. So where either could happen, all the rows are computed here.
func (c *cluster) readySaves(ctx context.Context, writes []*plan.Node) ([]clusterSave, error) {
	saves := make([]clusterSave, len(writes))
	for i, write := range writes {
		save := &saves[i]
		save.write = write
		err := c.do(ctx, func(s *spark.Session) (err error) {
			if save.sink, save.target, err = c.sinkOf(write); err != nil {
				return err
			}
			if save.replaces, err = s.Replaces(ctx, save.target); err != nil || !save.replaces && len(writes) == 1 {
				return err
			}
			return c.stage("compute "+save.name(), func() (err error) {
				if save.sink, err = s.Hold(ctx, save.sink); err != nil || !save.replaces {
					return err
				}
				return s.WriteSpare(ctx, save.sink, save.target)
			})
		})
		if err != nil {
			return nil, blame(write, err)
		}
	}
	return saves, nil
}

func (c *cluster) save(ctx context.Context, save clusterSave) error {
	written := Written{Path: save.name()}
	err := c.stage("write "+written.Path, func() error {
		return c.do(ctx, func(s *spark.Session) (err error) {
			if save.replaces {
				written.Rows, err = s.Replace(ctx, save.sink, save.target)
			} else {
				written.Rows, err = s.Write(ctx, save.sink, save.target)
			}
			return err
		})
	})
	c.runner.listings.Purge()
	switch {
	case err == nil:
		c.noteComputed(save.write, written.Rows)
		c.record.Written = append(c.record.Written, written)
		return nil
	case save.replaces:
		failure := c.explain(ctx, blame(save.write, err))
		failure.Hint = diag.Textf("%q may be gone, but all of its new rows are saved as %q; rename that, or run again",
			written.Path, sparksql.SpareOf(save.write.Op.(*plan.Write).Target).Path)
		return failure
	default:
		return blame(save.write, err)
	}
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
