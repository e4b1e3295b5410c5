package openai

import (
	"context"
	"encoding/base64"
	"strings"

	"headrace/server/internal/llm"
)

// Draw asks for a picture. An image model has a route of its own, which takes no pictures to go by.
func Draw(ctx context.Context, e llm.Endpoint, message llm.Message) ([]byte, error) {
	a := &llm.Attempt{Endpoint: e}
	path, field := "/responses", `output.#(type=="image_generation_call").result`
	body := object{
		"store": false, "input": []object{{"role": "user", "content": inputContent(a, message)}},
		"tools": []object{{"type": "image_generation"}}, "tool_choice": object{"type": "image_generation"},
	}
	switch {
	case e.Provider.Name == "openrouter":
		path, field = "/chat/completions", "choices.0.message.images.0.image_url.url"
		body = object{"messages": []object{{"role": "user", "content": userContent(a, message)}}, "modalities": []string{"image", "text"}}
	case strings.HasPrefix(e.Model, "gpt-image") && len(message.Images)+len(message.Documents) > 0:
		return nil, llm.Errorf(llm.BadSettings, "To draw from attachments, name a chat model in place of %s.", e.Model)
	case strings.HasPrefix(e.Model, "gpt-image"):
		path, field, body = "/images/generations", "data.0.b64_json", object{"prompt": message.Text}
	}
	body["model"] = e.Model
	answer, err := e.JSON(ctx, e.BaseURL+path, body)
	if err != nil {
		return nil, err
	}
	encoded := answer.Get(field).Str
	return base64.StdEncoding.DecodeString(encoded[strings.IndexByte(encoded, ',')+1:]) // OpenRouter gives a data URL
}
