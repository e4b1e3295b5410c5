package copilot

import (
	"context"
	"errors"
	"slices"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/graph"
	"headrace/shared/suggest"
)

// A suggestion is worth little, so its request is small and is not waited for long.
const (
	suggestionTime   = 5 * time.Second
	suggestionWindow = 2500 // tokens, by which the scene is cut
	suggestionReply  = 600  // tokens, some of which a model may spend on reasoning
)

// SuggestionRequest says what to suggest for. Exactly one of After, Formula and Join is set.
type SuggestionRequest struct {
	Files   change.Files  `json:"files,omitempty" doc:"Any version of the pipeline, saved or not; by default the current one."`
	After   *graph.Port   `json:"after,omitempty" doc:"The output that steps are to follow."`
	Formula *FormulaPlace `json:"formula,omitempty"`
	Join    string        `json:"join,omitempty" doc:"The id of the step that needs keys."`
}

// FormulaPlace is a field of a step's form.
type FormulaPlace struct {
	Node  string `json:"node"`
	Field string `json:"field"`
}

// Suggestions are those found with no model, and what a model has added.
type Suggestions struct {
	Local Ideas `json:"local"`
	Added Ideas `json:"added"`
	// Model is empty if none was asked.
	Model    string `json:"model,omitempty" doc:"The model that was asked. None is if there is none, or if the preferences say not to."`
	Degraded string `json:"degraded,omitempty" doc:"Why the model's answer could not be used."`
}

// Ideas have all passed the checker. They are of the kind that was asked for.
type Ideas struct {
	Steps    []suggest.NextStep    `json:"steps,omitempty"`
	Formulas []suggest.FormulaIdea `json:"formulas,omitempty"`
	Keys     []form.KeyPair        `json:"keys,omitempty"`
}

var suggestionRequests = store.Bucket[[]SentRequest]("suggestion_requests") // by workspace, pipeline and user

// Suggest has the cheap model add to the local suggestions. It changes nothing, and is no turn of the chat.
func (s *Service) Suggest(ctx context.Context, caller workspace.Caller, pipeline string, request SuggestionRequest) (Suggestions, error) {
	scene, err := s.suggestionScene(ctx, caller, pipeline, request.Files)
	if err != nil {
		return Suggestions{}, err
	}
	wanted, err := s.wishFor(caller, scene.Pipeline, request)
	if err != nil {
		return Suggestions{}, err
	}
	answer := Suggestions{Local: wanted.local}
	chosen, err := s.Preferences(caller)
	if err != nil || !chosen.Suggest || wanted.request == "" {
		return answer, err
	}
	model, err := s.ModelFor(caller, SmallTier)
	if _, unset := errors.AsType[*workspace.Error](err); unset {
		return answer, nil
	} else if err != nil {
		return Suggestions{}, err
	}
	answer.Model, scene.Pinned, scene.Request = model.Name, wanted.pinned, wanted.request

	limited, cancel := context.WithTimeout(ctx, s.suggestionTime)
	defer cancel()
	task := agent.Task{Instructions: instructions("suggest"), Scene: scene, Limits: agent.Limits{Rounds: 1}}
	outcome, err := agent.Run(limited, brief(model.Learnt(limited), suggestionWindow, suggestionReply), task, agent.Observer{
		Sending: func(sent agent.Request) error {
			return s.keepLatest(suggestionRequests, chatKey(caller, pipeline), sent)
		},
	})
	switch {
	case ctx.Err() != nil:
		return Suggestions{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		answer.Degraded = "The model did not answer in time."
	case err != nil:
		answer.Degraded = err.Error()
	case !wanted.gather(outcome.Reply, &answer.Added) && outcome.Reply.Declined == "":
		answer.Degraded = "None of the model's suggestions passed the checker."
	}
	return answer, nil
}

func (s *Service) suggestionScene(ctx context.Context, caller workspace.Caller, pipeline string, files change.Files) (agent.Scene, error) {
	item, err := s.config.Workspace.Get(caller, pipeline)
	if err != nil {
		return agent.Scene{}, err
	}
	if len(files) == 0 {
		files = item.Files
	}
	// Only fresh facts tell which of the columns' names are cells.
	facts, err := s.config.Workspace.Facts(ctx, caller, pipeline, files[change.CodeFile])
	if err != nil {
		return agent.Scene{}, err
	}
	scene := agent.Scene{NoFiles: true, Pipeline: change.Open(item.Files, check.Options{Facts: facts}).Edited(files)}
	return scene, s.config.Store.View(func(tx *store.Tx) error {
		earlier, err := restored.List(tx, caller.Key(item.ID))
		scene.Restored = slices.Concat(earlier...)
		return err
	})
}

// SuggestionRequests returns the last few requests that Suggest sent for a pipeline, the latest first.
func (s *Service) SuggestionRequests(caller workspace.Caller, pipeline string) (sent []SentRequest, err error) {
	if _, err := s.config.Workspace.Get(caller, pipeline); err != nil {
		return nil, err
	}
	err = s.config.Store.View(func(tx *store.Tx) error {
		sent, _, err = suggestionRequests.Get(tx, chatKey(caller, pipeline))
		return err
	})
	return append([]SentRequest{}, sent...), err
}
