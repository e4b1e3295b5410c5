package jobs

import (
	"slices"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Draft is a version of an item that is not deployed.
type Draft struct {
	workspace.Summary
	Files change.Files `json:"files"`
}

// Drafts stand in for the deployed versions wherever a test's steps or imports name their items.
type Drafts []Draft

func (d Drafts) at(kind workspace.Kind, path string) (Draft, bool) {
	at := slices.IndexFunc(d, func(draft Draft) bool { return draft.Kind == kind && draft.Path == path })
	if at < 0 {
		return Draft{}, false
	}
	return d[at], true
}

func (d Drafts) peer(kind workspace.Kind, path string) (change.Files, bool) {
	draft, found := d.at(kind, path)
	return draft.Files, found
}

func (s *Service) admitDrafts(caller workspace.Caller, drafts Drafts) error {
	for _, draft := range drafts {
		if err := s.space.Admit(caller, draft.Kind, draft.Files); err != nil {
			return err
		}
	}
	return nil
}

// library finds what the run's steps and imports name.
func (x *execution) library(caller workspace.Caller) library {
	return library{space: x.s.space, caller: caller, peers: x.ticket.Drafts.peer}
}

// pipeline returns the version of one that a step of the run is to run.
func (x *execution) pipeline(caller workspace.Caller, path string) (workspace.RunHead, change.Files, error) {
	if draft, found := x.ticket.Drafts.at(workspace.PipelineKind, path); found {
		return workspace.RunHead{Kind: draft.Kind, Item: draft.ID, Path: path, Source: workspace.FromDraft, Version: draft.Version}, draft.Files, nil
	}
	release, err := x.s.space.Released(caller, workspace.PipelineKind, path, 0)
	return workspace.HeadOf(release), release.Files, err
}
