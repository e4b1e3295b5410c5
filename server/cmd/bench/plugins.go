package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"headrace/server/internal/copilot"
	"headrace/server/internal/instance"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/pluginhost/plugintest"
	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const timedCalls = 101

// pluginCosts measures a call of our own module, and what tools add to a model's requests.
func pluginCosts(ctx context.Context, b *bench) error {
	script := llmtest.Start()
	defer script.Close()
	config := instance.Config{Dir: filepath.Join(b.work, "plugins"), Model: llm.Config{Provider: "custom", Model: "scripted", BaseURL: script.URL}}
	for _, cache := range []string{"no cache", "a cache"} {
		in, err := instance.Open(config)
		if err != nil {
			return err
		}
		first, err := timeCall(ctx, in)
		fmt.Printf("       the first call, with %s: %d ms\n", cache, first.Milliseconds())
		if err == nil && cache == "a cache" {
			err = errors.Join(b.timeCalls(ctx, in), b.toolTokens(ctx, in, script))
		}
		if err := errors.Join(err, in.Close()); err != nil {
			return err
		}
	}
	return nil
}

func timeCall(ctx context.Context, in *instance.Instance) (time.Duration, error) {
	start := time.Now()
	result, err := in.Plugins.Call(ctx, "check_cron", plugins.Call{Caller: workspace.Owner, Input: []byte(`{"expression": "30 2 * * 1-5"}`)})
	if result.Error != "" {
		err = errors.New(result.Error)
	}
	return time.Since(start), err
}

func (b *bench) timeCalls(ctx context.Context, in *instance.Instance) (err error) {
	times := make([]time.Duration, timedCalls)
	for i := range times {
		if times[i], err = timeCall(ctx, in); err != nil {
			return err
		}
	}
	took := medianTime(times)
	b.target(took < 15*time.Millisecond, "a call in a fresh instance, with one host service: %.1f ms, median of %d (under 15 ms)", took.Seconds()*1000, timedCalls)
	return nil
}

func (b *bench) toolTokens(ctx context.Context, in *instance.Instance, script *llmtest.Server) error {
	before, err := chatTokens(in, script)
	if err != nil {
		return err
	}
	if _, err := in.Plugins.Install(ctx, workspace.Owner, bytes.NewReader(plugintest.Many(100))); err != nil {
		return err
	}
	after, err := chatTokens(in, script)
	if err == nil {
		b.target(after-before < 500, "100 more tools add %d tokens to a chat's request of %d (under 500)", after-before, before)
	}
	return err
}

// chatTokens returns the input tokens of a new chat's first request.
func chatTokens(in *instance.Instance, script *llmtest.Server) (int, error) {
	item, err := in.Workspace.Create(workspace.Owner, workspace.PipelineKind, "", change.Files{change.CodeFile: "import flowfile as ff\n"})
	if err != nil {
		return 0, err
	}
	events, stop := in.Workspace.Subscribe(workspace.Owner)
	defer stop()
	script.Add(llmtest.Reply{Text: "Hello."})
	if _, err := in.Copilot.Start(workspace.Owner, item.ID, copilot.Ask{Mode: copilot.Chat, Request: "What can you do?"}); err != nil {
		return 0, err
	}
	for event := range events {
		if turn, ok := event.Data.(copilot.Turn); ok && turn.State == copilot.Answered {
			requests := script.Requests()
			return requests[len(requests)-1].Tokens(), nil
		} else if ok && turn.State != copilot.Running {
			return 0, fmt.Errorf("the turn is %s: %s", turn.State, turn.Message)
		}
	}
	return 0, errors.New("the turn did not end")
}
