package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// SourceRef is the part of a request that says what is compared with what is deployed.
type SourceRef struct {
	Source workspace.Source `query:"source" enum:"drafts,fork" default:"drafts" doc:"Your drafts, or this fork against its parent."`
}

type (
	releasesRequest struct {
		ItemRef
		store.Paging
	}
	releaseRef struct {
		ItemRef
		Release int64 `path:"release" minimum:"0" doc:"Its number, or 0 for the latest."`
	}
	compareRequest struct {
		SourceRef
		store.Paging
	}
	reviewRequest struct {
		ItemRef
		SourceRef
	}
	deployedItems struct {
		Items []workspace.Release `json:"items" doc:"In the order asked for. A deleted item has no files."`
	}
	forkList struct {
		Forks []workspace.Fork `json:"forks"`
		Next  string           `json:"next,omitempty"`
	}
	newFork struct {
		Name string `json:"name"`
	}
	forkRef struct {
		Name string `path:"name"`
	}
)

func (s *server) deployRoutes() {
	route(s, operation("listReleases", http.MethodGet, itemPath+"/releases", "List an item's deployed versions, the latest first", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *releasesRequest) (workspace.ReleaseList, error) {
			return s.Workspace.Releases(caller, in.Item, in.Paging)
		})
	route(s, operation("getRelease", http.MethodGet, itemPath+"/releases/{release}", "Get a deployed version with its diff; saving its files restores it", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *releaseRef) (workspace.ReleaseDiff, error) {
			return s.Workspace.ReleaseDiff(caller, in.Item, in.Release)
		})
	route(s, operation("compare", http.MethodGet, "/api/compare", "List what waits to be deployed", mayEdit, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *compareRequest) (workspace.Comparison, error) {
			return s.Workspace.Compare(caller, in.Source, in.Paging)
		})
	route(s, operation("reviewItem", http.MethodGet, "/api/compare/{item}", "Show what deploying an item would change", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *reviewRequest) (workspace.Review, error) {
			return s.Workspace.Review(caller, in.Source, in.Item)
		})
	action(s, operation("resolveItem", http.MethodPost, "/api/compare/{item}/resolve", "Merge what was deployed into a stale draft, or into a fork", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *itemRequest[workspace.Resolution]) error {
			return s.Workspace.Resolve(caller, in.Item, in.Body)
		})
	route(s, operation("deploy", http.MethodPost, "/api/deploy", "Deploy drafts, or a fork's items to its parent: all or none", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *body[workspace.DeployRequest]) (deployedItems, error) {
			released, err := s.Workspace.Deploy(ctx, caller, in.Body)
			return deployedItems{released}, err
		})
	route(s, operation("exportItems", http.MethodGet, "/api/deployed", "List what is deployed, with its files", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (workspace.Export, error) {
			return s.Workspace.Export(caller, *in)
		})
	route(s, operation("putItems", http.MethodPost, "/api/deployed", "Deploy files with no draft in between: all or none", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *body[workspace.PutRequest]) (deployedItems, error) {
			released, err := s.Workspace.PutAll(ctx, caller, in.Body)
			return deployedItems{released}, err
		})

	route(s, operation("listForks", http.MethodGet, "/api/forks", "List the workspace's forks", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *store.OptionalPaging) (forkList, error) {
			list, err := s.Workspace.Forks(caller)
			list, next, pageErr := store.PageOf(list, *in, func(fork workspace.Fork) string { return fork.Name })
			return forkList{list, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("createFork", http.MethodPost, "/api/forks", "Fork the workspace", mayEdit, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *body[newFork]) (workspace.Fork, error) {
			return s.Workspace.CreateFork(caller, in.Body.Name)
		})
	action(s, operation("deleteFork", http.MethodDelete, "/api/forks/{name}", "Remove a fork and all that is in it, for good", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *forkRef) error {
			return s.Workspace.DeleteFork(caller, in.Name)
		})
}
