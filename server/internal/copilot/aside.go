package copilot

import (
	"context"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// aside opens a version of a pipeline that a request refers to.
func (s *Service) aside(ctx context.Context, caller workspace.Caller, item workspace.Item, files change.Files) (agent.Aside, error) {
	cells, err := s.restoredIn(caller, item.ID)
	if err != nil {
		return agent.Aside{}, err
	}
	return s.hostOf(caller).Aside(ctx, author.Item{Files: files, Facts: item.Facts, Restored: cells}), nil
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
