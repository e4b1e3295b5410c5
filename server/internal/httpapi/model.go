package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

const modelPath = "/api/model"

func (s *server) modelRoutes() {
	route(s, operation("getModel", http.MethodGet, modelPath, "Get the model settings, without the key"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return s.Copilot.Model(caller)
		})
	route(s, operation("setModel", http.MethodPut, modelPath, "Choose the model"),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.ModelSettings, error) {
			return s.Copilot.SetModel(caller, in.Body)
		})
	route(s, operation("resetModel", http.MethodDelete, modelPath, "Forget the saved model and its key"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return s.Copilot.ResetModel(caller)
		})
	route(s, operation("testModel", http.MethodPost, modelPath+"/test", "Try model settings without saving them"),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.Connection, error) {
			return s.Copilot.TestModel(ctx, caller, in.Body)
		})
}
