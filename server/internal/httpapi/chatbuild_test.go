package httpapi

import (
	"strings"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in: %.2000s", phrase, text)
		}
	}
}

func TestAChatBuildsTestsRepairsAndHandsOver(t *testing.T) {
	r := newRoom(t)
	const greet = "u/admin/greet"
	bystander := decoded[workspace.Item](r.call("POST", "/api/pipelines", newPipeline{Path: "Unrelated"}))
	turn := r.say("Write a bash script that greets someone.\nBe polite.",
		writesBash(greet, "name=\"$1\"\nno_such_command_$name\n", map[string]any{"name": "zq"}),
		uses("patch", map[string]any{"edits": []any{map[string]any{"old": "no_such_command_", "new": "echo Hello "}}, "test": map[string]any{"name": "zq"}}),
		says("It greets."))
	write := turn.Calls[0]
	if asked := write.Question; !asked.Mutates || !asked.Runs || len(write.Diff) == 0 || write.Input != `{"name":"zq"}` || r.script(greet) != "" || r.status() != copilot.ChatWaiting {
		t.Fatalf("before any approval: %+v, and the script is %q", write, r.script(greet))
	}
	turn = r.answer(turn, copilot.ForChat)
	if test := turn.Calls[1]; test.Question.About != copilot.Sharing || !test.Question.Failed || !strings.Contains(test.Result, "no_such_command_zq") {
		t.Fatalf("after the failure: %+v", test)
	}
	turn = r.answered(r.answer(turn, copilot.Deny), done, failed, done, done)
	holds(t, r.lastRequest().Body, "line 2", "Its text is private", "its type is string")
	lacks(t, r.lastRequest().Body, "no_such_command_zq", "Hello zq")
	holds(t, turn.Summary, "script "+greet)

	r.upload("orders.csv", "id,amount\n1,10\n2,30\n")
	r.answered(r.say("Now a pipeline, a workflow, a schedule and a resource.",
		uses("write", map[string]any{"kind": "pipeline", "path": "u/admin/large", "test": noInputs,
			"code": "orders = ff.read_csv(\"orders.csv\")\nlarge = orders.filter(ff.col(\"amount\") > 15)\nlarge.write_csv(\"large.csv\")"}),
		uses("write", map[string]any{"kind": "workflow", "path": "u/admin/flow", "test": noInputs, "code": "modules:\n  - id: a\n    language: bash\n    content: echo 1\n"}),
		uses("write", map[string]any{"kind": "schedule", "path": "u/admin/nightly", "code": "schedule: 0 0 2 * * *\nscript_path: u/admin/flow\nkind: workflow\n"}),
		uses("write", map[string]any{"kind": "resource", "path": "u/admin/api", "code": "resource_type: settings\nvalue: {region: north}\n"}),
		says("Made.")), done, done, done, done, done, done)
	holds(t, r.lastRequest().Body, "succeeded with 1 rows", "Create the script "+greet+" (done)")
	lacks(t, string(r.does("GET", "/api/files", nil).body), "large.csv")

	edits, want := r.edits(), "#/compare/drafts"
	for _, edit := range edits {
		if want += "/" + edit.ID; edit.State != copilot.EditDraft || !edit.Created || edit.ID == bystander.ID {
			t.Errorf("an edit is %+v", edit)
		}
	}
	review := r.answered(r.say("Review the changes", calls("review_changes", ""), says("There.")), done).Calls[0]
	if len(edits) != 5 || review.Page.Link != want {
		t.Errorf("%d edits are reviewed at %s", len(edits), review.Page.Link)
	}
	r.does("POST", "/api/deploy", workspace.DeployRequest{Items: []workspace.Choice{{ID: edits[0].ID, Version: edits[0].Version}}})
	chat := decoded[copilot.WorkspaceChat](r.call("GET", r.path(""), nil))
	if r.edits()[0].State != copilot.EditDeployed || chat.Title != "Write a bash script that greets someone" || chat.Status != copilot.ChatIdle {
		t.Errorf("%+v in %+v", r.edits()[0], chat)
	}
}

