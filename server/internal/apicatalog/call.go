package apicatalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"headrace/plugins/sdk"
)

const maxAnswerBytes = 512 << 10

// Call sends a request, and also reports whether the answer is data.
func (c Client) Call(ctx context.Context, in sdk.APIRequest, mayWrite bool) (response sdk.APIResponse, isData bool, err error) {
	r, err := c.route(in.Name)
	if err != nil {
		return response, false, err
	}
	if r.method != http.MethodGet && !mayWrite {
		return response, false, fmt.Errorf("%s is a %s, and this tool may only read; call_api_endpoint can call it", r.ID, r.method)
	}
	if bringsCode(in.Body) {
		return response, false, fmt.Errorf("%s takes no %s from a tool, since they would run unreviewed. %s", r.ID, codeField, redirections["authoring"])
	}
	address, err := r.address(in.Parameters)
	if err != nil {
		return response, false, err
	}
	request, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(in.Body))
	if err != nil {
		return response, false, err
	}
	request.Header.Set("Content-Type", "application/json")
	answer := &recorder{header: http.Header{}}
	c.Serve(answer, request, r.ID)
	response = sdk.APIResponse{Status: cmp.Or(answer.status, http.StatusOK), Body: answer.body}
	switch {
	case len(answer.body) > maxAnswerBytes:
		return sdk.APIResponse{}, false, fmt.Errorf("%s was carried out, but its answer is larger than %d KB; ask for less", r.ID, maxAnswerBytes>>10)
	case len(answer.body) > 0 && !json.Valid(answer.body):
		response.Body, err = json.Marshal(string(answer.body))
	}
	return response, r.Exposure == data, err
}

// codeField is where a route takes code that has not been saved.
const codeField = "files"

// bringsCode reads a body as the route would, in any letter case.
func bringsCode(body json.RawMessage) bool {
	var fields struct{ Files json.RawMessage }
	return json.Unmarshal(body, &fields) == nil && fields.Files != nil
}

func (r *route) address(given map[string]json.RawMessage) (string, error) {
	for name := range given {
		if !slices.ContainsFunc(r.Parameters, func(p parameter) bool { return p.Name == name }) {
			return "", fmt.Errorf("%s has no parameter %q", r.ID, name)
		}
	}
	path, query := r.path, url.Values{}
	for _, p := range r.Parameters {
		values := texts(given[p.Name])
		switch joined := strings.Join(values, ","); {
		case joined == "" && p.Required:
			return "", fmt.Errorf("%s needs the parameter %q", r.ID, p.Name)
		case joined == "":
		case p.In == "path":
			escaped := url.PathEscape(joined)
			path = strings.NewReplacer("{"+p.Name+"}", escaped, "{"+p.Name+"...}", escaped).Replace(path)
		case p.Explode:
			query[p.Name] = values
		default:
			query.Set(p.Name, joined)
		}
	}
	return path + "?" + query.Encode(), nil
}

// texts spells a parameter's value, or each of a list.
func texts(value json.RawMessage) (spelled []string) {
	var list []json.RawMessage
	if value != nil && json.Unmarshal(value, &list) != nil {
		list = []json.RawMessage{value}
	}
	for _, each := range list {
		text := string(each)
		_ = json.Unmarshal(each, &text) // a number or a truth value stays as it was written
		spelled = append(spelled, text)
	}
	return spelled
}

// recorder stops keeping an answer once it is too large.
type recorder struct {
	header http.Header
	status int
	body   []byte
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(p []byte) (int, error) {
	r.body = append(r.body, p[:min(len(p), maxAnswerBytes+1-len(r.body))]...)
	return len(p), nil
}
