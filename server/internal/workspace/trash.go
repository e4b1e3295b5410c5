package workspace

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"
	"time"

	"headrace/server/internal/store"
)

// trashLife is how long a deleted item can be restored.
const trashLife = 30 * 24 * time.Hour

type trashing struct {
	// Entry is its key in the trash.
	Entry string    `json:"entry"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
}

type trashEntry struct {
	Workspace string    `json:"workspace"`
	Item      string    `json:"item"`
	At        time.Time `json:"at"`
}

var trashed = store.Bucket[trashEntry]("trash") // by workspace and order of deletion

// Trashed is an item in the trash.
type Trashed struct {
	Summary
	DeletedBy string    `json:"deleted_by"`
	Deleted   time.Time `json:"deleted"`
	Expires   time.Time `json:"expires" doc:"When it is removed for good."`
}

// Trash is a page of deleted items, the latest first.
type Trash struct {
	Items []Trashed `json:"items"`
	Next  string    `json:"next,omitempty"`
}

// OnTrash has stop called once an item has gone to the trash. It must be set before the service is used.
func (s *Service) OnTrash(stop func(caller Caller, id string)) { s.onTrash = append(s.onTrash, stop) }

// OnDelete has remove called in the transaction that removes an item for good, to remove what
// another package keeps about it. It must be set before the service is used.
func (s *Service) OnDelete(remove func(tx *store.Tx, caller Caller, id string) error) {
	s.onDelete = append(s.onDelete, remove)
}

// Delete moves an item to the trash, with everybody's drafts of it, its history and its runs.
func (s *Service) Delete(caller Caller, id string) error {
	return s.db.Update(func(tx *store.Tx) error {
		v, err := seeToChange(tx, caller, id)
		if err != nil {
			return err
		}
		return s.trash(tx, caller, v)
	})
}

func (s *Service) trash(tx *store.Tx, caller Caller, v view) error {
	entry, err := tx.NewID()
	if err := errors.Join(err, s.adopt(tx, caller, &v), unshelve(tx, caller, v.record)); err != nil {
		return err
	}
	s.announce(tx, caller, v.record, nobody)
	tx.OnCommit(func() { s.stopWork(caller, v.ID) })
	v.Trashed = &trashing{Entry: entry, By: caller.User, At: s.now()}
	return errors.Join(records.Put(tx, caller.Key(v.ID), v.record), trashed.Put(tx, caller.Key(entry), trashEntry{caller.Workspace, v.ID, v.Trashed.At}),
		Audit(tx, caller, "delete", v.label()), s.notify(tx, v.record, Deployment{Caller: caller}))
}

func (s *Service) stopWork(caller Caller, id string) {
	s.cancel(caller, id)
	for _, stop := range s.onTrash {
		stop(caller, id)
	}
}

// Trash lists the deleted items that the caller could see.
func (s *Service) Trash(caller Caller, paging store.Paging) (Trash, error) {
	return reading(s, func(tx *store.Tx) (Trash, error) {
		var peekErr error
		views := map[string]view{}
		entries, next, err := trashed.Page(tx, caller.Key(), store.Backward, paging, func(entry trashEntry) bool {
			v, err := peek(tx, caller, entry.Item)
			views[entry.Item], peekErr = v, cmp.Or(peekErr, err)
			return v.knownTo(caller)
		})
		trash := Trash{Items: make([]Trashed, len(entries)), Next: next}
		for i, entry := range entries {
			v := views[entry.Item]
			trash.Items[i] = Trashed{Summary: v.summary(), DeletedBy: v.Trashed.By, Deleted: entry.At, Expires: entry.At.Add(trashLife)}
		}
		return trash, cmp.Or(err, peekErr)
	})
}

func seeInTrash(tx *store.Tx, caller Caller, id string) (view, error) {
	v, err := peek(tx, caller, id)
	if err == nil && (v.Trashed == nil || !v.knownTo(caller)) {
		return v, Refuse(NotFound, "There is no such item in the trash.")
	}
	return v, cmp.Or(err, caller.NeedWrite(v.Path))
}

// Restore takes an item out of the trash as it was; with a path, to another place.
func (s *Service) Restore(caller Caller, id, path string) (summary Summary, err error) {
	err = s.db.Update(func(tx *store.Tx) error {
		v, err := seeInTrash(tx, caller, id)
		if err == nil {
			err = s.untrash(tx, caller, &v, cmp.Or(strings.TrimSpace(path), v.Path))
		}
		summary = v.summary()
		return err
	})
	return summary, err
}

func (s *Service) untrash(tx *store.Tx, caller Caller, v *view, path string) error {
	entry := v.Trashed.Entry
	v.Path, v.Trashed = path, nil
	if err := checkFree(tx, caller, v.record); err != nil {
		return err
	}
	s.announce(tx, caller, v.record, nobody)
	if err := errors.Join(trashed.Delete(tx, caller.Key(entry)), s.shelve(tx, caller, v.record), Audit(tx, caller, "restore", v.label())); err != nil {
		return err
	}
	return s.notify(tx, v.record, Deployment{Caller: caller})
}

// Purge removes an item in the trash for good. Data files stay.
func (s *Service) Purge(caller Caller, id string) error {
	return s.db.Update(func(tx *store.Tx) error {
		v, err := seeInTrash(tx, caller, id)
		if err != nil {
			return err
		}
		return errors.Join(s.purge(tx, caller, v.record), Audit(tx, caller, "purge", v.label()))
	})
}

func (s *Service) purge(tx *store.Tx, caller Caller, r record) error {
	base, inParent, err := forkBases.Get(tx, caller.Key(r.ID))
	if !inParent {
		return errors.Join(err, s.erase(tx, caller, r))
	}
	// A fork keeps a bare record, or its parent's item would show through again.
	gone := record{ID: r.ID, Kind: r.Kind, Path: r.Path, Trashed: r.Trashed}
	return errors.Join(err, s.erase(tx, caller, r), records.Put(tx, caller.Key(r.ID), gone), forkBases.Put(tx, caller.Key(r.ID), base))
}

// erase removes all that a workspace keeps about an item.
func (s *Service) erase(tx *store.Tx, caller Caller, r record) error {
	key := caller.Key(r.ID)
	var err error
	if r.Trashed != nil {
		err = trashed.Delete(tx, caller.Key(r.Trashed.Entry))
	} else {
		err = unshelve(tx, caller, r)
	}
	err = errors.Join(err, records.Delete(tx, key), forkBases.Delete(tx, key), drafts.DeleteAll(tx, key), versions.DeleteAll(tx, key),
		releases.DeleteAll(tx, key), histories.DeleteAll(tx, key), savedFacts.DeleteAll(tx, key), s.deleteRuns(tx, runs.Keys(tx, key)))
	for _, remove := range s.onDelete {
		err = errors.Join(err, remove(tx, caller, r.ID))
	}
	return err
}

// sweepTrash empties the trash of what has expired, every hour until the service closes.
func (s *Service) sweepTrash() {
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-hourly.C:
			if err := s.db.Update(s.purgeExpired); err != nil {
				slog.Error("emptying the trash", "error", err)
			}
		}
	}
}

func (s *Service) purgeExpired(tx *store.Tx) error {
	entries, err := trashed.List(tx, "")
	for _, entry := range entries {
		if err != nil || s.now().Sub(entry.At) < trashLife {
			continue
		}
		caller := Caller{Workspace: entry.Workspace}
		var r record
		if r, _, err = records.Get(tx, caller.Key(entry.Item)); err == nil {
			err = s.purge(tx, caller, r)
		}
	}
	return err
}
