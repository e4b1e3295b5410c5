package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/workspace"
)

type assistRef struct {
	Assist string `path:"assist" pattern:"^[a-z_-]{1,40}$"`
}

func (s *server) assistRoutes() {
	route(s, operation("listAssistRequests", http.MethodGet, "/api/assists/{assist}/requests", "Get your last requests of an assist as they were sent, the latest first", mayRun, hidden),
		func(_ context.Context, caller workspace.Caller, in *assistRef) (suggestionRequests, error) {
			sent, err := s.Copilot.AssistRequests(caller, in.Assist)
			return suggestionRequests{sent}, err
		})
}
