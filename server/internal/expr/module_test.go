package expr

import (
	"archive/tar"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"headrace/server/internal/npmregistry"
)

func TestAFetchedModuleIsCheckedAndKept(t *testing.T) {
	served := &fstest.MapFile{Data: []byte("another file")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		packed := gzip.NewWriter(w)
		defer packed.Close()
		_ = tar.NewWriter(packed).AddFS(fstest.MapFS{"package/" + moduleFile: served})
	}))
	registry, cache := npmregistry.Registry{URL: server.URL}, t.TempDir()
	if _, err := fetchModule(registry, cache); err == nil {
		t.Error("another file was taken")
	}
	served.Data, _ = moduleFiles.ReadFile("module/quickjs.wasm")
	_, first := fetchModule(registry, cache)
	server.Close()
	if _, again := fetchModule(registry, cache); first != nil || again != nil {
		t.Errorf("got %v, and with the registry gone %v", first, again)
	}
}
