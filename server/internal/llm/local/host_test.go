package local_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
	"headrace/server/internal/llm/local/localtest"
	"headrace/server/internal/llm/providers"
)

// ownerEnv makes the test binary a process that starts a server, prints its Report and waits.
const ownerEnv = "HEADRACE_TEST_OWNER"

func TestMain(m *testing.M) {
	localtest.ServeIfNamed()
	var setup local.Setup
	if json.Unmarshal([]byte(os.Getenv(ownerEnv)), &setup) == nil {
		report, _ := ask(context.Background(), local.NewHost(local.Config{Idle: time.Hour}), setup, hello)
		fmt.Println(report)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

var hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hello"}}}

func dial(url, key string) (llm.Stream, error) {
	model, err := providers.Connect(llm.Config{Provider: "local", Model: "local", BaseURL: url, Key: key})
	return model.Stream, err
}

func ask(ctx context.Context, host *local.Host, setup local.Setup, request llm.Request) (reply string, err error) {
	for event, err := range host.Stream(setup, dial)(ctx, request) {
		switch {
		case err != nil:
			return "", err
		case event.Kind == llm.Restart:
			reply = ""
		case event.Kind == llm.Text:
			reply += event.Text
		}
	}
	return reply, nil
}

func newHost(t *testing.T, config local.Config) *local.Host {
	host := local.NewHost(config)
	t.Cleanup(host.Close)
	return host
}

func behaving(t *testing.T, behaviour string) local.Setup {
	return local.Setup{Model: localtest.ModelFile(t, behaviour), Program: localtest.Program(t)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func wantReply(t *testing.T, host *local.Host, setup local.Setup) {
	t.Helper()
	if reply, err := ask(t.Context(), host, setup, hello); err != nil || reply != localtest.Reply {
		t.Errorf("got %q, %v", reply, err)
	}
}

func reportOf(t *testing.T, host *local.Host, setup local.Setup) (report localtest.Report) {
	t.Helper()
	reply, err := ask(t.Context(), host, setup, hello)
	must(t, err)
	must(t, json.Unmarshal([]byte(reply), &report))
	return report
}

func addressOf(report localtest.Report) string {
	option := func(name string) string { return report.Args[slices.Index(report.Args, name)+1] }
	return net.JoinHostPort(option("--host"), option("--port"))
}

// awaitEnd returns once nothing listens where the server did.
func awaitEnd(t *testing.T, report localtest.Report) {
	t.Helper()
	for range 3000 {
		connection, err := net.Dial("tcp", addressOf(report))
		if err != nil {
			return
		}
		connection.Close()
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the server is still running")
}

func TestTheServerIsPrivate(t *testing.T) {
	for _, name := range []string{"LLAMA_ARG_TOOLS", "LLAMA_API_KEY", "OPENAI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AI_HTTP_HEADERS"} {
		t.Setenv(name, "inherited")
	}
	report := reportOf(t, newHost(t, localtest.Config(t)), behaving(t, localtest.Reports))
	for _, entry := range report.Env {
		if strings.HasSuffix(entry, "=inherited") {
			t.Errorf("it was given %s", entry)
		}
	}
	if !strings.HasPrefix(addressOf(report), "127.0.0.1:") {
		t.Errorf("it listens on %s", addressOf(report))
	}
	wantKeyNeeded(t, "http://"+addressOf(report))
	if _, err := os.Stat(report.Args[slices.Index(report.Args, "--api-key-file")+1]); !os.IsNotExist(err) {
		t.Errorf("its key's file is left: %v", err)
	}
}

func wantKeyNeeded(t *testing.T, url string) {
	t.Helper()
	if err := providers.Test(t.Context(), llm.Config{Provider: "local", Model: "local", BaseURL: url}); llm.KindOf(err) != llm.BadKey {
		t.Errorf("without the key: %v", err)
	}
}

func TestOneServerRunsUntilAnotherModelIsUsedOrTheHostCloses(t *testing.T) {
	host, setup := newHost(t, localtest.Config(t)), behaving(t, localtest.Reports)
	first := reportOf(t, host, setup)
	if reportOf(t, host, setup).PID != first.PID || host.Activity().State != "running" {
		t.Errorf("a second request had another server; now %+v", host.Activity())
	}
	second := reportOf(t, host, behaving(t, localtest.Reports))
	awaitEnd(t, first)
	host.Close()
	awaitEnd(t, second)
	_, err := ask(t.Context(), host, setup, hello)
	wantError(t, err, "is stopping")
}

func TestAnIdleServerStopsAndComesBack(t *testing.T) {
	config, setup := localtest.Config(t), behaving(t, localtest.Reports)
	config.Idle = time.Millisecond // far less than a start takes, during which it is not idle
	host := newHost(t, config)
	first := reportOf(t, host, setup)
	awaitEnd(t, first)
	if reportOf(t, host, setup).PID == first.PID {
		t.Error("the same process answered")
	}
}

func TestACrashIsMendedOnceAndThenExplained(t *testing.T) {
	host := newHost(t, localtest.Config(t))
	wantReply(t, host, behaving(t, localtest.CrashesOnce))

	_, err := ask(t.Context(), host, behaving(t, localtest.CrashesOften), hello)
	wantError(t, err, "crashed (exit status 1). Its log ends:\nout of memory")

	_, err = ask(t.Context(), host, behaving(t, localtest.FailsToLoad), hello)
	wantError(t, err, "could not start")
	if activity := host.Activity(); activity.State != "failed" || !strings.HasSuffix(activity.Message, "unknown model architecture") || len(activity.Message) > 500 {
		t.Errorf("%+v", activity)
	}
}

func TestTheServerEndsWhenItsOwnerIsKilled(t *testing.T) {
	setup, err := json.Marshal(behaving(t, localtest.Reports))
	must(t, err)
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), ownerEnv+"="+string(setup))
	_, err = owner.StdinPipe()
	must(t, err)
	output, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	var report localtest.Report
	must(t, json.NewDecoder(bufio.NewReader(output)).Decode(&report))
	response, err := http.Get("http://" + addressOf(report) + "/health")
	must(t, err)
	response.Body.Close()

	must(t, owner.Process.Kill())
	wantError(t, owner.Wait(), "")
	awaitEnd(t, report)
}
