package copilot

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/store"
)

func at(address string, key *string) ModelUpdate {
	return ModelUpdate{ModelChoice: ModelChoice{Provider: "custom", Model: "tiny", ProviderSettings: ProviderSettings{BaseURL: address}}, Credentials: Credentials{Key: key}}
}

func TestAKeyGoesOnlyWhereItWasMeantFor(t *testing.T) {
	const key = "sk-typed-on-the-page"
	d := newDesk(t)
	id := d.pipeline(readOrders)
	other := llmtest.Start(llmtest.Reply{Text: keepLarge})
	defer other.Close()
	d.script.Add(llmtest.Reply{Text: keepLarge})

	for _, step := range []struct {
		server *llmtest.Server
		update ModelUpdate
		want   string
	}{
		{d.script, at(d.script.URL+"/v1", nil), "Bearer " + defaultKey},
		{other, at(other.URL, nil), ""},
		{other, at(other.URL, new(key)), "Bearer " + key},
		{other, at(other.URL+"/v1/", nil), "Bearer " + key},
		{d.script, at(d.script.URL, nil), "Bearer " + defaultKey},
		{other, at(other.URL, nil), ""},
		{d.script, at(d.script.URL, new("")), ""},
	} {
		_, err := d.Settings(owner, WorkspaceScope).Test(t.Context(), step.update)
		d.must(err)
		settings, err := d.Settings(owner, WorkspaceScope).Set(step.update)
		d.must(err)
		d.restart()
		d.ask(id, "large orders")
		requests := step.server.Requests()
		for _, request := range requests[len(requests)-2:] {
			if got := request.Header.Get("Authorization"); got != step.want || settings.HasKey != (got != "") {
				t.Errorf("%+v: sent %q, has a key: %t", step.update, got, settings.HasKey)
			}
		}
	}

	d.must(fs.WalkDir(os.DirFS(d.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(os.DirFS(d.dir), name); bytes.Contains(data, []byte(key)) || bytes.Contains(data, []byte(defaultKey)) {
			t.Errorf("a key is readable in %s", name)
		}
		return err
	}))
	if settings, err := d.Settings(owner, WorkspaceScope).Reset(); err != nil || settings.Saved || settings.Model != "scripted" {
		t.Errorf("after a reset: %+v, %v", settings, err)
	}
}

func TestTheConnectionTestTellsCausesApart(t *testing.T) {
	d := newDesk(t)
	check := func(want string) {
		if got, err := d.Settings(owner, WorkspaceScope).Test(t.Context(), at(d.script.URL, nil)); err != nil || got.Status != want || got.Message == "" {
			t.Errorf("want %s: %+v, %v", want, got, err)
		}
	}
	for want, reply := range map[string]llmtest.Reply{
		"ok":            {Text: "OK and more", Hang: true},
		"bad_key":       {Status: 401},
		"unknown_model": {Status: 404, Body: `{"error":{"code":"model_not_found"}}`},
	} {
		d.script.Add(reply)
		check(want)
	}
	d.script.Close()
	check("unreachable")
}

func TestSecretsAreWriteOnlyAndStayWithTheirAddress(t *testing.T) {
	d := newDesk(t)
	other := llmtest.Start(llmtest.Reply{Text: "OK"})
	defer other.Close()
	update := at(other.URL, new("secret-key"))
	update.Headers = []Header{{Name: "x-tenant", Value: new("secret-tenant")}}
	bedrock := ModelUpdate{
		ModelChoice: ModelChoice{Provider: "bedrock", Model: "nova", ProviderSettings: ProviderSettings{Region: "eu-west-1"}},
		Credentials: Credentials{AccessKeyID: new("secret-id"), SecretAccessKey: new("secret-pair"), SessionToken: new("secret-session")},
	}
	for _, update := range []ModelUpdate{bedrock, update} {
		settings, err := d.Settings(owner, WorkspaceScope).Set(update)
		d.must(err)
		reply, _ := json.Marshal(settings)
		database, err := os.ReadFile(filepath.Join(d.dir, "headrace.db"))
		if err != nil || bytes.Contains(reply, []byte("secret-")) || bytes.Contains(database, []byte("secret-")) {
			t.Errorf("a secret can be read: %v, %s", err, reply)
		}
	}

	for _, headers := range [][]Header{nil, {{Name: "X-Tenant"}}, {}} {
		update = at(other.URL+"/v1", nil)
		update.Headers = headers
		_, err := d.Settings(owner, WorkspaceScope).Test(t.Context(), update)
		d.must(err)
	}
	var sent []string
	for _, request := range other.Requests() {
		sent = append(sent, request.Header.Get("X-Tenant"))
	}
	if !slices.Equal(sent, []string{"secret-tenant", "secret-tenant", ""}) {
		t.Errorf("sent %q", sent)
	}

	moved := at(d.script.URL, nil)
	moved.Headers = []Header{{Name: "X-Tenant"}}
	if _, err := d.Settings(owner, WorkspaceScope).Set(moved); err == nil || !strings.Contains(err.Error(), "type it again") {
		t.Errorf("a header for another address: %v", err)
	}
	moved.Headers = nil
	settings, err := d.Settings(owner, WorkspaceScope).Set(moved)
	if setup := setupOf(settings, "custom"); err != nil || len(setup.Headers) > 0 || len(setupOf(settings, "bedrock").Secrets) != 3 {
		t.Errorf("after moving: %+v, %v", setup, err)
	}
}

