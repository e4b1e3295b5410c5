package httpapi

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
)

func TestAssetsCompressedByTheBuildAreSentAsTheyAre(t *testing.T) {
	handler := uiHandler(fstest.MapFS{
		"index.html":          {},
		"assets/lang.wasm":    {Data: []byte("plain")},
		"assets/lang.wasm.gz": {Data: []byte("compressed")},
	})
	for accepted, want := range map[string]struct{ encoding, body string }{
		"gzip, deflate, br": {"gzip", "compressed"},
		"gzip;q=0":          {"", "plain"},
		"":                  {"", "plain"},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/assets/lang.wasm", nil)
		request.Header.Set("Accept-Encoding", accepted)
		got := httptest.NewRecorder()
		handler.ServeHTTP(got, request)
		header := got.Header()
		if got.Body.String() != want.body || header.Get("Content-Encoding") != want.encoding ||
			header.Get("Content-Type") != "application/wasm" || header.Get("Vary") != "Accept-Encoding" {
			t.Errorf("accepting %q: %q with %v", accepted, got.Body, header)
		}
	}
}