func TestNothingIsDoneThatTheUserDeclines(t *testing.T) {
	r := newRoom(t)
	kept := r.ship(workspace.ScriptKind, "f/ops/kept", "script.sh", "echo kept")
	turn := r.say("go", writesBash("f/ops/new", "echo new", noInputs), calls("test", `{"kind": "script", "path": "f/ops/kept"}`),
		calls("delete_workspace_item", `{"kind": "script", "path": "f/ops/kept"}`), says("I have created it."))
	for range 3 {
		turn = r.answer(turn, copilot.Deny)
	}
	r.answered(turn, declined, declined, declined)
	runs := decoded[workspace.RunPage](r.call("GET", "/api/runs", nil)).Runs
	if turn.Summary != "No changes" || len(runs)+len(r.edits()) > 0 || r.script("f/ops/new") != "" || r.script(kept.Path) == "" {
		t.Errorf("the summary is %q, with runs %v and edits %v", turn.Summary, runs, r.edits())
	}

	broken := writesBash("f/ops/new", "if then (")
	if turn = r.say("again", broken, broken); turn.State != copilot.Failed || len(turn.Calls) > 0 {
		t.Errorf("code that does not check left the turn %s, with calls %+v", turn.State, turn.Calls)
	}
	holds(t, turn.Message, "same failing proposal twice. Its last proposal was not accepted: ")
	for answer, want := range map[string]string{"The script has been updated.": "No changes", "Done. Added a retry.": "No changes", "A draft is saved as you type.": ""} {
		if got := r.answered(r.say("and?", says(answer))).Summary; got != want {
			t.Errorf("%q is summed up as %q", answer, got)
		}
	}
	r.answered(r.say("again", uses("write", map[string]any{"kind": "script", "path": "f/ops/", "language": "bash", "code": "echo", "test": nil}), says("No.")))
	holds(t, r.told(), "cannot name a script")
}

func TestAWriteMergesWithTheUsersOwnEdit(t *testing.T) {
	r := newRoom(t)
	const path, lines = "f/ops/steps", "echo one\necho two\necho three\necho four\n"
	id := r.ship(workspace.ScriptKind, path, "script.sh", lines).ID
	edit := func(old, with string) {
		item := decoded[workspace.Item](r.call("GET", "/api/items/"+id, nil))
		after := change.Files{}
		for name, text := range item.Files {
			after[name] = strings.Replace(text, old, with, 1)
		}
		r.does("PUT", "/api/items/"+id, workspace.Save{Base: item.Version, After: after})
	}
	patch := func(old, with string) copilot.Turn {
		return r.say("change it", uses("patch", map[string]any{"kind": "script", "path": path, "edits": []any{map[string]any{"old": old, "new": with}}}), says("Done."))
	}
	turn := patch("one", "1")
	edit("four", "4")
	r.answered(r.answer(turn, copilot.Once), done)
	if got := r.script(path); got != "echo 1\necho two\necho three\necho 4\n" {
		t.Errorf("merged to %q", got)
	}

	turn = patch("two", "2")
	edit("two", "deux")
	r.answered(r.answer(turn, copilot.Once), failed)
	holds(t, r.told(), "the user has edited the same part")
	holds(t, r.script(path), "deux")

	// Deleting is asked each time, and takes the draft with it.
	remove := func(draftOnly bool) {
		turn := r.say("remove it", calls("delete_workspace_item", `{"kind": "script", "path": %q, "draft_only": %t}`, path, draftOnly), says("Gone."))
		r.call("POST", r.path("/turns/%s/calls/0", turn.ID), copilot.Verdict{About: copilot.Calling, Consent: copilot.ForChat}).refused(422, "by itself")
		r.answered(r.answer(turn, copilot.Once), done)
	}
	if remove(true); r.script(path) != lines || r.edits()[0].State != copilot.EditDiscarded {
		t.Errorf("discarding left %q and %+v", r.script(path), r.edits())
	}
	edit("one", "uno")
	remove(false)
	lacks(t, string(r.does("GET", "/api/compare", nil).body), path)
	if r.script(path) != "" || r.edits()[0].State != copilot.EditDeleted {
		t.Errorf("deleting left %q and %+v", r.script(path), r.edits())
	}
}

