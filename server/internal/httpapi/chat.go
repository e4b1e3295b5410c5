package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	turnsPath    = pipelinePath + "/turns"
	consentsPath = pipelinePath + "/consents"
	turnPath     = turnsPath + "/{turn}"
)

type (
	callAnswer struct {
		TurnRef
		Call int `path:"call" minimum:"0" doc:"Its place in the turn's calls."`
		Body copilot.Verdict
	}
	consentList struct {
		Consents []string `json:"consents"`
	}
	// TurnRef names a turn. It is exported so that requests can embed it.
	TurnRef struct {
		PipelineRef
		Turn string `path:"turn" doc:"The turn's id."`
	}
	turnRequest[T any] struct {
		TurnRef
		Body *T
	}
	imageRef struct {
		TurnRef
		Image int `path:"image" minimum:"0" doc:"Its place among the turn's pictures, from 0."`
	}
	turnsRequest struct {
		PipelineRef
		store.OptionalPaging
	}
	turnList struct {
		Turns []copilot.Turn `json:"turns"`
		Next  string         `json:"next,omitempty"`
	}
	acceptedTurn struct {
		Turn copilot.Turn   `json:"turn"`
		Item workspace.Item `json:"item"`
	}
	sentList struct {
		Requests []copilot.SentRequest `json:"requests"`
	}
)

// options returns the body, which may be left out.
func (r *turnRequest[T]) options() (options T) {
	if r.Body != nil {
		return *r.Body
	}
	return options
}

func (s *server) chatRoutes() {
	route(s, operation("listTurns", http.MethodGet, turnsPath, "Get the chat about a pipeline, oldest turn first", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *turnsRequest) (turnList, error) {
			turns, err := s.Copilot.Turns(caller, in.Pipeline)
			turns, next, pageErr := store.PageOf(turns, in.OptionalPaging, func(turn copilot.Turn) string { return turn.ID })
			return turnList{turns, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("startTurn", http.MethodPost, turnsPath, "Ask the copilot about the saved pipeline, or to change it; the answer comes by events", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *pipelineRequest[copilot.Ask]) (copilot.Turn, error) {
			return s.Copilot.Start(caller, in.Pipeline, in.Body)
		})
	route(s, operation("stopTurn", http.MethodPost, turnPath+"/stop", "Stop a running turn", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (copilot.Turn, error) {
			return s.Copilot.Stop(caller, in.Pipeline, in.Turn)
		})
	route(s, operation("acceptTurn", http.MethodPost, turnPath+"/accept", "Add a pending change to the pipeline, as one undo step", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *turnRequest[copilot.Acceptance]) (acceptedTurn, error) {
			turn, item, err := s.Copilot.Accept(context.WithoutCancel(ctx), caller, in.Pipeline, in.Turn, in.options())
			return acceptedTurn{turn, item}, err
		})
	route(s, operation("approveTurnCode", http.MethodPost, turnPath+"/approve", "Let the code steps of a pending change run in previews", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (copilot.Turn, error) {
			return s.Copilot.ApproveCode(caller, in.Pipeline, in.Turn)
		})
	route(s, operation("answerToolCall", http.MethodPost, turnPath+"/calls/{call}", "Approve or decline what a tool's call is waiting for", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *callAnswer) (copilot.Turn, error) {
			return s.Copilot.AnswerCall(caller, in.Pipeline, in.Turn, in.Call, in.Body)
		})
	route(s, operation("listConsents", http.MethodGet, consentsPath, "List what has been approved for the rest of the chat", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (consentList, error) {
			given, err := s.Copilot.Consents(caller, in.Pipeline)
			return consentList{given}, err
		})
	action(s, operation("withdrawConsents", http.MethodDelete, consentsPath, "Make the chat ask again before each tool's call", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) error {
			return s.Copilot.WithdrawConsents(caller, in.Pipeline)
		})
	route(s, operation("dismissTurn", http.MethodPost, turnPath+"/dismiss", "Drop a pending change", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *turnRequest[copilot.Rejection]) (copilot.Turn, error) {
			return s.Copilot.Dismiss(caller, in.Pipeline, in.Turn, in.options())
		})
	route(s, operation("listSentRequests", http.MethodGet, turnPath+"/requests", "Get exactly what a turn sent to the model", mayView, hidden),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (sentList, error) {
			requests, err := s.Copilot.Requests(caller, in.Pipeline, in.Turn)
			return sentList{requests}, err
		})
	stream(s, operation("getTurnImage", http.MethodGet, turnPath+"/images/{image}", "Get a picture that was attached to a turn", mayView, hidden),
		func(w http.ResponseWriter, _ *http.Request, caller workspace.Caller, in *imageRef) error {
			image, err := s.Copilot.Image(caller, in.Pipeline, in.Turn, in.Image)
			if err == nil {
				w.Header().Set("Content-Type", image.MediaType)
				_, _ = w.Write(image.Data) // fails only if the client has gone
			}
			return err
		})
}
