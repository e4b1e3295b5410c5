package copilot

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Scope says whose model settings are meant. Each builds on the one before it.
type Scope int

// The scopes.
const (
	// ServerScope is the fallback of every workspace. The server's flags fill what it leaves open.
	ServerScope Scope = iota
	// WorkspaceScope replaces that as soon as it has a provider.
	WorkspaceScope
	// PersonalScope holds a member's choice of model and, if admins allow it, their own keys.
	PersonalScope
)

// key names the scope's records. A fork has its parent's, and no workspace has an empty id.
func (scope Scope) key(caller workspace.Caller) store.Key {
	return store.KeyOf([...][]string{{"", "server"}, {caller.Root()}, {caller.Root(), "member", caller.User}}[scope]...)
}

// Settings are the model settings of one scope, as one caller may change them.
type Settings struct {
	service *Service
	caller  workspace.Caller
	scope   Scope
}

// Settings returns those of a scope. The route has checked that the caller may have them.
func (s *Service) Settings(caller workspace.Caller, scope Scope) Settings {
	return Settings{s, caller, scope}
}

// layers are Settings with what every scope has saved.
type layers struct {
	Settings
	saved    [PersonalScope + 1]savedSettings
	policies [PersonalScope]Policy
}

func (l *layers) own() *savedSettings { return &l.saved[l.scope] }

// overridden reports whether the workspace has left the server's fallback.
func (l *layers) overridden() bool { return len(l.saved[WorkspaceScope].Providers) > 0 }

// inForce returns the settings that apply in the scope, with every secret filled in.
func (l *layers) inForce() savedSettings { return l.inForceAt(l.scope) }

func (l *layers) inForceAt(scope Scope) savedSettings {
	switch {
	case scope == ServerScope:
		return l.service.resolve(l.saved[ServerScope])
	case scope == PersonalScope:
		return l.inForceAt(WorkspaceScope).with(l.personal())
	case l.overridden():
		return l.service.resolve(l.saved[WorkspaceScope])
	}
	return l.inForceAt(ServerScope).with(l.saved[WorkspaceScope])
}

// personal leaves out what a member may not decide: the models and windows of a provider that they share.
func (l *layers) personal() savedSettings {
	own, shared := l.saved[PersonalScope], l.inForceAt(WorkspaceScope)
	own.Providers = maps.Clone(own.Providers)
	maps.DeleteFunc(own.Providers, func(name string, _ savedProvider) bool { return !l.policy().OwnKeys || shared.takesNoKey(name) })
	own.Models = maps.Clone(own.Models)
	for id, options := range own.Models {
		if _, paysForIt := own.Providers[providerOf(id)]; paysForIt {
			continue
		}
		if given, found := shared.Models[id]; found {
			own.Models[id] = modelOptions{Effort: options.Effort, Window: given.Window}
		} else {
			delete(own.Models, id)
		}
	}
	return own
}

// takesNoKey is true of the team's own server if it has none. Any text would pass there for a member's key, and lift the budget.
func (s savedSettings) takesNoKey(name string) bool {
	row, _ := llm.FindProvider(name)
	return row.KeyEnv == "" && valueOr(s.Providers[name].secrets.Key, "") == ""
}

// with lays a scope's own settings over those in force below it.
func (s savedSettings) with(own savedSettings) savedSettings {
	maps.Copy(s.Providers, own.Providers)
	for id, options := range own.Models {
		if _, found := s.Providers[providerOf(id)]; found {
			s.Models[id] = options
		}
	}
	s.Default, s.Small = s.firstKnown(own.Default, s.Default), new(s.firstKnown(valueOr(own.Small, *s.Small)))
	return s
}

func providerOf(id string) string {
	name, _, _ := strings.Cut(id, "/")
	return name
}

// confine makes a member's provider one that goes only where an admin, or the provider itself, says.
func (l *layers) confine(name string, provider savedProvider) (savedProvider, error) {
	shared := l.inForceAt(WorkspaceScope).Providers[name]
	var account struct {
		TokenURI string `json:"token_uri"`
	}
	_ = json.Unmarshal([]byte(valueOr(provider.secrets.Key, "")), &account) // only a service account's key is JSON
	switch {
	case !l.policy().OwnKeys:
		return provider, llm.Errorf(llm.BadSettings, "The admins of this workspace have not allowed members' own keys.")
	case provider.BaseURL != "" && provider.BaseURL != shared.BaseURL, provider.CAFile != "", len(provider.secrets.Headers) > 0,
		account.TokenURI != "" && account.TokenURI != llm.GoogleTokenURL:
		return provider, llm.Errorf(llm.BadSettings, "Only an admin can set a provider's address, certificates or headers.")
	case l.inForceAt(WorkspaceScope).takesNoKey(name):
		return provider, llm.Errorf(llm.BadSettings, "That provider takes no key here, so only an admin can set it up.")
	case name == onDevice || strings.TrimSpace(valueOr(provider.secrets.Key, "")+valueOr(provider.secrets.AccessKeyID, "")) == "":
		return provider, llm.Errorf(llm.BadSettings, "A provider of your own needs your key.")
	}
	provider.Runtime = Runtime{}
	return provider, nil
}

// ownAddress gives a member's provider the address and search setting that the workspace has for it.
func (l *layers) ownAddress(name string, own ProviderSettings) ProviderSettings {
	shared := l.inForceAt(WorkspaceScope).Providers[name]
	own.BaseURL, own.Vertex, own.NoSearch = cmp.Or(own.BaseURL, shared.BaseURL), shared.Vertex, own.NoSearch || shared.NoSearch
	return own
}

// permit keeps to superadmins what reaches into the server itself, unless it was so before.
func (l *layers) permit(choice Choice, before savedSettings) error {
	if l.caller.Need(workspace.Superadminister) == nil {
		return nil
	}
	id := modelID(choice.Config)
	was := l.service.choice(before, id)
	_, wasSetUp := before.Providers[choice.Provider]
	_, wasAdded := before.Models[id]
	var what string
	switch {
	case choice.CAFile != "" && choice.CAFile != was.CAFile:
		what = "name a CA file on the server"
	case choice.Runtime != was.Runtime:
		what = "say how on-device models are run"
	case choice.Provider == onDevice && !wasAdded && !l.service.device.offers(choice.Model):
		what = "name a model's file on the server"
	case choice.UsesAmbientRole() && (!wasSetUp || !was.UsesAmbientRole() || !choice.SameServer(was.Config)):
		what = "use the server's own cloud role; give an API key or a key pair"
	default:
		return nil
	}
	return llm.Errorf(llm.BadSettings, "Only a superadmin can %s.", what)
}
