package workspace

import (
	"errors"
	"strings"

	"headrace/server/internal/store"
)

// Rename moves an item to another path, for everybody. Its drafts, history and runs stay with it,
// and what points at it is made to follow.
func (s *Service) Rename(caller Caller, id, path string) (Summary, error) {
	item, err := s.changing(caller, id, func(tx *store.Tx, v view) error {
		return s.move(tx, caller, &v, strings.TrimSpace(path))
	})
	return item.Summary, err
}

func (s *Service) move(tx *store.Tx, caller Caller, v *view, path string) error {
	if path == v.Path {
		return nil
	}
	if err := errors.Join(s.adopt(tx, caller, v), unshelve(tx, caller, v.record)); err != nil {
		return err
	}
	was := v.record
	v.Path = path
	if err := checkFree(tx, caller, v.record); err != nil {
		return err
	}
	s.announce(tx, caller, was, nobody)
	if err := errors.Join(s.shelve(tx, caller, v.record), Audit(tx, caller, "rename", was.label()+" to "+path)); err != nil {
		return err
	}
	if err := s.notify(tx, v.record, Deployment{Caller: caller, OldPath: was.Path}); err != nil {
		return err
	}
	return s.follow(tx, caller, Move{Kind: v.Kind, From: was.Path, To: path}, v.Live.Number > 0)
}

// follow updates the references to a moved item, also in folders that the caller cannot read. If it
// was never deployed, only the caller's own drafts can mean it.
func (s *Service) follow(tx *store.Tx, caller Caller, move Move, shared bool) error {
	for kind, rules := range s.kinds {
		if rules.Follow == nil {
			continue
		}
		ids, err := claims.List(tx, caller.Key(string(kind)))
		if err == nil && caller.InFork() {
			var inherited []string
			inherited, err = claims.List(tx, caller.Parent().Key(string(kind)))
			ids = append(ids, inherited...)
		}
		for i := 0; i < len(ids) && err == nil; i++ {
			err = s.followIn(tx, caller, ids[i], move, shared)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// turnsPrivate reports whether an item enters one user's own folder. What others deployed must not
// follow it there: that user would keep the use of their rights after losing the shared folder.
func (m Move) turnsPrivate() bool {
	rest, private := strings.CutPrefix(m.To, "u/")
	owner, _, _ := strings.Cut(rest, "/")
	return private && !strings.HasPrefix(m.From, "u/"+owner+"/")
}

func (s *Service) followIn(tx *store.Tx, caller Caller, id string, move Move, shared bool) error {
	v, err := peek(tx, caller, id)
	if err != nil || v.ID == "" || v.Trashed != nil {
		return err
	}
	follow, before := s.kinds[v.Kind].Follow, v.Live
	live, err := filesAt(tx, caller, id, before.Version)
	if err != nil {
		return err
	}
	if live != nil && shared && (before.DeployedBy == caller.User || !move.turnsPrivate()) {
		if files := follow(live, move); files != nil {
			// It stays its deployer's, since that is whose rights it runs with.
			about := ReleaseSummary{DeployedBy: before.DeployedBy, Message: "Follows " + move.From + ", which " + caller.User + " moved to " + move.To, Problems: before.Problems}
			if _, err := s.release(tx, Deployment{Caller: caller}, &v, files, about); err != nil {
				return err
			}
		}
	}
	authors, list, err := draftsOf(tx, caller.Workspace, id)
	for i, d := range list {
		if err != nil || !d.Differs || !shared && d.User != caller.User {
			continue
		}
		files, readErr := filesAt(tx, authors[i], id, d.Version)
		own, peekErr := peek(tx, authors[i], id)
		if err = errors.Join(readErr, peekErr); err != nil {
			break
		}
		if files = follow(files, move); files != nil {
			if d.Base == before.Number {
				own.draft.Base = own.Live.Number
			}
			_, err = s.putDraft(tx, authors[i], own, files, merged)
			err = errors.Join(err, endBurst(tx, authors[i], id))
		}
	}
	return err
}
