package author

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/jobs"
	"headrace/server/internal/localflow"
	"headrace/server/internal/remote"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// Folder is a Desk with no server: a folder laid out as `headrace pull` leaves one. It changes nothing there until Save.
type Folder struct {
	Dir string
	// Data has the files that its pipelines read.
	Data   *connect.Folder
	Runner *runner.Runner
	// Editing is the one item that may be read from the folder, and changed. Overwrite lets a new item replace any other.
	Editing   Ref
	Overwrite bool
	// MayRun asks whether an item may be tested, and MayShare whether the model may see all that came of it.
	MayRun   func(ctx context.Context, item Item, input json.RawMessage) bool
	MayShare func(ctx context.Context, trial agent.Trial) bool
	// Scratch is a folder for the state and the files that tests write through Windmill's client.
	Scratch string
	// Log gets what tests print.
	Log    io.Writer
	Agents jobs.Agents

	drafts map[Ref]change.Files
}

// FolderSetting tells a model what differs with no server.
const FolderSetting = "It is run from files, where Windmill's client keeps state and S3 files and reads variables and resources, but cannot run other items."

// Host checks workflows and apps against the items in the folder.
func (f *Folder) Host() Host {
	return Host{Runner: f.Runner, Folder: f.Data, Library: f.library(), WorkflowFacts: func(ctx context.Context, files change.Files) (openflow.Facts, error) {
		flow, err := f.workflow(Item{Ref: Ref{workspace.WorkflowKind, "f/drafts/new"}, Files: files})
		if err != nil {
			return openflow.Facts{}, err
		}
		return flow.Facts(ctx, f.Runner)
	}}
}

func (f *Folder) library() Library {
	inputs := localflow.InputsNear(filepath.Join(f.Dir, "app"), f.Runner.Scripts())
	return Library{
		List: func() ([]workspace.Summary, error) { return remote.ListItems(f.Dir, RunnableKinds()...) },
		Schema: func(ctx context.Context, ref Ref) (json.RawMessage, error) {
			return inputs(ctx, string(ref.Kind), ref.Path)
		},
		Read: func(_ context.Context, ref Ref) (Item, error) {
			files, err := remote.ReadItem(f.Dir, ref.Kind, ref.Path)
			if err != nil || files == nil {
				return Item{}, mistake("the folder has no %s", ref)
			}
			return Item{Ref: ref, Files: files}, nil
		},
	}
}

func (f *Folder) workflow(item Item) (*localflow.Workflow, error) {
	return localflow.Unsaved(filepath.Join(f.Entry(item), openflow.File), item.Files)
}

// Names returns the item's files as the user would name them.
func (f *Folder) Names(item Item) []string {
	names := remote.Names(item.Kind, item.Path, item.Files)
	for i, name := range names {
		names[i] = filepath.Join(f.Dir, filepath.FromSlash(name))
	}
	return names
}

// Entry returns what `headrace check` and `headrace run` take: a script's code, or another item's folder.
func (f *Folder) Entry(item Item) string {
	names := f.Names(item)
	if item.Kind != workspace.ScriptKind {
		return filepath.Dir(slices.MinFunc(names, func(a, b string) int { return len(filepath.Dir(a)) - len(filepath.Dir(b)) }))
	}
	return names[slices.IndexFunc(names, func(name string) bool {
		_, isCode := script.LanguageOf(name)
		return isCode
	})]
}

// Read implements Desk.
func (f *Folder) Read(_ context.Context, ref Ref) (Item, error) {
	if !fs.ValidPath(ref.Path) || ref.Path == "." || strings.ContainsFunc(ref.Path, unicode.IsControl) {
		return Item{}, mistake("%q is not a path such as f/folder/name", ref.Path)
	}
	files, err := f.drafts[ref], error(nil)
	if files == nil && ref == f.Editing {
		files, err = remote.ReadItem(f.Dir, ref.Kind, ref.Path)
	}
	return Item{Ref: ref, Files: files}, err
}

