package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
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

// watch says whom a job's end is to be reported to, and with what rights.
type watch struct {
	Workspace string                 `json:"workspace"`
	User      string                 `json:"user"`
	Scopes    []workspace.Permission `json:"scopes"`
	Chat      string                 `json:"chat"`
}

var (
	chatJobs = store.Bucket[ChatJob]("chat_jobs")      // by chat and run
	watches  = store.Bucket[watch]("chat_job_watches") // by run, until it is reported or its chat has gone
)

// detach makes a test a background job.
func (t *talk) detach(run workspace.Run, item ItemRef) error {
	item.Digest = ""
	job := ChatJob{ID: run.ID, Item: item, Turn: t.turn.turn.ID, Started: run.Created, Status: run.Status}
	return t.config.Store.Update(func(tx *store.Tx) error {
		t.announceList(tx, t.caller, t.chat, "jobs")
		_, err := getTurn(tx, t.caller, t.chat, job.Turn)
		return errors.Join(err, chatJobs.Put(tx, chatKey(t.caller, t.chat, run.ID), job),
			watches.Put(tx, store.Key(run.ID), watch{t.caller.Workspace, t.caller.User, t.caller.Scopes, t.chat}))
	})
}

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

// WatchJobs reports the background jobs that ended unreported before this start.
func (s *Service) WatchJobs() error {
	all, err := fetchAll(s.config.Store, watches, "")
	for _, watch := range all {
		go s.reportTo(watch)
	}
	return err
}

// runEnded is a workspace.RunHook.
func (s *Service) runEnded(tx *store.Tx, _ string, run workspace.Run) error {
	watch, found, err := watches.Get(tx, store.Key(run.ID))
	if found {
		tx.OnCommit(func() { go s.reportTo(watch) })
	}
	return err
}

func forgetJobs(tx *store.Tx, chats store.Key) error {
	list, err := chatJobs.List(tx, chats)
	for _, job := range list {
		err = errors.Join(err, watches.Delete(tx, store.Key(job.ID)))
	}
	return errors.Join(err, chatJobs.DeleteAll(tx, chats))
}

// reportTo reports nothing to a user who has left.
func (s *Service) reportTo(watch watch) {
	if caller, err := s.config.Workspace.CallerOf(watch.User, watch.Workspace); err == nil {
		s.config.Workspace.Publish(caller, "chat_changed", ChatChanged{watch.Chat, "jobs"})
		s.reportJobs(caller, watch.Chat)
	}
}

// reportJobs starts a turn about the first job of a chat that has ended unreported. While another turn is
// open it does nothing, since the end of every turn calls it again.
func (s *Service) reportJobs(caller workspace.Caller, chat string) {
	list, err := s.Jobs(caller, chat)
	at := slices.IndexFunc(list, func(job ChatJob) bool { return !job.Reported && workspace.Ended(job.Status) })
	if err != nil || at < 0 || s.life.Err() != nil {
		return
	}
	err = s.report(caller, chat, list[at])
	if _, refused := errors.AsType[*workspace.Error](err); err != nil && !refused {
		slog.Error("reporting a background job", "error", err)
	}
}

func (s *Service) report(caller workspace.Caller, chat string, job ChatJob) error {
	watch, _, err := fetch(s.config.Store, watches, store.Key(job.ID))
	item, unread := s.subject(caller, chat)
	chosen, unknown := s.Preferences(caller)
	if err := errors.Join(err, unread, unknown); err != nil {
		return err
	}
	caller.Scopes, job.Reported = watch.Scopes, true
	request := fmt.Sprintf("The background test of the %s %s has ended (run %s).", job.Item.Kind, job.Item.Path, job.ID)
	l := launch{turn: Turn{Chat: chat, Started: time.Now(), Request: request, Answer: Answer{State: Running}}, base: item}
	l.carryOut = func(context.Context, *activeTurn) Result {
		result := Result{Answer: Answer{State: Answered}}
		result.say(diag.Text{{Text: fmt.Sprintf("It ended after %.0f seconds: %s.", job.Seconds, job.Status)}})
		return result
	}
	// The model carries on only with work that the user has left standing, if they let it work unprompted. It then asks again for each change.
	origin, _ := s.turn(caller, chat, job.Turn)
	if chosen.Suggest && item.ID == "" && origin.State == Answered && job.Status != runner.Cancelled {
		if t, turn, err := s.newTalk(caller, chat, item, Ask{Request: request}, nil); err == nil {
			t.reports, t.toolbox.asksAgain = &job, true
			l = launch{turn: turn, toolbox: t.toolbox, also: t.markStart, carryOut: t.carryOut}
		}
	}
	l.turn.Job = &job
	l.first = func(tx *store.Tx) error {
		last, err := turns.Last(tx, chatKey(caller, chat), 1)
		if _, awaited, _ := watches.Get(tx, store.Key(job.ID)); err != nil || !awaited || len(last) > 0 && last[0].State == Running {
			return cmp.Or[error](err, errBusy)
		}
		s.announceList(tx, caller, chat, "jobs")
		return errors.Join(watches.Delete(tx, store.Key(job.ID)), chatJobs.Put(tx, chatKey(caller, chat, job.ID), job))
	}
	_, err = s.open(caller, l)
	return err
}
