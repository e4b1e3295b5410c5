package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/copilot"
	"headrace/server/internal/store"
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
	s.modelScopeRoutes(copilot.ServerScope, "Server", "/api/server/model", " (the server's fallback)", superadminOnly)
	s.modelScopeRoutes(copilot.WorkspaceScope, "", modelPath, "", mayAdminister)
	s.modelScopeRoutes(copilot.PersonalScope, "My", "/api/my/model", " (the caller's own)", mayView)
	route(s, operation("fillGap", http.MethodPost, modelPath+"/fill", "Ask a model for the text between two others; only they are sent", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.Gap]) (copilot.Filling, error) {
			return s.Copilot.Fill(ctx, caller, in.Body)
		})
	route(s, operation("listModelUsage", http.MethodGet, modelPath+"/usage", "List the tokens spent, by day, user and model", mayAdminister, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (copilot.UsageList, error) {
			return s.Copilot.Usage(caller, *in)
		})
}

// modelScopeRoutes adds the same routes for each scope, since each takes another permission.
func (s *server) modelScopeRoutes(scope copilot.Scope, whose, path, note string, needs workspace.Permission) {
	op := func(verb, noun, method, rest, summary string) huma.Operation {
		if scope == copilot.PersonalScope && method != http.MethodGet {
			return operation(verb+whose+noun, method, path+rest, summary+note, ownAccount, hidden)
		}
		return withoutData(operation(verb+whose+noun, method, path+rest, summary+note, needs, hidden))
	}
	of := func(caller workspace.Caller) copilot.Settings { return s.Copilot.Settings(caller, scope) }
	route(s, op("get", "Model", http.MethodGet, "", "Get the model settings, without their secrets"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return of(caller).View()
		})
	route(s, op("set", "Model", http.MethodPut, "", "Set up a provider, and add or choose one of its models"),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.ModelSettings, error) {
			return of(caller).Set(in.Body)
		})
	route(s, op("reset", "Model", http.MethodDelete, "", "Forget all saved models and their secrets"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.ModelSettings, error) {
			return of(caller).Reset()
		})
	route(s, op("test", "Model", http.MethodPost, "/test", "Try model settings without saving them"),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (copilot.Connection, error) {
			return of(caller).Test(ctx, in.Body)
		})
	route(s, op("choose", "Model", http.MethodPatch, "", "Choose the default or the small model, or set a model's effort and window"),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.ModelPatch]) (copilot.ModelSettings, error) {
			return of(caller).Choose(in.Body)
		})
	route(s, op("list", "Models", http.MethodPost, "/list", "Ask a provider for its models, with settings that are not saved; the model may be empty"),
		func(ctx context.Context, caller workspace.Caller, in *body[copilot.ModelUpdate]) (modelNames, error) {
			names, err := of(caller).List(ctx, in.Body)
			return modelNames{names}, err
		})
	route(s, op("forget", "Provider", http.MethodDelete, "/providers/{provider}", "Forget a provider's settings, secrets and models"),
		func(_ context.Context, caller workspace.Caller, in *providerRef) (copilot.ModelSettings, error) {
			return of(caller).Forget(in.Provider)
		})
	if scope == copilot.PersonalScope {
		return
	}
	route(s, op("get", "ModelPolicy", http.MethodGet, "/policy", "Get the custom instructions, the daily budget and whether members may use their own keys"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.Policies, error) {
			return of(caller).Policy()
		})
	route(s, op("set", "ModelPolicy", http.MethodPut, "/policy", "Set the custom instructions, the daily budget and whether members may use their own keys"),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.Policy]) (copilot.Policies, error) {
			return of(caller).SetPolicy(in.Body)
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
