package plugins

import (
	"context"
	"encoding/json"
	"io/fs"
	"sync"

	bundle "headrace/plugins"
	"headrace/plugins/npm"
	"headrace/plugins/sdk"
	"headrace/server/internal/npmregistry"
	"headrace/server/internal/pluginhost"
)

func readBuiltin() ([]byte, error) { return fs.ReadFile(bundle.Dist, "dist/builtin.wasm") }

// PackageSearch returns search_npm_packages for a command that has no server. Its module is compiled
// when it is first called, and lasts as long as the process.
func PackageSearch(ctx context.Context) (spec sdk.ToolSpec, call func(input json.RawMessage) Result) {
	spec = npm.Plugin().Manifest().Tools[0]
	compile := sync.OnceValues(func() (*pluginhost.Module, error) {
		wasm, err := readBuiltin()
		if err != nil {
			return nil, errNotBuilt
		}
		return pluginhost.Compile(ctx, wasm, "")
	})
	return spec, func(input json.RawMessage) Result {
		module, err := compile()
		if err != nil {
			return Result{Error: err.Error()}
		}
		return module.Call(ctx, pluginhost.Call{Tool: spec, Input: input, Services: pluginhost.Services{NPM: npmregistry.Configured()}})
	}
}
