package schedule

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// A webhook's token is tokenPrefix, the webhook's id, an underscore and a secret.
const tokenPrefix = "hrw_"

// IsWebhookToken tells a webhook's token from a user's by its form alone.
func IsWebhookToken(token string) bool { return strings.HasPrefix(token, tokenPrefix) }

func hashOf(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// NewToken gives a webhook a token, and revokes the one before. Only its hash is kept.
func (s *Service) NewToken(caller workspace.Caller, id string) (string, error) {
	token := tokenPrefix + id + "_" + rand.Text()
	return token, s.setToken(caller, id, "create_webhook_token", hashOf(token))
}

// RevokeToken leaves a webhook with no token.
func (s *Service) RevokeToken(caller workspace.Caller, id string) error {
	return s.setToken(caller, id, "revoke_webhook_token", nil)
}

func (s *Service) setToken(caller workspace.Caller, id, action string, hash []byte) error {
	if caller.Via == workspace.ViaScript {
		return workspace.Refuse(workspace.Forbidden, "A run's token cannot make or revoke tokens.")
	}
	return s.control(caller, id, action, func(t *trigger) error {
		switch {
		case t.Kind != workspace.TriggerKind:
			return workspace.Refuse(workspace.Invalid, "%q is a schedule, which has no token.", t.Path)
		case hash != nil && t.Owner != caller.User && caller.Need(workspace.Administer) != nil:
			return workspace.Refuse(workspace.Forbidden, "This webhook runs as %s, so only they or an admin can make its token.", t.Owner)
		}
		t.TokenHash = hash
		return nil
	})
}

// Webhook is one whose token was shown, with the user that it runs as.
type Webhook struct {
	ID     string
	Kind   workspace.Kind
	Target string
	Sync   bool
	Owner  workspace.Caller

	trigger trigger
}

// ErrBadToken is the answer whatever is wrong with a token, so that it tells nothing of the workspace.
var ErrBadToken = errors.New("the token is not that of a webhook")

// Webhook returns the webhook that has this token. One whose owner has lost access is paused.
func (s *Service) Webhook(space, token string) (Webhook, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, tokenPrefix), "_")
	t, err := s.load(store.KeyOf(space, id))
	switch {
	case err != nil:
		return Webhook{}, err
	case subtle.ConstantTimeCompare(t.TokenHash, hashOf(token)) != 1:
		return Webhook{}, ErrBadToken
	case !t.active():
		return Webhook{}, errPaused
	}
	owner, err := s.ownerOf(t)
	if errors.Is(err, errLostAccess) {
		return Webhook{}, s.pauseWebhook(t.key(), owner)
	}
	return Webhook{ID: t.ID, Kind: t.Spec.Kind, Target: t.Spec.Target, Sync: t.Spec.Sync, Owner: owner, trigger: t}, err
}

var errPaused = workspace.Refuse(workspace.Forbidden, "This webhook is paused.")

func (s *Service) pauseWebhook(key store.Key, owner workspace.Caller) error {
	err := s.config.Store.Update(func(tx *store.Tx) error {
		t, found, err := triggers.Get(tx, key)
		if !found || !t.active() {
			return err
		}
		reason := t.revoke()
		return errors.Join(s.save(tx, t), firing{Service: s, tx: tx, trigger: t, owner: owner}.record(time.Time{}, workspace.Missed, reason))
	})
	if err != nil {
		return err
	}
	return errPaused
}

// requestOf joins inputs from outside, which are only data, with those that a trigger's file fixes, which win.
func requestOf(kind workspace.Kind, path string, outside, fixed workspace.Inputs) jobs.Request {
	request := jobs.Request{Kind: kind, Path: path, Inputs: workspace.Inputs{}}
	maps.Copy(request.Inputs, outside)
	maps.Copy(request.Inputs, fixed)
	request.Literal = slices.DeleteFunc(slices.Sorted(maps.Keys(outside)), func(name string) bool { return fixed[name] != nil })
	return request
}

// Fire starts a webhook's run.
func (s *Service) Fire(ctx context.Context, hook Webhook, event *jobs.Event) (*jobs.Order, error) {
	request := requestOf(hook.Kind, hook.Target, event.Body, hook.trigger.Spec.Args)
	event.Body, request.Event = request.Inputs, event
	order, err := s.config.Runner.Prepare(ctx, hook.Owner, request)
	if err != nil {
		return nil, err
	}
	order.Run.Trigger, order.WantsRows = hook.trigger.cause(time.Time{}), true
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if err := s.config.Runner.Submit(tx, hook.Owner, order); err != nil {
			return err
		}
		return s.update(tx, hook.trigger.key(), func(t *trigger) { t.LastRun = order.Run.ID })
	})
	return order, err
}
