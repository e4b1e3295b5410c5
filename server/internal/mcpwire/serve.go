// Package mcpwire speaks the Model Context Protocol through its SDK, as a server and as a client.
package mcpwire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"headrace/server/internal/schemas"
)

const maxRequestBytes = 16 << 20

// ToolInfo is what a server says of a tool.
type ToolInfo struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	ReadOnly    bool            `json:"read_only,omitempty"`
}

// Tool is one that we serve. An error of Call goes to the client's model, as the call's result.
type Tool struct {
	ToolInfo
	Call func(ctx context.Context, input json.RawMessage) (string, error)
}

// NewTool returns a tool whose input is a struct, with `jsonschema` tags that describe its fields.
func NewTool[Input any](name, description string, readOnly bool, call func(context.Context, Input) (string, error)) Tool {
	schema, read := schemas.For[Input]()
	return Tool{ToolInfo{name, description, schema, readOnly}, func(ctx context.Context, written json.RawMessage) (string, error) {
		input, err := read(written)
		if err != nil {
			return "", fmt.Errorf("the arguments are not what %s takes: %w", name, err)
		}
		return call(ctx, input)
	}}
}

// Offer is what a client is served.
type Offer struct {
	Instructions string
	Tools        []Tool
}

func implementation() *mcp.Implementation {
	return &mcp.Implementation{Name: "headrace", Title: "Headrace", Version: "1"}
}

func (o Offer) server() *mcp.Server {
	server := mcp.NewServer(implementation(), &mcp.ServerOptions{Instructions: o.Instructions})
	for _, tool := range o.Tools {
		tool.addTo(server)
	}
	return server
}

func (tool Tool) addTo(server *mcp.Server) {
	// The SDK panics at a schema that it will not serve, and a plugin's must not take the other tools with it.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Warn("a tool is not served over MCP", "tool", tool.Name, "cause", cause)
		}
	}()
	described := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly}}
	server.AddTool(described, func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		// The SDK calls this on a goroutine of its own, where a panic would end the process.
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("a tool panicked", "tool", tool.Name, "cause", cause, "stack", string(debug.Stack()))
				result = answer("", errors.New("the tool failed; the server's log says why"))
			}
		}()
		input := request.Params.Arguments
		if len(input) == 0 || string(input) == "null" {
			input = json.RawMessage("{}")
		}
		return answer(tool.Call(ctx, input)), nil
	})
}

func answer(text string, err error) *mcp.CallToolResult {
	if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}
}

// ServeHTTP answers one request of the streamable transport. It keeps no session, so each request has
// the tools and the rights of its own token. The host and the origin must have been checked.
func (o Offer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return o.server() }, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxRequestBytes,
		DisableLocalhostProtection: true, // it would refuse a proxy on this machine
	}).ServeHTTP(w, r)
}

// ServeStream serves one client, a message a line, until it hangs up.
func (o Offer) ServeStream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	return o.server().Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
}
