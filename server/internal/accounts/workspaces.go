package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Workspace is a team's place, with members, items and data files of its own.
type Workspace struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Archived bool            `json:"archived" doc:"Nobody can enter it, and nothing in it starts. All that it holds is kept."`
	Mounts   []connect.Mount `json:"mounts,omitempty"`
	Created  time.Time       `json:"created"`
}

var workspaces = store.Bucket[Workspace]("workspace_directory") // by id

func getWorkspace(tx *store.Tx, id string) (Workspace, error) {
	return existing(tx, workspaces, store.Key(id), "workspace", id)
}

// Workspaces lists all of the server's by id.
func (s *Service) Workspaces(paging store.Paging) ([]Workspace, string, error) {
	return page(s, workspaces, "", paging, nil)
}

// NewWorkspace asks for an empty one.
type NewWorkspace struct {
	ID   string `json:"id" doc:"Its name in addresses, which never changes."`
	Name string `json:"name,omitempty" maxLength:"100"`
}

// AddWorkspace makes one with the caller as its admin.
func (s *Service) AddWorkspace(caller workspace.Caller, wanted NewWorkspace) (Workspace, error) {
	if err := checkName("workspace's id", wanted.ID); err != nil {
		return Workspace{}, err
	}
	if err := os.MkdirAll(s.filesOf(wanted.ID).Dir, 0o700); err != nil {
		return Workspace{}, err
	}
	added := Workspace{ID: wanted.ID, Name: cmp.Or(wanted.Name, wanted.ID), Created: s.now()}
	return added, s.act(caller.OnServer(), "add workspace", added.ID, func(tx *store.Tx) error {
		if _, taken, err := workspaces.Get(tx, store.Key(added.ID)); taken || err != nil {
			return cmp.Or[error](err, workspace.Refuse(workspace.Exists, "There is already a workspace %q.", added.ID))
		}
		return errors.Join(workspaces.Put(tx, store.Key(added.ID), added),
			members.Put(tx, store.KeyOf(added.ID, caller.User), member{User: caller.User, Role: workspace.Admin}))
	})
}

func (s *Service) filesOf(id string) *connect.Folder {
	return s.workspaces.Folder(workspace.Caller{Workspace: id})
}

func (s *Service) prepareFiles(id string) error {
	folder := s.filesOf(id)
	return errors.Join(os.MkdirAll(folder.Dir, 0o700), folder.RemoveLeftovers())
}

// WorkspacePatch changes what it holds.
type WorkspacePatch struct {
	Name     string `json:"name,omitempty" maxLength:"100"`
	Archived *bool  `json:"archived,omitempty"`
}

// ChangeWorkspace renames, archives or restores one.
func (s *Service) ChangeWorkspace(caller workspace.Caller, id string, patch WorkspacePatch) (Workspace, error) {
	return s.editWorkspace(caller, id, "change workspace", func(place *Workspace) (string, error) {
		place.Name, place.Archived = cmp.Or(patch.Name, place.Name), *cmp.Or(patch.Archived, &place.Archived)
		if place.Archived && id == workspace.Owner.Workspace {
			return "", workspace.Refuse(workspace.Invalid, "The first workspace cannot be archived.")
		}
		return fmt.Sprintf("%s (name %q, archived %t)", id, place.Name, place.Archived), nil
	})
}

// editWorkspace saves what edit makes of a workspace, and audits the target that it returns.
func (s *Service) editWorkspace(caller workspace.Caller, id, action string, edit func(*Workspace) (string, error)) (place Workspace, err error) {
	err = s.update(func(tx *store.Tx) (err error) {
		if place, err = getWorkspace(tx, id); err != nil {
			return err
		}
		target, err := edit(&place)
		if err != nil {
			return err
		}
		return errors.Join(workspaces.Put(tx, store.Key(id), place), workspace.Audit(tx, caller.OnServer(), action, target))
	})
	return place, err
}
