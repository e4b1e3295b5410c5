package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/workspace"
	"headrace/shared/lang"
)

// langRoutes serves what the browser's WASM module serves, at the same paths.
func (s *server) langRoutes() {
	for _, call := range lang.Routes() {
		op := withoutData(operation(call.Name, http.MethodPost, lang.Prefix+call.Name, call.Summary, mayView, hidden))
		op.RequestBody = &huma.RequestBody{Required: true, Content: s.jsonOf(call.Request)}
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: s.jsonOf(call.Response)}}
		route(s, op, func(_ context.Context, _ workspace.Caller, in *body[json.RawMessage]) (any, error) {
			response, err := call.Answer(bytes.NewReader(in.Body))
			if err != nil {
				return nil, workspace.Refuse(workspace.Invalid, "%s", err)
			}
			return response, nil
		})
	}
}

func (s *server) jsonOf(t reflect.Type) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: s.api.OpenAPI().Components.Schemas.Schema(t, true, "")}}
}
