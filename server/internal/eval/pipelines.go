package eval

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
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

type examiner struct {
	runner  *runner.Runner
	builder *copilot.Builder
	folder  *connect.Folder
	model   llm.Model
	variant copilot.Variant
}

// pipelineExams writes the tasks' data into dir.
func pipelineExams(engines *runner.Runner, dir string, model llm.Model, variant copilot.Variant) (exams []exam, err error) {
	files, _ := fs.Sub(data, "data") // it is embedded
	if err := os.CopyFS(dir, files); err != nil {
		return nil, fmt.Errorf("writing the tasks' data: %w", err)
	}
	e := examiner{engines, copilot.NewBuilder(engines), &connect.Folder{Dir: dir}, model, variant}
	for _, t := range tasks() {
		exams = append(exams, exam{kind: workspace.PipelineKind, request: t.request, sit: func(ctx context.Context, attempt *Attempt) error {
			return e.examine(ctx, t, attempt)
		}})
	}
	return exams, nil
}

func (e examiner) examine(ctx context.Context, t task, attempt *Attempt) error {
	order := copilot.Order{Request: t.request, Folder: e.folder, Files: change.Files{}, Variant: e.variant}
	if e.variant != "" {
		order.Mode = copilot.Agent
	}
	started := time.Now()
	result := e.builder.Build(ctx, e.model, order, agent.Observer{})
	attempt.Message, attempt.Code, attempt.Usage, attempt.Seconds = result.Message, result.Code, result.Usage, time.Since(started).Seconds()
	attempt.replies, attempt.refused, attempt.misnamed = result.Proposals, result.Refused, result.Misnamed
	if fatal[llm.KindOf(result.Err)] {
		return result.Err
	}
	return e.judge(ctx, t, result, attempt)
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
