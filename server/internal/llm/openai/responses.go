package openai

import (
	"context"
	"encoding/json"

	sdk "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
)

// Responses speaks the Responses protocol. Nothing is stored with the provider, so each
// request carries the whole conversation.
func Responses(ctx context.Context, a *llm.Attempt) error {
	stream, err := newClient(a.BaseURL, streamer{attempt: a}).CreateResponseStream(ctx, responsesRequest(a))
	if err != nil {
		return err
	}
	defer stream.Close()

	var items []json.RawMessage // as they came: the library's type drops encrypted_content and phase
	summaries := 0
	for first := true; ; first = false {
		raw, err := stream.RecvRaw()
		if err != nil {
			return a.Cut()
		}
		event := gjson.ParseBytes(raw)
		switch kind := event.Get("type").Str; kind {
		case "response.output_text.delta", "response.refusal.delta":
			a.Text(event.Get("delta").Str)
		case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
			a.Reasoning(event.Get("delta").Str)
		case "response.reasoning_summary_part.added":
			if summaries++; summaries > 1 {
				a.Reasoning("\n\n")
			}
		case "response.output_text.annotation.added":
			a.Searched(llm.Search{Sources: []llm.Source{source(event.Get("annotation"))}})
		case "response.web_search_call.in_progress": // the query comes only with the item's end
			a.Emit(llm.Event{Kind: llm.Searching, Text: "…"})
		case "response.output_item.done":
			if item := event.Get("item"); item.IsObject() {
				items = append(items, json.RawMessage(item.Raw))
				readItem(a, item)
			}
		case "response.completed", "response.incomplete", "response.failed":
			if err := endResponse(a, kind, event.Get("response")); err != nil {
				return err
			}
			return a.Keep(items)
		case "error":
			return a.Failure(raw)
		case "":
			if event.Get("error").Type != gjson.Null {
				return a.Failure(raw)
			}
			if first { // such as a server that answers every path with Chat Completions
				return a.NotAnAPI()
			}
		}
	}
}

func readItem(a *llm.Attempt, item gjson.Result) {
	switch item.Get("type").Str {
	case "function_call":
		if item.Get("status").Str != "incomplete" {
			a.Call(llm.ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").Str})
		}
	case "web_search_call":
		action := item.Get("action")
		var search llm.Search
		for _, query := range action.Get("queries").Array() {
			search.Queries = append(search.Queries, query.Str)
		}
		if len(search.Queries) == 0 {
			search.Queries = []string{action.Get("query").Str}
		}
		for _, page := range append(action.Get("sources").Array(), action) { // the action itself may open a page
			search.Sources = append(search.Sources, source(page))
		}
		a.Searched(search)
	}
}

func endResponse(a *llm.Attempt, kind string, response gjson.Result) error {
	a.Usage = llm.Usage{
		InputTokens:  int(response.Get("usage.input_tokens").Int()),
		CachedTokens: int(response.Get("usage.input_tokens_details.cached_tokens").Int()),
		OutputTokens: int(response.Get("usage.output_tokens").Int()),
	}
	switch failure := response.Get("error"); {
	case failure.IsObject():
		return a.Failure([]byte(failure.Raw))
	case kind == "response.failed":
		return llm.ByServer.Err()
	case response.Get("incomplete_details.reason").Str == "content_filter":
		return llm.ByFilter.Err()
	case kind == "response.incomplete" || response.Get("status").Str == "incomplete":
		return llm.ByLength.Err()
	case a.Request.MaxTokens > 0 && a.Use(llm.OptLimit) && a.Usage.OutputTokens == max(a.Request.MaxTokens, leastOutputTokens):
		return llm.ByLength.Err() // llama.cpp calls it completed
	}
	return nil
}

// leastOutputTokens is the lowest limit that the protocol takes.
const leastOutputTokens = 16

func responsesRequest(a *llm.Attempt) sdk.CreateResponseRequest {
	instructions, conversation := a.Request.Instructions()
	request := sdk.CreateResponseRequest{Model: a.Model, Instructions: instructions, Input: responsesInput(a, conversation)}
	if a.Use(llm.OptStore) {
		request.Store = new(false)
	}
	if temperature, set := a.Temperature(); set {
		request.Temperature = new(float32(temperature))
	}
	if a.Request.MaxTokens > 0 && a.Use(llm.OptLimit) {
		request.MaxOutputTokens = max(a.Request.MaxTokens, leastOutputTokens)
	}
	if a.Request.CacheKey != "" && a.Use(llm.OptCache) {
		request.PromptCacheKey = a.Request.CacheKey
	}
	for _, tool := range a.Request.Tools {
		declared := sdk.NewResponseFunctionTool(function(tool))
		if a.Use(llm.OptStrict) { // unless told, the API makes every argument required
			declared.Parameters["strict"] = false
		}
		request.Tools = append(request.Tools, declared)
	}
	if a.Searches() {
		request.Tools = append(request.Tools, sdk.Tool{Type: "web_search"})
		if a.Use(llm.OptInclude) {
			request.Include = append(request.Include, sdk.ResponseIncludeWebSearchCallActionSources)
		}
	}
	if len(a.Traits.Efforts) == 0 || !a.Use(llm.OptReasoning) {
		return request
	}
	if a.Use(llm.OptInclude) {
		request.Include = append(request.Include, sdk.ResponseIncludeReasoningEncryptedContent)
	}
	var reasoning sdk.ResponseReasoning
	if a.Effort != "" && a.Use(llm.OptEffort) {
		reasoning.Effort = a.Effort
	}
	if reasoning.Effort != "none" && a.Use(llm.OptSummary) {
		reasoning.Summary = "auto"
	}
	if reasoning != (sdk.ResponseReasoning{}) {
		request.Reasoning = &reasoning
	}
	return request
}

func responsesInput(a *llm.Attempt, conversation []llm.Message) []any {
	var input []any
	for _, message := range conversation {
		var items []json.RawMessage
		if a.Recall(message, &items) && replayable(items, message) {
			for _, item := range items {
				input = append(input, item)
			}
			continue
		}
		for _, result := range message.Results {
			input = append(input, object{"type": "function_call_output", "call_id": result.CallID, "output": result.Text})
		}
		if content := inputContent(a, message); content != "" {
			input = append(input, object{"role": message.Role, "content": content})
		}
		for _, call := range message.Calls {
			input = append(input, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
		}
	}
	return input
}

// replayable reports whether the items hold the message's very calls, and no reasoning that
// only refers to what was not stored.
func replayable(items []json.RawMessage, message llm.Message) bool {
	calls := message.Calls
	for _, raw := range items {
		switch item := gjson.ParseBytes(raw); item.Get("type").Str {
		case "reasoning":
			if item.Get("encrypted_content").Str == "" {
				return false
			}
		case "function_call":
			if len(calls) == 0 || item.Get("call_id").Str != calls[0].ID {
				return false
			}
			calls = calls[1:]
		}
	}
	return len(items) > 0 && len(calls) == 0
}

func inputContent(a *llm.Attempt, message llm.Message) any {
	var parts []object
	for _, document := range message.Documents {
		parts = append(parts, object{"type": "input_file", "filename": documentName, "file_data": document.DataURL()})
	}
	for _, image := range a.Pictures(message) {
		parts = append(parts, object{"type": "input_image", "image_url": image.DataURL()})
	}
	if len(parts) == 0 {
		return message.Text
	}
	if message.Text != "" {
		parts = append(parts, object{"type": "input_text", "text": message.Text})
	}
	return parts
}
