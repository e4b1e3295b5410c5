package httpapi

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const markerSecret = "marker-5ecret-value"

// ship deploys an item as the admin. Its files are names and texts in turn.
func (s *site) ship(kind workspace.Kind, path string, files ...string) workspace.Release {
	s.t.Helper()
	named := change.Files{}
	for i := 0; i < len(files); i += 2 {
		named[files[i]] = files[i+1]
	}
	release, err := s.Workspace.Put(s.t.Context(), workspace.Owner, kind, path, named)
	s.must(err)
	return release
}

func (s *site) keepSecret(path string) {
	s.t.Helper()
	s.must(s.Resources.SetVariable(s.t.Context(), workspace.Owner, resources.Variable{Path: path, Value: new(markerSecret), Secret: true}))
}

func (p person) launch(request any) workspace.Run {
	p.t.Helper()
	return decoded[workspace.Run](p.call("POST", "/api/runs", request))
}

// awaitEnd returns a run once it has ended, which it must with a status.
func (p person) awaitEnd(id string, want runner.Status) (run workspace.Run) {
	p.t.Helper()
	for run.Status == "" || !workspace.Ended(run.Status) {
		run = decoded[workspace.Run](p.call("GET", "/api/runs/"+id+"?wait=true", nil))
	}
	if run.Status != want {
		p.t.Fatalf("the run is %s, not %s: %s %s %v\n%s", run.Status, want, run.Reason, run.Value, run.Failure, p.call("GET", "/api/runs/"+id+"/log", nil).body)
	}
	return run
}

// awaitLog follows a log until it holds a phrase.
func (p person) awaitLog(id, step, phrase string) (text string) {
	p.t.Helper()
	for part := (jobs.LogPart{}); !strings.Contains(text, phrase); text += part.Text {
		if part.Ended {
			p.t.Fatalf("the log ended without %q: %s", phrase, text)
		}
		offset, _ := json.Marshal(part.Offset)
		part = decoded[jobs.LogPart](p.call("GET", "/api/runs/"+id+"/log?wait=true&step="+url.QueryEscape(step)+"&offset="+string(offset), nil))
	}
	return text
}

func (s *site) expectNoSecretOnDisk() {
	s.t.Helper()
	s.must(filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == "cache" {
			return fs.SkipDir
		}
		if content, _ := os.ReadFile(path); strings.Contains(string(content), markerSecret) {
			s.t.Errorf("%s holds the secret", path)
		}
		return nil
	}))
}

