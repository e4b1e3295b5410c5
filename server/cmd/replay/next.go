package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

var signature = regexp.MustCompile(`[\w+/-]{100}`)

// checkNextRequest continues a recorded reply, and looks in our request for all that the accepted
// one sent back of the reply. If that followed another reply, only the shapes can agree.
func checkNextRequest(ctx context.Context, folder fs.FS, name string) error {
	accepted, err := fs.ReadFile(folder, name)
	if err != nil {
		return err
	}
	candidates, _ := fs.Glob(folder, strings.TrimSuffix(name, nextRequest)+".sse") // the patterns are well formed
	others, _ := fs.Glob(folder, path.Dir(name)+"/*reasoning.sse")
	if candidates = append(candidates, others...); len(candidates) == 0 {
		return errors.New("there is no recording to continue")
	}
	sent, err := continueRecording(ctx, folder, candidates[0])
	if err != nil {
		return err
	}
	recording, err := fs.ReadFile(folder, candidates[0])
	if err != nil {
		return err
	}
	signed := signature.Find(accepted)
	exact := signed != nil && strings.Contains(string(recording), string(signed))
	want := replyIn(string(accepted))
	if len(want.Array()) == 0 {
		return errors.New("it sends no reply back")
	}
	return holds(replyIn(sent), want, exact, "reply")
}

func continueRecording(ctx context.Context, folder fs.FS, name string) (body string, err error) {
	p, err := play(folder, name, http.StatusOK, nil)
	if err != nil {
		return "", err
	}
	defer p.Close()
	first := p.outcome(ctx)
	if first.Err != nil {
		return "", first.Err
	}
	answer := llm.Message{Role: llm.User}
	for _, call := range first.Calls {
		answer.Results = append(answer.Results, llm.ToolResult{CallID: call.ID, Name: call.Name, Text: "42"})
	}
	if len(first.Calls) == 0 {
		answer.Text = "Go on."
	}
	second := llmtest.Collect(p.ask(ctx, *first.Message, answer))
	if second.Err != nil {
		return "", second.Err
	}
	return second.Sent[0].Body, nil
}

// replyIn returns the entries of a request's conversation that the model wrote.
func replyIn(body string) gjson.Result {
	var written []string
	for _, entry := range gjson.Get(body, "[messages,contents,input].0").Array() {
		if slices.Contains([]string{"assistant", "model", "reasoning", "function_call"}, entry.Get("[role,type].0").Str) {
			written = append(written, entry.Raw)
		}
	}
	return gjson.Parse("[" + strings.Join(written, ",") + "]")
}

// holds checks that got has all that want has.
func holds(got, want gjson.Result, exact bool, at string) error {
	if got.Type != want.Type {
		return fmt.Errorf("%s is %.40s, want %.40s", at, got.Raw, want.Raw)
	}
	if want.Type != gjson.JSON {
		// Arguments are JSON as text, which the other client wrote again.
		if strings.HasSuffix(at, ".arguments") && exact {
			return holds(gjson.Parse(got.Str), gjson.Parse(want.Str), exact, at+"()")
		}
		if (exact || strings.HasSuffix(at, ".type")) && got.String() != want.String() {
			return fmt.Errorf("%s is %.40s, want %.40s", at, got.Raw, want.Raw)
		}
		return nil
	}
	var all []error
	for key, value := range want.ForEach {
		inner := at + "." + key.String()
		if !strings.HasSuffix(inner, "functionCall.id") || got.Get("id").Exists() { // the other client made up its own
			all = append(all, holds(got.Get(gjson.Escape(key.String())), value, exact, inner))
		}
	}
	return errors.Join(all...)
}
