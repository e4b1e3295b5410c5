// Package eval scores a model on bundled tasks, by running the pipelines, scripts, workflows and apps that it writes.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/copilot"
	"headrace/server/internal/instance"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

// Kinds are those that there are tasks for.
func Kinds() []workspace.Kind {
	return []workspace.Kind{workspace.PipelineKind, workspace.ScriptKind, workspace.WorkflowKind, workspace.AppKind}
}

// Verdict is how a task went.
type Verdict string

// The verdicts.
const (
	Right    Verdict = "right"    // the right rows or results, or declined where the data cannot answer
	Wrong    Verdict = "wrong"    // others, or any where the data cannot answer
	Declined Verdict = "declined" // although the data can answer
	Failed   Verdict = "failed"   // nothing that runs
)

// Attempt is what a model made of one task.
type Attempt struct {
	Kind    workspace.Kind `json:"kind"`
	Request string         `json:"request"`
	Verdict Verdict        `json:"verdict" enum:"right,wrong,declined,failed"`
	Message string         `json:"message,omitempty"`
	Code    string         `json:"code,omitempty"`
	Usage   agent.Usage    `json:"usage"`
	Seconds float64        `json:"seconds"`

	replies, refused, misnamed int
}

// Score sums up the attempts so far.
type Score struct {
	Tasks    int             `json:"tasks" doc:"How many there will be."`
	Skipped  []string        `json:"skipped,omitempty" doc:"For each task that is left out, what this machine lacks for it."`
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
	Kinds []workspace.Kind
	// Runner sets up the engines and scripts of a server that lasts for the test.
	Runner runner.Config
	Serve  Server
	// Variant is that of the agent that builds pipelines, or empty for Simple build.
	Variant copilot.Variant
	// Only keeps the tasks whose request holds it.
	Only string
	// Scored, if set, is called at the start and after each task.
	Scored func(Score)
}

// Server returns the routes of an instance at an address, which scripts call and a browser visits, and the link that signs in to them.
type Server func(services *instance.Instance, address string) (routes http.Handler, signIn string)

// exam is a task of any kind.
type exam struct {
	kind    workspace.Kind
	request string
	// lacks says why it cannot run on this machine.
	lacks string
	sit   func(context.Context, *Attempt) error
}

// Run scores a model. It fails if the model cannot be reached or used at all, since no score would then be true.
func Run(ctx context.Context, model llm.Model, options Options) (Score, error) {
	dir, err := os.MkdirTemp("", "headrace-eval-")
	if err != nil {
		return Score{}, err
	}
	defer os.RemoveAll(dir)
	server, err := openScratch(filepath.Join(dir, "server"), options)
	if err != nil {
		return Score{}, fmt.Errorf("starting the tasks' server: %w", err)
	}
	defer server.close()
	model = withoutSearch(model.Learnt(ctx))
	all, err := pipelineExams(server.Runner, filepath.Join(dir, "data"), model, options.Variant)
	if err != nil {
		return Score{}, err
	}
	score := Score{Attempts: []Attempt{}, Verdicts: map[Verdict]int{}, Grammar: model.Grammar}
	var chosen []exam
	for _, e := range append(all, codeExams(ctx, server, model, options.Kinds)...) {
		switch {
		case !slices.Contains(options.Kinds, e.kind) || !strings.Contains(strings.ToLower(e.request), strings.ToLower(options.Only)):
		case e.lacks != "":
			score.Skipped = append(score.Skipped, e.lacks)
		default:
			chosen = append(chosen, e)
		}
	}
	score.Tasks = len(chosen)
	for i := 0; ; i++ {
		if options.Scored != nil {
			options.Scored(score)
		}
		if i == len(chosen) {
			return score, nil
		}
		attempt := Attempt{Kind: chosen[i].kind, Request: chosen[i].request}
		if err := cmp.Or(chosen[i].sit(ctx, &attempt), ctx.Err()); err != nil {
			return score, err
		}
		score.add(attempt)
	}
}

// Of counts the attempts at one kind of task.
func (s Score) Of(kind workspace.Kind) (right, all int) {
	for _, attempt := range s.Attempts {
		if attempt.Kind != kind {
			continue
		}
		if all++; attempt.Verdict == Right {
			right++
		}
	}
	return right, all
}

func (s *Score) add(attempt Attempt) {
	s.Attempts = append(s.Attempts, attempt)
	s.Verdicts[attempt.Verdict]++
	s.Usage, s.Seconds = s.Usage.Plus(attempt.Usage), s.Seconds+attempt.Seconds
	s.Replies, s.Refused, s.Misnamed = s.Replies+attempt.replies, s.Refused+attempt.refused, s.Misnamed+attempt.misnamed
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

// fatal are the failures that say nothing about a model's skill.
var fatal = map[llm.ErrorKind]bool{
	llm.BadSettings: true, llm.Unreachable: true, llm.BadKey: true, llm.UnknownModel: true, llm.NotAnAPI: true, llm.Limited: true, llm.Silent: true,
}
