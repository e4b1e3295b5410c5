package httpapi

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/accounts"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
)

// tableRow is a route as the API document has it. These tests walk them all, so a new route is covered as it is added.
type tableRow struct {
	*huma.Operation
	needs workspace.Permission
}

func routeTable(t *testing.T) (table []tableRow) {
	paths := document().Paths
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		item := paths[path]
		for _, op := range []*huma.Operation{item.Get, item.Head, item.Options, item.Trace, item.Post, item.Put, item.Patch, item.Delete} {
			if op != nil {
				needs, _ := op.Extensions[permissionField].(workspace.Permission)
				table = append(table, tableRow{op, needs})
			}
		}
	}
	if len(table) < 100 {
		t.Fatalf("found only %d routes", len(table))
	}
	return table
}

// try calls a route with the values of its parameters, and reads no stream that would go on.
func (p person) try(row tableRow, values map[string]string, content string) (int, string) {
	p.t.Helper()
	if row.OperationID == "events" {
		_, status := p.dial()
		return status, ""
	}
	path := regexp.MustCompile(`\{[^}]+\}`).ReplaceAllStringFunc(row.Path, func(parameter string) string {
		return cmp.Or(values[strings.Trim(parameter, "{.}")], "1")
	})
	query := url.Values{}
	for _, parameter := range row.Parameters {
		if parameter.In == "query" && parameter.Required {
			query.Set(parameter.Name, cmp.Or(values[parameter.Name], "1"))
		}
	}
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, row.Method, p.url+path+"?"+query.Encode(), strings.NewReader(content))
	p.must(err)
	request.Header = p.header()
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	p.must(err)
	defer response.Body.Close()
	if response.Header.Get("Content-Type") == eventStream {
		return response.StatusCode, ""
	}
	body, err := io.ReadAll(response.Body)
	p.must(err)
	return response.StatusCode, string(body)
}

var inDefault = map[string]string{"workspace": workspace.Owner.Workspace}

func TestEveryRouteDeclaresWhoMayCallIt(t *testing.T) {
	for _, row := range routeTable(t) {
		shows, _ := row.Extensions[exposureField].(exposure)
		switch {
		case !slices.Contains([]workspace.Permission{public, signedIn, ownAccount, mayView, mayRun, mayEdit, mayAdminister, superadminOnly}, row.needs):
			t.Errorf("%s declares no permission", row.OperationID)
		case !slices.Contains([]exposure{showsStructure, showsData, authors, deletes, hidden}, shows):
			t.Errorf("%s declares no exposure", row.OperationID)
		case (shows == authors || shows == deletes) && slices.Contains([]workspace.Permission{public, signedIn, mayView, mayRun}, row.needs):
			t.Errorf("%s changes items, and is open to operators", row.OperationID)
		}
	}
}

func TestARouteThatDeclaresNothingLetsNobodyIn(t *testing.T) {
	s, routes := newSite(t), http.NewServeMux()
	api := newServer(Config{Instance: s.Instance, Access: Access{BearerToken: testBearer}}, routes)
	action(api, huma.Operation{Method: http.MethodGet, Path: "/api/forgotten"}, func(context.Context, workspace.Caller, *struct{}) error { return nil })
	request, recorder := httptest.NewRequest(http.MethodGet, "/api/forgotten", nil), httptest.NewRecorder()
	request.Header = s.owner().header()
	if routes.ServeHTTP(recorder, request); recorder.Code != http.StatusForbidden {
		t.Errorf("a superadmin got %d", recorder.Code)
	}
}

