package llmtest

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	"headrace/server/internal/llm"
)

// frames is a Reply as one protocol streams it, with its two ways to end.
type frames struct {
	content            []string
	ending, overloaded string
}

func (f *frames) add(frame ...string) { f.content = append(f.content, frame...) }

var encoders = map[llm.Protocol]func(Reply) frames{
	llm.ChatCompletions: chatFrames,
	llm.Responses:       responsesFrames,
	llm.Messages:        messagesFrames,
	llm.GenerateContent: geminiFrames,
	llm.Converse:        converseFrames,
}

func (r Reply) words() []string { return strings.SplitAfter(r.Text, " ") }

func (r Reply) inputTokens() int { return cmp.Or(r.InputTokens, InputTokens) }

func (r Reply) cachedTokens() int { return r.inputTokens() * CachedTokens / InputTokens }

// finish picks the protocol's word for how the reply ends.
func (r Reply) finish(whole, length, filtered string) string {
	return cmp.Or(map[string]string{"length": length, "content_filter": filtered}[r.Finish], whole)
}

func chatFrames(r Reply) (f frames) {
	delta := func(format string, args ...any) { f.add(data(`{"choices":[{"delta":{`+format+`}}]}`, args...)) }
	if r.Reasoning != "" {
		delta(`"reasoning_content":%s,"reasoning_details":[{"type":"reasoning.encrypted","data":%q}]`, quote(r.Reasoning), Signature)
	}
	for _, word := range r.words() {
		delta(`"content":%s`, quote(word))
	}
	for i, call := range r.Calls {
		first, second := halves(call.Arguments)
		delta(`"tool_calls":[{"index":%d,"id":%s,"function":{"name":%s,"arguments":%s}}]`, i, quote(call.ID), quote(call.Name), first)
		delta(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, i, second)
	}
	f.ending = data(`{"choices":[{"delta":{},"finish_reason":%q}]}`, cmp.Or(r.Finish, "stop")) +
		data(`{"choices":[],"usage":{"prompt_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d}}`, r.inputTokens(), r.cachedTokens(), OutputTokens) +
		data("[DONE]")
	f.overloaded = data(`{"error":{"message":"Overloaded"}}`)
	return f
}

func responsesFrames(r Reply) (f frames) {
	item := func(format string, args ...any) {
		f.add(event("response.output_item.done", `,"item":{`+format+`}`, args...))
	}
	f.add(event("response.created", ""))
	if r.Reasoning != "" {
		f.add(event("response.reasoning_summary_text.delta", `,"delta":%s`, quote(r.Reasoning)))
		item(`"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":%q`, Signature)
	}
	for _, word := range r.words() {
		f.add(event("response.output_text.delta", `,"delta":%s`, quote(word)))
	}
	item(`"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":%s}]`, quote(r.Text))
	for i, call := range r.Calls {
		item(`"type":"function_call","id":"fc_%d","call_id":%s,"name":%s,"arguments":%s`, i, quote(call.ID), quote(call.Name), quote(call.Arguments))
	}
	f.ending = event("response."+r.finish("completed", "incomplete", "incomplete"),
		`,"response":{"incomplete_details":{"reason":%q},"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d}}`,
		r.finish("", "max_output_tokens", "content_filter"), r.inputTokens(), r.cachedTokens(), OutputTokens)
	f.overloaded = event("error", `,"code":"server_error","message":"Overloaded"`)
	return f
}

