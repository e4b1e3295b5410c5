package copilot

import (
	"cmp"
	"context"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/providers"
)

// NamedModel returns the configuration for PROVIDER/NAME, with the key that the environment holds for it.
func NamedModel(name, baseURL string, getenv func(string) string) (llm.Config, error) {
	providerName, model, _ := strings.Cut(name, "/")
	provider, err := llm.FindProvider(providerName)
	if err != nil {
		return llm.Config{}, err
	}
	config := llm.Config{Provider: provider.Name, Model: model, BaseURL: baseURL, Key: cmp.Or(getenv("HEADRACE_API_KEY"), getenv(provider.KeyEnv))}
	_, err = config.Endpoint()
	return config, err
}

// Connect returns the model that config names. It contacts nothing yet.
func Connect(config llm.Config) (llm.Stream, error) {
	model, err := providers.Connect(config)
	return model.Stream, err
}

// Connection is the result of a connection test.
type Connection struct {
	Status  string `json:"status" enum:"ok,bad_settings,unreachable,bad_key,unknown_model,not_an_api,limited,too_long,silent,cut_off,empty,failed"`
	Message string `json:"message"`
}

func probe(ctx context.Context, config llm.Config) Connection {
	if err := providers.Test(ctx, config); err != nil {
		return Connection{Status: string(cmp.Or(llm.KindOf(err), llm.Failed)), Message: err.Error()}
	}
	return Connection{Status: "ok", Message: "The model answers."}
}
