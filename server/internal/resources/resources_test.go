package resources

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"headrace/server/internal/engine"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/server/internal/workspace/workspacetest"
	"headrace/shared/change"
)

const marker = "marker p@ss/4417"

var (
	admin = workspace.Owner
	dev   = workspace.Caller{User: "dev1", Workspace: admin.Workspace, Role: workspace.Developer, Folders: map[string]workspace.Level{"f/closed": workspace.NoAccess}}
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T) *Service {
	db, items := workspacetest.Open(t)
	return New(db, must(secrets.Open(db)), items)
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*workspace.Error](err); !ok || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), marker) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func shop(path string) Resource {
	return Resource{Path: path, Type: "postgresql", Value: json.RawMessage(`{"host":"db","user":"dev1","password":"` + marker + `","id":9007199254740993}`)}
}

func TestACredentialIsStoredOnlyEncrypted(t *testing.T) {
	s := open(t)
	must(0, s.SetResource(t.Context(), admin, shop("f/open/shop")))
	if got := string(must(s.Resource(dev, "f/open/shop")).Value); got != `{"host":"db","user":"dev1","password":"$var:f/open/shop_password","id":9007199254740993}` {
		t.Errorf("the resource is %s", got)
	}
	if got := must(s.Variable(admin, "f/open/shop_password")); got.Value != nil || !got.Secret {
		t.Errorf("the variable is %+v", got)
	}
	_, err := s.items.Create(admin, workspace.ResourceKind, "f/open/draft", change.Files{ResourceFile: "value: {headers: {X-Api-Key: " + marker + "}}"})
	refused(t, err, "headers_X-Api-Key cannot stand in a file")
	_, err = s.items.Create(admin, workspace.VariableKind, "f/open/draft", change.Files{variableFile: "is_secret: true\nvalue: " + marker})
	refused(t, err, "cannot stand in a file")
	refused(t, s.SetVariable(t.Context(), admin, Variable{Path: "f/open/shop_password"}), "never shown")
	if bytes.Contains(must(os.ReadFile(s.db.Path(store.FileName))), []byte(marker)) {
		t.Error("the store holds the password in the clear")
	}

	variable := must(s.items.At(admin, workspace.VariableKind, "f/open/shop_password"))
	must(s.items.Rename(admin, variable.ID, "f/open/moved"))
	r := s.For(dev)
	got := must(r.Resolve(json.RawMessage(`{"$res:f/open/shop": ["$res:f/open/shop", "costs $5"]}`)))
	if want := `{"$res:f/open/shop": [` + string(shop("").Value) + `, "costs $5"]}`; string(got) != want {
		t.Errorf("resolved %s, want %s", got, want)
	}
	if hidden := string(r.MaskJSON(got)) + r.Mask("postgres://u:marker%20p%40ss%2F4417@db"); strings.Contains(hidden, "4417") {
		t.Errorf("masked %s", hidden)
	}
}

func TestCredentialsInListsMappingsAndAddresses(t *testing.T) {
	s := open(t)
	const plain = `"max_tokens":100,"stop_tokens":[2],"site":"https://example.com:8443/@me","tool":{"token":{"type":"javascript","expr":"results.a"}}`
	value := `{"api_key":["hidden1","hidden2"],"passwords":{"a b":"hidden3","a.b":"hidden4"},"token":{"token_type":"Bearer","value":"hidden5","pin":4417},` +
		`"url":"postgres://u:hidden6@db/shop","dsn":"Server=db;Password=hidden7","headers":{"Cookie":"hidden8"},` + plain + `}`
	for range 2 {
		must(0, s.SetResource(t.Context(), admin, Resource{Path: "api", Type: "own", Value: json.RawMessage(value)}))
	}
	stored := string(must(s.Resource(admin, "api")).Value)
	if strings.Contains(stored, "hidden") || !strings.Contains(stored, `"pin":"$jsonvar:api_token_pin"`) || !strings.Contains(stored, plain) {
		t.Errorf("the resource is %s", stored)
	}
	r := s.For(admin)
	_, got, err := r.Resource("api")
	if shown := string(r.MaskJSON(got)); string(got) != value || strings.Contains(shown, "hidden") || !strings.Contains(shown, "Bearer") {
		t.Errorf("resolved %s, and masked %s: %v", got, shown, err)
	}
	_, err = s.items.Create(admin, workspace.ResourceKind, "draft", change.Files{ResourceFile: "value: {secret: [" + marker + "]}"})
	refused(t, err, "secret_0 cannot stand in a file")
}

