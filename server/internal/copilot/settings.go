package copilot

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/workspace"
)

// ProviderSettings are a provider's settings that are no secret. One that the provider lacks is ignored.
type ProviderSettings struct {
	BaseURL        string `json:"base_url,omitempty" doc:"The provider's own if empty."`
	SilenceSeconds int    `json:"silence_seconds,omitempty" minimum:"0" maximum:"86400" doc:"How long the model may send nothing; 0 for the default."`
	CAFile         string `json:"ca_file,omitempty" doc:"A file on the server with PEM certificates to trust."`
	NoSearch       bool   `json:"no_search,omitempty" doc:"Turns off the provider's own web search."`
	Vertex         bool   `json:"vertex,omitempty" doc:"Reaches the provider through Vertex AI."`
	LongContext    bool   `json:"long_context,omitempty" doc:"Asks Anthropic for a window of a million tokens."`
	Region         string `json:"region,omitempty" doc:"Bedrock's."`
	Runtime
}

// Credentials can be set but not read. One that is left out is kept, but only for the same address.
type Credentials struct {
	Key             *string `json:"key,omitempty" writeOnly:"true" doc:"On Vertex, an access token or a service-account key. Like each secret, if left out it is kept, but only for the same address."`
	AccessKeyID     *string `json:"access_key_id,omitempty" writeOnly:"true"`
	SecretAccessKey *string `json:"secret_access_key,omitempty" writeOnly:"true"`
	SessionToken    *string `json:"session_token,omitempty" writeOnly:"true"`
}

// Header is sent with each request to a provider.
type Header struct {
	Name  string  `json:"name"`
	Value *string `json:"value,omitempty" writeOnly:"true" doc:"A secret; if left out, the saved one."`
}

// ModelChoice is a model with its provider's settings.
type ModelChoice struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	ProviderSettings
}

// ModelUpdate sets up a provider, and adds one of its models.
type ModelUpdate struct {
	ModelChoice
	Credentials
	Headers     []Header `json:"headers,omitempty" maxItems:"50" doc:"If left out, the saved ones are kept, but only for the same address."`
	KeepDefault bool     `json:"keep_default,omitempty" doc:"Does not make this model the default, if there is one."`
}

// ModelPatch chooses among the models of the providers that are set up, each named as PROVIDER/NAME.
type ModelPatch struct {
	Default string  `json:"default,omitempty"`
	Small   *string `json:"small,omitempty" doc:"The model for small tasks; empty for the default one."`
	Forget  string  `json:"forget,omitempty" doc:"A model to take off the list."`
	Model   string  `json:"model,omitempty" doc:"The model that effort and window are for."`
	Effort  *string `json:"effort,omitempty" doc:"Empty for the model's own default."`
	Window  *int    `json:"window,omitempty" minimum:"0" maximum:"100000000" doc:"In tokens; 0 for what is known of the model."`
}

// Set saves a provider's settings and one of its models.
func (s Settings) Set(update ModelUpdate) (ModelSettings, error) {
	return s.change("set model", update.Provider+"/"+update.Model, func(l *layers) error {
		present := l.inForce().Default
		choice, err := l.apply(update)
		if err == nil {
			err = choice.Check(s.service.device.host)
		}
		if err != nil {
			return invalid(err)
		}
		// A workspace that has just left the fallback has lost its default with it.
		if !update.KeepDefault || present == "" || l.inForce().Default == "" {
			l.own().Default = modelID(choice.Config)
			l.saved[PersonalScope].follow(s.scope, "")
		}
		return nil
	})
}

// follow drops a user's own choice of default, or of a model's effort, once they make that choice for all.
func (s *savedSettings) follow(changed Scope, model string) {
	if _, own := s.Providers[providerOf(model)]; changed == PersonalScope || own {
		return
	}
	if delete(s.Models, model); model == "" {
		s.Default = ""
	}
}

// apply makes the update in the scope's own settings, and returns its model.
func (l *layers) apply(update ModelUpdate) (_ Choice, err error) {
	saved, before := l.own(), l.inForce()
	provider, present := savedProvider{ProviderSettings: update.ProviderSettings}, saved.Providers[update.Provider]
	if l.scope == PersonalScope {
		provider.ProviderSettings = l.ownAddress(update.Provider, provider.ProviderSettings)
	}
	provider.BaseURL = strings.TrimSpace(provider.BaseURL)
	var kept providerSecrets
	if provider.config(update.Provider).SameServer(present.config(update.Provider)) {
		kept = present.secrets
	}
	provider.secrets = providerSecrets{Headers: kept.Headers, Credentials: Credentials{
		Key: cmp.Or(update.Key, kept.Key), AccessKeyID: cmp.Or(update.AccessKeyID, kept.AccessKeyID),
		SecretAccessKey: cmp.Or(update.SecretAccessKey, kept.SecretAccessKey), SessionToken: cmp.Or(update.SessionToken, kept.SessionToken),
	}}
	if update.Headers != nil {
		provider.secrets.Headers = map[string]string{}
	}
	for _, header := range update.Headers {
		name := http.CanonicalHeaderKey(strings.TrimSpace(header.Name))
		value, found := kept.Headers[name]
		if header.Value == nil && !found {
			return Choice{}, llm.Errorf(llm.BadSettings, "A header has no value. A saved value is not sent to a new address, so type it again.")
		}
		provider.secrets.Headers[name] = valueOr(header.Value, value)
	}
	if _, err := llm.FindProvider(update.Provider); err != nil {
		return Choice{}, err
	}
	if l.scope == PersonalScope {
		if provider, err = l.confine(update.Provider, provider); err != nil {
			return Choice{}, err
		}
	}
	id := update.Provider + "/" + strings.TrimSpace(update.Model)
	saved.Providers[update.Provider], saved.Models[id] = provider, before.Models[id]
	choice := l.service.choice(l.inForce(), id)
	return choice, l.permit(choice, before)
}

