package copilot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/markdown"
	"headrace/shared/diag"
)

// answerRounds leaves a model room for its counts, and then its answer. toolRounds are for finding and using other tools.
const answerRounds, toolRounds = maxTallies + 2, 6

func (w *work) chat(ctx context.Context) error {
	scene, err := w.sceneWithFiles(ctx)
	if err != nil {
		return err
	}
	return w.answerWithCounts(ctx, agent.Task{Instructions: instructions("chat"), Scene: scene, Search: true})
}

func (w *work) explainStep(ctx context.Context) error {
	return w.answer(ctx, agent.Task{Instructions: instructions("explain"), Scene: w.scene()})
}

func (w *work) diagnose(ctx context.Context) error {
	if len(w.Steps) == 0 && w.current.Step(w.Failure.StepID) != nil {
		w.Steps = []string{w.Failure.StepID}
	}
	scene, err := w.sceneWithFiles(ctx)
	if err != nil {
		return err
	}
	return w.answerWithCounts(ctx, agent.Task{Instructions: instructions("diagnose"), Scene: scene})
}

// answerWithCounts lets a model ask for counts, or gives it the likeliest if it cannot call tools.
func (w *work) answerWithCounts(ctx context.Context, task agent.Task) error {
	if w.model.Tools {
		asking := task
		asking.Tools = []agent.Tool{w.countTool()}
		w.Toolbox.equip(&asking, true)
		if err := w.answer(ctx, asking); llm.KindOf(err) != llm.NoTools {
			return err
		}
	}
	task.Scene.Details = w.likelyCounts(ctx)
	return w.answer(ctx, task)
}

// answer carries out a task that ends in words. If it ends early, the user keeps what they have read.
func (w *work) answer(ctx context.Context, task agent.Task) error {
	if task.Limits.Rounds = answerRounds; len(task.Toolbox) > 0 {
		task.Limits.Rounds += toolRounds
	}
	outcome, err := w.runAloud(ctx, task, slices.Clip)
	words := outcome.Reply.Text
	if err != nil {
		words = w.written
	}
	w.say(words)
	if err == nil && strings.TrimSpace(w.result.Text) == "" {
		return errors.New("The model gave no answer.")
	}
	w.result.State, w.result.Said = Answered, words
	return err
}

// runAloud carries out a task, and shows the user what compose makes of each reply as it is written.
// compose is called from another goroutine.
func (w *work) runAloud(ctx context.Context, task agent.Task, compose func(diag.Text) diag.Text) (agent.Outcome, error) {
	defer func() { w.observer.Writing = nil }()
	w.observer.Writing = func(text diag.Text) {
		if w.written = text; w.Show != nil {
			links := w.names().links
			w.Show(func() string { return markdown.Render(compose(text), links) })
		}
	}
	return w.run(ctx, task)
}

// say makes some Markdown the answer.
func (w *work) say(text diag.Text) {
	w.result.Text, w.result.HTML = text.String(), markdown.Render(text, w.names().links)
}
