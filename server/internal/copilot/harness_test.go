package copilot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/engine"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/plugins"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	script.ServeIfChild()
	m.Run()
}

const (
	corpusData = "../conformance/testdata/data"
	defaultKey = "sk-from-the-environment"
	readOrders = `orders = ff.read_csv("orders.csv")`
	keepLarge  = `large = orders.filter(ff.col("amount") > 15)`
	// scriptsDir is made when the first script is about to start.
	scriptsDir = "scripts"
	// patience only keeps a broken test from hanging.
	patience = 2 * time.Minute
)

var owner = workspace.Owner

// desk is a copilot on the real store, checker and engine, with a scripted model.
type desk struct {
	*Service
	t      *testing.T
	dir    string
	script *llmtest.Server
	space  *workspace.Service
	close  func()
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, dir: t.TempDir(), script: llmtest.Start()}
	d.open()
	t.Cleanup(func() {
		d.close()
		d.script.Close()
	})
	d.file("orders.csv", "id,status,amount\n1,paid,10\n2,open,20\n3,paid,30\n")
	return d
}

func (d *desk) open() {
	db, err := store.Open(d.dir)
	d.must(err)
	vault, err := secrets.Open(db)
	d.must(err)
	engines := runner.New(runner.Config{Scripts: script.Config{WorkDir: filepath.Join(d.dir, scriptsDir), CacheDir: d.t.TempDir()}})
	d.space, err = workspace.Open(db, engines)
	d.must(err)
	model := llm.Config{Provider: "custom", Model: "scripted", BaseURL: d.script.URL, Key: defaultKey}
	d.Service = New(Config{Store: db, Vault: vault, Workspace: d.space, Runner: engines, Plugins: plugins.New(plugins.Config{Store: db, Vault: vault}), Default: model})
	d.close = func() {
		d.Close()
		d.space.Close()
		engines.Close()
		d.must(db.Close())
	}
}

func (d *desk) restart() {
	d.close()
	d.open()
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) file(name, content string) {
	d.t.Helper()
	d.must(os.WriteFile(filepath.Join(d.space.Folder(owner).Dir, name), []byte(content), 0o600))
}

func program(lines ...string) string {
	return strings.Join(append([]string{"import flowfile as ff"}, lines...), "\n") + "\n"
}

// pipeline creates one and returns its id.
func (d *desk) pipeline(lines ...string) string {
	d.t.Helper()
	item, err := d.space.Create(owner, workspace.PipelineKind, "", change.Files{change.CodeFile: program(lines...)})
	d.must(err)
	return item.ID
}

func (d *desk) item(id string) workspace.Item {
	d.t.Helper()
	item, err := d.space.Get(owner, id)
	d.must(err)
	return item
}

func (d *desk) edit(id string, lines ...string) {
	d.t.Helper()
	_, err := d.space.Save(d.t.Context(), owner, id, workspace.Save{Base: d.item(id).Version, After: change.Files{change.CodeFile: program(lines...)}})
	d.must(err)
}

// await calls start, and returns the first event after it that wanted accepts.
func await[T any](d *desk, start func() error, wanted func(T) bool) T {
	d.t.Helper()
	events, stop := d.space.Subscribe(owner)
	defer stop()
	d.must(start())
	for {
		select {
		case event := <-events:
			if data, ok := event.Data.(T); ok && wanted(data) {
				return data
			}
		case <-time.After(patience):
			d.t.Fatal("no event came")
		}
	}
}

func (d *desk) starting(id string, ask Ask) func() error {
	return func() error {
		_, err := d.Start(owner, id, ask)
		return err
	}
}

// send runs a turn to its end.
func (d *desk) send(id string, ask Ask, replies ...llmtest.Reply) Turn {
	d.t.Helper()
	d.script.Add(replies...)
	return await(d, d.starting(id, ask), func(turn Turn) bool { return turn.State != Running && turn.State != Dismissed })
}

func (d *desk) ask(id, request string, replies ...string) Turn {
	d.t.Helper()
	for _, reply := range replies {
		d.script.Add(llmtest.Reply{Text: reply})
	}
	return d.send(id, Ask{Request: request})
}

// accept returns the pipeline's code afterwards.
func (d *desk) accept(turn Turn) string {
	d.t.Helper()
	if turn.State != Pending {
		d.t.Fatalf("the turn is %s: %s", turn.State, turn.Message)
	}
	_, item, err := d.Accept(d.t.Context(), owner, turn.Pipeline, turn.ID, Acceptance{})
	d.must(err)
	return item.Files[change.CodeFile]
}

func (d *desk) run(id string) workspace.Run {
	d.t.Helper()
	return await(d, func() error {
		_, err := d.space.StartRun(owner, id, workspace.NewRun{})
		return err
	}, func(run workspace.Run) bool { return run.Status != runner.Running })
}

// lastMessage returns the newest message that the model got.
func (d *desk) lastMessage() string {
	requests := d.script.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1].Content
}

func mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}
