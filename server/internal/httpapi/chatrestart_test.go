package httpapi

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

func (r *room) interrupted() copilot.Turn {
	r.t.Helper()
	r.restart()
	turns := r.turns()
	last := turns[len(turns)-1]
	if last.State != copilot.Interrupted {
		r.t.Fatalf("after a restart the turn is %s: %s", last.State, last.Message)
	}
	return last
}

func TestATurnGoesOnFromEachQuestionAfterARestart(t *testing.T) {
	r := newRoom(t)
	both := llmtest.Reply{Calls: []llm.ToolCall{writesBash("u/admin/a", "echo a").Calls[0], writesBash("u/admin/b", "echo Broke >&2\nexit $((2 + 1))", noInputs).Calls[0]}}
	r.say("two scripts", calls("search_workspace", `{"query": "Orders"}`), both,
		uses("patch", map[string]any{"edits": []any{map[string]any{"old": "2 + 1", "new": "0"}}}), says("Both are there."))

	turn := r.interrupted()
	if r.status() != copilot.ChatWaiting || len(turn.Calls[1].Diff) == 0 {
		t.Errorf("the chat is %s, and asks %+v", r.status(), turn.Calls[1])
	}
	r.answer(turn, copilot.Once)
	// Continuing without an answer asks again.
	r.does("POST", r.path("/turns/%s/resume", r.interrupted().ID), nil)
	r.answer(r.next(), copilot.Once)
	if turn = r.interrupted(); turn.Calls[3].Question.About != copilot.Sharing {
		t.Fatalf("the turn asks %+v", turn.Calls)
	}
	r.answer(turn, copilot.Once)
	holds(t, r.told(), "Broke")
	turn = r.answered(r.answer(r.interrupted(), copilot.Once), done, done, done, failed, done)

	runs := decoded[workspace.RunPage](r.call("GET", "/api/runs", nil)).Runs
	if asked := len(r.model.Requests()); asked != 4 || turn.Usage.Rounds != 4 || len(runs) != 1 || len(r.edits()) != 2 {
		t.Errorf("%d requests, %d rounds, %d runs and %d edits", asked, turn.Usage.Rounds, len(runs), len(r.edits()))
	}
	holds(t, r.script("u/admin/b"), "exit $((0))")
	r.call("POST", r.path("/turns/%s/resume", turn.ID), nil).refused(409, "not paused")
}

func TestATurnThatWasCutInAReplyIsResumedOrLeft(t *testing.T) {
	r := newRoom(t)
	cut := func(replies ...llmtest.Reply) copilot.Turn {
		r.model.Add(append(replies, llmtest.Reply{Text: "Half", Hang: true})...)
		r.does("POST", r.path("/turns"), copilot.Ask{Request: "what is there?"})
		awaitEvent(r.site, r.socket, "turn_delta", func(delta copilot.TurnDelta) bool { return delta.Chat == r.id && strings.Contains(delta.Text, "Half") })
		return r.interrupted()
	}
	turn := cut(calls("list_runs", "{}"))
	if r.status() != copilot.ChatInterrupted {
		t.Errorf("the chat is %s", r.status())
	}
	r.model.Add(says("No runs."))
	second := r.enter(r.person, r.id)
	r.does("POST", r.path("/turns/%s/resume", turn.ID), nil)
	if r.answered(r.next(), done); second.next().Text != "No runs." {
		t.Error("the second tab did not get the answer")
	}
	holds(t, r.told(), "The queue now")

	cut()
	r.model.Add(says("Fine."))
	r.does("POST", r.path("/turns"), copilot.Ask{Request: "never mind"})
	if left := r.next(); left.State != copilot.Stopped {
		t.Errorf("a new message left the cut turn %s", left.State)
	}
	r.answered(r.next())
	if stopped := decoded[copilot.Turn](r.call("POST", r.path("/turns/%s/stop", cut().ID), nil)); stopped.State != copilot.Stopped || r.status() != copilot.ChatIdle {
		t.Errorf("stopping left the turn %s and the chat %s", stopped.State, r.status())
	}
}

