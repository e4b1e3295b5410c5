package copilot

import (
	"context"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/formfill"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// FormSentence asks for the inputs of a run.
type FormSentence struct {
	Sentence
	Item     string `json:"item" doc:"A script or a workflow that has AI form filling on: the caller's draft if they may edit, else the deployed version."`
	Deployed bool   `json:"deployed,omitempty" doc:"Takes the deployed version, even if there is a draft."`
}

// FilledForm has the inputs that a sentence gives. Each fits the item's schema.
type FilledForm struct {
	Inputs workspace.Inputs `json:"inputs"`
}

// FillForm has a model read a run's inputs from a sentence. It runs nothing.
// The model is told of resources by path, and of nothing that the form holds already.
func (s *Service) FillForm(ctx context.Context, caller workspace.Caller, request FormSentence) (filled FilledForm, err error) {
	now, err := request.now()
	if err != nil {
		return filled, err
	}
	schema, err := s.config.Jobs.Inputs(ctx, caller, jobs.Request{Item: request.Item, Deployed: request.Deployed})
	if err != nil {
		return filled, err
	}
	form, err := formfill.Open(schema)
	if err != nil {
		return filled, invalid(err)
	}
	if form.Resources, err = s.resourcesOfTypes(caller, form.ResourceTypes()); err != nil {
		return filled, err
	}
	excerpts := []agent.Excerpt{{Title: "The form", Language: "json", Text: form.Schema(), Cut: agent.KeepAll}}
	if form.Instructions != "" {
		excerpts = append(excerpts, agent.Excerpt{Title: "Its author's instructions", Text: form.Instructions, Cut: agent.KeepAll})
	}
	if len(form.Resources) > 0 {
		excerpts = append(excerpts, agent.Excerpt{Title: "Resources", Text: form.ResourceLines(), Cut: agent.KeepRelevant})
	}
	err = s.runAssist(ctx, caller, assist{
		name: "form", excerpts: excerpts, window: formWindow, reply: formReply,
		request: request.Request + "\n(It is now " + now.Format("Monday "+time.RFC3339) + ".)",
		read: func(reply agent.Reply) (err error) {
			filled.Inputs, err = form.Read(reply.Bare(), request.Request)
			return err
		},
	})
	return filled, err
}

// In tokens. A form may be long, and so may a text that goes into it.
const formWindow, formReply = 32_000, 4000

func (s *Service) resourcesOfTypes(caller workspace.Caller, types []string) (found []formfill.Resource, _ error) {
	for paging := (store.Paging{}); len(types) > 0; {
		page, err := s.config.Resources.Resources(caller, types, "", paging)
		for _, resource := range page.Resources {
			found = append(found, formfill.Resource{Path: resource.Path, Type: resource.Type, Description: resource.Description})
		}
		if paging.Cursor = page.Next; err != nil || page.Next == "" {
			return found, err
		}
	}
	return nil, nil
}
