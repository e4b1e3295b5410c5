package workspace

import (
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/lang"
)

// Unapproved is the code of the problem that a question has about a step which is held.
const Unapproved = "unapproved"

// Holder returns the ids of the steps of an unsaved version that may not run yet.
type Holder func(caller Caller, id string, saved, asked *change.Pipeline) ([]string, error)

// SetHolder must be called before the service is used.
func (s *Service) SetHolder(holder Holder) { s.holder = holder }

// held returns why an unsaved version may not run, or nil if it may.
func (s *Service) held(caller Caller, id string, saved, asked *change.Pipeline) (*lang.Diagnostic, error) {
	if s.holder == nil {
		return nil, nil
	}
	steps, err := s.holder(caller, id, saved, asked)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	problem := lang.Diagnostics(asked.Text, []diag.Diagnostic{{
		Code: Unapproved, Severity: diag.Error, Span: asked.Step(steps[0]).Span,
		Message: diag.Textf("the copilot wrote this code, so it does not run until you approve it"),
	}})[0]
	problem.Node = steps[0]
	return &problem, nil
}
