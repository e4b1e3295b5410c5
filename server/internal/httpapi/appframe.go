package httpapi

import (
	_ "embed" // for appFrame
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	appFramePath   = "/app-frame"
	appAddressPath = "/a/{workspace}/{name...}"
)

// framePolicy gives an app an opaque origin, however its frame is opened, and lets it fetch nothing:
// the page around it hands it its code, and relays its calls.
const framePolicy = "sandbox allow-scripts allow-forms allow-modals allow-downloads; default-src 'none'; " +
	"script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; media-src data: blob:; " +
	"form-action 'none'; base-uri 'none'; frame-ancestors 'self'"

//go:embed appframe.html
var appFrame string

// serveAppFrame sends the same empty document for every app.
func serveAppFrame(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Security-Policy", framePolicy)
	// The policy above does not cover WebRTC or hints such as preconnect. An empty list does, where a browser knows the header.
	w.Header().Set("Connection-Allowlist", "()")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, appFrame) // fails only if the client has gone
}

// followAppAddress leads to the UI, by a relative address that holds under a sub-path. It tells nothing of which apps there are.
func followAppAddress(w http.ResponseWriter, r *http.Request) {
	top := strings.Repeat("../", strings.Count(r.URL.EscapedPath(), "/")-1)
	name := url.PathEscape(strings.TrimSuffix(r.PathValue("name"), "/"))
	browser{w: w}.redirect(top + "?workspace=" + url.QueryEscape(r.PathValue("workspace")) + "#/app/" + name)
}
