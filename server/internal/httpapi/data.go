package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/workspace"
)

const jsonLines = "application/x-ndjson"

func (s *server) dataRoutes() {
	counts := operation("countRows", http.MethodPost, pipelinePath+"/counts", "Count the rows of every step, writing nothing")
	line := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[workspace.RowCount](), true, "")
	counts.Responses = map[string]*huma.Response{"200": {
		Description: "One line for each output of a step, as soon as it is known. Closing the connection stops the counting.",
		Content:     map[string]*huma.MediaType{jsonLines: {Schema: line}},
	}}
	stream(s, counts, s.countRows)
}

func (s *server) countRows(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *pipelineRequest[workspace.Subject]) error {
	w.Header().Set("Content-Type", jsonLines)
	started := false
	err := s.Workspace.CountRows(r.Context(), caller, in.Pipeline, in.Body, func(count workspace.RowCount) {
		started = true
		// A client that has gone ends the request's context, and so the counting.
		_ = json.NewEncoder(w).Encode(count)
		_ = http.NewResponseController(w).Flush()
	})
	if started {
		return nil
	}
	return err
}
