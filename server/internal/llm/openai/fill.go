package openai

import (
	"context"
	"encoding/json"

	"headrace/server/internal/llm"
)

// Fill asks for the text between before and after. Each server has its own path for it.
func Fill(ctx context.Context, e llm.Endpoint, before, after string, maxTokens int, sending func(llm.Wire) error) (string, error) {
	post := func(address string, body object, field string) (string, error) {
		encoded, _ := json.Marshal(body) // texts and a number
		if err := sending(llm.Wire{URL: address, Body: string(encoded) + "\n"}); err != nil {
			return "", err
		}
		answer, err := e.JSON(ctx, address, json.RawMessage(encoded))
		if err == nil && !answer.Get(field).Exists() {
			err = e.NotAnAPI()
		}
		return answer.Get(field).Str, err
	}
	base, gap := e.BaseURL, object{"model": e.Model, "prompt": before, "suffix": after, "max_tokens": maxTokens}
	switch {
	case e.Traits.Grammar: // llama.cpp ignores a suffix on /v1/completions
		return post(root(e)+"/infill", object{"input_prefix": before, "input_suffix": after, "n_predict": maxTokens}, "content")
	case e.Provider.Name == "mistral":
		return post(base+"/fim/completions", gap, "choices.0.message.content")
	case e.Provider.Name == "deepseek":
		base = root(e) + "/beta"
	case !e.Provider.SelfHosted:
		return "", llm.Errorf(llm.BadSettings, "%s cannot fill in the middle. Mistral's Codestral, DeepSeek, Ollama and llama.cpp can.", e.Provider.Title)
	}
	return post(base+"/completions", gap, "choices.0.text")
}
