package httpapi

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gorilla/websocket"

	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/schedule"
	"headrace/server/internal/workspace"
)

const (
	pingEvery = 20 * time.Second
	// silenceLimit drops a client that has missed two pings, or takes no more data.
	silenceLimit = 3 * pingEvery
	// maxIncomingBytes is small because a client has nothing to say.
	maxIncomingBytes = 1 << 10
)

// eventData documents the data of each type of event.
type eventData struct {
	Pipeline        workspace.Summary     `json:"pipeline" doc:"A pipeline was created, edited or renamed."`
	PipelineDeleted workspace.Summary     `json:"pipeline_deleted"`
	Item            workspace.Summary     `json:"item" doc:"An item of any kind was created, edited, deployed, renamed or restored."`
	ItemDeleted     workspace.Summary     `json:"item_deleted"`
	Facts           workspace.Summary     `json:"facts" doc:"A fact about this pipeline's data has changed."`
	Files           struct{}              `json:"files" doc:"A data file was added, replaced or deleted."`
	Run             workspace.Run         `json:"run" doc:"A run started, made progress or ended."`
	RunSteps        jobs.StepsChanged     `json:"run_steps" doc:"Some of a workflow's steps or approvals changed. Sent at most five times a second for a run."`
	Trigger         schedule.Changed      `json:"trigger" doc:"A schedule's or webhook's status changed."`
	Turn            copilot.Turn          `json:"turn" doc:"A chat turn started or changed its state."`
	TurnDelta       copilot.TurnDelta     `json:"turn_delta" doc:"The model wrote more of its reply."`
	Chat            copilot.WorkspaceChat `json:"chat" doc:"A workspace chat was created or renamed, or changed its status."`
	ChatDeleted     copilot.WorkspaceChat `json:"chat_deleted"`
	ChatChanged     copilot.ChatChanged   `json:"chat_changed" doc:"A chat's edits, jobs, artifacts or folders changed. Edits and jobs also follow the events of their items and runs."`
	Models          struct{}              `json:"models" doc:"The model settings changed."`
	OnDevice        copilot.OnDevice      `json:"on_device" doc:"On-device AI made progress or changed its state. Sent once its state has been asked for."`
}

var upgrader = websocket.Upgrader{
	CheckOrigin: fromOwnPage,
	Error: func(w http.ResponseWriter, _ *http.Request, status int, _ error) {
		writeError(w, refuse(status, "This route is a WebSocket."))
	},
}

func (s *server) eventRoutes() {
	data := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[eventData](), true, "")
	op := operation("events", http.MethodGet, "/api/events", "Follow changes over a WebSocket", mayView, hidden)
	op.Description = `Each message is {"type": TYPE, "data": DATA}, where TYPE is a property of EventData and DATA its value. ` +
		"Missed events are not sent again, so load what you show after each connect."
	op.DefaultStatus = http.StatusSwitchingProtocols
	op.Responses = map[string]*huma.Response{
		"101": {Description: "The socket is open", Content: map[string]*huma.MediaType{"application/json": {Schema: data}}},
	}
	stream(s, op, func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, _ *struct{}) error {
		// Subscribing comes first, so that nothing after the handshake is missed.
		events, stop := s.Workspace.Subscribe(caller)
		defer stop()
		// A failed upgrade has answered for itself.
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
			defer socket.Close()
			forward(r.Context(), events, socket)
		}
		return nil
	})
}

// forward sends events and pings until either side is done.
func forward(ctx context.Context, events <-chan workspace.Event, socket *websocket.Conn) {
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		awaitClose(socket)
	}()
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for err := error(nil); err == nil; {
		select {
		case <-gone:
			return
		case <-ctx.Done():
			sayGoodbye(socket)
			return
		case <-ping.C:
			err = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(silenceLimit))
		case event, open := <-events:
			if !open {
				sayGoodbye(socket)
				return
			}
			if err = socket.SetWriteDeadline(time.Now().Add(silenceLimit)); err == nil {
				err = socket.WriteJSON(event)
			}
		}
	}
}

func sayGoodbye(socket *websocket.Conn) {
	_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""), time.Now().Add(time.Second))
}

// awaitClose reads, which is what answers control frames, until the client closes or falls silent.
func awaitClose(socket *websocket.Conn) {
	socket.SetReadLimit(maxIncomingBytes)
	extend := func(string) error { return socket.SetReadDeadline(time.Now().Add(silenceLimit)) }
	socket.SetPongHandler(extend)
	for err := extend(""); err == nil; {
		_, _, err = socket.NextReader()
	}
}
