package workspace

import (
	"cmp"
	"errors"
	"maps"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// forkBase is the parent's item as a fork last took it in.
type forkBase struct {
	Path  string       `json:"path"`
	Files change.Files `json:"files,omitempty"`
}

var forkBases = store.Bucket[forkBase]("fork_bases") // by fork and id

// adopt gives a fork its own copy of its parent's item, before the first write to it.
func (s *Service) adopt(tx *store.Tx, caller Caller, v *view) error {
	if !v.borrowed {
		return nil
	}
	switch holder, err := peekAt(tx, caller, v.Kind, v.Path); {
	case err != nil:
		return err
	case holder.ID != v.ID:
		return Refuse(Exists, "This fork has a %s of its own named %q.", v.Kind, v.Path)
	}
	live, err := versionAt(tx, caller, v.ID, v.Live.Version)
	v.borrowed = false
	return errors.Join(err, versions.Put(tx, versionKey(caller, v.ID, v.Live.Version), live), releases.Put(tx, releaseKey(caller, v.ID, v.Live.Number), v.Live),
		forkBases.Put(tx, caller.Key(v.ID), forkBase{v.Path, live.Files}), s.shelve(tx, caller, v.record))
}

func pendingInFork(tx *store.Tx, caller Caller, id string) (p pending, err error) {
	if !caller.InFork() {
		return p, Refuse(Invalid, "This workspace is not a fork.")
	}
	parent := caller.Parent()
	source, sourceErr := peek(tx, caller, id)
	target, targetErr := peek(tx, parent, id)
	base, _, baseErr := forkBases.Get(tx, caller.Key(id))
	if err := errors.Join(sourceErr, targetErr, baseErr); err != nil {
		return p, err
	}
	if source.borrowed || source.Live.Number == 0 && base.Files == nil || !caller.Reads(source.Path) || !caller.Reads(target.Path) {
		return p, errNoItem
	}
	target.ID = id // an item that is new to the parent keeps its id there
	p = pending{source: source, target: target, version: source.Live.Version, path: source.Path, base: base.Files}
	if source.Path == base.Path {
		p.path = cmp.Or(target.Path, source.Path)
	}
	if source.Trashed == nil {
		p.files, err = filesAt(tx, caller, id, source.Live.Version)
	}
	if target.Trashed == nil && err == nil {
		p.live, err = filesAt(tx, parent, id, target.Live.Version)
	}
	return p, err
}

func compareFork(tx *store.Tx, caller Caller, paging store.Paging) (Comparison, error) {
	if !caller.InFork() {
		return Comparison{}, Refuse(Invalid, "This workspace is not a fork.")
	}
	var failure error
	differences := map[string]Difference{}
	changed, next, err := records.Page(tx, caller.Key(), store.Forward, paging, func(r record) bool {
		p, err := pendingInFork(tx, caller, r.ID)
		if !errors.Is(err, errNoItem) {
			failure = cmp.Or(failure, err)
		}
		differences[r.ID] = p.difference()
		return err == nil && differences[r.ID].Change != change.Kept
	})
	comparison := Comparison{Items: make([]Difference, len(changed)), Next: next}
	for i, r := range changed {
		comparison.Items[i] = differences[r.ID]
	}
	return comparison, cmp.Or(err, failure)
}

func (s *Service) settleFork(tx *store.Tx, caller Caller, v view, p pending, base, files change.Files) error {
	if v.Live.Version != p.version || v.Path != p.source.Path || (v.Trashed == nil) != (p.source.Trashed == nil) {
		return errOvertaken
	}
	taken, _, err := forkBases.Get(tx, caller.Key(v.ID))
	if taken.Files = base; p.delivering {
		taken.Path = v.Path
	}
	if err := errors.Join(err, forkBases.Put(tx, caller.Key(v.ID), taken)); err != nil || maps.Equal(files, p.files) {
		return err
	}
	switch {
	case files == nil:
		return s.trash(tx, caller, v)
	case v.Live.Number == 0: // purged, so the parent's can show through again
		return s.erase(tx, caller, v.record)
	case v.Trashed != nil:
		if err := s.untrash(tx, caller, &v, v.Path); err != nil {
			return err
		}
	}
	about := ReleaseSummary{DeployedBy: caller.User, Message: "Merged with " + caller.Parent().Workspace}
	_, err = s.release(tx, Deployment{Caller: caller}, &v, files, about)
	return err
}
