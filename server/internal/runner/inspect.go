package runner

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/engine"
	"headrace/server/internal/fingerprint"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// The codes of findings.
const (
	NoMatch        = "no-match"
	JoinMultiplies = "join-multiplies"
	JoinDrops      = "join-drops"
	EmptyResult    = "empty-result"
)

// Finding is a warning about what a step does with the data. Cell values in its texts are marked.
// The edits of its fixes hold them unmarked, so those are for the user alone.
type Finding struct {
	Step int // index in Program.Steps
	diag.Diagnostic
}

// Inspection is a checked pipeline, and what its data says about it.
type Inspection struct {
	Checked
	Findings []Finding // in order of step
}

// Inspect tries a pipeline on all of its data, writing nothing, and warns of a compared value that
// no row has, a join that multiplies or drops rows, and an empty result. It passes over the steps
// that cannot run.
func (r *Runner) Inspect(ctx context.Context, request Request) (*Inspection, error) {
	j := r.newJob(request)
	j.background = true
	var findings []Finding
	outcome := j.execute(ctx, func(*Outcome) error {
		findings = nil
		for _, look := range slices.Concat(j.literalChecks(), j.joinChecks(), j.emptyChecks()) {
			found, err := look(ctx)
			if err != nil && !j.failsOnData(err) && !isTooLarge(err) {
				return err
			}
			for _, finding := range found {
				if !slices.ContainsFunc(findings, finding.repeats) {
					findings = append(findings, finding)
				}
			}
		}
		return nil
	})
	if failure := outcome.Record.Failure; failure != nil {
		return nil, failure
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Step - b.Step })
	return &Inspection{Checked: outcome.Checked, Findings: findings}, nil
}

// localCheck looks for one kind of trouble in one place.
type localCheck func(context.Context) ([]Finding, error)

func warning(step *check.Step, code string, message diag.Text) Finding {
	return Finding{step.Index, diag.Diagnostic{Code: code, Severity: diag.Warning, Span: step.Span, Message: message}}
}

func (f Finding) repeats(other Finding) bool {
	return f.Step == other.Step && slices.Equal(f.Message, other.Message)
}

// failsOnData reports whether err is a value's own fault, which exact types would not mend.
func (j *job) failsOnData(err error) bool {
	kind, fromEngine := engine.KindOf(err)
	return (fromEngine && kind == engine.BadValue || mayBeMisread(err)) && !j.guessing()
}

// probe runs a query with few rows, all of text, over the tables input_0, input_1... which are the
// nodes in any order. The answer is kept for as long as the nodes and their files stay as they are.
func (j *job) probe(ctx context.Context, sql string, nodes ...*plan.Node) ([][]*string, error) {
	question := []any{sql}
	for _, node := range nodes {
		question = append(question, j.planKey(node))
	}
	key := keyOfFact(*j.request.Folder, fingerprint.OfValues(question...))
	if fact, ok := j.runner.facts.Get(key); ok {
		return fact.Rows, nil
	}
	if err := j.runner.previews.wait(ctx); err != nil {
		return nil, err
	}
	if err := j.backend.prepare(ctx, nodes); err != nil {
		return nil, err
	}
	tables := make([]string, len(nodes))
	for i, node := range nodes {
		tables[i] = fmt.Sprintf("input_%d AS %s", i, j.from(unwritten(node)))
	}
	rows, err := decodeRows[[]*string](ctx, j, "WITH "+strings.Join(tables, ", ")+" SELECT * FROM ("+sql+")")
	if err == nil {
		j.runner.facts.Add(key, plan.Fact{Rows: rows})
	}
	return rows, err
}

// number reads a count that a probe gave. Null, the sum of no rows, is 0.
func number(cell *string) int64 {
	if cell == nil {
		return 0
	}
	n, _ := strconv.ParseInt(*cell, 10, 64) // past the range it gives the largest
	return n
}

// emptyChecks looks at the result and at all that is written.
func (j *job) emptyChecks() (checks []localCheck) {
	program := j.checked.Program
	writes := program.Writes()
	for _, frame := range framesOf(program) {
		if frame == program.Result || slices.Contains(writes, frame.Node) {
			checks = append(checks, func(ctx context.Context) ([]Finding, error) { return j.checkEmpty(ctx, frame) })
		}
	}
	return checks
}

func (j *job) checkEmpty(ctx context.Context, end *check.Frame) ([]Finding, error) {
	culprit, err := j.firstEmpty(ctx, end)
	if culprit == nil || err != nil {
		return nil, err
	}
	message := diag.Textf("the result is empty: no row is left after this step")
	if len(culprit.Step.Inputs) == 0 {
		message = diag.Textf("the result is empty: this step gives no rows")
	}
	return []Finding{warning(culprit.Step, EmptyResult, message)}, nil
}

// firstEmpty follows an empty frame back to the one whose inputs have rows. It gives nil if frame has rows.
func (j *job) firstEmpty(ctx context.Context, frame *check.Frame) (*check.Frame, error) {
	if frame == nil || frame.Node == nil || len(frame.Node.Columns) == 0 {
		return nil, nil
	}
	if rows, err := j.probe(ctx, "SELECT '' FROM input_0 LIMIT 1", frame.Node); err != nil || len(rows) > 0 {
		return nil, err
	}
	for _, input := range frame.Step.Inputs {
		if earlier, err := j.firstEmpty(ctx, input); earlier != nil || err != nil {
			return earlier, err
		}
	}
	return frame, nil
}
