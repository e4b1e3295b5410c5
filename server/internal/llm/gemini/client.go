package gemini

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"google.golang.org/genai"

	"headrace/server/internal/llm"
)

// List returns the names of the models that can answer.
func List(ctx context.Context, e llm.Endpoint) ([]string, error) {
	client, err := newClient(ctx, e, e.Do)
	if err != nil {
		return nil, err
	}
	page, err := client.Models.List(ctx, &genai.ListModelsConfig{PageSize: 1000})
	var names []string
	for _, model := range page.Items {
		if slices.Contains(model.SupportedActions, "generateContent") {
			names = append(names, strings.TrimPrefix(model.Name, "models/"))
		}
	}
	return names, err
}

// newClient fills every field that the library would take from GOOGLE_* variables or the
// machine's credentials. The stand-ins never leave: the transport puts the endpoint's in their place.
func newClient(ctx context.Context, e llm.Endpoint, do func(*http.Request) (*http.Response, error)) (*genai.Client, error) {
	const standIn = "unused"
	config := &genai.ClientConfig{
		Backend:    genai.BackendGeminiAPI,
		APIKey:     standIn,
		HTTPClient: &http.Client{Transport: transport{e, do}},
		// v1 lacks the previews and the -latest names.
		HTTPOptions: genai.HTTPOptions{BaseURL: e.BaseURL, APIVersion: "v1beta"},
	}
	if e.Vertex {
		config.Backend, config.Project, config.Location = genai.BackendVertexAI, standIn, standIn
	}
	return genai.NewClient(ctx, config)
}

type transport struct {
	endpoint llm.Endpoint
	do       func(*http.Request) (*http.Response, error)
}

func (t transport) RoundTrip(req *http.Request) (_ *http.Response, err error) {
	req = req.Clone(req.Context())
	req.Header.Del("x-goog-api-key")
	if t.endpoint.Vertex {
		path := req.URL.EscapedPath()
		if req.URL, err = url.Parse(t.endpoint.BaseURL + path[strings.LastIndex(path, "/"):] + "?" + req.URL.RawQuery); err != nil {
			return nil, err
		}
	}
	if req.Method != http.MethodPost {
		return t.do(req)
	}
	if err := mendSignatures(req); err != nil {
		return nil, err
	}
	resp, err := t.do(req)
	if err == nil {
		resp.Body = llm.DataLines(resp.Body, nil)
	}
	return resp, err
}

// unsigned stands for the signature of a call that has none, such as another model's.
const unsigned = "skip_thought_signature_validator"

// mendSignatures writes what the library's types cannot: the empty text of a part that only
// carries a signature, and a signature that is a word.
func mendSignatures(req *http.Request) error {
	body, err := llm.ReadBody(req)
	for i, content := range gjson.GetBytes(body, "contents").Array() {
		signed := false
		for j, part := range content.Get("parts").Array() {
			set := func(field, value string) {
				if err == nil {
					body, err = sjson.SetBytes(body, fmt.Sprintf("contents.%d.parts.%d.%s", i, j, field), value)
				}
			}
			hasSignature := part.Get("thoughtSignature").Exists()
			switch {
			case part.Get("functionCall").Exists():
				if !signed && !hasSignature { // only the first of parallel calls has one
					set("thoughtSignature", unsigned)
				}
				signed = true
			case hasSignature && !part.Get("text").Exists():
				set("text", "")
			}
		}
	}
	llm.SetBody(req, body)
	return err
}
