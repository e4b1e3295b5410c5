package jobs

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// A script's state outlasts its run. Clients take it for a resource, but it is kept apart from
// the items: it has no history, an operator's run can write it, and it follows a renamed item.
var states = store.Bucket[json.RawMessage]("script_states") // by workspace, item, scope and step

const (
	statePrefix   = "state/"
	triggerScope  = "trigger-"
	maxStateBytes = 8 << 20
)

// stateScope keeps each schedule's state apart, and each user's tests from all that is deployed.
func (x *execution) stateScope() string {
	switch {
	case x.run.Source != workspace.FromRelease && x.run.Trigger.Via != workspace.ViaTrigger: // which a deployed app's own scripts have
		return "test-" + x.run.Author
	case x.ticket.StateOf != "":
		return triggerScope + x.ticket.StateOf
	}
	return "manual"
}

func (x *execution) stateRoot() string {
	return statePrefix + "item-" + x.run.Item + "/" + plain(x.stateScope()) + "/"
}

// statePath is the same for all of a step's iterations.
func (x *execution) statePath(task workflow.Task) string {
	step := task.StepID
	if task.FlowPath != "" && task.FlowPath != x.run.Path {
		step = task.FlowPath + "/" + step
	}
	if trigger := x.run.Trigger; trigger.Type == workspace.ByApp && trigger.Item == x.run.Item {
		step = strings.TrimPrefix(x.run.Path, trigger.Path) // an app's scripts are all of one item
	}
	return x.stateRoot() + "step-" + plain(step)
}

// plain spells a name so that every client can put it in a URL as it is.
func plain(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "%", "~") }

// stateKey reports whether a path is in the run's own state.
func (x *execution) stateKey(path string) (key store.Key, own bool) {
	if x == nil {
		return "", false
	}
	step, own := strings.CutPrefix(path, x.stateRoot())
	return x.caller.Key(x.run.Item, x.stateScope(), plain(step)), own
}

func (s *Service) state(key store.Key) (value json.RawMessage, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		var found bool
		if value, found, err = states.Get(tx, key); err == nil && !found {
			return workspace.Refuse(workspace.NotFound, "There is no state yet.")
		}
		return err
	})
	return value, err
}

func (s *Service) setState(key store.Key, value json.RawMessage) error {
	if len(value) > maxStateBytes {
		return workspace.Refuse(workspace.TooLarge, "A script's state can be at most %d MB.", maxStateBytes>>20)
	}
	return s.config.Store.Update(func(tx *store.Tx) error { return states.Put(tx, key, value) })
}

// ClearState forgets what an item's runs have kept, or only one trigger's, so that a poll starts from the beginning.
func (s *Service) ClearState(caller workspace.Caller, id, trigger string) error {
	item, err := s.space.Get(caller, id)
	if err != nil {
		return err
	}
	if err := caller.NeedWrite(item.Path); err != nil {
		return err
	}
	under := caller.Key(id)
	if trigger != "" {
		under = caller.Key(id, triggerScope+trigger)
	}
	return s.config.Store.Update(func(tx *store.Tx) error {
		return errors.Join(states.DeleteAll(tx, under), workspace.Audit(tx, caller, "clear state", item.Path))
	})
}