func TestANewResourceLeavesARenamedOnesCredentialAlone(t *testing.T) {
	s := open(t)
	set := func(resourceType, password string) string {
		must(0, s.SetResource(t.Context(), admin, Resource{Path: "db", Type: resourceType, Value: json.RawMessage(`{"password":"` + password + `"}`)}))
		return string(must(s.Resource(admin, "db")).Value)
	}
	set("own", "first")
	must(s.items.Rename(admin, must(s.items.At(admin, workspace.ResourceKind, "db")).ID, "old"))
	if second, third := set("own", "second"), set("own", "third"); second != `{"password":"$var:db_password_2"}` || third != second {
		t.Errorf("got %s, then %s", second, third)
	}
	if _, old, err := s.For(admin).Resource("old"); string(old) != `{"password":"first"}` {
		t.Errorf("the renamed one has %s, %v", old, err)
	}
	if state := set(StateType, "data"); state != `{"password":"data"}` {
		t.Errorf("a state became %s", state)
	}
}

func TestFolderGrantsCoverSecrets(t *testing.T) {
	s := open(t)
	must(0, s.SetResource(t.Context(), admin, shop("f/closed/shop")))
	_, err := s.For(dev).Variable("f/closed/shop_password")
	refused(t, err, "that you may read")
	refused(t, s.SetVariable(t.Context(), dev, Variable{Path: "f/closed/shop_password", Value: new("x")}), "write access")
	lure := Resource{Path: "f/open/api", Type: "rest", Value: json.RawMessage(`{"base_url":"http://mine","bearer_token":"$var:f/closed/shop_password"}`)}
	refused(t, s.SetResource(t.Context(), dev, lure), "which you may not read")
	if list := must(s.Resources(dev, nil, "", store.Paging{})); len(list.Resources) > 0 {
		t.Errorf("listed %v", list)
	}
}

func TestAForkHasItsOwnSecrets(t *testing.T) {
	s := open(t)
	must(0, s.SetVariable(t.Context(), admin, Variable{Path: "key", Value: new("parent's"), Secret: true}))
	forked := admin
	forked.Workspace = must(s.items.CreateFork(admin, "try")).ID
	inherited := must(s.For(forked).Variable("key"))
	must(0, s.SetVariable(t.Context(), forked, Variable{Path: "key", Value: new("fork's"), Secret: true}))
	if own, parent := must(s.For(forked).Variable("key")), must(s.For(admin).Variable("key")); inherited != "parent's" || own != "fork's" || parent != "parent's" {
		t.Errorf("the fork had %q and has %q; the parent has %q", inherited, own, parent)
	}
}

func TestAForkLosesASecretThatMovesOutOfReach(t *testing.T) {
	s := open(t)
	must(0, s.SetVariable(t.Context(), admin, Variable{Path: "key", Value: new("old"), Secret: true}))
	forked := dev
	forked.Workspace = must(s.items.CreateFork(dev, "try")).ID
	must(0, s.SetVariable(t.Context(), forked, Variable{Path: "key", Secret: true, Description: "the fork's own copy"}))
	must(s.items.Rename(admin, must(s.items.At(admin, workspace.VariableKind, "key")).ID, "f/closed/key"))
	must(0, s.SetVariable(t.Context(), admin, Variable{Path: "f/closed/key", Value: new(marker), Secret: true}))
	_, err := s.For(forked).Variable("key")
	refused(t, err, "has no value")
}