// Choose changes which models are used, and how.
func (s Settings) Choose(patch ModelPatch) (ModelSettings, error) {
	return s.change("choose model", cmp.Or(patch.Default, patch.Model, patch.Forget), func(l *layers) error {
		saved, before := l.own(), l.inForce()
		if patch.Model == "" && (patch.Effort != nil || patch.Window != nil) {
			return workspace.Refuse(workspace.Invalid, "Name the model that the effort or the window is for.")
		}
		for _, id := range []string{patch.Default, valueOr(patch.Small, ""), patch.Model} {
			if id == "" {
				continue
			}
			options, added := before.Models[id]
			if id == patch.Model {
				options = modelOptions{Effort: valueOr(patch.Effort, options.Effort), Window: valueOr(patch.Window, options.Window)}
				l.saved[PersonalScope].follow(s.scope, id)
			}
			if id == patch.Model || !added {
				saved.Models[id] = options
			}
			all := l.inForce()
			if all.firstKnown(id) == "" {
				return workspace.Refuse(workspace.Invalid, "%q is not PROVIDER/NAME for a provider that is set up.", id)
			}
			choice := s.service.choice(all, id)
			if err := l.permit(choice, before); err != nil {
				return invalid(err)
			}
			if err := choice.Check(s.service.device.host); err != nil {
				return invalid(err)
			}
		}
		if patch.Default != "" {
			l.saved[PersonalScope].follow(s.scope, "")
		}
		saved.Default, saved.Small = cmp.Or(patch.Default, saved.Default), cmp.Or(patch.Small, saved.Small)
		saved.forget(func(id string) bool { return id == patch.Forget })
		return nil
	})
}

// forget promotes no other saved model to the default, which might send to a provider what was to stay here.
func (s *savedSettings) forget(chosen func(id string) bool) {
	maps.DeleteFunc(s.Models, func(id string, _ modelOptions) bool { return chosen(id) })
	if chosen(s.Default) {
		s.Default = ""
	}
	if small := valueOr(s.Small, ""); small != "" && chosen(small) {
		s.Small = nil
	}
}

// Forget removes a provider's saved settings, secrets and models.
func (s Settings) Forget(name string) (ModelSettings, error) {
	return s.change("forget provider", name, func(l *layers) error {
		delete(l.own().Providers, name)
		l.own().forget(func(id string) bool { return providerOf(id) == name })
		return nil
	})
}

// Reset forgets all that the scope has saved, so that the one below it applies again.
func (s Settings) Reset() (ModelSettings, error) {
	return s.change("reset models", "", func(l *layers) error {
		*l.own() = savedSettings{}
		return nil
	})
}

// Connection is the result of a connection test.
type Connection struct {
	Status  string `json:"status" enum:"ok,bad_settings,unreachable,bad_key,unknown_model,not_an_api,limited,too_long,silent,cut_off,empty,failed"`
	Message string `json:"message"`
}

// Test tries the settings that update would give, and saves nothing.
func (s Settings) Test(ctx context.Context, update ModelUpdate) (Connection, error) {
	l, err := s.read()
	if err != nil {
		return Connection{}, err
	}
	choice, err := l.apply(update)
	if err == nil {
		err = choice.reach(ctx, s.service.device.host, func(config llm.Config) error { return providers.Test(ctx, config) })
	}
	if err != nil {
		return Connection{Status: string(cmp.Or(llm.KindOf(err), llm.Failed)), Message: err.Error()}, nil
	}
	return Connection{Status: "ok", Message: "The model answers."}, nil
}

// List asks a provider for the names of its models, with the settings that update would give.
func (s Settings) List(ctx context.Context, update ModelUpdate) ([]string, error) {
	l, err := s.read()
	if err != nil {
		return nil, err
	}
	choice, err := l.apply(update)
	if err != nil {
		return nil, invalid(err)
	}
	names, err := providers.List(ctx, choice.Config)
	if err != nil {
		return nil, invalid(err)
	}
	return append([]string{}, names...), nil
}
