// Package anthropic speaks Messages, the protocol of Claude at Anthropic, on Vertex and on Foundry.
package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/tidwall/sjson"

	"headrace/server/internal/llm"
)

// maxPauses bounds how often a turn of long searches is sent back to be continued.
const maxPauses = 5

// Speak speaks Messages.
func Speak(ctx context.Context, a *llm.Attempt) error {
	var through option.HTTPClient = a
	if a.Vertex {
		through = vertex{a}
	}
	service := sdk.NewMessageService(clientOptions(a.Endpoint, through)...)
	params, options := request(a)
	history := params.Messages
	var blocks []json.RawMessage
	for range maxPauses {
		reply := reply{attempt: a, earlier: a.Usage}
		if err := reply.receive(ctx, service, params, options); err != nil {
			return err
		}
		blocks = append(blocks, reply.blocks...)
		switch reply.stopReason {
		case "pause_turn":
			params.Messages = slices.Concat(history, []sdk.MessageParam{sdk.NewAssistantMessage(verbatim(blocks)...)})
		case "max_tokens":
			return llm.ByLength.Err()
		case "model_context_window_exceeded":
			return llm.ByWindow.Err()
		case "refusal":
			return llm.ByFilter.Err()
		default:
			return a.Keep(blocks)
		}
	}
	return llm.Errorf(llm.CutOff, "The model kept searching the web without answering, so it was stopped.")
}

func (r *reply) receive(ctx context.Context, service sdk.MessageService, params sdk.MessageNewParams, options []option.RequestOption) error {
	stream := service.NewStreaming(ctx, params, options...)
	defer stream.Close()
	for event := range stream.All() {
		if event.Type == "message_stop" {
			return nil
		}
		if err := r.read(event.RawJSON()); err != nil {
			return err
		}
	}
	if failure, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return r.attempt.Failure([]byte(failure.RawJSON()))
	}
	if stream.Err() != nil {
		return stream.Err()
	}
	return r.attempt.Cut()
}

// List returns the names of the models.
func List(ctx context.Context, e llm.Endpoint) ([]string, error) {
	service := sdk.NewModelService(clientOptions(e, e)...)
	page, err := service.List(ctx, sdk.ModelListParams{Limit: sdk.Int(1000)})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, model := range page.Data {
		names = append(names, model.ID)
	}
	return names, nil
}

// clientOptions are for a bare service, which unlike a client reads no ANTHROPIC_* variable.
// The endpoint adds the key.
func clientOptions(e llm.Endpoint, through option.HTTPClient) []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(e.BaseURL), option.WithHTTPClient(through), option.WithMaxRetries(0), option.WithoutOpenTelemetry()}
}

// vertex moves the model into the path and the version into the body. The SDK's own package
// for Vertex would choose the host, and look for the machine's credentials.
type vertex struct{ attempt *llm.Attempt }

func (v vertex) Do(req *http.Request) (*http.Response, error) {
	body, err := llm.ReadBody(req)
	if err != nil {
		return nil, err
	}
	if body, err = sjson.DeleteBytes(body, "model"); err != nil {
		return nil, err
	}
	if body, err = sjson.SetBytes(body, "anthropic_version", req.Header.Get("anthropic-version")); err != nil {
		return nil, err
	}
	if req.URL, err = url.Parse(v.attempt.BaseURL + "/" + url.PathEscape(v.attempt.Model) + ":streamRawPredict"); err != nil {
		return nil, err
	}
	req.Header.Del("anthropic-version")
	llm.SetBody(req, body)
	return v.attempt.Do(req)
}
