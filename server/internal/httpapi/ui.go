package httpapi

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

const notBuilt = `This binary was built without the UI. The API works.
To get the UI, run this in the source folder and start bin/headrace:

    go run github.com/go-task/task/v3/cmd/task@v3.54.0 build`

func uiHandler(files fs.FS) http.Handler {
	if _, err := fs.Stat(files, "index.html"); err != nil {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, notBuilt, http.StatusNotFound) })
	}
	serve := http.FileServerFS(files)
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// An asset is named by its content. The file server drops this header from an error.
		if strings.HasPrefix(r.URL.Path, "/assets/") {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		serve.ServeHTTP(w, r)
	}))
}
