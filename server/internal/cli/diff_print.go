package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"headrace/shared/change"
	"headrace/shared/graph"
	"headrace/shared/types"
)

var signs = map[change.Kind]string{change.Added: "+", change.Removed: "-", change.Kept: " "}

func sayTo(w io.Writer) func(format string, args ...any) {
	return func(format string, args ...any) {
		fmt.Fprintln(w, printable(strings.ReplaceAll(strings.TrimRight(fmt.Sprintf(format, args...), " "), "\t", "    ")))
	}
}

func printDiff(w io.Writer, diff change.Diff) {
	say := sayTo(w)
	say("%s", diff.Summary)
	if len(diff.Steps)+len(diff.Bindings) > 0 {
		say("")
	}
	for _, nodes := range [][]change.NodeDiff{diff.Bindings, diff.Steps} {
		for _, node := range nodes {
			say("%-8s %s", node.Kind, nodeTitle(cmp.Or(node.After, node.Before)))
			for _, detail := range nodeDetails(node) {
				say("%8s   %s", "", detail)
			}
		}
	}
	printLines(w, "", diff.Lines)
}

func printLines(w io.Writer, file string, lines []change.Line) {
	say := sayTo(w)
	for i, line := range lines {
		if i == 0 || line.Kind == change.Kept && lines[i-1].Kind == change.Kept && line.Before != lines[i-1].Before+1 {
			say("")
			say("@@ %sline %d", file, cmp.Or(line.After, line.Before))
		}
		say("%s %s", signs[line.Kind], line.Text)
	}
}

func nodeTitle(node *graph.Node) string {
	switch {
	case node.Op == graph.BindingOp:
		return node.Name + " = " + node.Gist
	case node.Name == "":
		return node.Op + "(" + node.Gist + ")"
	default:
		return node.Name + " = " + node.Op + "(" + node.Gist + ")"
	}
}

func nodeDetails(node change.NodeDiff) []string {
	var details []string
	if node.Renamed && node.Before.Name != "" {
		details = append(details, "was named "+node.Before.Name)
	}
	if node.Kind == change.Changed && node.Before.Op != node.After.Op {
		details = append(details, "was a "+node.Before.Op+" step")
	}
	if node.Kind == change.Changed && node.Rewired {
		details = append(details, "has another input")
	}
	for _, setting := range node.Settings {
		if strings.Contains(setting.Before+setting.After, "\n") && node.After.Language != "" {
			details = append(details, setting.Param+": see the lines below")
			continue
		}
		details = append(details, setting.Param+": "+cmp.Or(setting.Before, "(not set)")+" -> "+cmp.Or(setting.After, "(not set)"))
	}
	for i, columns := range [][]types.Column{node.Columns.Gained, node.Columns.Lost} {
		names := make([]string, len(columns))
		for j, column := range columns {
			names[j] = column.Name + " (" + column.Type.Name() + ")"
		}
		if len(names) > 0 {
			details = append(details, [...]string{"gains ", "loses "}[i]+strings.Join(names, ", "))
		}
	}
	return details
}
