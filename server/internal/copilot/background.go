package copilot

import (
	"context"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// shortWait is how long a turn waits for a test.
const shortWait = 15 * time.Second

// ChatJob is a test that outlasted a short wait. Its end is reported into its chat.
type ChatJob struct {
	ID       string        `json:"id" doc:"The run's."`
	Item     ItemRef       `json:"item"`
	Turn     string        `json:"turn" doc:"The turn that started it."`
	Started  time.Time     `json:"started"`
	Status   runner.Status `json:"status" enum:"queued,running,waiting,succeeded,failed,cancelled,interrupted,skipped"`
	Seconds  float64       `json:"seconds,omitempty"`
	Reported bool          `json:"reported,omitempty" doc:"The chat has a turn about its end."`
}

var chatJobs = store.Bucket[ChatJob]("chat_jobs") // by chat and run

// Jobs lists a chat's background jobs, the oldest first.
func (s *Service) Jobs(caller workspace.Caller, chat string) ([]ChatJob, error) {
	if _, err := s.subject(caller, chat); err != nil {
		return nil, err
	}
	list, err := fetchAll(s.config.Store, chatJobs, chatKey(caller, chat))
	for i, job := range list {
		if !job.Reported {
			list[i], _ = s.followJob(caller, job)
		}
	}
	return list, err
}

// followJob brings a job up to date with its run. One that the caller can no longer find counts as interrupted.
func (s *Service) followJob(caller workspace.Caller, job ChatJob) (ChatJob, workspace.Run) {
	run, err := s.config.Workspace.FindRun(caller, job.ID)
	if err != nil {
		run.Interrupt()
	}
	job.Status, job.Seconds = run.Status, run.Seconds
	return job, run
}

// CancelJob stops a background job, and returns it as it ended.
func (s *Service) CancelJob(ctx context.Context, caller workspace.Caller, chat, id string) (ChatJob, error) {
	job, found, err := fetch(s.config.Store, chatJobs, chatKey(caller, chat, id))
	if err == nil && !found {
		err = workspace.Refuse(workspace.NotFound, "This chat has no such job.")
	}
	if err == nil {
		_, err = s.config.Jobs.Cancel(ctx, caller, id, "Cancelled from its chat.")
	}
	job, _ = s.followJob(caller, job)
	return job, err
}

// WatchJobs takes up the background jobs that the last server left unreported.
func (s *Service) WatchJobs() error { return nil }

func (s *Service) reportJobs(workspace.Caller, string) {}
