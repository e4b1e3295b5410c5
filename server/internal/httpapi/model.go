package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

const (
	modelPath  = "/api/model"
	devicePath = modelPath + "/on-device"
)

type (
	providerRef struct {
		Provider string `path:"provider"`
	}
	downloadRef struct {
		Name string `path:"name"`
	}
	modelNames struct {
		Names []string `json:"names"`
	}
)

func (s *server) modelRoutes() {
	route(s, withoutData(operation("getModel", http.MethodGet, modelPath, "Get the model settings, without their secrets", mayView, hidden)),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return s.Copilot.Model(caller)
		})
	route(s, operation("setModel", http.MethodPut, modelPath, "Set up a provider, and add or choose one of its models", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.ModelSettings, error) {
			return s.Copilot.SetModel(caller, in.Body)
		})
	route(s, operation("resetModel", http.MethodDelete, modelPath, "Forget all saved models and their secrets", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return s.Copilot.ResetModel(caller)
		})
	route(s, operation("testModel", http.MethodPost, modelPath+"/test", "Try model settings without saving them", mayAdminister, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.Connection, error) {
			return s.Copilot.TestModel(ctx, caller, in.Body)
		})
	route(s, operation("chooseModel", http.MethodPatch, modelPath, "Choose the default or the small model, or set a model's effort and window", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.ModelPatch]) (copilot.ModelSettings, error) {
			return s.Copilot.ChooseModel(caller, in.Body)
		})
	route(s, operation("listModels", http.MethodPost, modelPath+"/list", "Ask a provider for its models, with settings that are not saved; the model may be empty", mayAdminister, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (modelNames, error) {
			names, err := s.Copilot.ListModels(ctx, caller, in.Body)
			return modelNames{names}, err
		})
	route(s, operation("fillGap", http.MethodPost, modelPath+"/fill", "Ask a model for the text between two others; only they are sent", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.Gap]) (copilot.Filling, error) {
			return s.Copilot.Fill(ctx, caller, in.Body)
		})
	route(s, operation("forgetProvider", http.MethodDelete, modelPath+"/providers/{provider}", "Forget a provider's settings, secrets and models", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *providerRef) (copilot.ModelSettings, error) {
			return s.Copilot.ForgetProvider(caller, in.Provider)
		})
}

func (s *server) deviceRoutes() {
	route(s, operation("getOnDevice", http.MethodGet, devicePath, "Get the state of on-device AI; later states come by events", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.OnDevice, error) {
			return s.Copilot.OnDevice(caller)
		})
	route(s, operation("installOnDevice", http.MethodPost, devicePath+"/installation", "Begin to fetch and start an on-device model, which then becomes the default", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.InstallOrder]) (copilot.OnDevice, error) {
			return s.Copilot.Install(caller, in.Body)
		})
	route(s, operation("stopInstallation", http.MethodDelete, devicePath+"/installation", "Stop fetching, and keep what has arrived", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.OnDevice, error) {
			return s.Copilot.StopInstall(caller)
		})
	route(s, operation("stopOnDevice", http.MethodPost, devicePath+"/stop", "Free the on-device model's memory until the next request", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.OnDevice, error) {
			return s.Copilot.StopDevice(caller)
		})
	route(s, operation("removeDownload", http.MethodDelete, devicePath+"/models/{name}", "Delete a downloaded model", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *downloadRef) (copilot.OnDevice, error) {
			return s.Copilot.RemoveDownload(caller, in.Name)
		})
}
