package hub

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/database"
	"headrace/server/internal/database/mysql"
	"headrace/server/internal/database/postgres"
	"headrace/server/internal/engine"
	"headrace/server/internal/script"
	"headrace/server/internal/testprog"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	script.ServeIfChild()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type args map[string]any

// bench runs the built-in scripts as steps are run.
type bench struct {
	*testing.T
	session *script.Session
	env     map[string]string
}

func newBench(t *testing.T, programs ...string) *bench {
	t.Parallel()
	for _, program := range programs {
		testprog.Need(t, program)
	}
	runtime := script.New(script.Config{
		CacheDir: t.TempDir(),
		OpenDatabase: func(ctx context.Context, kind string, value json.RawMessage, _ database.Options) (database.Conn, error) {
			if kind == database.MySQL {
				return mysql.Open(ctx, value)
			}
			return postgres.Open(ctx, value)
		},
	})
	t.Cleanup(runtime.Close)
	return &bench{T: t, session: runtime.Session(script.SessionOptions{})}
}

func (b *bench) runCode(language, code string, given args) (string, error) {
	result, err := b.session.Run(b.Context(), script.Job{Language: language, Code: code, Args: must(json.Marshal(given)), Env: b.env})
	return string(result), err
}

func (b *bench) run(name string, given args) (string, error) {
	found, _ := Builtin().At(Prefix + name)
	return b.runCode(found.Language, found.Code, given)
}

// gives checks that a script's result holds each of some texts.
func (b *bench) gives(name string, given args, want ...string) {
	b.Helper()
	got, err := b.run(name, given)
	if err != nil {
		b.Fatalf("%s: %v", name, err)
	}
	holds(b.T, got, want...)
}

func (b *bench) returns(name string, given args, want string) {
	b.Helper()
	if got, err := b.run(name, given); got != want {
		b.Errorf("%s returned %s, %v\nwant %s", name, got, err, want)
	}
}

func (b *bench) fails(name string, given args, want string) {
	b.Helper()
	if got, err := b.run(name, given); err == nil || !strings.Contains(err.Error(), want) {
		b.Errorf("%s returned %s, %v; want an error with %q", name, got, err, want)
	}
}

func holds(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			t.Errorf("%s\nlacks %s", got, part)
		}
	}
}

// site gives one answer to all requests, and notes each.
type site struct {
	*httptest.Server
	mu     sync.Mutex
	status int
	body   string
	heard  []string
}

func newSite(t *testing.T, body string) *site {
	s := &site{status: http.StatusOK, body: body}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heard = append(s.heard, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Authorization"), string(must(io.ReadAll(r.Body)))}, "|"))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(s.status)
		_, _ = io.WriteString(w, s.body)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) answer(status int, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status, s.body = status, body
}

// requests returns those since it was last called, one a line.
func (s *site) requests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	heard := strings.Join(s.heard, "\n")
	s.heard = nil
	return heard
}
