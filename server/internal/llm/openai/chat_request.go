package openai

import (
	"cmp"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"headrace/server/internal/llm"
)

type object = map[string]any

// dialect is where a provider departs from Chat Completions.
type dialect struct {
	limitField string // max_tokens if empty
	// usageUnasked marks a server that refuses stream_options and reports usage anyway.
	usageUnasked bool
	cacheKey     bool
	// alternates marks a server that refuses a user's message straight after a tool's.
	alternates bool
	// takesBack is the field in which it wants reasoning back, if it came there.
	takesBack string
}

var dialects = map[string]dialect{
	"openai":     {limitField: "max_completion_tokens"},
	"azure":      {limitField: "max_completion_tokens"},
	"groq":       {limitField: "max_completion_tokens"},
	"mistral":    {usageUnasked: true, cacheKey: true, alternates: true, takesBack: "thinking"},
	"deepseek":   {takesBack: "reasoning_content"},
	"openrouter": {takesBack: "reasoning"},
	"ollama":     {takesBack: "reasoning"},
	"custom":     {takesBack: "reasoning_content"},
	"local":      {takesBack: "reasoning_content"},
}

// chatRequest returns the library's request, and the fields that the library lacks, would leave
// out when empty, or refuses for some model names on any host.
func chatRequest(a *llm.Attempt) (sdk.ChatCompletionRequest, object) {
	dialect := dialects[a.Provider.Name]
	request, fields := sdk.ChatCompletionRequest{Model: a.Model}, object{"messages": chatMessages(a, dialect)}
	for _, tool := range a.Request.Tools {
		request.Tools = append(request.Tools, sdk.Tool{Type: sdk.ToolTypeFunction, Function: new(function(tool))})
	}
	if !dialect.usageUnasked && a.Use(llm.OptUsage) {
		request.StreamOptions = &sdk.StreamOptions{IncludeUsage: true}
	}
	if a.Provider.Name == "foundry" && strings.HasPrefix(a.Model, "gpt-") {
		dialect = dialects["azure"]
	}
	if temperature, set := a.Temperature(); set {
		fields["temperature"] = temperature
	}
	if a.Request.MaxTokens > 0 && a.Use(llm.OptLimit) {
		fields[cmp.Or(dialect.limitField, "max_tokens")] = a.Request.MaxTokens
	}
	if dialect.cacheKey && a.Request.CacheKey != "" && a.Use(llm.OptCache) {
		fields["prompt_cache_key"] = a.Request.CacheKey
	}
	askToReason(a, fields)
	if a.Traits.Grammar || a.Provider.SelfHosted {
		constrain(a, fields)
	}
	return request, fields
}

func function(tool llm.Tool) sdk.FunctionDefinition {
	return sdk.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters()}
}

func askToReason(a *llm.Attempt, fields object) {
	if a.Provider.Name == "groq" && strings.Contains(a.Model, "qwen") && a.Use(llm.OptReasoning) {
		fields["reasoning_format"] = "parsed"
	}
	if a.Effort == "" || len(a.Traits.Efforts) == 0 || !a.Use(llm.OptEffort|llm.OptReasoning) {
		return
	}
	switch {
	case a.Provider.Name == "openrouter":
		fields["reasoning"] = object{"effort": a.Effort}
	case a.Provider.Name == "deepseek" && a.Effort == "none":
		fields["thinking"] = object{"type": "disabled"}
	case a.Traits.Grammar:
		fields["chat_template_kwargs"] = object{"enable_thinking": a.Effort != "none"}
	default:
		fields["reasoning_effort"] = a.Effort
	}
}

func constrain(a *llm.Attempt, fields object) {
	if a.Request.Greedy && a.Use(llm.OptTemperature) {
		fields["temperature"] = 0
	}
	if a.Request.Grammar == "" || !a.Use(llm.OptGrammar) {
		return
	}
	fields["grammar"] = a.Request.Grammar
	if a.Use(llm.OptTemplate) { // or the grammar would bind the reasoning
		fields["chat_template_kwargs"] = object{"enable_thinking": false}
	}
	if len(a.Request.Tools) > 0 { // llama.cpp refuses a grammar beside tools that may be called
		fields["tool_choice"] = "none"
	}
}

func chatMessages(a *llm.Attempt, dialect dialect) []object {
	var messages []object
	for _, message := range a.Request.Messages {
		if message.Role == llm.Assistant {
			messages = append(messages, assistantMessage(a, dialect, message))
			continue
		}
		for _, result := range message.Results {
			messages = append(messages, object{"role": "tool", "tool_call_id": result.CallID, "content": result.Text})
		}
		content := userContent(a, message)
		if content == "" {
			continue
		}
		if dialect.alternates && len(messages) > 0 && messages[len(messages)-1]["role"] == "tool" {
			messages = append(messages, object{"role": "assistant", "content": "Noted."})
		}
		messages = append(messages, object{"role": string(message.Role), "content": content})
	}
	if a.Provider.Name == "openrouter" && a.Traits.Claude && len(messages) > 0 && a.Use(llm.OptCache) {
		markForCache(messages[0])
		markForCache(messages[len(messages)-1])
	}
	return messages
}

func userContent(a *llm.Attempt, message llm.Message) any {
	var parts []object
	for _, document := range message.Documents {
		parts = append(parts, object{"type": "file", "file": object{"filename": documentName, "file_data": document.DataURL()}})
	}
	for _, image := range a.Pictures(message) {
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": image.DataURL()}})
	}
	if len(parts) == 0 {
		return message.Text
	}
	if message.Text != "" {
		parts = append(parts, textPart(message.Text))
	}
	return parts
}

func assistantMessage(a *llm.Attempt, dialect dialect, message llm.Message) object {
	sent := object{"role": "assistant", "content": message.Text}
	var native chatNative
	if !a.Recall(message, &native) {
		native = chatNative{}
	}
	var calls []object
	for i, call := range message.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": sdk.FunctionCall{Name: call.Name, Arguments: call.Arguments}})
		if extra := native.Extras[i]; extra != nil {
			calls[i]["extra_content"] = extra
		}
	}
	if len(calls) > 0 {
		sent["tool_calls"] = calls
	}
	if len(native.Details) > 0 {
		sent["reasoning_details"] = native.Details
	}
	switch {
	case a.Provider.Name == "deepseek": // on every message, even when there was none
		sent["reasoning_content"] = native.Reasoning
	case native.Reasoning == "" || native.Field != dialect.takesBack:
	case native.Field == "thinking":
		parts := []object{{"type": "thinking", "thinking": []object{textPart(native.Reasoning)}}}
		if native.Signature != "" {
			parts[0]["signature"] = native.Signature
		}
		if message.Text != "" {
			parts = append(parts, textPart(message.Text))
		}
		sent["content"] = parts
	default:
		sent[native.Field] = native.Reasoning
	}
	return sent
}

func textPart(text string) object { return object{"type": "text", "text": text} }

// markForCache ends a cached prefix at the message. Claude caches only when asked.
func markForCache(message object) {
	parts, ok := message["content"].([]object)
	if text, _ := message["content"].(string); text != "" {
		parts, ok = []object{textPart(text)}, true
	}
	if ok {
		parts[len(parts)-1]["cache_control"] = object{"type": "ephemeral"}
		message["content"] = parts
	}
}
