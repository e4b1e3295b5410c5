package agent

import (
	"encoding/json"
	"strings"

	"headrace/server/internal/llm"
)

// Request is a request exactly as it was sent.
type Request struct {
	URL string
	// Pieces, joined, are the body. Each message is a piece of its own, so that a store
	// can keep it once however many requests repeat it.
	Pieces []string
}

func splitRequest(wire llm.Wire, messages []llm.Message) Request {
	request := Request{URL: wire.URL}
	rest := wire.Body
	for _, message := range messages {
		quoted, _ := json.Marshal(message.Text) // a string always encodes
		if before, after, found := strings.Cut(rest, string(quoted)); found {
			request.Pieces = append(request.Pieces, before, string(quoted))
			rest = after
		}
	}
	request.Pieces = append(request.Pieces, rest)
	return request
}
