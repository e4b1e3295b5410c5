package copilot

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// savedSettings are one scope's own settings.
type savedSettings struct {
	Providers map[string]savedProvider `json:"providers,omitempty"`
	// Models, Default and Small name a model as PROVIDER/NAME. An empty Small is the default model.
	Models  map[string]modelOptions `json:"models,omitempty"`
	Default string                  `json:"default,omitempty"`
	Small   *string                 `json:"small,omitempty"`
}

type savedProvider struct {
	ProviderSettings
	secrets providerSecrets
}

// providerSecrets are kept in the vault. A nil Key stands for the server's own, if that is for the same address.
type providerSecrets struct {
	Credentials
	Headers map[string]string `json:"headers,omitempty"`
}

type modelOptions struct {
	Effort string `json:"effort,omitempty"`
	Window int    `json:"window,omitempty"`
}

// singleModel is the record of a workspace that has saved nothing since there could be only one model.
type singleModel struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	ProviderSettings
	DefaultKey bool `json:"default_key,omitempty"`
}

// Both are by scope.
var (
	modelSettings = store.Bucket[savedSettings]("model_settings")
	singleModels  = store.Bucket[singleModel]("models")
)

func secretsName(owner store.Key) store.Key {
	return store.KeyOf(string(owner), "copilot", "model secrets")
}
func singleKeyName(owner store.Key) store.Key {
	return store.KeyOf(string(owner), "copilot", "model key")
}

func (s *Service) loadSettings(tx *store.Tx, owner store.Key) (savedSettings, error) {
	saved := savedSettings{Providers: map[string]savedProvider{}, Models: map[string]modelOptions{}}
	record, found, err := modelSettings.Get(tx, owner)
	if err != nil {
		return saved, err
	}
	if !found {
		err := s.loadSingleModel(tx, owner, &saved)
		return saved, err
	}
	var secrets map[string]providerSecrets
	text, found, err := s.config.Vault.Get(tx, secretsName(owner))
	if found { // not after the key was lost
		err = json.Unmarshal([]byte(text), &secrets)
	}
	for name, provider := range record.Providers {
		saved.Providers[name] = savedProvider{provider.ProviderSettings, secrets[name]}
	}
	maps.Copy(saved.Models, record.Models)
	saved.Default, saved.Small = record.Default, record.Small
	return saved, err
}

func (s *Service) loadSingleModel(tx *store.Tx, owner store.Key, saved *savedSettings) error {
	single, found, err := singleModels.Get(tx, owner)
	if !found {
		return err
	}
	provider := savedProvider{ProviderSettings: single.ProviderSettings}
	if !single.DefaultKey {
		provider.secrets.Key = new(string)
		*provider.secrets.Key, _, err = s.config.Vault.Get(tx, singleKeyName(owner))
	}
	saved.Default = single.Provider + "/" + single.Model
	saved.Providers[single.Provider], saved.Models[saved.Default] = provider, modelOptions{}
	return err
}

func (s *Service) saveSettings(tx *store.Tx, owner store.Key, saved savedSettings) error {
	secrets := map[string]providerSecrets{}
	for name, provider := range saved.Providers {
		secrets[name] = provider.secrets
	}
	text, err := json.Marshal(secrets)
	return errors.Join(err, modelSettings.Put(tx, owner, saved), s.config.Vault.Put(tx, secretsName(owner), string(text)),
		singleModels.Delete(tx, owner), s.config.Vault.Delete(tx, singleKeyName(owner)))
}

func (s Settings) load(tx *store.Tx) (l *layers, err error) {
	l = &layers{Settings: s}
	if s.caller.Workspace == "" { // a user's own settings take no role, but are still a member's
		return l, s.caller.Need(workspace.ViewItems)
	}
	for scope := ServerScope; scope <= PersonalScope && err == nil; scope++ {
		l.saved[scope], err = s.service.loadSettings(tx, scope.key(s.caller))
		if scope != PersonalScope && err == nil {
			l.policies[scope], _, err = policies.Get(tx, scope.key(s.caller))
		}
	}
	return l, err
}

