package httpapi

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"headrace/server/internal/accounts"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

var oneRow = code(`rows = ff.from_dict({"n": [1]})`)

func TestLosingRightsClosesTheSocket(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	for name, lose := range map[string]func(name string, browser person){
		"disabled":   func(name string, _ person) { owner.does("PATCH", "/api/users/"+name, `{"disabled": true}`) },
		"removed":    func(name string, _ person) { owner.does("DELETE", "/api/members/"+name, nil) },
		"demoted":    func(name string, _ person) { owner.does("PUT", "/api/members/"+name, `{"role": "operator"}`) },
		"restricted": func(string, person) { owner.restrict("f/audit") },
		"signed-out": func(_ string, browser person) { browser.does("POST", "/api/signout", nil) },
	} {
		browser := owner.invite(name, workspace.Developer)
		socket, _ := browser.dial()
		lose(name, browser)
		s.must(socket.SetReadDeadline(time.Now().Add(patience)))
		if _, _, err := socket.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
			t.Errorf("%s: the socket gave %v", name, err)
		}
	}
}

func TestGrantsTakeEffectAtOnce(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	dev := owner.invite("dev1", workspace.Developer)
	item := "/api/items/" + owner.deployed("f/finance/pay", oneRow)
	secret := resources.Variable{Path: "f/finance/key", Value: new("hush"), Secret: true}
	owner.does("PUT", "/api/variable", secret)
	want := func(read, write bool) {
		t.Helper()
		got := [3]bool{dev.call("GET", item, nil).status == 200, dev.call("GET", "/api/variable?path="+secret.Path, nil).status == 200, dev.call("PUT", "/api/variable", secret).status < 300}
		if got != [3]bool{read, read, write} {
			t.Errorf("reads the item, reads the secret, writes it: %v", got)
		}
	}
	want(true, true)
	owner.restrict("f/finance")
	want(false, false)
	owner.does("PUT", "/api/groups/finance", groupMembers{[]string{"dev1"}})
	owner.restrict("f/finance", accounts.Grant{Kind: "group", Name: "finance", Level: workspace.Write}, accounts.Grant{Kind: "group", Name: "all", Level: workspace.Read})
	want(true, true)
	owner.does("DELETE", "/api/groups/finance", nil)
	owner.does("PUT", "/api/groups/finance", groupMembers{[]string{"dev1"}})
	want(true, false)
	owner.restrict("f/finance", accounts.Grant{Kind: "user", Name: "dev1", Level: workspace.Write})
	owner.does("PUT", "/api/members/dev1", roleChoice{workspace.Operator})
	want(true, false)
	token := dev.token()
	owner.does("DELETE", "/api/members/dev1", nil)
	owner.does("PUT", "/api/members/dev1", roleChoice{workspace.Developer})
	want(false, false)
	token.call("GET", "/api/session", nil).refused(401, "not signed in")
	owner.does("DELETE", "/api/grants?path=f/finance", nil)
	want(true, true)

	owner.call("PUT", "/api/grants", `{"path": "u/dev1", "grants": []}`).refused(422, "private")
	owner.call("PUT", "/api/grants", `{"path": "f/x", "grants": [{"kind": "user", "name": "nobody", "level": "read"}]}`).refused(404, "nobody")
}

func TestAnOperatorRunsOnlyWhatIsDeployed(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	user := owner.invite("dev1", workspace.Developer)
	path := "/api/pipelines/" + owner.deployed("Report", oneRow)
	unsaved := code(`rows = ff.from_dict({"n": [2]})`)
	user.does("PUT", path, workspace.Save{Base: decoded[workspace.Item](user.call("GET", path, nil)).Version, After: unsaved})
	own := "/api/pipelines/" + decoded[workspace.Item](user.call("POST", "/api/pipelines", newPipeline{Files: unsaved})).ID
	owner.does("PUT", "/api/members/dev1", roleChoice{workspace.Operator})

	user.call("POST", path+"/preview", workspace.Subject{Files: unsaved}).refused(403, "operator")
	user.call("POST", "/api/runs", map[string]any{"kind": "pipeline", "files": unsaved}).refused(403, "operator")
	user.call("POST", path+"/turns", copilot.Ask{Request: "double it"}).refused(403, "operator")
	if got := user.call("POST", own+"/runs", nil); got.status/100 != 4 {
		t.Errorf("running a draft from before gave %d", got.status)
	}
	socket, _ := user.dial()
	run := decoded[workspace.Run](user.call("POST", path+"/runs", nil))
	awaitEvent(s, socket, "run", func(run workspace.Run) bool { return run.Result != nil })
	if rows := rowsOf(decoded[*workspace.Page](user.call("GET", path+"/runs/"+run.ID+"/rows", nil))); rows != "1" {
		t.Errorf("the operator's run gave %s", rows)
	}
}

