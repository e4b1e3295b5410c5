package resources

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"headrace/server/internal/workspace"
	"headrace/shared/plainjson"
)

// A string that starts with one of these stands for what is at the path after it.
const (
	variableMark     = "$var:"
	jsonVariableMark = "$jsonvar:"
	resourceMark     = "$res:"
)

const (
	maxDepth = 16
	// maxResolvedBytes bounds what references add to one value, since each may hold several more.
	maxResolvedBytes = 32 << 20
)

// source is where a Resolver finds things.
type source interface {
	variable(path string) (value string, secret bool, err error)
	resource(path string) (Resource, error)
}

// Resolver looks values up at the moment of use, and remembers the secrets among them so that it can
// hide them. It is safe for concurrent use.
type Resolver struct {
	source source
	masker
}

// Variable returns the value of a variable.
func (r *Resolver) Variable(path string) (string, error) {
	value, secret, err := r.source.variable(path)
	if secret {
		r.Hide(value)
	}
	return value, err
}

// Resource returns the type of a resource, and its value with the references in it resolved.
func (r *Resolver) Resource(path string) (resourceType string, value json.RawMessage, err error) {
	return (&resolution{Resolver: r}).resource(strings.TrimPrefix(path, resourceMark))
}

// Resolve replaces each string in a JSON value that is a reference. All else keeps its bytes.
func (r *Resolver) Resolve(value json.RawMessage) (json.RawMessage, error) {
	return (&resolution{Resolver: r}).resolve(value)
}

// ResolveResource is Resolve for the value of a resource that is not saved. It also hides the credentials written in it.
func (r *Resolver) ResolveResource(value json.RawMessage) (json.RawMessage, error) {
	value, err := r.Resolve(value)
	if err == nil {
		r.hideCredentials(value)
	}
	return value, err
}

// resolution is one call of a Resolver.
type resolution struct {
	*Resolver
	// within lists the resources that are being resolved, the outermost first.
	within []string
	added  int
}

func (r *resolution) resolve(value json.RawMessage) (json.RawMessage, error) {
	if !bytes.Contains(value, []byte(`"$`)) {
		return value, nil
	}
	return replaceStrings(value, func(text string, isKey bool) (json.RawMessage, error) {
		mark, path := splitReference(text)
		if isKey || mark == "" {
			return nil, nil
		}
		found, err := r.lookUp(mark, path)
		if r.added += len(found); err == nil && r.added > maxResolvedBytes {
			err = workspace.Refuse(workspace.TooLarge, "The references in this value stand for more than %d MB.", maxResolvedBytes>>20)
		}
		return found, err
	})
}

func (r *resolution) lookUp(mark, path string) (json.RawMessage, error) {
	if mark == resourceMark {
		_, value, err := r.resource(path)
		return value, err
	}
	value, err := r.Variable(path)
	switch {
	case err != nil:
		return nil, err
	case mark == variableMark:
		return plainjson.Of(value), nil
	case !json.Valid([]byte(value)):
		return nil, workspace.Refuse(workspace.Invalid, "The variable %q is used with %s but does not hold JSON.", path, jsonVariableMark)
	}
	return json.RawMessage(value), nil
}

func (r *resolution) resource(path string) (string, json.RawMessage, error) {
	if slices.Contains(r.within, path) || len(r.within) == maxDepth {
		return "", nil, workspace.Refuse(workspace.Invalid, "Resources refer to each other in a circle, or more than %d deep: %s, %s.",
			maxDepth, strings.Join(r.within, ", "), path)
	}
	found, err := r.source.resource(path)
	if err != nil {
		return "", nil, err
	}
	r.within = append(r.within, path)
	defer func() { r.within = r.within[:len(r.within)-1] }()
	value, err := r.resolve(found.Value)
	if err == nil {
		r.hideCredentials(value)
	}
	return found.Type, value, err
}

// IsReference reports whether a text stands for a variable or a resource.
func IsReference(text string) bool {
	mark, _ := splitReference(text)
	return mark != ""
}

// splitReference returns an empty mark for text that is no reference.
func splitReference(text string) (mark, path string) {
	for _, mark := range []string{variableMark, jsonVariableMark, resourceMark} {
		if path, found := strings.CutPrefix(text, mark); found {
			return mark, path
		}
	}
	return "", ""
}
