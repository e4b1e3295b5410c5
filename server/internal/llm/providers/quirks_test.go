package providers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

// stream frames each line as a server-sent event.
func stream(lines ...string) llmtest.Reply {
	return llmtest.Reply{Body: "event: e\ndata: " + strings.Join(lines, "\n\nevent: e\ndata: ") + "\n\n"}
}

func TestEachProviderIsAskedInItsOwnWay(t *testing.T) {
	request := llm.Request{
		Messages: []llm.Message{
			{Role: llm.System, Text: "Be brief."}, {Role: llm.User, Text: "hello"},
			{Role: llm.Assistant, Calls: []llm.ToolCall{{ID: "functions.add:0", Name: "add", Arguments: `{"a":`}}},
			{Role: llm.User, Text: "Go on.", Results: []llm.ToolResult{{CallID: "functions.add:0"}}},
		},
		Tools: adder, Search: true, Grammar: `root ::= "a"`, Greedy: true, MaxTokens: 500, CacheKey: "chat-1",
	}
	for _, test := range []struct {
		config llm.Config
		want   []string
	}{
		{llm.Config{Provider: "openai", Model: "gpt-6-luna", Effort: "low"}, []string{`"store":false`, `"strict":false`, `"summary":"auto"`, "reasoning.encrypted_content", `"web_search"`, `"prompt_cache_key":"chat-1"`, "!grammar"}},
		{llm.Config{Provider: "openai", Model: "gpt-4o", NoSearch: true}, []string{"!reasoning", "!web_search"}},
		{llm.Config{Provider: "anthropic", Model: "claude-sonnet-5-5", Effort: "max", LongContext: true}, []string{`"adaptive"`, `"summarized"`, `"effort":"max"`, "web_search_20250305", `Go on.","cache_control"`, `brief.","cache_control"`, "context-1m-2025-08-07"}},
		{llm.Config{Provider: "anthropic", Model: "claude-haiku-4-5", Effort: "low"}, []string{`"budget_tokens":2048`, `"max_tokens":2548`, "!context-1m"}},
		{llm.Config{Provider: "anthropic", Model: "claude", LongContext: true, BaseURL: vertexPath + "anthropic/models"}, []string{`"anthropic_version"`, `!"model"`, "!context-1m", "!Anthropic-Version"}},
		{llm.Config{Provider: "gemini", Model: "gemini-4-argon", Effort: "low"}, []string{`"thinkingLevel":"LOW"`, `"includeThoughts":true`, "parametersJsonSchema", "skip_thought_signature_validator"}},
		{llm.Config{Provider: "gemini", Model: "gemini-2.5-flash", Effort: "low"}, []string{`"thinkingBudget":2048`}},
		{llm.Config{Provider: "bedrock", Model: "us.anthropic.claude-sonnet-5-5", Region: "us-east-1", Effort: "low"}, []string{`"adaptive"`, `"effort":"low"`, "cachePoint", `"input":{}`}},
		{llm.Config{Provider: "bedrock", Model: "meta.llama4", Region: "us-east-1"}, []string{"!thinking", "!cachePoint"}},
		{llm.Config{Provider: "mistral", Model: "mistral-small"}, []string{"!stream_options", `"max_tokens":500`, "prompt_cache_key", "Noted.", "!temperature", "!grammar"}},
		{llm.Config{Provider: "deepseek", Model: "deepseek-v4-flash", Effort: "none"}, []string{`"reasoning_content":""`, `"disabled"`}},
		{llm.Config{Provider: "groq", Model: "qwen/qwen3"}, []string{"max_completion_tokens", `"parsed"`, "!reasoning_content"}},
		{llm.Config{Provider: "openrouter", Model: "anthropic/claude-sonnet-5.5", Effort: "low"}, []string{`"reasoning":{"effort":"low"}`, "cache_control"}},
		{llm.Config{Provider: "local", Model: "local"}, []string{`"grammar":"root`, `"temperature":0`, `"enable_thinking":false`, `"tool_choice":"none"`, `"arguments":"{}"`}},
	} {
		t.Run(test.config.Provider+" "+test.config.Model, func(t *testing.T) {
			test.config.Key = key
			r := newRig(t, test.config, llmtest.Reply{Text: "hi"})
			r.answer(request)
			wantAll(t, r.last().Body+fmt.Sprint(r.last().Header), append(test.want, "!functions.add", "(no output)")...)
		})
	}
}

