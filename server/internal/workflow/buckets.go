package workflow

import (
	"encoding/json"
	"log/slog"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/fingerprint"
	"headrace/server/internal/store"
)

const (
	headers    = store.Bucket[header]("workflow_runs")            // by run
	unfinished = store.Bucket[bool]("workflow_unfinished")        // by run
	records    = store.Bucket[record]("workflow_steps")           // by recordKey
	approvals  = store.Bucket[Approval]("workflow_approvals")     // by run and key
	states     = store.Bucket[json.RawMessage]("workflow_states") // by run and the user's key
)

// header is what a run was asked to do.
type header struct {
	ID, Path, Workspace, User string
	Starter                   string `json:",omitempty"`
	Source                    string
	Args, Event               *payload `json:",omitempty"`
	Trusted                   trust    `json:",omitempty"` // of Args

	Until, Only     string                     `json:",omitempty"`
	Results, Inputs map[string]json.RawMessage `json:",omitempty"`

	// From is the run that this one retries, until its records have been copied.
	From    string `json:",omitempty"`
	Renewed bool   `json:",omitempty"` // the retry takes subflows as they are now

	Cancel string `json:",omitempty"` // the reason
	Ended  Status `json:",omitempty"`
	Wiped  bool   `json:",omitempty"`
}

// stage is how far a step that is not finished has got. What an earlier stage decided stands.
type stage int

const (
	started  stage = iota
	ran            // it has a result
	judged         // its stop conditions were evaluated
	approved       // only its sleep is left
)

// record is a step, an iteration or a branch; or, with an empty key, the run's own flow.
type record struct {
	Step
	Stage stage `json:",omitempty"`

	Args     *payload      `json:",omitempty"`
	Withheld []string      `json:",omitempty"` // inputs made from a secret, for which Args has only its marker
	Trusted  trust         `json:",omitempty"`
	Timeout  time.Duration `json:",omitempty"`
	Handler  bool          `json:",omitempty"` // it is the failure handler
	Asks     bool          `json:",omitempty"` // for approvals

	Items  *payload `json:",omitempty"` // of a for loop
	Width  int      `json:",omitempty"` // how many of its iterations run at once
	Last   int      `json:",omitempty"` // the index of its last iteration
	Chosen *int     `json:",omitempty"` // of a branchone

	Source   string    `json:",omitempty"` // of a subflow
	Begun    bool      `json:",omitempty"` // a flow is past its skip_expr and its cache
	Slot     string    `json:",omitempty"` // the concurrency key under which it was admitted
	Admitted time.Time `json:",omitzero"`

	Result *payload `json:",omitempty"`
	Output *payload `json:",omitempty"` // what it returned, if an expression after that failed
	verdict
	Groups  []string `json:",omitempty"`
	Resumed *payload `json:",omitempty"` // resume, resumes and approvers, for the next step
}

// recordKey files a step under its parent, and iterations in their order.
func recordKey(run, key string) store.Key {
	if key == "" {
		return store.KeyOf(run, "/")
	}
	cut := strings.LastIndexByte(key, '/')
	name := key[cut+1:]
	if n, err := strconv.ParseInt(name, 10, 64); err == nil && strconv.FormatInt(n, 10) == name {
		name = "/" + store.Ordinal(n)
	}
	return store.KeyOf(run, key[:max(cut, 0)], name)
}

func childKey(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "/" + name
}

func children(tx *store.Tx, run, key string) ([]record, error) {
	return records.List(tx, store.KeyOf(run, key))
}

// eachBelow calls visit for the records under key, each before its own, which it visits only if visit says so.
func eachBelow(tx *store.Tx, run, key string, visit func(record) (descend bool, err error)) error {
	list, err := children(tx, run, key)
	for _, child := range list {
		descend, err := visit(child)
		if descend && err == nil {
			err = eachBelow(tx, run, child.Key, visit)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func findHeader(tx *store.Tx, run string) (header, error) {
	h, found, err := headers.Get(tx, store.Key(run))
	if err == nil && !found {
		err = refuse(ErrNotFound, "there is no workflow run %q", run)
	}
	return h, err
}

func (e *Engine) runDir(run string) string { return e.config.Store.Path("workflows", "runs", run) }

func (e *Engine) dataDir(run string) string { return filepath.Join(e.runDir(run), "data") }

func (e *Engine) sharedDir(run string) string { return filepath.Join(e.runDir(run), "shared") }

func digest(parts ...string) string { return fingerprint.OfTexts(40, parts...) }

// logFailure is for work in the background, which has no caller to tell.
func logFailure(doing string, err error) {
	if err != nil {
		slog.Error("workflows: "+doing, "error", err)
	}
}
