package schedule

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
)

func TestEachFailedOrMissedRunGetsOneNotice(t *testing.T) {
	inBubble(t, func(r *rig) {
		_, err := r.SetNotices(admin, Recipients{URL: hookURL}) // which the schedule's own replaces
		r.must(err)
		r.set(func() { r.fails[target] = true })
		r.schedule("0 * * * *", "notify_url: "+hookURL, "on_failure: script/"+handler, "on_failure_extra_args: {channel: ops}")
		r.pass(61 * time.Minute)
		r.expectNotices("failed")
		if got := r.received[0]; got.Step != "load" || got.Error.Name != "Error" || got.Path != target || got.SchedulePath != "f/ops/timer" {
			t.Errorf("the notice is %+v", got)
		}
		told, err := r.space.FindRun(admin, r.runs(handler)[0].ID)
		r.must(err)
		if string(told.Inputs["channel"]) != `"ops"` || !slices.Contains(told.Literal, "error") || slices.Contains(told.Literal, "channel") {
			t.Errorf("the handler got %s", told.Inputs)
		}

		r.set(func() { r.fails[target] = false })
		r.kill()
		r.pass(2 * time.Hour)
		r.start()
		r.pass(time.Hour)
		r.expectNotices("failed", "missed")
		if count := len(r.runs(handler)); count != 2 {
			t.Errorf("the handler ran %d times", count)
		}
	})
}

func TestAScheduleSaysWhenNobodyIsTold(t *testing.T) {
	inBubble(t, func(r *rig) {
		id := r.schedule("0 * * * *")
		before := r.status(id).Unwatched
		_, err := r.SetNotices(admin, Recipients{URL: hookURL})
		r.must(err)
		if after := r.status(id).Unwatched; !before || after {
			t.Errorf("unwatched is %t with no recipients, and %t with the workspace's", before, after)
		}
	})
}

func TestAFailedDeliveryShowsAndOutlastsARestart(t *testing.T) {
	inBubble(t, func(r *rig) {
		_, err := r.SetNotices(admin, Recipients{URL: hookURL})
		r.must(err)
		r.set(func() { r.fails[target], r.answer = true, http.StatusBadGateway })
		id := r.schedule("0 * * * *")
		r.pass(time.Hour)
		if failure := r.status(id).Undelivered; failure == nil || !strings.Contains(failure.Error, "502") {
			t.Fatalf("the schedule shows %+v", failure)
		}
		r.kill()
		r.set(func() { r.answer = http.StatusOK })
		r.start()
		r.pass(30 * time.Minute)
		r.expectNotices("failed")
		if failure := r.status(id).Undelivered; failure != nil {
			t.Errorf("the schedule still shows %+v", failure)
		}
	})
}

func TestAHandlerThatFailsIsNotToldOfItself(t *testing.T) {
	inBubble(t, func(r *rig) {
		_, err := r.SetNotices(admin, Recipients{Handler: handler})
		r.must(err)
		r.set(func() { r.fails[target], r.fails[handler], r.takes = true, true, time.Second })
		id := r.schedule("0 * * * *")
		r.pass(90 * time.Minute)
		if runs, failure := r.runs(handler), r.status(id).Undelivered; len(runs) != 1 || failure == nil {
			t.Errorf("the handler ran %d times, and the schedule shows %+v", len(runs), failure)
		}
	})
}

func TestRetriesComeBeforeTheNoticeAndRecoveryAfter(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.set(func() { r.fails[target] = true })
		r.schedule("0 * * * *", "retry: {constant: {attempts: 2, seconds: 60}}", "notify_url: "+hookURL, "on_recovery: "+handler)
		r.pass(61*time.Minute + time.Second)
		r.expectNotices()
		r.pass(time.Minute)
		r.expectNotices("failed")
		r.set(func() { r.fails[target] = false })
		r.pass(2 * time.Hour)
		r.expect(minutes, "01:00 failed, 01:00 failed, 01:00 failed, 02:00 succeeded, 03:00 succeeded")
		if count := len(r.runs(handler)); count != 1 {
			t.Errorf("recovery was told %d times", count)
		}
	})
}

func TestTriggersPauseWhenTheirOwnerLosesAccess(t *testing.T) {
	inBubble(t, func(r *rig) {
		_, err := r.SetNotices(admin, Recipients{URL: hookURL})
		r.must(err)
		id := r.schedule("* * * * *", "on_failure: "+handler)
		hookID := r.put(dev, workspace.TriggerKind, "f/ops/hook", "script_path: "+target)
		token, err := r.NewToken(dev, hookID)
		r.must(err)
		r.pass(time.Minute)
		r.set(func() { r.devLeft = true })
		r.pass(3 * time.Minute)
		if status := r.status(id); status.Active || !status.LostAccess || len(status.Next) > 0 || r.Resume(admin, id, false) == nil {
			t.Errorf("the schedule is %+v", status)
		}
		r.must(r.Resume(admin, id, true))
		r.pass(time.Minute)
		r.expect(minutes, "00:01 succeeded, 00:02 missed, 00:05 succeeded")
		for range 2 {
			if _, err := r.Webhook(admin.Workspace, token); !errors.Is(err, errPaused) {
				t.Errorf("the webhook answers %v", err)
			}
		}
		r.pass(time.Second)
		r.expectNotices("missed", "missed")
	})
}

func TestAWebhookTakesOnlyItsTokenAndNoReferences(t *testing.T) {
	inBubble(t, func(r *rig) {
		id := r.put(admin, workspace.TriggerKind, "f/ops/hook", "script_path: "+target+"\nargs: {db: '$res:f/ops/db'}")
		if _, err := r.NewToken(dev, id); err == nil {
			t.Error("a developer made a token that runs as the admin")
		}
		old, _ := r.NewToken(admin, id)
		token, _ := r.NewToken(admin, id)
		for _, bad := range []string{"", old, tokenPrefix + id + "_"} {
			if _, err := r.Webhook(admin.Workspace, bad); !errors.Is(err, ErrBadToken) {
				t.Errorf("%q: %v", bad, err)
			}
		}
		hook, err := r.Webhook(admin.Workspace, token)
		r.must(err)
		fire := func(body string) (*jobs.Order, error) {
			event, err := jobs.NewEvent("application/json", []byte(body), nil, nil)
			r.must(err)
			return r.Fire(r.t.Context(), hook, event)
		}
		if order, err := fire(`{"db": 1, "n": 9007199254740993}`); err != nil ||
			string(order.Run.Inputs["db"]) != `"$res:f/ops/db"` || string(order.Run.Inputs["n"]) != "9007199254740993" {
			t.Errorf("got %+v, %v", order, err)
		}
		if order, err := fire(`{"db": 1, "a": "$var:u/admin/key"}`); err != nil || !slices.Equal(order.Run.Literal, []string{"a"}) {
			t.Errorf("a sender's reference gave %+v, %v", order, err)
		}
		r.must(r.RevokeToken(dev, id))
		if _, err := r.Webhook(admin.Workspace, token); !errors.Is(err, ErrBadToken) {
			t.Errorf("a revoked token: %v", err)
		}
		r.pass(time.Second)
	})
}
