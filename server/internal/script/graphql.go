package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const apiParam = "api"

var graphQLIgnored = pattern(`"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|#.*`)

// outlineGraphQL reads the variables of the first operation that has any. With its comments gone, GraphQL scans as TypeScript does.
func outlineGraphQL(code string) *outline {
	top, _ := scanTypeScript(graphQLIgnored().ReplaceAllStringFunc(code, func(text string) string {
		if text[0] == '#' || strings.HasPrefix(text, `"""`) {
			return " "
		}
		return text
	}), 0, 0)
	params := []param{{Name: apiParam, Schema: schema{Resource: GraphQL}}}
	if open := slices.IndexFunc(top, func(t token) bool { return t.text == "(" && strings.HasPrefix(t.inner.at(0), "$") }); open >= 0 {
		for rest := top[open].inner; len(rest) > 0; {
			length := 1 + slices.IndexFunc(append(slices.Clip(rest[1:]), token{text: "$"}), func(t token) bool { return t.text[0] == '$' })
			declaration, _, _ := rest[:length].cut(",", "@")
			declaration, value, hasDefault := declaration.cut("=")
			_, annotation, _ := declaration.cut(":")
			found := param{Name: rest[0].text[1:], Schema: graphQLSchema(annotation), HasDefault: hasDefault, Default: value.literal()}
			params, rest = append(params, found), rest[length:]
		}
	}
	return &outline{Entries: map[string][]param{Main: params}}
}

func graphQLSchema(t tokens) schema {
	s := schema{
		Type:     map[string]string{"String": "string", "ID": "string", "Int": "integer", "Float": "number", "Boolean": "boolean", "[": "array"}[t.at(0)],
		Nullable: t.at(1) != "!",
	}
	if s.Type == "array" {
		s.Items = new(graphQLSchema(t[0].inner))
	}
	return s
}

func graphQLRequest(ctx context.Context, job Job) (*http.Request, error) {
	var args map[string]json.RawMessage
	var api struct {
		URL     string            `json:"base_url"`
		Token   string            `json:"bearer_token"`
		Headers map[string]string `json:"custom_headers"`
	}
	if json.Unmarshal(job.Args, &args) != nil || json.Unmarshal(args[apiParam], &api) != nil || api.URL == "" {
		return nil, fmt.Errorf("the argument %s must be a graphql resource with a base_url, such as \"$res:f/folder/name\"", apiParam)
	}
	variables := map[string]json.RawMessage{}
	for _, each := range outlineGraphQL(job.Code).Entries[Main][1:] {
		if value, ok := args[each.Name]; ok && (string(value) != "null" || !each.HasDefault) {
			variables[each.Name] = value
		}
	}
	body, _ := json.Marshal(map[string]any{"query": job.Code, "variables": variables})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, api.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the resource's base_url is not an address")
	}
	request.Header.Set("Content-Type", "application/json")
	if api.Token != "" {
		request.Header.Set("Authorization", "Bearer "+api.Token)
	}
	for name, value := range api.Headers {
		request.Header.Set(name, value)
	}
	return request, nil
}

func queryGraphQL(ctx context.Context, job Job) (json.RawMessage, error) {
	request, err := graphQLRequest(ctx, job)
	if err != nil {
		return nil, err
	}
	// A redirect would carry the resource's headers to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // whose text has the whole address, and any key in it
		return nil, fmt.Errorf("reaching %s: %w", request.URL.Host, failed.Err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, largestResult+1))
	if err != nil {
		return nil, err
	} else if len(body) > largestResult {
		return nil, errResultTooLarge
	}
	var answer struct {
		Data   json.RawMessage
		Errors []struct {
			Message   string
			Locations []struct{ Line, Column int }
		}
	}
	_ = json.Unmarshal(body, &answer) // what is not an answer has neither
	if len(answer.Errors) > 0 {
		first := fault{Line: 1}
		for _, each := range answer.Errors {
			first.Message = strings.TrimPrefix(first.Message+"\n"+each.Message, "\n")
		}
		if places := answer.Errors[0].Locations; len(places) > 0 {
			first.Line, first.Column = places[0].Line, places[0].Column
		}
		return nil, first.failure("GraphQLError", "main.gql")
	}
	if answer.Data == nil || response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s answered %s, with no data: %s", request.URL.Host, response.Status, bytes.ToValidUTF8(body[:min(len(body), 500)], nil))
	}
	return answer.Data, nil
}
