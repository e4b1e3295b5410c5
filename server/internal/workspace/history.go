package workspace

import (
	"errors"
	"slices"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

const (
	maxUndoSteps = 200
	// maxDraftVersions is how many versions each user keeps of an item, besides those that ran lately.
	maxDraftVersions = 1000
	maxRanVersions   = 100
	// A burst of typing ends at a pause, or when it has gone on for long.
	burstPause  = 3 * time.Second
	burstLength = time.Minute
)

// history holds a user's undo and redo stacks for an item, the latest step last.
type history struct {
	Undo  []step `json:"undo,omitempty"`
	Redo  []step `json:"redo,omitempty"`
	Burst *burst `json:"burst,omitempty"`
	// Versions are those that the user has saved, and Ran those that runs name; the latest last.
	Versions []int64 `json:"versions,omitempty"`
	Ran      []int64 `json:"ran,omitempty"`
}

// step is one change. Each item that it touched has it on a stack.
type step struct {
	ID    string     `json:"id"`
	Items []itemStep `json:"items"`
}

type itemStep struct {
	Item string `json:"item"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
}

// burst is set while more typing may join the latest step.
type burst struct {
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
}

func (b *burst) goesOn(now time.Time) bool {
	return b != nil && now.Sub(b.Last) < burstPause && now.Sub(b.Started) < burstLength
}

var histories = store.Bucket[history]("draft_histories") // by workspace, id and user

func editHistory(tx *store.Tx, caller Caller, id string, edit func(*history) error) error {
	past, _, err := histories.Get(tx, caller.ownKey(id))
	if err == nil {
		err = edit(&past)
	}
	if err != nil {
		return err
	}
	return histories.Put(tx, caller.ownKey(id), past)
}

// logVersion notes a new version, and past the limit drops the oldest that no recent run names.
func logVersion(tx *store.Tx, caller Caller, id string, number int64) error {
	return editHistory(tx, caller, id, func(h *history) error {
		if h.Versions = append(h.Versions, number); len(h.Versions) <= maxDraftVersions+len(h.Ran) {
			return nil
		}
		oldest := slices.IndexFunc(h.Versions, func(n int64) bool { return !slices.Contains(h.Ran, n) })
		return h.drop(tx, caller, id, h.Versions[oldest])
	})
}

// drop removes a version, if it is one of the user's own.
func (h *history) drop(tx *store.Tx, caller Caller, id string, number int64) error {
	i := slices.Index(h.Versions, number)
	if i < 0 {
		return nil
	}
	h.Versions = slices.Delete(h.Versions, i, i+1)
	return versions.Delete(tx, versionKey(caller, id, number))
}

// joining says whether an edit may become part of the step before it.
type joining int

const (
	alone joining = iota
	typed
	// placed sets the places of newly typed steps, which belong to that typing however late they come.
	placed
)

// remember records as one step the versions that were just added.
func (s *Service) remember(tx *store.Tx, caller Caller, parts []itemStep, how joining) error {
	id, err := tx.NewID()
	if err != nil {
		return err
	}
	made, now := step{ID: id, Items: parts}, s.now()
	for _, part := range parts {
		err := editHistory(tx, caller, part.Item, func(h *history) error {
			if how != alone && h.Burst.goesOn(now) || how == placed && h.Burst != nil {
				if latest := &h.Undo[len(h.Undo)-1].Items[0]; latest.To == part.From {
					latest.To, h.Burst.Last = part.To, now
					return h.drop(tx, caller, part.Item, part.From)
				}
			}
			h.Undo, h.Redo, h.Burst = append(h.Undo[max(0, len(h.Undo)+1-maxUndoSteps):], made), nil, nil
			if how != alone {
				h.Burst = &burst{Started: now, Last: now}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// endBurst ends a burst of typing, which would otherwise replace the item's current version.
func endBurst(tx *store.Tx, caller Caller, id string) error {
	return editHistory(tx, caller, id, func(h *history) error {
		h.Burst = nil
		return nil
	})
}

func forgetSteps(tx *store.Tx, caller Caller, id string) error {
	return editHistory(tx, caller, id, func(h *history) error {
		h.Undo, h.Redo, h.Burst = nil, nil, nil
		return nil
	})
}

// keepVersion holds on to the caller's latest version of an item, for a run that names it.
func keepVersion(tx *store.Tx, caller Caller, id string) error {
	return editHistory(tx, caller, id, func(h *history) error {
		if h.Burst = nil; len(h.Versions) > 0 {
			h.Ran = slices.Compact(append(h.Ran, h.Versions[len(h.Versions)-1]))
			h.Ran = h.Ran[max(0, len(h.Ran)-maxRanVersions):]
		}
		return nil
	})
}

// stacks returns the stack that an undo or a redo takes a step from, and the one that it puts it on.
func (h *history) stacks(direction Origin) (from, to *[]step) {
	if direction == undone {
		return &h.Undo, &h.Redo
	}
	return &h.Redo, &h.Undo
}

// Undo takes back an item's latest change, in every item that the change touched.
func (s *Service) Undo(caller Caller, id string) (Item, error) { return s.travel(caller, id, undone) }

// Redo makes again the change that was last undone.
func (s *Service) Redo(caller Caller, id string) (Item, error) { return s.travel(caller, id, redone) }

func (s *Service) travel(caller Caller, id string, direction Origin) (Item, error) {
	return s.changing(caller, id, func(tx *store.Tx, _ view) error {
		past, _, err := histories.Get(tx, caller.ownKey(id))
		if err != nil {
			return err
		}
		from, _ := past.stacks(direction)
		if len(*from) == 0 {
			return Refuse(Conflict, "There is nothing to %s.", direction)
		}
		latest := (*from)[len(*from)-1]
		for _, part := range latest.Items {
			if err := s.replay(tx, caller, latest, part, direction); err != nil && !errors.Is(err, errNoItem) {
				return err
			}
		}
		return nil
	})
}

// replay undoes or redoes one item's part of a step.
func (s *Service) replay(tx *store.Tx, caller Caller, whole step, part itemStep, direction Origin) error {
	v, err := seeToChange(tx, caller, part.Item)
	if err != nil {
		return err
	}
	current, err := load(tx, caller, part.Item)
	before, beforeErr := filesAt(tx, caller, part.Item, part.From)
	after, afterErr := filesAt(tx, caller, part.Item, part.To)
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return err
	}
	if before == nil || after == nil {
		return Refuse(Conflict, "That change is too old to %s.", direction)
	}
	made := change.Change{Items: []change.ItemChange{{Path: current.Path, Before: before, After: after}}}
	if direction == undone {
		made = made.Inverse()
	}
	files, err := s.merge(made.Items[0], current)
	if err != nil {
		return err
	}
	if _, err := s.addVersion(tx, caller, v, files, direction); err != nil {
		return err
	}
	return editHistory(tx, caller, part.Item, func(h *history) error {
		from, to := h.stacks(direction)
		*from = slices.DeleteFunc(*from, func(other step) bool { return other.ID == whole.ID })
		*to, h.Burst = append(*to, whole), nil
		return nil
	})
}
