package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/author"
	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
)

type assistRef struct {
	Assist string `path:"assist" pattern:"^[a-z_-]{1,40}$"`
}

type placeRef struct {
	TurnRef
	Step string `query:"step" doc:"The id of a workflow's inline step."`
	File string `query:"file" doc:"The name of an app's file."`
}

type codeDecisionRequest struct {
	TurnRef
	Body copilot.CodeDecision
}

func (s *server) assistRoutes() {
	assist(s, "summariseCode", "summary", "Have a model say in a line what some code does", mayEdit, (*copilot.Service).Summarise)
	assist(s, "completeCode", "completion", "Have a model go on from the cursor; closing the request stops it", mayEdit, (*copilot.Service).Complete)
	assist(s, "writeCron", "cron", "Have a model turn a sentence into a cron expression, with its next five times", mayEdit, (*copilot.Service).WriteCron)
	assist(s, "wireStep", "wiring", "Suggest a step's inputs, a loop's items or a condition, from the shapes of earlier results", mayEdit, (*copilot.Service).Wire)
	assist(s, "fillForm", "form", "Have a model read a run's inputs from a sentence", mayRun, (*copilot.Service).FillForm)
	route(s, anyChat.shared("reviewCode", http.MethodGet, turnPath+"/hunks", "Get what a pending change would do to one text of its item, as that now is", mayEdit),
		func(_ context.Context, caller workspace.Caller, in *placeRef) (copilot.CodeReview, error) {
			return s.Copilot.ReviewCode(caller, in.Chat, in.Turn, author.CodePlace{Step: in.Step, File: in.File})
		})
	route(s, anyChat.shared("decideCode", http.MethodPost, turnPath+"/hunks", "Apply some hunks of a pending change as one undo step, and drop others", mayEdit),
		func(ctx context.Context, caller workspace.Caller, in *codeDecisionRequest) (acceptedTurn, error) {
			turn, item, err := s.Copilot.DecideCode(context.WithoutCancel(ctx), caller, in.Chat, in.Turn, in.Body)
			return acceptedTurn{turn, item}, err
		})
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
