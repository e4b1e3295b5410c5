package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"headrace/server/internal/runner"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

const (
	mostDiagnostics = 50
	// excerptContext is how many characters of a long line are shown on each side of a fault.
	excerptContext = 80
)

// printDiagnostics shows each finding about text, which is called name, under its line.
func printDiagnostics(w io.Writer, name, text string, found []diag.Diagnostic) {
	for _, d := range found[:min(len(found), mostDiagnostics)] {
		line, column := diag.Position(text, d.Span.Start)
		fmt.Fprintf(w, "%s:%d:%d: %s: %s [%s]\n", printable(name), line, column, d.Severity, printable(d.Message.String()), d.Code)
		printExcerpt(w, text, d.Span)
		printHint(w, d.Hint)
		for _, fix := range d.Fixes {
			if d.Hint.String() == "" || len(d.Fixes) > 1 {
				fmt.Fprintln(w, "  fix:", printable(fix.Title.String()))
			}
		}
	}
	if more := len(found) - mostDiagnostics; more > 0 {
		fmt.Fprintf(w, "%s and %d more\n", ellipsis, more)
	}
}

// printFailure shows why a run of text ended, at the step to blame if there is one.
func printFailure(w io.Writer, name, text string, failure *runner.Failure) {
	if failure.Step == nil {
		fmt.Fprintf(w, "%s: error: %s [%s]\n", printable(name), printable(failure.Message.String()), failure.Class)
		printHint(w, failure.Hint)
		return
	}
	printDiagnostics(w, name, text, []diag.Diagnostic{{
		Code: failure.Class, Severity: diag.Error, Span: failure.Step.Span, Hint: failure.Hint,
		Message: diag.Textf("%s failed: %s", failure.Step.Op, failure.Message),
	}})
}

func printHint(w io.Writer, hint diag.Text) {
	if text := hint.String(); text != "" {
		fmt.Fprintln(w, "  hint:", printable(text))
	}
}

// printExcerpt shows the first line of span, with carets under it.
func printExcerpt(w io.Writer, text string, span diag.Span) {
	start := min(span.Start, len(text))
	lineStart := strings.LastIndexByte(text[:start], '\n') + 1
	rest, _, _ := strings.Cut(text[start:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	length := min(max(span.End-start, 0), len(rest))

	before := []rune(printableLines(strings.TrimPrefix(text[lineStart:start], "\ufeff")))
	if len(before) > excerptContext {
		before = append([]rune(ellipsis), before[len(before)-excerptContext:]...)
	}
	marked := clip(printableLines(rest[:length]), 2*excerptContext)
	after := clip(printableLines(rest[length:]), excerptContext)

	line, _ := diag.Position(text, start)
	number := strconv.Itoa(line)
	fmt.Fprintf(w, "  %s | %s%s%s\n", number, string(before), marked, after)
	fmt.Fprintf(w, "  %s | %s%s\n", strings.Repeat(" ", len(number)),
		strings.Repeat(" ", uniseg.StringWidth(string(before))), strings.Repeat("^", max(uniseg.StringWidth(marked), 1)))
}

// detection is what a reader worked out from its file, as arguments that could be written in the step.
type detection struct {
	Path      string   `json:"path"`
	Arguments []string `json:"arguments"`
}

func detections(checked runner.Checked) []detection {
	found := []detection{}
	seen := map[string]bool{}
	for _, need := range checked.Program.Used {
		arguments := checked.Facts[need.Key].Layout.Arguments()
		if need.Source == nil || len(arguments) == 0 || seen[need.Key] {
			continue
		}
		seen[need.Key] = true
		found = append(found, detection{Path: need.Source.Path, Arguments: spell(arguments)})
	}
	return found
}

func spell(arguments []plan.Remedy) []string {
	code := make([]string, len(arguments))
	for i, argument := range arguments {
		code[i] = argument.String()
	}
	return code
}

// printFindings shows what checking text found: how its files were read, then its diagnostics.
func printFindings(w io.Writer, name, text string, checked runner.Checked) {
	for _, found := range detections(checked) {
		fmt.Fprintln(w, printable(found.Path+": read with "+strings.Join(found.Arguments, ", ")))
	}
	printDiagnostics(w, name, text, checked.Program.Diagnostics)
}
