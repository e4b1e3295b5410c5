package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// callIDLength is the only length that Mistral takes, and suits all others.
const callIDLength = 9

// Prepare returns the request in a form that every protocol accepts, whichever models wrote its
// history: each call has a fit ID, an object for arguments and a result that is not empty.
func (e Endpoint) Prepare(req Request) Request {
	history := slices.DeleteFunc(slices.Clone(req.Messages), func(m Message) bool {
		return strings.TrimSpace(m.Text) == "" && len(m.Calls)+len(m.Results)+len(m.Images) == 0
	})
	if len(req.Tools) == 0 {
		req.Messages = callsAsText(history)
		return req
	}
	req.Messages = nil
	seen := map[string]bool{}
	for i := 0; i < len(history); i++ {
		message := history[i]
		if len(message.Calls) == 0 {
			req.Messages = append(req.Messages, asText(message))
			continue
		}
		answer := Message{Role: User}
		if i+1 < len(history) && history[i+1].Role == User {
			i++
			answer = history[i]
		}
		message.Calls, answer.Results = e.pair(message, answer.Results, seen)
		req.Messages = append(req.Messages, message, answer)
	}
	return req
}

// pair gives each of a message's calls its result.
func (e Endpoint) pair(message Message, given []ToolResult, seen map[string]bool) (calls []ToolCall, results []ToolResult) {
	for _, call := range message.Calls {
		result := ToolResult{Text: "The call was not run.", Failed: true}
		if at := slices.IndexFunc(given, func(r ToolResult) bool { return r.CallID == call.ID }); at >= 0 {
			result = given[at]
		}
		if !e.wrote(message) && (seen[call.ID] || !e.takesID(call.ID)) {
			sum := sha256.Sum256(fmt.Append(nil, len(seen), call.ID)) // the same each time, for the prompt cache
			call.ID = hex.EncodeToString(sum[:])[:callIDLength]
		}
		seen[call.ID] = true
		call.Arguments = string(call.Object())
		result.CallID, result.Name = call.ID, call.Name
		if strings.TrimSpace(result.Text) == "" {
			result.Text = "(no output)"
		}
		calls, results = append(calls, call), append(results, result)
	}
	return calls, results
}

var (
	plainID   = says(`^[a-z0-9_-]{1,40}$`)
	mistralID = says(`^[a-z0-9]{9}$`)
)

func (e Endpoint) takesID(id string) bool {
	return mistralID(id) || plainID(id) && e.Provider.Name != "mistral"
}

// wrote reports whether the message is this very model's reply.
func (e Endpoint) wrote(message Message) bool {
	return message.Native != nil && message.Native.Provider == e.Provider.Name && message.Native.Model == e.Model
}

// callsAsText rewrites the history of a request without tools: Bedrock would refuse its calls,
// and so would a model that has no tools. Signed reasoning does not survive such a change.
func callsAsText(history []Message) []Message {
	if slices.ContainsFunc(history, func(m Message) bool { return len(m.Calls)+len(m.Results) > 0 }) {
		for i := range history {
			history[i] = asText(history[i])
			history[i].Native = nil
		}
	}
	return history
}

func asText(message Message) Message {
	if len(message.Calls)+len(message.Results) == 0 {
		return message
	}
	var lines []string
	for _, result := range message.Results {
		lines = append(lines, fmt.Sprintf("[Result of %s]\n%s", cmp.Or(result.Name, "the call"), result.Text))
	}
	lines = append(lines, message.Text)
	for _, call := range message.Calls {
		lines = append(lines, fmt.Sprintf("[Called %s with %s]", call.Name, call.Arguments))
	}
	message.Text, message.Calls, message.Results = strings.TrimSpace(strings.Join(lines, "\n")), nil, nil
	return message
}

// Instructions returns the system messages as one text, and the other messages.
func (r Request) Instructions() (text string, conversation []Message) {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == System {
			texts = append(texts, message.Text)
		} else {
			conversation = append(conversation, message)
		}
	}
	return strings.Join(texts, "\n\n"), conversation
}

// Object returns the arguments if they are a JSON object, and else an empty one.
func (c ToolCall) Object() json.RawMessage {
	if strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") && json.Valid([]byte(c.Arguments)) {
		return json.RawMessage(c.Arguments)
	}
	return json.RawMessage("{}")
}
