package runner

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/engine"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// largeSource is the number of source rows past which a saved result is not worth holding just to show its head.
const largeSource = 100_000

const (
	openingStage   = "open"
	profilingStage = "steps"
)

// RunOptions say what to do with a run's result.
type RunOptions struct {
	// Head is how many of the first rows go in Outcome.Page. If that is all that is
	// asked for, a large result that a writer saves anyway is left out, and Page is nil.
	Head int64
	// Keep is the path of a file to keep the whole result in, for Page and Export.
	Keep string
	// Stream is given all the rows of the result, once the pipeline has succeeded.
	Stream func(columns []types.Column, rows iter.Seq2[json.RawMessage, error]) error
	// Profile runs the steps one at a time, to record the rows and time of each.
	Profile bool
	// Report asks for Outcome.Report.
	Report bool
	// Log gets what code steps print.
	Log io.Writer
	// Progress is called now and then until Run returns.
	Progress func(Progress)
}

// Outcome is the end of a run or a preview. If it did not succeed, Record.Failure says why.
type Outcome struct {
	// Checked has a nil Program only if checking itself could not start.
	Checked
	Record Record
	// Page holds the rows that were asked for. It is nil after a failure.
	Page *Page
	// Table is set if RunOptions.Keep was, unless a cluster has saved a result that is too large to come back.
	Table *Table
	// Report has an entry for each step, if RunOptions.Report was set and the text could be checked.
	Report []StepReport
}

// Run runs a pipeline's writers and computes its result. Files appear only if all of that succeeds.
func (r *Runner) Run(ctx context.Context, request Request, options RunOptions) *Outcome {
	j := r.newJob(request)
	j.onProgress, j.isRun, j.profiling = options.Progress, true, options.Profile
	j.log, j.wantsCode = options.Log, &codeWanted{all: true}
	outcome := j.execute(ctx, func(outcome *Outcome) error { return j.run(ctx, options, outcome) })
	if options.Report {
		outcome.Report = j.stepReports()
	}
	return outcome
}

// execute checks the program and calls attempt. If that fails while a type was guessed from
// the start of a file, or a file changed meanwhile, it does both once more with exact facts.
func (j *job) execute(ctx context.Context, attempt func(*Outcome) error) *Outcome {
	j.willRun = true
	j.runner.pool.Warm() // the engine starts while the text is checked
	outcome := &Outcome{}
	try := func() (err error) {
		defer RecoverInto(&err)
		if err := j.stage("check", func() error { return j.check(ctx) }); err != nil {
			return err
		}
		return attempt(outcome)
	}
	err := try()
	if kind, ok := engine.KindOf(err); ok && kind == engine.BadValue && j.stopGuessing() || errors.Is(err, connect.ErrStale) ||
		mayBeMisread(err) && j.record.Written == nil && j.stopGuessing() {
		j.request.Exact = true
		j.record.Steps, j.computed, j.thinned = nil, nil, nil
		clear(j.looks)
		j.closeSession()
		err = try()
	}

	j.record.Status = Succeeded
	if err != nil {
		*outcome = Outcome{}
		j.record.Status, j.record.Failure = Failed, j.explain(ctx, j.backend.locate(ctx, err))
		if j.record.Failure.Class == ClassCancelled {
			j.record.Status = Cancelled
		}
	}
	j.record.Seconds = time.Since(j.record.Started).Seconds()
	outcome.Checked, outcome.Record = j.checked, j.record
	if err != nil {
		j.close()
		return outcome
	}
	// Nothing is unfinished, so the caller need not wait for the engine's process to end.
	j.runner.sources.fill(*j.request.Folder, j.uncached)
	j.runner.closing.Go(j.close)
	return outcome
}

func (j *job) run(ctx context.Context, options RunOptions, outcome *Outcome) error {
	program := j.checked.Program
	if failure := j.blocker(nil); failure != nil {
		return failure
	}
	if program.Result == nil || program.Result.Node == nil {
		return &Failure{
			Class:   ClassNoResult,
			Message: diag.Textf("the pipeline has no result"),
			Hint:    diag.Textf(`assign a frame to a name, as in orders = ff.read_csv("orders.csv")`),
		}
	}
	writes, result := program.Writes(), unwritten(program.Result.Node)
	if j.request.NoWrites {
		writes = nil
	}
	return j.backend.runPlans(ctx, writes, result, options, outcome)
}

func isSaved(result *plan.Node, writes []*plan.Node) bool {
	return slices.ContainsFunc(writes, func(write *plan.Node) bool { return unwritten(write) == result })
}

