package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"headrace/server/internal/schedule"
	"headrace/server/internal/workspace"
)

const triggerPath = "/api/triggers/{item}"

type (
	previewRequest struct {
		Schedule string `query:"schedule" required:"true" maxLength:"1000" doc:"A cron expression; seconds come first, and may be left out."`
		Timezone string `query:"timezone" doc:"Such as Europe/Paris; by default UTC."`
	}
	nextTimes struct {
		Times []time.Time `json:"times"`
	}
	resumption struct {
		TakeOver bool `json:"take_over,omitempty" doc:"It runs as the caller from now on."`
	}
	resumeRequest struct {
		ItemRef
		Body *resumption
	}
	webhookAccess struct {
		Token string `json:"token" doc:"It is shown only now."`
		URL   string `json:"url"`
	}
)

func (s *server) triggerRoutes() {
	route(s, operation("previewSchedule", http.MethodGet, "/api/schedules/preview", "List the next five times of a cron expression", mayView, showsStructure),
		func(_ context.Context, _ workspace.Caller, in *previewRequest) (nextTimes, error) {
			times, err := schedule.Preview(in.Schedule, in.Timezone)
			return nextTimes{times}, err
		})
	route(s, operation("editTriggerFile", http.MethodPost, "/api/schedules/edit", "Read or change the settings in a schedule's or webhook's file, storing nothing", mayView, showsStructure),
		func(_ context.Context, _ workspace.Caller, in *body[schedule.SpecEdit]) (schedule.EditedSpec, error) {
			return schedule.Edit(in.Body)
		})
	route(s, operation("listTriggers", http.MethodGet, "/api/triggers", "List the deployed schedules and webhooks", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *schedule.TriggerFilter) (schedule.TriggerPage, error) {
			return s.Schedule.List(caller, *in)
		})
	route(s, operation("getTrigger", http.MethodGet, triggerPath, "Get a schedule's or webhook's status and next times", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (schedule.TriggerStatus, error) {
			return s.Schedule.Status(caller, in.Item)
		})
	action(s, operation("pauseTrigger", http.MethodPost, triggerPath+"/pause", "Pause a schedule or webhook", mayEdit, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) error {
			return s.Schedule.Pause(caller, in.Item)
		})
	action(s, operation("resumeTrigger", http.MethodPost, triggerPath+"/resume", "Resume a schedule or webhook", mayEdit, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *resumeRequest) error {
			return s.Schedule.Resume(caller, in.Item, cmp.Or(in.Body, &resumption{}).TakeOver)
		})
	route(s, operation("createWebhookToken", http.MethodPost, triggerPath+"/token", "Give a webhook a new token, and revoke the old one", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) (webhookAccess, error) {
			token, err := s.Schedule.NewToken(caller, in.Item)
			return webhookAccess{Token: token, URL: s.PublicURL + "/api/w/" + caller.Workspace + "/hooks/" + in.Item}, err
		})
	action(s, withoutData(operation("revokeWebhookToken", http.MethodDelete, triggerPath+"/token", "Revoke a webhook's token", mayEdit, hidden)),
		func(_ context.Context, caller workspace.Caller, in *ItemRef) error {
			return s.Schedule.RevokeToken(caller, in.Item)
		})
	route(s, operation("getNotices", http.MethodGet, "/api/notices", "Get who is told of the workspace's failed runs", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (schedule.NoticeSettings, error) {
			return s.Schedule.Notices(caller)
		})
	route(s, operation("setNotices", http.MethodPut, "/api/notices", "Set who is told of the workspace's failed runs", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[schedule.Recipients]) (schedule.NoticeSettings, error) {
			return s.Schedule.SetNotices(caller, in.Body)
		})
}
