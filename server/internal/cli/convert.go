package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/export"
	"headrace/server/internal/flowfile"
	"headrace/server/internal/runner"
	"headrace/shared/lang"
)

func convertCommand(a *app) *cobra.Command {
	var to, inputs string
	command := &cobra.Command{
		Use:   "convert FILE",
		Short: "Print a pipeline, or a flow from Flowfile, in another language",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			target, err := export.Find(to)
			if err != nil {
				return usageError{err}
			}
			service := runner.New(a.runnerConfig())
			defer service.Close()
			request, notes, err := a.readPipeline(command.Context(), service, args[0], inputs)
			if err != nil {
				return err
			}
			if target.Name == export.FlowFrame { // it is the text itself, which may be unfinished
				return a.printExport(args[0], request.Text, request.Text, notes, nil)
			}
			request.Exact = true
			checked, err := service.Check(command.Context(), request)
			if err != nil {
				return err
			}
			code, err := target.Export(export.Pipeline{Program: checked.Program, Facts: checked.Facts, Inputs: request.Inputs})
			return a.printExport(args[0], request.Text, code, notes, err)
		},
	}
	command.Flags().StringVar(&to, "to", export.FlowFrame, "the `language`: "+strings.Join(export.Names(), ", "))
	inputFlag(command, &inputs)
	a.engineFlag(command)
	return command
}

func (a *app) printExport(name, text, code string, notes []flowfile.ImportNote, err error) error {
	refusal, refused := errors.AsType[export.RefusalError](err)
	switch {
	case refused && a.json:
		return errors.Join(a.printJSON(fields{"diagnostics": lang.Diagnostics(text, refusal)}), errReported)
	case refused:
		printDiagnostics(a.stderr, name, text, refusal)
		return errReported
	case err != nil:
		return err
	case a.json:
		return a.printJSON(fields{"code": code, "notes": append([]flowfile.ImportNote{}, notes...)})
	}
	_, err = fmt.Fprint(a.stdout, code)
	return err
}
