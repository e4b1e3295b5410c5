package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/localflow"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/flowedit"
	"headrace/shared/graph"
	"headrace/shared/lang"
	"headrace/shared/openflow"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

func diffCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what differs between two versions of a pipeline or a workflow, step by step",
		Args:  exactly(2),
		RunE: func(_ *cobra.Command, args []string) error {
			texts, err := readVersions(args)
			if err != nil {
				return err
			}
			versions, err := withInlineFiles(args, texts)
			if err != nil {
				return err
			}
			diff := a.compare(args, texts, versions)
			if a.json {
				return a.printJSON(diff)
			}
			printDiff(a.stdout, diff)
			if versions != nil {
				for _, file := range change.CompareFiles(inlineFiles(versions[0]), inlineFiles(versions[1])) {
					printLines(a.stdout, file.Name+" ", file.Lines)
				}
			}
			return nil
		},
	}
}

func (a *app) compare(paths, texts []string, workflows []change.Files) change.Diff {
	warn := func(path string) {
		fmt.Fprintf(a.stderr, "%s: some code does not read, so steps may be missing; see 'headrace check'\n", printable(path))
	}
	if workflows != nil {
		for i, files := range workflows {
			if _, err := flowedit.Open(files); err != nil {
				warn(paths[i])
			}
		}
		return lang.DiffWorkflows(lang.WorkflowDiffRequest{Before: workflows[0], After: workflows[1]}).Diff
	}
	for i, text := range texts {
		if !graph.Parses(check.Check(text, check.Options{})) {
			warn(paths[i])
		}
	}
	return lang.Diff(lang.DiffRequest{Before: change.Files{change.CodeFile: texts[0]}, After: change.Files{change.CodeFile: texts[1]}}).Diff
}

// withInlineFiles gives each version of a workflow the files beside it that it names. It returns nil for pipelines.
func withInlineFiles(paths, texts []string) (versions []change.Files, err error) {
	if !areWorkflows(paths, texts) {
		return nil, nil
	}
	for i, path := range paths {
		files := change.Files{openflow.File: texts[i]}
		if path != "-" {
			if files, err = localflow.Beside(path, texts[i]); err != nil {
				return nil, cannotRead(path, err)
			}
		}
		versions = append(versions, files)
	}
	return versions, nil
}

func inlineFiles(workflow change.Files) change.Files {
	files := maps.Clone(workflow)
	delete(files, openflow.File)
	return files
}

// areWorkflows also looks at the texts, since the files that git hands to a merge driver have no extension.
func areWorkflows(paths, texts []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) }) ||
		slices.ContainsFunc(texts, flowedit.IsWorkflow)
}

// exactly accepts as many arguments as the command's usage line names.
func exactly(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != n {
			return usagef("%s takes %d arguments and was given %d: %s", command.Name(), n, len(args), command.UseLine())
		}
		return nil
	}
}

// readVersions reads programs that must be had whole, since the checker will not be there to refuse a part of one.
func readVersions(paths []string) ([]string, error) {
	texts, piped := make([]string, len(paths)), false
	for i, path := range paths {
		if path == "-" && piped {
			return nil, usagef("only one of the files can be standard input")
		}
		piped = piped || path == "-"
		var err error
		if texts[i], err = readProgram(path); err != nil {
			return nil, err
		}
		if len(texts[i]) > syntax.MaxSourceBytes {
			return nil, fmt.Errorf("%s is larger than the 1 MB that can be compared", path)
		}
	}
	return texts, nil
}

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
