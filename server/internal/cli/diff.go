package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/flowedit"
	"headrace/shared/graph"
	"headrace/shared/lang"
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
				for _, file := range change.CompareFiles(flowedit.InlineFiles(versions[0]), flowedit.InlineFiles(versions[1])) {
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
