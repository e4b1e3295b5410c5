package httpapi

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
)

// clientPath holds the routes that Windmill's client libraries call.
const clientPath = "/api/w/{workspace}/"

// ClientRef is the part of a client's request that names its workspace.
type ClientRef struct {
	Workspace string `path:"workspace"`
}

// PathRef also names an item.
type PathRef struct {
	ClientRef
	Path string `path:"path"`
}

type (
	clientRequest[T any] struct {
		ClientRef
		Body T
	}
	pathRequest[T any] struct {
		PathRef
		Body T
	}
	clientVariable struct {
		_           struct{} `additionalProperties:"true"`
		Path        string   `json:"path,omitempty"`
		Value       *string  `json:"value" nullable:"false"`
		Secret      bool     `json:"is_secret,omitempty"`
		Description string   `json:"description,omitempty"`
	}
	clientResource struct {
		_           struct{}        `additionalProperties:"true"`
		Path        string          `json:"path,omitempty"`
		Value       json.RawMessage `json:"value,omitempty"`
		Type        string          `json:"resource_type,omitempty"`
		Description string          `json:"description,omitempty"`
	}
	clientResourcesRequest struct {
		ClientRef
		Type    string `query:"resource_type"`
		Page    int    `query:"page" minimum:"1" maximum:"100000" default:"1"`
		PerPage int    `query:"per_page" minimum:"1" maximum:"1000" default:"1000"`
	}
	fileRequest struct {
		ClientRef
		jobs.FileRef
	}
	clientUpload struct {
		ClientRef
		jobs.Upload
	}
	bucketChoice struct {
		Resource string `json:"s3_resource_path,omitempty"`
	}
	// plainText is an answer that is not JSON.
	plainText string
)

func bearerOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}

func clientOperation(id, method, path, summary string, needs workspace.Permission) huma.Operation {
	op := operation(id, method, clientPath+path, summary, needs, hidden)
	op.Tags = []string{"Windmill clients"}
	return op
}

// clientRoute adds a route whose errors are plain text, which the clients put in their own.
func clientRoute[In, Out any](s *server, op huma.Operation, handle func(context.Context, jobs.Client, *In) (Out, error)) {
	stream(s, op, func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *In) error {
		out, err := handle(r.Context(), s.Jobs.Client(caller, bearerOf(r)), in)
		answerClient(w, http.StatusOK, out, err)
		return nil
	})
}

func answerClient(w http.ResponseWriter, status int, out any, err error) {
	if err != nil {
		refusal := asAPIError(err)
		status, out = refusal.Status, plainText(refusal.Detail)
	}
	text, isText := out.(plainText)
	if !isText {
		writeJSON(w, status, out)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, string(text)) // fails only if the client has gone
}

const saved plainText = "saved"

func (s *server) clientRoutes() {
	s.clientVariableRoutes()
	s.clientResourceRoutes()
	s.clientFileRoutes()
	s.clientJobRoutes()
	s.webhookRoutes()
	s.linkRoutes()
}

