// Package bedrock speaks Converse, the protocol of Amazon Bedrock.
package bedrock

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"

	"headrace/server/internal/llm"
)

// Speak speaks Converse.
func Speak(ctx context.Context, a *llm.Attempt) error {
	client, input := newClient(a), request(a)
	reply := &reply{attempt: a, blocks: map[int32]*block{}}
	receive := reply.stream
	if !a.Use(llm.OptStreaming) { // some models take tools only without it
		receive = reply.whole
	}
	if err := receive(ctx, client, input); err != nil {
		return err
	}
	return reply.end()
}

// block is a piece of a reply, as it is kept.
type block struct {
	Kind string `json:"kind"`
	// Body is the text, the reasoning, its redacted bytes, or a call's arguments.
	Body      []byte `json:"body"`
	Signature string `json:"signature,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
}

const (
	textBlock      = "text"
	reasoningBlock = "reasoning"
	redactedBlock  = "redacted"
	callBlock      = "call"
)

func (b block) call() llm.ToolCall {
	return llm.ToolCall{ID: b.ID, Name: b.Name, Arguments: string(b.Body)}
}

type reply struct {
	attempt *llm.Attempt
	blocks  map[int32]*block
	stop    types.StopReason
}

func (r *reply) stream(ctx context.Context, client *bedrockruntime.Client, in *bedrockruntime.ConverseInput) error {
	output, err := client.ConverseStream(ctx, &bedrockruntime.ConverseStreamInput{
		ModelId: in.ModelId, System: in.System, Messages: in.Messages, ToolConfig: in.ToolConfig,
		InferenceConfig: in.InferenceConfig, AdditionalModelRequestFields: in.AdditionalModelRequestFields,
	})
	if err != nil {
		return err
	}
	stream := output.GetStream()
	defer stream.Close()
	for event := range stream.Events() {
		switch event := event.(type) {
		case *types.ConverseStreamOutputMemberContentBlockStart:
			if start, ok := event.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
				r.startCall(aws.ToInt32(event.Value.ContentBlockIndex), start.Value.ToolUseId, start.Value.Name)
			}
		case *types.ConverseStreamOutputMemberContentBlockDelta:
			r.readDelta(aws.ToInt32(event.Value.ContentBlockIndex), event.Value.Delta)
		case *types.ConverseStreamOutputMemberMessageStop:
			r.stop = event.Value.StopReason
		case *types.ConverseStreamOutputMemberMetadata:
			r.count(event.Value.Usage)
		}
	}
	if exception, ok := errors.AsType[smithy.APIError](stream.Err()); ok {
		body, _ := json.Marshal(map[string]string{"type": exception.ErrorCode(), "message": exception.ErrorMessage()}) // strings always can be
		return r.attempt.Failure(body)
	}
	return nil // a broken frame leaves the reply without its stop reason
}

func (r *reply) readDelta(index int32, delta types.ContentBlockDelta) {
	switch delta := delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		r.add(index, textBlock, delta.Value)
	case *types.ContentBlockDeltaMemberToolUse:
		r.add(index, callBlock, aws.ToString(delta.Value.Input))
	case *types.ContentBlockDeltaMemberReasoningContent:
		switch piece := delta.Value.(type) {
		case *types.ReasoningContentBlockDeltaMemberText:
			r.add(index, reasoningBlock, piece.Value)
		case *types.ReasoningContentBlockDeltaMemberSignature:
			r.add(index, reasoningBlock, "").Signature += piece.Value
		case *types.ReasoningContentBlockDeltaMemberRedactedContent:
			r.add(index, redactedBlock, string(piece.Value))
		}
	}
}

func (r *reply) whole(ctx context.Context, client *bedrockruntime.Client, in *bedrockruntime.ConverseInput) error {
	output, err := client.Converse(ctx, in)
	if err != nil {
		return err
	}
	r.count(output.Usage)
	message, ok := output.Output.(*types.ConverseOutputMemberMessage)
	if !ok {
		return r.attempt.NotAnAPI()
	}
	r.stop = output.StopReason
	for i, content := range message.Value.Content {
		switch index := int32(i); content := content.(type) {
		case *types.ContentBlockMemberText:
			r.add(index, textBlock, content.Value)
		case *types.ContentBlockMemberToolUse:
			call := r.startCall(index, content.Value.ToolUseId, content.Value.Name)
			if content.Value.Input != nil {
				if call.Body, err = content.Value.Input.MarshalSmithyDocument(); err != nil {
					return err
				}
			}
		case *types.ContentBlockMemberReasoningContent:
			switch piece := content.Value.(type) {
			case *types.ReasoningContentBlockMemberReasoningText:
				r.add(index, reasoningBlock, aws.ToString(piece.Value.Text)).Signature = aws.ToString(piece.Value.Signature)
			case *types.ReasoningContentBlockMemberRedactedContent:
				r.add(index, redactedBlock, string(piece.Value))
			}
		}
	}
	return nil
}

func (r *reply) startCall(index int32, id, name *string) *block {
	call := r.add(index, callBlock, "")
	call.ID, call.Name = aws.ToString(id), aws.ToString(name)
	return call
}

// add extends a block, and starts it if need be: only a call has an event for that.
func (r *reply) add(index int32, kind, piece string) *block {
	if r.blocks[index] == nil || len(r.blocks[index].Body) == 0 && r.blocks[index].Kind == textBlock {
		r.blocks[index] = &block{Kind: kind}
	}
	b := r.blocks[index]
	b.Body = append(b.Body, piece...)
	switch kind {
	case textBlock:
		r.attempt.Text(piece)
	case reasoningBlock:
		r.attempt.Reasoning(piece)
	}
	return b
}

func (r *reply) count(usage *types.TokenUsage) {
	if usage != nil {
		cached := int(aws.ToInt32(usage.CacheReadInputTokens))
		r.attempt.Usage = llm.Usage{
			InputTokens:  int(aws.ToInt32(usage.InputTokens)) + int(aws.ToInt32(usage.CacheWriteInputTokens)) + cached,
			CachedTokens: cached,
			OutputTokens: int(aws.ToInt32(usage.OutputTokens)),
		}
	}
}

func (r *reply) end() error {
	switch r.stop {
	case "":
		return r.attempt.Cut()
	case types.StopReasonMaxTokens:
		return llm.ByLength.Err()
	case types.StopReasonModelContextWindowExceeded:
		return llm.ByWindow.Err()
	case types.StopReasonGuardrailIntervened, types.StopReasonContentFiltered, "refusal":
		return llm.ByFilter.Err()
	case types.StopReasonMalformedToolUse:
		return llm.ByBadCall.Err()
	case types.StopReasonMalformedModelOutput:
		return llm.ByServer.Err()
	default:
	}
	var blocks []*block
	for _, index := range slices.Sorted(maps.Keys(r.blocks)) {
		b := r.blocks[index]
		if blocks = append(blocks, b); b.Kind == callBlock {
			r.attempt.Call(b.call())
		}
	}
	return r.attempt.Keep(blocks)
}
