package copilot

import (
	"cmp"
	"maps"
	"slices"

	"headrace/server/internal/llm"
)

// ModelSettings is all that is told of a scope's models. It never holds a secret.
// Its ModelChoice and HasKey are those of the default model.
type ModelSettings struct {
	ModelChoice
	Configured bool             `json:"configured" doc:"Whether there is a default model."`
	Saved      bool             `json:"saved" doc:"False while the scope has no settings of its own."`
	Inherited  bool             `json:"inherited,omitempty" doc:"The workspace has no provider of its own, and uses the server's."`
	OwnKeys    bool             `json:"own_keys,omitempty" doc:"Members may use their own keys."`
	Completion bool             `json:"completion,omitempty" doc:"The workspace has the completion of code on."`
	HasKey     bool             `json:"has_key"`
	Providers  []ProviderOption `json:"providers"`
	Models     []ModelInfo      `json:"models" doc:"Those that have been added."`
	Active     *ModelInfo       `json:"active,omitempty" doc:"The default model."`
	Small      string           `json:"small,omitempty" doc:"The id of the model for small tasks, if it is another."`
}

// ProviderOption is a provider that can be chosen, and how it is set up if it is.
type ProviderOption struct {
	Name      string         `json:"name"`
	Title     string         `json:"title"`
	BaseURL   string         `json:"base_url,omitempty" doc:"Missing if the user must give one, or if it follows from the region."`
	NeedsKey  bool           `json:"needs_key"`
	Suggested []string       `json:"suggested" doc:"Names of models, the strongest first."`
	Features  []string       `json:"features" enum:"search,vertex,long_context,aws,lists" doc:"What it has beyond the settings that all providers take."`
	Setup     *ProviderSetup `json:"setup,omitempty"`
}

// ProviderSetup is a provider's settings in force.
type ProviderSetup struct {
	Settings ProviderSettings `json:"settings"`
	Saved    bool             `json:"saved" doc:"False if they come from the server's flags and variables."`
	Secrets  []string         `json:"secrets" enum:"key,access_key_id,secret_access_key,session_token" doc:"Those that are set."`
	Headers  []string         `json:"headers" doc:"Their names."`
}

// ModelInfo is a model that has been added.
type ModelInfo struct {
	ID          string   `json:"id" doc:"PROVIDER/NAME."`
	Provider    string   `json:"provider"`
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Images      bool     `json:"images" doc:"False if it is known to read only text."`
	Efforts     []string `json:"efforts" doc:"The reasoning efforts that it takes, from the least."`
	Effort      string   `json:"effort,omitempty"`
	Window      int      `json:"window,omitempty" doc:"In tokens, if it has been set."`
	UsualWindow int      `json:"usual_window" doc:"What is assumed otherwise, unless its server tells."`
}

// View returns what applies in the scope. A member is told of the models, and of no provider's setup but their own.
func (s Settings) View() (ModelSettings, error) {
	l, err := s.read()
	if err != nil {
		return ModelSettings{}, err
	}
	saved, all := *l.own(), l.inForce()
	settings := ModelSettings{
		Saved: len(saved.Providers)+len(saved.Models) > 0 || saved.Default != "", Small: *all.Small, Models: []ModelInfo{}, OwnKeys: l.policy().OwnKeys,
		Inherited: s.scope == WorkspaceScope && !l.overridden() && all.Default != "", Completion: l.policy().Completion,
	}
	// What is set up in the UI for the whole server is not a workspace's to see or to edit.
	setups := s.service.resolve(saved).Providers
	if s.scope == PersonalScope {
		setups = l.personal().Providers
	}
	for _, row := range llm.Providers {
		option := optionOf(row)
		if provider, found := setups[row.Name]; found {
			_, isSaved := saved.Providers[row.Name]
			option.Setup = provider.setup(isSaved)
		}
		settings.Providers = append(settings.Providers, option)
	}
	for _, id := range slices.Sorted(maps.Keys(all.Models)) {
		choice := s.service.choice(all, id)
		info := s.service.infoOf(choice)
		settings.Models = append(settings.Models, info)
		if id == all.Default {
			settings.ModelChoice = ModelChoice{Provider: info.Provider, Model: info.Name, ProviderSettings: setups[info.Provider].ProviderSettings}
			settings.Active, settings.Configured, settings.HasKey = &info, true, choice.Key != ""
		}
	}
	settings.SilenceSeconds = cmp.Or(settings.SilenceSeconds, int(llm.DefaultSilence.Seconds()))
	return settings, nil
}

func optionOf(row llm.Provider) ProviderOption {
	return ProviderOption{
		Name: row.Name, Title: row.Title, BaseURL: row.BaseURL, NeedsKey: row.KeyEnv != "",
		Suggested: slices.DeleteFunc([]string{row.Strong, row.Small}, func(name string) bool { return name == "" }),
		Features:  trueOnes(map[string]bool{"search": row.Search, "vertex": row.Vertex, "long_context": row.LongContext, "aws": row.AWS, "lists": row.Lists}),
	}
}

func (p savedProvider) setup(isSaved bool) *ProviderSetup {
	c := p.config("")
	return &ProviderSetup{
		Settings: p.ProviderSettings, Saved: isSaved, Headers: append([]string{}, slices.Sorted(maps.Keys(c.Headers))...),
		Secrets: trueOnes(map[string]bool{
			"key": c.Key != "", "access_key_id": c.AccessKeyID != "", "secret_access_key": c.SecretAccessKey != "", "session_token": c.SessionToken != "",
		}),
	}
}

func (s *Service) infoOf(choice Choice) ModelInfo {
	info := ModelInfo{ID: modelID(choice.Config), Provider: choice.Provider, Name: choice.Model, Title: choice.Model, Effort: choice.Effort, Window: choice.Window}
	if choice.Provider == onDevice {
		info.Title = s.device.host.Title(choice.Model)
	}
	choice.Window = 0
	traits := choice.traits()
	info.Images, info.Efforts, info.UsualWindow = traits.Images, append([]string{}, traits.Efforts...), traits.Window
	return info
}

func trueOnes(facts map[string]bool) []string {
	maps.DeleteFunc(facts, func(_ string, holds bool) bool { return !holds })
	return append([]string{}, slices.Sorted(maps.Keys(facts))...)
}
