package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/workspace"
	"headrace/shared/lang"
)

const (
	maxBodyBytes    = lang.MaxRequestBytes
	bodyReadTimeout = time.Minute
)

// What a route can ask of its caller.
const (
	// public takes no login, so its handler gets an empty caller and checks a credential of its own.
	public workspace.Permission = "public"
	// signedIn takes any credential, even one that is good for no workspace.
	signedIn       workspace.Permission = "signed-in"
	ownAccount                          = workspace.ManageAccount
	mayView                             = workspace.ViewItems
	mayRun                              = workspace.RunItems
	mayEdit                             = workspace.EditItems
	mayAdminister                       = workspace.Administer
	superadminOnly                      = workspace.Superadminister
)

// exposure says what a model may do with a route, through the API catalog.
type exposure string

const (
	// showsStructure has no cell, result, log or variable's value in any answer or error.
	showsStructure exposure = "structure"
	// showsData may answer with rows, results or logs, which a model gets only by the user's act.
	showsData exposure = "data"
	// authors and deletes are left to the tools that work on drafts.
	authors exposure = "authoring"
	deletes exposure = "deleting"
	// hidden is not in the catalog: credentials, variables' values, chats, settings and streams.
	hidden exposure = "hidden"
)

// The extensions under which the API document has these.
const (
	permissionField = "x-permission"
	exposureField   = "x-exposure"
	// dataField marks a route that a token may use only if it has the scope for data.
	dataField = "x-needs-data"
)

// operation describes a route. Who may call it and what it shows are arguments, so that none can leave them out.
func operation(id, method, path, summary string, needs workspace.Permission, shows exposure) huma.Operation {
	op := huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary,
		MaxBodyBytes: maxBodyBytes, BodyReadTimeout: bodyReadTimeout,
		Extensions: map[string]any{permissionField: needs, exposureField: shows},
	}
	// What is hidden from models and open to members may hold data, unless the route says that it does not.
	if shows == showsData && needs != public || shows == hidden && (needs == mayView || needs == mayRun || needs == mayEdit) {
		op.Extensions[dataField] = true
	}
	if needs == public {
		op.Security = []map[string][]string{{}}
	}
	return op
}

// withoutData marks a hidden route whose answers hold no rows, results, logs or variables' values.
func withoutData(op huma.Operation) huma.Operation {
	delete(op.Extensions, dataField)
	return op
}

type body[T any] struct{ Body T }

// route adds a route that answers with JSON.
func route[In, Out any](s *server, op huma.Operation, handle func(context.Context, workspace.Caller, *In) (Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := handle(ctx, callerOf(ctx), in)
		return &body[Out]{out}, err
	})
}

// action adds a route that answers with no content.
func action[In any](s *server, op huma.Operation, handle func(context.Context, workspace.Caller, *In) error) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*struct{}, error) {
		return nil, handle(ctx, callerOf(ctx), in)
	})
}

// stream adds a route that writes its own answer. It may return an error only while it has written nothing.
func stream[In any](s *server, op huma.Operation, handle func(http.ResponseWriter, *http.Request, workspace.Caller, *In) error) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(exchange huma.Context) {
			r, w := humago.Unwrap(exchange)
			r, stop := s.whileAdmitted(r.WithContext(ctx), callerOf(ctx))
			defer stop()
			if err := handle(w, r, callerOf(ctx), in); err != nil {
				writeError(w, err)
			}
		}}, nil
	})
}
