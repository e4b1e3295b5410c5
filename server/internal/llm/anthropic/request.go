package anthropic

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"headrace/server/internal/llm"
)

const maxSearches = 5

func request(a *llm.Attempt) (sdk.MessageNewParams, []option.RequestOption) {
	instructions, conversation := a.Request.Instructions()
	thinking, maxTokens := a.ClaudeThinking()
	params := sdk.MessageNewParams{Model: a.Model, MaxTokens: int64(maxTokens), Tools: tools(a)}
	if temperature, set := a.Temperature(); set {
		params.SetExtraFields(map[string]any{"temperature": temperature}) // the SDK has dropped it, and older models take it
	}
	if asked, ok := thinking["thinking"]; ok {
		params.Thinking = param.Override[sdk.ThinkingConfigParamUnion](asked)
	}
	if asked, ok := thinking["output_config"]; ok {
		params.OutputConfig = param.Override[sdk.OutputConfigParam](asked)
	}

	// One marker keeps the tools and instructions, which chats share, and one the conversation.
	var marker sdk.CacheControlEphemeralParam
	if a.Use(llm.OptCache) {
		marker = sdk.NewCacheControlEphemeralParam()
	}
	if instructions != "" {
		params.System = []sdk.TextBlockParam{{Text: instructions, CacheControl: marker}}
	}
	for i, message := range conversation {
		blocks := content(a, message)
		if message.Role == llm.Assistant {
			params.Messages = append(params.Messages, sdk.NewAssistantMessage(blocks...))
			continue
		}
		if i == len(conversation)-1 {
			*blocks[len(blocks)-1].GetCacheControl() = marker
		}
		params.Messages = append(params.Messages, sdk.NewUserMessage(blocks...))
	}

	if a.LongContext && a.Use(llm.OptLongContext) {
		return params, []option.RequestOption{option.WithHeader("anthropic-beta", "context-1m-2025-08-07")}
	}
	return params, nil
}

func tools(a *llm.Attempt) []sdk.ToolUnionParam {
	var tools []sdk.ToolUnionParam
	for _, tool := range a.Request.Tools {
		declared := &sdk.ToolParam{Name: tool.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Parameters())}
		if tool.Description != "" {
			declared.Description = sdk.String(tool.Description)
		}
		tools = append(tools, sdk.ToolUnionParam{OfTool: declared})
	}
	if a.Searches() { // later versions of this tool also run code
		tools = append(tools, sdk.ToolUnionParam{OfWebSearchTool20250305: &sdk.WebSearchTool20250305Param{MaxUses: sdk.Int(maxSearches)}})
	}
	return tools
}

func content(a *llm.Attempt, message llm.Message) []sdk.ContentBlockParamUnion {
	var native []json.RawMessage
	if a.Recall(message, &native) && len(native) > 0 {
		return verbatim(native)
	}
	var blocks []sdk.ContentBlockParamUnion
	for _, result := range message.Results {
		blocks = append(blocks, sdk.NewToolResultBlock(result.CallID, result.Text, result.Failed))
	}
	for _, document := range message.Documents {
		blocks = append(blocks, sdk.NewDocumentBlock(sdk.Base64PDFSourceParam{Data: base64.StdEncoding.EncodeToString(document.Data)}))
	}
	for _, image := range a.Pictures(message) {
		blocks = append(blocks, sdk.NewImageBlockBase64(image.MediaType, base64.StdEncoding.EncodeToString(image.Data)))
	}
	if strings.TrimSpace(message.Text) != "" {
		blocks = append(blocks, sdk.NewTextBlock(message.Text))
	}
	for _, call := range message.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, call.Object(), call.Name))
	}
	return blocks
}

func verbatim(native []json.RawMessage) []sdk.ContentBlockParamUnion {
	var blocks []sdk.ContentBlockParamUnion
	for _, block := range native {
		blocks = append(blocks, param.Override[sdk.ContentBlockParamUnion](block))
	}
	return blocks
}
