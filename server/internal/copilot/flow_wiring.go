package copilot

import (
	"context"

	"headrace/server/internal/flowassist"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// WiringRequest names a place in a workflow.
type WiringRequest struct {
	Item    string       `json:"item" doc:"The workflow's id. Your runs of it give the shapes of results."`
	Files   change.Files `json:"files,omitempty" doc:"Any version of it, saved or not; by default the current one."`
	Node    string       `json:"node" doc:"The id of a step or a branch."`
	Field   []string     `json:"field,omitempty" doc:"The path of a loop's iterator or of a condition, as in the node's form. Without it, the step's inputs are wired."`
	Request string       `json:"request,omitempty" maxLength:"4000" doc:"What is wanted. A condition needs it."`
	Ask     bool         `json:"ask,omitempty" doc:"Lets a model find what names and types do not. A request implies it."`
}

// Wirings are alternatives, the likeliest first.
type Wirings struct {
	Wirings []flowassist.Wiring `json:"wirings"`
}

// Wire suggests a step's inputs, a loop's items or a condition. It changes nothing.
func (s *Service) Wire(ctx context.Context, caller workspace.Caller, request WiringRequest) (Wirings, error) {
	if err := s.config.Workspace.NeedKind(caller, request.Item, workspace.WorkflowKind); err != nil {
		return Wirings{}, err
	}
	item, err := s.config.Workspace.Get(caller, request.Item)
	if err != nil {
		return Wirings{}, err
	}
	if len(request.Files) == 0 {
		request.Files = item.Files
	}
	host := s.flowHost(ctx, caller, item.ID, request.Files)
	if request.Ask || request.Request != "" {
		host.Ask = func(ctx context.Context, question flowassist.Question) error {
			return s.runAssist(ctx, caller, assistOf(question))
		}
	}
	spot, err := flowassist.At(ctx, host, request.Files, request.Node, request.Request)
	if err != nil {
		return Wirings{}, err
	}
	found, err := spot.Suggest(ctx, request.Field)
	return Wirings{found}, err
}

func assistOf(question flowassist.Question) assist {
	return assist{name: question.Name, tier: DefaultTier, excerpts: question.Excerpts, request: question.Request, read: question.Read}
}
