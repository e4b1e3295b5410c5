package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"headrace/server/internal/resources"
	"headrace/server/internal/schemas"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/openflow"
)

// Client does what Windmill's client libraries ask, for one request.
type Client struct {
	s      *Service
	caller workspace.Caller
	// x is the run whose token the request had, or nil. Only a run is given secrets, which it then masks.
	x *execution
}

// Client returns the client of a caller who showed a token. Through it alone, a run sets the variables and resources that its user may.
func (s *Service) Client(caller workspace.Caller, token string) Client {
	x := s.holderOf(token)
	if x != nil {
		caller.Scopes = x.caller.Scopes
	}
	return Client{s: s, caller: caller, x: x}
}

var errOnlyRuns = workspace.Refuse(workspace.Forbidden, "Only a running script, with its own token, can do that.")

// Variable returns a variable, without its value if that is a secret.
func (c Client) Variable(path string) (resources.Variable, error) {
	return c.s.config.Resources.Variable(c.caller, path)
}

// VariableValue returns a variable's value.
func (c Client) VariableValue(path string) (string, error) {
	variable, err := c.Variable(path)
	switch {
	case err != nil:
		return "", err
	case !variable.Secret:
		return *variable.Value, nil
	case c.x == nil:
		return "", errOnlyRuns
	}
	value, err := c.x.Variable(path)
	return value, cmp.Or(err, c.s.engine.Conceal(c.x.run.ID, "$var:"+path))
}

// CreateVariable adds a variable.
func (c Client) CreateVariable(ctx context.Context, variable resources.Variable) error {
	if _, err := c.Variable(variable.Path); err == nil {
		return workspace.Refuse(workspace.Exists, "There is already a variable at %q.", variable.Path)
	}
	return c.setVariable(ctx, variable)
}

// UpdateVariable changes a variable's value. A secret stays one.
func (c Client) UpdateVariable(ctx context.Context, path string, value *string) error {
	variable, err := c.Variable(path)
	if err != nil {
		return err
	}
	variable.Value = value
	return c.setVariable(ctx, variable)
}

func (c Client) setVariable(ctx context.Context, variable resources.Variable) error {
	if variable.Secret && variable.Value != nil && c.x != nil {
		c.x.Hide(*variable.Value)
	}
	return c.s.config.Resources.SetVariable(ctx, c.caller, variable)
}

// Resource returns a resource with its references as they are, or the run's state.
func (c Client) Resource(path string) (resources.Resource, error) {
	if key, own := c.x.stateKey(path); own {
		value, err := c.s.state(key)
		return resources.Resource{Path: path, Type: resources.StateType, Value: value}, err
	}
	return c.s.config.Resources.Resource(c.caller, path)
}

// ResourceValue returns a resource's value with its references resolved. State is data, and is returned as it was set.
func (c Client) ResourceValue(path string) (json.RawMessage, error) {
	resource, err := c.Resource(path)
	switch {
	case err != nil || resource.Type == resources.StateType:
		return resource.Value, err
	case c.x != nil:
		_, value, err := c.x.Resource(path)
		return value, cmp.Or(err, c.s.engine.Conceal(c.x.run.ID, "$res:"+path))
	case holdsReference(schemas.Decode(resource.Value)):
		return nil, errOnlyRuns
	}
	return resource.Value, nil
}

// Resources returns a page, counted from 1, of the resources of a type or of all.
func (c Client) Resources(resourceType string, page, perPage int) ([]resources.ResourceSummary, error) {
	var all []resources.ResourceSummary
	for paging := (store.Paging{Limit: 1000}); len(all) < page*perPage; {
		found, err := c.s.config.Resources.Resources(c.caller, strings.FieldsFunc(resourceType, func(r rune) bool { return r == ',' }), "", paging)
		if err != nil {
			return nil, err
		}
		if all, paging.Cursor = append(all, found.Resources...), found.Next; found.Next == "" {
			break
		}
	}
	return all[min(len(all), (page-1)*perPage):min(len(all), page*perPage)], nil
}

// SetResource creates or replaces a resource, or the run's state. Without a type it must exist, and keeps its own.
func (c Client) SetResource(ctx context.Context, resource resources.Resource) error {
	if resource.Value == nil {
		resource.Value = json.RawMessage("null")
	}
	if key, own := c.x.stateKey(resource.Path); own {
		return c.s.setState(key, resource.Value)
	}
	old, err := c.Resource(resource.Path)
	if err != nil && resource.Type == "" {
		return err
	}
	resource.Type, resource.Description = cmp.Or(resource.Type, old.Type), cmp.Or(resource.Description, old.Description)
	return c.s.config.Resources.SetResource(ctx, c.caller, resource)
}

// Exists says whether a look-up found anything.
func Exists[T any](_ T, err error) (bool, error) {
	if workspace.IsRefusal(err, workspace.NotFound) {
		return false, nil
	}
	return err == nil, err
}

// Query is a statement that a script has the server run for it.
type Query struct {
	_        struct{}         `additionalProperties:"true"`
	Language string           `json:"language" enum:"postgresql,duckdb"`
	Content  string           `json:"content"`
	Args     workspace.Inputs `json:"args,omitempty"`
}

// Query runs SQL as a part of the calling run.
func (c Client) Query(ctx context.Context, query Query) (json.RawMessage, error) {
	if c.x == nil {
		return nil, errOnlyRuns
	}
	// The other arguments are the script's data, so they are not resolved.
	if database, _ := schemas.Decode(query.Args["database"]).(string); database != "" {
		path := strings.TrimPrefix(database, "$res:")
		if resource, isDatatable := openflow.DatatableResource(database); isDatatable {
			if strings.Contains("\n"+query.Content, "\n-- role ") {
				return nil, workspace.Refuse(workspace.Invalid, "Headrace does not implement a data table's roles.")
			}
			path = resource
		}
		value, err := c.ResourceValue(path)
		if err != nil {
			return nil, err
		}
		query.Args["database"] = value
	}
	source := workflow.Script{Language: query.Language, Code: query.Content, Path: c.x.run.Path}
	rows, err := c.x.runScript(ctx, workflow.Task{Script: source, Entry: script.Main, Args: encode(query.Args), Log: io.Discard})
	if failure, failed := errors.AsType[*script.Error](err); failed {
		return nil, workspace.Refuse(workspace.Invalid, "%s", c.x.Mask(failure.Message))
	}
	return rows, err
}
