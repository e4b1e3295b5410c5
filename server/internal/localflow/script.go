package localflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"

	"headrace/server/internal/connect"
	"headrace/server/internal/script"
)

// RunScript runs code as the file of that name, with the resources and variables around it. Its log and its error are masked.
func RunScript(ctx context.Context, runtime *script.Runtime, name, code, inputs string, log io.Writer, around Surroundings) (result json.RawMessage, err error) {
	job := script.JobOfFile(name, code)
	root, _ := script.Locate(name)
	client := serveClient(around, filepath.Dir(name), root)
	defer client.close()
	client.introduce(job.Env, job.Path, "")
	resolver := client.Resolver
	masked := resolver.Masking(log)
	defer masked.Close()
	job.Log = masked
	job.Resource = func(path string) (json.RawMessage, error) {
		_, value, err := resolver.Resource(path)
		return value, err
	}
	if job.Args, err = resolver.Resolve(json.RawMessage(cmp.Or(inputs, "{}"))); err != nil {
		return nil, err
	}
	result, err = runtime.RunAlone(ctx, job, script.SessionOptions{Files: connect.Folder{Dir: "."}})
	if failure, ok := errors.AsType[*script.Error](err); ok {
		failure.Message, failure.Stack = resolver.Mask(failure.Message), resolver.Mask(failure.Stack)
	}
	return result, err
}
