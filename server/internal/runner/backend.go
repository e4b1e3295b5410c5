package runner

import (
	"context"

	"headrace/server/internal/connect"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// backend is the engine that computes a job's plans: DuckDB on this machine, or a Spark cluster.
// Either way the rows that a user sees end in the job's own session, where they are paged, kept and summed up.
type backend interface {
	// verdict says what the engine cannot run of a program, or runs badly.
	verdict(*check.Program) []plan.Problem
	// sourceFact returns the best current fact about a source, and whether that is not the saved one.
	sourceFact(ctx context.Context, need plan.Need, saved plan.Fact, had bool) (plan.Fact, bool, error)
	// prepare readies a session that can give the roots' rows and write the outputs, and nothing else.
	prepare(ctx context.Context, roots []*plan.Node, outputs ...string) error
	// preparePage follows prepare for a preview, which needs no rows but the page's.
	preparePage(ctx context.Context, page *plan.Node) error
	count(ctx context.Context, node *plan.Node) (int64, error)
	countFrames(ctx context.Context, frames []*check.Frame, found func(Count)) error
	// runPlans saves the writers' inputs, and gives the outcome its result.
	runPlans(ctx context.Context, writes []*plan.Node, result *plan.Node, options RunOptions, outcome *Outcome) error
	// locate finds the step behind an error that does not name one.
	locate(ctx context.Context, err error) error
}

// local is DuckDB, in the job's session.
type local struct{ *job }

// chooseBackend follows the program's choice. It reports false if the text has to be checked again, for the default engine.
func (j *job) chooseBackend(program *check.Program) bool {
	switch _, chosen := j.backend.(*cluster); {
	case program.Engine != "" && !chosen:
		j.backend = newCluster(j, program.Engine)
	case !chosen && j.request.Engine == "" && j.request.DefaultEngine != "" && program.EngineSpan == (diag.Span{}):
		j.request.Engine = j.request.DefaultEngine
		return false
	}
	return true
}

func (local) verdict(program *check.Program) (problems []plan.Problem) {
	for _, use := range program.Operations {
		if use.Method() == "write_catalog_table" {
			problems = append(problems, needsCluster(use.Span))
		}
	}
	return problems
}

func needsCluster(span diag.Span) plan.Problem {
	return plan.Problem{
		Code: "needs-spark", Severity: diag.Error, Span: span, Message: diag.Textf("catalog tables are on a Spark cluster, and this pipeline runs on this machine"),
		Hint: diag.Textf(`choose its engine: %s = "f/team/spark" names a Spark resource, and --engine an address`, check.EngineName),
	}
}

func (j local) sourceFact(ctx context.Context, need plan.Need, saved plan.Fact, had bool) (plan.Fact, bool, error) {
	if need.Source.Format == plan.Catalog {
		return plan.Fact{Problems: []plan.Problem{needsCluster(diag.Span{})}}, true, nil
	}
	folder, effort := *j.request.Folder, connect.Sample
	if j.request.Exact {
		effort = connect.Whole
	}
	return j.currentFact(need, folder.Stamp(*need.Source), saved, had, func() (plan.Fact, error) { return folder.Describe(ctx, *need.Source, effort) })
}

func (local) preparePage(context.Context, *plan.Node) error { return nil }
