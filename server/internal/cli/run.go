package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/dustin/go-humanize/english"

	"headrace/server/internal/flowfile"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/shared/lang"
	"headrace/shared/types"
)

const defaultRows = 40

// printedRun is a pipeline to run and print.
type printedRun struct {
	name    string // of its text, in messages
	request runner.Request
	profile bool
	rows    int64  // how many to show as text; 0 for the default
	extra   fields // more members for the JSON object
}

func runCommand(a *app) *cobra.Command {
	var run printedRun
	var flow workflowRun
	var inputs string
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a pipeline, a script or a workflow, and print its result",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if run.rows < 1 {
				return usagef("--rows must be at least 1")
			}
			if run.name, flow.inputs = args[0], inputs; isWorkflow(run.name) {
				return a.runWorkflow(command.Context(), run.name, flow)
			}
			service := runner.New(a.runnerConfig())
			defer service.Close()
			var notes []flowfile.ImportNote
			if run.request, notes, err = a.readPipeline(command.Context(), service, args[0], inputs); err != nil {
				return err
			}
			if script.IsFile(run.name, run.request.Text) {
				return a.runScript(command.Context(), service, run.name, run.request.Text, inputs)
			}
			if err := a.runAndPrint(command.Context(), service, run); err != nil {
				return err
			}
			if unsaved := flowfile.Unsaved(notes); unsaved != nil {
				fmt.Fprintf(a.stderr, "%s: %s\n", printable(run.name), unsaved)
				return errReported
			}
			return nil
		},
	}
	inputFlag(command, &inputs)
	a.engineFlag(command)
	command.Flags().BoolVar(&run.profile, "profile", false, "run the steps one at a time, and report the rows and time of each")
	command.Flags().Int64Var(&run.rows, "rows", defaultRows, "how many rows to show as text; JSON has them all")
	command.Flags().StringVar(&flow.event, "event", "", "an event for a workflow's preprocessor, as a `JSON` object")
	command.Flags().StringVar(&flow.approve, "approve", "", "approve all of a workflow's approvals, with this `JSON` as the answer")
	command.Flags().Lookup("approve").NoOptDefVal = "{}"
	return command
}

// runAndPrint runs a pipeline and prints its result, or why there is none.
func (a *app) runAndPrint(ctx context.Context, service *runner.Runner, run printedRun) error {
	progress := startProgress(a.stderr)
	options := runner.RunOptions{Profile: run.profile, Progress: progress.update, Log: a.stderr}
	object := &jsonObject{out: bufio.NewWriterSize(a.stdout, 64<<10)}
	switch {
	case a.json:
		options.Stream = func(columns []types.Column, rows iter.Seq2[json.RawMessage, error]) error {
			progress.stop()
			return object.addTable(columns, a.mcp.first(rows))
		}
	case run.rows == 0:
		options.Head = defaultRows
	default:
		options.Head = run.rows
	}
	outcome := service.Run(ctx, run.request, options)
	progress.stop()

	if a.json {
		object.add(run.extra)
		object.add(outcomeFields(run, outcome))
		if err := object.close(); err != nil {
			return errReported // there is nowhere left to report it
		}
	} else {
		a.printOutcome(run, outcome)
	}
	if outcome.Record.Failure != nil {
		return errReported
	}
	return nil
}

func outcomeFields(run printedRun, outcome *runner.Outcome) fields {
	members := fields{}
	if program := outcome.Program; program != nil && len(program.Diagnostics) > 0 {
		members["diagnostics"] = lang.Diagnostics(run.request.Text, program.Diagnostics)
	}
	if outcome.Program != nil && len(detections(outcome.Checked)) > 0 {
		members["detected"] = detections(outcome.Checked)
	}
	if len(outcome.Record.Written) > 0 {
		members["written"] = outcome.Record.Written
	}
	if run.profile {
		members["profile"] = fields{"seconds": outcome.Record.Seconds, "stages": outcome.Record.Stages, "steps": outcome.Record.Steps}
	}
	if failure := outcome.Record.Failure; failure != nil {
		members["error"] = jsonError{Class: failure.Class, Message: failure.Message.String(), Hint: failure.Hint.String(), Step: failure.Step}
	}
	return members
}

func (a *app) printOutcome(run printedRun, outcome *runner.Outcome) {
	record := outcome.Record
	if record.Status == runner.Cancelled {
		fmt.Fprintln(a.stderr, "stopped")
	} else if outcome.Program != nil {
		printFindings(a.stderr, run.name, run.request.Text, outcome.Checked)
	}
	if outcome.Page != nil {
		printTable(a.stdout, outcome.Page)
	}
	for _, written := range record.Written {
		fmt.Fprintf(a.stdout, "wrote %s to %s\n", english.Plural(int(written.Rows), "row", ""), printable(written.Path))
	}
	if len(record.Steps) > 0 {
		printProfile(a.stderr, record.Steps)
	}
	if record.Status == runner.Failed && record.Failure.Class != runner.ClassCheck {
		printFailure(a.stderr, run.name, run.request.Text, record.Failure)
	}
}