func (j local) runPlans(ctx context.Context, writes []*plan.Node, result *plan.Node, options RunOptions, outcome *Outcome) error {
	roots := append(slices.Clone(writes), result)
	outputs, temporary, err := j.createOutputs(writes)
	if err != nil {
		return err
	}
	if options.Keep != "" {
		if options.Keep, err = filepath.Abs(options.Keep); err != nil {
			return err
		}
		temporary = append(temporary, partial(options.Keep))
		j.cleanups = append(j.cleanups, func() {
			if outcome.Table == nil {
				_ = os.Remove(partial(options.Keep))
			}
		})
	}
	if err := j.stage(openingStage, func() error { return j.backend.prepare(ctx, roots, temporary...) }); err != nil {
		return err
	}
	wantsResult := options.Keep != "" || options.Stream != nil || !isSaved(result, writes) || sourceRows(result) <= largeSource
	if !wantsResult {
		roots = writes
	}
	if err := j.storeShared(ctx, roots, options.Profile); err != nil {
		return err
	}
	written, err := j.write(ctx, writes, outputs)
	if err != nil {
		return err
	}
	var rows relation
	if wantsResult {
		err := j.stage("result", func() (err error) {
			if rows, err = j.result(ctx, result, options.Keep); err == nil {
				outcome.Page, err = j.page(ctx, rows, 0, options.Head)
			}
			return err
		})
		if err != nil {
			return err
		}
	}

	if err := j.commit(ctx, writes, outputs, written); err != nil {
		return err
	}
	if options.Stream != nil {
		if err := options.Stream(rows.columns, j.stream(ctx, rows)); err != nil {
			return j.explain(ctx, err) // which is final: the files are saved, so there can be no second attempt
		}
	}
	if options.Keep != "" {
		outcome.Table, err = j.publish(ctx, rows, options.Keep)
	}
	return err
}

// partial is where a file is written until it is complete.
func partial(path string) string { return path + ".partial" }

func (j *job) createOutputs(writes []*plan.Node) (outputs []connector.Output, paths []string, err error) {
	for _, write := range writes {
		if write.Op.(*plan.Write).Target.Remote != nil {
			scratch, err := j.scratchDir()
			if err != nil {
				return nil, nil, err
			}
			output, err := j.connections().Create(write, scratch)
			if err != nil {
				return nil, nil, blame(write, err)
			}
			outputs = append(outputs, output)
			continue
		}
		output, err := j.request.Folder.Create(write)
		if err != nil {
			return nil, nil, blame(write, fileError{err})
		}
		j.cleanups = append(j.cleanups, output.Discard)
		outputs, paths = append(outputs, output), append(paths, output.Temp)
	}
	return outputs, paths, nil
}

func (j *job) storeShared(ctx context.Context, roots []*plan.Node, profile bool) error {
	if profile {
		return j.stage(profilingStage, func() (err error) {
			j.record.Steps, err = j.runSteps(ctx, roots)
			return err
		})
	}
	nodes := shared(roots)
	if len(nodes) == 0 {
		return nil
	}
	return j.stage("shared steps", func() error {
		for _, node := range nodes {
			if _, err := j.store(ctx, node); err != nil {
				return err
			}
		}
		return nil
	})
}

// write fills each writer's temporary file.
func (j *job) write(ctx context.Context, writes []*plan.Node, outputs []connector.Output) ([]Written, error) {
	written := make([]Written, len(writes))
	for i, write := range writes {
		target := write.Op.(*plan.Write).Target
		if written[i].Path = target.Path; target.Remote != nil {
			written[i].Connection = target.Remote.Connection
		}
		err := j.stage("write "+written[i].Path, func() (err error) {
			written[i].Rows, err = j.session.Exec(ctx, outputs[i].Copy(j.compile(unwritten(write))))
			if err == nil {
				j.noteComputed(write, written[i].Rows)
			}
			return err
		})
		if err != nil {
			return nil, blame(write, err)
		}
	}
	return written, nil
}

func (j *job) result(ctx context.Context, node *plan.Node, keep string) (relation, error) {
	if keep != "" {
		table, err := j.keep(ctx, node, partial(keep), "snappy")
		if err == nil {
			j.noteComputed(node, table.Rows)
		}
		return table.relation(), err
	}
	table, err := j.store(ctx, node)
	return table.relation(node.Columns), err
}

func (j *job) commit(ctx context.Context, writes []*plan.Node, outputs []connector.Output, written []Written) error {
	if len(outputs) == 0 {
		return nil
	}
	defer j.connections().EndWrites()
	return j.stage("save", func() error {
		for i, output := range outputs {
			if err := output.Finish(ctx); err != nil {
				return blame(writes[i], fileError{err})
			}
		}
		if err := ctx.Err(); err != nil { // the last moment at which stopping changes nothing
			return err
		}
		for _, i := range commitOrder(writes) {
			if err := outputs[i].Commit(ctx); err != nil {
				return blame(writes[i], fileError{err})
			}
			j.record.Written = append(j.record.Written, written[i])
		}
		return nil
	})
}
