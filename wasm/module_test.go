//go:build !js

package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/syntax"
)

type request struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

type reply struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

func TestBrowserModuleAnswersAsTheServerDoes(t *testing.T) {
	compareWithNative(t, "browser")
}

func TestCloudflareWorkerAnswersAsTheServerDoes(t *testing.T) {
	if _, err := os.Stat("../web/node_modules/miniflare"); err != nil && os.Getenv("HEADRACE_NO_SKIP") != "1" {
		t.Skip("workerd comes from npm: run npm ci in web")
	}
	compareWithNative(t, "cloudflare")
}

// compareWithNative builds the module for a runtime, and has testdata/RUNTIME.mjs send it the sample requests.
func compareWithNative(t *testing.T, runtime string) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("HEADRACE_NO_SKIP") != "1" {
		t.Skip("the module is run by Node, which is not on PATH")
	}
	dir := filepath.Join(t.TempDir(), "build")
	run(t, nil, "go", "run", "github.com/syumai/workers/cmd/workers-assets-gen", "-mode=go", "-runtime="+runtime, "-o", dir)
	run(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-trimpath", "-ldflags=-s -w", "-tags="+runtime, "-o", filepath.Join(dir, "app.wasm"), ".")

	// Each is sent twice, since the browser's module answers the second time from what it remembers.
	requests := slices.Concat(sampleRequests(), sampleRequests())
	slices.SortStableFunc(requests, func(a, b request) int { return strings.Compare(a.Body, b.Body) })
	encoded, _ := json.Marshal(requests)
	if err := os.WriteFile(filepath.Join(dir, "requests.json"), encoded, 0o600); err != nil {
		t.Fatal(err)
	}
	var replies []reply
	if err := json.Unmarshal(run(t, nil, "node", filepath.Join("testdata", runtime+".mjs"), dir), &replies); err != nil {
		t.Fatal(err)
	}
	for i, r := range requests {
		native := httptest.NewRecorder()
		lang.Handler().ServeHTTP(native, httptest.NewRequestWithContext(t.Context(), http.MethodPost, r.URL, strings.NewReader(r.Body)))
		if want := (reply{native.Code, native.Body.String()}); replies[i] != want {
			t.Errorf("request %d, to %s, gives\n%.2000v\nwant\n%.2000v", i, r.URL, replies[i], want)
		}
	}
}

func sampleRequests() []request {
	files := func(code string) change.Files { return change.Files{change.CodeFile: "import flowfile as ff\n" + code} }
	post := func(route string, body any) request {
		encoded, _ := json.Marshal(body)
		return request{lang.Prefix + route, string(encoded)}
	}
	const table = "t = ff.from_dict({'é😀': [1, 2]})"
	misspelt := files(table + ".sort('e')")
	field := lang.TypedField{Node: lang.Check(lang.CheckRequest{Files: misspelt}).Graph.Nodes[1].ID, Param: "by", Code: "ff.col('é')"}
	return []request{
		post("check_field", lang.CheckFieldRequest{Files: misspelt, Field: field}),
		post("complete", lang.PlaceRequest{Files: misspelt, Field: &field, Offset: 9}),
		post("hover", lang.PlaceRequest{Files: misspelt, Offset: len("import flowfile as ff\n")}),
		post("merge", lang.MergeRequest{Base: files(table), Ours: misspelt, Theirs: files(table + "\nu = t.head(1)")}),
		post("check", lang.CheckRequest{Files: misspelt}),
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
