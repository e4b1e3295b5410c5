package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/server/internal/connect"
	"headrace/server/internal/script"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// ClassCode is the class of a code step's own failure.
const ClassCode = "code"

// codeWanted says which code steps a job runs. Without one it runs none, and uses the results that the runner has.
type codeWanted struct {
	// all runs each anew, as a real run must. Otherwise only those behind pick's frame run, unless they have a result.
	all  bool
	pick Pick
}

func (w *codeWanted) includes(program *check.Program, code *plan.Code) bool {
	if w == nil || w.all {
		return w != nil
	}
	frame := program.Result
	if w.pick != nil {
		frame = w.pick(program)
	}
	return stepsBehind(frame)[program.Steps[code.Step]]
}

// meetCodeNeed brings a code step's fact up to date, and reports whether the text must be checked again.
func (j *job) meetCodeNeed(ctx context.Context, need plan.Need, facts plan.Facts) (changed bool, err error) {
	saved, had := facts[need.Key]
	fact, known := j.coded[need.Key]
	wanted := j.wantsCode.includes(j.checked.Program, need.Code)
	if !known && (!wanted || !j.wantsCode.all) {
		fact, known = j.runner.results.lookup(keyOfFact(*j.request.Folder, need.Key))
	}
	switch {
	case known:
	case !wanted && j.willRun, // its columns are of no use without its rows
		wanted && j.wantsCode.all && j.blocker(nil) != nil: // a run that is lost should have no effects, unless old columns are to blame
		delete(facts, need.Key)
		return had, nil //nolint:nilerr // the run reports what blocks it
	case !wanted:
		return false, nil
	case !j.request.RunCode:
		fact = problem(ClassCode, diag.Textf("code steps may not run here: the code is a model's, or the machine has no sandbox and only an admin may try it"))
	case !j.request.Exact && slices.ContainsFunc(slices.Collect(maps.Values(facts)), isGuess): // a wrong guess of a type would have the code run twice
		j.request.Exact = true
		return true, nil
	default:
		if fact, err = j.runCode(ctx, need); err != nil {
			return false, err
		}
	}
	fact.Learned = true
	j.coded[need.Key], facts[need.Key] = fact, fact
	return !had || saved.Stamp != fact.Stamp, nil
}

// runCode hands a step its inputs as Parquet, and keeps what it gives. Its own failure is a problem in the fact.
func (j *job) runCode(ctx context.Context, need plan.Need) (plan.Fact, error) {
	dir, err := j.runner.results.makeFolder()
	if err != nil {
		return plan.Fact{}, err
	}
	defer os.RemoveAll(dir)
	code := need.Code
	transform := script.Transform{Code: code.Text, Polars: code.Polars, Dir: dir, DryRun: !j.wantsCode.all || j.request.NoWrites, Log: j.log}
	if transform.Inputs, err = j.writeInputs(ctx, code, dir); err != nil {
		return plan.Fact{}, err
	}
	j.closeSession() // its memory is the code's now
	err = j.stage(j.checked.Program.Steps[code.Step].Op, func() error { return j.runner.scripts.Transform(ctx, transform) })
	if ctx.Err() != nil {
		return plan.Fact{}, ctx.Err()
	} else if err != nil {
		return codeProblem(err), nil
	}

	name, err := j.runner.results.adopt(filepath.Join(dir, script.FrameOutput))
	if err != nil {
		return codeProblem(err), nil
	}
	found, err := j.runner.results.folder().Describe(ctx, parquetNamed(name), connect.Whole)
	if err != nil || hasError(found) {
		j.runner.results.discard(name)
		for i := range found.Problems { // they may name a column
			found.Problems[i] = codeProblem(errors.New(found.Problems[i].Message.String())).Problems[0]
		}
		return plan.Fact{Problems: found.Problems}, err
	}
	fact := plan.Fact{Stamp: name, Size: found.Size, Columns: markUnseen(found.Columns, namesKnownTo(code))}
	if err := j.pinResult(name); err != nil {
		return plan.Fact{}, err
	}
	j.runner.results.keep(keyOfFact(*j.request.Folder, need.Key), fact)
	return fact, nil
}

