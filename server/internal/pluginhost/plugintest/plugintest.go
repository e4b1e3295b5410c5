// Package plugintest has plugins for tests.
package plugintest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"headrace/plugins/sdk"
)

// CacheDir is shared by all tests, so that the guest is compiled to machine code once.
func CacheDir() string {
	return filepath.Join(os.TempDir(), fmt.Sprint("headrace-test-plugins-", os.Getuid()))
}

// Guest builds the module in guest/.
var Guest = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "guest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "guest.wasm")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, "headrace/server/internal/pluginhost/plugintest/guest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if said, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the guest: %w\n%s", err, said)
	}
	return os.ReadFile(file)
})

// Tool returns a spec that takes any input.
func Tool(name string, grants sdk.Grants) sdk.ToolSpec {
	return sdk.ToolSpec{Name: name, Description: "Does " + name + ".", InputSchema: json.RawMessage(`{"type":"object"}`), Grants: grants}
}

// Tiny returns a plugin that compiles at once. Whatever it is asked, it calls one host service
// and prints one object: its manifest, with the members of the host's reply.
func Tiny[In, Out any](manifest sdk.Manifest, service sdk.Service[In, Out], input In) []byte {
	manifest.Contract = sdk.Contract
	opening, _ := json.Marshal(manifest) // a test's own values
	opening[len(opening)-1] = ','
	encoded, _ := json.Marshal(input)
	request, _ := json.Marshal(sdk.HostCall{Service: string(service), Input: encoded})

	// Memory holds two iovecs, a count that nothing reads, the opening, the request and the reply.
	const openingAt = 20
	requestAt := openingAt + len(opening)
	replyAt := requestAt + len(request)
	var memory []byte
	for _, word := range []int{openingAt, len(opening), replyAt + 1, 0, 0} {
		memory = binary.LittleEndian.AppendUint32(memory, uint32(word))
	}
	const call, drop, subtract, store = 0x10, 0x1a, 0x6b, 0x36
	return Assemble(slices.Concat(
		Constants(12, requestAt, len(request), replyAt, 1<<16), []byte{call, 1}, Constants(1), []byte{subtract, store, 2, 0},
		Constants(1, 0, 2, 16), []byte{call, 0, drop},
	), slices.Concat(memory, opening, request))
}

// Assemble returns a WASI command with 256 KB of memory, which starts as data. Its functions are
// 0, fd_write; 1, the host's call; 2, _start, which runs code; and then the others, each of type (i32).
func Assemble(code, data []byte, others ...[]byte) []byte {
	const i32, function, end = 0x7f, 0x60, 0x0b
	sized := func(content []byte) []byte {
		return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
	}
	name := func(text string) []byte { return sized([]byte(text)) }
	section := func(id byte, entries ...[]byte) []byte {
		return append([]byte{id}, sized(append([]byte{byte(len(entries))}, slices.Concat(entries...)...))...)
	}
	var types, bodies [][]byte
	for i, body := range append([][]byte{code}, others...) {
		types, bodies = append(types, []byte{byte(1 + min(i, 1))}), append(bodies, sized(slices.Concat([]byte{0}, body, []byte{end})))
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, []byte{function, 4, i32, i32, i32, i32, 1, i32}, []byte{function, 0, 0}, []byte{function, 1, i32, 0}),
		section(2, slices.Concat(name("wasi_snapshot_preview1"), name("fd_write"), []byte{0, 0}), slices.Concat(name("headrace_v1"), name("call"), []byte{0, 0})),
		section(3, types...), section(5, []byte{0, 4}),
		section(7, append(name("_start"), 0, 2), append(name("memory"), 2, 0)),
		section(10, bodies...), section(11, slices.Concat([]byte{0}, Constants(0), []byte{end}, sized(data))))
}

// Constants returns the instructions that push some numbers below 2^27.
func Constants(values ...int) (code []byte) {
	for _, v := range values {
		code = append(code, 0x41, byte(v)|0x80, byte(v>>7)|0x80, byte(v>>14)|0x80, byte(v>>21))
	}
	return code
}

// Many returns a plugin with so many tools, from look_up_ledger_1 on, that need no grant.
func Many(count int) []byte {
	manifest := sdk.Manifest{Name: "ledgers", Version: "1"}
	for n := 1; n <= count; n++ {
		manifest.Tools = append(manifest.Tools, sdk.ToolSpec{
			Name: fmt.Sprint("look_up_ledger_", n), Description: fmt.Sprintf("Looks up the invoices of ledger %d, by customer and by the month in which they fell due.", n),
			InputSchema: json.RawMessage(`{"type":"object","properties":{"customer":{"type":"string"},"month":{"type":"string"}}}`),
		})
	}
	return Tiny(manifest, sdk.NextTimes, sdk.Cron{Expression: "@monthly"})
}