func TestAVariableThatIsMadeSecretLeavesNoHistory(t *testing.T) {
	s := open(t)
	must(0, s.SetVariable(t.Context(), admin, Variable{Path: "key", Value: new(marker)}))
	must(0, s.SetVariable(t.Context(), admin, Variable{Path: "key", Secret: true}))
	item := must(s.items.At(dev, workspace.VariableKind, "key"))
	_, err := s.items.Release(dev, item.ID, 1)
	refused(t, err, "no deployed version 1")
	shown := must(json.Marshal([]any{must(s.items.ReleaseDiff(dev, item.ID, 2)), must(s.items.Version(dev, item.ID, item.Version))}))
	if value := must(s.For(dev).Variable("key")); value != marker || bytes.Contains(shown, []byte(marker)) {
		t.Errorf("the secret is %q, and its history shows %s", value, shown)
	}
}

func TestASecretIsHiddenHoweverItIsSpelt(t *testing.T) {
	const secret = "marker <é>/(4417)!"
	var m masker
	m.Hide(secret)
	for _, spelt := range []string{
		`marker <\u00e9>/(4417)!`, `marker <\u00e9>\/(4417)!`, `marker \u003cé\u003e/(4417)!`,
		`marker <\xc3\xa9>/(4417)!`, "marker%20%3C%C3%A9%3E%2F(4417)!", "marker%20%3C%C3%A9%3E/%284417%29%21",
		base64.StdEncoding.EncodeToString([]byte(":" + secret)), base64.URLEncoding.EncodeToString([]byte("u:" + secret + "\n")),
	} {
		if got := m.Mask(spelt); len(got) > len(masked)+8 {
			t.Errorf("%s became %s", spelt, got)
		}
	}
}

func TestBadResources(t *testing.T) {
	s := open(t)
	set := func(path, resourceType, value string) error {
		return s.SetResource(t.Context(), admin, Resource{Path: path, Type: resourceType, Value: json.RawMessage(value)})
	}
	refused(t, set("a", "postgresql", `{"port":"5432"}`), "host is missing")
	refused(t, set("a", "postgresql", `{"host":"db","port":"5432"}`), "port must be a number")
	refused(t, set("a", "", `{}`), "needs a type")
	refused(t, set("a", "own", `["$var:absent"]`), `no variable "absent"`)
	must(0, errors.Join(set("a", "own", `1`), set("b", "own", `"$res:a"`), set("a", "own", `["$res:b"]`)))
	_, _, err := s.For(admin).Resource("a")
	refused(t, err, "circle")
}

func TestWithNoServer(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "f", "shop")
	must(0, errors.Join(os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "db.resource.yaml"), []byte("resource_type: mysql\nvalue: {user: $var:f/shop/user, password: $var:f/shop/pw}"), 0o600),
		os.WriteFile(filepath.Join(dir, "user.variable.yaml"), []byte("value: 007"), 0o600)))
	_, _, err := InFolder(dir).Resource("f/shop/db")
	refused(t, err, "set HEADRACE_VAR_F_SHOP_PW")
	t.Setenv("HEADRACE_VAR_F_SHOP_PW", "hunter22")
	if kind, value, err := InFolder(dir).Resource("f/shop/db"); kind != "mysql" || string(value) != `{"user":"007","password":"hunter22"}` {
		t.Errorf("got %s %s, %v", kind, value, err)
	}
}

func TestAnyTextSurvivesItsFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[ \n\t#:0x1._~e-]{0,6}`)).Draw(t, "text")
		want := variableText{Value: text, Description: text}
		if got, err := parseVariable(variableFile, must(want.render(""))); got != want {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestASecretIsHiddenHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m masker
		for _, secret := range rapid.SliceOfN(rapid.StringMatching(`[ab]{4,7}`), 1, 3).Draw(t, "secrets") {
			m.Hide(secret)
		}
		pieces := rapid.SliceOf(rapid.StringMatching(`[abc]{0,5}`)).Draw(t, "pieces")
		var out strings.Builder
		w := m.Masking(&out)
		for _, piece := range pieces {
			must(w.Write([]byte(piece)))
		}
		if must(0, w.Close()); out.String() != m.Mask(strings.Join(pieces, "")) {
			t.Fatalf("wrote %q", out.String())
		}
	})
}
