package copilot

import (
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Preferences follow a user from one pipeline to the next.
type Preferences struct {
	Variant      Variant `json:"variant" enum:"live,staged,single"`
	Verify       bool    `json:"verify" doc:"Adds a round in which the agent checks its work against the request."`
	Suggest      bool    `json:"suggest" doc:"Lets a model work unprompted: refine suggestions, and take up a chat's background job when it ends."`
	NoCompletion bool    `json:"no_completion,omitempty" doc:"Turns off the completion of code, where the workspace has it on."`
}

var preferences = store.Bucket[Preferences]("copilot_preferences") // by workspace and user

// Preferences returns the caller's preferences.
func (s *Service) Preferences(caller workspace.Caller) (saved Preferences, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		var found bool
		if saved, found, err = preferences.Get(tx, caller.Key(caller.User)); !found {
			saved = Preferences{Variant: Live, Suggest: true}
		}
		return err
	})
	return saved, err
}

// SetPreferences saves the caller's preferences.
func (s *Service) SetPreferences(caller workspace.Caller, chosen Preferences) error {
	return s.config.Store.Update(func(tx *store.Tx) error { return preferences.Put(tx, caller.Key(caller.User), chosen) })
}
