package copilot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Builder carries out orders. It stores nothing, so the command line and the server share it.
type Builder struct {
	runner  *runner.Runner
	folders author.FolderIndex
}

// NewBuilder returns a Builder that checks replies with r.
func NewBuilder(r *runner.Runner) *Builder { return &Builder{runner: r} }

// work is one order being carried out.
type work struct {
	*Builder
	Order
	model    llm.Model
	observer agent.Observer
	result   Result

	// facts grows with each reply, so that no file is read twice.
	facts plan.Facts
	// start is the pipeline without the turn's edits, saved is what the user has now,
	// and current is that with the edits which wait to be accepted.
	start, saved, current *change.Pipeline
	// edits are the replies that were applied.
	edits []agent.Reply
	// drifts counts the times that the user has edited meanwhile.
	drifts int
	// applied is set once an edit is the user's own, and lastFailure says why the last that was tried could not run.
	applied     bool
	lastFailure string
	// reminded is set once the agent has been told that code in its last words is not applied.
	reminded bool
	// waited is how long the turn has been paused.
	waited time.Duration

	// reply is the last whole one, and written as much as has come of the last that was shown.
	reply, written diag.Text
	named          *frameNames
	tallies        int
}

// Build carries out an order. Whatever goes wrong is a state of the result.
func (b *Builder) Build(ctx context.Context, model llm.Model, order Order, observer agent.Observer) Result {
	order.Toolbox = cmp.Or(order.Toolbox, &Toolbox{})
	w := &work{Builder: b, Order: order, model: model.Learnt(ctx), observer: observer, facts: plan.Facts{}}
	err := w.carryOut(ctx)
	if w.result.Text != "" && w.result.HTML == "" {
		w.say(w.reply)
	}
	return w.result.endedBy(ctx, err)
}

// carryOut makes a panic cost one turn, not the server.
func (w *work) carryOut(ctx context.Context) (err error) {
	defer runner.RecoverInto(&err)
	if err := w.begin(ctx); err != nil {
		return err
	}
	if w.guest != nil {
		return w.host(ctx)
	}
	if w.Mode == Auto {
		w.route(ctx)
	}
	return features[w.Mode].carryOut(w, ctx)
}

func (w *work) begin(ctx context.Context) (err error) {
	if len(w.Images) > 0 && !w.model.Images {
		return errNoPictures
	}
	maps.Copy(w.facts, w.Facts)
	if w.start, err = w.checker().Open(ctx, w.Files); err != nil {
		return err
	}
	w.saved, w.current = w.start, w.start
	return w.check(w.start)
}

func (w *work) simple() bool { return w.Mode == SimpleBuild || w.Mode == "" }

func (w *work) checker() author.PipelineChecker {
	return author.PipelineChecker{Runner: w.runner, Folder: w.Folder, Resources: w.Connections.Resources, Facts: w.facts, Simple: w.simple(), Saved: w.saved}
}

// scene returns what the order is about, without the files of the folder.
func (w *work) scene() agent.Scene {
	return agent.Scene{
		NoFiles: true, Pipeline: w.current, Pinned: w.Steps, History: w.History, Restored: w.Restored,
		Failure: w.Failure, Request: w.Request, Images: w.Images,
	}
}

func (w *work) sceneWithFiles(ctx context.Context) (agent.Scene, error) {
	scene := w.scene()
	tables, err := w.folders.Tables(ctx, w.Folder, w.Request)
	scene.Tables, scene.NoFiles = tables, false
	// They are kept with the result, since a later message need not say so again.
	cells := scene.FalseHeaders()
	scene.Restored, w.result.Restored = slices.Concat(scene.Restored, cells), append(w.result.Restored, cells...)
	if err != nil || w.simple() { // which may not use any connection
		return scene, err
	}
	err = w.Connections.AddTo(ctx, &scene, w.Folder)
	return scene, err
}

// run carries out a task, and adds its cost to the result.
func (w *work) run(ctx context.Context, task agent.Task) (agent.Outcome, error) {
	task.Scene.Shared = w.Toolbox.sharesData || w.Toolbox.hasReadFiles
	task.Limits.Waited = func() time.Duration { return w.waited + w.Toolbox.waited }
	if len(task.Scene.Attachments) == 0 && len(w.Toolbox.attachments) > 0 {
		w.notice("The attached files were not read: that takes a model which calls tools, in chat or the Live or Single-shot agent.")
	}
	outcome, err := agent.Run(ctx, w.model, task, w.observer)
	w.reply, w.result.Usage = outcome.Reply.Text, w.result.Usage.Plus(outcome.Usage)
	return outcome, err
}

func (w *work) tell(format string, args ...any) {
	if w.Progress != nil {
		w.Progress(fmt.Sprintf(format, args...))
	}
}

func (w *work) notice(text string) {
	if w.observer.Streaming != nil {
		w.observer.Streaming(llm.Event{Kind: llm.Notice, Text: text})
	}
}
