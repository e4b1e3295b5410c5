package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/manual"
	"headrace/server/internal/workspace"
)

type (
	manualQuery struct {
		Query string `query:"query" maxLength:"500" doc:"Keywords to search for."`
	}
	manualContents struct {
		Pages    []manual.Topic   `json:"pages"`
		Passages []manual.Passage `json:"passages" doc:"Those that match the query."`
	}
	manualRef struct {
		Page string `path:"page" doc:"Such as plugins."`
	}
)

func (s *server) manualRoutes() {
	route(s, withoutData(operation("searchManual", http.MethodGet, "/api/manual", "List the pages of the manual, and search it", mayView, hidden)),
		func(_ context.Context, _ workspace.Caller, in *manualQuery) (manualContents, error) {
			return manualContents{manual.Contents(), manual.Search(in.Query)}, nil
		})
	route(s, withoutData(operation("getManualPage", http.MethodGet, "/api/manual/{page}", "Get a page of the manual, as HTML", mayView, hidden)),
		func(_ context.Context, _ workspace.Caller, in *manualRef) (manual.Chapter, error) {
			chapter, found := manual.Page(in.Page)
			if !found {
				return chapter, refuse(http.StatusNotFound, "The manual has no page %q.", in.Page)
			}
			return chapter, nil
		})
}