func TestAChatFindsItemsAndRunsAndOpensPages(t *testing.T) {
	r := newRoom(t)
	item := r.ship(workspace.ScriptKind, "f/ops/invoice", "script.sh", "customer=\"$1\"\n# sends a bill\nfalse\n")
	run := r.awaitEnd(r.launch(jobs.Request{Item: item.ID, Inputs: workspace.Inputs{"customer": []byte(`"x"`)}}).ID, runner.Failed)
	for _, c := range []struct{ tool, input, told, link string }{
		{"search_workspace", `{"query": "bill xylophone"}`, "script f/ops/invoice", ""},
		{"get_runnable_details", `{"path": "f/ops/invoice"}`, `"customer":{`, ""},
		{"list_runs", `{"status": "failed"}`, "0 queued, 0 running, 0 waiting.\n" + run.ID + ": script f/ops/invoice, failed", ""},
		{"get_run", `{"id": "` + run.ID + `"}`, "failed, line 3", ""},
		{"search_docs", `{"query": "background jobs of a chat"}`, "#/manual/chats", ""},
		{"open_page", `{"page": "script", "of": "f/ops/invoice"}`, "now shown", "#/scripts/" + item.ID},
		{"open_page", `{"page": "runs", "of": "failed"}`, "now shown", "#/runs/status=failed"},
		{"open_page", `{"page": "runs", "of": "` + run.ID + `"}`, "now shown", "#/runs/" + run.ID},
		{"open_page", `{"page": "manual", "of": "#/manual/plugins/approvals"}`, "now shown", "#/manual/plugins/approvals"},
		{"open_page", `{"page": "https://example.com"}`, "There is no page", ""},
		{"review_changes", `{}`, "no edits", ""},
	} {
		call := r.start(copilot.Ask{Request: "help", Page: "#/scripts/" + item.ID}, calls(c.tool, "%s", c.input), says("So.")).Calls[0]
		if holds(t, r.told(), c.told); (call.Page == nil) != (c.link == "") || call.Page != nil && call.Page.Link != c.link {
			t.Errorf("%s %s opens %+v", c.tool, c.input, call.Page)
		}
	}
	holds(t, r.lastRequest().Body, "They are looking at the script f/ops/invoice")
}

func TestPlanningChangesNothing(t *testing.T) {
	r := newRoom(t)
	r.answered(r.start(copilot.Ask{Mode: copilot.Plan, Request: "bill our customers"}, writesBash("f/ops/new", "echo new"),
		calls("call_api_endpoint", `{"name": "createFork"}`), calls("write_artifact", `{"title": "Plan", "text": "One script."}`), says("There.")), done)
	holds(t, r.lastRequest().Body, `there is no tool \"write\"`, `there is no tool \"call_api_endpoint\"`)
	r.answered(r.say("go ahead", calls("read_artifact", `{"title": "Plan"}`), says("Read.")), done)
	holds(t, r.lastRequest().Body, `Write the document \"Plan\" (done)`, "One script.")
}

func TestALongChatFitsASmallWindow(t *testing.T) {
	const window = 4096
	r := newRoom(t)
	r.model.LlamaCpp = window
	r.ship(workspace.ScriptKind, "f/ops/long", "script.sh", strings.Repeat("echo one more line of it\n", 150))
	for range 6 {
		r.answered(r.say(strings.Repeat("Tell me more. ", 200), says(strings.Repeat("There is more. ", 200))))
	}
	details := calls("get_runnable_details", `{"path": "f/ops/long"}`)
	turn := r.say("Look, then write.", writesBash("f/ops/first", "echo 1"), details, details, details, details, says("Done."))
	r.answered(r.answer(turn, copilot.Once), done, done, done, done, done)
	for i, request := range r.model.Requests() {
		if request.Tokens() > window {
			t.Errorf("request %d has %d tokens", i, request.Tokens())
		}
	}
	holds(t, r.lastRequest().Body, "Your latest calls", "f/ops/first")
}

