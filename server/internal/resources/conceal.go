package resources

import (
	"encoding/json"
	"errors"

	"headrace/server/internal/workspace"
)

// Concealer hides the value of every deployed variable that the caller may read, secret or not, and every text in
// their resources. It is for a result or a log on its way to a model, since code can return any of them.
func (s *Service) Concealer(caller workspace.Caller) (workspace.Secrets, error) {
	variables, err := s.items.List(caller, workspace.VariableKind)
	all, unread := s.items.List(caller, workspace.ResourceKind)
	source, concealer := deployed{s, caller}, &masker{}
	var forms []string
	// What cannot be read, as a draft cannot, no run has read either.
	for _, item := range variables {
		if value, _, err := source.variable(item.Path); err == nil && len(value) >= minMasked {
			forms = append(forms, spellings(value)...)
			forms = append(forms, spellingsWithin(json.RawMessage(value))...)
		}
	}
	for _, item := range all {
		if resource, err := source.resource(item.Path); err == nil {
			forms = append(forms, spellingsWithin(resource.Value)...)
		}
	}
	concealer.add(forms)
	return concealer, errors.Join(err, unread)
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
