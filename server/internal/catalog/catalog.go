// Package catalog tells what a workspace's connections hold, and whether they work.
// The schema browser, the copilot and plugins all ask it.
package catalog

import (
	"context"
	"encoding/json"
	"errors"

	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Service is safe for concurrent use.
type Service struct {
	workspace *workspace.Service
	resources *resources.Service
	runner    *runner.Runner
}

// New returns a Service.
func New(items *workspace.Service, resources *resources.Service, runner *runner.Runner) *Service {
	return &Service{items, resources, runner}
}

// Connections lists the resources that the caller can connect through.
func (s *Service) Connections(caller workspace.Caller) (all []resources.ResourceSummary, _ error) {
	for paging := (store.Paging{}); ; {
		page, err := s.resources.Resources(caller, nil, "", paging)
		for _, resource := range page.Resources {
			if connector.IsConnection(resource.Type) {
				all = append(all, resource)
			}
		}
		if paging.Cursor = page.Next; err != nil || page.Next == "" {
			return all, err
		}
	}
}

// DatabaseSchema is what a database holds.
type DatabaseSchema struct {
	Type   string           `json:"type"`
	Tables []database.Table `json:"tables"`
}

// Schema lists a database's tables as they were within the last few minutes, or with fresh set as they are.
// Neither the answer nor the error holds a cell value, or a word of the database's.
func (s *Service) Schema(ctx context.Context, caller workspace.Caller, path string, fresh bool) (DatabaseSchema, error) {
	resource, err := s.resources.Resource(caller, path)
	if err != nil {
		return DatabaseSchema{}, err
	}
	if !database.IsDatabase(resource.Type) {
		return DatabaseSchema{}, workspace.Refuse(workspace.Invalid, "%q is a %s resource, not a database.", path, resource.Type)
	}
	access := s.runner.Connections(*s.workspace.Folder(caller), s.resources.For(caller))
	defer access.Close()
	tables, err := access.Schema(ctx, path, fresh)
	if failure, ok := errors.AsType[*connector.Error](err); ok {
		class := failure.Message.Masked(func(string) string { return failure.Code })
		return DatabaseSchema{}, workspace.Refuse(workspace.Invalid, "Headrace %s. Test the connection for the details.", class)
	}
	return DatabaseSchema{resource.Type, tables}, err
}

// ConnectionTest names a deployed resource, or gives the type and value of one that need not be saved.
type ConnectionTest struct {
	Path  string          `json:"path,omitempty"`
	Type  string          `json:"resource_type,omitempty"`
	Value json.RawMessage `json:"value,omitempty" doc:"May hold references. Only those who may edit can test one."`
}

// ConnectionVerdict is how a test went.
type ConnectionVerdict struct {
	Outcome string `json:"outcome" enum:"ok,bad-settings,unreachable,bad-certificate,bad-login,unknown-database,refused"`
	Message string `json:"message,omitempty" doc:"What the other side said, without secrets."`
	Hint    string `json:"hint,omitempty"`
}

// Test connects and signs in.
func (s *Service) Test(ctx context.Context, caller workspace.Caller, test ConnectionTest) (_ ConnectionVerdict, err error) {
	resolver := s.resources.For(caller)
	if test.Value == nil {
		test.Type, test.Value, err = resolver.Resource(test.Path)
	} else if err = caller.Need(workspace.EditItems); err == nil {
		test.Value, err = resolver.ResolveResource(test.Value)
	}
	if err != nil {
		return ConnectionVerdict{}, err
	}
	if !connector.IsConnection(test.Type) {
		return ConnectionVerdict{}, workspace.Refuse(workspace.Invalid, "A resource of type %q cannot be tested.", test.Type)
	}
	access := s.runner.Connections(*s.workspace.Folder(caller), resolver)
	defer access.Close()
	err = access.Test(ctx, test.Type, test.Value)
	if failure, ok := errors.AsType[*connector.Error](err); ok {
		return ConnectionVerdict{Outcome: failure.Code, Message: failure.Message.String(), Hint: failure.Hint.String()}, nil
	}
	return ConnectionVerdict{Outcome: "ok"}, err
}
