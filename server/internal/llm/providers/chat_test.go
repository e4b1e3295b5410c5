package providers

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

const key = "sk-very-secret"

type outcome struct {
	text, reasoning string
	usage           llm.Usage
	sent            []llm.Wire
	err             error
}

func ask(ctx context.Context, t *testing.T, config llm.Config, transport http.RoundTripper) outcome {
	t.Helper()
	c, err := open(config.Endpoint())
	if err != nil {
		t.Fatal(err)
	}
	var out outcome
	c.memory, c.endpoint.Transport = &memory{}, transport
	stream := c.model().Stream
	for event, err := range stream(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hello"}}}) {
		out.err = err
		switch event.Kind {
		case llm.Text:
			out.text += event.Text
		case llm.Reasoning:
			out.reasoning += event.Text
		case llm.Counted:
			out.usage = event.Usage
		case llm.Sent:
			out.sent = append(out.sent, event.Wire)
		case llm.Restart:
			out.text = ""
		}
	}
	if out.err != nil && strings.Contains(out.err.Error(), key) {
		t.Errorf("the key is in the error: %v", out.err)
	}
	return out
}

func custom(address string) llm.Config {
	return llm.Config{Provider: "custom", Model: "tiny", BaseURL: address, Key: key, Silence: 30 * time.Second}
}

// pipes connects a client to a server in memory, where the fake clock can see them wait.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// withFakeClock runs test against the replies, with a function that asks once.
func withFakeClock(t *testing.T, replies []llmtest.Reply, test func(*testing.T, *llmtest.Script, func(context.Context) outcome)) {
	synctest.Test(t, func(t *testing.T) {
		script, listener := &llmtest.Script{}, make(pipes)
		script.Add(replies...)
		server := &http.Server{Handler: script, ReadHeaderTimeout: time.Hour}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener <- far
			return near, nil
		}}
		test(t, script, func(ctx context.Context) outcome { return ask(ctx, t, custom("http://127.0.0.1"), transport) })
	})
}

func TestAddressWorksWithOrWithoutVersion(t *testing.T) {
	server := llmtest.Start(llmtest.Reply{Text: "hi there"})
	defer server.Close()
	for i, suffix := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions"} {
		got := ask(t.Context(), t, custom(server.URL+suffix), nil)
		if got.err != nil || got.text != "hi there" || got.usage.InputTokens != llmtest.InputTokens {
			t.Fatalf("%q: %+v", suffix, got)
		}
		want := llm.Wire{URL: server.URL + "/v1/chat/completions", Body: server.Requests()[i].Body}
		if len(got.sent) != 1 || got.sent[0] != want {
			t.Errorf("%q: reported %v, but the server received %v", suffix, got.sent, want)
		}
	}
}

func TestGatewayWithItsOwnPath(t *testing.T) {
	server := llmtest.Start(llmtest.Reply{Text: "hi"})
	defer server.Close()
	server.Path = "/llm/chat/completions"
	if got := ask(t.Context(), t, custom(server.URL+"/llm"), nil); got.err != nil || got.text != "hi" {
		t.Errorf("%+v", got)
	}
}

func TestProviderRowsShapeTheRequest(t *testing.T) {
	for provider, want := range map[string]struct {
		header, value string
		asksUsage     bool
	}{
		"openai":  {"Authorization", "Bearer " + key, true},
		"azure":   {"Api-Key", key, true},
		"mistral": {"Authorization", "Bearer " + key, false},
	} {
		server := llmtest.Start(llmtest.Reply{Text: "hi"})
		got := ask(t.Context(), t, llm.Config{Provider: provider, Model: "gpt-5", BaseURL: server.URL, Key: key}, nil)
		server.Close()
		if got.err != nil {
			t.Fatal(provider, got.err)
		}
		request := server.Requests()[0]
		if request.Header.Get(want.header) != want.value || strings.Contains(request.Body, "stream_options") != want.asksUsage {
			t.Errorf("%s sent %v and %s", provider, request.Header, request.Body)
		}
	}
}

