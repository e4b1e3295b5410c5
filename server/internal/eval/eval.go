// Package eval scores a model by the rows that its pipelines give on bundled tasks.
package eval

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/shared/change"
)

var (
	//go:embed data
	data embed.FS
	// tasksText has a paragraph for each task: the request, then a pipeline that meets it, or `cannot`.
	//
	//go:embed tasks.txt
	tasksText string
)

type task struct{ request, reference string }

func tasks() (all []task) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(tasksText, "\r", "")), "\n\n") {
		request, reference, _ := strings.Cut(paragraph, "\n")
		all = append(all, task{request, reference})
	}
	return all
}

// Verdict is how a task went.
type Verdict string

// The verdicts.
const (
	Right    Verdict = "right"    // the right rows, or declined where the data cannot answer
	Wrong    Verdict = "wrong"    // other rows, or any where the data cannot answer
	Declined Verdict = "declined" // although the data can answer
	Failed   Verdict = "failed"   // no pipeline that runs
)

// Attempt is what a model made of one task.
type Attempt struct {
	Request string      `json:"request"`
	Verdict Verdict     `json:"verdict" enum:"right,wrong,declined,failed"`
	Message string      `json:"message,omitempty"`
	Code    string      `json:"code,omitempty"`
	Usage   agent.Usage `json:"usage"`
	Seconds float64     `json:"seconds"`
}

// Score sums up the attempts so far.
type Score struct {
	Tasks    int             `json:"tasks" doc:"How many there will be."`
	Attempts []Attempt       `json:"attempts"`
	Verdicts map[Verdict]int `json:"verdicts"`
	Grammar  bool            `json:"grammar" doc:"The replies were held to a grammar."`
	Replies  int             `json:"replies" doc:"Replies that held code."`
	Refused  int             `json:"refused" doc:"Those that the checker refused."`
	Misnamed int             `json:"misnamed" doc:"Those that named a file, frame or column which does not exist."`
	Usage    agent.Usage     `json:"usage"`
	Seconds  float64         `json:"seconds"`
}

// Options choose what is scored.
type Options struct {
	// Variant is that of the agent, or empty for Simple build.
	Variant copilot.Variant
	// Only keeps the tasks whose request holds it.
	Only string
	// Scored, if set, is called at the start and after each task.
	Scored func(Score)
}

// Run scores a model. It fails if the model cannot be reached or used at all, since no score would then be true.
func Run(ctx context.Context, engines *runner.Runner, model llm.Model, options Options) (Score, error) {
	dir, err := os.MkdirTemp("", "headrace-eval-")
	if err != nil {
		return Score{}, err
	}
	defer os.RemoveAll(dir)
	files, _ := fs.Sub(data, "data") // it is embedded
	if err := os.CopyFS(dir, files); err != nil {
		return Score{}, fmt.Errorf("writing the tasks' data: %w", err)
	}
	var chosen []task
	for _, t := range tasks() {
		if strings.Contains(strings.ToLower(t.request), strings.ToLower(options.Only)) {
			chosen = append(chosen, t)
		}
	}
	model = withoutSearch(model.Learnt(ctx))
	e := examiner{engines, copilot.NewBuilder(engines), &connect.Folder{Dir: dir}, model, options.Variant}
	score := Score{Tasks: len(chosen), Attempts: []Attempt{}, Verdicts: map[Verdict]int{}, Grammar: model.Grammar}
	for i := 0; ; i++ {
		if options.Scored != nil {
			options.Scored(score)
		}
		if i == len(chosen) {
			return score, nil
		}
		if err := e.examine(ctx, chosen[i], &score); err != nil {
			return score, err
		}
	}
}

// withoutSearch keeps a test from being billed for searches, and its score from depending on them.
func withoutSearch(model llm.Model) llm.Model {
	stream := model.Stream
	model.Learn = nil
	model.Stream = func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		request.Search = false
		return stream(ctx, request)
	}
	return model
}

type examiner struct {
	runner  *runner.Runner
	builder *copilot.Builder
	folder  *connect.Folder
	model   llm.Model
	variant copilot.Variant
}

// fatal are the failures that say nothing about a model's skill.
var fatal = map[llm.ErrorKind]bool{
	llm.BadSettings: true, llm.Unreachable: true, llm.BadKey: true, llm.UnknownModel: true, llm.NotAnAPI: true, llm.Limited: true, llm.Silent: true,
}

func (e examiner) examine(ctx context.Context, t task, score *Score) error {
	order := copilot.Order{Request: t.request, Folder: e.folder, Files: change.Files{}, Variant: e.variant}
	if e.variant != "" {
		order.Mode = copilot.Agent
	}
	started := time.Now()
	result := e.builder.Build(ctx, e.model, order, agent.Observer{})
	attempt := Attempt{Request: t.request, Message: result.Message, Code: result.Code, Usage: result.Usage, Seconds: time.Since(started).Seconds()}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fatal[llm.KindOf(result.Err)] {
		return result.Err
	}
	if err := e.judge(ctx, t, result, &attempt); err != nil {
		return err
	}
	score.Attempts = append(score.Attempts, attempt)
	score.Verdicts[attempt.Verdict]++
	score.Usage, score.Seconds = score.Usage.Plus(attempt.Usage), score.Seconds+attempt.Seconds
	score.Replies, score.Refused, score.Misnamed = score.Replies+result.Proposals, score.Refused+result.Refused, score.Misnamed+result.Misnamed
	return nil
}

func (e examiner) judge(ctx context.Context, t task, result copilot.Result, attempt *Attempt) error {
	answerable := t.reference != "cannot"
	switch {
	case result.State == copilot.Declined && answerable:
		attempt.Verdict = Declined
	case result.State == copilot.Declined:
		attempt.Verdict = Right
	case result.After == nil:
		attempt.Verdict = Failed
	case !answerable:
		attempt.Verdict, attempt.Message = Wrong, "The data cannot answer this."
	default:
		want, err := e.rows(ctx, "import flowfile as ff\nresult = "+t.reference)
		if err != nil {
			return err
		}
		switch got, err := e.rows(ctx, result.After[change.CodeFile]); {
		case err != nil:
			attempt.Verdict, attempt.Message = Failed, err.Error()
		case want.matches(got, strings.Contains(t.reference, ".sort(")):
			attempt.Verdict = Right
		default:
			attempt.Verdict = Wrong
			attempt.Message = fmt.Sprintf("Its %s are not the expected %s.", got.size(), want.size())
		}
	}
	return nil
}
