package schedule

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"headrace/server/internal/cron"
	"headrace/server/internal/jobs"
	"headrace/server/internal/pause"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	// longestWait bounds how long a timer trusts that the machine has not slept, nor its clock been set.
	longestWait = 30 * time.Second
	// onTime is how late a slot can start and not count as caught up.
	onTime = time.Minute
	// maxMissed is how many slots of one outage get a record each. Those before them share one.
	maxMissed      = 100
	fireAgainAfter = time.Second
)

// pending returns a schedule's times and the moment after which they are due, or nil if it is not going.
func (t trigger) pending() (times *cron.Schedule, after time.Time) {
	if t.Kind != workspace.ScheduleKind || !t.active() {
		return nil, after
	}
	times, _ = cron.Parse(t.Spec.Cron, t.Spec.Timezone) // it was checked when it was deployed
	if resumes := t.Spec.PausedUntil.Add(-time.Nanosecond); resumes.After(t.Cursor) {
		return times, resumes
	}
	return times, t.Cursor
}

// arm sets a schedule's timer by what the store says now.
func (s *Service) arm(key store.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timers == nil || s.life.Err() != nil {
		return
	}
	if timer := s.timers[key]; timer != nil {
		timer.Stop()
		delete(s.timers, key)
	}
	t, err := s.load(key)
	if err != nil {
		slog.Error("reading a schedule", "error", err)
	}
	if times, after := t.pending(); times != nil {
		if next := times.Next(after); !next.IsZero() {
			s.wake(key, next)
		}
	}
}

// wake needs s.mu.
func (s *Service) wake(key store.Key, due time.Time) {
	var timer *time.Timer
	timer = time.AfterFunc(min(time.Until(due), longestWait), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.timers[key] != timer || s.life.Err() != nil:
		case time.Now().Before(due):
			s.wake(key, due)
		default:
			s.working.Go(func() { s.fireOrRetry(key) })
		}
	})
	s.timers[key] = timer
}

func (s *Service) fireOrRetry(key store.Key) {
	if err := s.fire(key); err != nil && s.life.Err() == nil {
		slog.Error("starting a scheduled run", "error", err)
		_ = pause.For(s.life, fireAgainAfter)
	}
	s.arm(key)
}

// fire records every slot that is due and moves the cursor past them, in one transaction.
// So whenever the server is killed, each slot is recorded exactly once.
func (s *Service) fire(key store.Key) error {
	read, err := s.load(key)
	times, after := read.pending()
	if err != nil || times == nil {
		return err
	}
	now := time.Now()
	slots, earliest := dueSlots(times, after, now)
	if len(slots) == 0 {
		return nil
	}
	var order *jobs.Order
	owner, obstacle := s.ownerOf(read)
	if obstacle == nil {
		order, obstacle = s.config.Runner.Prepare(s.life, owner, jobs.Request{Kind: read.Spec.Kind, Path: read.Spec.Target, Inputs: read.Spec.Args})
	}
	if _, refused := errors.AsType[*workspace.Error](obstacle); obstacle != nil && !refused && !errors.Is(obstacle, errLostAccess) {
		return obstacle
	}
	return s.config.Store.Update(func(tx *store.Tx) error {
		t, found, err := triggers.Get(tx, key)
		if !found || !t.active() || !t.Cursor.Equal(read.Cursor) || t.Owner != read.Owner {
			return err
		}
		t.Cursor = now
		if err := s.save(tx, t); err != nil {
			return err
		}
		f := firing{Service: s, tx: tx, trigger: t, owner: owner, order: order}
		if errors.Is(obstacle, errLostAccess) {
			reason := t.revoke()
			return errors.Join(s.save(tx, t), f.record(slots[len(slots)-1], workspace.Missed, reason))
		}
		return errors.Join(f.missAll(earliest, slots[0], slots[:len(slots)-1]), f.start(slots[len(slots)-1], now, obstacle))
	})
}

// dueSlots returns the latest slots in (after, now], and the earliest of all if there are more than those.
// It looks back from now, so that a long outage costs no more than a short one.
func dueSlots(times *cron.Schedule, after, now time.Time) (slots []time.Time, earliest time.Time) {
	for window := time.Minute; ; window *= 2 {
		from := now.Add(-window)
		whole := !from.After(after)
		if whole {
			from = after
		}
		slots = nil
		for slot := times.Next(from); !slot.IsZero() && !slot.After(now); slot = times.Next(slot) {
			slots = append(slots[max(0, len(slots)-maxMissed):], slot)
		}
		if whole || len(slots) > maxMissed {
			if first := times.Next(after); len(slots) > 0 && first.Before(slots[0]) {
				earliest = first
			}
			return slots, earliest
		}
	}
}

// firing is one transaction's work on a schedule's due slots.
type firing struct {
	*Service
	tx      *store.Tx
	trigger trigger
	owner   workspace.Caller
	order   *jobs.Order // nil if the target cannot run
}

const wasDown = "The server was not running, or could not start it in time."

func (f firing) missAll(earliest, before time.Time, slots []time.Time) (err error) {
	if !earliest.IsZero() {
		err = f.record(earliest, workspace.Missed, fmt.Sprintf("%s This stands for every slot before %s too.", wasDown, before.Format(time.RFC3339)))
	}
	for _, slot := range slots {
		err = errors.Join(err, f.record(slot, workspace.Missed, wasDown))
	}
	return err
}

// start runs the latest slot, or records why not.
func (f firing) start(slot, now time.Time, obstacle error) error {
	late := now.Sub(slot) > onTime
	previous, err := workspace.RunIn(f.tx, f.trigger.Workspace, f.trigger.LastRun)
	switch {
	case obstacle != nil:
		return f.record(slot, workspace.Missed, obstacle.Error())
	case late && f.trigger.Spec.CatchUp == catchUpNone:
		return f.record(slot, workspace.Missed, wasDown)
	case err == nil && !workspace.Ended(previous.Status) && !f.trigger.Spec.overlaps():
		return f.record(slot, workspace.Skipped, "The run before it, #"+strings.TrimLeft(previous.ID, "0")+", had not ended.")
	}
	f.order.Run.Trigger = f.trigger.cause(slot)
	if late {
		f.order.Run.Reason = "Started late, to catch up."
	}
	err = f.config.Runner.Submit(f.tx, f.owner, f.order)
	if refusal, refused := errors.AsType[*workspace.Error](err); refused {
		return f.record(slot, workspace.Missed, refusal.Message)
	}
	return errors.Join(err, f.update(f.tx, f.trigger.key(), func(t *trigger) { t.LastRun = f.order.Run.ID }))
}

func (f firing) record(slot time.Time, status runner.Status, reason string) error {
	run := workspace.Run{RunHead: f.trigger.head(f.order, slot), Record: runner.Record{Status: status}, Reason: reason}
	return f.config.Workspace.AddRun(f.tx, f.owner, &run, nil)
}
