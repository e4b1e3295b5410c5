// Command guest is the one module that tests compile: Headrace's own tools, and tools that misbehave.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"headrace/plugins/builtin"
	"headrace/plugins/sdk"
)

type text struct {
	Text string `json:"text,omitempty"`
}

var hoard [][]byte

func main() {
	plugin := builtin.Joined()
	for name, run := range map[string]func(string) (any, error){
		"echo":  func(text string) (any, error) { return text, nil },
		"sleep": func(string) (any, error) { time.Sleep(time.Hour); return nil, nil },
		"crash": func(text string) (any, error) { panic(text) },
		"print": func(text string) (any, error) { fmt.Print(text); os.Exit(0); return nil, nil },
		"read":  func(path string) (any, error) { return os.ReadFile(path) },
		"write": func(path string) (any, error) { return nil, os.WriteFile(path, []byte("written"), 0o600) },
		"env":   func(string) (any, error) { return os.Environ(), nil },
		"count": func(string) (any, error) { hoard = append(hoard, nil); return len(hoard), nil },
		"log":   func(text string) (any, error) { return fmt.Fprint(os.Stderr, strings.Repeat(text, 100_000)) },
		"loop":  forever(func() {}),
		"hoard": forever(func() { hoard = append(hoard, make([]byte, 48<<20)) }),
		"flood": forever(func() { fmt.Print(strings.Repeat("x", 1<<16)) }),
	} {
		plugin.Tools = append(plugin.Tools, sdk.NewTool(sdk.ToolSpec{Name: name, Description: name}, func(in text) (any, error) { return run(in.Text) }))
	}
	plugin.Tools = append(plugin.Tools, sdk.NewTool(sdk.ToolSpec{Name: "relay", Description: "Calls any host service."}, func(in sdk.HostCall) (json.RawMessage, error) {
		return sdk.Service[json.RawMessage, json.RawMessage](in.Service).Call(in.Input)
	}))
	plugin.Main()
}

func forever(step func()) func(string) (any, error) {
	return func(string) (any, error) {
		for {
			step()
		}
	}
}
