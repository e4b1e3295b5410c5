package copilot

import (
	"cmp"
	"errors"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ChatEdit is an item that a chat has written or deleted, as it is now.
type ChatEdit struct {
	ID      string         `json:"id" doc:"The item's. Its diff is at /api/compare/{item}."`
	Kind    workspace.Kind `json:"kind"`
	Path    string         `json:"path"`
	Turn    string         `json:"turn" doc:"The last turn that changed it."`
	Updated time.Time      `json:"updated"`
	Created bool           `json:"created,omitempty" doc:"The chat made it."`
	State   EditState      `json:"state" enum:"draft,deployed,discarded,deleted"`
	Version int64          `json:"version" doc:"What to deploy."`
	Release int64          `json:"release,omitempty" doc:"The latest deployed version. Without one, a draft cannot be discarded, only deleted."`
	Stale   bool           `json:"stale,omitempty" doc:"Another version was deployed after the draft began."`
	Summary string         `json:"summary,omitempty" doc:"How the draft differs from what is deployed."`
}

// EditState is what has become of an edit.
type EditState string

// The states of an edit.
const (
	EditDraft     EditState = "draft"
	EditDeployed  EditState = "deployed"
	EditDiscarded EditState = "discarded"
	EditDeleted   EditState = "deleted"
)

var chatEdits = store.Bucket[ChatEdit]("chat_edits") // by chat and item, each as the chat left it

// noteEdit lists an item among the chat's edits.
func (t *talk) noteEdit(tx *store.Tx, item workspace.Summary, created bool) error {
	key := chatKey(t.caller, t.chat, item.ID)
	earlier, _, err := chatEdits.Get(tx, key)
	t.announceList(tx, t.caller, t.chat, "edits")
	return cmp.Or(err, chatEdits.Put(tx, key, ChatEdit{
		ID: item.ID, Kind: item.Kind, Path: item.Path, Turn: t.turn.turn.ID, Updated: time.Now(), Created: created || earlier.Created, Release: item.Release,
	}))
}

// Edits lists the items that a chat has changed, the oldest item first.
func (s *Service) Edits(caller workspace.Caller, chat string) ([]ChatEdit, error) {
	if _, err := s.subject(caller, chat); err != nil {
		return nil, err
	}
	edits, err := fetchAll(s.config.Store, chatEdits, chatKey(caller, chat))
	for i := 0; i < len(edits) && err == nil; i++ {
		err = s.followEdit(caller, &edits[i])
	}
	return edits, err
}

func (s *Service) followEdit(caller workspace.Caller, edit *ChatEdit) error {
	item, err := s.config.Workspace.Get(caller, edit.ID)
	if isRefusal(err, workspace.NotFound) {
		edit.State = EditDeleted
		return nil
	}
	switch {
	case err != nil:
		return err
	case item.Draft:
		edit.State = EditDraft
		if review, err := s.config.Workspace.Review(caller, workspace.FromDrafts, item.ID); err == nil {
			edit.Summary = review.Summary
		}
	case item.Release > edit.Release:
		edit.State = EditDeployed
	default:
		edit.State = EditDiscarded
	}
	edit.Path, edit.Version, edit.Release, edit.Stale = item.Path, item.Version, item.Release, item.Stale
	return nil
}

func isRefusal(err error, reason workspace.Reason) bool {
	refusal, ok := errors.AsType[*workspace.Error](err)
	return ok && refusal.Reason == reason
}
