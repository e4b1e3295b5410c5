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
	// A burst of typing ends at a pause, or when it has gone on for long.
	burstPause  = 3 * time.Second
	burstLength = time.Minute
)

// history holds an item's undo and redo stacks, the latest step last.
type history struct {
	Undo  []step `json:"undo,omitempty"`
	Redo  []step `json:"redo,omitempty"`
	Burst *burst `json:"burst,omitempty"`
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
	Author  string    `json:"author"`
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
}

func (b *burst) goesOn(author string, now time.Time) bool {
	return b != nil && b.Author == author && now.Sub(b.Last) < burstPause && now.Sub(b.Started) < burstLength
}

var histories = store.Bucket[history]("histories") // by workspace and id

func editHistory(tx *store.Tx, caller Caller, id string, edit func(*history) error) error {
	past, _, err := histories.Get(tx, caller.Key(id))
	if err == nil {
		err = edit(&past)
	}
	if err != nil {
		return err
	}
	return histories.Put(tx, caller.Key(id), past)
}

// remember records as one step the versions that were just added.
func (s *Service) remember(tx *store.Tx, caller Caller, changed []outcome, origin Origin) error {
	id, err := tx.NewID()
	if err != nil {
		return err
	}
	made := step{ID: id}
	for _, o := range changed {
		made.Items = append(made.Items, itemStep{Item: o.current.ID, From: o.current.Version, To: o.current.Version + 1})
	}
	// Typing that was merged with another tab's stays apart, so that undoing it spares the other's.
	typing, now := origin == Typing && len(changed) == 1 && !changed[0].drifted, s.now()
	// The places of newly typed steps belong to that typing, however late they come.
	placing := typing && changed[0].files[change.CodeFile] == changed[0].current.Files[change.CodeFile]
	for _, part := range made.Items {
		err := editHistory(tx, caller, part.Item, func(h *history) error {
			if typing && h.Burst.goesOn(caller.User, now) || placing && h.Burst != nil {
				h.Undo[len(h.Undo)-1].Items[0].To, h.Burst.Last = part.To, now
				return versions.Delete(tx, versionKey(caller, part.Item, part.From))
			}
			*h = history{Undo: append(h.Undo[max(0, len(h.Undo)+1-maxUndoSteps):], made)}
			if typing {
				h.Burst = &burst{Author: caller.User, Started: now, Last: now}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// keepVersion ends a burst of typing, which would otherwise replace the item's current version.
func keepVersion(tx *store.Tx, caller Caller, id string) error {
	return editHistory(tx, caller, id, func(h *history) error {
		h.Burst = nil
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

func (s *Service) travel(caller Caller, id string, direction Origin) (item Item, err error) {
	err = s.db.Update(func(tx *store.Tx) error {
		if _, err := find(tx, caller, id); err != nil {
			return err
		}
		past, _, err := histories.Get(tx, caller.Key(id))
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
		item, err = load(tx, caller, id)
		return err
	})
	return item, err
}

// replay undoes or redoes one item's part of a step.
func (s *Service) replay(tx *store.Tx, caller Caller, whole step, part itemStep, direction Origin) error {
	current, err := load(tx, caller, part.Item)
	if err != nil {
		return err
	}
	before, beforeErr := filesAt(tx, caller, part.Item, part.From)
	after, afterErr := filesAt(tx, caller, part.Item, part.To)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	made := change.Change{Items: []change.ItemChange{{Path: current.Path, Before: before, After: after}}}
	if direction == undone {
		made = made.Inverse()
	}
	files, err := merge(made.Items[0], current)
	if err != nil {
		return err
	}
	if err := s.addVersion(tx, caller, current.Summary, files, direction); err != nil {
		return err
	}
	return editHistory(tx, caller, part.Item, func(h *history) error {
		from, to := h.stacks(direction)
		*from = slices.DeleteFunc(*from, func(other step) bool { return other.ID == whole.ID })
		*to, h.Burst = append(*to, whole), nil
		return nil
	})
}
