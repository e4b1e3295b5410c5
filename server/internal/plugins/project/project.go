// Package project makes, builds and tries the plugin that an author is working on. It needs no server.
package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"headrace/plugins"
)

// Output is the file that Build writes in a project.
const Output = "plugin.wasm"

// leastGo is the first release whose encoding/json knows omitzero.
const leastGo = "1.24"

// New writes a project into a folder that is empty or missing, and returns the plugin's name.
func New(dir string) (name string, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	name = nameFor(filepath.Base(dir))
	module := "plugins.example/" + name // a bare name could be that of a standard package
	rename := strings.NewReplacer("headrace/plugins/sdk", module+"/sdk", "starter", name)
	files := map[string]string{"go.mod": "module " + module + "\n\ngo " + leastGo + "\n", ".gitignore": "/" + Output + "\n"}
	err = fs.WalkDir(plugins.Sources, ".", func(source string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Dir(source) == "sdk" && strings.HasSuffix(source, "_test.go") {
			return err
		}
		content, err := plugins.Sources.ReadFile(source)
		files[strings.TrimPrefix(source, "starter/")] = rename.Replace(string(content))
		return err
	})
	err = errors.Join(err, os.MkdirAll(filepath.Join(dir, "sdk"), 0o777))
	for file, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, file), []byte(content), 0o666)
		}
	}
	return name, err
}

func nameFor(folder string) string {
	const longest = 40
	name := strings.TrimLeft(regexp.MustCompile(`[^a-z0-9_]+`).ReplaceAllString(strings.ToLower(folder), "-"), "0123456789_-")
	if name == "" {
		return "hello"
	}
	return strings.TrimRight(name[:min(len(name), longest)], "-")
}

// Build compiles the Go command in dir for WASI.
func Build(ctx context.Context, dir, output string) error {
	output, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	if sources, _ := fs.Glob(os.DirFS(dir), "*.go"); len(sources) == 0 {
		return fmt.Errorf("%s has no Go files; `headrace plugin new` makes a project", dir)
	}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, ".")
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	switch said, err := build.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("building a plugin needs Go %s or later on PATH; see https://go.dev/dl", leastGo)
	case err != nil:
		return fmt.Errorf("the plugin does not build (%w):\n%s", err, said)
	}
	return nil
}
