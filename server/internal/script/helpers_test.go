package script

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/testprog"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

// machineTools is shared by the tests' runtimes, since finding a tool starts it.
var machineTools = &toolbox{}

// newRuntime returns a runtime for a language, or for "node", which is TypeScript without Bun.
func newRuntime(t *testing.T, language string, config Config) *Runtime {
	t.Helper()
	if language != "" {
		testprog.Need(t, language)
	}
	if config.CacheDir == "" {
		config.CacheDir = t.TempDir()
	}
	config.PreferNode = language == "node"
	r := New(config)
	r.tools = machineTools
	t.Cleanup(r.Close)
	return r
}

func newSession(t *testing.T, language string) *Session {
	t.Helper()
	return newRuntime(t, language, Config{}).Session(SessionOptions{})
}

func jobOf(language, code, args string) Job {
	return Job{Language: strings.Replace(language, "node", TypeScript, 1), Code: code, Args: json.RawMessage(args)}
}

func expect(t *testing.T, s *Session, job Job, want string) {
	t.Helper()
	if got := result(t, s, job); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func result(t *testing.T, s *Session, job Job) string {
	t.Helper()
	got, err := s.Run(t.Context(), job)
	if failure, ok := errors.AsType[*Error](err); ok {
		t.Fatalf("%v\n%s", err, failure.Stack)
	} else if err != nil {
		t.Fatal(err)
	}
	return string(got)
}

func expectFailure(t *testing.T, s *Session, job Job, mention string) Error {
	t.Helper()
	got, err := s.Run(t.Context(), job)
	failure, ok := errors.AsType[*Error](err)
	if !ok || !strings.Contains(err.Error(), mention) {
		t.Fatalf("got %.200s and the error %v, want one with %q", got, err, mention)
	}
	return *failure
}

func importerOf(scripts map[string]string) Importer {
	return func(_ context.Context, _, path string) (string, error) {
		if code, ok := scripts[path]; ok {
			return code, nil
		}
		return "", fs.ErrNotExist
	}
}

// onWrite is a log that calls itself with each part.
type onWrite func(text string)

func (f onWrite) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}
