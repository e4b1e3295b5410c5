package expr

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"headrace/server/internal/npmregistry"
)

// Where QuickJS comes from. `task build` copies the same file to the folder module.
const (
	modulePackage = "@jitl/quickjs-wasmfile-release-sync"
	moduleVersion = "0.32.0"
	moduleFile    = "dist/emscripten-module.wasm"
	moduleDigest  = "105c3bed22d457e43e3d1c3c1c6959fda62a8fe06f0fc8a985303c3a2be72232"
)

//go:embed all:module
var moduleFiles embed.FS

func readModule(cacheDir string) ([]byte, error) {
	if wasm, err := moduleFiles.ReadFile("module/quickjs.wasm"); err == nil {
		return wasm, nil
	}
	return fetchModule(npmregistry.Configured(), cacheDir)
}

// fetchModule serves a binary from a plain `go install`, which cannot carry it.
func fetchModule(registry npmregistry.Registry, cacheDir string) ([]byte, error) {
	isModule := func(wasm []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(wasm)) == moduleDigest }
	kept := filepath.Join(cacheDir, "quickjs.wasm")
	if wasm, _ := os.ReadFile(kept); isModule(wasm) {
		return wasm, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	wasm, err := registry.File(ctx, modulePackage, moduleVersion, moduleFile)
	if err == nil && !isModule(wasm) {
		err = errors.New("the registry gave another file")
	}
	if err != nil {
		return nil, fmt.Errorf(`this binary was built without it, and could not fetch it (%w); build with "task build"`, err)
	}
	if cacheDir != "" && os.MkdirAll(cacheDir, 0o700) == nil {
		_ = os.WriteFile(kept, wasm, 0o600) // or else it is fetched again
	}
	return wasm, nil
}
