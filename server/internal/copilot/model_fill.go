package copilot

import (
	"context"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/workspace"
)

// Gap is a place in a text for a model to fill.
type Gap struct {
	Model     string `json:"model,omitempty" doc:"One that has been added, as PROVIDER/NAME; the default one if empty."`
	Before    string `json:"before" maxLength:"200000" doc:"The text before the gap."`
	After     string `json:"after,omitempty" maxLength:"200000" doc:"The text after it."`
	MaxTokens int    `json:"max_tokens,omitempty" minimum:"0" maximum:"8192" doc:"128 if left out."`
}

// Filling is what a model wrote for a Gap.
type Filling struct {
	Text string `json:"text"`
}

// Fill asks a model for what belongs in the gap. It sends the gap's text as given, and nothing else.
func (s *Service) Fill(ctx context.Context, caller workspace.Caller, gap Gap) (filling Filling, err error) {
	l, err := s.Settings(caller, PersonalScope).read()
	if err != nil {
		return Filling{}, err
	}
	choice, meter, err := l.chosen(DefaultTier, gap.Model)
	if err != nil {
		return Filling{}, err
	}
	if filling.Text, err = s.fillMiddle(ctx, choice, meter, agent.Gap{Before: gap.Before, After: gap.After}, gap.MaxTokens); err != nil {
		return Filling{}, invalid(err)
	}
	return filling, nil
}

func (s *Service) fillMiddle(ctx context.Context, choice Choice, meter meter, gap agent.Gap, maxTokens int) (text string, err error) {
	if err := meter.allow(); err != nil {
		return "", err
	}
	keep := func(wire llm.Wire) error {
		return s.keepAssistRequest(meter.caller, completion, agent.Request{URL: wire.URL, Pieces: []string{wire.Body}})
	}
	err = choice.reach(ctx, s.device.host, func(config llm.Config) (err error) {
		text, err = providers.Fill(ctx, config, providers.Gap{Before: gap.Before, After: gap.After, MaxTokens: maxTokens, Sending: keep})
		return err
	})
	if err == nil {
		meter.record(llm.Usage{InputTokens: (len(gap.Before) + len(gap.After)) / bytesPerToken, OutputTokens: len(text) / bytesPerToken})
	}
	return text, err
}
