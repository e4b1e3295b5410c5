package httpapi

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/eval"
	"headrace/server/internal/instance"
	"headrace/server/internal/workspace"
)

// evalEvents documents the events of a model's test.
type evalEvents struct {
	Score eval.Score `json:"score" doc:"At the start and after each task."`
	Error apiError   `json:"error" doc:"Why the test could not go on."`
}

type evalRequest struct {
	Model string           `query:"model" doc:"A saved model, as PROVIDER/NAME; the default one if left out."`
	Kinds []workspace.Kind `query:"kind" enum:"pipeline,script,workflow,app" doc:"The kinds of task; pipeline if left out. The others run the code that the model writes."`
}

// ForEval serves the instance that an evaluation's scripts call and its apps are shown by.
func ForEval(ui fs.FS) eval.Server {
	return func(services *instance.Instance, address string) (http.Handler, string) {
		access := Access{LinkToken: rand.Text(), LocalToken: rand.Text()}
		return New(Config{Instance: services, UI: ui, Access: access}), access.SignInLink(address)
	}
}

func (s *server) evalRoutes() {
	op := operation("scoreModel", http.MethodPost, "/api/model/eval", "Score a saved model on the bundled tasks, which send it none of your data", mayAdminister, hidden)
	stream(s, asEvents[evalEvents](s, op, "The score as it grows. Closing the connection stops the test."),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *evalRequest) error {
			model, err := s.Copilot.ModelFor(caller, copilot.DefaultTier)
			if in.Model != "" {
				model, err = s.Copilot.ModelByID(caller, in.Model)
			}
			if err != nil {
				return err
			}
			if len(in.Kinds) == 0 {
				in.Kinds = []workspace.Kind{workspace.PipelineKind}
			}
			events := make(chan workspace.Event)
			send := func(kind string, data any) {
				select {
				case events <- workspace.Event{Type: kind, Data: data}:
				case <-r.Context().Done():
				}
			}
			go func() {
				defer close(events)
				_, err := eval.Run(r.Context(), model.Model, eval.Options{Kinds: in.Kinds, Runner: s.RunnerConfig, Serve: ForEval(s.UI), Scored: func(score eval.Score) {
					score.Verdicts = maps.Clone(score.Verdicts)
					send("score", score)
				}})
				if err != nil {
					send("error", refuse(http.StatusBadGateway, "%s", err))
				}
			}()
			sendEvents(w, r, events, func(workspace.Event) (keep, last bool) { return true, false })
			return nil
		})
}