func TestRefusedOptionIsLeftOutOnce(t *testing.T) {
	request := llm.Request{Messages: hello.Messages, Search: true, CacheKey: "chat-1", MaxTokens: 99}
	for _, test := range []struct{ provider, words, field string }{
		{"custom", "Unrecognized request argument supplied: stream_options", "stream_options"},
		{"custom", "Unsupported parameter: 'max_tokens'", "max_tokens"},
		{"openai", "Your organization must be verified to generate reasoning summaries.", "summary"},
		{"openai", "Hosted tool 'web_search' is not supported with this model.", "web_search"},
		{"openai", "Unknown parameter: 'include'.", "include"},
		{"openai", "'type' of tool must be 'function'", "web_search"},
		{"anthropic", "tools are not supported", "web_search"},
		{"openai", "Unknown parameter: 'prompt_cache_key'.", "prompt_cache_key"},
		{"anthropic", "Web search is not enabled for this organization.", "web_search"},
		{"anthropic", "adaptive thinking is not supported on this model", "thinking"},
		{"anthropic", "cache_control: Extra inputs are not permitted", "cache_control"},
	} {
		t.Run(test.words, func(t *testing.T) {
			r := newRig(t, llm.Config{Provider: test.provider, Model: "m"}, refusal(400, test.words), llmtest.Reply{Text: "hi"})
			got := r.answer(request)
			wantAll(t, got.Sent[0].Body, test.field)
			wantAll(t, got.Sent[1].Body, "!"+test.field)
		})
	}
	r := newRig(t, llm.Config{Provider: "custom", Model: "m"}, refusal(400, "bad stream_options"))
	if got := r.ask(hello); len(got.Sent) != 2 || llm.KindOf(got.Err) != llm.Failed {
		t.Errorf("a refusal that stays: %+v", got)
	}
}

func TestThinkingOfAnotherConversationIsRemoved(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "anthropic", Model: "claude"},
		llmtest.Reply{Reasoning: "hm", Text: "one"}, refusal(400, "The `thinking` block is bound to a different conversation"), llmtest.Reply{Text: "two"})
	got := r.answer(llm.Request{Messages: slices.Concat(hello.Messages, []llm.Message{*r.answer(hello).Message}, hello.Messages)})
	wantAll(t, got.Sent[0].Body, llmtest.Signature)
	wantAll(t, got.Sent[1].Body, "!"+llmtest.Signature, `"one"`, "adaptive")
}

func TestGeminiKeepsASignatureOnAnEmptyPart(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "gemini", Model: "m"}, llmtest.Reply{Reasoning: "hm", Text: "one two"})
	got := r.answer(llm.Request{Messages: slices.Concat(hello.Messages, []llm.Message{*r.answer(hello).Message}, hello.Messages)})
	wantAll(t, got.Sent[0].Body, `{"text":"one two"},{"thoughtSignature":"`+llmtest.Signature+`","text":""}`)
}

func TestServerWithoutResponsesIsAskedInChatCompletions(t *testing.T) {
	for _, provider := range []string{"openai", "azure"} {
		for name, lacks := range map[string]llmtest.Reply{
			"404": {Status: 404}, "405": {Status: 405}, "501": {Status: 501}, "403": {Status: 403}, "a crash": {Status: 500, Body: "Internal Server Error"},
			"400": refusal(400, "'messages' is a required property"), "any path": {Text: "chat"},
		} {
			t.Run(provider+" "+name, func(t *testing.T) {
				r := newRig(t, llm.Config{Provider: provider, Model: "gpt-5", Key: key}, lacks, llmtest.Reply{Text: "hi"})
				r.Protocol = llm.ChatCompletions
				r.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
					req.URL.Path = "/v1/chat/completions" // the script answers both paths
					r.ServeHTTP(w, req)
				})
				if first, second := r.answer(hello), r.answer(hello); len(first.Sent) != 2 || len(second.Sent) != 1 || first.Text != "hi" {
					t.Errorf("%+v, then %+v", first, second)
				}
			})
		}
	}
}

func TestServerThatHangsUpOnResponsesIsAskedInChatCompletions(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "openai", Model: "gpt-5"}, llmtest.Reply{Text: "hi"})
	r.Protocol = llm.ChatCompletions
	r.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "/responses") {
			panic(http.ErrAbortHandler)
		}
		r.ServeHTTP(w, req)
	})
	if err := Test(t.Context(), r.config); err != nil {
		t.Error(err)
	}
}

func TestACrashDoesNotEndResponsesWhereTheyHaveWorked(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "openai", Model: "gpt-5"}, llmtest.Reply{Text: "hi"}, llmtest.Reply{Status: 500})
	r.answer(hello)
	if got := r.askOnce(hello); len(got.Sent) != 1 || llm.KindOf(got.Err) != llm.Failed {
		t.Errorf("%+v", got)
	}
}

func TestResponseThatUsedAllItsTokensIsCutOff(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "openai", Model: "m"}, stream(`{"type":"response.completed","response":{"usage":{"output_tokens":60}}}`))
	if err := r.ask(llm.Request{Messages: hello.Messages, MaxTokens: 60}).Err; llm.KindOf(err) != llm.CutOff {
		t.Errorf("got %v", err)
	}
}

