package httpapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/apphost"
	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	emptyPage = "export default () => null"
	// pausing is a workflow that goes on until the test ends.
	pausing = "value:\n  modules:\n    - {id: a, value: {type: identity}, sleep: {type: static, value: 600}}\n    - {id: b, value: {type: identity}}\n"
)

func (p person) pushApp(path string, files change.Files) answer {
	return p.call("POST", "/api/deployed", map[string]any{"items": []any{map[string]any{"kind": "app", "path": path, "files": files}}})
}

func (p person) callApp(app, runnable, args string) answer {
	return p.call("POST", app+"/jobs", fmt.Sprintf(`{"runnable": %q, "args": %s}`, runnable, args))
}

// awaitJob follows a job to its end, and gathers what it streams.
func (p person) awaitJob(app string, started answer) (job apphost.AppJob) {
	p.t.Helper()
	for path, streamed := app+"/jobs/"+decoded[apphost.AppStarted](started).Job, ""; !job.Completed; job.Stream = streamed {
		job = decoded[apphost.AppJob](p.call("GET", fmt.Sprint(path, "?wait=true&stream=true&offset=", job.Offset), nil))
		streamed += job.Stream
	}
	return job
}

func TestAnAppRunsWhatWasDeployedAsItsDeployer(t *testing.T) {
	testprog.Need(t, "bash")
	s := newSite(t)
	owner := s.owner()
	owner.restrict("f/private")
	s.keepSecret("f/private/key")
	rows := s.ship(workspace.PipelineKind, "f/private/rows", change.CodeFile, code(`rows = ff.from_dict({"n": [1, 2, 3]}).filter(ff.col("n") > ff.param("least", ff.Int64, 0)).with_columns(d=ff.col("n").cast(ff.Decimal(9, 2)))`)[change.CodeFile])
	app := s.ship(workspace.AppKind, "f/sales/app", "App.tsx", emptyPage,
		"backend/rows.yaml", "type: pipeline\npath: f/private/rows\nfields: {least: {type: static, value: 1}}\n",
		"backend/tell.sh", "text=\"$1\"\nkey=\"$2\"\nwho=\"$3\"\necho private\necho 'WM_STREAM: a\\nb'\necho \"$text ${#key} $who $WM_USERNAME\"\n",
		"backend/tell.yaml", "fields: {key: {type: static, value: $var:f/private/key}, who: {type: ctx, ctx: username}}\n")
	path, operator := "/api/apps/"+app.ID, owner.invite("operator1", workspace.Operator)
	if !strings.Contains(app.Files[apps.ClientFile], "tell(args: { text: string })") {
		t.Errorf("the client is %s", app.Files[apps.ClientFile])
	}

	started := operator.callApp(path, "tell", `{"text": "$var:f/private/key", "who": "admin"}`)
	job := operator.awaitJob(path, started)
	if expectValue(t, job.Result, fmt.Sprintf(`"$var:f/private/key %d operator1 admin"`, len(markerSecret))); job.Stream != "a\nb" {
		t.Errorf("it streamed %q", job.Stream)
	}
	owner.call("GET", path+"/jobs/"+job.ID, nil).refused(404, "no such job")
	operator.call("GET", "/api/runs/"+decoded[apphost.AppStarted](started).Run, nil).refused(404, "no such run")

	owner.does("PATCH", "/api/items/"+rows.ID, newName{"f/private/moved"})
	expectValue(t, operator.awaitJob(path, operator.callApp(path, "rows", `{"least": 0}`)).Result, `[{"n":2,"d":2.00},{"n":3,"d":3.00}]`)
	operator.callApp(path, "f/private/moved", "{}").refused(404, "no runnable")

	// In the editor, only what the user has changed gets their rights.
	developer := owner.invite("dev1", workspace.Developer)
	edited := maps.Clone(app.Files)
	try := func() apphost.AppJob {
		call := apphost.AppCall{Runnable: "tell", Args: workspace.Inputs{"text": json.RawMessage(`"x"`)}}
		return developer.awaitJob(path, developer.call("POST", path+"/trials", appTrial{call, edited}))
	}
	expectValue(t, try().Result, fmt.Sprintf(`"x %d dev1 admin"`, len(markerSecret)))
	edited["backend/tell.sh"] += "# edited\n"
	if job := try(); job.Error == nil || !strings.Contains(job.Error.Message, "f/private/key") {
		t.Errorf("edited code gave %s, %v", job.Result, job.Error)
	}

	// Nor does code get them by being replaced while it is on their screen.
	delete(edited, "backend/rows.yaml")
	decoded[any](owner.pushApp("f/sales/app", edited))
	developer.call("POST", path+"/trials", appTrial{apphost.AppCall{Runnable: "tell"}, app.Files}).refused(403, "has been replaced")

	owner.restrict("f/sales")
	operator.call("GET", path, nil).refused(404, "")
	operator.call("GET", path+"/jobs/"+job.ID, nil).refused(404, "")
}

