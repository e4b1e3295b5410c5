package localflow

import (
	"context"
	"encoding/json"
	"path/filepath"

	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/script"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// InputsNear finds what the items in the folders around an app's take. One that is not there may
// be on the server, so its inputs are just unknown.
func InputsNear(dir string, scripts *script.Runtime) func(ctx context.Context, kind, path string) (json.RawMessage, error) {
	dir, _ = filepath.Abs(dir) // without a working folder nothing is found
	near := &Workflow{dir: filepath.Dir(dir)}
	return func(ctx context.Context, kind, path string) (json.RawMessage, error) {
		switch kind {
		case apps.Script:
			if source, err := near.Script(ctx, path, ""); err == nil {
				return jobs.ScriptSchema(ctx, scripts, source, script.Main)
			}
		case apps.Workflow:
			if files, err := near.Workflow(ctx, path); err == nil {
				flow, _ := openflow.Parse(files)
				return flow.Schema, nil
			}
		case apps.Pipeline:
			if code, err := near.pipeline(path); err == nil {
				return jobs.PipelineSchema(change.Files{change.CodeFile: code}), nil
			}
		}
		return nil, nil
	}
}