func messagesFrames(r Reply) (f frames) {
	index := 0
	block := func(start string, deltas ...string) {
		f.add(event("content_block_start", `,"index":%d,"content_block":{%s}`, index, start))
		for _, delta := range deltas {
			f.add(event("content_block_delta", `,"index":%d,"delta":{%s}`, index, delta))
		}
		f.add(event("content_block_stop", `,"index":%d`, index))
		index++
	}
	f.add(event("message_start", `,"message":{"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`, r.inputTokens()-r.cachedTokens(), r.cachedTokens()), event("ping", ""))
	if r.Reasoning != "" {
		block(`"type":"thinking","thinking":""`, `"type":"thinking_delta","thinking":`+quote(r.Reasoning), `"type":"signature_delta","signature":`+quote(Signature))
	}
	var words []string
	for _, word := range r.words() {
		words = append(words, `"type":"text_delta","text":`+quote(word))
	}
	block(`"type":"text","text":""`, words...)
	for _, call := range r.Calls {
		const piece = `"type":"input_json_delta","partial_json":`
		first, second := halves(call.Arguments)
		block(fmt.Sprintf(`"type":"tool_use","id":%s,"name":%s,"input":{}`, quote(call.ID), quote(call.Name)), piece+first, piece+second)
	}
	f.ending = event("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, r.finish("end_turn", "max_tokens", "refusal"), OutputTokens) + event("message_stop", "")
	f.overloaded = event("error", `,"error":{"type":"overloaded_error","message":"Overloaded"}`)
	return f
}

func geminiFrames(r Reply) (f frames) {
	part := func(format string, args ...any) {
		f.add(data(`{"candidates":[{"content":{"role":"model","parts":[{`+format+`}]}}]}`, args...))
	}
	f.add(": keep-alive\n\n")
	if r.Reasoning != "" {
		part(`"thought":true,"text":%s`, quote(r.Reasoning))
	}
	for _, word := range r.words() {
		part(`"text":%s`, quote(word))
	}
	signature := ""
	if r.Reasoning != "" {
		signature = `,"thoughtSignature":` + quote(Signature)
	}
	for _, call := range r.Calls {
		part(`"functionCall":{"id":%s,"name":%s,"args":%s}%s`, quote(call.ID), quote(call.Name), call.Object(), signature)
		signature = ""
	}
	part(`"text":""%s`, signature)
	f.ending = data(`{"candidates":[{"finishReason":%q}],"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"thoughtsTokenCount":1}}`,
		r.finish("STOP", "MAX_TOKENS", "SAFETY"), r.inputTokens(), r.cachedTokens(), OutputTokens-1)
	f.overloaded = data(`{"error":{"code":503,"status":"UNAVAILABLE","message":"Overloaded"}}`)
	return f
}

func converseFrames(r Reply) (f frames) {
	delta := func(index int, content string) {
		f.add(awsFrame("event", "contentBlockDelta", `{"contentBlockIndex":%d,"delta":{%s}}`, index, content))
	}
	f.add(awsFrame("event", "messageStart", `{"role":"assistant"}`))
	if r.Reasoning != "" {
		delta(0, `"reasoningContent":{"text":`+quote(r.Reasoning)+`}`)
		delta(0, `"reasoningContent":{"signature":`+quote(Signature)+`}`)
	}
	for _, word := range r.words() {
		delta(1, `"text":`+quote(word))
	}
	for i, call := range r.Calls {
		first, second := halves(call.Arguments)
		f.add(awsFrame("event", "contentBlockStart", `{"contentBlockIndex":%d,"start":{"toolUse":{"toolUseId":%s,"name":%s}}}`, i+2, quote(call.ID), quote(call.Name)))
		delta(i+2, `"toolUse":{"input":`+first+`}`)
		delta(i+2, `"toolUse":{"input":`+second+`}`)
	}
	f.ending = awsFrame("event", "messageStop", `{"stopReason":%q}`, r.finish("end_turn", "max_tokens", "guardrail_intervened")) +
		awsFrame("event", "metadata", `{"usage":{"inputTokens":%d,"cacheReadInputTokens":%d,"outputTokens":%d}}`, r.inputTokens()-r.cachedTokens(), r.cachedTokens(), OutputTokens)
	f.overloaded = awsFrame("exception", "serviceUnavailableException", `{"message":"Overloaded"}`)
	return f
}

func data(format string, args ...any) string { return fmt.Sprintf("data: "+format+"\n\n", args...) }

// event is a server-sent event whose data repeats its name. The format holds the other fields.
func event(name, format string, args ...any) string {
	return "event: " + name + "\n" + data(`{"type":"`+name+`"`+format+`}`, args...)
}

// awsFrame is a message of AWS's binary event stream: two lengths and their checksum, the
// headers, the payload, and a checksum of it all.
func awsFrame(kind, name, format string, args ...any) string {
	const stringHeader, framing = 7, 16
	var headers []byte
	for _, header := range [][2]string{{":message-type", kind}, {":" + kind + "-type", name}, {":content-type", "application/json"}} {
		headers = append(append(append(headers, byte(len(header[0]))), header[0]...), stringHeader)
		headers = append(binary.BigEndian.AppendUint16(headers, uint16(len(header[1]))), header[1]...)
	}
	payload := fmt.Sprintf(format, args...)
	frame := binary.BigEndian.AppendUint32(nil, uint32(framing+len(headers)+len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = append(append(frame, headers...), payload...)
	return string(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)))
}

// halves quotes a text as two pieces.
func halves(text string) (first, second string) {
	runes := []rune(text)
	return quote(string(runes[:len(runes)/2])), quote(string(runes[len(runes)/2:]))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}
