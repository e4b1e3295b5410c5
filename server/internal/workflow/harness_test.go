package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/shared/openflow"
)

const (
	token    = `s3cret"töken`
	password = "hunter2-password"
)

var machineCode string

func TestMain(m *testing.M) {
	machineCode, _ = os.MkdirTemp("", "workflow")
	defer os.RemoveAll(machineCode)
	m.Run()
}

var shorthand = regexp.MustCompile(`(echo|fail|args|flaky|block)«(.*?)»|js«(.*?)»`)

// files expands two shorthands: js«code» is a transform, and echo«code» is a script's value, whose input x is that code.
func files(value string) map[string]string {
	value = shorthand.ReplaceAllStringFunc(value, func(match string) string {
		parts := shorthand.FindStringSubmatch(match)
		transform := fmt.Sprintf(`{type: javascript, expr: %s}`, quote(parts[2]+parts[3]))
		if parts[1] == "" {
			return transform
		}
		return fmt.Sprintf(`{type: rawscript, language: bun, content: %s, input_transforms: {x: %s}}`, parts[1], transform)
	})
	if !strings.Contains(value, "modules:") || strings.HasPrefix(strings.TrimSpace(value), "{id") {
		value = "modules: [" + value + "]"
	}
	return map[string]string{openflow.File: "{value: {" + strings.ReplaceAll(value, "\t", " ") + "}}"}
}

// world is an engine on a host whose scripts are single words.
type world struct {
	testing.TB
	*Engine
	db       *store.Store
	subflows map[string]string
	before   func(context.Context, Task) // is called as a task starts
	agent    func(context.Context, Task) (json.RawMessage, error)

	mu      sync.Mutex
	tasks   []Task
	runs    int
	events  map[string]chan any
	rests   int
	commits [][]Step
}

func newWorld(t testing.TB, dir string) *world {
	t.Helper()
	db, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	w := &world{TB: t, db: db, events: map[string]chan any{}}
	w.Engine = New(Config{
		Store: db, Host: w, CacheDir: machineCode,
		Progress: func(_ string, steps []Step) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.commits = append(w.commits, steps)
		},
		Resting:  func(run string, status Status) { w.event(run + " " + string(status)) <- status },
		Returned: func(run string, result json.RawMessage) { w.event(run + " returned") <- string(result) },
		Ended: func(tx *store.Tx, run string, outcome Outcome) error {
			tx.OnCommit(func() { w.event(run) <- outcome })
			return nil
		},
		Wiped: func(tx *store.Tx, run string) error {
			tx.OnCommit(func() { w.event(run + " wiped") <- true })
			return nil
		},
	})
	t.Cleanup(w.close)
	return w
}

func (w *world) close() {
	w.Close()
	w.db.Close()
}

func (w *world) restart() *world {
	w.close()
	next := newWorld(w.TB, w.db.Path())
	next.subflows, next.runs, next.agent = w.subflows, w.runs, w.agent
	w.must(next.Resume())
	return next
}

// snapshot copies the data folder as kill -9 would leave it now.
func (w *world) snapshot() string {
	dir := w.TempDir()
	w.must(w.db.View(func(tx *store.Tx) error { return tx.CopyTo(filepath.Join(dir, store.FileName)) }))
	if err := os.CopyFS(filepath.Join(dir, "workflows"), os.DirFS(w.db.Path("workflows"))); !errors.Is(err, fs.ErrNotExist) {
		w.must(err)
	}
	return dir
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) event(name string) chan any {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events[name] == nil {
		w.events[name] = make(chan any, 1000)
	}
	return w.events[name]
}

func (w *world) submit(request Request) (string, error) {
	w.runs++
	request.ID, request.Path, request.Workspace = fmt.Sprint("run", w.runs), "f/test/flow", "main"
	if request.User == "" {
		request.User = "dev1"
	}
	return request.ID, w.db.Update(func(tx *store.Tx) error { return w.Start(tx, request) })
}

func (w *world) start(flow, args string) string {
	w.Helper()
	id, err := w.submit(Request{Files: files(flow), Args: json.RawMessage(args)})
	w.must(err)
	return id
}

func (w *world) retry(from string, files map[string]string) string {
	w.runs++
	id := fmt.Sprint("run", w.runs)
	w.must(w.db.Update(func(tx *store.Tx) error { return w.Retry(tx, from, id, "dev1", files) }))
	return id
}

func (w *world) cancel(id string) {
	w.must(w.db.Update(func(tx *store.Tx) error { return w.Cancel(tx, id, "enough") }))
}