func TestAnOperatorsChatChangesNothing(t *testing.T) {
	owner := newRoom(t)
	item := owner.ship(workspace.ScriptKind, "f/ops/kept", "script.sh", "echo kept")
	r := owner.newChatOf(owner.invite("operator1", workspace.Operator))
	r.answered(r.say("write it", writesBash("f/ops/new", "echo new"), calls("delete_workspace_item", `{"kind": "script", "path": "f/ops/kept"}`),
		calls("list_runs", "{}"), calls("open_page", `{"page": "compare"}`), says("I cannot.")), done, failed)
	holds(t, r.lastRequest().Body, `there is no tool \"write\"`, `there is no tool \"delete_workspace_item\"`)
	lacks(t, r.lastRequest().Body, "review_changes")
	r.call("POST", "/api/chats/"+item.ID+"/turns", copilot.Ask{Request: "change it"}).refused(403, "")

	// Nor can a token that only runs approve what its user's browser has asked for.
	turn := owner.say("write it", writesBash("f/ops/new", "echo new"))
	owner.token(mayRun, workspace.SeeData).call("POST", owner.path("/turns/%s/calls/0", turn.ID), copilot.Verdict{About: copilot.Calling, Consent: copilot.Once}).refused(403, "")
}

func TestAWorkflowsTestRunsTheDraftsOfItsChat(t *testing.T) {
	r := newRoom(t)
	r.ship(workspace.ScriptKind, "f/d/old", "script.sh", "exit 1")
	draft, err := r.Workspace.Create(workspace.Owner, workspace.PipelineKind, "f/d/rows", code(
		`city = ff.param("city", ff.String, "zqCellParis")`, `rows = ff.from_dict({"n": [7]}).with_columns(ff.lit(city).alias("city"))`))
	r.must(err)
	const flow = `modules:
  - {id: rows, type: pipeline, path: f/d/rows, input_transforms: {city: flow_input.city}}
  - {id: old, type: script, path: f/d/old}
  - {id: fresh, type: script, path: f/d/fresh, input_transforms: {text: "results.old + results.rows[0].n"}}
`
	turn := r.say("build it", uses("patch", map[string]any{"kind": "script", "path": "f/d/old", "edits": []any{map[string]any{"old": "exit 1", "new": "echo mended"}}}),
		writesBash("f/d/fresh", "text=\"$1\"\necho \"got $text\""),
		uses("write", map[string]any{"kind": "workflow", "path": "f/d/flow", "code": flow, "test": map[string]any{"city": "Oslo"}}), calls("read", "{}"), says("Built."))
	turn = r.answer(turn, copilot.ForChat)
	holds(t, turn.Calls[2].Title, "running your draft of", "f/d/old", "f/d/fresh", draft.Path)
	turn = r.answered(r.answer(turn, copilot.Once), done, done, done, done)
	if run := r.awaitEnd(turn.Calls[3].Run, runner.Succeeded); string(run.Value) != `"got mended7"` {
		t.Errorf("the test gave %s", run.Value)
	}
	// The workflow's inputs were made from the pipeline's.
	holds(t, r.told(), "city:")
	lacks(t, r.lastRequest().Body, "zqCell")

	other := r.newChatOf(r.person)
	turn = other.answer(other.say("try it", calls("test", `{"kind": "workflow", "path": "f/d/flow", "input": {"city": "Oslo"}}`), says("It fails.")), copilot.Once)
	other.answered(other.answer(turn, copilot.Deny), failed)
	holds(t, other.told(), "failed at step old")
}
