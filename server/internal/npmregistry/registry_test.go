package npmregistry

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"headrace/plugins/sdk"
)

func TestTheOperatorsRegistryGivesTheReadmeAndTypes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") + " " + r.RequestURI {
		case "Bearer key /npm/-/v1/search?size=5&text=a+parser":
			fmt.Fprint(w, `{"objects": [{"package": {"name": "@our/parser", "version": "2.0.0"}}]}`)
		case "Bearer key /npm/@our%2Fparser/latest":
			fmt.Fprint(w, `{"version": "2.0.0", "main": false, "exports": {".": {"import": {"types": "./dist/i.d.mts"}}}}`)
		case "Bearer key /npm/@our/parser/-/parser-2.0.0.tgz":
			packed := gzip.NewWriter(w)
			defer packed.Close()
			_ = tar.NewWriter(packed).AddFS(fstest.MapFS{
				"package/Readme.md": {Data: []byte(strings.Repeat("a", fileBytes+1))}, "package/dist/i.d.mts": {Data: []byte("types")},
			})
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	npmrc := filepath.Join(t.TempDir(), "npmrc")
	settings := fmt.Sprintf("registry = %s/npm/\n%s/npm/:_authToken=${OUR_TOKEN}\n", server.URL, strings.TrimPrefix(server.URL, "http:"))
	if err := os.WriteFile(npmrc, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"NPM_CONFIG_USERCONFIG": npmrc, "NPM_CONFIG_REGISTRY": "", "npm_config_registry": "", "OUR_TOKEN": "key"} {
		t.Setenv(name, value)
	}

	registry := Configured()
	if registry.URL != server.URL+"/npm" {
		t.Fatalf("the registry is at %s", registry.Host())
	}
	found, err := registry.Search(t.Context(), sdk.Query{Query: "a parser"})
	if err != nil || len(found) != 1 {
		t.Fatalf("found %v, %v", found, err)
	}
	got, err := registry.Package(t.Context(), sdk.Named{Name: found[0].Name})
	if err != nil || got.Types != "types" || !strings.HasSuffix(got.Readme, "a\n(cut short)") {
		t.Errorf("got %.80v, %v", got, err)
	}
	for name, want := range map[string]string{"absent": "answered 404", "../-/whoami": "not a package's name"} {
		if _, err := registry.Package(t.Context(), sdk.Named{Name: name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
