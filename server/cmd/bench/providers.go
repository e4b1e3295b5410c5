package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
)

const timedRequests = 101

// firstToken measures what each protocol adds before a reply's first word, against a bare
// HTTP read of the same request and stream.
func firstToken(ctx context.Context, b *bench) error {
	for _, name := range []string{"custom", "openai", "anthropic", "gemini", "bedrock"} {
		provider, err := llm.FindProvider(name)
		if err != nil {
			return err
		}
		added, err := addedToFirstToken(ctx, provider)
		if err != nil {
			return err
		}
		b.target(added < 5*time.Millisecond, "added to the first token, %s: %.2f ms, median of %d (under 5 ms)", provider.Protocol, added.Seconds()*1000, timedRequests)
	}
	return nil
}

func addedToFirstToken(ctx context.Context, provider llm.Provider) (time.Duration, error) {
	const word = "Bonjour"
	server := llmtest.Start(llmtest.Reply{Text: word})
	defer server.Close()
	server.Protocol = provider.Protocol
	config := llm.Config{Provider: provider.Name, Model: "scripted", BaseURL: server.URL, Region: "us-east-1", AccessKeyID: "id", SecretAccessKey: "secret"}
	request := llm.Request{Messages: []llm.Message{{Role: llm.System, Text: strings.Repeat(sentenceSteps, 16)}, {Role: llm.User, Text: sentence}}}

	var added []time.Duration
	for range timedRequests {
		start := time.Now()
		wire, err := untilFirstText(ctx, config, request)
		ours := time.Since(start)
		if err != nil {
			return 0, err
		}
		start = time.Now()
		if err := readUntil(ctx, wire, word); err != nil {
			return 0, err
		}
		added = append(added, ours-time.Since(start))
	}
	slices.Sort(added)
	return added[len(added)/2], nil
}

func untilFirstText(ctx context.Context, config llm.Config, request llm.Request) (wire llm.Wire, err error) {
	model, err := providers.Connect(config)
	if err != nil {
		return wire, err
	}
	for event, err := range model.Stream(ctx, request) {
		if err != nil || event.Kind == llm.Text {
			return wire, err
		}
		if event.Kind == llm.Sent {
			wire = event.Wire
		}
	}
	return wire, errors.New("the reply had no text")
}

func readUntil(ctx context.Context, wire llm.Wire, word string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, wire.URL, strings.NewReader(wire.Body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var read strings.Builder
	for piece := make([]byte, 4096); !strings.Contains(read.String(), word); {
		n, err := io.ReadAtLeast(resp.Body, piece, 1)
		if err != nil {
			return err
		}
		read.Write(piece[:n])
	}
	return nil
}
