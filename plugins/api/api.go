// Package api is the plugin that finds and calls the routes of Headrace's API.
// Which routes a model may call, and which answers are data, is decided by the host.
package api

import (
	"encoding/json"
	"fmt"

	"headrace/plugins/sdk"
)

// Plugin has search_api_endpoints, call_api_get and call_api_endpoint.
func Plugin() sdk.Plugin {
	reads, writes := sdk.Grants{API: sdk.APIRead}, sdk.Grants{API: sdk.APIWrite}
	return sdk.Plugin{Name: "api", Version: "1", Description: "Uses Headrace's API with the rights of whoever is chatting.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{
			Name: "search_api_endpoints", Grants: reads,
			Description: "Finds endpoints of the workspace's API by keyword: for runs, results, logs, items, schedules, resources, files and more.",
		}, search),
		sdk.NewTool(sdk.ToolSpec{
			Name: "call_api_get", Grants: reads, Description: "Calls a GET endpoint of the API that search_api_endpoints has found.",
		}, func(in reading) (json.RawMessage, error) { return call(writing{reading: in}) }),
		sdk.NewTool(sdk.ToolSpec{
			Name: "call_api_endpoint", Grants: writes, Mutates: true,
			Description: "Calls an endpoint of the API that changes something, such as one that starts or cancels a run. The user confirms each call.",
		}, call),
	}}
}

type found struct {
	Endpoints  []sdk.Endpoint `json:"endpoints,omitempty"`
	Categories []string       `json:"categories,omitempty"`
	Advice     string         `json:"advice"`
}

func search(query sdk.Query) (found, error) {
	catalog, err := sdk.SearchAPI.Call(query)
	if len(catalog.Endpoints) == 0 {
		return found{Categories: catalog.Categories, Advice: "Nothing matches. Search for one of these categories."}, err
	}
	return found{
		Endpoints: catalog.Endpoints,
		Advice:    "Call a GET by name with call_api_get, and any other with call_api_endpoint. A * marks what is required. You see data only if the user agrees.",
	}, err
}

type reading struct {
	Name       string                     `json:"name" doc:"The endpoint's name."`
	Parameters map[string]json.RawMessage `json:"parameters,omitempty" doc:"Those of its path and query, by name."`
}

type writing struct {
	reading
	Body map[string]json.RawMessage `json:"body,omitzero"`
}

// call gives the endpoint's whole schema with a failure, so that the next try can be right.
func call(in writing) (json.RawMessage, error) {
	request := sdk.APIRequest{Name: in.Name, Parameters: in.Parameters}
	if in.Body != nil {
		request.Body, _ = json.Marshal(in.Body) // it has just been decoded
	}
	response, err := sdk.CallAPI.Call(request)
	switch {
	case err != nil:
	case response.Status >= 300:
		err = fmt.Errorf("%s answered %d: %s", in.Name, response.Status, response.Body)
	case response.Body == nil:
		return json.Marshal(response)
	default:
		return response.Body, nil
	}
	if schema, unknown := sdk.DescribeAPI.Call(sdk.Named{Name: in.Name}); unknown == nil {
		return nil, fmt.Errorf("%w\nIts schema: %s", err, schema)
	}
	return nil, err
}
