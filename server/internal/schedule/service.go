// Package schedule starts runs that nobody attends, by the clock or by a webhook, and tells of those that fail.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Runner starts runs. Submit is apart from Prepare so that a run is recorded in the transaction that decides on it.
type Runner interface {
	Prepare(ctx context.Context, caller workspace.Caller, request jobs.Request) (*jobs.Order, error)
	Submit(tx *store.Tx, caller workspace.Caller, order *jobs.Order) error
}

// Config holds what the service works with.
type Config struct {
	Store     *store.Store
	Workspace *workspace.Service
	Runner    Runner
	// Variable returns the value of a variable that holds the address for notices.
	Variable func(caller workspace.Caller, path string) (string, error)
	// Transport sends notices; by default it is net/http's.
	Transport http.RoundTripper
}

// trigger is a deployed schedule or webhook, with what has become of it.
type trigger struct {
	ID        string         `json:"id"`
	Kind      workspace.Kind `json:"kind"`
	Workspace string         `json:"workspace"`
	Path      string         `json:"path"`
	Owner     string         `json:"owner"`
	Spec      Spec           `json:"spec"`
	// Cursor is the time up to which every slot is recorded. The next one is derived from it, so none can be lost.
	Cursor     time.Time `json:"cursor"`
	Paused     string    `json:"paused,omitempty"` // why
	LostAccess bool      `json:"lost_access,omitempty"`
	LastRun    string    `json:"last_run,omitempty"`
	Failures   int       `json:"failures,omitempty"` // in a row
	// Undelivered is kept until a notice gets through.
	Undelivered *Undelivered `json:"undelivered,omitempty"`
	TokenHash   []byte       `json:"token_hash,omitempty"`
}

var triggers = store.Bucket[trigger]("triggers") // by workspace and item

func (t trigger) key() store.Key { return store.KeyOf(t.Workspace, t.ID) }

func (t trigger) active() bool { return t.Spec.enabled() && t.Paused == "" }

// Service is safe for concurrent use.
type Service struct {
	config Config
	// couriers bounds the notices that are on their way at once.
	couriers chan struct{}

	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	mu      sync.Mutex
	timers  map[store.Key]*time.Timer
}

const maxCouriers = 8

// New registers the two kinds and follows the ends of runs. Nothing fires before Start.
func New(config Config) *Service {
	s := &Service{config: config, couriers: make(chan struct{}, maxCouriers)}
	s.life, s.end = context.WithCancel(context.Background())
	config.Workspace.Register(s.rules(workspace.ScheduleKind, blankSchedule))
	config.Workspace.Register(s.rules(workspace.TriggerKind, blankWebhook))
	config.Workspace.OnRunEnd(s.runEnded)
	return s
}

// Start sets the schedules going, and sends the notices that the last server could not.
func (s *Service) Start() error {
	var scheduled, unsent []store.Key
	s.mu.Lock()
	s.timers = map[store.Key]*time.Timer{}
	s.mu.Unlock()
	err := s.config.Store.View(func(tx *store.Tx) error {
		scheduled, unsent = triggers.Keys(tx, ""), outbox.Keys(tx, "")
		return nil
	})
	s.spawn(func() {
		for _, key := range unsent {
			s.send(key)
		}
		for _, key := range scheduled {
			s.arm(key)
		}
	})
	return err
}

// Close stops the schedules. Notices that are not sent yet are kept for the next start.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	for _, timer := range s.timers {
		timer.Stop()
	}
	s.mu.Unlock()
	s.working.Wait()
}

// spawn does nothing before Start, which finds all that there is to do in the store, or after Close.
func (s *Service) spawn(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timers != nil && s.life.Err() == nil {
		s.working.Go(work)
	}
}

// load returns the zero trigger, which has no times and no token, for one that is not deployed.
func (s *Service) load(key store.Key) (t trigger, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		t, _, err = triggers.Get(tx, key)
		return err
	})
	return t, err
}

func (s *Service) save(tx *store.Tx, t trigger) error {
	tx.OnCommit(func() {
		s.arm(t.key())
		s.config.Workspace.Broadcast(t.Workspace, t.Path, "trigger", Changed{ID: t.ID})
	})
	return triggers.Put(tx, t.key(), t)
}

// update changes a trigger, if it is still deployed.
func (s *Service) update(tx *store.Tx, key store.Key, change func(*trigger)) error {
	t, found, err := triggers.Get(tx, key)
	if !found {
		return err
	}
	change(&t)
	return s.save(tx, t)
}

// errLostAccess wraps the reason why a trigger's owner can no longer run it.
var errLostAccess = errors.New("lost access")

// ownerOf returns a trigger's owner with the rights that they have now. If those
// no longer do, it returns errLostAccess and a caller who is only a name.
func (s *Service) ownerOf(t trigger) (workspace.Caller, error) {
	owner, err := s.config.Workspace.CallerOf(t.Owner, t.Workspace)
	if err == nil {
		err = owner.Need(workspace.RunItems)
	}
	if _, refused := errors.AsType[*workspace.Error](err); refused || err == nil && (!owner.Reads(t.Path) || !owner.Reads(t.Spec.Target)) {
		return workspace.Caller{User: t.Owner, Workspace: t.Workspace, Via: workspace.ViaTrigger}, errLostAccess
	}
	return owner.Through(workspace.ViaTrigger), err
}

// revoke pauses a trigger whose owner has lost access, and returns why.
func (t *trigger) revoke() string {
	t.LostAccess, t.Paused = true, t.Owner+", who deployed it, no longer has access."
	return "Paused: " + t.Paused
}

func (t trigger) cause(slot time.Time) workspace.RunTrigger {
	if t.Kind == workspace.TriggerKind {
		return workspace.RunTrigger{Type: workspace.ByWebhook, Item: t.ID, Path: t.Path}
	}
	return workspace.RunTrigger{Type: workspace.BySchedule, Item: t.ID, Path: t.Path, Slot: slot}
}

// head describes a run of the target as far as that is known. One without an order has no version.
func (t trigger) head(order *jobs.Order, slot time.Time) workspace.RunHead {
	head := cmp.Or(order, &jobs.Order{}).Run.RunHead
	head.Kind, head.Path, head.Source, head.Trigger = t.Spec.Kind, t.Spec.Target, workspace.FromRelease, t.cause(slot)
	return head
}
