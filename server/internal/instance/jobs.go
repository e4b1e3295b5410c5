package instance

import (
	"context"
	"time"

	"headrace/server/internal/aistep"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/schedule"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

func (in *Instance) openJobs(config Config) {
	in.Jobs = jobs.New(jobs.Config{
		Store: in.Store, Vault: in.Vault, Workspace: in.Workspace, Resources: in.Resources, Scripts: in.Scripts,
		OpenBucket: config.Runner.Drivers.Bucket, LocalURL: config.LocalURL, PublicURL: config.PublicURL, MaxScripts: config.MaxScripts,
	})
	in.Jobs.SetTools(in.Plugins)
	in.Jobs.SetAgents(aistep.Runner{Store: in.Store, Model: func(_ context.Context, caller workspace.Caller, id string) (llm.Model, error) {
		model, err := in.Copilot.ModelByID(caller, id)
		return model.Model, err
	}})
	in.Schedule = schedule.New(schedule.Config{
		Store: in.Store, Workspace: in.Workspace, Runner: in.Jobs,
		Variable: func(caller workspace.Caller, path string) (string, error) {
			return in.Resources.For(caller).Variable(path)
		},
	})
	in.Workspace.OnRunEnd(func(tx *store.Tx, _ string, run workspace.Run) error {
		tx.OnCommit(func() {
			in.Metrics.RunEnded(string(run.Kind), string(run.Status), time.Duration(run.Seconds*float64(time.Second)))
		})
		return nil
	})
}

// resumeRuns sees to the last server's runs before the schedules start, which skip a slot while a run goes on.
func (in *Instance) resumeRuns(config Config) error {
	in.onClose(in.Jobs.Close)
	in.onClose(in.Schedule.Close)
	in.Workspace.LimitHistory(config.Retention)
	if err := in.Jobs.Resume(); err != nil {
		return err
	}
	return in.Schedule.Start()
}
