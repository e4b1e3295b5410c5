package copilot

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ModelChoice says which model a workspace uses.
type ModelChoice struct {
	Provider       string `json:"provider"`
	BaseURL        string `json:"base_url,omitempty" doc:"The provider's own if empty."`
	Model          string `json:"model"`
	SilenceSeconds int    `json:"silence_seconds,omitempty" minimum:"0" maximum:"86400" doc:"How long the model may send nothing; 0 for the default."`
}

// ModelUpdate is a choice with its key.
type ModelUpdate struct {
	ModelChoice
	Key *string `json:"key,omitempty" writeOnly:"true" doc:"If left out, the present key is kept, but only for the same address."`
}

// ModelSettings is all that is told of a workspace's model. It never holds the key.
type ModelSettings struct {
	ModelChoice
	Configured bool             `json:"configured"`
	Saved      bool             `json:"saved" doc:"False while the server's flags and variables apply."`
	HasKey     bool             `json:"has_key"`
	Providers  []ProviderOption `json:"providers"`
}

// ProviderOption is a provider that can be chosen.
type ProviderOption struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	BaseURL  string `json:"base_url,omitempty" doc:"Missing if the user must give one."`
	NeedsKey bool   `json:"needs_key"`
}

// savedModel is a workspace's choice. Its key is in the vault, unless it is the server's own.
type savedModel struct {
	ModelChoice
	DefaultKey bool `json:"default_key,omitempty"`
}

var savedModels = store.Bucket[savedModel]("models") // by workspace

func keyName(caller workspace.Caller) store.Key { return caller.Key("copilot", "model key") }

func (c ModelChoice) config() llm.Config {
	return llm.Config{Provider: c.Provider, BaseURL: c.BaseURL, Model: c.Model, Silence: time.Duration(c.SilenceSeconds) * time.Second}
}

// Model returns the workspace's model settings.
func (s *Service) Model(caller workspace.Caller) (settings ModelSettings, err error) {
	var config llm.Config
	err = s.config.Store.View(func(tx *store.Tx) error {
		config, settings.Saved, err = s.loadModel(tx, caller)
		return err
	})
	settings.ModelChoice = ModelChoice{
		Provider: config.Provider, BaseURL: config.BaseURL, Model: config.Model,
		SilenceSeconds: int(cmp.Or(config.Silence, llm.DefaultSilence).Seconds()),
	}
	settings.Configured, settings.HasKey = config.Provider != "", config.Key != ""
	for _, provider := range llm.Providers {
		if provider.Protocol != "" {
			option := ProviderOption{Name: provider.Name, Title: provider.Title, BaseURL: provider.BaseURL, NeedsKey: provider.KeyEnv != ""}
			settings.Providers = append(settings.Providers, option)
		}
	}
	return settings, err
}

// SetModel saves the workspace's model.
func (s *Service) SetModel(caller workspace.Caller, update ModelUpdate) (ModelSettings, error) {
	err := s.config.Store.Update(func(tx *store.Tx) error {
		config, err := s.updated(tx, caller, update)
		if err != nil {
			return err
		}
		endpoint, err := config.Endpoint()
		if err != nil {
			return invalid(err)
		}
		saved := savedModel{ModelChoice: update.ModelChoice, DefaultKey: update.Key == nil && config.Key == s.defaultKey(config)}
		saved.Model, saved.BaseURL = endpoint.Model, strings.TrimSpace(saved.BaseURL)
		if saved.DefaultKey || endpoint.Key == "" {
			err = s.config.Vault.Delete(tx, keyName(caller))
		} else {
			err = s.config.Vault.Put(tx, keyName(caller), endpoint.Key)
		}
		return errors.Join(err, savedModels.Put(tx, caller.Key(), saved))
	})
	if err != nil {
		return ModelSettings{}, err
	}
	return s.Model(caller)
}

// ResetModel forgets the saved model and its key, so that the server's default applies again.
func (s *Service) ResetModel(caller workspace.Caller) (ModelSettings, error) {
	err := s.config.Store.Update(func(tx *store.Tx) error {
		return errors.Join(savedModels.Delete(tx, caller.Key()), s.config.Vault.Delete(tx, keyName(caller)))
	})
	if err != nil {
		return ModelSettings{}, err
	}
	return s.Model(caller)
}

// TestModel tries the settings that update would give, and saves nothing.
func (s *Service) TestModel(ctx context.Context, caller workspace.Caller, update ModelUpdate) (Connection, error) {
	var config llm.Config
	err := s.config.Store.View(func(tx *store.Tx) (err error) {
		config, err = s.updated(tx, caller, update)
		return err
	})
	if err != nil {
		return Connection{}, err
	}
	return probe(ctx, config), nil
}

// updated returns the configuration that update gives. A key goes only to the address that it was given for.
func (s *Service) updated(tx *store.Tx, caller workspace.Caller, update ModelUpdate) (llm.Config, error) {
	config := update.config()
	if update.Key != nil {
		config.Key = *update.Key
		return config, nil
	}
	present, _, err := s.loadModel(tx, caller)
	if config.SameServer(present) {
		config.Key = present.Key
	} else {
		config.Key = s.defaultKey(config)
	}
	return config, err
}

func (s *Service) defaultKey(config llm.Config) string {
	if config.SameServer(s.config.Default) {
		return s.config.Default.Key
	}
	return ""
}

func (s *Service) model(caller workspace.Caller) (config llm.Config, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		config, _, err = s.loadModel(tx, caller)
		return err
	})
	return config, err
}

func (s *Service) loadModel(tx *store.Tx, caller workspace.Caller) (config llm.Config, isSaved bool, err error) {
	saved, isSaved, err := savedModels.Get(tx, caller.Key())
	if err != nil || !isSaved {
		return s.config.Default, false, err
	}
	config = saved.config()
	if saved.DefaultKey {
		config.Key = s.defaultKey(config)
	} else {
		config.Key, _, err = s.config.Vault.Get(tx, keyName(caller))
	}
	return config, true, err
}
