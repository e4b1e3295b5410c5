package schedule

import (
	"errors"
	"time"

	"headrace/server/internal/cron"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// shownTimes is how many of a schedule's next times are told.
const shownTimes = 5

// TriggerStatus is a deployed schedule or webhook as it is now.
type TriggerStatus struct {
	ID          string                `json:"id"`
	Kind        workspace.Kind        `json:"kind"`
	Path        string                `json:"path"`
	Spec        Spec                  `json:"spec"`
	RunsAs      string                `json:"runs_as"`
	Active      bool                  `json:"active" doc:"It is enabled and not paused."`
	Paused      string                `json:"paused,omitempty" doc:"Why it is paused."`
	LostAccess  bool                  `json:"lost_access,omitempty"`
	Next        []time.Time           `json:"next" doc:"A schedule's next five times, in its zone."`
	LastRun     *workspace.RunSummary `json:"last_run,omitempty"`
	Failures    int                   `json:"failures" doc:"The failed or missed runs since the last that succeeded."`
	Unwatched   bool                  `json:"unwatched,omitempty" doc:"Nobody is told when a run fails."`
	Undelivered *Undelivered          `json:"undelivered,omitempty"`
	HasToken    bool                  `json:"has_token,omitempty"`
	MayEdit     bool                  `json:"may_edit,omitempty" doc:"The caller may pause, resume and change it."`
}

// Changed is the event that a trigger's status has changed.
type Changed struct {
	ID string `json:"id"`
}

// TriggerFilter picks triggers.
type TriggerFilter struct {
	store.Paging
	Kind       workspace.Kind `query:"kind" enum:"schedule,trigger"`
	Target     string         `query:"target" doc:"The path of what they run."`
	TargetKind workspace.Kind `query:"target_kind" enum:"pipeline,script,workflow"`
}

// TriggerPage is a page of triggers, the oldest first.
type TriggerPage struct {
	Triggers []TriggerStatus `json:"triggers"`
	Next     string          `json:"next,omitempty"`
}

var errNoTrigger = workspace.Refuse(workspace.NotFound, "There is no such schedule or webhook, or it is not deployed. None is active in a fork.")

// Preview returns the next times of an expression.
func Preview(expression, zone string) ([]time.Time, error) {
	times, err := cron.Parse(expression, zone)
	if err != nil {
		return nil, workspace.Refuse(workspace.Invalid, "%s.", err)
	}
	return times.Upcoming(time.Now(), shownTimes), nil
}

func statusOf(tx *store.Tx, caller workspace.Caller, t trigger) TriggerStatus {
	status := TriggerStatus{
		ID: t.ID, Kind: t.Kind, Path: t.Path, Spec: t.Spec, RunsAs: t.Owner, Active: t.active(), Paused: t.Paused, LostAccess: t.LostAccess,
		Next: []time.Time{}, Failures: t.Failures, Undelivered: t.Undelivered, HasToken: t.TokenHash != nil, MayEdit: caller.Writes(t.Path),
	}
	if t.Spec.NotifyURL == "" && t.Spec.OnFailure == "" {
		fallback, _, err := noticeSettings.Get(tx, store.KeyOf(t.Workspace))
		status.Unwatched = t.Spec.MuteWorkspaceWide || err == nil && fallback.none()
	}
	if caller.IsModel() {
		status.hideValues()
	}
	if times, after := t.pending(); times != nil {
		status.Next = times.Upcoming(after, shownTimes)
	}
	if run, err := workspace.RunIn(tx, t.Workspace, t.LastRun); err == nil && caller.Sees(run.RunHead) {
		status.LastRun = new(run.Summary())
	}
	return status
}

// hideValues leaves out the inputs, and the address for notices, which is often a credential and which a failure may quote.
func (t *TriggerStatus) hideValues() {
	t.Spec.Args, t.Spec.OnFailureArgs, t.Spec.OnRecoveryArgs, t.Spec.OnSuccessArgs, t.Spec.NotifyURL = nil, nil, nil, nil, ""
	if failed := t.Undelivered; failed != nil {
		t.Undelivered = &Undelivered{Time: failed.Time, Run: failed.Run, Error: "A notice was not delivered."}
	}
}

// List returns the deployed schedules and webhooks that the caller may read.
func (s *Service) List(caller workspace.Caller, filter TriggerFilter) (TriggerPage, error) {
	page := TriggerPage{Triggers: []TriggerStatus{}}
	err := s.config.Store.View(func(tx *store.Tx) error {
		found, next, err := triggers.Page(tx, caller.Key(), store.Forward, filter.Paging, func(t trigger) bool {
			return caller.Reads(t.Path) && (filter.Kind == "" || filter.Kind == t.Kind) &&
				(filter.Target == "" || filter.Target == t.Spec.Target) && (filter.TargetKind == "" || filter.TargetKind == t.Spec.Kind)
		})
		for _, t := range found {
			page.Triggers = append(page.Triggers, statusOf(tx, caller, t))
		}
		page.Next = next
		return err
	})
	return page, err
}

func find(tx *store.Tx, caller workspace.Caller, id string) (trigger, error) {
	t, found, err := triggers.Get(tx, caller.Key(id))
	if err == nil && (!found || !caller.Reads(t.Path)) {
		err = errNoTrigger
	}
	return t, err
}

// Status returns one deployed schedule or webhook.
func (s *Service) Status(caller workspace.Caller, id string) (status TriggerStatus, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		t, err := find(tx, caller, id)
		if err == nil {
			status = statusOf(tx, caller, t)
		}
		return err
	})
	return status, err
}

// control changes a trigger for a caller who may edit it.
func (s *Service) control(caller workspace.Caller, id, action string, change func(*trigger) error) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		t, err := find(tx, caller, id)
		if err == nil {
			err = caller.NeedWrite(t.Path)
		}
		if err == nil {
			err = change(&t)
		}
		if err != nil {
			return err
		}
		return errors.Join(s.save(tx, t), workspace.Audit(tx, caller, action, t.Path))
	})
}

// Pause stops a trigger until Resume. A run that it has started goes on.
func (s *Service) Pause(caller workspace.Caller, id string) error {
	return s.control(caller, id, "pause", func(t *trigger) error {
		if t.Paused == "" {
			t.Paused = caller.User + " paused it."
		}
		return nil
	})
}

// Resume sets a paused trigger going from now on. With takeOver it runs as the caller from then on.
func (s *Service) Resume(caller workspace.Caller, id string, takeOver bool) error {
	read, err := s.load(caller.Key(id))
	if err != nil {
		return err
	}
	if takeOver {
		read.Owner = caller.User
	}
	_, obstacle := s.ownerOf(read)
	return s.control(caller, id, "resume", func(t *trigger) error {
		if errors.Is(obstacle, errLostAccess) {
			return workspace.Refuse(workspace.Conflict, "It would run as %s, who has no access to %q. Restore that, or take it over.", read.Owner, t.Spec.Target)
		}
		if t.Paused != "" {
			t.Cursor = time.Now()
		}
		t.Owner, t.Paused, t.LostAccess = read.Owner, "", false
		return obstacle
	})
}
