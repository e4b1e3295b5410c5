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
	turnsPath    = "/turns"
	consentsPath = "/consents"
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
		ChatRef
		Turn string `path:"turn" doc:"The turn's id."`
	}
	turnRequest[T any] struct {
		TurnRef
		Body *T
	}
	imageRef struct {
		TurnRef
		Image     int  `path:"image" minimum:"0" doc:"Its place among the turn's pictures, from 0."`
		Thumbnail bool `query:"thumbnail" doc:"At most 320 pixels a side."`
	}
	pictureUpload struct {
		FileBody
		Name string `query:"name" maxLength:"200" doc:"What a refusal calls it."`
	}
	iconRef struct {
		TurnRef
		Source string `query:"source" required:"true" doc:"The url of one of the turn's sources."`
	}
	turnsRequest struct {
		ChatRef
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
	for _, at := range []chatPlace{pipelineChat, anyChat} {
		s.turnRoutes(at)
		s.agentRoutes(at)
	}
	upload := withFile(operation("uploadPicture", http.MethodPost, "/api/copilot/pictures", "Upload a picture for a message, sent as the body", mayRun, hidden))
	route(s, upload, func(_ context.Context, _ workspace.Caller, in *pictureUpload) (copilot.Attachment, error) {
		return s.Copilot.UploadPicture(in.Name, in.content)
	})
	s.workspaceChatRoutes()
	s.preferenceRoutes()
}

func (s *server) turnRoutes(at chatPlace) {
	route(s, at.shared("listTurns", http.MethodGet, turnsPath, "Get the turns of a chat, the oldest first", mayView),
		func(_ context.Context, caller workspace.Caller, in *turnsRequest) (turnList, error) {
			turns, err := s.Copilot.Turns(caller, in.Chat)
			turns, next, pageErr := store.PageOf(turns, in.OptionalPaging, func(turn copilot.Turn) string { return turn.ID })
			return turnList{turns, next}, cmp.Or(err, pageErr)
		})
	route(s, withAttachments(at.shared("startTurn", http.MethodPost, turnsPath, "Send the copilot a message; the answer comes by events", at.toAsk)),
		func(_ context.Context, caller workspace.Caller, in *chatRequest[copilot.Ask]) (copilot.Turn, error) {
			return s.Copilot.Start(caller, in.Chat, in.Body)
		})
	route(s, at.shared("stopTurn", http.MethodPost, turnPath+"/stop", "Stop a running turn", mayView),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (copilot.Turn, error) {
			return s.Copilot.Stop(caller, in.Chat, in.Turn)
		})
	route(s, at.shared("acceptTurn", http.MethodPost, turnPath+"/accept", "Add a pending change to its item, as one undo step", mayEdit),
		func(ctx context.Context, caller workspace.Caller, in *turnRequest[copilot.Acceptance]) (acceptedTurn, error) {
			turn, item, err := s.Copilot.Accept(context.WithoutCancel(ctx), caller, in.Chat, in.Turn, in.options())
			return acceptedTurn{turn, item}, err
		})
	route(s, at.shared("approveTurnCode", http.MethodPost, turnPath+"/approve", "Let the code steps of a pending change run in previews", mayEdit),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (copilot.Turn, error) {
			return s.Copilot.ApproveCode(caller, in.Chat, in.Turn)
		})
	route(s, withAttachments(at.shared("answerToolCall", http.MethodPost, turnPath+"/calls/{call}", "Approve or decline what a tool's call is waiting for", at.toAsk)),
		func(_ context.Context, caller workspace.Caller, in *callAnswer) (copilot.Turn, error) {
			return s.Copilot.AnswerCall(caller, in.Chat, in.Turn, in.Call, in.Body)
		})
	route(s, at.shared("listConsents", http.MethodGet, consentsPath, "List what has been approved for the rest of the chat", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) (consentList, error) {
			given, err := s.Copilot.Consents(caller, in.Chat)
			return consentList{given}, err
		})
	action(s, at.shared("withdrawConsents", http.MethodDelete, consentsPath, "Make the chat ask again before each tool's call", mayView),
		func(_ context.Context, caller workspace.Caller, in *ChatRef) error {
			return s.Copilot.WithdrawConsents(caller, in.Chat)
		})
	route(s, at.shared("dismissTurn", http.MethodPost, turnPath+"/dismiss", "Drop a pending change", mayEdit),
		func(_ context.Context, caller workspace.Caller, in *turnRequest[copilot.Rejection]) (copilot.Turn, error) {
			return s.Copilot.Dismiss(caller, in.Chat, in.Turn, in.options())
		})
	route(s, at.shared("listSentRequests", http.MethodGet, turnPath+"/requests", "Get exactly what a turn sent to the model", mayView),
		func(_ context.Context, caller workspace.Caller, in *TurnRef) (sentList, error) {
			requests, err := s.Copilot.Requests(caller, in.Chat, in.Turn)
			return sentList{requests}, err
		})
	stream(s, at.shared("getTurnImage", http.MethodGet, turnPath+"/images/{image}", "Get a picture that was attached to a turn", mayView),
		func(w http.ResponseWriter, _ *http.Request, caller workspace.Caller, in *imageRef) error {
			get := s.Copilot.Image
			if in.Thumbnail {
				get = s.Copilot.Thumbnail
			}
			image, err := get(caller, in.Chat, in.Turn, in.Image)
			return sendPicture(w, image.MediaType, image.Data, err)
		})
	stream(s, at.shared("getSourceIcon", http.MethodGet, turnPath+"/icon", "Get the icon of a site that a turn's web search found", mayView),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *iconRef) error {
			icon, err := s.Copilot.SourceIcon(r.Context(), caller, in.Chat, in.Turn, in.Source)
			return sendPicture(w, icon.MediaType, icon.Data, err)
		})
}

func sendPicture(w http.ResponseWriter, mediaType string, data []byte, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", mediaType)
		_, _ = w.Write(data) // fails only if the client has gone
	}
	return err
}
