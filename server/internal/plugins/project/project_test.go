package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost/plugintest"
)

// load keeps machine code out of the user's own cache.
func load(t *testing.T, file string) Loaded {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	plugin, err := Load(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(plugin.Close)
	return plugin
}

func TestANewProjectBuildsAndGreets(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "2 My Tools")
	if name, err := New(dir); err != nil || name != "my-tools" {
		t.Fatal(name, err)
	}
	if _, err := New(dir); err == nil {
		t.Error("a project was overwritten")
	}
	t.Setenv("GOPROXY", "off")
	file := filepath.Join(dir, Output)
	if err := Build(t.Context(), dir, file); err != nil {
		t.Fatal(err)
	}
	plugin := load(t, file)
	result, err := plugin.Try(t.Context(), Trial{Tool: "greet", Input: []byte(`{"name": "<you>"}`), Time: time.Minute})
	if err != nil || string(result.Value) != `"Hello, <you>!"` || !strings.Contains(result.Log, "greeting <you>") {
		t.Errorf("got %+v, %v", result, err)
	}
	if result, _ = plugin.Try(t.Context(), Trial{Tool: "greet", Input: []byte(`{}`)}); !strings.Contains(result.Error, `"name"`) {
		t.Errorf("with no name: %+v", result)
	}
}

func TestATrialGrantsOnlyWhatItIsTold(t *testing.T) {
	file := filepath.Join(t.TempDir(), Output)
	manifest := sdk.Manifest{Name: "p", Version: "1", Tools: []sdk.ToolSpec{plugintest.Tool("keys", sdk.Grants{Store: true})}}
	if err := os.WriteFile(file, plugintest.Tiny(manifest, sdk.StoreKeys, struct{}{}), 0o600); err != nil {
		t.Fatal(err)
	}
	plugin := load(t, file)
	for _, allowed := range []bool{false, true} {
		if result, err := plugin.Try(t.Context(), Trial{Tool: "keys", Input: []byte("{}"), Store: allowed}); err != nil || (result.Error == "") != allowed {
			t.Errorf("allowed %v: got %+v, %v", allowed, result, err)
		}
	}
	if _, err := plugin.Try(t.Context(), Trial{Tool: "keys", Hosts: []string{"a.test"}}); err == nil {
		t.Error("a host was granted that the tool does not ask for")
	}
}
