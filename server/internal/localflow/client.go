package localflow

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"headrace/server/internal/drivers"
	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
)

// Surroundings are what a run finds in place of a server.
type Surroundings struct {
	// Resolver is by default that of the item's folder.
	Resolver *resources.Resolver
	// Scratch, if set, is a folder that takes the state and the files which the client writes.
	Scratch string
}

// stateDir is in the folder that holds f/ and u/. Clients take the files in it for resources.
const stateDir = ".headrace-state"

const statePrefix = "state/"

// client answers Windmill's client libraries on loopback for one run, from the files around it.
type client struct {
	jobs.Storages
	states     folder
	url, token string
	server     http.Server
}

// serveClient takes the folder of an item's file, and the one that holds f/ and u/.
func serveClient(around Surroundings, dir, root string) *client {
	c := &client{token: rand.Text(), states: folder{dir: cmp.Or(around.Scratch, root)}, Storages: jobs.Storages{
		Own: folder{".", around.Scratch}, Resolver: cmp.Or(around.Resolver, resources.InFolder(dir)), OpenBucket: drivers.All().Bucket,
	}}
	// Code that does not use the client also runs where there is no network at all.
	if listener, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
		c.url, c.server.Handler, c.server.ReadHeaderTimeout = "http://"+listener.Addr().String(), c.routes(), time.Minute
		go c.server.Serve(listener) //nolint:errcheck // it ends when it is closed
	}
	return c
}

func (c *client) close() { _ = c.server.Close() }

// introduce adds to a job's environment what leads the libraries here. Each item and step has its own state.
func (c *client) introduce(env map[string]string, item, step string) {
	state := statePrefix + strings.ReplaceAll(url.QueryEscape(path.Join(item, step)), "%", "~")
	env["BASE_INTERNAL_URL"], env["BASE_URL"], env["WM_TOKEN"], env["WM_WORKSPACE"] = c.url, c.url, c.token, "local"
	env["WM_STATE_PATH"], env["WM_STATE_PATH_NEW"] = state, state
}

var errNeedsServer = errors.New("with no server, Windmill's client only keeps state and files, and reads variables and resources")

func (c *client) routes() http.Handler {
	routes := http.NewServeMux()
	handle := func(method, route string, serve func(http.ResponseWriter, *http.Request) error) {
		routes.HandleFunc(method+" /api/w/{workspace}/"+route, func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+c.token)) != 1 {
				http.Error(w, "this is not the run's token", http.StatusUnauthorized)
			} else if err := serve(w, r); isMissing(err) {
				http.Error(w, err.Error(), http.StatusNotFound)
			} else if err != nil {
				http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			}
		})
	}
	answer := func(method, route string, find func(*http.Request) (any, error)) {
		handle(method, route, func(w http.ResponseWriter, r *http.Request) error {
			found, err := find(r)
			if err != nil {
				return err
			}
			w.Header().Set("Content-Type", "application/json")
			return json.NewEncoder(w).Encode(found)
		})
	}
	answer(http.MethodGet, "variables/get_value/{path...}", func(r *http.Request) (any, error) { return c.Resolver.Variable(r.PathValue("path")) })
	answer(http.MethodGet, "resources/get_value_interpolated/{path...}", func(r *http.Request) (any, error) { return c.resource(r) })
	answer(http.MethodGet, "resources/get/{path...}", func(r *http.Request) (any, error) {
		value, err := c.resource(r)
		return map[string]any{"path": r.PathValue("path"), "value": value}, err
	})
	answer(http.MethodGet, "resources/exists/{path...}", func(r *http.Request) (any, error) {
		_, err := c.resource(r)
		return !isMissing(err), nil
	})
	answer(http.MethodPost, "resources/create", c.setState)
	answer(http.MethodPost, "resources/update_value/{path...}", c.setState)
	handle(http.MethodGet, "job_helpers/download_s3_file", func(w http.ResponseWriter, r *http.Request) error {
		return c.ReadFile(r.Context(), uploadOf(r).FileRef, w)
	})
	answer(http.MethodPost, "job_helpers/upload_s3_file", func(r *http.Request) (any, error) {
		key, err := c.SaveFile(r.Context(), uploadOf(r), r.Body, r.ContentLength)
		return map[string]string{"file_key": key}, err
	})
	answer(http.MethodDelete, "job_helpers/delete_s3_file", func(r *http.Request) (any, error) {
		return struct{}{}, c.DeleteFile(r.Context(), uploadOf(r).FileRef)
	})
	handle("", "", func(http.ResponseWriter, *http.Request) error { return errNeedsServer })
	return routes
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || workspace.IsRefusal(err, workspace.NotFound)
}

func uploadOf(r *http.Request) jobs.Upload {
	query := r.URL.Query()
	return jobs.Upload{
		FileRef:   jobs.FileRef{Key: query.Get("file_key"), Resource: query.Get("s3_resource_path"), Storage: query.Get("storage")},
		Extension: query.Get("file_extension"), ContentType: query.Get("content_type"),
	}
}

func stateFile(resource string) (name string, isState bool) {
	name, isState = strings.CutPrefix(resource, statePrefix)
	return path.Join(stateDir, path.Base(name)+".json"), isState
}

func (c *client) resource(r *http.Request) (json.RawMessage, error) {
	name, isState := stateFile(r.PathValue("path"))
	if !isState {
		_, value, err := c.Resolver.Resource(r.PathValue("path"))
		return value, err
	}
	file, _, err := c.states.Get(r.Context(), name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (c *client) setState(r *http.Request) (any, error) {
	given := struct {
		Path  string
		Value json.RawMessage
	}{r.PathValue("path"), json.RawMessage("null")}
	if err := json.NewDecoder(r.Body).Decode(&given); err != nil {
		return nil, err
	}
	name, isState := stateFile(given.Path)
	if !isState {
		return nil, errNeedsServer
	}
	return "saved", c.states.Put(r.Context(), name, bytes.NewReader(given.Value), -1, "")
}