// Writing a variable asks only the right to run here, since that is all that a run's token shows.
func (s *server) clientVariableRoutes() {
	clientRoute(s, clientOperation("clientGetVariableValue", http.MethodGet, "variables/get_value/{path...}", "Get a variable's value", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (string, error) { return c.VariableValue(in.Path) })
	clientRoute(s, clientOperation("clientGetVariable", http.MethodGet, "variables/get/{path...}", "Get a variable, without a secret's value", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (clientVariable, error) {
			found, err := c.Variable(in.Path)
			return clientVariable{Path: found.Path, Value: found.Value, Secret: found.Secret, Description: found.Description}, err
		})
	clientRoute(s, clientOperation("clientVariableExists", http.MethodGet, "variables/exists/{path...}", "Say whether there is a variable", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (bool, error) {
			return jobs.Exists(c.Variable(in.Path))
		})
	clientRoute(s, clientOperation("clientCreateVariable", http.MethodPost, "variables/create", "Create a variable", mayRun),
		func(ctx context.Context, c jobs.Client, in *clientRequest[clientVariable]) (plainText, error) {
			return saved, c.CreateVariable(ctx, resources.Variable{Path: in.Body.Path, Value: in.Body.Value, Secret: in.Body.Secret, Description: in.Body.Description})
		})
	clientRoute(s, clientOperation("clientUpdateVariable", http.MethodPost, "variables/update/{path...}", "Change a variable's value", mayRun),
		func(ctx context.Context, c jobs.Client, in *pathRequest[clientVariable]) (plainText, error) {
			return saved, c.UpdateVariable(ctx, in.Path, in.Body.Value)
		})
}

// Writing a resource asks only the right to run here, since a run's state is written the same way.
func (s *server) clientResourceRoutes() {
	clientRoute(s, clientOperation("clientResolveResource", http.MethodGet, "resources/get_value_interpolated/{path...}", "Get a resource's value, or a run's state", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (json.RawMessage, error) {
			return c.ResourceValue(in.Path)
		})
	clientRoute(s, clientOperation("clientGetResourceValue", http.MethodGet, "resources/get_value/{path...}", "Get a resource's value with its references", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (json.RawMessage, error) {
			found, err := c.Resource(in.Path)
			return found.Value, err
		})
	clientRoute(s, clientOperation("clientGetResource", http.MethodGet, "resources/get/{path...}", "Get a resource", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (clientResource, error) {
			found, err := c.Resource(in.Path)
			return clientResource{Path: found.Path, Value: found.Value, Type: found.Type, Description: found.Description}, err
		})
	clientRoute(s, clientOperation("clientResourceExists", http.MethodGet, "resources/exists/{path...}", "Say whether there is a resource", mayView),
		func(_ context.Context, c jobs.Client, in *PathRef) (bool, error) {
			return jobs.Exists(c.Resource(in.Path))
		})
	clientRoute(s, clientOperation("clientListResources", http.MethodGet, "resources/list", "List resources, without their values", mayView),
		func(_ context.Context, c jobs.Client, in *clientResourcesRequest) ([]clientResource, error) {
			found, err := c.Resources(in.Type, in.Page, in.PerPage)
			list := []clientResource{}
			for _, one := range found {
				list = append(list, clientResource{Path: one.Path, Type: one.Type, Description: one.Description})
			}
			return list, err
		})
	clientRoute(s, clientOperation("clientCreateResource", http.MethodPost, "resources/create", "Create a resource, or set a run's state", mayRun),
		func(ctx context.Context, c jobs.Client, in *clientRequest[clientResource]) (plainText, error) {
			return saved, c.SetResource(ctx, resources.Resource{Path: in.Body.Path, Type: in.Body.Type, Value: in.Body.Value, Description: in.Body.Description})
		})
	clientRoute(s, clientOperation("clientUpdateResource", http.MethodPost, "resources/update_value/{path...}", "Change a resource's value, or a run's state", mayRun),
		func(ctx context.Context, c jobs.Client, in *pathRequest[clientResource]) (plainText, error) {
			return saved, c.SetResource(ctx, resources.Resource{Path: in.Path, Value: in.Body.Value})
		})
	clientRoute(s, clientOperation("clientQuery", http.MethodPost, "jobs/run_inline/preview", "Run SQL as a part of the calling run", mayRun),
		func(ctx context.Context, c jobs.Client, in *clientRequest[jobs.Query]) (json.RawMessage, error) {
			return c.Query(ctx, in.Body)
		})
}

func (s *server) clientFileRoutes() {
	stream(s, download(clientOperation("clientDownloadFile", http.MethodGet, "job_helpers/download_s3_file", "Download a file from a bucket or the workspace", mayView)),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *fileRequest) error {
			file := &attachment{w: w, name: path.Base(in.Key)}
			if err := file.end(s.Jobs.Client(caller, bearerOf(r)).ReadFile(r.Context(), in.FileRef, file)); err != nil {
				answerClient(w, 0, nil, err)
			}
			return nil
		})
	stream(s, clientOperation("clientUploadFile", http.MethodPost, "job_helpers/upload_s3_file", "Upload a file to a bucket or the workspace", mayRun),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *clientUpload) error {
			key, err := s.Jobs.Client(caller, bearerOf(r)).SaveFile(r.Context(), in.Upload, r.Body, r.ContentLength)
			answerClient(w, http.StatusOK, map[string]string{"file_key": key}, err)
			return nil
		})
	clientRoute(s, clientOperation("clientDeleteFile", http.MethodDelete, "job_helpers/delete_s3_file", "Delete a file in a bucket or the workspace", mayRun),
		func(ctx context.Context, c jobs.Client, in *fileRequest) (struct{}, error) {
			return struct{}{}, c.DeleteFile(ctx, in.FileRef)
		})
	clientRoute(s, clientOperation("clientGetBucket", http.MethodPost, "job_helpers/v2/s3_resource_info", "Get a bucket's settings", mayView),
		func(_ context.Context, c jobs.Client, in *clientRequest[bucketChoice]) (json.RawMessage, error) {
			return c.Bucket(in.Body.Resource)
		})
}
