package pluginhost

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost/plugintest"
)

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

var guest = sync.OnceValues(func() (*Module, error) {
	wasm, err := plugintest.Guest()
	if err != nil {
		return nil, err
	}
	return Compile(context.Background(), wasm, filepath.Join(plugintest.CacheDir(), "builtin"))
})

func call(t *testing.T, tool sdk.ToolSpec, input any, services Services, limit time.Duration) Result {
	t.Helper()
	module, err := guest()
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(input)
	return module.Call(t.Context(), Call{Tool: tool, Input: encoded, Services: services, Time: limit})
}

func callWithText(t *testing.T, tool, text string, limit time.Duration) Result {
	t.Helper()
	return call(t, plugintest.Tool(tool, sdk.Grants{}), map[string]string{"text": text}, Services{}, limit)
}

// relay has the guest call a service.
func relay[In, Out any](t *testing.T, grants sdk.Grants, services Services, service sdk.Service[In, Out], input In) (output Out, result Result) {
	t.Helper()
	result = call(t, plugintest.Tool("relay", grants), map[string]any{"service": service, "input": input}, services, patience)
	if result.Error == "" {
		if err := json.Unmarshal(result.Value, &output); err != nil {
			t.Fatal(err)
		}
	}
	return output, result
}

func fails(t *testing.T, result Result, phrase string) {
	t.Helper()
	if result.Value != nil || !strings.Contains(result.Error, phrase) {
		t.Errorf("got %.200s and the error %q, want an error with %q", result.Value, result.Error, phrase)
	}
}

func TestMisbehaviourEndsAsOneError(t *testing.T) {
	const short = 100 * time.Millisecond
	for _, c := range []struct {
		tool, text, want string
		limit            time.Duration
	}{
		{"loop", "", "ran for longer than 100ms", short},
		{"sleep", "", "ran for longer than 100ms", short},
		{"hoard", "", "more than 128 MB of memory", patience},
		{"flood", "", "more than 1 MB of output", patience},
		{"crash", "on purpose", "crashed (exit code 2)", patience},
		{"print", `{"result": `, "not the JSON of a reply", patience},
		{"print", `{"result": 1} {"result": 2}`, "not the JSON of a reply", patience},
		{"print", "", "not the JSON of a reply", patience},
		{"print", "{}", `neither "result" nor "error"`, patience},
	} {
		fails(t, callWithText(t, c.tool, c.text, c.limit), c.want)
		if next := callWithText(t, "count", "", patience); string(next.Value) != "1" {
			t.Errorf("the call after %s was not in a fresh instance: %+v", c.tool, next)
		}
	}
	if log := callWithText(t, "crash", "on purpose", patience).Log; !strings.Contains(log, "panic: on purpose") {
		t.Errorf("the log is %q", log)
	}
	if result := callWithText(t, "log", "noise", patience); result.Error != "" || len(result.Log) > maxLogBytes+100 || !strings.Contains(result.Log, "left out") {
		t.Errorf("a log of %d bytes, and the error %q", len(result.Log), result.Error)
	}
}

func TestHandWrittenCodeIsContained(t *testing.T) {
	const get, subtract, ifTrue, end, callFunction, drop = 0x20, 0x6b, 0x04, 0x0b, 0x10, 0x1a
	again := slices.Concat([]byte{get, 0}, plugintest.Constants(1), []byte{subtract, callFunction, 3})
	twice := slices.Concat([]byte{get, 0, ifTrue, 0x40}, again, again, []byte{end})
	for want, wasm := range map[string][]byte{
		"ran for longer":     plugintest.Assemble(append(plugintest.Constants(60), callFunction, 3), nil, twice),
		"outside its memory": plugintest.Assemble(append(plugintest.Constants(1<<20, 8, 0, 0), callFunction, 1, drop), nil),
	} {
		module, err := Compile(t.Context(), wasm, "")
		if err != nil {
			t.Fatal(err)
		}
		limit := map[bool]time.Duration{true: 50 * time.Millisecond, false: patience}[want == "ran for longer"]
		fails(t, module.Call(t.Context(), Call{Tool: plugintest.Tool("x", sdk.Grants{}), Input: []byte("{}"), Time: limit}), want)
		module.Close()
	}
}

