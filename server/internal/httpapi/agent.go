package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

const preferencesPath = "/api/copilot/preferences"

// turnEvents documents the events of one turn, which are those of the WebSocket.
type turnEvents struct {
	Turn      copilot.Turn      `json:"turn" doc:"The first event and the last, and each change between them."`
	TurnDelta copilot.TurnDelta `json:"turn_delta"`
}

func (s *server) agentRoutes(at chatPlace) {
	const until = "The turn's events, until it has ended. It goes on if the client leaves."
	stream(s, asEvents[turnEvents](s, withAttachments(at.shared("streamTurn", http.MethodPost, turnsPath+"/stream", "Start a turn and follow it", at.toAsk)), until),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *chatRequest[copilot.Ask]) error {
			turn, err := s.Copilot.Start(caller, in.Chat, in.Body)
			if err != nil {
				return err
			}
			return s.followTurn(w, r, caller, in.Chat, turn.ID)
		})
	stream(s, asEvents[turnEvents](s, at.shared("followTurn", http.MethodGet, turnPath+"/events", "Follow a turn from where it is now", mayView), until),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *TurnRef) error {
			return s.followTurn(w, r, caller, in.Chat, in.Turn)
		})
	route(s, at.shared("resumeTurn", http.MethodPost, turnPath+"/resume", "Let a turn go on that an edit has paused or a restart has interrupted; stopping it discards it", at.toAsk),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (copilot.Turn, error) {
			return s.Copilot.Resume(caller, in.Chat, in.Turn)
		})
	route(s, at.shared("revertTurn", http.MethodPost, turnPath+"/revert", "Take back all that a turn has applied, as one undo step", mayEdit),
		func(ctx context.Context, caller workspace.Caller, in *TurnRef) (acceptedTurn, error) {
			turn, item, err := s.Copilot.Revert(context.WithoutCancel(ctx), caller, in.Chat, in.Turn)
			return acceptedTurn{turn, item}, err
		})
}

func (s *server) preferenceRoutes() {
	route(s, withoutData(operation("getPreferences", http.MethodGet, preferencesPath, "Get how the copilot works for the caller", mayView, hidden)),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (copilot.Preferences, error) {
			return s.Copilot.Preferences(caller)
		})
	route(s, withoutData(operation("setPreferences", http.MethodPut, preferencesPath, "Set how the copilot works for the caller", mayView, hidden)),
		func(_ context.Context, caller workspace.Caller, in *body[copilot.Preferences]) (copilot.Preferences, error) {
			return in.Body, s.Copilot.SetPreferences(caller, in.Body)
		})
}

func (s *server) followTurn(w http.ResponseWriter, r *http.Request, caller workspace.Caller, chat, id string) error {
	turn, events, stop, err := s.Copilot.Follow(caller, chat, id)
	if err != nil {
		return err
	}
	defer stop()
	sendEvents(w, r, events, func(event workspace.Event) (keep, last bool) {
		switch data := event.Data.(type) {
		case copilot.Turn:
			return data.ID == id, data.ID == id && data.State != copilot.Running && data.State != copilot.Paused
		case copilot.TurnDelta:
			return data.Turn == id, false
		}
		return false, false
	}, workspace.Event{Type: "turn", Data: turn})
	return nil
}
