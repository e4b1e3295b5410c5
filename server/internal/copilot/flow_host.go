package copilot

import (
	"context"
	"fmt"
	"sync"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/flowassist"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// recalledRuns is how far back a step's result is looked for, since a test may run one step alone.
const recalledRuns = 10

// flowHost answers for one version of a workflow, from what the caller may see. It asks no model.
func (s *Service) flowHost(ctx context.Context, caller workspace.Caller, item string, files change.Files) flowassist.Host {
	flow, _ := openflow.Parse(files)
	runs := sync.OnceValue(func() []workflowRun { return s.workflowRuns(caller, item) })
	rows := map[string]*agent.Shape{}
	return flowassist.Host{
		Facts: s.hostOf(caller).WorkflowFacts,
		IsLibrary: func(ctx context.Context, language, code string) bool {
			return author.IsLibrary(ctx, s.config.Runner.Scripts(), language, code)
		},
		Code: func(step *openflow.Step) (language, code string) {
			found := s.deployedScript(caller, step.Path)
			return found.Language, found.Code
		},
		Rows: func(step *openflow.Step) *agent.Shape {
			if _, known := rows[step.Path]; !known {
				rows[step.Path] = s.pipelineRows(ctx, caller, step.Path)
			}
			return rows[step.Path]
		},
		Shapes: func(step *openflow.Step, known string) (result, item *agent.Shape) {
			for _, run := range runs() {
				record, then := run.steps[step.ID], run.flow.Step(step.ID)
				hasResult := result == nil && record.Status == workflow.Succeeded && workOf(then) == workOf(step)
				hasItem := item == nil && record.Total > 0 && leadUpTo(run.flow, step.ID) == leadUpTo(flow, step.ID)
				if !hasResult && !hasItem {
					continue
				}
				detail, _ := s.config.Jobs.Step(caller, run.id, record.Key) // what has been erased is unknown
				if hasResult && detail.Result != nil {
					result = agent.ShapeOf(detail.Result, known)
				}
				if hasItem && detail.FirstItem != nil {
					item = agent.ShapeOf(detail.FirstItem, known)
				}
			}
			return result, item
		},
	}
}

// deployedScript has no code if the caller has no such script.
func (s *Service) deployedScript(caller workspace.Caller, path string) workflow.Script {
	release, _ := s.config.Workspace.Released(caller, workspace.ScriptKind, path, 0)
	return jobs.ScriptOf(path, release.Files)
}

type workflowRun struct {
	id    string
	flow  *openflow.Flow
	steps map[string]workflow.Step
}

// workflowRuns returns the caller's own, the latest first. One that cannot be read only leaves shapes unknown.
func (s *Service) workflowRuns(caller workspace.Caller, item string) (runs []workflowRun) {
	page, _ := s.config.Workspace.SearchRuns(caller, workspace.RunFilter{Item: item, User: caller.User, Paging: store.Paging{Limit: recalledRuns}})
	for _, summary := range page.Runs {
		run, _ := s.config.Workspace.FindRun(caller, summary.ID)
		files, _ := s.config.Workspace.RunFiles(caller, run)
		latest, _ := s.config.Jobs.Steps(caller, summary.ID, jobs.StepFilter{Latest: true})
		past := workflowRun{id: summary.ID, steps: map[string]workflow.Step{}}
		past.flow, _ = openflow.Parse(files)
		for _, step := range latest.Steps {
			past.steps[step.ID] = step
		}
		runs = append(runs, past)
	}
	return runs
}

// workOf spells what decides the shape of a step's result.
func workOf(outer *openflow.Step) (work string) {
	for step := range openflow.Walk(outer) {
		work += ownWork(step)
	}
	return work
}

// leadUpTo spells what decides the shape of a loop's items.
func leadUpTo(flow *openflow.Flow, loop string) (work string) {
	for step := range flow.All() {
		if work += ownWork(step); step.ID == loop {
			break
		}
	}
	return work
}

func ownWork(step *openflow.Step) string {
	return fmt.Sprintln(step.Type, step.Path, step.Name, step.Content, step.Mock != nil, string(step.Node.Get("value", "iterator").JSON()))
}
