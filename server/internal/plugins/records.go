package plugins

import (
	"slices"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Build is one file of a plugin.
type Build struct {
	Digest   string       `json:"digest" doc:"The file's SHA-256."`
	Manifest sdk.Manifest `json:"manifest"`
	By       string       `json:"by,omitempty"`
	Uploaded time.Time    `json:"uploaded,omitzero"`
}

// record is a plugin in a workspace. Of one of our own, only Disabled is stored.
type record struct {
	Name      string `json:"name"`
	Disabled  bool   `json:"disabled,omitempty"`
	Installed *Build `json:"installed,omitempty"`
	Pending   *Build `json:"pending,omitempty"`
}

var records = store.Bucket[record]("plugins") // by workspace and name

// key names a record of the workspace, which its forks share.
func key(caller workspace.Caller, parts ...string) store.Key { return caller.Parent().Key(parts...) }

func secretKey(caller workspace.Caller, plugin, name string) store.Key {
	return key(caller, "plugin_secret", plugin, name)
}

func (r record) builtin() bool { return r.Installed != nil && r.Installed.Digest == builtinDigest }

func (r record) builds() []*Build {
	return slices.DeleteFunc([]*Build{r.Installed, r.Pending}, func(build *Build) bool { return build == nil })
}

func (r record) secretNames() (names []string) {
	for _, build := range r.builds() {
		for _, tool := range build.Manifest.Tools {
			for _, secret := range tool.Grants.Secrets {
				names = append(names, secret.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// records returns our own plugins, and then the workspace's.
func (s *Service) records(tx *store.Tx, caller workspace.Caller) ([]record, error) {
	stored, err := records.List(tx, key(caller))
	var all []record
	for _, manifest := range s.own() {
		disabled := slices.ContainsFunc(stored, func(r record) bool { return r.Name == manifest.Name && r.Disabled })
		all = append(all, record{Name: manifest.Name, Disabled: disabled, Installed: &Build{Digest: builtinDigest, Manifest: manifest}})
	}
	return append(all, slices.DeleteFunc(stored, func(r record) bool { return len(r.builds()) == 0 })...), err
}

// Plugin is what an admin sees of one.
type Plugin struct {
	Name      string        `json:"name"`
	Builtin   bool          `json:"builtin"`
	Enabled   bool          `json:"enabled"`
	Installed *Build        `json:"installed,omitempty" doc:"The build that runs."`
	Granted   []Right       `json:"granted" doc:"What its tools may do."`
	Pending   *Build        `json:"pending,omitempty" doc:"A build that runs once an admin has approved what it asks."`
	Asks      []Right       `json:"asks" doc:"What the pending build asks beyond what is granted."`
	Secrets   []SecretState `json:"secrets"`
}

// SecretState never has the value.
type SecretState struct {
	Name string `json:"name"`
	Set  bool   `json:"set"`
}

func (s *Service) view(tx *store.Tx, caller workspace.Caller, r record) (Plugin, error) {
	plugin := Plugin{
		Name: r.Name, Builtin: r.builtin(), Enabled: !r.Disabled, Installed: r.Installed, Pending: r.Pending,
		Granted: asksOf(r.Installed), Asks: newAsks(r.Installed, r.Pending), Secrets: []SecretState{},
	}
	for _, name := range r.secretNames() {
		_, set, err := s.config.Vault.Get(tx, secretKey(caller, r.Name, name))
		if err != nil {
			return Plugin{}, err
		}
		plugin.Secrets = append(plugin.Secrets, SecretState{name, set})
	}
	return plugin, nil
}

// List returns the workspace's plugins.
func (s *Service) List(caller workspace.Caller) (list []Plugin, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		all, err := s.records(tx, caller)
		list = make([]Plugin, len(all))
		for i := 0; i < len(all) && err == nil; i++ {
			list[i], err = s.view(tx, caller, all[i])
		}
		return err
	})
	return list, err
}
