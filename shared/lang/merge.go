package lang

import (
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// MergeRequest asks for Theirs, which was made from Base, to be applied to Ours: the pipeline as it is now.
type MergeRequest struct {
	Base   change.Files `json:"base"`
	Ours   change.Files `json:"ours"`
	Theirs change.Files `json:"theirs"`
	Facts  plan.Facts   `json:"facts,omitempty"`
	// UnlessDrifted spares the merge when there is drift, for a caller that will first ask the user.
	UnlessDrifted bool `json:"unless_drifted,omitempty"`
}

// MergeResponse has either Files or Conflicts, if the merge was tried.
type MergeResponse struct {
	// Drifted means that Ours differs from Base in its steps, settings or result. Moving,
	// renaming, reformatting and comments are merged too, but are no drift.
	Drifted bool `json:"drifted"`
	// Drift is what Ours did to Base. Its summary says so in words.
	Drift change.Diff `json:"drift"`
	// Files hold both edits.
	Files     change.Files      `json:"files,omitempty"`
	Conflicts []change.Conflict `json:"conflicts"`
	// NewErrors are the errors that Files have and Ours does not. With any, they cannot be accepted.
	NewErrors []Diagnostic `json:"new_errors"`
}

// Merge merges three ways and checks the result.
func Merge(request MergeRequest) MergeResponse {
	base := change.Open(request.Base, check.Options{Facts: request.Facts})
	ours := base.Edited(request.Ours)
	response := MergeResponse{Drift: compare(base, ours), Conflicts: []change.Conflict{}, NewErrors: []Diagnostic{}}
	if response.Drifted = response.Drift.Drifts(); response.Drifted && request.UnlessDrifted {
		return response
	}
	merged, conflicts := change.Merge(base, ours, base.Edited(request.Theirs))
	if conflicts != nil {
		response.Conflicts = conflicts
		return response
	}
	response.Files, response.NewErrors = merged.Files(), newErrors(ours, merged)
	return response
}
