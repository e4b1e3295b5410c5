// Package providers connects to a model in whichever protocol its provider speaks, and holds
// what is the same for all of them.
package providers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/anthropic"
	"headrace/server/internal/llm/bedrock"
	"headrace/server/internal/llm/gemini"
	"headrace/server/internal/llm/openai"
)

// Connect returns the model that config names. It contacts nothing yet.
func Connect(config llm.Config) (llm.Model, error) {
	c, err := open(config.Endpoint())
	if err != nil {
		return llm.Model{}, err
	}
	model := c.model()
	if c.endpoint.Provider.SelfHosted {
		model.Learn = func(ctx context.Context) llm.Model { return c.learnt(ctx).model() }
	}
	return model, nil
}

// Test asks the model for a word, once, and hangs up at the first. A list of models would
// prove less: some servers give it without a key, and others have none.
func Test(ctx context.Context, config llm.Config) error {
	c, err := open(config.Endpoint())
	if err != nil {
		return err
	}
	c.memory.forget() // the user may have just changed the server
	for event, err := range c.stream(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Reply with OK."}}}) {
		if err != nil || event.Kind == llm.Text || event.Kind == llm.Reasoning {
			return err
		}
	}
	return llm.Errorf(llm.Empty, "The server answers, but the model's reply was empty.")
}

const listTime = 20 * time.Second

// List returns the sorted names of the provider's models. Config needs no Model. Where they
// cannot be asked for, as on Azure, Bedrock and Vertex, it returns the provider's suggestions.
func List(ctx context.Context, config llm.Config) ([]string, error) {
	config.Silence = min(cmp.Or(config.Silence, listTime), listTime)
	c, err := open(config.Server())
	if err != nil {
		return nil, err
	}
	e := c.endpoint
	names := []string{e.Provider.Strong, e.Provider.Small}
	if e.Provider.Lists && !e.Vertex {
		list := protocols[e.Protocol].list
		names, err = list(ctx, e)
		if llm.KindOf(err) == llm.NotAnAPI && e.Unversioned != "" {
			e.BaseURL = e.Unversioned
			names, err = list(ctx, e)
		}
		if llm.KindOf(err) == llm.NotAnAPI {
			err = llm.Errorf(llm.NotAnAPI, "The server gives no list of models. Check the address, or type the model's name.")
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" }), e.Explain(err)
}

// Gap is a place in a text for a model to fill.
type Gap struct {
	Before, After string
	// MaxTokens is 128 if zero.
	MaxTokens int
	// Sending, if set, is called before the request leaves. An error holds it back.
	Sending func(llm.Wire) error
}

func (g Gap) sending(wire llm.Wire) error {
	if g.Sending == nil {
		return nil
	}
	return g.Sending(wire)
}

// Fill returns the text that belongs in the gap. It is not retried, since the user types on.
func Fill(ctx context.Context, config llm.Config, gap Gap) (string, error) {
	c, err := open(config.Endpoint())
	if err != nil {
		return "", err
	}
	if c.endpoint.Provider.Name == "custom" {
		c = c.learnt(ctx)
	}
	text, err := openai.Fill(ctx, c.endpoint, gap.Before, gap.After, cmp.Or(gap.MaxTokens, 128), gap.sending)
	if llm.KindOf(err) == llm.NotAnAPI {
		err = llm.Errorf(llm.NotAnAPI, "The server cannot fill in the middle with the model %q.", c.endpoint.Model)
	}
	return text, err
}

// Draw returns the picture that a model makes of a message.
func Draw(ctx context.Context, config llm.Config, message llm.Message) (llm.Image, error) {
	c, err := open(config.Endpoint())
	if err != nil {
		return llm.Image{}, err
	}
	e, err := c.authorised(ctx)
	var picture []byte
	switch {
	case err != nil:
	case e.Protocol == llm.GenerateContent:
		picture, err = gemini.Draw(ctx, e, message)
	case e.Protocol == llm.Responses || e.Provider.Name == "openrouter":
		picture, err = openai.Draw(ctx, e, message)
	default:
		err = llm.Errorf(llm.BadSettings, "%s cannot draw. OpenAI, Azure OpenAI, Gemini and OpenRouter can.", e.Provider.Title)
	}
	if err == nil && len(picture) == 0 {
		err = llm.Errorf(llm.Empty, "The model %s answered without a picture.", config.Model)
	}
	if err != nil {
		return llm.Image{}, e.Explain(err)
	}
	return llm.ReadImage(picture)
}

type protocol struct {
	speak llm.Speak
	list  func(context.Context, llm.Endpoint) ([]string, error)
}

var protocols = map[llm.Protocol]protocol{
	llm.ChatCompletions: {openai.Chat, openai.List},
	llm.Responses:       {openai.Responses, openai.List},
	llm.Messages:        {anthropic.Speak, anthropic.List},
	llm.GenerateContent: {gemini.Speak, gemini.List},
	llm.Converse:        {speak: bedrock.Speak},
}
