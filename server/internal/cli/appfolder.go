package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"headrace/server/internal/apps"
	"headrace/server/internal/localflow"
	"headrace/server/internal/runner"
	"headrace/shared/diag"
)

func (a *app) checkApp(ctx context.Context, dir string) error {
	files, err := apps.ReadFolder(dir)
	if err != nil {
		return fmt.Errorf("cannot read the app in %s: %w", dir, err)
	}
	service := runner.New(a.runnerConfig())
	defer service.Close()
	checked := apps.Check(ctx, files, apps.Options{Scripts: service.Scripts(), Library: localflow.InputsNear(dir, service.Scripts())})
	failed := apps.Errors(checked.Diagnostics) != nil
	if a.json {
		err = a.printJSON(checked)
	} else {
		for _, found := range checked.Diagnostics {
			printDiagnostics(a.stderr, filepath.Join(dir, found.File), files[found.File], []diag.Diagnostic{found.Found})
		}
		if !failed {
			fmt.Fprintf(a.stdout, "Bundled to %.1f KB, besides React and the kit.\n", float64(len(checked.Bundle.Script)+len(checked.Bundle.Style))/1024)
		}
	}
	if err == nil && failed {
		return errReported
	}
	return err
}
