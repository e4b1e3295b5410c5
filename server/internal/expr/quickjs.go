package expr

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"math"
	"strings"
	"time"

	"headrace/server/internal/wasmrt"
	"headrace/shared/openflow"
)

//go:embed prelude.js
var prelude string

// The module shortens its names to these, as its emscripten-module.mjs shows.
const (
	runConstructors = "u"
	malloc          = "v"
	setStackSize    = "D"
	getUndefined    = "E"
	newRuntime      = "K"
	free            = "M"
	newContext      = "N"
	freeCString     = "S"
	newString       = "_"
	getString       = "$"
	executeJobs     = "ga"
	callFunction    = "ma"
	evalCode        = "pa"
	newFunction     = "Da"
	stackPointer    = "Oa"

	importGrowHeap  = "k"
	importLocalTime = "m"
	importNow       = "p"
	importCallHost  = "s"

	stackBytes = 5 << 20 // it lies between the static data and the heap
)

const (
	pageBytes    = 64 << 10
	scratchBytes = 4 << 10
	// scriptStack is where QuickJS throws a RangeError, well before the stack would run into the static data.
	scriptStack = 1 << 20
)

// image is the compiled module, and its memory just after the prelude ran. Copying that back makes
// a fresh context in a small part of the time that building one takes.
type image struct {
	module       *wasmrt.Module
	addresses    addresses
	static, heap []byte
	heapStart    uint32
	memorySize   uint32
}

// addresses are those of what the prelude left in memory.
type addresses struct{ runtime, context, undefined, entry, scratch uint64 }

// machine is an instance of the module. It runs one evaluation at a time.
type machine struct {
	addresses
	instance  *wasmrt.Instance
	functions map[string]wasmrt.Function
	job       *evaluation
	trap      error
}

type machineKey struct{}

func newImage(cacheDir string) (*image, error) {
	wasm, err := readModule(cacheDir)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	module, err := wasmrt.Compile(ctx, wasm, wasmrt.Config{CacheDir: cacheDir, MemoryBytes: MemoryBytes, Link: link})
	if err != nil {
		return nil, err
	}
	i := &image{module: module}
	m, err := i.newMachine()
	if err != nil {
		return nil, err
	}
	defer m.instance.Close()
	m.start(context.WithValue(ctx, machineKey{}, m))
	i.addresses, i.heapStart, i.memorySize = m.addresses, uint32(m.call(ctx, stackPointer)), m.instance.Memory().Size()
	if m.trap != nil {
		return nil, m.trap
	}
	memory := m.memory()
	i.static = bytes.Clone(memory[:i.heapStart-stackBytes])
	i.heap = bytes.Clone(bytes.TrimRight(memory[i.heapStart:], "\x00"))
	return i, nil
}

func (m *machine) start(ctx context.Context) {
	m.call(ctx, runConstructors)
	m.runtime = m.call(ctx, newRuntime)
	m.call(ctx, setStackSize, m.runtime, scriptStack)
	m.context, m.undefined, m.scratch = m.call(ctx, newContext, m.runtime, 0), m.call(ctx, getUndefined), m.call(ctx, malloc, scratchBytes)
	source := fmt.Sprintf("(host) => (%s)(host, %s)", strings.TrimRight(prelude, ";\r\n"), Of(openflow.Names()).text)
	name := m.write(m.scratch, "expression")
	setUp := m.call(ctx, evalCode, m.context, m.write(m.call(ctx, malloc, uint64(len(source)+1)), source), uint64(len(source)), name, 0, 0)
	m.instance.Memory().WriteUint32Le(uint32(m.scratch), uint32(m.call(ctx, newFunction, m.context, name, 1, 0, 1)))
	m.entry = m.call(ctx, callFunction, m.context, setUp, m.undefined, 1, m.scratch)
}

