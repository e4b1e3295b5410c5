package copilot

import (
	"cmp"
	"context"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/chat"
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
	stream, err := connectOnce(config)
	if err != nil {
		return nil, err
	}
	return llm.WithRetries(stream), nil
}

func connectOnce(config llm.Config) (llm.Stream, error) {
	endpoint, err := config.Endpoint()
	if err != nil {
		return nil, err
	}
	return chat.Client{Endpoint: endpoint}.Stream, nil
}

// Connection is the result of a connection test.
type Connection struct {
	Status  string `json:"status" enum:"ok,bad_settings,unreachable,bad_key,unknown_model,not_an_api,limited,too_long,silent,cut_off,empty,failed"`
	Message string `json:"message"`
}

// probe asks the model for a word and hangs up at the first. A list of models would
// prove less: some servers give it without a key, and others have none.
func probe(ctx context.Context, config llm.Config) Connection {
	failed := func(err error) Connection {
		return Connection{Status: string(cmp.Or(llm.KindOf(err), llm.Failed)), Message: err.Error()}
	}
	stream, err := connectOnce(config)
	if err != nil {
		return failed(err)
	}
	for event, err := range stream(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Reply with OK."}}}) {
		if err != nil {
			return failed(err)
		}
		if event.Text != "" {
			return Connection{Status: "ok", Message: "The model answers."}
		}
	}
	return failed(llm.Errorf(llm.Empty, "The server answers, but the model's reply was empty."))
}
