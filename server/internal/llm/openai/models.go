package openai

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
)

// List returns the names of the server's chat models.
func List(ctx context.Context, e llm.Endpoint) ([]string, error) {
	models, err := listed(ctx, e)
	var names []string
	for _, model := range models {
		name, kind := model.Get("id").Str, model.Get("type").Str
		other := slices.Contains([]string{"embedding", "image", "audio", "moderation", "rerank"}, kind) ||
			model.Get("capabilities.completion_chat").Type == gjson.False ||
			slices.ContainsFunc([]string{"embed", "whisper", "tts", "dall-e", "moderation"}, func(part string) bool { return strings.Contains(name, part) })
		if name != "" && !other {
			names = append(names, name)
		}
	}
	return names, err
}

// listed does without the library, whose type drops what servers tell of a model, and fails on Together's bare array.
func listed(ctx context.Context, e llm.Endpoint) ([]gjson.Result, error) {
	answer, err := e.JSON(ctx, e.BaseURL+"/models", nil)
	switch {
	case err != nil:
		return nil, err
	case answer.IsArray():
		return answer.Array(), nil
	case answer.Get("data").Exists():
		return answer.Get("data").Array(), nil
	}
	return nil, e.NotAnAPI()
}

// Learn asks a self-hosted server about the endpoint's model.
func Learn(ctx context.Context, e llm.Endpoint) (llm.Traits, error) {
	if e.Provider.Name == "ollama" {
		return learnFromOllama(ctx, e)
	}
	models, err := listed(ctx, e)
	if err != nil || len(models) == 0 {
		return e.Traits, err
	}
	at := slices.IndexFunc(models, func(model gjson.Result) bool { return model.Get("id").Str == e.Model })
	switch owner := models[max(at, 0)].Get("owned_by").Str; {
	case owner == "llamacpp": // it serves its model under any name
		return learnFromLlamaCpp(ctx, e), nil
	case owner == "library":
		return learnFromOllama(ctx, e)
	case at >= 0:
		for _, field := range []string{"max_model_len", "context_window", "context_length"} {
			e.Traits.Window = window(models[at].Get(field), e.Traits.Window)
		}
	}
	return e.Traits, nil
}

func learnFromLlamaCpp(ctx context.Context, e llm.Endpoint) llm.Traits {
	props, _ := e.JSON(ctx, root(e)+"/props", nil) // a proxy may pass on only /v1
	traits := e.Traits
	traits.Grammar = true
	traits.Window = window(props.Get("default_generation_settings.n_ctx"), traits.Window)
	traits.Tools = props.Get("chat_template_caps.supports_tools").Type != gjson.False
	if vision := props.Get("modalities.vision"); vision.Exists() {
		traits.Images = vision.Bool()
	}
	return traits
}

// learnFromOllama finds the true window only while the model is loaded, or if the model sets its own.
func learnFromOllama(ctx context.Context, e llm.Endpoint) (llm.Traits, error) {
	traits := e.Traits
	// Nothing is posted until the server is known to be Ollama: another might take it for a chat.
	loaded, err := e.JSON(ctx, root(e)+"/api/ps", nil)
	if err != nil || !loaded.Get("models").Exists() {
		return traits, err
	}
	shown, err := e.JSON(ctx, root(e)+"/api/show", object{"model": e.Model})
	if err != nil {
		return traits, err
	}
	if abilities := shown.Get("capabilities"); abilities.IsArray() {
		traits.Tools, traits.Images = abilities.Get(`#(=="tools")`).Exists(), abilities.Get(`#(=="vision")`).Exists()
	}
	ollama, _ := llm.FindProvider("ollama")
	traits.Window = ollama.Window
	for line := range strings.Lines(shown.Get("parameters").Str) {
		if value, ok := strings.CutPrefix(line, "num_ctx "); ok {
			traits.Window = window(gjson.Parse(value), traits.Window)
		}
	}
	for _, model := range loaded.Get("models").Array() {
		if name := model.Get("name").Str; name == e.Model || name == e.Model+":latest" {
			traits.Window = window(model.Get("context_length"), traits.Window)
		}
	}
	return traits, nil
}

func window(told gjson.Result, otherwise int) int { return cmp.Or(max(int(told.Int()), 0), otherwise) }

func root(e llm.Endpoint) string { return strings.TrimSuffix(e.BaseURL, "/v1") }