func TestAFixedParameterIsNotOpenedByBeingRenamed(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	taking := func(name string) string {
		return "schema: {type: object, properties: {" + name + ": {type: string}}}\nvalue: {modules: [{id: a, value: {type: identity}}]}\n"
	}
	s.ship(workspace.WorkflowKind, "f/a/pay", "flow.yaml", taking("user"))
	path := "/api/apps/" + s.ship(workspace.AppKind, "f/a/app", "App.tsx", emptyPage,
		"backend/pay.yaml", "{type: flow, path: f/a/pay, fields: {user: {type: ctx, ctx: username}}}").ID
	operator := owner.invite("operator1", workspace.Operator)
	expectValue(t, operator.awaitJob(path, operator.callApp(path, "pay", `{"user": "admin"}`)).Result, `{"user":"operator1"}`)
	renamed := map[string]any{"kind": "workflow", "path": "f/a/pay", "files": change.Files{"flow.yaml": taking("who")}}
	owner.does("POST", "/api/deployed", map[string]any{"items": []any{renamed}})
	operator.callApp(path, "pay", `{"who": "admin"}`).refused(422, "no such parameter")
}

func TestAViewerCannotApproveWhatTheyAskedForThroughAnApp(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	s.ship(workspace.WorkflowKind, "f/a/refund", "flow.yaml",
		"value:\n  modules:\n    - {id: a, value: {type: identity}, suspend: {required_events: 1, self_approval_disabled: true}}\n    - {id: b, value: {type: identity}}\n")
	path := "/api/apps/" + s.ship(workspace.AppKind, "f/a/app", "App.tsx", emptyPage, "backend/refund.yaml", "{type: flow, path: f/a/refund}").ID
	operator := owner.invite("operator1", workspace.Operator)
	started := operator.callApp(path, "refund", "{}")
	for len(decoded[jobs.ApprovalPage](owner.call("GET", "/api/approvals", nil)).Approvals) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	approval, yes := "/api/approvals/"+decoded[apphost.AppStarted](started).Run, map[string]any{"key": "a", "approved": true}
	operator.call("POST", approval, yes).refused(403, "started this run")
	owner.does("POST", approval, yes)
	if job := operator.awaitJob(path, started); !job.Success {
		t.Errorf("got %+v", job)
	}
}

func TestAnAppNeverGetsAPartOfAPipelinesRows(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	s.upload("many.csv", "n\n"+strings.Repeat("1\n", runner.MaxValueRows+1))
	files := []string{"App.tsx", emptyPage}
	for name, last := range map[string]string{"most": "most = rows.head(10000)", "all": "", "writer": `rows.write_csv("copy.csv")`} {
		s.ship(workspace.PipelineKind, "f/a/"+name, change.CodeFile, code(`rows = ff.read_csv("many.csv")`, last)[change.CodeFile])
		files = append(files, "backend/"+name+".yaml", "{type: pipeline, path: f/a/"+name+"}")
	}
	path := "/api/apps/" + s.ship(workspace.AppKind, "f/a/app", files...).ID
	run := func(name string) apphost.AppJob { return owner.awaitJob(path, owner.callApp(path, name, "{}")) }
	if rows := strings.Count(string(run("most").Result), "{"); rows != runner.MaxValueRows {
		t.Errorf("got %d rows", rows)
	}
	if job := run("all"); job.Error == nil || !strings.Contains(job.Error.Message, "gave 10001 rows") || job.Result != nil {
		t.Errorf("got %+v", job)
	}
	if job := run("writer"); !job.Success || !strings.HasPrefix(string(job.Result), `{"row_count":10001,`) {
		t.Errorf("a pipeline that writes gave %.100s, %v", job.Result, job.Error)
	}
}

