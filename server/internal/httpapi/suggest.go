package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

type suggestionRequests struct {
	Requests []copilot.SentRequest `json:"requests"`
}

func (s *server) suggestRoutes() {
	route(s, operation("rankJoinKeys", http.MethodPost, pipelinePath+"/join-keys", "Rank a join's keys by name, type and how many rows match; no model is asked", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.JoinKeysRequest]) (workspace.JoinKeys, error) {
			return s.Workspace.JoinKeys(ctx, caller, in.Pipeline, in.Body)
		})
	route(s, operation("suggest", http.MethodPost, pipelinePath+"/suggestions", "Suggest next steps, formulas or join keys, with the cheap model's help", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[copilot.SuggestionRequest]) (copilot.Suggestions, error) {
			return s.Copilot.Suggest(ctx, caller, in.Pipeline, in.Body)
		})
	route(s, operation("listSuggestionRequests", http.MethodGet, pipelinePath+"/suggestions/requests", "Get the last requests for suggestions as they were sent, the latest first", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (suggestionRequests, error) {
			sent, err := s.Copilot.SuggestionRequests(caller, in.Pipeline)
			return suggestionRequests{sent}, err
		})
}
