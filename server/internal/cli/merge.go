package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"headrace/shared/change"
	"headrace/shared/flowedit"
)

func mergeCommand(a *app) *cobra.Command {
	var write bool
	command := &cobra.Command{
		Use:   "merge BASE OURS THEIRS",
		Short: "Merge two edits of a pipeline or a workflow, setting by setting",
		Args:  exactly(3),
		RunE: func(_ *cobra.Command, args []string) error {
			if write && args[1] == "-" {
				return usagef("--write needs OURS to be a file")
			}
			texts, err := readVersions(args)
			if err != nil {
				return err
			}
			merge := change.MergeText
			if areWorkflows(args, texts) {
				merge = flowedit.MergeText
			}
			merged, conflicts := merge(texts[0], texts[1], texts[2])
			if write {
				if err := os.WriteFile(args[1], []byte(merged), 0o600); err != nil {
					return fmt.Errorf("cannot save the merge: %w", err)
				}
			}
			if err := a.printMerge(merged, conflicts, write); err != nil || conflicts == nil {
				return err
			}
			return errReported
		},
	}
	command.Flags().BoolVarP(&write, "write", "w", false, "put the result in OURS instead of printing it, as a git merge driver must")
	return command
}

func (a *app) printMerge(merged string, conflicts []change.Conflict, written bool) error {
	if a.json {
		return a.printJSON(fields{"code": merged, "conflicts": append([]change.Conflict{}, conflicts...)})
	}
	for _, conflict := range conflicts {
		fmt.Fprintln(a.stderr, "conflict:", printable(conflict.Message))
	}
	if written {
		return nil
	}
	_, err := io.WriteString(a.stdout, merged)
	return err
}
