package bedrock

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"headrace/server/internal/llm"
)

func request(a *llm.Attempt) *bedrockruntime.ConverseInput {
	instructions, conversation := a.Request.Instructions()
	input := &bedrockruntime.ConverseInput{ModelId: &a.Model, Messages: messages(a, conversation), ToolConfig: tools(a.Request.Tools)}
	if instructions != "" {
		input.System = []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: instructions}}
	}
	maxTokens := a.Request.MaxTokens
	if a.Traits.Claude {
		var thinking map[string]any
		if thinking, maxTokens = a.ClaudeThinking(); len(thinking) > 0 {
			input.AdditionalModelRequestFields = document.NewLazyDocument(thinking)
		}
	}
	if maxTokens > 0 && a.Use(llm.OptLimit) {
		input.InferenceConfig = &types.InferenceConfiguration{MaxTokens: new(int32(min(maxTokens, math.MaxInt32)))}
	}
	if temperature, set := a.Temperature(); set {
		input.InferenceConfig = cmp.Or(input.InferenceConfig, &types.InferenceConfiguration{})
		input.InferenceConfig.Temperature = new(float32(temperature))
	}
	if a.Traits.CachePoints && a.Use(llm.OptCache) {
		point := types.CachePointBlock{Type: types.CachePointTypeDefault}
		if instructions != "" {
			input.System = append(input.System, &types.SystemContentBlockMemberCachePoint{Value: point})
		}
		if last := len(input.Messages) - 1; last >= 0 && a.Traits.Claude { // Nova refuses one after a tool's result
			input.Messages[last].Content = append(input.Messages[last].Content, &types.ContentBlockMemberCachePoint{Value: point})
		}
	}
	return input
}

func tools(offered []llm.Tool) *types.ToolConfiguration {
	if len(offered) == 0 {
		return nil
	}
	config := &types.ToolConfiguration{}
	for _, tool := range offered {
		spec := types.ToolSpecification{Name: &tool.Name, InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(tool.Parameters())}}
		if tool.Description != "" {
			spec.Description = &tool.Description
		}
		config.Tools = append(config.Tools, &types.ToolMemberToolSpec{Value: spec})
	}
	return config
}

// messages merges neighbours of one role, since roles must alternate.
func messages(a *llm.Attempt, conversation []llm.Message) []types.Message {
	var all []types.Message
	for _, message := range conversation {
		role := types.ConversationRole(message.Role)
		if len(all) == 0 || all[len(all)-1].Role != role {
			all = append(all, types.Message{Role: role})
		}
		last := &all[len(all)-1]
		last.Content = append(last.Content, content(a, message)...)
	}
	return all
}

func content(a *llm.Attempt, message llm.Message) []types.ContentBlock {
	var sent []types.ContentBlock
	for _, result := range message.Results {
		block := types.ToolResultBlock{ToolUseId: &result.CallID, Content: []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: result.Text}}}
		if result.Failed && a.Traits.Claude { // most other models refuse a status
			block.Status = types.ToolResultStatusError
		}
		sent = append(sent, &types.ContentBlockMemberToolResult{Value: block})
	}
	for i, document := range message.Documents {
		sent = append(sent, &types.ContentBlockMemberDocument{Value: types.DocumentBlock{
			Name: new(fmt.Sprint("document ", i+1)), Format: types.DocumentFormatPdf, Source: &types.DocumentSourceMemberBytes{Value: document.Data},
		}})
	}
	for _, image := range a.Pictures(message) {
		format := types.ImageFormat(strings.TrimPrefix(image.MediaType, "image/"))
		sent = append(sent, &types.ContentBlockMemberImage{Value: types.ImageBlock{Format: format, Source: &types.ImageSourceMemberBytes{Value: image.Data}}})
	}
	var blocks []block
	if !a.Recall(message, &blocks) {
		blocks = []block{{Kind: textBlock, Body: []byte(message.Text)}}
		for _, call := range message.Calls {
			blocks = append(blocks, block{Kind: callBlock, ID: call.ID, Name: call.Name, Body: []byte(call.Arguments)})
		}
	}
	for _, b := range blocks {
		if content := b.content(); content != nil {
			sent = append(sent, content)
		}
	}
	return sent
}

// content returns nil for what would be refused: blank text, and reasoning that is not signed.
func (b block) content() types.ContentBlock {
	body := string(b.Body)
	switch {
	case b.Kind == textBlock && strings.TrimSpace(body) != "":
		return &types.ContentBlockMemberText{Value: body}
	case b.Kind == reasoningBlock && b.Signature != "":
		signed := types.ReasoningTextBlock{Text: &body, Signature: &b.Signature}
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{Value: signed}}
	case b.Kind == redactedBlock:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberRedactedContent{Value: b.Body}}
	case b.Kind == callBlock:
		var arguments map[string]any
		_ = json.Unmarshal(b.call().Object(), &arguments) // it is an object
		return &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{ToolUseId: &b.ID, Name: &b.Name, Input: document.NewLazyDocument(arguments)}}
	}
	return nil
}
