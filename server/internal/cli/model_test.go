package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
	"headrace/server/internal/llm/local/localtest"
)

func init() { localtest.ServeIfNamed() }

func parsedFlags(t *testing.T, offered local.Config, args ...string) *modelFlags {
	command := &cobra.Command{}
	flags := addModelFlags(command)
	flags.host = local.NewHost(offered)
	t.Cleanup(flags.host.Close)
	if err := command.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	return flags
}

func TestModelLocalFetchesWhatItNeeds(t *testing.T) {
	t.Setenv("PATH", "")
	offered := localtest.Config(t)
	offered.Release = localtest.Release(t)
	var stderr bytes.Buffer
	a := &app{stderr: &stderr}

	_, _, err := a.connectModel(t.Context(), parsedFlags(t, offered, "--model", "local"))
	if fetched, _ := os.ReadDir(offered.Dir); err == nil || !strings.Contains(err.Error(), "--install-llama") || len(fetched) > 0 {
		t.Errorf("without leave to install: %v, and fetched %v", err, fetched)
	}

	model, _, err := a.connectModel(t.Context(), parsedFlags(t, offered, "--model", "local", "--install-llama"))
	if err != nil || model.Name != "local/tiny" || !model.Grammar || !strings.Contains(stderr.String(), "Downloading Tiny: 100%") {
		t.Fatalf("%+v, %v\n%s", model, err, &stderr)
	}
	reply := ""
	for event, err := range model.Stream(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hello"}}}) {
		if err != nil {
			t.Fatal(err)
		}
		reply += event.Text
	}
	if reply != localtest.Reply {
		t.Errorf("it said %q", reply)
	}
}

func TestAModelFileIsNamedByAnyPath(t *testing.T) {
	file, program := localtest.ModelFile(t, localtest.Answers), localtest.Program(t)
	t.Chdir(filepath.Dir(file))
	for _, path := range []string{file, strings.TrimPrefix(file, "/"), filepath.Base(file)} {
		config, err := parsedFlags(t, localtest.Config(t), "--model", "local/"+path, "--llama-server", program).config()
		if err != nil || config.Model != file {
			t.Errorf("%s is %q, %v", path, config.Model, err)
		}
	}
}

func TestTheSmallModelSharesAKeyOnlyWithItsOwnProvider(t *testing.T) {
	t.Setenv("HEADRACE_API_KEY", "for the gateway")
	t.Setenv("GROQ_API_KEY", "for Groq")
	flags := parsedFlags(t, local.Config{}, "--model", "custom/big", "--base-url", "http://gateway.example", "--effort", "high")
	for name, want := range map[string][2]string{"custom/small": {"for the gateway", "http://gateway.example"}, "groq/small": {"for Groq", ""}} {
		model, rest, err := flags.serverModels(name)
		if small := rest.Small; err != nil || [2]string{small.Key, small.BaseURL} != want || small.Effort != "" || model.Effort != "high" {
			t.Errorf("%s: %+v, %v", name, small, err)
		}
	}
}
