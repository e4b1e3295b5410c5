package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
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
			workflows, err := withInlineFiles(args, texts)
			if err != nil {
				return err
			}
			merged, others, conflicts := mergeVersions(texts, workflows)
			if write {
				if err := saveMerge(args[1], merged, others); err != nil {
					return fmt.Errorf("cannot save the merge: %w", err)
				}
			}
			if err := a.printMerge(merged, others, conflicts, write); err != nil || conflicts == nil {
				return err
			}
			return errReported
		},
	}
	command.Flags().BoolVarP(&write, "write", "w", false, "put the result in OURS instead of printing it, as a git merge driver must")
	return command
}

// mergeVersions also returns those of a workflow's inline files that then differ from ours.
func mergeVersions(texts []string, workflows []change.Files) (merged string, others change.Files, conflicts []change.Conflict) {
	if workflows == nil {
		merged, conflicts = change.MergeText(texts[0], texts[1], texts[2])
		return merged, nil, conflicts
	}
	files, conflicts := flowedit.MergeMarking(workflows[0], workflows[1], workflows[2])
	others = flowedit.InlineFiles(files)
	maps.DeleteFunc(others, func(name, text string) bool {
		ours, found := workflows[1][name]
		return found && ours == text
	})
	return files[openflow.File], others, conflicts
}

func saveMerge(ours, merged string, others change.Files) error {
	beside, err := os.OpenRoot(filepath.Dir(ours))
	if err != nil {
		return err
	}
	defer beside.Close()
	for name, text := range others {
		if err := errors.Join(beside.MkdirAll(filepath.Dir(name), 0o777), beside.WriteFile(name, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return os.WriteFile(ours, []byte(merged), 0o600)
}

func (a *app) printMerge(merged string, others change.Files, conflicts []change.Conflict, written bool) error {
	if a.json {
		result := fields{"code": merged, "conflicts": append([]change.Conflict{}, conflicts...)}
		if len(others) > 0 {
			result["files"] = others
		}
		return a.printJSON(result)
	}
	for _, conflict := range conflicts {
		fmt.Fprintln(a.stderr, "conflict:", printable(conflict.Message))
	}
	if written {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		fmt.Fprintf(a.stderr, "%s changes too; --write saves it\n", printable(name))
	}
	_, err := io.WriteString(a.stdout, merged)
	return err
}