func TestStreamDialects(t *testing.T) {
	const stop = `data: {"choices":[{"delta":{"content":null},"finish_reason":"stop"}],"error":null}`
	for name, body := range map[string]string{
		"reasoning":         `data: {"choices":[{"delta":{"reasoning":"hm","content":"yes"}}]}` + "\n\n" + stop + "\n\ndata: [DONE]\n\n",
		"no finish reason":  `data: {"choices":[{"delta":{"reasoning":"hm","content":"yes"}}]}` + "\n\ndata: [DONE]\n\n",
		"no final line end": `data:{"choices":[{"delta":{"reasoning_content":"hm","content":"yes"}}]}` + "\r\n\r\n" + stop,
		"parts":             `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"text":"hm"}]},{"type":"text","text":"yes"}]}}]}` + "\n\n" + stop,
		"keep-alives":       strings.Repeat(": wait\n\n", 1000) + "data: {\"choices\":[]}\n\n" + `data: {"choices":[{"delta":{"reasoning":"hm","content":"yes"}}]}` + "\n\n" + stop,
	} {
		server := llmtest.Start(llmtest.Reply{Body: body})
		got := ask(t.Context(), t, custom(server.URL), nil)
		server.Close()
		if got.err != nil || got.text != "yes" || got.reasoning != "hm" {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestFailures(t *testing.T) {
	const half = `data: {"choices":[{"delta":{"content":"x ="}}]}` + "\n\n"
	page := map[string]string{"Content-Type": "text/html"}
	for name, test := range map[string]struct {
		reply    llmtest.Reply
		kind     llm.ErrorKind
		mentions string
		requests int
	}{
		"wrong key":        {llmtest.Reply{Status: 401, Body: `{"error":{"message":"Bad key ` + key + `"}}`}, llm.BadKey, "API key", 1},
		"key repeated":     {llmtest.Reply{Status: 400, Body: `{"detail":"cannot use ` + key + `"}`}, llm.Failed, "cannot use [key]", 1},
		"unknown model":    {llmtest.Reply{Status: 404, Body: `{"error":{"message":"model 'tiny' not found"}}`}, llm.UnknownModel, `"tiny"`, 1},
		"unknown as 400":   {llmtest.Reply{Status: 400, Body: `{"object":"error","message":"Invalid model: tiny"}`}, llm.UnknownModel, `"tiny"`, 1},
		"a web page":       {llmtest.Reply{Body: "<html>", Header: page}, llm.NotAnAPI, "Check the address", 1},
		"too long":         {llmtest.Reply{Status: 400, Body: `{"error":{"type":"exceed_context_size_error"}}`}, llm.TooLong, "window", 1},
		"no credit":        {llmtest.Reply{Status: 429, Body: `{"error":{"code":"insufficient_quota"}}`}, llm.Limited, "credit", 1},
		"rate limit":       {llmtest.Reply{Status: 429, Body: `{"error":{"message":"x","metadata":{"raw":"busy"}}}`}, llm.Limited, "busy", 3},
		"a very long wait": {llmtest.Reply{Status: 429, Header: map[string]string{"Retry-After": "3600"}}, llm.Limited, "limiting", 1},
		"overloaded":       {llmtest.Reply{Status: 503}, llm.Failed, "503", 3},
		"closed early":     {llmtest.Reply{Text: "x = ", Cut: true}, llm.CutOff, "cut off", 3},
		"closed in a line": {llmtest.Reply{Body: half + `data: {"choi`}, llm.CutOff, "cut off", 3},
		"length":           {llmtest.Reply{Text: "x = ", Finish: "length"}, llm.CutOff, "length limit", 1},
		"endless":          {llmtest.Reply{Text: strings.Repeat(strings.Repeat("a", 1<<16)+" ", 20)}, llm.CutOff, "1 MB", 1},
		"error event":      {llmtest.Reply{Body: half + "event: error\ndata: {\"error\":{\"message\":\"boom\"}}\n\n"}, llm.Failed, "boom", 1},
		"error in a chunk": {llmtest.Reply{Body: `data: {"id":"1","error":{"message":"boom"},"choices":[{"finish_reason":"stop"}]}`}, llm.Failed, "boom", 1},
		"silence":          {llmtest.Reply{Text: "x", Hang: true}, llm.Silent, "silence timeout", 1},
		"no answer at all": {llmtest.Reply{Text: "x", Pause: time.Hour}, llm.Silent, "30s", 1},
	} {
		t.Run(name, func(t *testing.T) {
			withFakeClock(t, []llmtest.Reply{test.reply}, func(t *testing.T, script *llmtest.Script, ask func(context.Context) outcome) {
				err := ask(t.Context()).err
				if llm.KindOf(err) != test.kind || !strings.Contains(err.Error(), test.mentions) || len(script.Requests()) != test.requests {
					t.Errorf("%s after %d requests: %v", llm.KindOf(err), len(script.Requests()), err)
				}
			})
		})
	}
}

func TestUnreachable(t *testing.T) {
	server := llmtest.Start()
	server.Close()
	if err := ask(t.Context(), t, custom(server.URL), nil).err; llm.KindOf(err) != llm.Unreachable {
		t.Errorf("%s: %v", llm.KindOf(err), err)
	}
}

func TestRetryWaitsAsAskedAndStartsAfresh(t *testing.T) {
	replies := []llmtest.Reply{
		{Status: 429, Header: map[string]string{"Retry-After": "7", "Retry-After-Ms": "0"}},
		{Text: "half a", Cut: true},
		{Text: "whole"},
	}
	withFakeClock(t, replies, func(t *testing.T, _ *llmtest.Script, ask func(context.Context) outcome) {
		start := time.Now()
		if got := ask(t.Context()); got.err != nil || got.text != "whole" || time.Since(start) < 7*time.Second {
			t.Errorf("after %s: %+v", time.Since(start), got)
		}
	})
}

func TestFiveMinuteTrickleCompletes(t *testing.T) {
	text := strings.Repeat("word ", 30)
	withFakeClock(t, []llmtest.Reply{{Text: text, Pause: 10 * time.Second}}, func(t *testing.T, _ *llmtest.Script, ask func(context.Context) outcome) {
		start := time.Now()
		if got := ask(t.Context()); got.err != nil || got.text != text || time.Since(start) < 5*time.Minute {
			t.Errorf("after %s: %+v", time.Since(start), got)
		}
	})
}

func TestStopClosesTheConnectionAtOnce(t *testing.T) {
	withFakeClock(t, []llmtest.Reply{{Text: "x", Hang: true}}, func(t *testing.T, script *llmtest.Script, ask func(context.Context) outcome) {
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, stop)
		if err := ask(ctx).err; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		select {
		case <-script.Requests()[0].Done:
		case <-time.After(time.Second):
			t.Error("the server still has its client")
		}
	})
}

func TestNothingFollowsARedirectToAnotherHost(t *testing.T) {
	other := llmtest.Start(llmtest.Reply{Text: "hi"})
	defer other.Close()
	server := llmtest.Start(llmtest.Reply{Status: 307, Header: map[string]string{"Location": other.URL + "/v1/chat/completions"}})
	defer server.Close()
	err := ask(t.Context(), t, custom(server.URL+"/v1"), nil).err
	if len(other.Requests()) != 0 || err == nil || !strings.Contains(err.Error(), other.URL) {
		t.Errorf("the other host got %d requests; error %v", len(other.Requests()), err)
	}
}
