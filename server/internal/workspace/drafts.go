package workspace

import (
	"errors"
	"maps"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// auditPause is how long one entry in the audit log stands for a user's further edits to an item.
const auditPause = 10 * time.Minute

// addVersion makes files the caller's draft of an item, and returns the number of that version.
func (s *Service) addVersion(tx *store.Tx, caller Caller, v view, files change.Files, origin Origin) (int64, error) {
	via, action := caller.Via, "edit"
	if origin == Copilot {
		via = ViaCopilot
	}
	if v.LastVersion == 0 {
		action = "create"
	}
	if now := s.now(); now.Sub(v.draft.Audited) >= auditPause || via != v.draft.AuditedVia || origin == Copilot {
		if err := Audit(tx, caller.Through(via), action, v.label()); err != nil {
			return 0, err
		}
		v.draft.Audited, v.draft.AuditedVia = now, via
	}
	return s.putDraft(tx, caller, v, files, origin)
}

func (s *Service) putDraft(tx *store.Tx, caller Caller, v view, files change.Files, origin Origin) (int64, error) {
	if err := s.adopt(tx, caller, &v); err != nil {
		return 0, err
	}
	rules, was := s.kinds[v.Kind], v.summary()
	previous, previousErr := filesAt(tx, caller, v.ID, was.Version)
	live, liveErr := filesAt(tx, caller, v.ID, v.Live.Version)
	if err := errors.Join(previousErr, liveErr); err != nil {
		return 0, err
	}
	v.LastVersion++
	d := v.draft
	d.User, d.Version, d.CodeVersion, d.Updated, d.Summary = caller.User, v.LastVersion, was.CodeVersion, s.now(), rules.summary(files)
	if previous == nil || !maps.Equal(rules.essential(previous), rules.essential(files)) {
		d.CodeVersion = d.Version
	}
	if d.Differs = !maps.Equal(files, live); !d.Differs || !was.Draft {
		d.Base = v.Live.Number
	}
	s.announce(tx, caller, v.record, caller.User)
	return d.Version, errors.Join(
		versions.Put(tx, versionKey(caller, v.ID, d.Version), version{Files: files, Author: caller.User, Origin: origin, Saved: d.Updated}),
		records.Put(tx, caller.Key(v.ID), v.record), drafts.Put(tx, caller.ownKey(v.ID), d),
		s.indexDraft(tx, caller, v.record, d, files), logVersion(tx, caller, v.ID, d.Version))
}

// Discard puts what is deployed in the place of the caller's draft, which stays in their history.
func (s *Service) Discard(caller Caller, id string) (Item, error) {
	return s.changing(caller, id, func(tx *store.Tx, v view) error {
		switch {
		case v.Live.Number == 0:
			return Refuse(Conflict, "%q was never deployed, so there is nothing to go back to; delete it instead.", v.Path)
		case !v.draft.Differs:
			return nil
		}
		live, err := filesAt(tx, caller, id, v.Live.Version)
		if err != nil {
			return err
		}
		number, err := s.putDraft(tx, caller, v, live, discarded)
		if err == nil && !v.stale() {
			err = s.remember(tx, caller, []itemStep{{Item: id, From: v.draft.Version, To: number}}, alone)
		} else if err == nil {
			// Undoing would bring the draft back without what was deployed since.
			err = forgetSteps(tx, caller, id)
		}
		return errors.Join(err, Audit(tx, caller, "discard", v.label()))
	})
}

// rebase makes files the caller's draft, as one that has taken in all that is deployed.
func (s *Service) rebase(tx *store.Tx, caller Caller, v view, files change.Files) error {
	v.draft.Base = v.Live.Number
	_, err := s.addVersion(tx, caller, v, files, merged)
	return errors.Join(err, endBurst(tx, caller, v.ID))
}

// draftsOf returns the callers who have a draft of an item, with no rights but to see those drafts.
func draftsOf(tx *store.Tx, workspace, id string) (authors []Caller, list []draft, err error) {
	list, err = drafts.List(tx, store.KeyOf(workspace, id))
	for _, d := range list {
		authors = append(authors, Caller{User: d.User, Workspace: workspace, Role: Developer})
	}
	return authors, list, err
}
