package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"headrace/server/internal/flowfile"
	"headrace/server/internal/localflow"
	"headrace/server/internal/runner"
)

// isWorkflow tells a workflow from a flow of Flowfile's, which has the same extensions.
func isWorkflow(name string) bool {
	if !localflow.Is(name) {
		return false
	}
	data, _ := readStart(name, flowfile.MaxBytes+1) // whoever reads it next reports the error
	return !flowfile.Is(name, data)
}

// readPipeline is readRequest for a file that may also be a flow of Flowfile's, whose notes it prints.
func (a *app) readPipeline(ctx context.Context, service *runner.Runner, name, inputs string) (runner.Request, []flowfile.ImportNote, error) {
	request, err := a.readRequest(name, inputs)
	if err != nil || !flowfile.MayBe(name) {
		return request, nil, err
	}
	data, err := readStart(name, flowfile.MaxBytes+1)
	if err != nil {
		return request, nil, err
	} else if !flowfile.Is(name, data) {
		return request, nil, fmt.Errorf("%s is neither a pipeline nor a flow from Flowfile", name)
	}
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	imported, err := flowfile.Import(data, flowfile.Host{
		Check: service.Checker(ctx, request), Exists: exists, Beside: filepath.ToSlash(filepath.Dir(name)),
	})
	if err = cmp.Or(err, ctx.Err()); err != nil { // an import that was cut short has not seen the files
		return request, nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, note := range imported.Notes {
		fmt.Fprintf(a.stderr, "%s: %s\n", printable(name), printable(note.String()))
	}
	request.Text = imported.Code()
	return request, imported.Notes, nil
}