func expectValue(t *testing.T, got json.RawMessage, want string) {
	t.Helper()
	if strings.TrimSpace(string(got)) != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAScriptRunsOnTheRecord(t *testing.T) {
	testprog.Need(t, "python3")
	s := newSite(t)
	owner := s.owner()
	operator := owner.invite("operator1", workspace.Operator)
	s.keepSecret("f/ops/key")
	item := s.ship(workspace.ScriptKind, "f/ops/echo", "script.py", `
import sys, time
def main(n: int, key: str = "", fail: bool = False):
    for piece in (key[:7], key[7:] + "\n"):
        sys.stdout.write(piece); sys.stdout.flush(); time.sleep(0.02)
    if fail:
        raise ValueError("bad " + key)
    return {"n": n + 1, "key": key}
`, "script.yaml", "schema: {properties: {n: {type: integer, minimum: 1}}}")
	owner.does("PUT", "/api/items/"+item.ID, map[string]any{"base": item.Version, "after": change.Files{"script.py": "def main():\n    return 'draft'\n"}})

	draft := owner.awaitEnd(owner.launch(jobs.Request{Item: item.ID}).ID, runner.Succeeded)
	expectValue(t, draft.Value, `"draft"`)
	operator.call("GET", "/api/runs/"+draft.ID, nil).refused(404, "no such run")
	operator.call("POST", "/api/runs", jobs.Request{Item: item.ID, Files: change.Files{"script.py": "def main(): pass"}}).refused(403, "operator")
	operator.call("POST", "/api/runs", `{"item": "`+item.ID+`"}`).refused(422, `"n" is required`)
	operator.call("POST", "/api/runs", `{"item": "`+item.ID+`", "inputs": {"n": "x"}}`).refused(422, "integer")
	operator.call("POST", "/api/runs", `{"item": "`+item.ID+`", "inputs": {"n": 0}}`).refused(422, "minimum")

	run := operator.awaitEnd(operator.launch(`{"item": "`+item.ID+`", "inputs": {"n": 9007199254740992, "key": "$var:f/ops/key"}}`).ID, runner.Succeeded)
	expectValue(t, run.Value, `{"n":9007199254740993,"key":"[secret]"}`)
	if run.Release != 1 || run.Author != "operator1" || run.Trigger.Type != workspace.ByHand || draft.Source != workspace.FromDraft {
		t.Errorf("the runs are %+v and %+v", run.RunHead, draft.RunHead)
	}
	operator.awaitLog(run.ID, "", "[secret]\n")
	failed := operator.awaitEnd(operator.launch(`{"item": "`+item.ID+`", "inputs": {"n": 1, "key": "$var:f/ops/key", "fail": true}}`).ID, runner.Failed)
	if failed.Failure.Error() != "ValueError: bad [secret]" {
		t.Errorf("the error is %q", failed.Failure)
	}
	if page := decoded[workspace.RunPage](operator.call("GET", "/api/runs?status=failed,succeeded&kind=script", nil)); len(page.Runs) != 2 {
		t.Errorf("the operator sees %+v", page)
	}
	if audit := owner.does("GET", "/api/audit", nil).body; strings.Count(string(audit), `"action":"run"`) != 3 {
		t.Errorf("the audit log is %s", audit)
	}
	s.expectNoSecretOnDisk()
}

func TestARunsTokenIsNarrowAndEndsWithIt(t *testing.T) {
	testprog.Need(t, "bash")
	s := newSite(t, func(setup *setup) { setup.MaxScripts = 1 })
	owner := s.owner()
	dev := owner.invite("dev1", workspace.Developer)
	s.workspace("other")
	s.keepSecret("f/hr/key")
	s.keepSecret("f/ops/key")
	owner.restrict("f/hr")
	item := s.ship(workspace.ScriptKind, "f/ops/hold", "script.sh", "echo \"${WM_TOKEN:0:9} ${WM_TOKEN:9} end\"\nsleep 600\n")
	run := dev.launch(jobs.Request{Item: item.ID})
	parts := strings.Fields(dev.awaitLog(run.ID, "", "end"))
	token := s.bearer(parts[0] + parts[1])

	expectValue(t, token.does("GET", "/api/w/default/variables/get_value/f/ops/key", nil).body, `"`+markerSecret+`"`)
	for request, want := range map[string]int{
		"GET /api/w/default/variables/get_value/f/hr/key": 404,
		"GET /api/w/other/resources/list":                 403,
		"POST /api/items":                                 403,
		"POST /api/deploy":                                403,
		"DELETE /api/items/" + item.ID:                    403,
		"POST /api/tokens":                                403,
		"POST /api/invitations":                           403,
	} {
		method, path, _ := strings.Cut(request, " ")
		if got := token.call(method, path, "{}"); got.status != want {
			t.Errorf("%s gave %d %s", request, got.status, got.body)
		}
	}
	const create, variable = "/api/w/default/variables/create", `{"path": "f/ops/note", "value": "x"}`
	if got := dev.token(workspace.RunItems).call("POST", create, variable); got.status != 403 {
		t.Errorf("a token that cannot edit got %d %s", got.status, got.body)
	}
	token.does("POST", create, variable)
	if got := owner.call("GET", "/api/w/default/variables/get_value/f/ops/key", nil); got.status != 403 {
		t.Errorf("a user's token got %d %s", got.status, got.body)
	}

	queued := owner.launch(jobs.Request{Item: item.ID})
	owner.invite("operator1", workspace.Operator).call("POST", "/api/runs/"+run.ID+"/cancel", nil).refused(403, "dev1")
	if got := decoded[workspace.Run](dev.call("POST", "/api/runs/"+run.ID+"/cancel", nil)); got.Status != runner.Cancelled {
		t.Errorf("the run is %s", got.Status)
	}
	token.call("GET", "/api/session", nil).refused(401, "")

	owner.awaitLog(queued.ID, "", "end")
	waiting := owner.launch(jobs.Request{Kind: workspace.ScriptKind, Files: change.Files{"script.sh": "echo later"}})
	s.restart()
	s.owner().awaitEnd(queued.ID, workspace.Interrupted)
	if got := decoded[workspace.Run](s.call("GET", "/api/runs/"+waiting.ID+"?wait=true", nil)); got.Status != runner.Succeeded {
		t.Errorf("the queued run is %s", got.Status)
	}
}

const approvalFlow = `
value:
  modules:
    - id: ask
      summary: Pay <b>it</b>
      value:
        type: rawscript
        language: python3
        content: |
          import json, os, urllib.request
          def main():
              e = os.environ
              url = f"{e['BASE_URL']}/api/w/default/jobs/resume_urls/{e['WM_JOB_ID']}/7?approver=finance"
              return json.load(urllib.request.urlopen(urllib.request.Request(url, headers={"Authorization": "Bearer " + e["WM_TOKEN"]})))
      suspend:
        required_events: 2
        resume_form: {schema: {properties: {amount: {type: integer}}, required: [amount]}}
    - id: rows
      value: {type: pipeline, path: f/ops/rows, input_transforms: {least: {type: javascript, expr: "resumes[0].amount"}}}
`

func TestAWorkflowWaitsForApprovalsAcrossARestart(t *testing.T) {
	testprog.Need(t, "python3")
	s := newSite(t)
	s.ship(workspace.PipelineKind, "f/ops/rows", change.CodeFile,
		code(`rows = ff.from_dict({"n": [1, 2, 3]}).filter(ff.col("n") >= ff.param("least", ff.Int64))`)[change.CodeFile])
	flow := s.ship(workspace.WorkflowKind, "f/ops/pay", "flow.yaml", approvalFlow)
	socket := s.listen()
	run := s.owner().launch(jobs.Request{Item: flow.ID})
	awaitEvent(s, socket, "run", func(got workspace.Run) bool { return got.Status == workspace.Waiting })
	var urls jobs.ResumeURLs
	s.must(json.Unmarshal(decoded[workflow.StepDetail](s.call("GET", "/api/runs/"+run.ID+"/step?key=ask", nil)).Result, &urls))
	origin, _, _ := strings.Cut(urls.Resume, "/api/")
	resume, page := strings.TrimPrefix(urls.Resume, origin), strings.TrimPrefix(urls.ApprovalPage, origin)
	s.restart()

	stranger := s.stranger()
	stranger.call("GET", resume, nil).refused(405, "Nothing was answered")
	if shown := string(stranger.with("Accept", "text/html").does("GET", resume, nil).body); !strings.Contains(shown, "Pay &lt;b&gt;it") || strings.Contains(shown, "Reject") {
		t.Errorf("the page is %s", shown)
	}
	for body, path := range map[string]string{`{"amount": 1}`: resume + "x", `{}`: resume} {
		if got := stranger.call("POST", path, body); got.status < 400 {
			t.Errorf("%s to %s was taken", body, path)
		}
	}
	carrying := resume + "&payload=eyJhbW91bnQiOiJ4In0=" // {"amount":"x"}
	for _, got := range []answer{s.bearer("any").call("GET", carrying, nil), stranger.call("POST", carrying, "headrace_decision=approve")} {
		if !strings.Contains(string(got.body), "does not fit its schema") {
			t.Errorf("a link's own answer got %d %s", got.status, got.body)
		}
	}
	stranger.does("POST", page, "headrace_decision=approve&field%3Aamount=2")
	if got := stranger.call("POST", resume, `{"amount": 3}`); got.status != http.StatusConflict {
		t.Errorf("a link answered twice: %d", got.status)
	}
	operator := s.owner().invite("operator1", workspace.Operator)
	inbox := decoded[jobs.ApprovalPage](operator.call("GET", "/api/approvals", nil)).Approvals
	if len(inbox) != 1 || inbox[0].Path != "f/ops/pay" || inbox[0].Decisions[0].Approver != "finance" {
		t.Fatalf("the inbox is %+v", inbox)
	}
	operator.does("POST", "/api/approvals/"+run.ID, `{"key": "ask", "approved": true, "payload": {"amount": 9}}`)
	expectValue(t, operator.awaitEnd(run.ID, runner.Succeeded).Value, `[{"n":2},{"n":3}]`)
	if audit := s.call("GET", "/api/audit", nil).body; strings.Count(string(audit), `"action":"approve"`) != 2 {
		t.Errorf("the audit log is %s", audit)
	}
}

func TestASendersReferencesStayText(t *testing.T) {
	testprog.Need(t, "python3")
	s := newSite(t)
	s.keepSecret("f/ops/key")
	const lengths = "def main(own, sent): return [len(own), sent]\n"
	s.ship(workspace.ScriptKind, "f/ops/plain", "script.py", lengths)
	s.ship(workspace.ScriptKind, "f/ops/trims", "script.py", lengths+`def preprocessor(event): return {**event["body"], "sent": event["body"]["sent"].strip()}`)
	s.ship(workspace.WorkflowKind, "f/ops/flow", "flow.yaml", `{value: {modules: [{id: a, value: {type: script, path: f/ops/plain,
  input_transforms: {own: {type: javascript, expr: flow_input.own}, sent: {type: javascript, expr: flow_input.sent}}}}]}}`)
	for _, c := range []struct{ path, kind, pad string }{{"f/ops/plain", "script", ""}, {"f/ops/trims", "script", " "}, {"f/ops/flow", "workflow", ""}} {
		hook := s.ship(workspace.TriggerKind, c.path, "trigger.yaml", "{script_path: "+c.path+", kind: "+c.kind+`, args: {own: "$var:f/ops/key"}}`)
		sender := s.bearer(decoded[webhookAccess](s.call("POST", "/api/triggers/"+hook.ID+"/token", nil)).Token)
		id := string(sender.does("POST", "/api/w/default/hooks/"+hook.ID, `{"own": 1, "sent": "`+c.pad+`$var:f/ops/key"}`).body)
		s.owner().awaitEnd(id, runner.Succeeded)
		const results = "/api/w/default/jobs_u/completed/get_result/"
		expectValue(t, sender.does("GET", results+id, nil).body, fmt.Sprintf(`[%d,"$var:f/ops/key"]`, len(markerSecret)))
		other := s.owner().launch(`{"kind": "script", "path": "f/ops/plain", "inputs": {"own": "", "sent": ""}}`)
		if got := sender.call("GET", results+other.ID, nil); got.status != http.StatusUnauthorized {
			t.Errorf("the token got %d for a run that it did not start", got.status)
		}
	}
}

func TestWebhooks(t *testing.T) {
	testprog.Need(t, "python3")
	s := newSite(t)
	s.ship(workspace.ScriptKind, "f/ops/greet", "script.py", `
def preprocessor(event):
    return {"name": event["query"]["title"] + " " + event["body"]["who"], "headers": sorted(event["headers"])}
def main(name: str, headers: list):
    assert "authorization" not in headers
    return {"windmill_status_code": 202, "windmill_content_type": "text/plain", "result": "Hello, " + name}
`)
	s.ship(workspace.WorkflowKind, "f/ops/slow", "flow.yaml", `
value:
  early_return: first
  modules:
    - {id: first, value: {type: identity}}
    - {id: second, value: {type: identity}, sleep: {type: static, value: 600}}
    - {id: third, value: {type: identity}}
`)
	hook := s.ship(workspace.TriggerKind, "f/ops/greet", "trigger.yaml", "script_path: f/ops/greet\nsync: true")
	access := decoded[webhookAccess](s.call("POST", "/api/triggers/"+hook.ID+"/token", nil))
	sender := s.bearer(access.Token)

	for _, got := range []answer{
		sender.call("POST", "/api/w/default/hooks/"+hook.ID+"?title=Dear", `{"who": "you"}`),
		s.stranger().with("Content-Type", "application/x-www-form-urlencoded").
			call("POST", "/api/w/default/jobs/run_wait_result/p/f/ops/greet?title=Dear&token="+access.Token, "who=you"),
	} {
		if got.status != http.StatusAccepted || string(got.body) != "Hello, Dear you" {
			t.Errorf("got %d %s", got.status, got.body)
		}
	}
	id := string(sender.does("POST", "/api/w/default/jobs/run/p/f/ops/greet", "{}").body)
	if run := s.owner().awaitEnd(id, runner.Failed); run.Trigger.Type != workspace.ByWebhook || run.Trigger.Item != hook.ID {
		t.Errorf("the run is %+v", run.RunHead)
	}
	expectValue(t, s.owner().does("POST", "/api/w/default/jobs/run_wait_result/f/f/ops/slow", `{"n": 1}`).body, `{"n":1}`)
	s.ship(workspace.WorkflowKind, "f/ops/sorry", "flow.yaml", `{value: {modules: [{id: a, value: {type: identity}, stop_after_if: {expr: flow_input, error_message: bad}}],
  failure_module: {value: {type: identity}, mock: {enabled: true, return_value: {windmill_status_code: 400, result: sorry}}}}}`)
	if got := s.call("POST", "/api/w/default/jobs/run_wait_result/f/f/ops/sorry", "{}"); got.status != http.StatusBadRequest || string(got.body) != `"sorry"` {
		t.Errorf("a failure handler answered %d %s", got.status, got.body)
	}

	statuses := []int{sender.call("POST", "/api/w/default/jobs/run/f/f/ops/slow", "{}").status, sender.call("GET", "/api/runs", nil).status}
	s.owner().does("DELETE", "/api/triggers/"+hook.ID+"/token", nil)
	for _, status := range append(statuses, sender.call("POST", "/api/w/default/hooks/"+hook.ID, "{}").status) {
		if status != http.StatusUnauthorized {
			t.Errorf("the token got %d for what is not its own", status)
		}
	}
}
