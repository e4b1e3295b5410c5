package schedule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Notice tells of a run. It is the body that an address gets, and a handler's arguments.
type Notice struct {
	// Text is one line for a chat, which shows this field of what it is sent.
	Text         string         `json:"text"`
	Status       string         `json:"status"`
	Workspace    string         `json:"workspace_id"`
	Run          string         `json:"job_id"`
	Path         string         `json:"path"`
	Kind         workspace.Kind `json:"kind"`
	IsFlow       bool           `json:"is_flow"`
	SchedulePath string         `json:"schedule_path"`
	User         string         `json:"email"`
	Started      time.Time      `json:"started_at"`
	Slot         time.Time      `json:"slot,omitzero"`
	Step         string         `json:"step"`
	Error        *jobs.Failure  `json:"error"`
	FailedTimes  int            `json:"failed_times"`
}

func newNotice(space string, run workspace.Run, failures int) Notice {
	notice := Notice{
		Status: string(run.Status), Workspace: space, Run: run.ID, Path: run.Path, Kind: run.Kind, IsFlow: run.Kind == workspace.WorkflowKind,
		SchedulePath: run.Trigger.Path, User: run.Author, Started: run.Started, Slot: run.Trigger.Slot, Step: run.FailedStep, FailedTimes: failures,
	}
	// A chat may read markup in this line, so it holds nothing that a run's data could have written.
	notice.Text = fmt.Sprintf("Run %s of the %s %s: %s", run.ID, run.Kind, run.Path, run.Status)
	if run.FailedStep != "" {
		notice.Text += " at step " + run.FailedStep
	}
	if wentWrong(run.Status) {
		notice.Error = jobs.FailureOf(run)
	}
	return notice
}

// Recipients say where notices go.
type Recipients struct {
	URL     string           `json:"url,omitempty" doc:"Gets each notice as JSON by POST. It may be a variable, such as $var:f/ops/hook."`
	Handler string           `json:"handler,omitempty" doc:"Is run with each notice as its arguments: script/PATH or flow/PATH."`
	Args    workspace.Inputs `json:"args,omitempty" doc:"More arguments for the handler."`
}

func (r Recipients) none() bool { return r.URL == "" && r.Handler == "" }

// Undelivered is a notice that did not get through.
type Undelivered struct {
	Time  time.Time `json:"time"`
	Error string    `json:"error"`
	Run   string    `json:"run" doc:"The run that it told of, or the handler's."`
}

// NoticeSettings say who is told of a workspace's failed runs, unless their schedule names its own recipients.
type NoticeSettings struct {
	Recipients
	RunsAs      string       `json:"runs_as,omitempty" doc:"The admin who saved them, whose rights the handler has."`
	Undelivered *Undelivered `json:"undelivered,omitempty"`
}

var noticeSettings = store.Bucket[NoticeSettings]("notice_settings") // by workspace

// Notices returns the workspace's settings.
func (s *Service) Notices(caller workspace.Caller) (settings NoticeSettings, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		settings, _, err = noticeSettings.Get(tx, caller.Key())
		return err
	})
	return settings, err
}

// SetNotices replaces the workspace's settings.
func (s *Service) SetNotices(caller workspace.Caller, to Recipients) (NoticeSettings, error) {
	if err := checkURL(to.URL); err != nil {
		return NoticeSettings{}, workspace.Refuse(workspace.Invalid, "That cannot be saved: %s.", err)
	}
	if to.Handler != "" {
		kind, path := handlerOf(to.Handler)
		if _, err := s.config.Workspace.Released(caller, kind, path, 0); err != nil {
			return NoticeSettings{}, err
		}
	}
	settings := NoticeSettings{Recipients: to, RunsAs: caller.User}
	return settings, s.config.Store.Update(func(tx *store.Tx) error {
		return errors.Join(noticeSettings.Put(tx, caller.Key(), settings), workspace.Audit(tx, caller, "set notices", caller.Workspace))
	})
}

func (s *Service) tellWorkspace(tx *store.Tx, space, triggerID string, notice Notice) error {
	settings, _, err := noticeSettings.Get(tx, store.KeyOf(space))
	if err != nil {
		return err
	}
	return s.post(tx, letter{Workspace: space, Trigger: triggerID, As: settings.RunsAs, To: settings.Recipients, Notice: notice})
}

// post puts a notice in the outbox once for each recipient, so that one's failure does not repeat it for the other.
func (s *Service) post(tx *store.Tx, l letter) (err error) {
	for _, to := range []Recipients{{URL: l.To.URL}, {Handler: l.To.Handler, Args: l.To.Args}} {
		if one := l; !to.none() {
			one.To = to
			err = errors.Join(err, s.enqueue(tx, one))
		}
	}
	return err
}

// noteDelivery shows a failed delivery on its trigger or, without one, on the workspace's settings. Nil clears it.
func (s *Service) noteDelivery(tx *store.Tx, space, triggerID string, failure *Undelivered) error {
	if triggerID != "" {
		return s.update(tx, store.KeyOf(space, triggerID), func(t *trigger) { t.Undelivered = failure })
	}
	settings, found, err := noticeSettings.Get(tx, store.KeyOf(space))
	if !found {
		return err
	}
	settings.Undelivered = failure
	return noticeSettings.Put(tx, store.KeyOf(space), settings)
}

func (n Notice) inputs() (inputs workspace.Inputs) {
	encoded, _ := json.Marshal(n)
	_ = json.Unmarshal(encoded, &inputs) // which was just written
	return inputs
}

func (l letter) about() string { return cmp.Or(l.Notice.Run, l.Trigger) }
