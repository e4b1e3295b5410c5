package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/felixge/httpsnoop"

	"headrace/server/internal/workspace"
)

const metricsPath = "/metrics"

type (
	backupOrder struct {
		Passphrase string `json:"passphrase,omitempty" doc:"Encrypts the backup, which then holds the key of the secrets too."`
	}
	rotation struct {
		Secrets int `json:"secrets" doc:"How many were encrypted anew."`
	}
)

func (s *server) operateRoutes() {
	stream(s, download(operation("backUp", http.MethodPost, "/api/backup", "Download the whole state as one file", superadminOnly, hidden)),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *body[*backupOrder]) error {
			file := &attachment{w: w, name: "headrace-" + time.Now().Format(time.DateOnly) + ".backup"}
			return file.end(s.BackUp(r.Context(), caller, file, cmp.Or(in.Body, &backupOrder{}).Passphrase))
		})
	route(s, operation("rotateKey", http.MethodPost, "/api/key/rotation", "Encrypt every secret under a new key", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (rotation, error) {
			count, err := s.RotateKey(caller)
			return rotation{count}, err
		})
	stream(s, withoutData(operation("getMetrics", http.MethodGet, metricsPath, "Get the server's metrics, in Prometheus' text format", mayView, hidden)),
		func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, _ *struct{}) error {
			s.Metrics.Handler().ServeHTTP(w, r)
			return nil
		})
}

type operationKey struct{}

// observed counts and logs each request that reaches a route. It names the operation and never the
// address, which may hold a token.
func (s *server) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var operation string
		answer := httpsnoop.CaptureMetrics(next, w, r.WithContext(context.WithValue(r.Context(), operationKey{}, &operation)))
		if operation != "" {
			s.Metrics.Answered(operation, answer.Code, answer.Duration)
			slog.Debug("request", "operation", operation, "status", answer.Code, "seconds", answer.Duration.Seconds(), "from", s.Access.clientOf(r))
		}
	})
}

// nameOperation tells observed which route a request came to.
func nameOperation(exchange huma.Context, next func(huma.Context)) {
	r, _ := humago.Unwrap(exchange)
	if operation, ok := r.Context().Value(operationKey{}).(*string); ok {
		*operation = exchange.Operation().OperationID
	}
	next(exchange)
}
