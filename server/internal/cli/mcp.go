package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/mcpwire"
)

const (
	mcpRows       = 100
	mcpMostOutput = 200_000
)

// mcpCall is how a command differs when a model has called it: its pipelines cannot leave the working
// folder, and its result is cut short.
type mcpCall struct {
	// code is the program that "-" names.
	code     string
	leftRows int64
}

type mcpProgram struct {
	File  string          `json:"file,omitempty" jsonschema:"A pipeline, a script or a flow.yaml, in the working folder"`
	Code  string          `json:"code,omitempty" jsonschema:"A pipeline's FlowFrame code (Polars' API, as ff), in place of a file"`
	Input json.RawMessage `json:"input,omitempty" jsonschema:"Values for its parameters"`
}

func mcpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve check and run to an MCP client, over standard input and output",
		Long: "Serve the tools check and run for the working folder, with no server.\n" +
			"The client's model gets what the commands print: that includes a result's first rows.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			offer := mcpwire.Offer{Instructions: "Checks and runs the Headrace pipelines, scripts and workflows of one folder.", Tools: []mcpwire.Tool{
				mcpwire.NewTool("check", "Finds a program's mistakes, and a pipeline's columns, without running it.", true, a.asTool("check")),
				mcpwire.NewTool("run", fmt.Sprintf("Runs a program, which may write files, and returns its result or first %d rows.", mcpRows), false, a.asTool("run")),
			}}
			return offer.ServeStream(command.Context(), os.Stdin, os.Stdout)
		},
	}
}

// asTool runs one of our own commands, so that a client gets exactly what `--format json` prints.
func (a *app) asTool(name string) func(context.Context, mcpProgram) (string, error) {
	return func(ctx context.Context, program mcpProgram) (string, error) {
		file, err := program.path()
		if err != nil {
			return "", err
		}
		var stdout strings.Builder
		called := &app{stdout: &stdout, stderr: io.Discard, memoryLimit: a.memoryLimit, mcp: &mcpCall{code: program.Code}}
		root := called.rootCommand()
		root.SetArgs([]string{name, "--format", "json", "--input", string(program.Input), "--", file})
		err = root.ExecuteContext(ctx)
		text := stdout.String()
		if len(text) > mcpMostOutput {
			text = strings.ToValidUTF8(text[:mcpMostOutput], "") + "\n(the rest is left out)"
		} else if called.mcp.leftRows > 0 {
			text += fmt.Sprintf("(%d more rows are left out)", called.mcp.leftRows)
		}
		if errors.Is(err, errReported) {
			err = errors.New(text)
		}
		return text, err
	}
}

func (p mcpProgram) path() (string, error) {
	if (p.File == "") == (p.Code == "") || p.File == "-" {
		return "", errors.New("give either file or code")
	}
	if p.Code != "" {
		return "-", nil
	}
	if here, err := os.Getwd(); err == nil {
		p.File = strings.TrimPrefix(p.File, here+string(os.PathSeparator))
	}
	folder, err := os.OpenRoot(".")
	if err != nil {
		return "", err
	}
	defer folder.Close()
	if _, err := folder.Stat(p.File); err != nil {
		return "", fmt.Errorf("%s is not a file in the working folder", p.File)
	}
	return p.File, nil
}

// first passes on the first rows, and counts the others. Without a call it passes on all.
func (c *mcpCall) first(rows iter.Seq2[json.RawMessage, error]) iter.Seq2[json.RawMessage, error] {
	if c == nil {
		return rows
	}
	return func(yield func(json.RawMessage, error) bool) {
		count := 0
		for row, err := range rows {
			if count++; count > mcpRows && err == nil {
				c.leftRows++
			} else if !yield(row, err) {
				return
			}
		}
	}
}
