package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/resources"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

type (
	// NameSearch is the part of a request that narrows a list. huma reads only exported embedded types.
	NameSearch struct {
		store.Paging
		Search string `query:"search" maxLength:"200"`
	}
	resourcesRequest struct {
		NameSearch
		Types []string `query:"type" doc:"By default all."`
	}
	atPath struct {
		Path string `query:"path" required:"true"`
	}
	resourceTypes struct {
		Types []resources.ResourceType `json:"types"`
	}
)

// Variables and resources are items, so they are renamed and deleted like any other.
func (s *server) resourceRoutes() {
	route(s, operation("listResourceTypes", http.MethodGet, "/api/resource-types", "List the built-in types of resource, with their fields", mayView, showsStructure),
		func(context.Context, workspace.Caller, *struct{}) (resourceTypes, error) {
			return resourceTypes{resources.Types()}, nil
		})
	route(s, operation("listResources", http.MethodGet, "/api/resources", "List the resources, such as database connections", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *resourcesRequest) (resources.ResourceList, error) {
			return s.Resources.Resources(caller, in.Types, in.Search, in.Paging)
		})
	route(s, operation("getResource", http.MethodGet, "/api/resource", "Get a resource, with its references unresolved", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *atPath) (resources.Resource, error) {
			return s.Resources.Resource(caller, in.Path)
		})
	action(s, operation("setResource", http.MethodPut, "/api/resource", "Deploy a resource; credentials in it become secret variables", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *body[resources.Resource]) error {
			return s.Resources.SetResource(ctx, caller, in.Body)
		})
	route(s, operation("listVariables", http.MethodGet, "/api/variables", "List the variables, without their values", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *NameSearch) (resources.VariableList, error) {
			return s.Resources.Variables(caller, in.Search, in.Paging)
		})
	route(s, operation("getVariable", http.MethodGet, "/api/variable", "Get a variable, with its value unless it is a secret", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *atPath) (resources.Variable, error) {
			return s.Resources.Variable(caller, in.Path)
		})
	action(s, withoutData(operation("setVariable", http.MethodPut, "/api/variable", "Deploy a variable", mayEdit, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *body[resources.Variable]) error {
			return s.Resources.SetVariable(ctx, caller, in.Body)
		})
}
