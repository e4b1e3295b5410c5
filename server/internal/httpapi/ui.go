package httpapi

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

// NoUI is what a binary from a plain `go install` says in its place.
const NoUI = `This binary was built without the UI. The API works.
To get the UI, run this in the source folder and start bin/headrace:

    go run github.com/go-task/task/v3/cmd/task@v3.54.0 build`

// HasUI reports whether the UI was built before the binary.
func HasUI(files fs.FS) bool {
	_, err := fs.Stat(files, "index.html")
	return err == nil
}

// uiHandler sends NAME.gz for NAME where the build made one, and compresses the rest as it goes.
func uiHandler(files fs.FS) http.Handler {
	if !HasUI(files) {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, NoUI, http.StatusNotFound) })
	}
	serve := http.FileServerFS(files)
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// An asset is named by its content. The file server drops this header from an error.
		if strings.HasPrefix(r.URL.Path, "/assets/") {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		compressed := strings.TrimPrefix(r.URL.Path, "/") + ".gz"
		if info, err := fs.Stat(files, compressed); err == nil && acceptsGzip(r) {
			w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10))
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
			w.Header().Set("Content-Encoding", "gzip")
			http.ServeFileFS(w, r, files, compressed)
			return
		}
		serve.ServeHTTP(w, r)
	}))
}

// acceptsGzip leaves a request that weighs its encodings to gzhttp, which reads the weights.
func acceptsGzip(r *http.Request) bool {
	accepted := r.Header.Get("Accept-Encoding")
	return strings.Contains(accepted, "gzip") && !strings.Contains(accepted, ";")
}