func TestOnlyAnAdminOpensAnAppToAnyone(t *testing.T) {
	s := newSite(t)
	owner, stranger := s.owner(), s.stranger()
	admin, developer := owner.invite("admin1", workspace.Admin), owner.invite("dev1", workspace.Developer)
	s.ship(workspace.WorkflowKind, "f/a/pause", "flow.yaml", pausing)
	files := change.Files{"App.tsx": emptyPage, "backend/pause.yaml": "type: flow\npath: f/a/pause\n", apps.SettingsFile: "custom_path: shop\n"}
	const address = "/api/public/default/apps/shop"
	decoded[any](developer.pushApp("f/a/app", files))
	developer.pushApp("f/a/twin", files).refused(409, "another app has it")
	stranger.call("GET", address, nil).refused(404, "no such app")
	stranger.callApp(address, "pause", "{}").refused(404, "no such app")

	files[apps.SettingsFile] += "public: true\n"
	developer.pushApp("f/a/app", files).refused(403, "only an admin")
	decoded[any](admin.pushApp("f/a/app", files))
	id := decoded[apphost.AppPage](stranger.call("GET", address, nil)).ID
	stranger.with("Origin", "null").callApp(address, "pause", "{}").refused(403, "other sites")
	stranger.callApp(address, "pause", `{"a": "`+strings.Repeat("a", maxStrangerBytes)+`"}`).refused(413, "256 KB")

	var started apphost.AppStarted
	for range 10 {
		started = decoded[apphost.AppStarted](stranger.callApp(address, "pause", "{}"))
	}
	stranger.callApp(address, "pause", "{}").refused(429, "your address")
	decoded[any](stranger.with("X-Forwarded-For", "192.0.2.1").callApp(address, "pause", "{}"))
	jobs := "/api/public/default/apps/" + id + "/jobs/"
	stranger.call("GET", jobs+started.Run, nil).refused(404, "no such job")
	stranger.does("GET", address+"/jobs/"+started.Job, nil)
	owner.does("POST", "/api/runs/"+started.Run+"/cancel", nil)
	if job := decoded[apphost.AppJob](stranger.call("GET", jobs+started.Job, nil)); !job.Completed || job.Error == nil {
		t.Errorf("a cancelled job is %+v", job)
	}
	decoded[any](stranger.callApp(address, "pause", "{}"))

	admin.does("DELETE", "/api/items/"+id, nil)
	developer.does("POST", "/api/trash/"+id+"/restore", restoration{})
	stranger.call("GET", address, nil).refused(404, "no such app")
	admin.does("DELETE", "/api/items/"+id, nil)
	admin.does("POST", "/api/trash/"+id+"/restore", restoration{})
	stranger.does("GET", address, nil)
	owner.does("DELETE", "/api/members/admin1", nil)
	stranger.call("GET", address, nil).refused(404, "no such app")
	developer.callApp("/api/apps/"+id, "pause", "{}").refused(403, "deployed again")
}

func TestAnAppIsPulledPushedAndForked(t *testing.T) {
	s := newSite(t)
	owner, c := s.owner(), s.checkout()
	app := s.ship(workspace.AppKind, "f/a/app", "App.tsx", emptyPage, "parts/a.css", "")
	c.pull("add f/a/app")
	dir := filepath.Join(c.Dir, "f/a/app.raw_app")
	if files, err := apps.ReadFolder(dir); err != nil || !maps.Equal(files, app.Files) {
		t.Errorf("pulled %v, %v", files, err)
	}
	s.must(os.WriteFile(filepath.Join(dir, "App.tsx"), []byte(`import logo from "./logo.png"; export default () => "pushed" + logo`), 0o600))
	const picture = "\x89PNG\xff"
	logo := filepath.Join(dir, "logo.png")
	s.must(os.WriteFile(logo, []byte(picture), 0o600))
	c.push("update f/a/app")
	other := s.checkout()
	other.pull("add f/a/app")
	if pulled, err := os.ReadFile(strings.Replace(logo, c.Dir, other.Dir, 1)); string(pulled) != picture {
		t.Errorf("the picture came back as %q, %v", pulled, err)
	}
	owner.pushApp("f/a/app", change.Files{"App.tsx": "\nexport default <"}).refused(409, "App.tsx:2: ")

	owner.does("POST", "/api/forks", newFork{"trial"})
	fork := owner.in("default~trial")
	decoded[any](fork.pushApp("f/a/app", change.Files{"App.tsx": `export default () => "forked"`, apps.SettingsFile: "public: true\n"}))
	for want, viewer := range map[string]person{"data:image/png;base64,iVBOR/8=": owner, "forked": fork} {
		if page := decoded[apphost.AppPage](viewer.call("GET", "/api/apps/"+app.ID, nil)); page.Public || !strings.Contains(page.Bundle.Script, want) {
			t.Errorf("got %+v, want %s", page, want)
		}
	}

	// A merge leaves the client alone, and a fork is no way round the admin.
	s.must(os.WriteFile(filepath.Join(dir, "more.ts"), nil, 0o600))
	c.push("update f/a/app")
	if review := decoded[workspace.Review](fork.call("GET", "/api/compare/"+app.ID+"?source=fork", nil)); !review.Stale || review.Own[apps.ClientFile] == "" {
		t.Errorf("the merge %s", review.Summary)
	}
	merge := workspace.DeployRequest{Source: workspace.FromFork, Items: []workspace.Choice{{ID: app.ID}}}
	owner.invite("dev1", workspace.Developer).in("default~trial").call("POST", "/api/deploy", merge).refused(403, "only an admin")
}
