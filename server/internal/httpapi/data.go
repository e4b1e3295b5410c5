package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/workspace"
)

const jsonLines = "application/x-ndjson"

func (s *server) dataRoutes() {
	counts := operation("countRows", http.MethodPost, pipelinePath+"/counts", "Count the rows of every step, writing nothing", mayEdit, showsData)
	line := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[workspace.RowCount](), true, "")
	counts.Responses = map[string]*huma.Response{"200": {
		Description: "One line for each output of a step, as soon as it is known. Closing the connection stops the counting.",
		Content:     map[string]*huma.MediaType{jsonLines: {Schema: line}},
	}}
	stream(s, counts, s.countRows)
	route(s, operation("profileColumns", http.MethodPost, pipelinePath+"/profiles", "Sum up columns of one step", mayEdit, showsData),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.ProfileRequest]) (workspace.Profiles, error) {
			return s.Workspace.Profiles(ctx, caller, in.Pipeline, in.Body)
		})
	route(s, operation("chart", http.MethodPost, pipelinePath+"/chart", "Compute a chart of one step", mayEdit, showsData),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.ChartRequest]) (workspace.ChartAnswer, error) {
			return s.Workspace.Chart(ctx, caller, in.Pipeline, in.Body)
		})
	stream(s, download(operation("downloadChart", http.MethodPost, pipelinePath+"/chart/download", "Download a chart's points as CSV", mayEdit, hidden)),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *pipelineRequest[workspace.ChartRequest]) error {
			file := &attachment{w: w, name: "chart.csv"}
			return file.end(s.Workspace.ExportChart(r.Context(), caller, in.Pipeline, in.Body, file))
		})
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
