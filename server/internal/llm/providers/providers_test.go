package providers

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

// pages serves JSON by path, with BODY standing for the request's body as a string.
func pages(t *testing.T, config llm.Config, byPath map[string]string) llm.Config {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := byPath[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, strings.ReplaceAll(page, "BODY", fmt.Sprintf("%q", body)))
	}))
	t.Cleanup(server.Close)
	t.Cleanup(memories.Purge) // another test may be given this port
	config.BaseURL = server.URL
	return config
}

func TestList(t *testing.T) {
	for provider, byPath := range map[string]map[string]string{
		"openai":    {"/v1/models": `{"data":[{"id":"b"},{"id":"text-embedding-3"},{"id":"a"}]}`},
		"together":  {"/v1/models": `[{"id":"a"},{"id":"b"},{"id":"c","type":"image"}]`},
		"custom":    {"/models": `{"data":[{"id":"a"},{"id":"b"}]}`},
		"anthropic": {"/v1/models": `{"data":[{"id":"a"},{"id":"b"}]}`},
		"gemini":    {"/v1beta/models": `{"models":[{"name":"models/a","supportedGenerationMethods":["generateContent"]},{"name":"models/b","supportedGenerationMethods":["generateContent"]},{"name":"models/c"}]}`},
	} {
		if names, err := List(t.Context(), pages(t, llm.Config{Provider: provider}, byPath)); err != nil || fmt.Sprint(names) != "[a b]" {
			t.Errorf("%s: %q, %v", provider, names, err)
		}
		if _, err := List(t.Context(), newRigFor(t, provider, refusal(401, "no"))); llm.KindOf(err) != llm.BadKey {
			t.Errorf("%s with a bad key: %v", provider, err)
		}
	}
}

func newRigFor(t *testing.T, provider string, reply llmtest.Reply) llm.Config {
	r := newRig(t, llm.Config{Provider: provider, Key: key}, reply)
	r.Protocol = llm.Responses // so that it answers on every path
	return r.config
}

func TestSelfHostedServerIsAskedWhatItIs(t *testing.T) {
	llamaCpp := map[string]string{
		"/v1/models": `{"data":[{"id":"x.gguf","owned_by":"llamacpp"}]}`,
		"/props":     `{"default_generation_settings":{"n_ctx":8192},"modalities":{"vision":false},"chat_template_caps":{"supports_tools":false}}`,
	}
	for name, test := range map[string]struct {
		config llm.Config
		pages  map[string]string
		want   string // window, tools, images, grammar
	}{
		"llama.cpp":     {llm.Config{Provider: "custom"}, llamaCpp, "8192 false false true"},
		"a set window":  {llm.Config{Provider: "custom", Window: 5000}, llamaCpp, "5000 false false true"},
		"hosted":        {llm.Config{Provider: "groq"}, llamaCpp, "128000 true true false"},
		"tells nothing": {llm.Config{Provider: "custom"}, nil, "32768 true true false"},
		"vLLM":          {llm.Config{Provider: "custom"}, map[string]string{"/v1/models": `{"data":[{"id":"m","max_model_len":9000}]}`}, "9000 true true false"},
		"Ollama, set":   {llm.Config{Provider: "ollama"}, map[string]string{"/api/ps": `{"models":[]}`, "/api/show": `{"capabilities":["vision"],"parameters":"top_k 1\nnum_ctx      6000"}`}, "6000 false true false"},
		"Ollama, loaded": {llm.Config{Provider: "custom"}, map[string]string{
			"/v1/models": `{"data":[{"id":"m:latest","owned_by":"library"}]}`, "/api/show": `{"capabilities":["tools"]}`, "/api/ps": `{"models":[{"name":"m:latest","context_length":16384}]}`,
		}, "16384 true false false"},
	} {
		test.config.Model = "m"
		model, err := Connect(pages(t, test.config, test.pages))
		if model = model.Learnt(t.Context()); err != nil || fmt.Sprint(model.Window, model.Tools, model.Images, model.Grammar) != test.want {
			t.Errorf("%s: %+v, %v", name, model, err)
		}
	}
}

func TestOnlyOllamaIsPostedAQuestionAboutItself(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "ollama", Model: "m"}, llmtest.Reply{Body: `{"data":[]}`})
	r.Protocol = llm.Responses // so that it answers on every path
	r.connect().Learnt(t.Context())
	if requests := r.Requests(); len(requests) != 1 || requests[0].Body != "" {
		t.Errorf("it was sent %+v", requests)
	}
}

func TestFill(t *testing.T) {
	for provider, byPath := range map[string]map[string]string{
		"mistral":  {"/v1/fim/completions": `{"choices":[{"message":{"content":BODY}}]}`},
		"deepseek": {"/beta/completions": `{"choices":[{"text":BODY}]}`},
		"ollama":   {"/v1/completions": `{"choices":[{"text":BODY}]}`},
		"custom":   {"/infill": `{"content":BODY}`, "/v1/models": `{"data":[{"owned_by":"llamacpp"}]}`},
	} {
		sent, err := Fill(t.Context(), pages(t, llm.Config{Provider: provider, Model: "m"}, byPath), Gap{Before: "df.", After: "()", MaxTokens: 9})
		if err != nil {
			t.Errorf("%s: %v", provider, err)
		}
		wantAll(t, sent, `:"df."`, `suffix":"()"`, ":9")
	}
	if _, err := Fill(t.Context(), pages(t, llm.Config{Provider: "groq", Model: "m"}, nil), Gap{}); llm.KindOf(err) != llm.BadSettings {
		t.Errorf("a provider without it: %v", err)
	}
}

func TestUnreachable(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "custom", Model: "m"})
	r.Close()
	if err := Test(t.Context(), r.config); llm.KindOf(err) != llm.Unreachable {
		t.Errorf("%s: %v", llm.KindOf(err), err)
	}
}
