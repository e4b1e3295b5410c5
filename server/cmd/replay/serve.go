package main

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
)

// configs are by folder, where that is not simply a provider's name. BaseURL is a path on the server.
var configs = map[string]llm.Config{
	"azure-openai":     {Provider: "azure"},
	"azure-foundry":    {Provider: "foundry"},
	"anthropic-vertex": {Provider: "anthropic", BaseURL: "/v1/projects/p/locations/l/publishers/anthropic/models"},
	"gemini-vertex":    {Provider: "gemini", BaseURL: "/v1/projects/p/locations/l/publishers/google/models"},
	"bedrock":          {Provider: "bedrock", Region: "us-east-1"},
	"llamacpp":         {Provider: "local"},
}

var contentTypes = map[string]string{".sse": "text/event-stream", ".json": "application/json", ".eventstream": "application/vnd.amazon.eventstream"}

// player is a model that gives one recording for every request.
type player struct {
	*httptest.Server
	model llm.Model
}

func play(folder fs.FS, name string, status int, header map[string]string) (*player, error) {
	body, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	p := &player{Server: httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// These refusals lead the client to the path on which the recording was made.
		switch {
		case strings.HasSuffix(r.URL.Path, "/responses") && strings.HasPrefix(path.Base(name), "chat-"):
			http.NotFound(w, r)
			return
		case strings.HasSuffix(r.URL.Path, "/converse-stream") && path.Ext(name) == ".json" && status == http.StatusOK:
			http.Error(w, `{"message":"This model doesn't support tool use in streaming mode."}`, http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		for name, value := range header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}))}
	config, special := configs[path.Dir(name)]
	if !special {
		config.Provider = path.Dir(name)
	}
	config.Model, config.Key, config.BaseURL = "recorded", "replay-key", p.URL+config.BaseURL
	if p.model, err = providers.Connect(config); err != nil {
		p.Close()
		return nil, fmt.Errorf("connecting: %w", err)
	}
	return p, nil
}

// ask sends a question, and what followed it.
func (p *player) ask(ctx context.Context, followed ...llm.Message) iter.Seq2[llm.Event, error] {
	messages := append([]llm.Message{{Role: llm.User, Text: "Hello"}}, followed...)
	return p.model.Stream(ctx, llm.Request{Messages: messages, Tools: []llm.Tool{{Name: "any"}}})
}

// outcome is that of the first question.
func (p *player) outcome(ctx context.Context) llmtest.Outcome { return llmtest.Collect(p.ask(ctx)) }
