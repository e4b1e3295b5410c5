package cli

import (
	"github.com/spf13/cobra"

	"headrace/server/internal/apps"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/types"
)

func checkCommand(a *app) *cobra.Command {
	var simple bool
	var inputs string
	command := &cobra.Command{
		Use:   "check FILE|DIR",
		Short: "Find the mistakes in a file or an app's folder, and a pipeline's columns or a script's parameters, without running it",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			if isWorkflow(args[0]) {
				return a.checkWorkflow(command.Context(), args[0])
			}
			if apps.IsFolder(args[0]) {
				return a.checkApp(command.Context(), args[0])
			}
			service := runner.New(a.runnerConfig())
			defer service.Close()
			request, _, err := a.readPipeline(command.Context(), service, args[0], inputs)
			if err != nil {
				return err
			}
			request.Simple, request.Exact = simple, true
			if script.IsFile(args[0], request.Text) && !simple {
				return a.checkScript(command.Context(), service, args[0], request.Text)
			}
			progress := startProgress(a.stderr)
			progress.update(runner.Progress{Stage: "check", Fraction: -1})
			checked, err := service.Check(command.Context(), request)
			progress.stop()
			if err != nil {
				return err
			}
			return a.printChecked(args[0], request.Text, *checked)
		},
	}
	command.Flags().BoolVar(&simple, "simple", false, "also refuse what a model may not write in Simple build")
	inputFlag(command, &inputs)
	a.engineFlag(command)
	return command
}

func (a *app) printChecked(name, text string, checked runner.Checked) error {
	program := checked.Program
	var columns []types.Column
	if program.Result != nil {
		columns = program.Result.Schema.Columns
	}
	failed := diag.HasErrors(program.Diagnostics)
	if a.json {
		err := a.printJSON(fields{
			"columns": jsonColumns(columns), "diagnostics": lang.Diagnostics(text, program.Diagnostics), "detected": detections(checked),
		})
		if err != nil {
			return err
		}
	} else {
		printFindings(a.stderr, name, text, checked)
		if !failed && len(columns) > 0 {
			printColumns(a.stdout, columns)
		}
	}
	if failed {
		return errReported
	}
	return nil
}
