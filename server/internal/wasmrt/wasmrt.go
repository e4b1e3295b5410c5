// Package wasmrt runs WebAssembly with wazero, within a memory limit and until a context ends.
// A module reaches nothing but the functions that it is linked to.
package wasmrt

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const pageBytes = 64 << 10

// Config says how a module is compiled.
type Config struct {
	// CacheDir keeps machine code for later processes. Empty means that none is kept.
	CacheDir string
	// MemoryBytes is the most that one instance may have.
	MemoryBytes int
	// Link returns the function behind an import that is not WASI's, or why the module cannot have it.
	Link func(Import) (HostFunc, error)
	// Untrusted also bounds tables, and stops recursion that never enters a loop. It makes each call slower.
	Untrusted bool
}

// Import is a function that a module asks for.
type Import struct {
	Module, Name string
	// Signature is spelled like "(i32, i64) i32".
	Signature string
}

// HostFunc finds its parameters in stack and leaves its results there. ctx is that of the call into the instance.
// A panic ends that call with an error.
type HostFunc func(ctx context.Context, memory Memory, stack []uint64)

// Memory is an instance's memory. A slice from Read is a view, which is valid until the instance runs again.
type Memory = api.Memory

// Function is an export of an instance. It is not safe for concurrent use, nor to call from within itself.
type Function = api.Function

// Module is compiled code. It is safe for concurrent use.
type Module struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	cache    wazero.CompilationCache
}

// Compile prepares a module. If it imports a memory, each instance gets one of its own.
func Compile(ctx context.Context, wasm []byte, config Config) (_ *Module, err error) {
	if wasm, err = prepare(wasm, config.Untrusted); err != nil {
		return nil, err
	}
	m := &Module{cache: wazero.NewCompilationCache()}
	if config.CacheDir != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(config.CacheDir); err != nil {
			return nil, err
		}
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(m.cache).
		WithMemoryLimitPages(uint32(config.MemoryBytes/pageBytes)).WithCloseOnContextDone(true).WithDebugInfoEnabled(false))
	m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm)
	if err == nil {
		err = m.link(ctx, config.Link)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Module) link(ctx context.Context, link func(Import) (HostFunc, error)) error {
	hosts := map[string]wazero.HostModuleBuilder{}
	for _, wanted := range m.compiled.ImportedFunctions() {
		module, name, _ := wanted.Import()
		if hosts[module] == nil {
			if hosts[module] = m.runtime.NewHostModuleBuilder(module); module == wasi.ModuleName {
				wasi.NewFunctionExporter().ExportFunctions(hosts[module])
			}
		}
		if module == wasi.ModuleName {
			continue
		}
		call, err := link(Import{module, name, signature(wanted)})
		if err != nil {
			return err
		}
		function := api.GoModuleFunc(func(ctx context.Context, guest api.Module, stack []uint64) { call(ctx, guest.Memory(), stack) })
		hosts[module].NewFunctionBuilder().WithGoModuleFunction(function, wanted.ParamTypes(), wanted.ResultTypes()).Export(name)
	}
	for _, host := range hosts {
		if _, err := host.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func signature(function api.FunctionDefinition) string {
	list := func(types []api.ValueType) (names string) {
		for i, t := range types {
			if i > 0 {
				names += ", "
			}
			names += api.ValueTypeName(t)
		}
		return names
	}
	if len(function.ResultTypes()) == 0 {
		return "(" + list(function.ParamTypes()) + ")"
	}
	return "(" + list(function.ParamTypes()) + ") " + list(function.ResultTypes())
}

// Exports reports whether the module has a function of that name.
func (m *Module) Exports(name string) bool { return m.compiled.ExportedFunctions()[name] != nil }

// Close frees the code, once no instance is running.
func (m *Module) Close() {
	_ = errors.Join(m.runtime.Close(context.Background()), m.cache.Close(context.Background())) // they only free memory
}

// Instance is a module with its own memory. A call whose context ends fails, and closes the instance.
type Instance struct{ module api.Module }

// Instantiate makes an instance, and calls none of its exports.
func (m *Module) Instantiate(ctx context.Context) (*Instance, error) {
	module, err := m.runtime.InstantiateModule(ctx, m.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, fmt.Errorf("starting a module: %w", err)
	}
	return &Instance{module}, nil
}

// Function returns an export, or nil. Keep it: each look-up allocates a stack.
func (i *Instance) Function(name string) Function { return i.module.ExportedFunction(name) }

// Memory returns the instance's memory.
func (i *Instance) Memory() Memory { return i.module.Memory() }

// Close frees the instance.
func (i *Instance) Close() { _ = i.module.Close(context.Background()) } // it holds no files