func TestChatsAreTheirUsersAndAcceptingIsAudited(t *testing.T) {
	model := llmtest.Start(llmtest.Reply{Text: "few = rows.head(1)"})
	defer model.Close()
	s := newSite(t)
	owner := s.owner()
	dev := owner.invite("dev1", workspace.Developer)
	path := "/api/pipelines/" + owner.deployed("Report", oneRow)
	owner.invite("admin1", workspace.Admin).call("PUT", modelPath, `{"provider": "local", "model": "m", "program": "other"}`).refused(422, "superadmin")
	owner.does("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	socket, _ := dev.dial()
	turn := path + "/turns/" + decoded[copilot.Turn](dev.call("POST", path+"/turns", copilot.Ask{Request: "the first"})).ID
	awaitEvent(s, socket, "turn", func(turn copilot.Turn) bool { return turn.State == copilot.Pending })

	if chat := decoded[turnList](owner.call("GET", path+"/turns", nil)).Turns; len(chat) != 0 {
		t.Errorf("a superadmin sees %+v", chat)
	}
	owner.call("GET", turn+"/requests", nil).refused(404, "")
	owner.call("POST", turn+"/accept", nil).refused(404, "")
	dev.does("POST", turn+"/approve", nil)
	dev.does("POST", turn+"/accept", nil)
	dev.token(mayEdit).does("POST", "/api/files?name=a.csv", "a\n1\n")
	dev.does("DELETE", "/api/files?name=a.csv", nil)

	for query, want := range map[string]string{
		"audit?via=copilot&search=REPORT":  "dev1 accept change; dev1 approve code; dev1 edit",
		"audit?user=dev1&search=a.csv":     "dev1 delete file; dev1 upload file by token",
		"audit?action=set+model":           "admin set model",
		"audit?until=2001-01-01T00:00:00Z": "",
		"server/audit?user=dev1":           "dev1 sign in",
	} {
		var got []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := decoded[workspace.AuditPage](owner.call("GET", "/api/"+query+"&limit=1&cursor="+cursor, nil))
			cursor = page.Next
			for _, entry := range page.Entries {
				got = append(got, entry.User+" "+entry.Action+map[bool]string{true: " by token"}[entry.Token])
			}
		}
		if slices.Sort(got); strings.Join(got, "; ") != want {
			t.Errorf("%s gave %q", query, got)
		}
	}
}

func TestWorkspacesAndTheirMounts(t *testing.T) {
	s := newSite(t)
	owner, dir := s.owner(), t.TempDir()
	dev := s.workspace("sales").invite("dev1", workspace.Developer)
	s.must(os.WriteFile(filepath.Join(dir, "old.csv"), []byte("n\n7\n"), 0o600))
	const mounts = "/api/workspaces/sales/mounts"
	for _, refused := range []string{s.dir, filepath.Dir(s.dir), filepath.Join(s.dir, "workspaces", "default", "files")} {
		owner.call("POST", mounts, connect.Mount{Name: "past", Dir: refused}).refused(422, "data folder")
	}
	owner.call("POST", mounts, connect.Mount{Name: "past", Dir: filepath.Join(dir, "old.csv")}).refused(422, "not the absolute path of a folder")
	owner.does("POST", mounts, connect.Mount{Name: "past", Dir: dir, ReadOnly: true})

	if files := decoded[fileList](dev.call("GET", "/api/files", nil)).Files; len(files) != 1 || files[0].Name != "past/old.csv" {
		t.Errorf("the workspace's files are %+v", files)
	}
	old := "?name=" + url.QueryEscape("past/old.csv")
	if rows := rowsOf(decoded[workspace.Preview](dev.call("GET", "/api/files/rows"+old, nil)).Page); rows != "7" {
		t.Errorf("the mounted file has %s", rows)
	}
	owner.call("GET", "/api/files/download"+old, nil).refused(404, "no file")
	owner.does("GET", "/api/files/download"+old+"&workspace=sales", nil)
	dev.call("DELETE", "/api/files"+old, nil).refused(422, "read-only")
	dev.call("POST", "/api/files/swaps"+old, "n\n8\n").refused(422, "read-only")

	owner.does("POST", mounts, connect.Mount{Name: "past", Dir: dir})
	dev.does("POST", "/api/forks", `{"name": "trial"}`)
	dev.in("sales~trial").call("DELETE", "/api/files"+old, nil).refused(422, "read-only")
	dev.in("sales~none").call("GET", "/api/files", nil).refused(403, "no such workspace")
	dev.does("DELETE", "/api/files"+old, nil)

	owner.does("PATCH", "/api/workspaces/sales", `{"archived": true}`)
	dev.call("GET", "/api/files", nil).refused(403, "no such workspace")
	if _, err := s.Workspace.CallerOf("dev1", "sales"); err == nil {
		t.Error("a schedule could still act in an archived workspace")
	}
	owner.call("POST", "/api/workspaces", `{"id": "../sales"}`).refused(422, "lowercase")
}

func TestWorkEndsWithItsUsersAccess(t *testing.T) {
	model := llmtest.Start(llmtest.Reply{Hang: true}, llmtest.Reply{Hang: true})
	defer model.Close()
	s := newSite(t)
	owner := s.owner()
	owner.does("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	pipeline := owner.deployed("Report", oneRow)
	nap := jobs.Request{Item: s.ship(workspace.WorkflowKind, "f/nap", "flow.yaml",
		"value: {modules: [{id: a, value: {type: identity}, sleep: {type: static, value: 3600}}, {id: b, value: {type: identity}}]}").ID}
	kept := owner.launch(nap)

	for name, shutOut := range map[string]func(){
		"dev1": func() { owner.does("DELETE", "/api/members/dev1", nil) },
		"dev2": func() { owner.does("PATCH", "/api/users/dev2", `{"disabled": true}`) },
	} {
		dev := owner.invite(name, workspace.Developer)
		caller, err := s.Workspace.CallerOf(name, workspace.Owner.Workspace)
		s.must(err)
		events, stop := s.Workspace.Subscribe(caller)
		run := dev.launch(nap)
		dev.does("POST", "/api/pipelines/"+pipeline+"/turns", copilot.Ask{Request: "the first"})
		shutOut()
		for event := range events {
			if turn, ok := event.Data.(copilot.Turn); ok && turn.State == copilot.Stopped {
				break
			}
		}
		stop()
		owner.awaitEnd(run.ID, runner.Cancelled)
	}
	if run := decoded[workspace.Run](owner.call("GET", "/api/runs/"+kept.ID, nil)); workspace.Ended(run.Status) {
		t.Errorf("another user's run is %s", run.Status)
	}
}
