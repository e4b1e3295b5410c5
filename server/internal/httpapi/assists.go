package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
)

type assistRef struct {
	Assist string `path:"assist" pattern:"^[a-z_-]{1,40}$"`
}

func (s *server) assistRoutes() {
	assist(s, "summariseCode", "summary", "Have a model say in a line what some code does", mayEdit, (*copilot.Service).Summarise)
	assist(s, "completeCode", "completion", "Have a model go on from the cursor; closing the request stops it", mayEdit, (*copilot.Service).Complete)
	assist(s, "writeCron", "cron", "Have a model turn a sentence into a cron expression, with its next five times", mayEdit, (*copilot.Service).WriteCron)
	assist(s, "fillForm", "form", "Have a model read a run's inputs from a sentence", mayRun, (*copilot.Service).FillForm)
	route(s, withoutData(operation("editItemSettings", http.MethodPost, "/api/scripts/settings", "Read or change the summary and AI form filling in a script.yaml or flow.yaml, storing nothing", mayView, hidden)),
		func(_ context.Context, _ workspace.Caller, in *body[jobs.SettingsEdit]) (jobs.EditedSettings, error) {
			return jobs.EditSettings(in.Body)
		})
	route(s, operation("listAssistRequests", http.MethodGet, "/api/assists/{assist}/requests", "Get your last requests of an assist as they were sent, the latest first", mayRun, hidden),
		func(_ context.Context, caller workspace.Caller, in *assistRef) (suggestionRequests, error) {
			sent, err := s.Copilot.AssistRequests(caller, in.Assist)
			return suggestionRequests{sent}, err
		})
}

// assist adds the route of a question to a model that is no turn of a chat.
func assist[In, Out any](s *server, id, name, summary string, needs workspace.Permission, ask func(*copilot.Service, context.Context, workspace.Caller, In) (Out, error)) {
	route(s, operation(id, http.MethodPost, "/api/assists/"+name, summary, needs, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[In]) (Out, error) {
			return ask(s.Copilot, ctx, caller, in.Body)
		})
}
