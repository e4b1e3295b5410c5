package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

const (
	// runWait is within the minute that clients usually allow a call.
	runWait    = 50 * time.Second
	rowsShown  = 100
	valueShown = 200_000
)

type runInput struct {
	Named
	Inputs   json.RawMessage `json:"inputs,omitempty"`
	Deployed bool            `json:"deployed,omitempty" jsonschema:"Runs what is deployed, even if there is a draft"`
}

type runReport struct {
	Run        string        `json:"run"`
	Status     runner.Status `json:"status"`
	ErrorClass string        `json:"error_class,omitempty"`
	FailedStep string        `json:"failed_step,omitempty"`
	RowCount   *int64        `json:"row_count,omitempty"`
	Note       string        `json:"note,omitempty"`

	// These take the scope "data".
	Error   string          `json:"error,omitempty"`
	Columns []string        `json:"columns,omitempty"`
	Rows    [][]*string     `json:"rows,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
}

func (c client) run(ctx context.Context, input runInput) (string, error) {
	item, err := c.item(input.Named)
	if err != nil {
		return "", err
	}
	if item.ID == "" {
		return "", told(fmt.Sprintf("There is no %s %q.", item.Kind, input.Path))
	}
	if item.Kind != workspace.PipelineKind && item.Draft && !input.Deployed && c.may(workspace.EditItems) && !c.may(workspace.SeeData) {
		// The model may have written it, and it could send rows anywhere.
		return "", told("Running the draft of a script or a workflow takes the scope data. Run what is deployed, or ask the user to.")
	}
	request := jobs.Request{Item: item.ID, Deployed: input.Deployed}
	_ = json.Unmarshal(input.Inputs, &request.Inputs) // an object, or left out
	run, err := c.Jobs.Start(ctx, c.caller, request)
	if err != nil {
		return "", err
	}
	waiting, stop := context.WithTimeout(ctx, runWait)
	defer stop()
	if run, err = c.Workspace.AwaitRun(waiting, c.caller, run.ID); err != nil {
		return "", err
	}
	report, err := c.report(ctx, run)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(report)
	if run.Status == runner.Failed {
		return "", told(text)
	}
	return string(text), err
}

func (c client) report(ctx context.Context, run workspace.Run) (runReport, error) {
	report := runReport{Run: run.ID, Status: run.Status, FailedStep: run.FailedStep}
	// A script names its own errors, and could put anything there.
	if run.Failure != nil && run.Kind == workspace.PipelineKind {
		report.ErrorClass = run.Failure.Class
	}
	if run.Result != nil {
		report.RowCount = &run.Result.Rows
	}
	switch {
	case !workspace.Ended(run.Status):
		report.Note = "The run goes on."
	case !c.may(workspace.SeeData):
		report.Note = withheld
	case run.Failure != nil:
		report.Error = run.Failure.Message.String()
	case len(run.Value) > valueShown:
		report.Note = fmt.Sprintf("The result takes %d bytes, which is too many to show.", len(run.Value))
	case run.Result == nil:
		report.Value = run.Value
	default:
		page, err := c.Workspace.ResultPage(ctx, c.caller, run.Item, run.ID, workspace.View{Window: workspace.Window{Limit: rowsShown}, Compact: true})
		if err != nil {
			return report, err
		}
		for _, column := range page.Columns {
			report.Columns = append(report.Columns, column.Name)
		}
		report.Rows = page.Rows
	}
	return report, nil
}
