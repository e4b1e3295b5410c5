package pluginhost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/cron"
	"headrace/server/internal/manual"
	"headrace/server/internal/npmregistry"
	"headrace/server/internal/wasmrt"
)

// Services are what a call may reach, as far as its grants allow. Any may be missing.
type Services struct {
	Attachments []Attachment
	// Secrets are values by name.
	Secrets map[string]string
	Store   Store
	API     API
	NPM     npmregistry.Registry
	// Tables returns all the tables of a database resource.
	Tables func(ctx context.Context, resource string) ([]sdk.Table, error)
	// Resolve finds a host's addresses, if not the system's resolver.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// API is the workspace's API, as one user may use it.
type API interface {
	Search(query string) sdk.Endpoints
	Describe(name string) (json.RawMessage, error)
	// Call also reports whether the response is data.
	Call(ctx context.Context, request sdk.APIRequest, mayWrite bool) (sdk.APIResponse, bool, error)
}

// The one import, and the most that may pass through it in one request.
const (
	importModule    = "headrace_v1"
	importName      = "call"
	importSignature = "(i32, i32, i32, i32) i32"
	maxRequestBytes = 8 << 20
)

// session is the host's side of one call.
type session struct {
	Call
	log capped
	// data is set once the plugin has been given any, whatever it says of itself.
	data   bool
	reply  []byte
	client *http.Client
}

type sessionKey struct{}

func (s *session) close() {
	if s.client != nil {
		s.client.CloseIdleConnections()
	}
}

func link(wanted wasmrt.Import) (wasmrt.HostFunc, error) {
	if wanted != (wasmrt.Import{Module: importModule, Name: importName, Signature: importSignature}) {
		return nil, fmt.Errorf("it imports %s.%s%s, where there is only WASI preview 1 and %s.%s%s",
			wanted.Module, wanted.Name, wanted.Signature, importModule, importName, importSignature)
	}
	return func(ctx context.Context, memory wasmrt.Memory, stack []uint64) {
		s := ctx.Value(sessionKey{}).(*session)
		request, inBounds := memory.Read(uint32(stack[0]), uint32(stack[1]))
		if len(request) > 0 {
			s.reply, _ = json.Marshal(sdk.NewReply(s.serve(ctx, request))) // its result has just been encoded
		}
		if !inBounds || len(s.reply) <= int(uint32(stack[3])) && !memory.Write(uint32(stack[2]), s.reply) {
			panic(errors.New("it passed the host an address outside its memory"))
		}
		stack[0] = uint64(len(s.reply))
	}, nil
}

var errNoServer = errors.New("this service needs a server; install the plugin and try the tool there")

func (s *session) serve(ctx context.Context, request []byte) (any, error) {
	if len(request) > maxRequestBytes {
		return nil, fmt.Errorf("a request to the host may have %d MB", maxRequestBytes>>20)
	}
	var call sdk.HostCall
	if err := json.Unmarshal(request, &call); err != nil {
		return nil, fmt.Errorf("the request to the host is not JSON: %w", err)
	}
	if err := s.Tool.Grants.Allow(call.Service); err != nil {
		return nil, err
	}
	for _, known := range []service{
		offer(sdk.Fetch, s.fetch),
		offer(sdk.ListFiles, s.listFiles), offer(sdk.ReadFile, s.readFile), offer(sdk.SearchFiles, s.searchFiles),
		offer(sdk.SearchAPI, s.searchAPI), offer(sdk.DescribeAPI, s.describeAPI), offer(sdk.CallAPI, s.callAPI),
		offer(sdk.StoreGet, s.getValue), offer(sdk.StoreSet, s.setValue), offer(sdk.StoreKeys, s.listKeys),
		offer(sdk.DatabaseSchema, s.tables), offer(sdk.SearchManual, searchManual), offer(sdk.NextTimes, nextTimes),
		offer(sdk.SearchNPM, s.Services.NPM.Search), offer(sdk.NPMPackage, s.Services.NPM.Package),
	} {
		if known.name == call.Service {
			return known.serve(ctx, call.Input)
		}
	}
	return nil, fmt.Errorf("there is no host service %q", call.Service)
}

type service struct {
	name  string
	serve func(context.Context, json.RawMessage) (any, error)
}

// offer ties a function to the types that the SDK gives its service.
func offer[In, Out any](name sdk.Service[In, Out], serve func(context.Context, In) (Out, error)) service {
	return service{string(name), func(ctx context.Context, encoded json.RawMessage) (any, error) {
		var input In
		if err := json.Unmarshal(encoded, &input); err != nil && encoded != nil {
			return nil, fmt.Errorf("that is not the input of %s: %w", name, err)
		}
		return serve(ctx, input)
	}}
}

func (s *session) searchAPI(_ context.Context, in sdk.Query) (sdk.Endpoints, error) {
	if s.Services.API == nil {
		return sdk.Endpoints{}, errNoServer
	}
	return s.Services.API.Search(in.Query), nil
}

func (s *session) describeAPI(_ context.Context, in sdk.Named) (json.RawMessage, error) {
	if s.Services.API == nil {
		return nil, errNoServer
	}
	return s.Services.API.Describe(in.Name)
}

func (s *session) callAPI(ctx context.Context, in sdk.APIRequest) (sdk.APIResponse, error) {
	if s.Services.API == nil {
		return sdk.APIResponse{}, errNoServer
	}
	response, isData, err := s.Services.API.Call(ctx, in, s.Tool.Grants.API == sdk.APIWrite)
	s.data = s.data || isData
	return response, err
}

func searchManual(_ context.Context, in sdk.Query) ([]sdk.Passage, error) {
	passages := []sdk.Passage{}
	for _, section := range manual.Search(in.Query) {
		passages = append(passages, sdk.Passage{Title: section.Title, Link: section.Link, Text: section.Text})
	}
	return passages, nil
}

func nextTimes(_ context.Context, in sdk.Cron) (times []string, err error) {
	const usual, most = 5, 50
	schedule, err := cron.Parse(in.Expression, in.Timezone)
	if err != nil {
		return nil, err
	}
	if in.Count < 1 {
		in.Count = usual
	}
	for _, due := range schedule.Upcoming(time.Now(), min(in.Count, most)) {
		times = append(times, due.Format(time.RFC3339))
	}
	return times, nil
}
