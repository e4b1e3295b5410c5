package workspace

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/store"
)

// forkMark joins a workspace's id and a fork's name into the fork's id.
const forkMark = "~"

const maxForks = 100 // of each workspace

// Fork is a branch of a workspace. It shows what its parent has deployed, but for the items that it has changed.
type Fork struct {
	ID        string    `json:"id" doc:"Its id as a workspace."`
	Name      string    `json:"name"`
	CreatedBy string    `json:"created_by"`
	Created   time.Time `json:"created"`
}

var forks = store.Bucket[Fork]("forks") // by parent and name

// ParentOf returns the workspace that an id is a fork of, or else the id itself.
func ParentOf(workspace string) (parent string, isFork bool) {
	parent, _, isFork = strings.Cut(workspace, forkMark)
	return parent, isFork
}

// InFork reports whether the caller's workspace is a fork.
func (c Caller) InFork() bool { return strings.Contains(c.Workspace, forkMark) }

// Parent returns the caller in their fork's parent, where they have the same rights. Outside a fork it changes nothing.
func (c Caller) Parent() Caller {
	c.Workspace, _ = ParentOf(c.Workspace)
	return c
}

func forkKey(id string) store.Key { return store.KeyOf(strings.SplitN(id, forkMark, 2)...) }

// HasFork reports whether a fork exists.
func (s *Service) HasFork(id string) (bool, error) {
	return reading(s, func(tx *store.Tx) (bool, error) {
		_, found, err := forks.Get(tx, forkKey(id))
		return found, err
	})
}

// Forks lists the forks of the caller's workspace, or those beside their fork.
func (s *Service) Forks(caller Caller) ([]Fork, error) {
	return reading(s, func(tx *store.Tx) ([]Fork, error) { return forks.List(tx, caller.Parent().Key()) })
}

// CreateFork branches the caller's workspace, or their fork's parent. No item is copied, and the data
// files share their bytes with the parent's.
func (s *Service) CreateFork(caller Caller, name string) (Fork, error) {
	caller = caller.Parent()
	if fits, _ := regexp.MatchString(`^[a-z0-9][a-z0-9_-]{0,39}$`, name); !fits {
		return Fork{}, Refuse(Invalid, "A fork's name is up to 40 small letters, digits, hyphens and underscores, and starts with a letter or digit.")
	}
	s.forking.Lock()
	defer s.forking.Unlock()
	fork := Fork{ID: caller.Workspace + forkMark + name, Name: name, CreatedBy: caller.User, Created: s.now()}
	switch others, err := s.Forks(caller); {
	case err != nil:
		return Fork{}, err
	case len(others) >= maxForks:
		return Fork{}, Refuse(TooLarge, "A workspace can have at most %d forks.", maxForks)
	case slices.ContainsFunc(others, func(other Fork) bool { return other.Name == name }):
		return Fork{}, Refuse(Exists, "There is already a fork named %q.", name)
	}
	inFork := caller
	inFork.Workspace = fork.ID
	err := os.RemoveAll(s.db.Path(workspacesDir, fork.ID)) // what a crash left
	if err == nil {
		err = s.Folder(caller).Branch(s.Folder(inFork).Dir)
	}
	if errors.Is(err, connect.ErrChanging) {
		return Fork{}, Refuse(Conflict, "The file %v.", err)
	} else if err != nil {
		return Fork{}, fmt.Errorf("giving the fork its data files: %w", err)
	}
	return fork, s.db.Update(func(tx *store.Tx) error {
		return errors.Join(forks.Put(tx, forkKey(fork.ID), fork), Audit(tx, caller, "fork", name))
	})
}

// OnForkDeleted is OnDelete for what another package keeps in a fork, about no item.
func (s *Service) OnForkDeleted(remove func(tx *store.Tx, inFork Caller) error) {
	s.onForkDeleted = append(s.onForkDeleted, remove)
}

// DeleteFork removes a fork and all that is in it, for good. That is for whoever made it, and admins.
func (s *Service) DeleteFork(caller Caller, name string) error {
	s.forking.Lock()
	defer s.forking.Unlock()
	parent, inFork := caller.Parent(), caller
	inFork.Workspace = parent.Workspace + forkMark + name
	err := s.db.Update(func(tx *store.Tx) error {
		switch fork, found, err := forks.Get(tx, forkKey(inFork.Workspace)); {
		case err != nil:
			return err
		case !found:
			return Refuse(NotFound, "There is no fork %q.", name)
		case fork.CreatedBy != caller.User && caller.Need(Administer) != nil:
			return Refuse(Forbidden, "Only %s, who made this fork, or an admin can delete it.", fork.CreatedBy)
		}
		// The parent's items may have runs and chats in the fork, though it never changed them.
		own, ownErr := records.List(tx, inFork.Key())
		inherited, err := records.List(tx, parent.Key())
		for _, r := range slices.Concat(own, inherited) {
			err = errors.Join(err, s.erase(tx, inFork, r))
			tx.OnCommit(func() { s.stopWork(inFork, r.ID) })
		}
		for _, remove := range s.onForkDeleted {
			err = errors.Join(err, remove(tx, inFork))
		}
		err = errors.Join(err, s.deleteRuns(tx, runs.Keys(tx, inFork.Key()))) // those of unsaved code
		return errors.Join(err, ownErr, forks.Delete(tx, forkKey(inFork.Workspace)), Audit(tx, parent, "delete fork", name))
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(s.db.Path(workspacesDir, inFork.Workspace))
}
