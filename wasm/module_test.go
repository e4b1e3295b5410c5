//go:build !js

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/syntax"
)

// maxGzippedBytes catches a heavy import. Go's runtime and net/http take over half of it.
const maxGzippedBytes = 3_000_000

type request struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

type reply struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

func TestModule(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("HEADRACE_NO_SKIP") != "1" {
		t.Skip("the module is run by Node, which is not on PATH")
	}
	dir := filepath.Join(t.TempDir(), "module")
	run(t, nil, "go", "run", "github.com/syumai/workers/cmd/workers-assets-gen", "-mode=go", "-runtime=browser", "-o", dir)
	module := filepath.Join(dir, "lang.wasm")
	run(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", module, ".")

	t.Run("answers as the server does", func(t *testing.T) {
		requests := sampleRequests()
		encoded, _ := json.Marshal(requests)
		if err := os.WriteFile(filepath.Join(dir, "requests.json"), encoded, 0o600); err != nil {
			t.Fatal(err)
		}
		var replies []reply
		if err := json.Unmarshal(run(t, nil, "node", filepath.Join("testdata", "host.mjs"), dir), &replies); err != nil {
			t.Fatal(err)
		}
		for i, r := range requests {
			native := httptest.NewRecorder()
			lang.Handler().ServeHTTP(native, httptest.NewRequestWithContext(t.Context(), http.MethodPost, r.URL, strings.NewReader(r.Body)))
			if want := (reply{native.Code, native.Body.String()}); replies[i] != want {
				t.Errorf("request %d, to %s, gives\n%.2000v\nwant\n%.2000v", i, r.URL, replies[i], want)
			}
		}
	})
	t.Run("is small", func(t *testing.T) {
		raw, err := os.ReadFile(module)
		if err != nil {
			t.Fatal(err)
		}
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = packer.Write(raw)
		if err := packer.Close(); err != nil || packed.Len() > maxGzippedBytes {
			t.Errorf("the module gzips to %d bytes, over %d (%v)", packed.Len(), maxGzippedBytes, err)
		}
		t.Logf("%d bytes, %d gzipped", len(raw), packed.Len())
	})
}

func sampleRequests() []request {
	files := func(code string) change.Files { return change.Files{change.CodeFile: "import flowfile as ff\n" + code} }
	post := func(route string, body any) request {
		encoded, _ := json.Marshal(body)
		return request{lang.Prefix + route, string(encoded)}
	}
	const table = "t = ff.from_dict({'é😀': [1, 2]})"
	return []request{
		post("check", lang.CheckRequest{Files: files(table + ".sort('e')")}),
		post("check", lang.CheckRequest{Files: files(table + ".select(ff.datetime(2024, 1, 1).dt.replace_time_zone('Europe/Paris'))")}),
		// The deepest code that is allowed must fit the host's stack too.
		post("check", lang.CheckRequest{Files: files(table + strings.Repeat(".reverse()", syntax.MaxDepth/2-10))}),
		post("check", lang.CheckRequest{Files: files("n = 1" + strings.Repeat(" + 1", syntax.MaxDepth-10))}),
		post("diff", lang.DiffRequest{Before: files(table), After: files(table + ".head(1)")}),
		post("edit", lang.EditRequest{Files: files(table), Reply: "t = t.head(1)"}),
		post("check", "not a request"),
		post("nothing", nil),
	}
}

func run(t *testing.T, env []string, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), name, args...)
	command.Env, command.Stderr = append(os.Environ(), env...), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s\n%.2000s", command, err, &stderr, out)
	}
	return out
}