func (w *world) outcome(id string) Outcome { return (<-w.event(id)).(Outcome) }

// expect waits for a run's end, and compares its status and result.
func (w *world) expect(id, want string) {
	w.Helper()
	outcome := w.outcome(id)
	if got := fmt.Sprintf("%s %s", outcome.Status, outcome.Result); got != want {
		w.Errorf("got  %.600s\nwant %s", got, want)
	}
}

// ran returns the keys of the tasks since the last call.
func (w *world) ran() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var keys []string
	for _, task := range w.tasks {
		keys = append(keys, task.Key)
	}
	w.tasks = nil
	return strings.Join(keys, " ")
}

func (w *world) expectRan(want string) {
	w.Helper()
	if got := w.ran(); got != want {
		w.Errorf("ran %q, want %q", got, want)
	}
}

func (w *world) detail(run, key string) StepDetail {
	w.Helper()
	detail, err := w.Step(run, key)
	w.must(err)
	return detail
}

func (w *world) Open(_ context.Context, run string) (Session, error) { return session{w, run}, nil }

type session struct {
	*world
	run string
}

func (s session) Script(_ context.Context, path, hash string) (Script, error) {
	if path == "f/missing" {
		return Script{}, errors.New("there is no script f/missing")
	}
	return Script{Language: "bun", Code: strings.TrimPrefix(path, "f/"), Path: path, Version: "v" + hash}, nil
}

func (s session) Workflow(_ context.Context, path string) (map[string]string, error) {
	if s.subflows[path] == "" {
		return nil, fmt.Errorf("there is no workflow %s", path)
	}
	return files(s.subflows[path]), nil
}

func (s session) Run(ctx context.Context, task Task) (json.RawMessage, error) {
	s.mu.Lock()
	s.tasks = append(s.tasks, task)
	s.mu.Unlock()
	if s.before != nil {
		s.before(ctx, task)
	}
	x := gjson.GetBytes(task.Args, "x")
	fmt.Fprintln(task.Log, "x is", x.String())
	switch task.Script.Code + task.Name {
	case "":
		return s.agent(ctx, task)
	case "echo":
		return json.RawMessage(x.Raw), nil
	case "fail": // unless x is 0 or false
		if x.Raw == "0" || x.Raw == "false" {
			return json.RawMessage(x.Raw), nil
		}
		return nil, &script.Error{Name: "Boom", Message: x.String()}
	case "flaky": // until its step has been retried x times
		if step, _ := s.Step(s.run, task.Key); step.Retries < int(x.Int()) {
			return nil, &script.Error{Name: "Flaky", Message: fmt.Sprint(step.Retries)}
		}
		return json.RawMessage(x.Raw), nil
	case "block":
		s.event(s.run + " blocked") <- task.Key
		select {
		case <-s.event(s.run + " released"):
			return json.RawMessage(x.Raw), nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	default:
		return task.Args, nil
	}
}

func (session) Resolve(marker json.RawMessage) (json.RawMessage, error) {
	value, found := map[string]string{
		`"$var:f/token"`: quote(token), `"$var:f/city"`: `"Oslo"`, `"$jsonvar:f/n"`: `5`,
		`"$res:f/db"`: `{"host":"db1","password":"` + password + `"}`,
	}[string(marker)]
	if !found {
		return nil, fmt.Errorf("there is no %s", marker)
	}
	return json.RawMessage(value), nil
}

func (session) Mask(text string) string {
	return strings.NewReplacer(token, "***", password, "***", escape(token), "***").Replace(text)
}

type masking struct {
	session
	io.Writer
}

func (m masking) Write(data []byte) (int, error) {
	return io.WriteString(m.Writer, m.Mask(string(data)))
}
func (masking) Close() error { return nil }

func (s session) Masking(w io.Writer) io.WriteCloser { return masking{s, w} }

func (s session) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rests++
}

func (session) Close() {}

func (w *world) finishedKeys(run string) (keys []string) {
	w.must(w.db.View(func(tx *store.Tx) error {
		return eachBelow(tx, run, "", func(rec record) (bool, error) {
			if rec.Status.Finished() {
				keys = append(keys, rec.Key)
			}
			return true, nil
		})
	}))
	return keys
}

// detach gives back an evaluator that was borrowed, so that closing this engine leaves it alone.
func (w *world) detach() { w.expressions = expr.New(expr.Config{}) }

func (w *world) forget(run string) {
	w.must(w.db.Update(func(tx *store.Tx) error { return w.Delete(tx, run) }))
}
