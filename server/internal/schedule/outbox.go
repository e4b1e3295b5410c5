package schedule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/pause"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const deliveryTimeout = 10 * time.Second

// redeliveries are the waits before each further try of an address that did not take a notice.
var redeliveries = [...]time.Duration{10 * time.Second, time.Minute, 10 * time.Minute}

// letter is something to do about a run that has ended: a notice, or another try.
type letter struct {
	Workspace string     `json:"workspace"`
	Trigger   string     `json:"trigger,omitempty"`
	As        string     `json:"as"`
	To        Recipients `json:"to"`
	Notice    Notice     `json:"notice"`
	Again     *again     `json:"again,omitempty"`
}

// again is another try of a schedule's run.
type again struct {
	Kind    workspace.Kind       `json:"kind"`
	Target  string               `json:"target"`
	Inputs  workspace.Inputs     `json:"inputs"`
	Trigger workspace.RunTrigger `json:"trigger"`
	Retry   workspace.RunRetry   `json:"retry"`
	Due     time.Time            `json:"due"`
}

var outbox = store.Bucket[letter]("outbox") // by workspace and id

func (s *Service) enqueue(tx *store.Tx, l letter) error {
	id, err := tx.NewID()
	if err != nil {
		return err
	}
	key := store.KeyOf(l.Workspace, id)
	tx.OnCommit(func() { s.send(key) })
	return outbox.Put(tx, key, l)
}

// send sees to a letter in the background.
func (s *Service) send(key store.Key) {
	s.spawn(func() {
		var l letter
		var found bool
		err := s.config.Store.View(func(tx *store.Tx) (err error) {
			l, found, err = outbox.Get(tx, key)
			return err
		})
		switch {
		case !found:
		case l.Again != nil:
			err = s.runAgain(key, l)
		case l.To.Handler != "":
			err = s.runHandler(key, l)
		default:
			err = s.deliver(key, l)
		}
		if err != nil && s.life.Err() == nil {
			slog.Error("sending a notice", "about", l.about(), "error", err)
		}
	})
}

// runOnce starts a run in the transaction that takes its letter from the outbox.
// settle gets the run's order, or the refusal that kept it from starting.
func (s *Service) runOnce(key store.Key, l letter, request jobs.Request, mark func(*workspace.Run), settle func(*store.Tx, *jobs.Order, error) error) error {
	var order *jobs.Order
	caller, obstacle := s.config.Workspace.CallerOf(l.As, l.Workspace)
	if caller = caller.Through(workspace.ViaTrigger); obstacle == nil {
		order, obstacle = s.config.Runner.Prepare(s.life, caller, request)
	}
	return s.config.Store.Update(func(tx *store.Tx) error {
		if obstacle == nil {
			mark(&order.Run)
			obstacle = s.config.Runner.Submit(tx, caller, order)
		}
		if _, refused := errors.AsType[*workspace.Error](obstacle); obstacle != nil && (!refused || s.life.Err() != nil) {
			return obstacle
		}
		return errors.Join(outbox.Delete(tx, key), settle(tx, order, obstacle))
	})
}

func (s *Service) runHandler(key store.Key, l letter) error {
	kind, path := handlerOf(l.To.Handler)
	return s.runOnce(key, l, requestOf(kind, path, l.Notice.inputs(), l.To.Args),
		func(run *workspace.Run) {
			run.Trigger = workspace.RunTrigger{Type: workspace.ByNotice, Item: l.Trigger, Path: l.Notice.SchedulePath}
		},
		func(tx *store.Tx, _ *jobs.Order, refusal error) error {
			var failure *Undelivered
			if refusal != nil {
				failure = &Undelivered{Time: time.Now(), Run: l.Notice.Run, Error: fmt.Sprintf("The handler %s could not start. %s", path, refusal)}
			}
			return s.noteDelivery(tx, l.Workspace, l.Trigger, failure)
		})
}

func (s *Service) runAgain(key store.Key, l letter) error {
	mark := func(run *workspace.Run) {
		run.Trigger, run.Retry, run.Due = l.Again.Trigger, &l.Again.Retry, l.Again.Due
	}
	return s.runOnce(key, l, jobs.Request{Kind: l.Again.Kind, Path: l.Again.Target, Inputs: l.Again.Inputs}, mark,
		func(tx *store.Tx, order *jobs.Order, refusal error) error {
			if refusal == nil {
				return s.update(tx, store.KeyOf(l.Workspace, l.Trigger), func(t *trigger) { t.LastRun = order.Run.ID })
			}
			missed := workspace.Run{Record: runner.Record{Status: workspace.Missed}, Reason: refusal.Error()}
			missed.Kind, missed.Path, missed.Source = l.Again.Kind, l.Again.Target, workspace.FromRelease
			mark(&missed)
			return s.config.Workspace.AddRun(tx, workspace.Caller{User: l.As, Workspace: l.Workspace, Via: workspace.ViaTrigger}, &missed, nil)
		})
}

// deliver posts a notice until its address takes it or the tries run out. Each failure shows at once.
func (s *Service) deliver(key store.Key, l letter) error {
	for try := 0; ; try++ {
		var failure *Undelivered
		if err := s.postNotice(key, l); err != nil {
			failure = &Undelivered{Time: time.Now(), Run: l.Notice.Run, Error: "The notice was not delivered: " + err.Error()}
		}
		if stopped := s.life.Err(); failure != nil && stopped != nil {
			return stopped
		}
		last := failure == nil || try == len(redeliveries)
		err := s.config.Store.Update(func(tx *store.Tx) (err error) {
			if last {
				err = outbox.Delete(tx, key)
			}
			return errors.Join(err, s.noteDelivery(tx, l.Workspace, l.Trigger, failure))
		})
		if last {
			return err
		}
		if pause.For(s.life, redeliveries[try]) != nil {
			return nil //nolint:nilerr // the server is stopping, and the letter stays in the outbox
		}
	}
}

// postNotice keeps the address out of its errors, since one often holds a secret.
func (s *Service) postNotice(key store.Key, l letter) error {
	address := l.To.URL
	if path, isVariable := strings.CutPrefix(address, variablePrefix); isVariable {
		caller, err := s.config.Workspace.CallerOf(l.As, l.Workspace)
		if err == nil {
			address, err = s.config.Variable(caller, path)
		}
		if err != nil {
			return err
		}
	}
	body, _ := json.Marshal(l.Notice)
	request, err := http.NewRequestWithContext(s.life, http.MethodPost, strings.TrimSpace(address), bytes.NewReader(body))
	if err != nil {
		return errors.New("its address is not a URL")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", strings.Join(key.Parts(), "-"))

	s.couriers <- struct{}{}
	defer func() { <-s.couriers }()
	client := http.Client{
		Transport: s.config.Transport, Timeout: deliveryTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("its address answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
