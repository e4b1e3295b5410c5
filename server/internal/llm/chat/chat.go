// Package chat speaks Chat Completions, the protocol of every OpenAI-compatible server.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"

	openai "github.com/sashabaranov/go-openai"

	"headrace/server/internal/llm"
)

// maxReplyBytes ends a model that repeats itself forever, as no clock would.
const maxReplyBytes = 1 << 20

// Client is a model behind Chat Completions.
type Client struct {
	Endpoint llm.Endpoint
	// Transport is the default one if nil.
	Transport http.RoundTripper
}

// Stream is an llm.Stream that makes one attempt.
func (c Client) Stream(ctx context.Context, req llm.Request) iter.Seq2[llm.Event, error] {
	return func(yield func(llm.Event, error) bool) {
		listening := true
		emit := func(event llm.Event) bool {
			listening = listening && yield(event, nil)
			return listening
		}
		err := c.exchange(ctx, c.Endpoint.BaseURL, req, emit)
		if llm.KindOf(err) == llm.NotAnAPI && c.Endpoint.Unversioned != "" {
			if second := c.exchange(ctx, c.Endpoint.Unversioned, req, emit); llm.KindOf(second) != llm.NotAnAPI {
				err = second
			}
		}
		if ctx.Err() != nil && err != nil {
			err = ctx.Err()
		}
		if err != nil && listening {
			yield(llm.Event{}, err)
		}
	}
}

func (c Client) exchange(ctx context.Context, base string, req llm.Request, emit func(llm.Event) bool) error {
	config := openai.DefaultConfig("") // the endpoint adds the key
	config.BaseURL = base
	config.HTTPClient = httpClient{c, emit}
	stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, c.request(req))
	if errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		return llm.Errorf(llm.UnknownModel, "%q is not a chat model.", c.Endpoint.Model)
	}
	if err != nil {
		return err
	}
	defer stream.Close()

	var usage llm.Usage
	defer func() { emit(llm.Event{Kind: llm.Counted, Usage: usage}) }()
	finish, size := "", 0
	for {
		raw, err := stream.RecvRaw()
		if err != nil {
			return ending(finish, err)
		}
		var part chunk
		if err := json.Unmarshal(raw, &part); err != nil {
			return llm.Errorf(llm.Failed, "The model's server sent something that is not Chat Completions: %s", c.Endpoint.Quote(string(raw)))
		}
		if counted := cmp.Or(part.Usage, part.Groq.Usage); counted != nil {
			usage = llm.Usage{InputTokens: counted.PromptTokens, OutputTokens: counted.CompletionTokens}
		}
		if part.Error != nil {
			return c.failure(http.StatusOK, raw)
		}
		for _, event := range part.events() {
			if size += len(event.Text); size > maxReplyBytes {
				return llm.Errorf(llm.CutOff, "The model's reply passed 1 MB without ending, so it was stopped.")
			}
			if !emit(event) {
				return nil
			}
		}
		if reason := part.finish(); reason != "" {
			finish = reason
		} else if part.Done {
			finish = cmp.Or(finish, "stop")
		}
	}
}

// request sets no output limit or temperature: the server's defaults suit its models, and
// go-openai refuses both for some model names on any host.
func (c Client) request(req llm.Request) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{Model: c.Endpoint.Model}
	if !(c.Endpoint.Provider.Name == "mistral") {
		request.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	for _, message := range req.Messages {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: string(message.Role), Content: message.Text})
	}
	return request
}

// ending judges a stream that has ended. Only a finish reason or [DONE] shows that the reply is whole.
func ending(finish string, err error) error {
	switch finish {
	case "":
		if llm.KindOf(err) != "" {
			return err
		}
		return &llm.Error{Kind: llm.CutOff, Message: "The model's reply was cut off: the connection closed before it ended.", Transient: true}
	case "length", "model_length":
		return llm.Errorf(llm.CutOff, "The model's reply was cut off at its length limit.")
	case "content_filter":
		return llm.Errorf(llm.CutOff, "The model's reply was cut off by the provider's content filter.")
	case "error", "insufficient_system_resource":
		return &llm.Error{Kind: llm.CutOff, Message: "The model's reply was cut off by an error on its server.", Transient: true}
	}
	return nil
}

// httpClient stands between go-openai and the network, to see what the library hides:
// the bytes that leave, a failure's headers, and errors inside a stream.
type httpClient struct {
	Client
	emit func(llm.Event) bool
}

func (h httpClient) Do(req *http.Request) (*http.Response, error) {
	copied, err := req.GetBody()
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(copied)
	if err != nil {
		return nil, err
	}
	if !h.emit(llm.Event{Kind: llm.Sent, Wire: llm.Wire{URL: req.URL.String(), Body: string(body)}}) {
		return nil, context.Canceled
	}
	resp, err := h.Endpoint.Send(h.Transport, req)
	if err != nil {
		return nil, err
	}
	if isStream(resp) {
		resp.Body = newDataLines(resp.Body)
		return resp, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status says enough if the body is cut
	failure := h.failure(resp.StatusCode, text)
	failure.RetryAfter = llm.RetryAfter(resp.Header)
	return nil, failure
}
