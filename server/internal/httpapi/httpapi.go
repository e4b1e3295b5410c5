// Package httpapi serves the UI and the API. It checks who is asking and translates
// between HTTP and the services; the logic is theirs.
package httpapi

import (
	"io/fs"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/instance"
)

// contentPolicy lets the page load only what this server sends. The code editor needs inline styles.
const contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = newError
}

// Config holds what the API serves and whom it lets in.
type Config struct {
	*instance.Instance
	// UI holds index.html and assets/. It may be empty.
	UI     fs.FS
	Access Access
}

// server is what the routes share.
type server struct {
	Config
	api huma.API
}

// New returns the handler of all that the server answers.
func New(config Config) http.Handler {
	routes := http.NewServeMux()
	s := newServer(config, routes)
	s.offerToTools(routes)
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if _, admitted := s.admit(w, r, signedIn); admitted {
			writeError(w, refuse(http.StatusNotFound, "The API has no route %s %s.", r.Method, r.URL.Path))
		}
	})

	// The API's routes each say who may call them. What is listed here holds nobody's data.
	site := http.NewServeMux()
	site.Handle("/api/", s.observed(routes))
	site.Handle(metricsPath, routes)
	site.Handle("POST "+mcpPath, s.observed(routes))
	site.HandleFunc(mcpPath, noMCPSession)
	site.HandleFunc("GET /api/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, s.api.OpenAPI())
	})
	site.HandleFunc("GET "+signInPath, s.followLink)
	site.HandleFunc("GET "+appFramePath, serveAppFrame)
	site.HandleFunc("GET "+appAddressPath, followAppAddress)
	site.Handle("/", uiHandler(config.UI))

	// A health check comes by whatever name its orchestrator uses.
	root := http.NewServeMux()
	root.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	root.Handle("/", s.requireKnownHost(site))
	return withSafeHeaders(underSubPath(s.PublicURL, root))
}

func newServer(config Config, routes *http.ServeMux) *server {
	settings := huma.DefaultConfig("Headrace", "1")
	settings.OpenAPIPath, settings.DocsPath, settings.SchemasPath, settings.CreateHooks = "", "", "", nil
	settings.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token": {Type: "http", Scheme: "bearer", Description: "An API token, or the value of HEADRACE_TOKEN. A browser uses the cookie that signing in sets. The header Headrace-Workspace, or the query `workspace`, chooses the workspace."},
	}
	settings.Security = []map[string][]string{{"token": {}}}
	s := &server{Config: config, api: humago.New(routes, settings)}
	s.api.UseMiddleware(nameOperation, onlyNamedRoute, s.guard, s.onlyPipelines)
	s.signInRoutes()
	s.providerRoutes()
	s.accountRoutes()
	s.memberRoutes()
	s.grantRoutes()
	s.userRoutes()
	s.workspaceRoutes()
	s.itemRoutes()
	s.deployRoutes()
	s.pipelineRoutes()
	s.pipelineRunRoutes()
	s.runRoutes()
	s.codeRoutes()
	s.triggerRoutes()
	s.appRoutes()
	s.clientRoutes()
	s.dataRoutes()
	s.reviewRoutes()
	s.movingRoutes()
	s.templateRoutes()
	s.fileRoutes()
	s.swapRoutes()
	s.chatRoutes()
	s.pluginRoutes()
	s.manualRoutes()
	s.evalRoutes()
	s.modelRoutes()
	s.deviceRoutes()
	s.suggestRoutes()
	s.hubRoutes()
	s.assistRoutes()
	s.resourceRoutes()
	s.connectionRoutes()
	s.mcpRoutes()
	s.operateRoutes()
	s.langRoutes()
	s.eventRoutes()
	return s
}

func withSafeHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
