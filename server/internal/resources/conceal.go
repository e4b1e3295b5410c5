package resources

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"headrace/server/internal/workspace"
)

// Concealer hides the value of every deployed variable that the caller may read, secret or not, and every text in
// their resources. It is for a result or a log on its way to a model, since code can return any of them.
func (s *Service) Concealer(caller workspace.Caller) (workspace.Secrets, error) {
	variables, err := s.items.List(caller, workspace.VariableKind)
	all, unread := s.items.List(caller, workspace.ResourceKind)
	read := &watched{source: deployed{s, caller}}
	// What cannot be read, as a draft cannot, no run has read either.
	for _, item := range variables {
		_, _, _ = read.variable(item.Path)
	}
	for _, item := range all {
		_, _ = read.resource(item.Path)
	}
	return read.concealer(), errors.Join(err, unread)
}

// WatchedInFolder is InFolder, with a function that gives the Concealer of all that has been looked up so far.
func WatchedInFolder(dir string) (*Resolver, func() workspace.Secrets) {
	read := &watched{source: folder(dir)}
	return &Resolver{source: read}, read.concealer
}

// watched is a source that remembers the spellings of the values that it gives.
type watched struct {
	source
	mu    sync.Mutex
	forms []string
}

func (w *watched) variable(path string) (value string, secret bool, err error) {
	if value, secret, err = w.source.variable(path); err == nil && len(value) >= minMasked {
		w.note(slices.Concat(spellings(value), spellingsWithin(json.RawMessage(value))))
	}
	return value, secret, err
}

func (w *watched) resource(path string) (Resource, error) {
	found, err := w.source.resource(path)
	w.note(spellingsWithin(found.Value))
	return found, err
}

func (w *watched) note(forms []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.forms = append(w.forms, forms...)
}

func (w *watched) concealer() workspace.Secrets {
	w.mu.Lock()
	defer w.mu.Unlock()
	concealer := &masker{}
	concealer.add(slices.Clone(w.forms))
	return concealer
}

func spellingsWithin(value json.RawMessage) (forms []string) {
	if json.Valid(value) {
		_, _ = replaceStrings(value, func(text string, isKey bool) (json.RawMessage, error) { // it fails only as this function does
			if !isKey && len(text) >= minMasked && !IsReference(text) {
				forms = append(forms, spellings(text)...)
			}
			return nil, nil
		})
	}
	return forms
}
