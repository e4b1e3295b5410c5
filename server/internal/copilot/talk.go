package copilot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/llm"
	"headrace/server/internal/markdown"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// talk is one turn of a chat that is not a pipeline's.
type talk struct {
	*Service
	caller workspace.Caller
	chat   string
	// item is the chat's subject as the turn found it. A workspace chat has the zero Item.
	item workspace.Item
	// files are the item's with the turn's edits. If they differ in the end, they are proposed.
	files change.Files
	// ask has its request and mode filled in, and no attachments.
	ask    Ask
	mode   talkMode
	model  llm.Model
	images []llm.Image
	// sharedText is data, such as an error's text, that the user chose to send with this message. A mode's prepare sets it.
	sharedText string
	// mentioned holds what the request's context stands for.
	mentioned agent.Scene
	toolbox   *Toolbox
	// reports is the job that the turn reports on, if the user did not start it.
	reports *ChatJob

	// The rest is there only once the turn is at work.
	turn    *activeTurn
	show    func(render func() string)
	history []agent.Exchange
	// session is set if the model may write items.
	session *author.Session
	// tasks counts the calls of run, and marked is how far they have come, also before a restart.
	tasks  int
	marked bookmark
	// written is as much of the last reply as has come.
	written diag.Text
	result  Result
}

var errNoPictures = errors.New("This model cannot see pictures. Remove them, or choose another model.")

// newTalk checks a request, and returns the turn that it makes, not yet recorded.
func (s *Service) newTalk(caller workspace.Caller, chat string, item workspace.Item, ask Ask, images []llm.Image) (*talk, Turn, error) {
	modes := modesOf(item.Kind)
	ask.Mode = cmp.Or(ask.Mode, Agent)
	mode, known := modes[ask.Mode]
	switch {
	case len(modes) == 0:
		return nil, Turn{}, workspace.Refuse(workspace.Invalid, "A %s has no chat of its own.", item.Kind)
	case !known:
		return nil, Turn{}, workspace.Refuse(workspace.Invalid, "This chat has no mode %q; it has %s.", ask.Mode, slices.Sorted(maps.Keys(modes)))
	}
	if ask.Request = cmp.Or(strings.TrimSpace(ask.Request), mode.request); ask.Request == "" && len(images)+len(ask.Files) > 0 {
		ask.Request = "Look at what I have attached."
	}
	if err := CheckRequest(ask.Request); err != nil {
		return nil, Turn{}, invalid(err)
	}
	attached, err := describeFiles(ask.Files)
	if err != nil {
		return nil, Turn{}, err
	}
	model, err := s.ModelFor(caller, DefaultTier)
	if err != nil {
		return nil, Turn{}, err
	}
	t := &talk{Service: s, caller: caller, chat: chat, item: item, files: maps.Clone(item.Files), ask: ask, mode: mode, model: model.Model, images: images}
	if t.toolbox, err = s.toolbox(caller, chatKey(caller, chat), ask.Files); err == nil {
		err = t.readMentions()
	}
	if err == nil && mode.prepare != nil {
		err = mode.prepare(t)
	}
	t.ask.Images, t.ask.Files = nil, nil
	return t, Turn{
		Chat: chat, Started: time.Now(), Model: model.Name, Request: t.ask.Request, Mode: ask.Mode, Steps: ask.Steps, FixRun: ask.FixRun, Context: ask.Context, Place: t.ask.Place,
		SharedError: t.sharedText, Images: len(images), Attached: attached, Answer: Answer{State: Running},
	}, err
}

func (s *Service) startTalk(caller workspace.Caller, chat string, item workspace.Item, ask Ask) (Turn, error) {
	images, err := s.readImages(ask.Images)
	if err != nil {
		return Turn{}, err
	}
	t, turn, err := s.newTalk(caller, chat, item, ask, images)
	if err != nil {
		return Turn{}, err
	}
	return s.open(caller, launch{turn: turn, images: ask.Images, files: ask.Files, toolbox: t.toolbox, base: item, also: t.markStart, carryOut: t.carryOut})
}

// carryOut is the turn's work. Whatever goes wrong is a state of the result.
func (t *talk) carryOut(ctx context.Context, turn *activeTurn) Result {
	show, endShowing := turn.showing()
	t.turn, t.show = turn, show
	err := t.work(ctx)
	endShowing()
	return t.result.endedBy(ctx, err)
}

func (t *talk) work(ctx context.Context) (err error) {
	defer runner.RecoverInto(&err)
	if t.model = t.model.Learnt(ctx); len(t.images) > 0 && !t.model.Images {
		return errNoPictures
	}
	if !t.mode.alone {
		err = t.config.Store.View(func(tx *store.Tx) error {
			t.history, err = recall(tx, t.caller, t.chat, func(turn Turn) bool {
				return turn.Images == 0 && (turn.SharedError == "" || turn.SharedError == t.sharedText)
			})
			return err
		})
		t.history = t.history[:max(len(t.history)-1, 0)] // the last is this turn
	}
	if err != nil {
		return err
	}
	t.fetchMentions(ctx)
	return t.mode.carryOut(t, ctx)
}

// scene returns what every mode shows: the request, its context, its pictures and the chat so far.
func (t *talk) scene() agent.Scene {
	return agent.Scene{
		NoFiles: true, History: t.history, Request: t.ask.Request, Images: t.images,
		Excerpts: slices.Clone(t.mentioned.Excerpts), Trial: t.mentioned.Trial,
	}
}

// run carries out a task, with the chat's tools and web search added, and streams it into the turn.
// A model that cannot call tools is offered none.
func (t *talk) run(ctx context.Context, task agent.Task) (agent.Outcome, error) {
	outcome, err := t.runOnce(ctx, task)
	// Some providers tell only now. A task that has no tools of its own can do without.
	if llm.KindOf(err) == llm.NoTools && t.model.Tools && len(task.Tools)+len(task.Toolbox) == 0 {
		t.model.Tools = false
		return t.runOnce(ctx, task)
	}
	return outcome, err
}

func (t *talk) runOnce(ctx context.Context, task agent.Task) (agent.Outcome, error) {
	if t.model.Tools {
		task.Toolbox = append(task.Toolbox, t.itemTools()...)
		t.toolbox.equip(&task, t.item.ID == "")
		offerLikely(&task)
	} else if task.Tools, task.Toolbox = nil, nil; len(t.toolbox.attachments) > 0 {
		t.notice("The attached files were not read: that takes a model which calls tools.")
	}
	task.Search, task.Scene.Shared = true, t.toolbox.sharesData || t.toolbox.hasReadFiles || t.sharedText != "" || len(t.toolbox.shared) > 0
	task.Limits.Waited = func() time.Duration { return t.toolbox.waited }
	t.takeUp(&task)
	observer := t.turn.observer()
	observer.Reached = t.mark
	observer.Writing = func(text diag.Text) {
		t.written = text
		t.show(func() string { return markdown.Render(text, markdown.Names{}) })
	}
	outcome, err := agent.Run(ctx, t.model, task, observer)
	t.result.Usage = t.result.Usage.Plus(outcome.Usage)
	return outcome, err
}

func (t *talk) notice(text string) { t.turn.follow(llm.Event{Kind: llm.Notice, Text: text}) }
