package lang

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
)

// Route is one call of the service. Every host serves the same ones.
type Route struct {
	// Name follows Prefix in the route's path.
	Name              string
	Summary           string
	Request, Response reflect.Type
	// Answer reads a request in JSON. An error is a MalformedError, or says why the request cannot be met.
	Answer func(request io.Reader) (any, error)
}

// MalformedError is the error for a request that cannot be read.
type MalformedError struct{ Cause error }

func (e MalformedError) Error() string {
	return "the request is not the JSON that this route takes: " + e.Cause.Error()
}

func (e MalformedError) Unwrap() error { return e.Cause }

// Routes lists the service's calls.
func Routes() []Route {
	return slices.Concat(pipelineRoutes(), formRoutes(), assistRoutes(), suggestRoutes(), workflowRoutes())
}

func route[Request, Response any](name, summary string, answer func(Request) (Response, error)) Route {
	return Route{
		Name: name, Summary: summary, Request: reflect.TypeFor[Request](), Response: reflect.TypeFor[Response](),
		Answer: func(body io.Reader) (any, error) {
			var request Request
			if err := json.NewDecoder(body).Decode(&request); err != nil {
				return nil, MalformedError{err}
			}
			return answer(request)
		},
	}
}

// sure adapts an answer that cannot fail.
func sure[Request, Response any](answer func(Request) Response) func(Request) (Response, error) {
	return func(request Request) (Response, error) { return answer(request), nil }
}