func parquetNamed(name string) plan.Source {
	return plan.Source{Format: plan.Parquet, Path: name, NoGlob: true, CutNanoseconds: true}
}

func (j *job) writeInputs(ctx context.Context, code *plan.Code, dir string) (inputs []script.FrameInput, err error) {
	for i, input := range code.Inputs {
		name := fmt.Sprintf("input_%d.parquet", i+1)
		write := plan.NodeOver(unwritten(input.Node), &plan.Write{Target: plan.Target{Format: plan.Parquet, Path: name, Compression: "snappy"}})
		output, err := connect.Folder{Dir: dir}.Create(write)
		if err != nil {
			return nil, err
		}
		if err := j.backend.prepare(ctx, write.Inputs, output.Temp); err != nil {
			return nil, err
		}
		if _, err := j.session.Exec(ctx, output.Copy(j.compile(write.Inputs[0]))); err != nil {
			return nil, blame(write.Inputs[0], err)
		}
		if err := output.Commit(ctx); err != nil {
			return nil, err
		}
		inputs = append(inputs, script.FrameInput{Name: input.Name, File: name})
	}
	return inputs, nil
}

// codeProblem words a failure. All that the code said counts as data, since it may quote a cell.
func codeProblem(err error) plan.Fact {
	fact := problem(ClassCode, diag.Data(shorten(err.Error())))
	if failure, ok := errors.AsType[*script.Error](err); ok && failure.Line > 0 {
		fact.Problems[0].Message = diag.Textf("line %s of the code: %s", failure.Line, fact.Problems[0].Message)
		fact.Problems[0].Line = failure.Line
	}
	fact.Problems[0].Param = "code"
	return fact
}

// namesKnownTo returns a test for the names that a code step can have had from anywhere but the data.
func namesKnownTo(code *plan.Code) func(name string) bool {
	known := strings.FieldsFunc(code.Text, func(r rune) bool { return !syntax.InWord(r) })
	var add func([]types.Column)
	add = func(columns []types.Column) {
		for _, column := range columns {
			if !column.FromData {
				known = append(known, column.Name)
			}
			add(innermost(column.Type).Fields)
		}
	}
	for _, input := range code.Inputs {
		add(input.Node.Columns)
	}
	return func(name string) bool {
		return slices.Contains(known, name) || strings.Contains(code.Text, `"`+name+`"`) || strings.Contains(code.Text, "'"+name+"'")
	}
}

func innermost(t types.Type) types.Type {
	for t.Is(types.List) {
		t = *t.Elem
	}
	return t
}

// markUnseen flags the columns and fields whose names may be cells, as after a pivot.
func markUnseen(columns []types.Column, known func(string) bool) []types.Column {
	for i, column := range columns {
		columns[i].FromData = !known(column.Name)
		markUnseen(innermost(column.Type).Fields, known)
	}
	return columns
}

// pinResult links a result into the job's own folder, where it stays even if the runner drops it.
func (j *job) pinResult(name string) error {
	scratch, err := j.scratchDir()
	if err != nil {
		return err
	}
	if err := os.Link(filepath.Join(j.runner.results.folder().Dir, name), filepath.Join(scratch, name)); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// errResultGone is met when the runner has dropped a code step's result, or has restarted since.
var errResultGone = fmt.Errorf("the rows of a code step are no longer kept: %w", connect.ErrStale)

// openResult is connect's Open for what a code step gave.
func (j *job) openResult(ctx context.Context, scan *plan.Node) (connect.Input, error) {
	name := filepath.Base(scan.Op.(*plan.Scan).Fact.Stamp)
	if j.pinResult(name) != nil {
		return connect.Input{}, errResultGone
	}
	folder, source := connect.Folder{Dir: j.scratch}, parquetNamed(name)
	fact, err := folder.Describe(ctx, source, connect.Whole)
	if err != nil {
		return connect.Input{}, err
	}
	return folder.Open(ctx, &plan.Node{Op: &plan.Scan{Source: source, Fact: fact}, Columns: scan.Columns}, j.scratch)
}
