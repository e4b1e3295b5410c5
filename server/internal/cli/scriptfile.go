package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/localflow"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
	"headrace/shared/lang"
)

// runScript runs a script's file, with its log on standard error.
func (a *app) runScript(ctx context.Context, service *runner.Runner, name, code, inputs string) error {
	signature, err := service.Scripts().Signature(ctx, script.JobOfFile(name, code).Language, code, script.Main)
	if err == nil && !diag.HasErrors(signature.Diagnostics) { // the run tells of a broken script
		if err := checkInputs(signature.Schema, inputs); err != nil {
			return err
		}
	}
	result, err := localflow.RunScript(ctx, service.Scripts(), name, code, inputs, a.stderr, localflow.Surroundings{})
	if failure, ok := errors.AsType[*script.Error](err); ok {
		return a.printScriptError(name, failure)
	} else if err != nil {
		return err
	}
	return a.printValue(result)
}

// checkInputs refuses what a server would.
func checkInputs(schema json.RawMessage, given string) error {
	var inputs workspace.Inputs
	return cmp.Or(json.Unmarshal([]byte(cmp.Or(given, "{}")), &inputs), jobs.CheckInputs(schema, inputs, nil))
}

// printValue prints the result of a script or a workflow.
func (a *app) printValue(result json.RawMessage) (err error) {
	var out bytes.Buffer
	if a.json {
		err = json.Compact(&out, result)
	} else {
		err = json.Indent(&out, result, "", "  ")
	}
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, out.String())
	}
	return err
}

func (a *app) printScriptError(name string, failure *script.Error) error {
	if a.json {
		return errors.Join(a.printJSON(fields{"error": failure}), errReported)
	}
	if failure.Line > 0 {
		name = fmt.Sprintf("%s:%d", name, failure.Line)
	}
	fmt.Fprintf(a.stderr, "%s: error: %s\n", printable(name), printableLines(failure.Error()))
	if failure.Stack != "" {
		fmt.Fprintln(a.stderr, printableLines(strings.TrimRight(failure.Stack, "\n")))
	}
	return errReported
}

func (a *app) checkScript(ctx context.Context, service *runner.Runner, name, code string) error {
	signature, err := service.Scripts().Signature(ctx, script.JobOfFile(name, code).Language, code, script.Main)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(fields{"schema": signature.Schema, "diagnostics": lang.Diagnostics(code, signature.Diagnostics)})
	} else {
		printDiagnostics(a.stderr, name, code, signature.Diagnostics)
		for _, line := range signature.Summary {
			fmt.Fprintln(a.stdout, printable(line))
		}
	}
	if err == nil && diag.HasErrors(signature.Diagnostics) {
		return errReported
	}
	return err
}
