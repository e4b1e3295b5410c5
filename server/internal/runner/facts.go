package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/fingerprint"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	cachedFacts = 1024
	// maxFactRows caps a pivot's values, each of which becomes a column.
	maxFactRows = 10_000
)

// spellingCodes are those of the mistakes that do not depend on any file.
var spellingCodes = []string{
	"syntax", "not-in-dialect", "too-large", "too-deep", "unknown-name", "unknown-method", "unknown-argument",
	"unknown-choice", "unknown-input", "missing-argument", "extra-argument", "missing-input", "bad-input", "missing-file",
}

type factKey struct {
	folder string
	need   string
}

func keyOfFact(folder connect.Folder, need string) factKey { return factKey{fmt.Sprint(folder), need} }

// check sets j.checked. An error that a guessed type may have caused is confirmed on the whole files.
func (j *job) check(ctx context.Context) (err error) {
	defer RecoverInto(&err)
	if err := j.meetNeeds(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(j.checked.Program.Diagnostics, j.mayComeFromGuess) && j.stopGuessing() {
		return j.meetNeeds(ctx)
	}
	return nil
}

// mayComeFromGuess spares a user who made a typo the wait for a large file to be read whole.
func (j *job) mayComeFromGuess(d diag.Diagnostic) bool {
	switch {
	case d.Severity != diag.Error || slices.Contains(spellingCodes, d.Code):
		return false
	case d.Code == "unknown-column": // only in JSON can a column first appear late
		return slices.ContainsFunc(j.checked.Program.Used, func(need plan.Need) bool {
			return need.Source != nil && (need.Source.Format == plan.JSON || need.Source.Format == plan.NDJSON)
		})
	default:
		return true
	}
}

// stopGuessing makes later checks exact, and reports whether that can change anything.
func (j *job) stopGuessing() bool {
	if !j.guessing() {
		return false
	}
	j.request.Exact = true
	return true
}

func (j *job) guessing() bool {
	return !j.request.Exact && slices.ContainsFunc(slices.Collect(maps.Values(j.checked.Facts)), isGuess)
}

func isGuess(fact plan.Fact) bool { return fact.Layout != nil && fact.Layout.Guessed }

func hasError(fact plan.Fact) bool {
	return slices.ContainsFunc(fact.Problems, func(p plan.Problem) bool { return p.Severity == diag.Error })
}

// meetNeeds checks the text until the facts that it uses are current and it asks for no more.
func (j *job) meetNeeds(ctx context.Context) error {
	facts := maps.Collect(maps.All(j.checked.Facts))
	// An error may pass without its file changing, as a missing permission does.
	maps.DeleteFunc(facts, func(_ string, fact plan.Fact) bool { return hasError(fact) })
	current := map[string]bool{}
	for exact := j.request.Exact; ; exact = j.request.Exact {
		program := check.Check(j.request.Text, check.Options{Facts: facts, Simple: j.request.Simple, Inputs: j.request.Inputs, Engine: j.request.Engine})
		if j.checked.Program = program; !j.chooseBackend(program) {
			continue
		}
		needs := slices.Concat(program.Used, program.Needs)

		// Files come first, since the other facts are computed from what they hold.
		changed := false
		for _, need := range needs {
			if need.Source == nil || current[need.Key] || j.leavesAlone(need) {
				continue
			}
			saved, had := facts[need.Key]
			if need.Source.Remote != nil && program.Engine == "" {
				fact, known, err := j.remoteFact(ctx, need, needs)
				if err != nil {
					return err
				}
				if facts[need.Key] = fact; !known {
					delete(facts, need.Key)
				}
				changed = changed || known != had || !reflect.DeepEqual(fact, saved)
				continue
			}
			fact, isNew, err := j.backend.sourceFact(ctx, need, saved, had)
			if err != nil {
				return err
			}
			facts[need.Key], current[need.Key] = fact, true
			changed = changed || isNew
		}
		for _, need := range needs {
			if changed || need.Source != nil || slices.ContainsFunc(needs, j.leavesAlone) {
				continue
			}
			if need.Verdict {
				saved, had := facts[need.Key]
				if !current[need.Key] {
					facts[need.Key], current[need.Key] = plan.Fact{Problems: j.backend.verdict(program)}, true
					changed = !had || !reflect.DeepEqual(saved, facts[need.Key])
				}
			} else if program.Engine != "" && need.Rows == nil { // the verdict refuses code and SQL steps
				continue
			} else if need.Code != nil {
				var err error
				if changed, err = j.meetCodeNeed(ctx, need, facts); err != nil {
					return err
				}
			} else if stamp := j.stampOf(need); facts[need.Key].Stamp != stamp {
				fact, err := j.computedFact(ctx, need, stamp)
				if errors.Is(err, errResultGone) && !j.willRun { // the next preview or run will tell
					continue
				} else if err != nil {
					return err
				}
				facts[need.Key], changed = fact, true
			}
		}
		if j.request.Exact != exact {
			clear(current)
		}
		if !changed {
			j.checked.Facts = plan.Facts{}
			for _, need := range program.Used {
				j.checked.Facts[need.Key] = facts[need.Key]
			}
			return nil
		}
	}
}

// stampOf identifies the sources behind a computed fact as they were read. A need's key
// does not tell a guess from the exact fact that replaces it, whose types may differ.
func (j *job) stampOf(need plan.Need) string {
	var versions []string
	for _, node := range upstream(cmp.Or(need.Rows, need.Describe)) {
		if _, ok := node.Op.(*plan.Scan); ok {
			versions = append(versions, j.versionOf(node))
		}
	}
	return fingerprint.OfValues(versions)
}

// currentFact is a backend's sourceFact for a source with that stamp, which describe is asked about if it must be.
func (j *job) currentFact(need plan.Need, stamp string, saved plan.Fact, had bool, describe func() (plan.Fact, error)) (plan.Fact, bool, error) {
	serves := func(fact plan.Fact) bool { return fact.Stamp == stamp && (!j.request.Exact || !isGuess(fact)) }

	key := keyOfFact(*j.request.Folder, need.Key)
	cached, ok := j.runner.facts.Get(key)
	ok = ok && serves(cached)
	switch outdone := ok && isGuess(saved) && !isGuess(cached); {
	case had && serves(saved) && !outdone:
		return saved, false, nil
	case ok:
		return cached, true, nil
	}

	j.report("reading "+need.Source.Path, -1)
	fact, err := describe()
	if err == nil && (j.request.Exact || !hasError(fact)) {
		j.runner.facts.Add(key, fact)
	}
	return fact, true, err
}

// computedFact meets a need that takes the engine. What the program or its data got wrong becomes a problem.
func (j *job) computedFact(ctx context.Context, need plan.Need, stamp string) (plan.Fact, error) {
	key := keyOfFact(*j.request.Folder, need.Key)
	if fact, ok := j.runner.facts.Get(key); ok && fact.Stamp == stamp {
		return fact, nil
	}
	compute, node := j.rowsFact, need.Rows
	if need.Describe != nil {
		compute, node = j.columnsFact, need.Describe
	}
	fact, err := compute(ctx, node)
	if errors.Is(err, errResultGone) {
		return plan.Fact{}, err
	} else if err != nil {
		failure := j.explain(ctx, err)
		kind, fromEngine := engine.KindOf(err)
		if inData := fromEngine && kind == engine.BadValue || errors.Is(err, connect.ErrStale) || mayBeMisread(err) ||
			failure.Class == ClassCheck || failure.Class == ClassTooLarge; !inData {
			return plan.Fact{}, failure
		}
		message := failure.Message
		if step := failure.Step; step != nil { // the problem is shown on the step that asked, which is a later one
			message = diag.Textf("%s on line %s failed: %s", step.Op, step.Line, message)
		}
		fact = problem(failure.Class, message)
		fact.Problems[0].Hint = failure.Hint
	}
	fact.Stamp = stamp
	if !hasError(fact) {
		j.runner.facts.Add(key, fact)
	}
	return fact, nil
}

func problem(code string, message diag.Text) plan.Fact {
	return plan.Fact{Problems: []plan.Problem{{Code: code, Severity: diag.Error, Message: message}}}
}

func (j *job) rowsFact(ctx context.Context, node *plan.Node) (plan.Fact, error) {
	j.report("finding the columns", -1)
	if err := j.backend.prepare(ctx, []*plan.Node{node}); err != nil {
		return plan.Fact{}, err
	}
	rows, err := j.collect(ctx, j.compile(slice(node, 0, maxFactRows+1)), node.Columns)
	if err != nil {
		return plan.Fact{}, err
	}
	if len(rows) > maxFactRows {
		return problem("too-many-columns", diag.Textf("this would make more than %s columns, one per distinct value", maxFactRows)), nil
	}
	fact := plan.Fact{Rows: make([][]*string, len(rows))}
	for i, row := range rows {
		if err := json.Unmarshal(row, &fact.Rows[i]); err != nil {
			return plan.Fact{}, err
		}
	}
	return fact, nil
}

func (j *job) columnsFact(ctx context.Context, node *plan.Node) (plan.Fact, error) {
	var roots []*plan.Node
	if j.willRun && !slices.ContainsFunc(upstream(node), readsDatabase) { // asking for the inputs' files now lets the run use the same session
		roots = node.Inputs
	}
	if err := j.backend.prepare(ctx, roots); err != nil {
		return plan.Fact{}, err
	}
	columns, err := j.session.Describe(ctx, node)
	if kind, ok := engine.KindOf(err); ok && (kind == engine.BadQuery || kind == engine.BadValue) {
		// No row was read, so only a column's name can have come from data.
		fromData := slices.ContainsFunc(node.Inputs, func(input *plan.Node) bool { return namesFromData(input.Columns) })
		return problem("sql", diag.Text{{Text: plainly(err.Error()), FromData: fromData}}), nil
	}
	return plan.Fact{Columns: columns}, err
}

func namesFromData(columns []types.Column) bool {
	return slices.ContainsFunc(columns, func(column types.Column) bool {
		return column.FromData || namesFromData(innermost(column.Type).Fields)
	})
}
