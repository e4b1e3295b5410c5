// Package gemini speaks generateContent, the protocol of Gemini at Google and on Vertex.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"google.golang.org/genai"

	"headrace/server/internal/llm"
)

// Speak speaks generateContent. The library itself resumes a reply that ends in CONTINUATION.
func Speak(ctx context.Context, a *llm.Attempt) error {
	client, err := newClient(ctx, a.Endpoint, a.Do)
	if err != nil {
		return err
	}
	contents, config, err := request(a)
	if err != nil {
		return err
	}
	reply := reply{attempt: a}
	for chunk, err := range client.Models.GenerateContentStream(ctx, a.Model, contents, config) {
		if failure, ok := errors.AsType[genai.APIError](err); ok {
			body, _ := json.Marshal(map[string]any{"error": failure}) // it came from JSON
			return a.Failure(body)
		}
		if err == nil {
			err = reply.read(chunk)
		}
		if err != nil {
			return err
		}
	}
	return reply.end()
}

type reply struct {
	attempt *llm.Attempt
	parts   []*genai.Part
	text    strings.Builder // unsigned text that is not yet in parts
	finish  genai.FinishReason
}

func (r *reply) read(chunk *genai.GenerateContentResponse) error {
	if usage := chunk.UsageMetadata; usage != nil {
		r.attempt.Usage = llm.Usage{
			InputTokens:  int(usage.PromptTokenCount),
			CachedTokens: int(usage.CachedContentTokenCount),
			OutputTokens: int(usage.CandidatesTokenCount + usage.ThoughtsTokenCount),
		}
	}
	if feedback := chunk.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		return llm.Errorf(llm.CutOff, "The provider's content filter blocked the request (%s).", r.attempt.Quote(string(feedback.BlockReason)))
	}
	if len(chunk.Candidates) == 0 || chunk.Candidates[0] == nil {
		return nil
	}
	candidate := chunk.Candidates[0]
	r.finish = cmp.Or(candidate.FinishReason, r.finish)
	if candidate.GroundingMetadata != nil {
		r.attempt.Searched(search(candidate.GroundingMetadata))
	}
	for _, part := range cmp.Or(candidate.Content, &genai.Content{}).Parts {
		if err := r.add(cmp.Or(part, &genai.Part{})); err != nil {
			return err
		}
	}
	return nil
}

// add keeps each signature on the very part that carried it.
func (r *reply) add(part *genai.Part) error {
	if part.Thought {
		r.attempt.Reasoning(part.Text)
	} else {
		r.attempt.Text(part.Text)
	}
	switch {
	case part.FunctionCall != nil || len(part.ThoughtSignature) > 0:
		r.closeText()
		r.parts = append(r.parts, part)
	case !part.Thought:
		r.text.WriteString(part.Text)
	}
	call := part.FunctionCall
	if call == nil {
		return nil
	}
	var arguments []byte
	var err error
	if call.Args != nil {
		arguments, err = json.Marshal(call.Args)
	}
	r.attempt.Call(llm.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(arguments)})
	return err
}

func (r *reply) closeText() {
	if r.text.Len() > 0 {
		r.parts = append(r.parts, genai.NewPartFromText(r.text.String()))
		r.text.Reset()
	}
}

func (r *reply) end() error {
	switch r.finish {
	case genai.FinishReasonStop:
		r.closeText()
		return r.attempt.Keep(r.parts)
	case "", genai.FinishReasonUnspecified, genai.FinishReasonContinuation:
		return r.attempt.Cut()
	case genai.FinishReasonMaxTokens:
		return llm.ByLength.Err()
	case genai.FinishReasonMalformedFunctionCall, genai.FinishReasonUnexpectedToolCall:
		return llm.ByBadCall.Err()
	case genai.FinishReasonSafety, genai.FinishReasonBlocklist, genai.FinishReasonProhibitedContent, genai.FinishReasonSPII:
		return llm.ByFilter.Err()
	default:
		return llm.Errorf(llm.CutOff, "The provider cut off the model's reply (%s).", r.attempt.Quote(string(r.finish)))
	}
}

func search(grounding *genai.GroundingMetadata) llm.Search {
	found := llm.Search{Queries: grounding.WebSearchQueries}
	for _, chunk := range grounding.GroundingChunks {
		if chunk != nil && chunk.Web != nil {
			found.Sources = append(found.Sources, llm.Source{URL: chunk.Web.URI, Title: chunk.Web.Title})
		}
	}
	return found
}
