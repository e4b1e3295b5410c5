package copilot

import (
	"cmp"
	"errors"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Policy is how admins steer the use of AI, for the server or for a workspace.
type Policy struct {
	Instructions string `json:"instructions" maxLength:"4000" doc:"Added to the copilot's own. A workspace's replace the server's."`
	DailyTokens  int64  `json:"daily_tokens" minimum:"0" doc:"What a workspace may spend in a day (UTC); 0 for no limit. The server's holds for each workspace that uses its providers."`
	OwnKeys      bool   `json:"own_keys" doc:"Lets members use providers with their own keys. The server's allows it in every workspace that uses its providers."`
	// Completion is not inherited, since it sends code as it is typed.
	Completion      bool   `json:"completion,omitempty" doc:"A workspace's only: offers completions as members type code."`
	CompletionModel string `json:"completion_model,omitempty" maxLength:"300" doc:"The model for those, as PROVIDER/NAME; by default the one for small tasks."`
}

// Policies are a scope's own policy, and the one that applies there.
type Policies struct {
	Own     Policy `json:"own"`
	InForce Policy `json:"in_force"`
}

var policies = store.Bucket[Policy]("model_policies") // by scope

func (l *layers) policy() Policy {
	server, own := l.policies[ServerScope], l.policies[WorkspaceScope]
	if l.scope == ServerScope {
		return server
	}
	own.Instructions = cmp.Or(own.Instructions, server.Instructions)
	if !l.overridden() {
		own.DailyTokens = lesser(own.DailyTokens, server.DailyTokens)
		own.OwnKeys = own.OwnKeys || server.OwnKeys
	}
	return own
}

// budget holds a workspace to the server's limit wherever it has given no key of its own.
func (l *layers) budget(provider string) int64 {
	_, isServers := l.inForceAt(ServerScope).Providers[provider]
	if isServers && l.saved[WorkspaceScope].Providers[provider].secrets.Key == nil {
		return lesser(l.policy().DailyTokens, l.policies[ServerScope].DailyTokens)
	}
	return l.policy().DailyTokens
}

// lesser takes 0 for no limit.
func lesser(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// Policy returns that of the server or the workspace.
func (s Settings) Policy() (Policies, error) {
	l, err := s.read()
	return Policies{Own: l.policies[s.scope], InForce: l.policy()}, err
}

// SetPolicy saves that of the server or the workspace.
func (s Settings) SetPolicy(policy Policy) (Policies, error) {
	err := s.service.config.Store.Update(func(tx *store.Tx) error {
		return errors.Join(policies.Put(tx, s.scope.key(s.caller), policy), s.announce(tx, "set AI policy", ""))
	})
	if err != nil {
		return Policies{}, err
	}
	return s.Policy()
}

// announce audits a change, and has the pages that it concerns load their models again.
func (s Settings) announce(tx *store.Tx, action, target string) error {
	tx.OnCommit(func() {
		s.service.config.Workspace.Tell("models", struct{}{}, func(member workspace.Caller) bool {
			return s.scope.key(member) == s.scope.key(s.caller)
		})
	})
	switch s.scope {
	case ServerScope:
		return workspace.Audit(tx, s.caller.OnServer(), action, target)
	case WorkspaceScope:
		return workspace.Audit(tx, s.caller, action, target)
	}
	return nil
}