func TestThereAreNoFilesOrEnvironment(t *testing.T) {
	dir := t.TempDir()
	marker := filepath.Join(dir, "marker")
	if err := os.WriteFile(marker, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("MARKER", "private")
	_, _ = guest() // it is built from the package's own folder
	t.Chdir(dir)
	for _, path := range []string{marker, "marker"} {
		fails(t, callWithText(t, "read", path, patience), "marker")
		fails(t, callWithText(t, "write", path, patience), "marker")
	}
	if content, _ := os.ReadFile(marker); string(content) != "private" {
		t.Errorf("the marker is now %q", content)
	}
	if environment := callWithText(t, "env", "", patience); string(environment.Value) != "[]" {
		t.Errorf("the environment is %+v", environment)
	}
}

func TestEachServiceNeedsItsGrant(t *testing.T) {
	for _, service := range []string{
		"attachments.list", "attachments.read", "attachments.search", "api.search", "api.describe", "api.call",
		"store.get", "store.set", "store.keys", "database.schema", "manual.search",
	} {
		_, result := relay(t, sdk.Grants{}, Services{}, sdk.Service[struct{}, any](service), struct{}{})
		fails(t, result, "was not granted")
	}
	_, result := relay(t, sdk.Grants{}, Services{}, sdk.Service[struct{}, any]("shell.run"), struct{}{})
	fails(t, result, "no host service")
}

func TestTheStoreRemembersThatItHoldsData(t *testing.T) {
	grants, services := sdk.Grants{Store: true}, Services{Store: &Values{}}
	relay(t, grants, services, sdk.StoreSet, sdk.Entry{Key: "n", Value: []byte("9007199254740993")})
	if value, result := relay(t, grants, services, sdk.StoreGet, sdk.Key{Key: "n"}); string(value) != "9007199254740993" || result.Data {
		t.Errorf("got %+v", result)
	}
	private := plugintest.Tool("relay", grants)
	private.ReturnsData = true
	call(t, private, map[string]any{"service": sdk.StoreSet, "input": sdk.Entry{Key: "cell", Value: []byte("1")}}, services, patience)
	if keys, result := relay(t, grants, services, sdk.StoreKeys, struct{}{}); !slices.Equal(keys, []string{"cell", "n"}) || !result.Data {
		t.Errorf("got %+v", result)
	}
	s := &session{Call: Call{Services: services}}
	if _, err := s.setValue(t.Context(), sdk.Entry{Key: "big", Value: bytes.Repeat([]byte("1"), maxStoreBytes)}); err == nil {
		t.Error("the store has no limit")
	}
}

func TestAnAttachmentCanBeReadWholeInParts(t *testing.T) {
	text := strings.Repeat("a line\n", 450) + strings.Repeat("é", 20_000) + "NEEDLE" + strings.Repeat("é", 500) + "\r\nthe end"
	s := &session{Call: Call{Services: Services{Attachments: []Attachment{{sdk.Attached{Name: "a.txt"}, func() (string, error) { return text, nil }}}}}}
	var read strings.Builder
	for next := (&sdk.FileRange{Name: "a.txt"}); next != nil; {
		excerpt, err := s.readFile(t.Context(), *next)
		if err != nil || excerpt.TotalLines != 452 || len(excerpt.Text) > maxExcerptBytes {
			t.Fatal(excerpt.TotalLines, len(excerpt.Text), err)
		}
		read.WriteString(excerpt.Text)
		next = excerpt.Next
	}
	if read.String() != text {
		t.Error("the parts are not the file")
	}
	found, err := s.searchFiles(t.Context(), sdk.FileQuery{Pattern: "needle|END$"})
	if err != nil || found.Total != 2 || found.Matches[0].Line != 451 || !strings.Contains(found.Matches[0].Text, "éNEEDLEé") || len(found.Matches[0].Text) > 400 {
		t.Errorf("got %+v, %v", found, err)
	}
	if _, err := s.readFile(t.Context(), sdk.FileRange{Name: "../a.txt"}); err == nil {
		t.Error("a file that is not attached was read")
	}
}

func TestWhatIsNoPluginIsRefusedWithTheReason(t *testing.T) {
	with := func(edit func(*sdk.ToolSpec)) []byte {
		tool := plugintest.Tool("tool", sdk.Grants{})
		edit(&tool)
		return plugintest.Tiny(sdk.Manifest{Name: "p", Version: "1", Tools: []sdk.ToolSpec{tool}}, sdk.StoreKeys, struct{}{})
	}
	good := with(func(*sdk.ToolSpec) {})
	const start, most = "\x00asm\x01\x00\x00\x00", "\xff\xff\xff\xff\x0f"
	doubling := `"0":{}`
	for n := range 60 {
		doubling += fmt.Sprintf(`,"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, n+1, n)
	}
	swapped := func(old, replacement string) []byte { return bytes.Replace(good, []byte(old), []byte(replacement), 1) }
	for want, wasm := range map[string][]byte{
		"not a WebAssembly module": []byte("#!/bin/sh"),
		"cut short":                good[:len(good)-9],
		"does not export _start":   swapped("_start", "_other"),
		"imports headrace_v2.call": swapped("headrace_v1", "headrace_v2"),
		"wrote no manifest":        plugintest.Assemble(nil, nil),
		"crashed":                  plugintest.Assemble([]byte{0}, nil),
		"written for contract 7":   swapped(`"contract":1`, `"contract":7`),
		"needs a name":             with(func(tool *sdk.ToolSpec) { tool.Name = "two words" }),
		`the host "*"`:             with(func(tool *sdk.ToolSpec) { tool.Grants.Hosts = []string{"*"} }),
		`the host "*.0.0.1"`:       with(func(tool *sdk.ToolSpec) { tool.Grants.Hosts = []string{"*.0.0.1"} }),
		"not say that it mutates":  with(func(tool *sdk.ToolSpec) { tool.Grants.API = sdk.APIWrite }),
		"leads nowhere":            with(func(tool *sdk.ToolSpec) { tool.InputSchema = []byte(`{"type":"object","allOf":[{"$ref":"#/a"}]}`) }),
		"each $ref written out": with(func(tool *sdk.ToolSpec) {
			tool.InputSchema = []byte(`{"type":"object","$ref":"#/$defs/60","$defs":{` + doubling + `}}`)
		}),
		"or damaged":       []byte(start + "\x06\x05" + most),
		"short or damaged": []byte(start + "\x09\x0a\x01\x00\x41\x00\x0b" + most),
		"too many local":   []byte(start + "\x0a\x0a\x01\x08\x01" + most + "\x7f\x0b"),
		"its own hosts for the sec": with(func(tool *sdk.ToolSpec) {
			tool.Grants.Secrets = []sdk.Secret{{Name: "KEY", Header: "A", Hosts: []string{"a.test"}}}
		}),
	} {
		module, err := Compile(t.Context(), wasm, "")
		if err == nil {
			_, err = module.Describe(t.Context())
			module.Close()
		}
		if err == nil || !strings.Contains(err.Error(), "not a plugin") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReferencesInASchemaAreWrittenOut(t *testing.T) {
	got, err := inlineReferences([]byte(`{"type": "object", "properties": {"$ref": {"$ref": "#/$defs/Tree", "description": "Its own."}}, "$defs": {
		"Tree": {"description": "Any.", "properties": {"id": {"maximum": 18446744073709551615}, "below": {"items": {"$ref": "#/$defs/Tree"}}}}}}`))
	want := `{"properties":{"$ref":{"description":"Its own.","properties":{"below":{"items":{}},"id":{"maximum":18446744073709551615}}}},"type":"object"}`
	if string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
