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

func ask(ctx context.Context, t *testing.T, config llm.Config, transport http.RoundTripper) llmtest.Outcome {
	t.Helper()
	c, err := open(config.Endpoint())
	if err != nil {
		t.Fatal(err)
	}
	c.memory, c.endpoint.Transport = &memory{}, transport
	return keepsSecrets(t, llmtest.Collect(c.model().Stream(ctx, hello)))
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
func withFakeClock(t *testing.T, replies []llmtest.Reply, test func(*testing.T, *llmtest.Script, func(context.Context) llmtest.Outcome)) {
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
		test(t, script, func(ctx context.Context) llmtest.Outcome { return ask(ctx, t, custom("http://127.0.0.1"), transport) })
	})
}

func TestAddressWorksWithOrWithoutVersion(t *testing.T) {
	server := llmtest.Start(llmtest.Reply{Text: "hi there"})
	defer server.Close()
	for i, suffix := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions"} {
		got := ask(t.Context(), t, custom(server.URL+suffix), nil)
		if got.Err != nil || got.Text != "hi there" || got.Usage.InputTokens != llmtest.InputTokens {
			t.Fatalf("%q: %+v", suffix, got)
		}
		want := llm.Wire{URL: server.URL + "/v1/chat/completions", Body: server.Requests()[i].Body}
		if len(got.Sent) != 1 || got.Sent[0] != want {
			t.Errorf("%q: reported %v, but the server received %v", suffix, got.Sent, want)
		}
	}
}

func TestGatewayWithItsOwnPath(t *testing.T) {
	server := llmtest.Start(llmtest.Reply{Text: "hi"})
	defer server.Close()
	server.Path = "/llm/chat/completions"
	if got := ask(t.Context(), t, custom(server.URL+"/llm"), nil); got.Err != nil || got.Text != "hi" {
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
		if got.Err != nil {
			t.Fatal(provider, got.Err)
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
		"tags":              `data: {"choices":[{"delta":{"content":"\n<thi"}}]}` + "\n\n" + `data: {"choices":[{"delta":{"content":"nk>hm</th"}}]}` + "\n\n" + `data: {"choices":[{"delta":{"content":"ink>\n\nyes"}}]}` + "\n\n" + stop,
		"not streamed":      "{\n" + `"choices":[{"message":{"reasoning":"hm","content":"yes"}}]` + "\n}",
		"parts":             `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"text":"hm"}]},{"type":"text","text":"yes"}]}}]}` + "\n\n" + stop,
		"keep-alives":       strings.Repeat(": wait\n\n", 1000) + "data: {\"choices\":[]}\n\n" + `data: {"choices":[{"delta":{"reasoning":"hm","content":"yes"}}]}` + "\n\n" + stop,
	} {
		server := llmtest.Start(llmtest.Reply{Body: body})
		got := ask(t.Context(), t, custom(server.URL), nil)
		server.Close()
		if got.Err != nil || got.Text != "yes" || got.Reasoning != "hm" {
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
		"a very long wait": {llmtest.Reply{Status: 429, Header: map[string]string{"Retry-After": "3600"}}, llm.Limited, "a wait of 1h", 1},
		"no projector":     {llmtest.Reply{Status: 500, Body: `{"error":{"message":"image input is not supported"}}`}, llm.Failed, "500", 1},
		"refused call":     {llmtest.Reply{Body: `data: {"error":{"code":"tool_use_failed","message":"no such field"}}`}, llm.BadCall, "no such field", 1},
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
			withFakeClock(t, []llmtest.Reply{test.reply}, func(t *testing.T, script *llmtest.Script, ask func(context.Context) llmtest.Outcome) {
				err := ask(t.Context()).Err
				if llm.KindOf(err) != test.kind || !strings.Contains(err.Error(), test.mentions) || len(script.Requests()) != test.requests {
					t.Errorf("%s after %d requests: %v", llm.KindOf(err), len(script.Requests()), err)
				}
			})
		})
	}
}

func TestRetryWaitsAsAskedAndStartsAfresh(t *testing.T) {
	replies := []llmtest.Reply{
		{Status: 429, Header: map[string]string{"Retry-After": "7.5", "Retry-After-Ms": "0"}},
		{Text: "half a", Cut: true},
		{Text: "whole"},
	}
	withFakeClock(t, replies, func(t *testing.T, _ *llmtest.Script, ask func(context.Context) llmtest.Outcome) {
		start := time.Now()
		if got := ask(t.Context()); got.Err != nil || got.Text != "whole" || time.Since(start) < 7*time.Second {
			t.Errorf("after %s: %+v", time.Since(start), got)
		}
	})
}

func TestFiveMinuteTrickleCompletes(t *testing.T) {
	text := strings.Repeat("word ", 30)
	withFakeClock(t, []llmtest.Reply{{Text: text, Pause: 10 * time.Second}}, func(t *testing.T, _ *llmtest.Script, ask func(context.Context) llmtest.Outcome) {
		start := time.Now()
		if got := ask(t.Context()); got.Err != nil || got.Text != text || time.Since(start) < 5*time.Minute {
			t.Errorf("after %s: %+v", time.Since(start), got)
		}
	})
}

func TestStopClosesTheConnectionAtOnce(t *testing.T) {
	withFakeClock(t, []llmtest.Reply{{Text: "x", Hang: true}}, func(t *testing.T, script *llmtest.Script, ask func(context.Context) llmtest.Outcome) {
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, stop)
		if err := ask(ctx).Err; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		select {
		case <-script.Requests()[0].Done:
		case <-time.After(time.Second):
			t.Error("the server still has its client")
		}
	})
}
