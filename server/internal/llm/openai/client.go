// Package openai speaks OpenAI's two protocols, which share a library: Responses, and Chat
// Completions, the protocol of every OpenAI-compatible server.
package openai

import (
	"bytes"
	"encoding/json"
	"net/http"

	sdk "github.com/sashabaranov/go-openai"

	"headrace/server/internal/llm"
)

const documentName = "document.pdf"

func newClient(base string, through sdk.HTTPDoer) *sdk.Client {
	config := sdk.DefaultConfig("") // the endpoint adds the key
	config.BaseURL, config.HTTPClient = base, through
	return sdk.NewClientWithConfig(config)
}

// streamer stands between go-openai and the network. It adds the fields that the library
// has no place for, and lets through the errors inside a stream that it would lose.
type streamer struct {
	attempt *llm.Attempt
	fields  map[string]any
}

func (s streamer) Do(req *http.Request) (*http.Response, error) {
	if len(s.fields) > 0 {
		if err := s.addFields(req); err != nil {
			return nil, err
		}
	}
	resp, err := s.attempt.Do(req)
	if err == nil {
		resp.Body = llm.DataLines(resp.Body, showEndings)
	}
	return resp, err
}

func (s streamer) addFields(req *http.Request) error {
	body, err := llm.ReadBody(req)
	if err != nil {
		return err
	}
	var known map[string]json.RawMessage
	if err := json.Unmarshal(body, &known); err != nil {
		return err
	}
	for name, value := range known {
		if _, replaced := s.fields[name]; !replaced {
			s.fields[name] = value
		}
	}
	body, err = json.Marshal(s.fields)
	llm.SetBody(req, body)
	return err
}

// done stands for the [DONE] line.
const done = `{ "done": true}`

// showEndings keeps go-openai from taking `{"error":` for itself, and from reporting [DONE]
// just as it does a broken connection.
func showEndings(data []byte) []byte {
	if rest, ok := bytes.CutPrefix(data, []byte("{")); ok {
		return append([]byte("{ "), rest...)
	}
	if string(data) == "[DONE]" {
		return []byte(done)
	}
	return data
}
