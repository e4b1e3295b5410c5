// Package pluginhost runs plugins: WASI commands that speak the contract of plugins/sdk.
// It holds each call to its tool's grants and to the limits. What lies behind a service is handed in.
package pluginhost

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/wasmrt"
)

// The limits.
const (
	MaxModuleBytes = 32 << 20
	DefaultTime    = 15 * time.Second
	maxMemoryBytes = 128 << 20
	maxInputBytes  = 1 << 20
	maxOutputBytes = 1 << 20
	maxLogBytes    = 64 << 10
)

// Module is a compiled plugin. It is safe for concurrent use.
type Module struct{ code *wasmrt.Module }

// Compile prepares a plugin, or says why the file is not one. cacheDir, if set, keeps the machine code of its latest build.
func Compile(ctx context.Context, wasm []byte, cacheDir string) (*Module, error) {
	if len(wasm) > MaxModuleBytes {
		return nil, notPlugin(fmt.Errorf("it is larger than %d MB", MaxModuleBytes>>20))
	}
	config := wasmrt.Config{MemoryBytes: maxMemoryBytes, Link: link, Untrusted: true}
	if cacheDir != "" {
		config.CacheDir = onlyFolder(cacheDir, fmt.Sprintf("%.8x", sha256.Sum256(wasm)))
	}
	code, err := wasmrt.Compile(ctx, wasm, config)
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		return nil, fmt.Errorf("keeping a plugin's machine code: %w", err)
	}
	if err != nil {
		return nil, notPlugin(err)
	}
	if !code.Exports(wasmrt.Entry) {
		code.Close()
		return nil, notPlugin(fmt.Errorf("it is not a WASI command, since it does not export %s", wasmrt.Entry))
	}
	return &Module{code}, nil
}

// onlyFolder returns the path of a folder in dir, and removes the others.
func onlyFolder(dir, name string) string {
	others, _ := os.ReadDir(dir) // it may be new
	for _, other := range others {
		if other.Name() != name {
			_ = os.RemoveAll(filepath.Join(dir, other.Name())) // what stays only takes room
		}
	}
	return filepath.Join(dir, name)
}

func notPlugin(reason error) error { return fmt.Errorf("This file is not a plugin: %w.", reason) }

// Close frees the module, once no call is under way.
func (m *Module) Close() { m.code.Close() }

// Describe asks the plugin what it is, with no grants, and checks the answer.
func (m *Module) Describe(ctx context.Context) (manifest sdk.Manifest, err error) {
	output, err := m.run(ctx, &session{}, sdk.Request{Op: sdk.OpDescribe})
	if err != nil {
		return manifest, notPlugin(fmt.Errorf("when asked to describe itself, %w", err))
	}
	if err := json.Unmarshal(output, &manifest); err != nil {
		return manifest, notPlugin(fmt.Errorf("when asked to describe itself, it wrote no manifest (%w)", err))
	}
	for i, tool := range manifest.Tools[:min(len(manifest.Tools), maxTools)] {
		if manifest.Tools[i].InputSchema, err = inlineReferences(tool.InputSchema); err != nil {
			return manifest, notPlugin(fmt.Errorf("its tool %.70q has an input_schema that cannot be used: %w", tool.Name, err))
		}
	}
	if err := CheckManifest(manifest); err != nil {
		return manifest, notPlugin(err)
	}
	return manifest, nil
}

// Call is one use of a tool.
type Call struct {
	// Tool has the grants that were approved.
	Tool     sdk.ToolSpec
	Input    json.RawMessage
	Services Services
	// Time is DefaultTime if zero.
	Time time.Duration
}

// Result is what a call came to.
type Result struct {
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty" doc:"Why there is no value."`
	Data  bool            `json:"data,omitempty" doc:"The value, the error and the log may hold the user's records."`
	Log   string          `json:"log,omitempty"`
}

// Call runs a tool in a fresh instance. Whatever goes wrong is the result's error.
func (m *Module) Call(ctx context.Context, call Call) Result {
	if err := CheckInput(call.Tool, call.Input); err != nil {
		return Result{Error: err.Error()}
	}
	s := &session{Call: call, data: call.Tool.ReturnsData}
	defer s.close()
	output, err := m.run(ctx, s, sdk.Request{Op: sdk.OpCall, Tool: call.Tool.Name, Input: call.Input})
	var reply sdk.Reply
	if err == nil {
		reply, err = readReply(output)
	}
	if err != nil {
		reply = sdk.Reply{Error: fmt.Sprintf("%s failed: %s.", call.Tool.Name, err)}
	}
	return Result{Value: reply.Result, Error: reply.Error, Data: s.data, Log: s.log.String()}
}

func readReply(output []byte) (reply sdk.Reply, err error) {
	switch err := json.Unmarshal(output, &reply); {
	case err != nil:
		return reply, fmt.Errorf("its output is not the JSON of a reply (%w)", err)
	case reply.Error != "":
		return sdk.Reply{Error: reply.Error}, nil
	case reply.Result == nil:
		return reply, errors.New(`its output has neither "result" nor "error"`)
	}
	return reply, nil
}

func (m *Module) run(ctx context.Context, s *session, request sdk.Request) ([]byte, error) {
	request.Contract = sdk.Contract
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(s.Time, DefaultTime)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it ran for longer than %s", limit))
	defer cancel()
	ctx, stop := context.WithCancelCause(context.WithValue(ctx, sessionKey{}, s))
	defer stop(nil)
	output := &capped{room: maxOutputBytes, full: func() { stop(fmt.Errorf("it wrote more than %d MB of output", maxOutputBytes>>20)) }}
	s.log = capped{room: maxLogBytes, full: func() { s.log.kept.WriteString("\n(The rest of the log is left out.)\n") }}
	err = m.code.Run(ctx, wasmrt.Command{Stdin: bytes.NewReader(input), Stdout: output, Stderr: &s.log})
	switch log := s.log.String(); {
	case err == nil, ctx.Err() != nil:
		return output.kept.Bytes(), err
	// A guest is only told that its memory cannot grow. These are what Go and Rust then say.
	case strings.Contains(log, "out of memory"), strings.Contains(log, "memory allocation of"):
		return nil, fmt.Errorf("it needed more than %d MB of memory", maxMemoryBytes>>20)
	}
	return nil, fmt.Errorf("it crashed (%w)", err)
}

// capped keeps the first bytes that are written, and calls full at the first that it drops.
type capped struct {
	kept bytes.Buffer
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.room >= 0 {
		c.kept.Write(p[:min(len(p), c.room)])
		if c.room -= len(p); c.room < 0 {
			c.full()
		}
	}
	return len(p), nil
}

func (c *capped) String() string { return strings.ToValidUTF8(c.kept.String(), "?") }
