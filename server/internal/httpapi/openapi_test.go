package httpapi

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"testing"

	"github.com/danielgtaylor/huma/v2"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func document() *huma.OpenAPI { return newServer(Config{}, http.NewServeMux()).api.OpenAPI() }

// The UI's types are generated from the copy in docs.
func TestOpenAPIDocument(t *testing.T) {
	const path = "../../../docs/openapi.json"
	got, err := json.MarshalIndent(document(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	got = append(got, '\n')
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("docs/openapi.json is out of date; run `task generate` (%v)", err)
	}
}