func TestWebSearch(t *testing.T) {
	want := llm.Search{Queries: []string{"rain"}, Sources: []llm.Source{{URL: "https://example.com/a"}, {URL: "https://example.com/b", Title: "B"}}}
	const started, stopped = `{"type":"message_start","message":{"usage":{"input_tokens":5}}}`, `{"type":"message_stop"}`
	for provider, replies := range map[string][]llmtest.Reply{
		"openai": {stream(
			`{"type":"response.output_item.done","item":{"type":"web_search_call","action":{"queries":["rain"],"sources":[{"url":"https://example.com/a"},{"type":"api"},{"url":"javascript:1"}]}}}`,
			`{"type":"response.output_text.delta","delta":"Wet."}`,
			`{"type":"response.output_text.annotation.added","annotation":{"url":"https://example.com/b","title":"B"}}`,
			`{"type":"response.completed","response":{"usage":{"input_tokens":10}}}`,
		)},
		"anthropic": {stream(started,
			`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s1","name":"web_search","input":{}}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"query\":\"rain\"}"}}`,
			`{"type":"content_block_stop","index":0}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"web_search_tool_result","content":[{"url":"https://example.com/a","encrypted_content":"sealed"}]}}`,
			`{"type":"content_block_stop","index":1}`,
			`{"type":"message_delta","delta":{"stop_reason":"pause_turn"}}`, stopped,
		), stream(started,
			`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":"Wet."}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"citations_delta","citation":{"url":"https://example.com/b","title":"B"}}}`,
			`{"type":"content_block_stop","index":0}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`, stopped,
		)},
	} {
		r := newRig(t, llm.Config{Provider: provider, Model: "m"}, replies...)
		got := r.answer(llm.Request{Messages: hello.Messages, Search: true})
		if fmt.Sprint(got.Search) != fmt.Sprint(want) || got.Text != "Wet." || got.Calls != nil || got.Usage.InputTokens != 10 {
			t.Errorf("%s: %+v", provider, got)
		}
		if provider == "anthropic" {
			wantAll(t, r.last().Body, "sealed", `"input":{"query":"rain"}`)
		}
	}
}

func TestChatCallsWithoutIndexOrID(t *testing.T) {
	piece := func(call string) string { return `{"choices":[{"delta":{"tool_calls":[` + call + `]}}]}` }
	got := newRig(t, llm.Config{Provider: "custom", Model: "m"}, stream(
		piece(`{"id":"a","function":{"name":"one","arguments":"{\"x\""}}`), piece(`{"function":{"name":"","arguments":":1}"}}`),
		piece(`{"function":{"name":"two","arguments":{"y":2}}}`), piece(`{"index":1,"id":"a","function":{"name":"three"}}`), "[DONE]",
	)).answer(hello)
	var calls []string
	ids := map[string]bool{"": true}
	for _, call := range got.Calls {
		calls, ids[call.ID] = append(calls, call.Name+call.Arguments), true
	}
	if !slices.Equal(calls, []string{`one{"x":1}`, `two{"y":2}`, "three{}"}) || len(ids) != 4 {
		t.Errorf("%+v", got.Calls)
	}
}

func TestBedrockModelThatTakesToolsOnlyWithoutStreaming(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "bedrock", Model: "m", Region: "us-east-1", Key: key},
		llmtest.Reply{Status: 400, Body: `{"message":"This model doesn't support tool use in streaming mode."}`},
		llmtest.Reply{Body: `{"output":{"message":{"content":[{"text":"Adding."},{"toolUse":{"toolUseId":"call00002","name":"add","input":{"a":3}}}]}},"stopReason":"tool_use"}`})
	if got := r.answer(llm.Request{Messages: hello.Messages, Tools: adder}); got.Text != "Adding." || !slices.Equal(got.Calls, twoSums[1:]) || r.last().Path != "/model/m/converse" {
		t.Errorf("%+v", got)
	}
}

func TestGrammarReplyThatComesAsReasoning(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "local", Model: "local"}, llmtest.Reply{Reasoning: "a"})
	if got := r.answer(llm.Request{Messages: hello.Messages, Grammar: `root ::= "a"`}); got.Message.Text != "a" {
		t.Errorf("%+v", got)
	}
}

func TestPromptCutByTheServerIsNoticed(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "ollama", Model: "m"}, llmtest.Reply{Text: "hi", InputTokens: 4096}, llmtest.Reply{Text: "hi", InputTokens: 8000})
	long := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: strings.Repeat("word ", 8000)}}}
	wantAll(t, fmt.Sprint(r.answer(long).Notices), "4096", "OLLAMA_CONTEXT_LENGTH")
	if notices := r.answer(long).Notices; notices != nil {
		t.Errorf("a whole prompt gave %q", notices)
	}
}

func TestImagesStayWithinTheProvidersLimits(t *testing.T) {
	request := llm.Request{Messages: []llm.Message{{Role: llm.User, Images: append([]llm.Image{{Data: []byte("text")}}, slices.Repeat([]llm.Image{picture(t, 9, 9)}, 6)...)}}}
	r := newRig(t, llm.Config{Provider: "groq", Model: "m"}, llmtest.Reply{Text: "hi"})
	wantAll(t, fmt.Sprint(r.answer(request).Notices), "5 images at most", "must be a PNG")
	if sent := r.last().Messages[0].Images; sent != 5 {
		t.Errorf("sent %d images", sent)
	}
	r.config.Model = "openai/gpt-oss-20b"
	if got := r.answer(request); r.connect().Images || r.last().Messages[0].Images != 0 || len(got.Notices) != 1 {
		t.Errorf("a text-only model: %+v", got)
	}
}