func TestALongTestBecomesAJobThatReportsBack(t *testing.T) {
	r := newRoom(t, func(s *setup) { s.ShortWait = time.Nanosecond })
	const gated = "modules:\n  - id: ask\n    type: identity\n    suspend: {required_events: 1}\n  - id: fails\n    language: bash\n    content: exit 1\n"
	turn := r.say("a workflow", uses("write", map[string]any{"kind": "workflow", "path": "u/admin/gated", "code": gated, "test": noInputs}), says("It is running."))
	r.answered(r.answer(turn, copilot.ForChat), done, done)
	holds(t, r.told(), "in the background")
	holds(t, r.turns()[0].Calls[1].Title, "as a background job")

	r.restart()
	job := decoded[chatJobList](r.call("GET", r.path("/jobs"), nil)).Jobs[0]
	r.model.Add(uses("patch", map[string]any{"kind": "workflow", "path": "u/admin/gated", "edits": []any{map[string]any{"old": "exit 1", "new": "exit 0"}}, "test": noInputs}), says("Again."))
	r.approve(job.ID)
	// The chat allows changes, but nobody asked for this one.
	if turn = r.next(); turn.Job == nil || turn.Job.Status != runner.Failed || question(turn) != 0 {
		t.Fatalf("the report is %+v", turn)
	}
	holds(t, r.told(), "failed at step fails")
	r.answered(r.answer(turn, copilot.Once), done, done)

	asked := len(r.model.Requests())
	list := decoded[chatJobList](r.call("GET", r.path("/jobs"), nil)).Jobs
	cancelled := decoded[copilot.ChatJob](r.call("POST", r.path("/jobs/%s/cancel", list[1].ID), nil))
	holds(t, r.answered(r.next()).Text, " seconds: cancelled.")
	if r.restart(); !list[0].Reported || cancelled.Status != runner.Cancelled || len(r.turns()) != 3 || len(r.model.Requests()) != asked {
		t.Errorf("jobs %+v, then %+v; %d turns", list, cancelled, len(r.turns()))
	}
}

func TestAJobThatARestartEndsIsReported(t *testing.T) {
	r := newRoom(t, func(s *setup) { s.ShortWait = time.Nanosecond })
	r.answered(r.answer(r.say("wait", writesBash("u/admin/slow", "echo begun\nsleep 600", noInputs), says("It is running.")), copilot.Once), done, done)
	r.awaitLog(r.turns()[0].Calls[1].Run, "", "begun")
	r.restart()
	if turns := r.turns(); len(turns) < 2 || turns[1].State == copilot.Running {
		r.next()
	}
	if report := r.answered(r.turns()[1]); report.Job.Status != workspace.Interrupted {
		t.Errorf("the job is %+v", report.Job)
	}
	holds(t, r.told(), "Test interrupted")
}

func TestNoModelIsAskedAboutAJobWithBackgroundWorkOff(t *testing.T) {
	r := newRoom(t, func(s *setup) { s.ShortWait = time.Nanosecond })
	r.does("PUT", "/api/copilot/preferences", copilot.Preferences{Variant: copilot.Live})
	const gated = "modules:\n  - {id: ask, type: identity, suspend: {required_events: 1}}\n  - {id: last, type: identity}\n"
	turn := r.say("wait", uses("write", map[string]any{"kind": "workflow", "path": "u/admin/gated", "code": gated, "test": noInputs}), says("It is running."))
	r.approve(r.answered(r.answer(turn, copilot.Once), done, done).Calls[1].Run)
	if holds(t, r.answered(r.next()).Text, "succeeded"); len(r.model.Requests()) != 2 {
		t.Errorf("the model was asked %d times", len(r.model.Requests()))
	}
}

// approve lets a run pass its step named ask, once it waits there.
func (r *room) approve(run string) {
	for len(decoded[jobs.ApprovalPage](r.call("GET", "/api/approvals", nil)).Approvals) == 0 {
		runtime.Gosched()
	}
	r.must(r.Jobs.Decide(workspace.Owner, run, "ask", jobs.Verdict{Approved: true}))
}

func TestStoppingATurnCancelsItsTest(t *testing.T) {
	r := newRoom(t, func(s *setup) { s.ShortWait = patience })
	turn := r.say("wait", writesBash("u/admin/slow", "sleep 600", noInputs))
	r.does("POST", r.path("/turns/%s/calls/0", turn.ID), copilot.Verdict{About: copilot.Calling, Consent: copilot.Once})
	turn = awaitEvent(r.site, r.socket, "turn", func(turn copilot.Turn) bool { return len(turn.Calls) == 2 && turn.Calls[1].Run != "" })
	r.does("POST", r.path("/turns/%s/stop", turn.ID), nil)
	r.awaitEnd(turn.Calls[1].Run, runner.Cancelled)
	if calls := r.turns()[0].Calls; calls[0].State != done || calls[1].State != copilot.CallStopped {
		t.Errorf("the calls are %+v", calls)
	}
}
