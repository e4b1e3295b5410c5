package script

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"headrace/shared/syntax"
)

// FrameOutput is the file in which a Transform leaves its rows.
const FrameOutput = "output.parquet"

// Transform is a pipeline's code step: Python that turns Parquet files into another.
type Transform struct {
	Code string
	// Polars code finds its inputs in variables. Other code asks `flowfile` for them.
	Polars bool
	// Dir holds the Inputs, and gets FrameOutput.
	Dir    string
	Inputs []FrameInput
	// DryRun tells the code that its rows are only wanted for a look.
	DryRun bool
	Log    io.Writer
}

// FrameInput is a file of a Transform, and the name by which the code asks for it.
type FrameInput struct {
	Name string `json:"name"`
	File string `json:"file"`
}

// Transform runs a code step. The Line of its *Error is one of t.Code.
func (r *Runtime) Transform(ctx context.Context, t Transform) error {
	code := syntax.Dedent(t.Code)
	_, wanted, err := r.linkPython(ctx, Source{Language: Python, Code: code})
	if err != nil {
		return err
	}
	wanted = slices.DeleteFunc(wanted, func(each requirement) bool { return strings.HasPrefix(each.name+"-", "flowfile-") })
	args, _ := json.Marshal(map[string]any{"code": code, "polars": t.Polars, "inputs": t.Inputs, "output": FrameOutput, "dry_run": t.DryRun})
	session := r.Session(SessionOptions{})
	defer session.Close()
	answer, err := session.Run(ctx, Job{
		Language: Python, Args: args, Log: t.Log, SharedDir: t.Dir,
		Code: "#requirements:\n#polars>=1,<2\n" + requirementsFile(slices.DeleteFunc(wanted, isAnyPolars), "#") + "\n" + string(harness("frames.py")),
	})
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Line = 0 // of our own code
	} else if err == nil && string(answer) != "null" {
		return decodeError(answer)
	}
	return err
}

// isAnyPolars adds nothing to what every step has, and would only cost another installation.
func isAnyPolars(each requirement) bool { return each == requirement{name: "polars"} }
