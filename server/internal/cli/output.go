package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"headrace/server/internal/runner"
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

func marshal(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}

// printJSON writes value as one line on standard output.
func (a *app) printJSON(value any) error {
	_, err := a.stdout.Write(append(marshal(value), '\n'))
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
	fmt.Fprintf(o.out, "%s%s:", opening, marshal(name))
}

func (o *jsonObject) add(members fields) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		o.key(name)
		_, _ = o.out.Write(marshal(members[name])) // a bufio.Writer keeps its error for close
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

// printable escapes what would move the cursor, restyle the terminal or reorder the line.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// printableLines is printable for text whose line breaks are meant.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// terminalWidth returns the width of w, or 0 if it is not a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}
