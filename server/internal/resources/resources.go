// Package resources holds variables and typed resources. They are items, but a secret's value is in no
// file: it is in the vault, and comes out only through a Resolver, at the moment of use.
package resources

import (
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Service is safe for concurrent use.
type Service struct {
	db    *store.Store
	vault *secrets.Vault
	items *workspace.Service
}

// New registers the two kinds, so it must be called before the workspace is used.
func New(db *store.Store, vault *secrets.Vault, items *workspace.Service) *Service {
	s := &Service{db: db, vault: vault, items: items}
	items.Register(s.variableRules())
	items.Register(resourceRules())
	items.OnDelete(func(tx *store.Tx, caller workspace.Caller, id string) error {
		return vault.Delete(tx, secretName(caller.Workspace, id))
	})
	return s
}

// secretName has the item's id, so that a secret follows its variable to another path.
func secretName(workspaceID, id string) store.Key { return store.KeyOf(workspaceID, "variable", id) }

// For returns a Resolver of what is deployed and the caller may read.
func (s *Service) For(caller workspace.Caller) *Resolver {
	return &Resolver{source: deployed{s, caller}}
}

// Variable returns a deployed variable, without its value if it is a secret.
func (s *Service) Variable(caller workspace.Caller, path string) (Variable, error) {
	_, text, err := s.variable(caller, path)
	found := Variable{Path: path, Secret: text.IsSecret, Description: text.Description}
	if !text.IsSecret {
		found.Value = &text.Value
	}
	return found, err
}

func (s *Service) variable(caller workspace.Caller, path string) (id string, text variableText, err error) {
	release, err := s.items.Released(caller, workspace.VariableKind, path, 0)
	if err != nil {
		return "", text, nameMissing(err, workspace.VariableKind, path)
	}
	text, err = parseVariable(variableFile, release.Files[variableFile])
	return release.ID, text, err
}

// Resource returns a deployed resource, with its references as they are.
func (s *Service) Resource(caller workspace.Caller, path string) (Resource, error) {
	release, err := s.items.Released(caller, workspace.ResourceKind, path, 0)
	if err != nil {
		return Resource{}, nameMissing(err, workspace.ResourceKind, path)
	}
	found, _, err := parseResource(ResourceFile, release.Files[ResourceFile])
	found.Path = path
	return found, err
}

func isMissing(err error) bool { return workspace.IsRefusal(err, workspace.NotFound) }

func nameMissing(err error, kind workspace.Kind, path string) error {
	if isMissing(err) {
		return workspace.Refuse(workspace.NotFound, "There is no deployed %s %q that you may read.", kind, path)
	}
	return err
}

// deployed is the source of a server.
type deployed struct {
	service *Service
	caller  workspace.Caller
}

func (d deployed) resource(path string) (Resource, error) { return d.service.Resource(d.caller, path) }

func (d deployed) variable(path string) (value string, secret bool, err error) {
	id, text, err := d.service.variable(d.caller, path)
	if err != nil || !text.IsSecret {
		return text.Value, false, err
	}
	holders := []string{d.caller.Workspace}
	// A fork has its parent's secret until it is given one of its own, unless the parent's has moved out of the caller's reach.
	if parent := d.caller.Parent(); d.caller.InFork() {
		if _, err := d.service.items.Release(parent, id, 0); err == nil {
			holders = append(holders, parent.Workspace)
		}
	}
	err = d.service.db.View(func(tx *store.Tx) error {
		for _, holder := range holders {
			var found bool
			if value, found, err = d.service.vault.Get(tx, secretName(holder, id)); found || err != nil {
				return err
			}
		}
		return workspace.Refuse(workspace.Invalid, "The secret %q has no value on this server; set one on the Resources page.", path)
	})
	return value, true, err
}
