package httpapi

import (
	"encoding/json"
	"strings"
	"testing"

	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Each tour polls: it returns what is new since its last run, after using the rest of its client.
const (
	pythonTour = `
import wmill
def main():
    key = wmill.get_variable("f/ops/key")
    print("the key is", key)
    assert wmill.get_resource("f/ops/api")["key"] == key and wmill.get_resource("f/ops/none", none_if_undefined=True) is None
    for value in ("one", "two"):
        wmill.set_variable("f/ops/note", value)
        wmill.set_resource("f/ops/made", {"v": value}, "thing")
    assert wmill.get_variable("f/ops/note") == "two" and wmill.get_resource("f/ops/made") == {"v": "two"}
    assert [r["path"] for r in wmill.list_resources("thing")] == ["f/ops/made"]
    wmill.set_progress(40)
    assert wmill.get_progress() == 40
    assert wmill.get_flow_user_state("k") is None
    wmill.set_flow_user_state("k", [1])
    assert wmill.get_flow_user_state("k") == [1]
    assert "/jobs_u/resume/" in wmill.get_resume_urls()["resume"]
    file = wmill.write_s3_file({"s3": "out/a.bin"}, b"\x00\xff", None)
    assert wmill.load_s3_file(file) == b"\x00\xff"
    wmill.delete_s3_object(file)
    assert wmill.run_script_by_path("f/ops/double", {"n": 4}) == 8
    job = wmill.run_flow_async("f/ops/same", {"a": 1})
    assert wmill.Windmill().wait_job(job) == {"a": 1} == wmill.get_result(job) and wmill.get_job_status(job) == "COMPLETED"
    late = wmill.run_script_by_path_async("f/ops/double", {"n": 1}, scheduled_in_secs=600)
    assert wmill.get_job_status(late) == "WAITING"
    wmill.cancel_job(late)
    assert wmill.run_script_by_hash(wmill.get_job(late)["script_hash"], {"n": 5}) == 10
    seen = wmill.get_state() or 0
    wmill.set_state(2)
    return [f"{n} {key}" for n in range(seen, 2)]
`
	typeScriptTour = `
import * as wmill from "windmill-client";
import { deepStrictEqual as same, match } from "node:assert";
export async function main() {
  const key = await wmill.getVariable("f/ops/key");
  console.log("the key is", key);
  same([(await wmill.getResource("f/ops/api")).key, await wmill.getResource("f/ops/none", true)], [key, undefined]);
  match(await wmill.getVariable("f/ops/none").catch(String), /no .*variable/);
  for (const value of ["one", "two"]) {
    await wmill.setVariable("f/ops/note", value);
    await wmill.setResource({ v: value }, "f/ops/made", "thing");
  }
  same([await wmill.getVariable("f/ops/note"), await wmill.getResource("f/ops/made")], ["two", { v: "two" }]);
  await wmill.setProgress(40);
  same([await wmill.getProgress(), await wmill.getFlowUserState("k", true)], [40, null]);
  for (const value of [null, "text", [1]]) {
    await wmill.setFlowUserState("k", value, true);
    same(await wmill.getFlowUserState("k", true), value);
  }
  match((await wmill.getResumeUrls("someone")).approvalPage, /approver=someone/);
  const file = await wmill.writeS3File(undefined, "text");
  same(new TextDecoder().decode(await wmill.loadS3File(file)), "text");
  await wmill.deleteS3File(file);
  same([await wmill.runScriptByPath("f/ops/double", { n: 4 }), await wmill.runFlow("f/ops/same", { a: 1 })], [8, { a: 1 }]);
  const late = await wmill.runFlowAsync("f/ops/same", {}, 600);
  same((await wmill.getResultMaybe(late)).started, false);
  await wmill.cancelJob(late);
  const seen = (await wmill.getState()) ?? 0;
  await wmill.setState(2);
  return [0, 1].slice(seen).map((n) => n + " " + key);
}
`
	pollingFlow = `
value:
  modules:
    - id: poll
      value: {type: rawscript, language: LANGUAGE, content: "!inline tour", is_trigger: true}
    - id: each
      value:
        type: forloopflow
        iterator: {type: javascript, expr: results.poll}
        modules:
          - id: measure
            value:
              type: rawscript
              language: python3
              content: "def main(text: str): return len(text)"
              input_transforms: {text: {type: javascript, expr: flow_input.iter.value}}
`
)

func (s *site) keepResource(path, resourceType string, value json.RawMessage) {
	s.t.Helper()
	s.must(s.Resources.SetResource(s.t.Context(), workspace.Owner, resources.Resource{Path: path, Type: resourceType, Value: value}))
}

// The clients come from their registries, as they do for a user. With one place in the queue,
// a script that waits for another run would never end if that run needed the same place.
func TestWindmillsClients(t *testing.T) {
	for _, c := range []struct{ language, installer, tour string }{{"python3", "uv", pythonTour}, {"bun", "npm", typeScriptTour}} {
		t.Run(c.language, func(t *testing.T) {
			testprog.Need(t, "python3")
			testprog.Need(t, c.installer)
			t.Parallel()
			s := newSite(t, func(setup *setup) { setup.MaxScripts = 1 })
			owner := s.owner()
			s.keepSecret("f/ops/key")
			s.keepResource("f/ops/api", "service", json.RawMessage(`{"key": "$var:f/ops/key"}`))
			s.ship(workspace.ScriptKind, "f/ops/double", "script.py", "def main(n: int): return 2 * n")
			s.ship(workspace.WorkflowKind, "f/ops/same", "flow.yaml", "value: {modules: []}")
			flow := s.ship(workspace.WorkflowKind, "f/ops/poll", "flow.yaml", strings.Replace(pollingFlow, "LANGUAGE", c.language, 1), "tour", c.tour)
			if !strings.Contains(flow.Files["flow.yaml"], "!inline poll.lock") || !strings.Contains(flow.Files["poll.lock"], "mill") {
				t.Errorf("the step's packages are not locked: %v", flow.Files)
			}

			run := owner.awaitEnd(owner.launch(jobs.Request{Item: flow.ID}).ID, runner.Succeeded)
			expectValue(t, run.Value, "[21,21]") // the next step had the secret itself
			owner.awaitLog(run.ID, "poll", "the key is [secret]")
			owner.awaitEnd(owner.launch(jobs.Request{Item: flow.ID}).ID, workspace.Skipped)
			s.expectNoSecretOnDisk()
		})
	}
}

func TestAClientReachesABucketAndADataTable(t *testing.T) {
	testprog.Need(t, "npm")
	s := newSite(t)
	s.keepResource("f/ops/bucket", "s3", servertest.Need(t, servertest.S3).JSON())
	s.keepResource("f/datatables/main", "postgresql", servertest.Need(t, servertest.Postgres).JSON())
	run := s.owner().launch(jobs.Request{Kind: workspace.ScriptKind, Files: change.Files{"script.ts": `
import * as wmill from "windmill-client";
export async function main() {
  const file = await wmill.writeS3File({ s3: "client/a.txt" }, "text", "f/ops/bucket");
  const missing = await wmill.loadS3File({ s3: "client/none" }, "f/ops/bucket").catch(String);
  const rows = await wmill.datatable()` + "`SELECT ${2} + 1 AS n`" + `.fetch();
  return [new TextDecoder().decode(await wmill.loadS3File(file, "f/ops/bucket")), missing.includes("404"), rows];
}`}})
	expectValue(t, s.owner().awaitEnd(run.ID, runner.Succeeded).Value, `["text",true,[{"n":3}]]`)
}
