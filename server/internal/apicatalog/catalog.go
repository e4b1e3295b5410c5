// Package apicatalog lets tools find and call the routes of an OpenAPI document, as far as
// each route's x-exposure and x-permission allow.
package apicatalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"headrace/plugins/sdk"
	"headrace/server/internal/keywords"
)

const maxFound = 8

// The exposures that may be called.
const structure, data = "structure", "data"

// redirections are for the exposures that are listed but not called. Any other is hidden.
var redirections = map[string]string{
	"authoring": "Items are not written through the API here. Change a draft with the edit tool or the write tool, which the user can review and undo; if you lack them, tell the user what to change.",
	"deleting":  "Nothing is deleted through the API here. Use delete_workspace_item or, for a step, the edit tool; if you lack them, tell the user what to delete.",
}

// Catalog is safe for concurrent use.
type Catalog struct {
	routes  map[string]*route
	index   keywords.Index[*route]
	schemas map[string]any
}

type route struct {
	ID          string      `json:"operationId"`
	Summary     string      `json:"summary"`
	Permission  string      `json:"x-permission"`
	Exposure    string      `json:"x-exposure"`
	Parameters  []parameter `json:"parameters"`
	RequestBody struct {
		Content map[string]struct{ Schema any }
	} `json:"requestBody"`

	method, path string
}

type parameter struct {
	Name     string `json:"name"`
	In       string `json:"in"`
	Required bool   `json:"required,omitempty"`
	Explode  bool   `json:"explode,omitempty"`
	Schema   any    `json:"schema"`
}

func (r *route) callable() bool { return r.Exposure == structure || r.Exposure == data }

func (r *route) category() string { return strings.Split(strings.TrimPrefix(r.path, "/api/"), "/")[0] }

// Parse reads a document.
func Parse(document []byte) (*Catalog, error) {
	var parsed struct {
		Paths      map[string]map[string]*route
		Components struct{ Schemas map[string]any }
	}
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, fmt.Errorf("reading the API's document: %w", err)
	}
	c := &Catalog{routes: map[string]*route{}, schemas: parsed.Components.Schemas}
	for path, methods := range parsed.Paths {
		for method, r := range methods {
			r.method, r.path, c.routes[r.ID] = strings.ToUpper(method), path, r
			r.Parameters = slices.DeleteFunc(r.Parameters, func(p parameter) bool { return p.In != "path" && p.In != "query" })
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.routes)) {
		if r := c.routes[id]; r.callable() || redirections[r.Exposure] != "" {
			c.index.Add(r, r.ID, r.Summary+" "+r.path)
		}
	}
	return c, nil
}

// Client is the catalog as one user may use it.
type Client struct {
	*Catalog
	// Need refuses a permission that the user lacks.
	Need func(permission string) error
	// Serve answers a request as the user, if it reaches the route of that name.
	Serve func(w http.ResponseWriter, r *http.Request, route string)
}

// Search leaves out the routes that the user may not call.
func (c Client) Search(query string) sdk.Endpoints {
	found := sdk.Endpoints{Endpoints: []sdk.Endpoint{}}
	for _, r := range c.index.Search(query) {
		if len(found.Endpoints) < maxFound && c.Need(r.Permission) == nil {
			found.Endpoints = append(found.Endpoints, c.endpoint(r))
		}
	}
	for _, r := range c.routes {
		if r.callable() && c.Need(r.Permission) == nil {
			found.Categories = append(found.Categories, r.category())
		}
	}
	slices.Sort(found.Categories)
	found.Categories = slices.Compact(found.Categories)
	return found
}

func (c *Catalog) endpoint(r *route) sdk.Endpoint {
	endpoint := sdk.Endpoint{Name: r.ID, Method: r.method, Summary: r.Summary, Data: r.Exposure == data, Refusal: redirections[r.Exposure]}
	if !r.callable() {
		return endpoint
	}
	starred := map[bool]string{true: "*"}
	for _, p := range r.Parameters {
		endpoint.Parameters = append(endpoint.Parameters, p.Name+starred[p.Required])
	}
	body := c.body(r)
	fields, _ := body["properties"].(map[string]any)
	required, _ := body["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		endpoint.Body = append(endpoint.Body, name+starred[slices.Contains(required, any(name))])
	}
	return endpoint
}

func (c Client) route(name string) (*route, error) {
	switch r := c.routes[name]; {
	case r == nil:
		return nil, fmt.Errorf("there is no endpoint %q; search for one", name)
	case !r.callable():
		return nil, fmt.Errorf("%s cannot be called. %s", name,
			cmp.Or(redirections[r.Exposure], "Variables' values, credentials, settings and chats are never given to a tool."))
	default:
		return r, c.Need(r.Permission)
	}
}

// Describe returns the schemas of a route's parameters and body.
func (c Client) Describe(name string) (json.RawMessage, error) {
	r, err := c.route(name)
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Method     string         `json:"method"`
		Parameters []parameter    `json:"parameters,omitempty"`
		Body       map[string]any `json:"body,omitempty"`
	}{r.method, r.Parameters, c.body(r)})
}

func (c *Catalog) body(r *route) map[string]any {
	const deepestReference = 3
	schema, _ := c.inline(r.RequestBody.Content["application/json"].Schema, deepestReference).(map[string]any)
	fields, _ := schema["properties"].(map[string]any)
	delete(fields, codeField)
	return schema
}

// inline writes out references, so many deep.
func (c *Catalog) inline(schema any, depth int) any {
	object, isObject := schema.(map[string]any)
	if !isObject {
		return schema
	}
	if reference, ok := object["$ref"].(string); ok {
		if depth == 0 {
			return map[string]any{"type": "object"}
		}
		return c.inline(c.schemas[strings.TrimPrefix(reference, "#/components/schemas/")], depth-1)
	}
	written := map[string]any{}
	for key, value := range object {
		written[key] = c.inline(value, depth)
	}
	return written
}
