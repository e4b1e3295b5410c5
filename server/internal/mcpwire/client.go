package mcpwire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxAnswerBytes = 4 << 20
	maxTools       = 1000
)

// CallableName names a server's tool as every model provider allows.
func CallableName(server, tool string) string {
	const longest = 64
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '-' {
			return r
		}
		return '_'
	}, server+"_"+tool)
	return name[:min(len(name), longest)]
}

// Remote is somebody else's server, on the streamable HTTP transport.
type Remote struct {
	URL string
	// Token, if set, is sent as a bearer token.
	Token string
}

// RoundTrip adds the token and bounds the answer.
func (r Remote) RoundTrip(request *http.Request) (*http.Response, error) {
	if r.Token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+r.Token)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

// stayOnHost keeps the token and the input from going where no admin has sent them.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > 3 {
		return fmt.Errorf("it redirects to %s, which is not followed", next.URL.Host)
	}
	return nil
}

func (r Remote) connect(ctx context.Context) (*mcp.ClientSession, error) {
	// We offer a server nothing: no roots, no sampling and no questions to the user.
	client := mcp.NewClient(implementation(), &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	return client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: r.URL, HTTPClient: &http.Client{Transport: r, CheckRedirect: stayOnHost}, MaxRetries: -1, DisableStandaloneSSE: true,
	}, nil)
}

// Tools lists the server's tools.
func (r Remote) Tools(ctx context.Context) ([]ToolInfo, error) {
	session, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	tools := []ToolInfo{}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(tools) == maxTools {
			return nil, fmt.Errorf("it has more than %d tools", maxTools)
		}
		if fields, _ := tool.InputSchema.(map[string]any); fields["type"] != "object" {
			return nil, fmt.Errorf("the input of its tool %q is not described as an object", tool.Name)
		}
		schema, _ := json.Marshal(tool.InputSchema) // it came as JSON
		tools = append(tools, ToolInfo{tool.Name, tool.Description, schema, tool.Annotations != nil && tool.Annotations.ReadOnlyHint})
	}
	return tools, nil
}

// Call returns a tool's structured result if it has one, and else its text as a JSON string.
func (r Remote) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	session, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: input})
	if err != nil {
		return nil, err
	}
	parts := make([]string, len(result.Content))
	for i, content := range result.Content {
		parts[i] = textOf(content)
	}
	switch text := strings.Join(parts, "\n"); {
	case result.IsError:
		return nil, errors.New(cmp.Or(text, "the tool failed"))
	case result.StructuredContent == nil:
		return json.Marshal(text)
	case json.Valid([]byte(text)): // the same value, with its numbers as they were written
		return json.RawMessage(text), nil
	}
	return json.Marshal(result.StructuredContent)
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return content.URI
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "(content that is not text is left out)"
}
