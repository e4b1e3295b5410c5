package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"headrace/server/internal/llm"
)

// chunk replaces go-openai's type, which drops `reasoning` and `error` and fails on Mistral's content.
type chunk struct {
	Done    bool `json:"done"` // stands for the [DONE] line
	Choices []struct {
		Delta struct {
			Content          content `json:"content"`
			Reasoning        string  `json:"reasoning"`
			ReasoningContent string  `json:"reasoning_content"`
		} `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage *openai.Usage `json:"usage"`
	Groq  struct {
		Usage *openai.Usage `json:"usage"`
	} `json:"x_groq"`
	Error any `json:"error"`
}

func (c chunk) events() []llm.Event {
	if len(c.Choices) == 0 {
		return nil
	}
	var events []llm.Event
	delta := c.Choices[0].Delta
	if reasoning := cmp.Or(delta.ReasoningContent, delta.Reasoning, delta.Content.thinking); reasoning != "" {
		events = append(events, llm.Event{Kind: llm.Reasoning, Text: reasoning})
	}
	if delta.Content.text != "" {
		events = append(events, llm.Event{Kind: llm.Text, Text: delta.Content.text})
	}
	return events
}

func (c chunk) finish() string {
	if len(c.Choices) == 0 {
		return ""
	}
	return c.Choices[0].FinishReason
}

// content is a string, null, or a list of text and thinking parts.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string  `json:"text"`
		Thinking content `json:"thinking"`
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text
		c.thinking += part.Thinking.text
	}
	return err
}

// isStream goes by what a response is not, since simple servers label a stream carelessly.
func isStream(resp *http.Response) bool {
	label := resp.Header.Get("Content-Type")
	return resp.StatusCode == http.StatusOK && !strings.HasPrefix(label, "text/html") && !strings.HasPrefix(label, "application/json")
}

// dataLines passes on only a stream's data lines. go-openai counts any other line towards
// a limit that keep-alives reach, and after one it loses a later error.
type dataLines struct {
	io.Closer
	lines   *bufio.Scanner
	pending bytes.Buffer
}

func newDataLines(body io.ReadCloser) *dataLines {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, 2*maxReplyBytes)
	return &dataLines{Closer: body, lines: lines}
}

func (d *dataLines) Read(p []byte) (int, error) {
	for d.pending.Len() == 0 {
		if !d.lines.Scan() {
			return 0, cmp.Or(d.lines.Err(), io.EOF)
		}
		data, ok := bytes.CutPrefix(d.lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !ok || len(data) == 0 {
			continue
		}
		if rest, ok := bytes.CutPrefix(data, []byte("{")); ok {
			if !json.Valid(data) {
				return 0, cmp.Or(d.lines.Err(), io.ErrUnexpectedEOF) // the stream broke within this line
			}
			// The space stops go-openai from taking `{"error":` for itself, so all errors come as chunks.
			data = append([]byte("{ "), rest...)
		}
		if string(data) == "[DONE]" { // go-openai would report it just as it does a broken connection
			data = []byte(`{ "done": true}` + "\ndata: [DONE]")
		}
		d.pending.WriteString("data: " + string(data) + "\n")
	}
	return d.pending.Read(p)
}