// Write implements Desk.
func (f *Folder) Write(_ context.Context, edit Edit) error {
	for other := range f.drafts {
		if other != edit.Ref {
			return mistake("only one item can be written, and that is %s", other)
		}
	}
	if f.Editing.Path != "" && edit.Ref != f.Editing {
		return mistake("the path must be %s", f.Editing.Path)
	}
	if err := f.checkFree(Item{Ref: edit.Ref, Files: edit.After}); err != nil {
		return err
	}
	f.drafts = map[Ref]change.Files{edit.Ref: edit.After}
	return nil
}

// checkFree refuses an item that would take the place of another, or of a file that is no item's.
func (f *Folder) checkFree(item Item) error {
	present, err := remote.ReadItem(f.Dir, item.Kind, item.Path)
	if err != nil || f.Overwrite {
		return err
	}
	taken := slices.ContainsFunc(f.Names(item), func(name string) bool {
		_, err := os.Lstat(name)
		return !errors.Is(err, fs.ErrNotExist)
	})
	if taken || present != nil {
		return workspace.Refuse(workspace.Exists, "the folder already has files at %s; choose another path", item.Path)
	}
	return nil
}

// Save writes an item's files into the folder.
func (f *Folder) Save(item Item) error {
	if err := f.checkFree(item); err != nil {
		return err
	}
	return remote.WriteItem(f.Dir, item.Kind, item.Path, item.Files)
}

// Try implements Desk. A workflow runs up to its first approval.
func (f *Folder) Try(ctx context.Context, ref Ref, input json.RawMessage) (agent.Trial, error) {
	item, err := f.Read(ctx, ref)
	if err != nil {
		return agent.Trial{}, err
	}
	if !f.MayRun(ctx, item, input) {
		return agent.Trial{}, ErrDeclined
	}
	var log bytes.Buffer
	var failure error
	resolver, concealer := resources.WatchedInFolder(filepath.Dir(f.Entry(item)))
	around := localflow.Surroundings{Resolver: resolver, Scratch: f.Scratch}
	trial := agent.Trial{Status: string(workflow.Succeeded)}
	if ref.Kind == workspace.ScriptKind {
		code := jobs.ScriptOf(ref.Path, item.Files).Code
		trial.Result, failure = localflow.RunScript(ctx, f.Runner.Scripts(), f.Entry(item), code, string(input), io.MultiWriter(&log, f.Log), around)
	} else {
		failure = f.tryWorkflow(ctx, item, input, &trial, io.MultiWriter(&log, f.Log), around)
	}
	switch raised, ok := errors.AsType[*script.Error](failure); {
	case ctx.Err() != nil:
		return trial, ctx.Err()
	case errors.Is(failure, errWaits):
		trial.Status = "ran up to an approval, where it would wait"
	case ok:
		trial.Status, trial.Class, trial.Message, trial.Line = string(workflow.Failed), raised.Name, raised.Message, raised.Line
	case failure != nil:
		trial.Status, trial.Class, trial.Message = string(workflow.Failed), script.ExecutionErr, failure.Error()
	}
	if trial.Log = log.String(); f.MayShare(ctx, trial) {
		trial = trial.Share(concealer().Mask)
	}
	return trial, nil
}

var errWaits = errors.New("it waits for an approval")

func (f *Folder) tryWorkflow(ctx context.Context, item Item, input json.RawMessage, trial *agent.Trial, log io.Writer, around localflow.Surroundings) error {
	flow, err := f.workflow(item)
	if err != nil {
		return err
	}
	var logging sync.Mutex
	outcome, err := flow.Run(ctx, f.Runner, localflow.Options{
		Surroundings: around, Inputs: input, Confined: true, Agents: f.Agents, Progress: func([]workflow.Step) {},
		Log: func(_, text string) {
			logging.Lock()
			defer logging.Unlock()
			_, _ = io.WriteString(log, text) // a test goes on without its log
		},
		Ask: func(context.Context, workflow.Approval) (localflow.Answer, error) {
			return localflow.Answer{}, errWaits
		},
	})
	if trial.Result = outcome.Result; outcome.Error != nil {
		trial.Step = outcome.Error.StepID
		return &outcome.Error.Error
	}
	return err
}
