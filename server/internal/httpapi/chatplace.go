package httpapi

import (
	"cmp"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
)

// chatPlace is a path under which chats are served. The routes of turns are under both.
type chatPlace struct {
	path, parameter, doc string
	// suffix sets the ids of its turns' operations apart.
	suffix string
	// toAsk is what starting and steering a turn takes. The copilot asks more for an item's chat.
	toAsk workspace.Permission
}

var (
	pipelineChat = chatPlace{pipelinePath, "pipeline", "The pipeline's id.", "", mayEdit}
	anyChat      = chatPlace{"/api/chats/{chat}", "chat", "The id of a workspace chat, or of the item that the chat is about.", "InChat", mayRun}
)

// ChatRef names a chat under either place. It is exported so that requests can embed it.
type ChatRef struct{ Chat string }

// Resolve reads the parameter, which has another name in each place.
func (r *ChatRef) Resolve(exchange huma.Context) []error {
	r.Chat = cmp.Or(exchange.Param(anyChat.parameter), exchange.Param(pipelineChat.parameter))
	if strings.ContainsRune(exchange.URL().Path, 0) { // it would part a key of the store
		return []error{&huma.ErrorDetail{Location: "path", Message: "holds a NUL"}}
	}
	return nil
}

type chatRequest[T any] struct {
	ChatRef
	Body T
}

func (p chatPlace) operation(id, method, path, summary string, needs workspace.Permission) huma.Operation {
	op := operation(id, method, p.path+path, summary, needs, hidden)
	op.Parameters = []*huma.Param{{Name: p.parameter, In: "path", Required: true, Description: p.doc, Schema: &huma.Schema{Type: huma.TypeString}}}
	return op
}

// shared describes a route that both places have.
func (p chatPlace) shared(id, method, path, summary string, needs workspace.Permission) huma.Operation {
	return p.operation(id+p.suffix, method, path, summary, needs)
}

// withAttachments lets a route take a message with all that may be attached to it.
func withAttachments(op huma.Operation) huma.Operation {
	op.MaxBodyBytes, op.BodyReadTimeout = copilot.MaxAskBytes, 10*time.Minute
	return op
}
