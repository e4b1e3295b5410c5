package workflow

import (
	"encoding/json"
	"errors"
	"testing"

	"headrace/server/internal/store"
)

func (w *world) decide(run, key string, who Approver, approve bool, payload string, want error) {
	w.Helper()
	err := w.db.Update(func(tx *store.Tx) error { return w.Decide(tx, run, key, who, approve, json.RawMessage(payload)) })
	if !errors.Is(err, want) {
		w.Fatalf("%+v answering %s: %v, want %v", who, payload, err, want)
	}
}

func (w *world) inbox() (open []Approval) {
	w.must(w.db.View(func(tx *store.Tx) (err error) {
		open, err = w.Approvals(tx, "")
		return err
	}))
	return open
}

func TestApprovalRulesAndForm(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: ask, value: echo«"ops"», suspend: {required_events: 2, self_approval_disabled: true, user_groups_required: js«[result]»,
		resume_form: {schema: {required: [n], properties: {n: {type: integer}, why: {type: string, enum: [a, b], default: a}}}}}},
		{id: b, value: echo«[previous_result, resume.n, resumes, approvers]»}, {id: c, value: echo«[results.b, resume]»}`, "")
	<-w.event(id + " waiting")
	if open := w.inbox(); len(open) != 1 || open[0].Deadline.Sub(open[0].Since).Round(1e11).Seconds() != defaultApprovalSeconds {
		t.Fatalf("inbox: %+v", open)
	}
	member := func(name string) Approver { return Approver{User: name, Groups: []string{"ops"}} }
	w.decide(id, "ask", Approver{Nonce: "1"}, true, `{"n":1}`, ErrNotAllowed)
	w.decide(id, "ask", Approver{User: "operator1"}, true, `{"n":1}`, ErrNotAllowed)
	w.decide(id, "ask", member("dev1"), true, `{"n":1}`, ErrNotAllowed)
	for _, bad := range []string{`{}`, `{"n":1.5}`, `{"n":1,"why":"c"}`, `[]`, `{`} {
		w.decide(id, "ask", member("admin"), true, bad, ErrInvalid)
	}
	w.decide(id, "ask", member("admin"), true, `{"n":1}`, nil)

	w = w.restart()
	w.decide(id, "ask", member("admin"), true, `{"n":2}`, ErrConflict)
	w.decide(id, "", member("dev2"), true, `{"n":3,"why":"b"}`, nil)
	w.expect(id, `succeeded [["ops",3,[{"n":1,"why":"a"},{"n":3,"why":"b"}],["admin","dev2"]],null]`)
	w.decide(id, "ask", member("dev3"), true, `{"n":1}`, ErrConflict)
	if w.expectRan("b c"); len(w.inbox()) != 0 {
		t.Errorf("inbox: %+v", w.inbox())
	}
}

func TestAnAnswerMayComeBeforeItsStepEndsButNotServeTheNext(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: a, value: block«1», suspend: {}}, {id: b, value: echo«[resume, approvers]», suspend: {}}`, "")
	<-w.event(id + " blocked")
	w.decide(id, "a", Approver{Nonce: "1", Name: "hook"}, true, `"paid"`, nil)
	w.event(id + " released") <- true
	<-w.event(id + " waiting")
	w.decide(id, "a", Approver{Nonce: "2"}, true, ``, ErrConflict)
	w.decide(id, "b", Approver{Nonce: "2"}, true, ``, nil)
	w.expect(id, `succeeded ["paid",["hook"]]`)
}

func TestRejectionsAndTimeouts(t *testing.T) {
	w := newWorld(t, t.TempDir())
	const next = `, {id: b, value: echo«resume.error.name»}`
	for _, c := range []struct{ suspend, want string }{
		{`{}`, `failed {"error":{"name":"SuspendedDisapproved","message":"admin rejected the approval","step_id":"a"}}`},
		{`{continue_on_disapprove_timeout: true}`, `succeeded "SuspendedDisapproved"`},
	} {
		id := w.start(`{id: a, value: echo«1», suspend: `+c.suspend+`}`+next, "")
		<-w.event(id + " waiting")
		w.decide(id, "a", Approver{User: "admin"}, false, ``, nil)
		w.expect(id, c.want)
	}
	w.expect(w.start(`{id: a, value: echo«1», suspend: {timeout: 0.001}}`+next, ""),
		`failed {"error":{"name":"SuspendedTimedOut","message":"the time ran out with 0 of 1 approvals","step_id":"a"}}`)
	w.expect(w.start(`{id: a, value: echo«1», suspend: {timeout: 0.001, continue_on_disapprove_timeout: true}}`+next, ""), `succeeded "SuspendedTimedOut"`)
}

func TestEachParallelIterationHasItsOwnApproval(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: l, value: {`+three+`, parallel: true, modules: [{id: a, value: {type: identity}, suspend: {}}, {id: b, value: echo«resume»}]}}`, `{"items": [0, 1]}`)
	<-w.event(id + " waiting")
	w.decide(id, "", Approver{User: "admin"}, true, ``, ErrConflict)
	w.decide(id, "l/1/a", Approver{User: "admin"}, true, `"second"`, nil)
	w.decide(id, "l/0/a", Approver{User: "admin"}, true, `"first"`, nil)
	w.expect(id, `succeeded ["first","second"]`)
}
