package copilot

import (
	"bytes"
	"io/fs"
	"os"
	"testing"

	"headrace/server/internal/llm/llmtest"
)

func at(address string, key *string) ModelUpdate {
	return ModelUpdate{ModelChoice: ModelChoice{Provider: "custom", Model: "tiny", BaseURL: address}, Key: key}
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
		_, err := d.TestModel(t.Context(), owner, step.update)
		d.must(err)
		settings, err := d.SetModel(owner, step.update)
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
	if settings, err := d.ResetModel(owner); err != nil || settings.Saved || settings.Model != "scripted" {
		t.Errorf("after a reset: %+v, %v", settings, err)
	}
}

func TestTheConnectionTestTellsCausesApart(t *testing.T) {
	d := newDesk(t)
	check := func(want string) {
		if got, err := d.TestModel(t.Context(), owner, at(d.script.URL, nil)); err != nil || got.Status != want || got.Message == "" {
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

func TestNamedModel(t *testing.T) {
	environment := map[string]string{"OPENROUTER_API_KEY": "usual", "OPENAI_API_KEY": "another's"}
	getenv := func(name string) string { return environment[name] }
	if config, err := NamedModel("openrouter/maker/model", "", getenv); err != nil || config.Model != "maker/model" || config.Key != "usual" {
		t.Errorf("%+v, %v", config, err)
	}
	if config, err := NamedModel("ollama/tiny", "", getenv); err != nil || config.Key != "" {
		t.Errorf("%+v, %v", config, err)
	}
	environment["HEADRACE_API_KEY"] = "ours"
	if config, err := NamedModel("openai/tiny", "", getenv); err != nil || config.Key != "ours" {
		t.Errorf("%+v, %v", config, err)
	}
}
