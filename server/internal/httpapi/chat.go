package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

const (
	turnsPath = pipelinePath + "/turns"
	turnPath  = turnsPath + "/{turn}"
)

type (
	turnRef struct {
		PipelineRef
		Turn string `path:"turn" doc:"The turn's id."`
	}
	turnList struct {
		Turns []copilot.Turn `json:"turns"`
	}
	acceptedTurn struct {
		Turn copilot.Turn   `json:"turn"`
		Item workspace.Item `json:"item"`
	}
	sentList struct {
		Requests []copilot.SentRequest `json:"requests"`
	}
)

func (s *server) chatRoutes() {
	route(s, operation("listTurns", http.MethodGet, turnsPath, "Get the chat about a pipeline, oldest turn first"),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (turnList, error) {
			turns, err := s.Copilot.Turns(caller, in.Pipeline)
			return turnList{turns}, err
		})
	route(s, operation("startTurn", http.MethodPost, turnsPath, "Ask the copilot to build on the saved pipeline; the answer comes by events"),
		func(_ context.Context, caller workspace.Caller, in *pipelineRequest[copilot.Ask]) (copilot.Turn, error) {
			return s.Copilot.Start(caller, in.Pipeline, in.Body)
		})
	route(s, operation("stopTurn", http.MethodPost, turnPath+"/stop", "Stop a running turn"),
		func(_ context.Context, caller workspace.Caller, in *turnRef) (copilot.Turn, error) {
			return s.Copilot.Stop(caller, in.Pipeline, in.Turn)
		})
	route(s, operation("acceptTurn", http.MethodPost, turnPath+"/accept", "Add a pending change to the pipeline, as one undo step"),
		func(ctx context.Context, caller workspace.Caller, in *turnRef) (acceptedTurn, error) {
			turn, item, err := s.Copilot.Accept(context.WithoutCancel(ctx), caller, in.Pipeline, in.Turn)
			return acceptedTurn{turn, item}, err
		})
	route(s, operation("dismissTurn", http.MethodPost, turnPath+"/dismiss", "Drop a pending change"),
		func(_ context.Context, caller workspace.Caller, in *turnRef) (copilot.Turn, error) {
			return s.Copilot.Dismiss(caller, in.Pipeline, in.Turn)
		})
	route(s, operation("listSentRequests", http.MethodGet, turnPath+"/requests", "Get exactly what a turn sent to the model"),
		func(_ context.Context, caller workspace.Caller, in *turnRef) (sentList, error) {
			requests, err := s.Copilot.Requests(caller, in.Pipeline, in.Turn)
			return sentList{requests}, err
		})
}
