package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const itemPath = "/api/items/{item}"

// ItemRef is the part of a request that names an item of any kind.
type ItemRef struct {
	Item string `path:"item" doc:"The item's id."`
}

// itemRequest is a request with a body about one item.
type itemRequest[T any] struct {
	ItemRef
	Body T
}

type (
	newItem struct {
		Kind  workspace.Kind `json:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
		Path  string         `json:"path,omitempty" doc:"A free name is picked if this is left out, or ends in a slash."`
		Files change.Files   `json:"files,omitempty"`
	}
	foldersRequest struct {
		store.OptionalPaging
		Folder string           `query:"folder" maxLength:"200" doc:"By default the top."`
		Kinds  []workspace.Kind `query:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
	}
	subfolderList struct {
		Folders []string `json:"folders"`
		Next    string   `json:"next,omitempty"`
	}
	itemVersionsRequest struct {
		ItemRef
		Before int64 `query:"before" minimum:"0" doc:"Lists the versions before this one; by default the latest."`
	}
	itemVersionRef struct {
		ItemRef
		Version int64 `path:"version" minimum:"1"`
	}
	restoration struct {
		Path string `json:"path,omitempty" doc:"By default where it was."`
	}
)

// A route that answers with an item's files is not for models, since the item may be a variable.
func (s *server) itemRoutes() {
	route(s, operation("listItems", http.MethodGet, "/api/items", "List or search the items of every kind", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *workspace.Query) (workspace.Listing, error) {
			return s.Workspace.Search(caller, *in)
		})
	route(s, operation("listItemFolders", http.MethodGet, "/api/item-folders", "List the folders right inside a folder", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *foldersRequest) (subfolderList, error) {
			folders, err := s.Workspace.Folders(caller, in.Folder, in.Kinds)
			folders, next, pageErr := store.PageOf(folders, in.OptionalPaging, func(name string) string { return name })
			return subfolderList{folders, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("createItem", http.MethodPost, "/api/items", "Create an item, as a draft", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *body[newItem]) (workspace.Item, error) {
			return s.Workspace.Create(caller, in.Body.Kind, in.Body.Path, in.Body.Files)
		})
	route(s, operation("getItem", http.MethodGet, itemPath, "Get your draft of an item, or else what is deployed", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (workspace.Item, error) {
			return s.Workspace.Get(caller, in.Item)
		})
	route(s, operation("saveItem", http.MethodPut, itemPath, "Edit your draft of an item, merging if it has changed since the base", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *itemRequest[workspace.Save]) (workspace.Item, error) {
			// An edit that has arrived is saved even if its tab has closed.
			return s.Workspace.Save(context.WithoutCancel(ctx), caller, in.Item, in.Body)
		})
	route(s, operation("renameItem", http.MethodPatch, itemPath, "Rename or move an item", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *itemRequest[newName]) (workspace.Summary, error) {
			return s.Workspace.Rename(caller, in.Item, in.Body.Path)
		})
	action(s, operation("deleteItem", http.MethodDelete, itemPath, "Move an item to the trash", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) error {
			return s.Workspace.Delete(caller, in.Item)
		})
	route(s, operation("undoItem", http.MethodPost, itemPath+"/undo", "Undo your latest change", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (workspace.Item, error) {
			return s.Workspace.Undo(caller, in.Item)
		})
	route(s, operation("redoItem", http.MethodPost, itemPath+"/redo", "Redo the change that you last undid", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (workspace.Item, error) {
			return s.Workspace.Redo(caller, in.Item)
		})
	route(s, operation("discardDraft", http.MethodDelete, itemPath+"/draft", "Go back from your draft to what is deployed", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (workspace.Item, error) {
			return s.Workspace.Discard(caller, in.Item)
		})
	route(s, operation("listItemVersions", http.MethodGet, itemPath+"/versions", "List your saved versions of an item and the deployed ones", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *itemVersionsRequest) (workspace.History, error) {
			return s.Workspace.Versions(caller, in.Item, in.Before)
		})
	route(s, operation("getItemVersion", http.MethodGet, itemPath+"/versions/{version}", "Get a saved version; saving its files restores it", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *itemVersionRef) (workspace.Version, error) {
			return s.Workspace.Version(caller, in.Item, in.Version)
		})

	route(s, operation("listTrash", http.MethodGet, "/api/trash", "List the deleted items, the latest first", mayEdit, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (workspace.Trash, error) {
			return s.Workspace.Trash(caller, *in)
		})
	route(s, operation("restoreItem", http.MethodPost, "/api/trash/{item}/restore", "Take an item out of the trash", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *itemRequest[restoration]) (workspace.Summary, error) {
			return s.Workspace.Restore(caller, in.Item, in.Body.Path)
		})
	action(s, operation("purgeItem", http.MethodDelete, "/api/trash/{item}", "Remove an item for good, with its history, runs and chats", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) error {
			return s.Workspace.Purge(caller, in.Item)
		})
}