func (i *image) newMachine() (*machine, error) {
	instance, err := i.module.Instantiate(context.Background())
	if err != nil {
		return nil, err
	}
	m := &machine{addresses: i.addresses, instance: instance, functions: map[string]wasmrt.Function{}}
	i.restore(m)
	return m, nil
}

// restore makes a machine as new, unless its memory has grown.
func (i *image) restore(m *machine) bool {
	memory := m.memory()
	if len(memory) != int(i.memorySize) {
		return false
	}
	copy(memory, i.static)
	rest := memory[i.heapStart:]
	rest = rest[copy(rest, i.heap):]
	for len(rest) >= pageBytes && bytes.Count(rest[:pageBytes], []byte{0}) < pageBytes {
		clear(rest[:pageBytes]) // what the last expression read
		rest = rest[pageBytes:]
	}
	return true
}

func (m *machine) memory() []byte {
	memory, _ := m.instance.Memory().Read(0, m.instance.Memory().Size())
	return memory
}

// call does nothing once a call has failed.
func (m *machine) call(ctx context.Context, name string, args ...uint64) uint64 {
	if m.trap != nil {
		return 0
	}
	if m.functions[name] == nil {
		m.functions[name] = m.instance.Function(name)
	}
	args = append(args, 0) // room for the result
	if m.trap = m.functions[name].CallWithStack(ctx, args); m.trap != nil {
		return 0
	}
	return args[0] & math.MaxUint32
}

// write puts a C string at an address, and returns that.
func (m *machine) write(address uint64, text string) uint64 {
	m.instance.Memory().WriteString(uint32(address), text)
	m.instance.Memory().WriteByte(uint32(address)+uint32(len(text)), 0)
	return address
}

func (m *machine) evaluate(ctx context.Context, job *evaluation) error {
	m.job = job
	defer func() { m.job = nil }()
	ctx = context.WithValue(ctx, machineKey{}, m)
	m.call(ctx, callFunction, m.context, m.entry, m.undefined, 0, 0)
	if !job.done {
		m.call(ctx, executeJobs, m.runtime, math.MaxUint32, m.scratch) // all of them
	}
	return m.trap
}

// serve answers a call of the prelude's host, whose one argument lies at argv.
func (m *machine) serve(ctx context.Context, argv uint64) uint64 {
	address := m.call(ctx, getString, m.context, argv)
	request, _, _ := bytes.Cut(m.memory()[address:], []byte{0})
	reply := m.job.answer(string(request))
	m.call(ctx, freeCString, m.context, address)
	if len(reply) < scratchBytes {
		return m.call(ctx, newString, m.context, m.write(m.scratch, reply))
	}
	if address = m.call(ctx, malloc, uint64(len(reply)+1)); address == 0 {
		return 0
	}
	defer m.call(ctx, free, address)
	return m.call(ctx, newString, m.context, m.write(address, reply))
}

// link gives the module a clock in UTC, more memory and the host. It never needs its other imports to work.
func link(wanted wasmrt.Import) (wasmrt.HostFunc, error) {
	return func(ctx context.Context, memory wasmrt.Memory, stack []uint64) {
		m := ctx.Value(machineKey{}).(*machine)
		switch wanted.Name {
		case importCallHost:
			stack[0] = m.serve(ctx, stack[3]&math.MaxUint32)
		case importNow:
			stack[0] = math.Float64bits(float64(time.Now().UnixMilli()))
		case importLocalTime:
			memory.Write(uint32(stack[1]), make([]byte, 40)) // QuickJS reads only the offset of this struct tm
		case importGrowHeap:
			pages := (int64(uint32(stack[0])) - int64(memory.Size()) + pageBytes - 1) / pageBytes
			spare := min(int64(memory.Size()), MemoryBytes-int64(memory.Size())) / pageBytes // each growth copies it all
			if _, grown := memory.Grow(uint32(max(pages, spare))); grown {
				stack[0] = 1
			} else {
				stack[0], m.job.exhausted = 0, true
			}
		default:
			clear(stack)
		}
	}, nil
}
