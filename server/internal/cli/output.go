package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/runner"
	"headrace/shared/plainjson"
	"headrace/shared/types"
)

// fields are the members of the one JSON object that a command prints.
type fields map[string]any

// jsonColumn is a column as JSON output names it.
type jsonColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func jsonColumns(columns []types.Column) []jsonColumn {
	named := make([]jsonColumn, len(columns))
	for i, column := range columns {
		named[i] = jsonColumn{column.Name, column.Type.Name()}
	}
	return named
}

// jsonError is the "error" member of a command that failed.
type jsonError struct {
	Class   string          `json:"class,omitempty"`
	Message string          `json:"message"`
	Hint    string          `json:"hint,omitempty"`
	Step    *runner.StepRef `json:"step,omitempty"`
}

// printJSON writes value as one line on standard output.
func (a *app) printJSON(value any) error {
	_, err := a.stdout.Write(append(plainjson.Of(value), '\n'))
	return err
}

// jsonObject writes an object member by member, so that rows need not be held.
type jsonObject struct {
	out     *bufio.Writer
	started bool
}

func (o *jsonObject) key(name string) {
	opening := ","
	if !o.started {
		opening, o.started = "{", true
	}
	fmt.Fprintf(o.out, "%s%s:", opening, plainjson.Of(name))
}

func (o *jsonObject) add(members fields) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		o.key(name)
		_, _ = o.out.Write(plainjson.Of(members[name])) // a bufio.Writer keeps its error for close
	}
}

func (o *jsonObject) addTable(columns []types.Column, rows iter.Seq2[json.RawMessage, error]) error {
	o.add(fields{"columns": jsonColumns(columns)})
	o.key("rows")
	_ = o.out.WriteByte('[')
	defer o.out.WriteByte(']') //nolint:errcheck // kept for close
	separator := ""
	for row, err := range rows {
		if err != nil {
			return err
		}
		_, _ = o.out.WriteString(separator)
		if _, err := o.out.Write(row); err != nil {
			return err
		}
		separator = ","
	}
	return nil
}

func (o *jsonObject) close() error {
	_, _ = o.out.WriteString("}\n")
	return o.out.Flush()
}

func (a *app) printError(err error, isUsage bool, command *cobra.Command) {
	// Parsing may have stopped before it reached --format.
	if at := slices.Index(os.Args, "--format"); a.json || slices.Contains(os.Args, "--format=json") ||
		at >= 0 && at+1 < len(os.Args) && os.Args[at+1] == "json" {
		failure := jsonError{Message: err.Error()}
		if isUsage {
			failure.Class = "usage"
		}
		_ = a.printJSON(fields{"error": failure})
		return
	}
	fmt.Fprintln(a.stderr, "headrace:", printableLines(strings.TrimSpace(err.Error())))
	if isUsage {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", command.CommandPath())
	}
}