func (s Settings) read() (l *layers, err error) {
	l = &layers{Settings: s}
	err = s.service.config.Store.View(func(tx *store.Tx) error {
		l, err = s.load(tx)
		return err
	})
	return l, err
}

// change saves what edit makes of the scope's settings and of the caller's own, and returns the result.
func (s Settings) change(action, target string, edit func(*layers) error) (ModelSettings, error) {
	err := s.service.config.Store.Update(func(tx *store.Tx) error {
		l, err := s.load(tx)
		if err == nil {
			err = edit(l)
		}
		if err != nil {
			return err
		}
		return errors.Join(s.service.saveSettings(tx, s.scope.key(s.caller), *l.own()),
			s.service.saveSettings(tx, PersonalScope.key(s.caller), l.saved[PersonalScope]), s.announce(tx, action, target))
	})
	if err != nil {
		return ModelSettings{}, err
	}
	return s.View()
}

// resolve returns saved settings over the server's flags, with every secret filled in.
func (s *Service) resolve(saved savedSettings) savedSettings {
	all := savedSettings{Providers: map[string]savedProvider{}, Models: map[string]modelOptions{}, Small: new(string)}
	given := []llm.Config{s.config.Models.Small, s.config.Default}
	for _, config := range given {
		if config.Provider != "" {
			all.Providers[config.Provider] = givenProvider(config, s.config.Models.Runtime)
			all.Models[modelID(config)] = modelOptions{Effort: config.Effort, Window: config.Window}
		}
	}
	for name, provider := range saved.Providers {
		for _, config := range slices.Backward(given) {
			if provider.secrets.Key == nil && config.SameServer(provider.config(name)) {
				provider.secrets.Key = &config.Key
			}
		}
		all.Providers[name] = provider
	}
	maps.Copy(all.Models, saved.Models)
	// A model may have been chosen from a provider that the server is no longer started with.
	maps.DeleteFunc(all.Models, func(id string, _ modelOptions) bool {
		_, found := all.Providers[providerOf(id)]
		return !found
	})
	all.Default = all.firstKnown(saved.Default, modelID(s.config.Default))
	*all.Small = all.firstKnown(valueOr(saved.Small, modelID(s.config.Models.Small)))
	return all
}

func (s savedSettings) firstKnown(ids ...string) string {
	for _, id := range ids {
		if _, found := s.Models[id]; found {
			return id
		}
	}
	return ""
}

// choice returns all that is needed to reach a model of resolved settings.
func (s *Service) choice(all savedSettings, id string) Choice {
	name, model, _ := strings.Cut(id, "/")
	provider, options := all.Providers[name], all.Models[id]
	config := provider.config(name)
	config.Model, config.Effort, config.Window, config.InstanceHeaders = model, options.Effort, options.Window, s.config.Models.Headers
	return Choice{Config: config, Runtime: s.runtime(provider.Runtime)}
}

func (p savedProvider) config(name string) llm.Config {
	return llm.Config{
		Provider: name, BaseURL: p.BaseURL, CAFile: p.CAFile, Region: p.Region, Silence: time.Duration(p.SilenceSeconds) * time.Second,
		Vertex: p.Vertex, LongContext: p.LongContext, NoSearch: p.NoSearch,
		Key: valueOr(p.secrets.Key, ""), Headers: p.secrets.Headers, AccessKeyID: valueOr(p.secrets.AccessKeyID, ""),
		SecretAccessKey: valueOr(p.secrets.SecretAccessKey, ""), SessionToken: valueOr(p.secrets.SessionToken, ""),
	}
}

func givenProvider(c llm.Config, runtime Runtime) savedProvider {
	settings := ProviderSettings{
		BaseURL: c.BaseURL, CAFile: c.CAFile, Region: c.Region, SilenceSeconds: int(c.Silence.Seconds()),
		Vertex: c.Vertex, LongContext: c.LongContext, NoSearch: c.NoSearch,
	}
	if c.Provider == onDevice {
		settings.Runtime = runtime
	}
	return savedProvider{settings, providerSecrets{Credentials: Credentials{Key: &c.Key}}}
}

func modelID(config llm.Config) string { return config.Provider + "/" + config.Model }

func valueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}
