package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/workspace"
)

const eventStream = "text/event-stream"

// asEvents documents that an operation answers with server-sent events, which are the properties of T.
func asEvents[T any](s *server, op huma.Operation, description string) huma.Operation {
	schema := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
	op.Responses = map[string]*huma.Response{"200": {Description: description, Content: map[string]*huma.MediaType{eventStream: {Schema: schema}}}}
	return op
}

// sendEvents writes each event that pick keeps, and a comment now and then so that no proxy hangs up,
// until pick says that it was the last, the channel closes or the client leaves.
func sendEvents(w http.ResponseWriter, r *http.Request, events <-chan workspace.Event, pick func(workspace.Event) (keep, last bool), first ...workspace.Event) {
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("X-Accel-Buffering", "no")
	// A client that has gone ends the request's context, so errors are left to that.
	write := func(text string) {
		_, _ = fmt.Fprint(w, text)
		_ = http.NewResponseController(w).Flush()
	}
	send := func(event workspace.Event) (last bool) {
		keep, last := pick(event)
		if keep {
			data, _ := json.Marshal(event.Data) // the socket encodes the same values
			write(fmt.Sprintf("event: %s\ndata: %s\n\n", event.Type, data))
		}
		return last
	}
	if slices.ContainsFunc(first, send) {
		return
	}
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for {
		select {
		case <-r.Context().Done():
			return
		case <-ping.C:
			write(": keepalive\n\n")
		case event, open := <-events:
			if !open || send(event) {
				return
			}
		}
	}
}