func TestEveryRouteForEveryCaller(t *testing.T) {
	s := newSite(t)
	owner := s.owner()
	admin, developer := owner.invite("admin1", workspace.Admin), owner.invite("dev1", workspace.Developer)
	outsider, disabled := s.workspace("other").invite("admin2", workspace.Admin), owner.invite("dev2", workspace.Developer)
	disabledToken := disabled.token()
	owner.does("PATCH", "/api/users/dev2", accounts.UserPatch{Disabled: new(true)})
	callers := []struct {
		name string
		person
		// has is all that the caller may do. Any other route answers with refusal.
		has     string
		refusal int
	}{
		{"a superadmin", owner, "signed-in account view data run edit administer superadminister", 403},
		{"an admin", admin, "signed-in account view data run edit administer", 403},
		{"a developer", developer, "signed-in account view data run edit", 403},
		{"an operator", owner.invite("operator1", workspace.Operator), "signed-in account view data run", 403},
		{"another workspace's admin", outsider.in("default"), "signed-in account", 403},
		{"a superadmin's token for another workspace", owner.in("other").token(mayEdit, superadminOnly).in("default"), "signed-in", 403},
		{"a superadmin's token that only views", owner.token(), "signed-in view", 403},
		{"a token that runs and sees rows", admin.token(mayRun, workspace.SeeData), "signed-in view data run", 403},
		{"a token that edits and sees no rows", developer.token(mayEdit), "signed-in view edit", 403},
		{"no login", s.stranger(), "", 401},
		{"a disabled user", disabled, "", 401},
		{"a disabled user's token", disabledToken, "", 401},
		{"a wrong token", s.bearer("hr_1_wrong"), "", 401},
		{"the link's token as a bearer", s.bearer(testLink), "", 401},
		{"a wrong cookie", person{s, []string{"Cookie", admin.headers[1] + "x"}}, "", 401},
		{"a page of the user before", admin.with(userHeader, "dev1"), "", 401},
		{"another site", admin.with("Origin", "https://other.example"), "", 403},
		{"another port", admin.with("Origin", "http://127.0.0.1:1"), "", 403},
		{"a sandboxed page", admin.with("Origin", "null"), "", 403},
		{"another site's image", admin.with("Sec-Fetch-Site", "same-site"), "", 403},
		{"another name", owner.with("Host", "localhost.other.example"), "", 403},
	}
	for _, row := range routeTable(t) {
		for _, caller := range callers {
			if row.needs == public {
				break
			}
			if row.OperationID == "clientUploadFile" || row.OperationID == "clientDeleteFile" {
				row.needs = mayEdit // of all but a run's own token
			}
			has := strings.Fields(caller.has)
			if strings.HasPrefix(row.Path, "/api/my/") && caller.refusal == 403 && !slices.Contains(has, "view") {
				continue // a member's own settings also take being a member, which is checked after the body
			}
			allowed := slices.Contains(has, string(row.needs)) && (row.Extensions[dataField] == nil || slices.Contains(has, "data"))
			switch status, body := caller.try(row, inDefault, ""); {
			case !allowed && status != caller.refusal:
				t.Errorf("%s gave %s %d, want %d", row.OperationID, caller.name, status, caller.refusal)
			case allowed && (status == 401 || status == 403 || status >= 500):
				t.Errorf("%s gave %s %d %s", row.OperationID, caller.name, status, body)
			}
		}
	}
	s.stranger().call("GET", "/api/unknown", nil).refused(401, "not signed in")
	owner.call("GET", "/api/unknown", nil).refused(404, "no route")
}

func TestPublicRoutesCheckTheirOwnCredential(t *testing.T) {
	s := newSite(t)
	open := map[string]int{"getSignInMethods": 200, "signOut": 200, "finishSingleSignOn": 303}
	for _, row := range routeTable(t) {
		for _, content := range []string{"", "{}", `{"secret": "1"}`} {
			if row.needs != public {
				break
			}
			if status, body := s.stranger().try(row, inDefault, content); status/100 != 4 && status != open[row.OperationID] {
				t.Errorf("%s gave a stranger %d %s", row.OperationID, status, body)
			}
		}
	}
}

// Each route is given the ids of things that its caller may not read.
func TestNoRouteShowsOrChangesWhatIsNotGranted(t *testing.T) {
	const path, marker = "f/finance/pay", "MARKER"
	model := llmtest.Start(llmtest.Reply{Text: "few = pay.head(1)"})
	defer model.Close()
	s := newSite(t)
	owner := s.owner()
	owner.restrict("f/finance")
	id := owner.deployed(path, code(`pay = ff.from_dict({"name": ["`+marker+`"]})`))
	owner.does("PUT", "/api/variable", resources.Variable{Path: path, Value: new(marker)})
	run, _ := s.run("/api/pipelines/"+id, nil)
	owner.does("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	socket := s.listen()
	turn := decoded[copilot.Turn](owner.call("POST", "/api/pipelines/"+id+"/turns", copilot.Ask{Request: "the first " + marker}))
	awaitEvent(s, socket, "turn", func(turn copilot.Turn) bool { return turn.State != copilot.Running })
	values := map[string]string{"pipeline": id, "item": id, "chat": id, "run": run.ID, "turn": turn.ID, "path": path, "kind": "pipeline"}

	state := func() (all string) {
		for _, route := range []string{"/api/deployed", "/api/items/" + id, "/api/pipelines/" + id + "/runs", "/api/pipelines/" + id + "/turns"} {
			all += string(owner.does("GET", route, nil).body)
		}
		return all
	}
	before := state()
	for name, caller := range map[string]person{
		"default": owner.invite("dev1", workspace.Developer),
		"other":   s.workspace("other").invite("dev2", workspace.Developer),
	} {
		values["workspace"] = name
		for _, row := range routeTable(t) {
			if row.OperationID == "signOut" {
				continue
			}
			status, body := caller.try(row, values, "{}")
			if status >= 500 || strings.Contains(body, marker) || status < 300 && strings.Contains(body, path) {
				t.Errorf("%s gave a developer of %s %d %s", row.OperationID, name, status, body)
			}
		}
	}
	if after := state(); after != before || !strings.Contains(before, marker) {
		t.Errorf("before: %s\nafter: %s", before, after)
	}

	values["workspace"] = "default"
	blind := owner.token(mayRun)
	for _, row := range routeTable(t) {
		if _, body := blind.try(row, values, "{}"); strings.Contains(body, marker) {
			t.Errorf("%s gave a token that may not see data %s", row.OperationID, body)
		}
	}
}
