package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	sdk "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
)

// Chat speaks Chat Completions.
func Chat(ctx context.Context, a *llm.Attempt) error {
	request, fields := chatRequest(a)
	stream, err := newClient(a.BaseURL, streamer{a, fields}).CreateChatCompletionStream(ctx, request)
	if errors.Is(err, sdk.ErrChatCompletionInvalidModel) {
		return llm.Errorf(llm.UnknownModel, "%q is not a chat model.", a.Model)
	}
	if err != nil {
		return err
	}
	defer stream.Close()

	reply := chatReply{attempt: a}
	for {
		// The library's chunk drops `reasoning` and `error`, and fails on Mistral's content.
		raw, err := stream.RecvRaw()
		if err != nil {
			return reply.end()
		}
		if string(raw) == done {
			reply.finish = cmp.Or(reply.finish, "stop")
			return reply.end()
		}
		if err := reply.read(raw); err != nil {
			return err
		}
	}
}

// chatNative is what some servers want back of a reply.
type chatNative struct {
	// Field is where the reasoning came.
	Field     string `json:"field,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
	Signature string `json:"signature,omitempty"` // Mistral's
	// Details are OpenRouter's.
	Details []map[string]any `json:"details,omitempty"`
	// Extras are by call. Gemini's compatible endpoint keeps its signatures there.
	Extras map[int]json.RawMessage `json:"extras,omitempty"`
}

type chatReply struct {
	attempt   *llm.Attempt
	native    chatNative
	reasoning strings.Builder
	calls     []*chatCall
	spoke     bool
	finish    string
}

type chatCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func (r *chatReply) read(raw []byte) error {
	chunk := gjson.ParseBytes(raw)
	if !chunk.IsObject() {
		return llm.Errorf(llm.Failed, "The model's server sent something that is not Chat Completions: %s", r.attempt.Quote(string(raw)))
	}
	r.count(chunk.Get("x_groq.usage"))
	r.count(chunk.Get("usage"))
	if chunk.Get("error").Type != gjson.Null || chunk.Get("object").Str == "error" {
		return r.attempt.Failure(raw)
	}
	choice := chunk.Get("choices.0")
	delta := choice.Get("delta")
	if whole := choice.Get("message"); !delta.Exists() && whole.Exists() { // the server does not stream
		delta, r.finish = whole, "stop"
	}
	r.finish = cmp.Or(choice.Get("finish_reason").Str, r.finish)
	r.readContent(delta)
	r.readDetails(delta.Get("reasoning_details"))
	for _, piece := range delta.Get("tool_calls").Array() {
		r.readCall(piece)
	}
	for _, citation := range delta.Get("annotations.#.url_citation").Array() {
		r.attempt.Searched(llm.Search{Sources: []llm.Source{source(citation)}})
	}
	return nil
}

func (r *chatReply) count(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	input := int(usage.Get("prompt_tokens").Int())
	cached := int(max(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("prompt_cache_hit_tokens").Int()))
	if cached > input { // Foundry counts them apart for some models
		input += cached
	}
	r.attempt.Usage = llm.Usage{InputTokens: input, CachedTokens: cached, OutputTokens: int(usage.Get("completion_tokens").Int())}
}

func (r *chatReply) readContent(delta gjson.Result) {
	for _, field := range []string{"reasoning_content", "reasoning"} {
		if text := delta.Get(field).Str; text != "" {
			r.think(field, text)
			break
		}
	}
	content := delta.Get("content")
	r.say(content.Str + delta.Get("refusal").Str)
	if !content.IsArray() {
		return
	}
	for _, part := range content.Array() {
		for _, thought := range part.Get("thinking.#.text").Array() {
			r.think("thinking", thought.Str)
		}
		r.native.Signature = cmp.Or(part.Get("signature").Str, r.native.Signature)
		r.say(part.Get("text").Str)
	}
}

func (r *chatReply) say(text string) {
	r.spoke = r.spoke || text != ""
	r.attempt.Text(text)
}

func (r *chatReply) think(field, text string) {
	r.native.Field = field
	r.reasoning.WriteString(text)
	r.attempt.Reasoning(text)
}

// readDetails joins the pieces of each block of reasoning. Its signature comes last.
func (r *chatReply) readDetails(pieces gjson.Result) {
	for _, item := range pieces.Array() {
		piece, ok := item.Value().(map[string]any)
		if !ok {
			continue
		}
		at := slices.IndexFunc(r.native.Details, func(block map[string]any) bool {
			index, _ := block["index"].(float64)
			return block["type"] == item.Get("type").Str && index == item.Get("index").Num
		})
		if at < 0 || item.Get("data").Exists() { // an encrypted block comes whole
			r.native.Details = append(r.native.Details, piece)
			continue
		}
		block := r.native.Details[at]
		maps.DeleteFunc(piece, func(_ string, value any) bool { return value == nil || value == "" })
		for _, field := range []string{"text", "summary"} {
			if earlier, ok := block[field].(string); ok {
				piece[field] = earlier + item.Get(field).Str
			}
		}
		maps.Copy(block, piece)
	}
}

// readCall adds a piece to the latest call of its index, unless its ID or a second whole call starts another.
func (r *chatReply) readCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	arguments := piece.Get("function.arguments")
	at := len(r.calls) - 1
	for at >= 0 && r.calls[at].index != index {
		at--
	}
	if at < 0 || id != "" && r.calls[at].id != "" && id != r.calls[at].id ||
		name != "" && arguments.String() != "" && gjson.Valid(r.calls[at].arguments.String()) {
		at, r.calls = len(r.calls), append(r.calls, &chatCall{index: index})
	}
	call := r.calls[at]
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	call.arguments.WriteString(arguments.String()) // also where a server sends an object
	if extra := piece.Get("extra_content"); extra.IsObject() {
		if r.native.Extras == nil {
			r.native.Extras = map[int]json.RawMessage{}
		}
		r.native.Extras[at] = json.RawMessage(extra.Raw)
	}
}

// end judges a stream that has ended. Only a finish reason or [DONE] shows that the reply is whole.
func (r *chatReply) end() error {
	switch r.finish {
	case "":
		return r.attempt.Cut()
	case "length", "model_length":
		return llm.ByLength.Err()
	case "content_filter":
		return llm.ByFilter.Err()
	case "error", "abort", "insufficient_system_resource":
		return llm.ByServer.Err()
	}
	r.native.Reasoning = r.reasoning.String()
	// If llama.cpp's template opens a think block anyway, what the grammar wrote comes as reasoning.
	if r.attempt.Request.Grammar != "" && r.attempt.Traits.Grammar && !r.spoke && len(r.calls) == 0 {
		r.attempt.Text(r.native.Reasoning)
		r.native = chatNative{}
	}
	for _, call := range r.calls {
		r.attempt.Call(llm.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	return r.attempt.Keep(r.native)
}

func source(page gjson.Result) llm.Source {
	return llm.Source{URL: page.Get("url").Str, Title: page.Get("title").Str}
}
