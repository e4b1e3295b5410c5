//go:build js && wasm && !cloudflare

// Command wasm is the language service as a browser module. It stays resident in a
// Web Worker, so that a keystroke does not pay for starting the Go runtime.
package main

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime/debug"
	"syscall/js"

	"github.com/syumai/workers"

	"headrace/shared/check"
	"headrace/shared/lang"
)

func main() {
	// Little outlives a request, so by default the collector would run on almost every keystroke.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(256 << 20)
	// Enough for the three sides of a merge and its result, with and without their facts.
	check.Remember(8)

	workers.ServeNonBlock(resident(lang.Handler()))
	workers.Ready()
	select {}
}

// resident lets one instance serve many requests. The library expects a single
// request, and panics when a second streamed body is closed; a body handed over
// whole is never streamed. A panic in the handler costs one request, not the instance.
func resident(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		buffered := &bufferedWriter{ResponseWriter: w}
		defer func() {
			if cause := recover(); cause != nil {
				buffered.body.Reset()
				lang.Refuse(buffered, http.StatusInternalServerError, fmt.Sprint("the language service failed: ", cause))
			}
			body := js.Global().Get("Uint8Array").New(buffered.body.Len())
			js.CopyBytesToJS(body, buffered.body.Bytes())
			w.(interface{ WriteRawJSBody(js.Value) }).WriteRawJSBody(body)
		}()
		handler.ServeHTTP(buffered, r)
	})
}

type bufferedWriter struct {
	http.ResponseWriter
	body bytes.Buffer
}

func (w *bufferedWriter) Write(data []byte) (int, error) { return w.body.Write(data) }
