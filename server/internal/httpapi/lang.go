package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/workspace"
	"headrace/shared/lang"
)

// langRoutes serves what the browser's WASM module serves, at the same paths.
func (s *server) langRoutes() {
	route(s, operation("check", http.MethodPost, lang.Prefix+"check", "Check a pipeline"),
		func(_ context.Context, _ workspace.Caller, in *body[lang.CheckRequest]) (lang.CheckResponse, error) {
			return lang.Check(in.Body), nil
		})
	route(s, operation("diff", http.MethodPost, lang.Prefix+"diff", "Compare two versions of a pipeline"),
		func(_ context.Context, _ workspace.Caller, in *body[lang.DiffRequest]) (lang.DiffResponse, error) {
			return lang.Diff(in.Body), nil
		})
	route(s, operation("edit", http.MethodPost, lang.Prefix+"edit", "Make a structured edit to a pipeline's files, without saving it"),
		func(_ context.Context, _ workspace.Caller, in *body[lang.EditRequest]) (lang.EditResponse, error) {
			response, err := lang.Edit(in.Body)
			if err != nil {
				return response, workspace.Refuse(workspace.Invalid, "%s", err)
			}
			return response, nil
		})
}
