package copilot

import (
	"context"
	"slices"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
)

// asideTime is how long a pipeline's sources are waited for. Without them its columns are only unknown.
const asideTime = 5 * time.Second

// aside opens a version of a pipeline that a request refers to. It runs none of its code steps.
func (s *Service) aside(ctx context.Context, caller workspace.Caller, item workspace.Item, files change.Files) (agent.Aside, error) {
	cells, err := fetchAll(s.config.Store, restored, caller.Key(item.ID))
	if err != nil {
		return agent.Aside{}, err
	}
	aside := agent.Aside{Pipeline: change.Open(files, check.Options{Facts: item.Facts}), Restored: slices.Concat(cells...)}
	if len(aside.Pipeline.Program.Needs) == 0 {
		return aside, nil
	}
	ctx, stop := context.WithTimeout(ctx, asideTime)
	defer stop()
	if checked, err := s.hostOf(caller).OpenPipeline(ctx, files, item.Facts); err == nil {
		aside.Pipeline = checked
	}
	return aside, nil
}

// pipelineRows is nil if the caller has no such pipeline deployed, or its columns cannot be found out.
func (s *Service) pipelineRows(ctx context.Context, caller workspace.Caller, path string) *agent.Shape {
	release, err := s.config.Workspace.Released(caller, workspace.PipelineKind, path, 0)
	if err != nil {
		return nil
	}
	item, err := s.config.Workspace.Get(caller, release.ID)
	if err != nil {
		return nil
	}
	aside, err := s.aside(ctx, caller, item, release.Files)
	if err != nil {
		return nil
	}
	return aside.Rows()
}