func setupOf(settings ModelSettings, provider string) *ProviderSetup {
	return settings.Providers[slices.IndexFunc(settings.Providers, func(p ProviderOption) bool { return p.Name == provider })].Setup
}

func (d *desk) wantModels(wantDefault, wantSmall string) {
	d.t.Helper()
	for tier, want := range map[Tier]string{DefaultTier: wantDefault, SmallTier: wantSmall} {
		if model, err := d.ModelFor(owner, tier); model.Name != want {
			d.t.Errorf("tier %d has %q, %v; want %q", tier, model.Name, err, want)
		}
	}
}

func TestChoosingAmongSeveralProviders(t *testing.T) {
	d := newDesk(t)
	choose := func(patch ModelPatch) ModelSettings {
		settings, err := d.Settings(owner, WorkspaceScope).Choose(patch)
		d.must(err)
		return settings
	}
	d.wantModels("custom/scripted", "custom/scripted")
	_, err := d.Settings(owner, WorkspaceScope).Set(ModelUpdate{ModelChoice: ModelChoice{Provider: "groq", Model: "maker/big"}, Credentials: Credentials{Key: new("k")}, KeepDefault: true})
	d.must(err)
	d.wantModels("custom/scripted", "custom/scripted")

	choose(ModelPatch{Default: "groq/maker/big", Small: new("groq/typed")})
	choose(ModelPatch{Model: "groq/maker/big", Effort: new("high")})
	d.restart()
	active := choose(ModelPatch{Model: "groq/maker/big", Window: new(5000)}).Active
	if model, _ := d.ModelFor(owner, DefaultTier); active.Effort != "high" || active.Window != 5000 || model.Window != 5000 {
		t.Errorf("%+v, with a window of %d", active, model.Window)
	}
	for want, patch := range map[string]ModelPatch{
		"that is set up":      {Default: "openai/any"},
		"has no name":         {Default: "groq/"},
		"no reasoning effort": {Model: "groq/typed", Effort: new("heroic")},
		"at least":            {Model: "groq/typed", Window: new(10)},
		"Name the model":      {Effort: new("low")},
	} {
		if _, err := d.Settings(owner, WorkspaceScope).Choose(patch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	d.wantModels("groq/maker/big", "groq/typed")

	choose(ModelPatch{Forget: "groq/typed"})
	d.wantModels("groq/maker/big", "groq/maker/big")
	settings, err := d.Settings(owner, WorkspaceScope).Forget("groq")
	if err != nil || setupOf(settings, "groq") != nil || len(settings.Models) != 1 {
		t.Errorf("%+v, %v", settings.Models, err)
	}
	d.wantModels("custom/scripted", "custom/scripted")
}

func TestARecordOfASingleModelStillOpens(t *testing.T) {
	for record, wantKey := range map[string]string{`"silence_seconds":7`: "sk-saved", `"silence_seconds":7,"default_key":true`: defaultKey} {
		d := newDesk(t)
		d.script.Add(llmtest.Reply{Text: "OK"})
		d.must(d.config.Store.Update(func(tx *store.Tx) error {
			old := json.RawMessage(`{"provider":"custom","base_url":"` + d.script.URL + `","model":"old",` + record + `}`)
			return errors.Join(store.Bucket[json.RawMessage]("models").Put(tx, "default", old), d.config.Vault.Put(tx, store.KeyOf("default", "copilot", "model key"), "sk-saved"))
		}))
		for range 2 { // as it was, and once it has been saved anew
			settings, err := d.Settings(owner, WorkspaceScope).View()
			d.must(err)
			_, err = d.Settings(owner, WorkspaceScope).Test(t.Context(), ModelUpdate{ModelChoice: settings.ModelChoice})
			requests := d.script.Requests()
			if sent := requests[len(requests)-1].Header.Get("Authorization"); err != nil || sent != "Bearer "+wantKey || settings.Model != "old" || settings.SilenceSeconds != 7 || !settings.Saved {
				t.Errorf("%s: sent %q with %+v, %v", record, sent, settings.ModelChoice, err)
			}
			_, err = d.Settings(owner, WorkspaceScope).Choose(ModelPatch{Small: new("custom/small")})
			d.must(err)
		}
	}
}

func TestFillSendsOnlyTheTextGiven(t *testing.T) {
	d := newDesk(t)
	d.pipeline(readOrders)
	codestral := llmtest.Start(llmtest.Reply{Body: `{"choices":[{"message":{"content":"a + b"}}]}`})
	defer codestral.Close()
	codestral.Path = "/v1/fim/completions"
	gap := Gap{Model: "mistral/codestral-latest", Before: "def add(a, b):\n    return ", After: "\n"}
	if _, err := d.Fill(t.Context(), owner, gap); err == nil || !strings.Contains(err.Error(), "has not been added") {
		t.Errorf("before it was added: %v", err)
	}

	update := at(codestral.URL, new("sk-codestral"))
	update.Provider, update.Model, update.KeepDefault = "mistral", "codestral-latest", true
	_, err := d.Settings(owner, WorkspaceScope).Set(update)
	d.must(err)
	filling, err := d.Fill(t.Context(), owner, gap)
	d.must(err)
	const want = `{"max_tokens":128,"model":"codestral-latest","prompt":"def add(a, b):\n    return ","suffix":"\n"}` + "\n"
	if sent := codestral.Requests()[0].Body; filling.Text != "a + b" || sent != want {
		t.Errorf("got %q for %s", filling.Text, sent)
	}
}
