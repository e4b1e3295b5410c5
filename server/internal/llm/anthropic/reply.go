package anthropic

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
)

// reply assembles a message. It keeps blocks as JSON, so that kinds and fields that the SDK
// does not know are sent back too.
type reply struct {
	attempt    *llm.Attempt
	open       map[int64]*block
	blocks     []json.RawMessage
	stopReason string
	// earlier is the usage of the turn's requests before a pause, and counts this one's running totals.
	earlier llm.Usage
	counts  struct {
		Input      int `json:"input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		Output     int `json:"output_tokens"`
	}
}

type block struct {
	start     gjson.Result
	body      strings.Builder // its text, thinking or input
	signature string
	citations []json.RawMessage
}

func (r *reply) read(raw string) error {
	event := gjson.Parse(raw)
	index := event.Get("index").Int()
	switch event.Get("type").Str {
	case "message_start":
		r.open = map[int64]*block{}
		r.count(event.Get("message.usage"))
	case "message_delta":
		r.stopReason = event.Get("delta.stop_reason").Str
		r.count(event.Get("usage"))
	case "content_block_start":
		if r.open == nil {
			return r.attempt.NotAnAPI()
		}
		r.open[index] = &block{start: event.Get("content_block")}
		r.add(r.open[index], event.Get("content_block"))
	case "content_block_delta":
		if block := r.open[index]; block != nil {
			r.add(block, event.Get("delta"))
		}
	case "content_block_stop":
		if block := r.open[index]; block != nil {
			delete(r.open, index)
			return r.close(block)
		}
	}
	return nil
}

func (r *reply) count(usage gjson.Result) {
	_ = json.Unmarshal([]byte(usage.Raw), &r.counts) // a count that is not given stays
	r.attempt.Usage = llm.Usage{
		InputTokens:  r.earlier.InputTokens + r.counts.Input + r.counts.CacheRead + r.counts.CacheWrite,
		CachedTokens: r.earlier.CachedTokens + r.counts.CacheRead,
		OutputTokens: r.earlier.OutputTokens + r.counts.Output,
	}
}

func (r *reply) add(b *block, piece gjson.Result) {
	text, thinking := piece.Get("text").Str, piece.Get("thinking").Str
	r.attempt.Text(text)
	r.attempt.Reasoning(thinking)
	b.body.WriteString(text + thinking + piece.Get("partial_json").Str)
	if piece.Get("partial_json").Str != "" && b.start.Get("type").Str == "server_tool_use" {
		// Closing the string makes whole JSON of a query that is still being written.
		if query := gjson.Get(b.body.String()+`"}`, "query").Str; query != "" {
			r.attempt.Emit(llm.Event{Kind: llm.Searching, Text: query})
		}
	}
	b.signature += piece.Get("signature").Str
	if citation := piece.Get("citation"); citation.IsObject() {
		b.citations = append(b.citations, json.RawMessage(citation.Raw))
		r.found(citation)
	}
}

func (r *reply) close(b *block) error {
	fields := map[string]any{}
	for name, value := range b.start.ForEach {
		fields[name.Str] = json.RawMessage(value.Raw)
	}
	body := b.body.String()
	switch kind := b.start.Get("type").Str; kind {
	case "text":
		if strings.TrimSpace(body) == "" { // it would be refused on the way back
			return nil
		}
		if fields["text"] = body; len(b.citations) > 0 {
			fields["citations"] = b.citations
		} else {
			delete(fields, "citations")
		}
	case "thinking":
		fields["thinking"], fields["signature"] = body, b.signature
	case "tool_use", "server_tool_use":
		if body == "" {
			body = b.start.Get("input").Raw
		}
		call := llm.ToolCall{ID: b.start.Get("id").Str, Name: b.start.Get("name").Str, Arguments: body}
		if fields["input"] = call.Object(); kind == "tool_use" {
			r.attempt.Call(call)
		} else {
			r.attempt.Searched(llm.Search{Queries: []string{gjson.Get(body, "query").Str}})
		}
	case "web_search_tool_result": // a list of pages, or one error that the model deals with
		r.found(b.start.Get("content").Array()...)
	}
	encoded, err := json.Marshal(fields)
	r.blocks = append(r.blocks, encoded)
	return err
}

func (r *reply) found(pages ...gjson.Result) {
	var search llm.Search
	for _, page := range pages {
		search.Sources = append(search.Sources, llm.Source{URL: page.Get("url").Str, Title: page.Get("title").Str})
	}
	r.attempt.Searched(search)
}
