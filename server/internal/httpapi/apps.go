package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/apphost"
	"headrace/server/internal/apps"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	appPath       = "/api/apps/{item}"
	publicAppPath = "/api/public/{workspace}/apps/{item}"
	// maxStrangerBytes bounds a call of a public app.
	maxStrangerBytes = 256 << 10
)

// PublicAppRef is the part of a request that names an app which takes no login.
type PublicAppRef struct {
	Workspace string `path:"workspace" maxLength:"200"`
	Item      string `path:"item" maxLength:"300" doc:"The app's id or, to open it, its custom path."`
}

type (
	appTrial struct {
		apphost.AppCall
		Files change.Files `json:"files" doc:"The backend folder as it is on screen."`
	}
	appJobRequest struct {
		ItemRef
		apphost.JobRequest
	}
	publicCall struct {
		PublicAppRef
		Body apphost.AppCall
	}
	publicJobRequest struct {
		PublicAppRef
		apphost.JobRequest
	}
)

func (s *server) appRoutes() {
	route(s, withoutData(operation("buildApp", http.MethodPost, "/api/apps/build", "Bundle an app's files for a preview", mayEdit, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *body[codeFiles]) (apphost.AppPreview, error) {
			return s.Apps.Build(ctx, caller, in.Body.Files)
		})
	route(s, withoutData(operation("checkAppBackend", http.MethodPost, "/api/apps/backend", "Check an app's runnables, and get its typed client", mayEdit, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *body[codeFiles]) (apps.Inspection, error) {
			return s.Apps.CheckBackend(ctx, caller, in.Body.Files)
		})
	route(s, withoutData(operation("settleAppSettings", http.MethodPost, "/api/apps/settings", "Read or rewrite the text of an app's settings", mayEdit, hidden)),
		func(_ context.Context, _ workspace.Caller, in *body[apphost.AppSettingsText]) (apphost.AppSettingsText, error) {
			return in.Body.Settled()
		})
	route(s, operation("tryAppRunnable", http.MethodPost, appPath+"/trials", "Start a runnable of an app that is being edited", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *itemRequest[appTrial]) (apphost.AppStarted, error) {
			return s.Apps.Try(ctx, caller, in.Item, in.Body.Files, in.Body.AppCall)
		})

	route(s, operation("openApp", http.MethodGet, appPath, "Get a deployed app's page, by its id or custom path", mayRun, hidden),
		func(ctx context.Context, caller workspace.Caller, in *ItemRef) (apphost.AppPage, error) {
			return s.Apps.Page(ctx, apphost.Member(caller), in.Item)
		})
	route(s, operation("callApp", http.MethodPost, appPath+"/jobs", "Start one of a deployed app's runnables", mayRun, hidden),
		func(ctx context.Context, caller workspace.Caller, in *itemRequest[apphost.AppCall]) (apphost.AppStarted, error) {
			return s.Apps.Start(ctx, apphost.Member(caller), in.Item, in.Body)
		})
	route(s, operation("getAppJob", http.MethodGet, appPath+"/jobs/{job}", "Get a job that you started through an app", mayView, hidden),
		func(ctx context.Context, caller workspace.Caller, in *appJobRequest) (apphost.AppJob, error) {
			return s.appJob(ctx, apphost.Member(caller), in.Item, in.JobRequest)
		})

	browserRoute(s, operation("openPublicApp", http.MethodGet, publicAppPath, "Get a public app's page", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *PublicAppRef) (apphost.AppPage, error) {
			return s.Apps.Page(ctx, apphost.Stranger(in.Workspace, b.address()), in.Item)
		})
	call := operation("callPublicApp", http.MethodPost, publicAppPath+"/jobs", "Start one of a public app's runnables", public, hidden)
	call.MaxBodyBytes = maxStrangerBytes
	browserRoute(s, call, func(ctx context.Context, b browser, _ workspace.Caller, in *publicCall) (apphost.AppStarted, error) {
		return s.Apps.Start(ctx, apphost.Stranger(in.Workspace, b.address()), in.Item, in.Body)
	})
	browserRoute(s, operation("getPublicAppJob", http.MethodGet, publicAppPath+"/jobs/{job}", "Get a job that you started through a public app", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *publicJobRequest) (apphost.AppJob, error) {
			return s.appJob(ctx, apphost.Stranger(in.Workspace, b.address()), in.Item, in.JobRequest)
		})
}

func (s *server) appJob(ctx context.Context, visitor apphost.Visitor, app string, request apphost.JobRequest) (apphost.AppJob, error) {
	ctx, stop := context.WithTimeout(ctx, longPoll)
	defer stop()
	return s.Apps.Job(ctx, visitor, app, request)
}
