// Package sdk makes a Headrace plugin out of typed functions. It needs only the standard library.
//
//	type Greeting struct {
//		Name string `json:"name" doc:"Whom to greet."`
//	}
//
//	func main() {
//		sdk.Plugin{Name: "hello", Version: "1.0.0", Tools: []sdk.Tool{
//			sdk.NewTool(sdk.ToolSpec{Name: "greet", Description: "Greets someone."},
//				func(in Greeting) (string, error) { return "Hello, " + in.Name + "!", nil }),
//		}}.Main()
//	}
//
// Each call runs in a fresh instance. What a tool writes to stderr is its log; stdout is the SDK's.
package sdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
)

// Plugin is a named set of tools.
type Plugin struct {
	Name, Version, Description string
	Tools                      []Tool
}

// Tool is a function with its description.
type Tool struct {
	spec  ToolSpec
	input reflect.Type
	run   func(json.RawMessage) (any, error)
}

// NewTool returns a tool whose input is a struct. A field is required unless its json tag has omitempty or omitzero.
// The tag `doc` describes a field, and `enum` lists a string's values, with commas between.
func NewTool[In, Out any](spec ToolSpec, run func(In) (Out, error)) Tool {
	return Tool{spec, reflect.TypeFor[In](), func(encoded json.RawMessage) (any, error) {
		var input In
		if err := json.Unmarshal(encoded, &input); err != nil {
			return nil, fmt.Errorf("the input does not fit: %w", err)
		}
		return run(input)
	}}
}

// Manifest describes the plugin.
func (p Plugin) Manifest() Manifest {
	manifest := Manifest{Contract: Contract, Name: p.Name, Version: p.Version, Description: p.Description}
	for _, tool := range p.Tools {
		if tool.spec.InputSchema == nil {
			tool.spec.InputSchema, _ = json.Marshal(schemaOf(tool.input, nil)) // it holds only texts
		}
		manifest.Tools = append(manifest.Tools, tool.spec)
	}
	return manifest
}

// Call runs a tool.
func (p Plugin) Call(name string, input json.RawMessage) Reply {
	for _, tool := range p.Tools {
		if tool.spec.Name == name {
			return NewReply(tool.run(input))
		}
	}
	return Reply{Error: fmt.Sprintf("there is no tool %q", name)}
}

// NewReply encodes what a function returned.
func NewReply(result any, err error) (reply Reply) {
	if err == nil {
		var encoded bytes.Buffer
		err = encode(&encoded, result)
		reply.Result = bytes.TrimSpace(encoded.Bytes())
	}
	if err != nil {
		return Reply{Error: err.Error()}
	}
	return reply
}

// Main answers the request on stdin.
func (p Plugin) Main() {
	if err := p.serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (p Plugin) serve(stdin io.Reader, stdout io.Writer) error {
	var request Request
	if err := json.NewDecoder(stdin).Decode(&request); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	if request.Op == OpDescribe {
		return encode(stdout, p.Manifest())
	}
	return encode(stdout, p.Call(request.Tool, request.Input))
}

// encode leaves < and > as they are, since a model reads the result.
func encode(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
