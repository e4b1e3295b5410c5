package httpapi

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/workspace"
)

// innerCall marks a request that a tool makes within this process, and so has no credentials.
type innerCall struct {
	caller workspace.Caller
	route  string
}

type innerCallKey struct{}

// offerToTools lets tools use the routes, each as its own caller.
func (s *server) offerToTools(routes http.Handler) {
	s.Plugins.SetAPI(
		func() ([]byte, error) { return json.Marshal(s.api.OpenAPI()) },
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, route string) {
			routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), innerCallKey{}, innerCall{caller, route})))
		})
}

// onlyNamedRoute stops a tool's parameter from spelling the path of another route, whose exposure was not checked.
func onlyNamedRoute(exchange huma.Context, next func(huma.Context)) {
	if inner, ok := exchange.Context().Value(innerCallKey{}).(innerCall); ok && inner.route != exchange.Operation().OperationID {
		exchange.SetStatus(http.StatusNotFound)
		return
	}
	next(exchange)
}
