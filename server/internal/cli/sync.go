package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/remote"
	"headrace/server/internal/workspace"
)

// syncWords is what differs between the help and the output of push and pull.
type syncWords struct {
	name, short, deletes, forces, skipped, advice string
}

func pushCommand(a *app) *cobra.Command {
	var options workspace.DeployOptions
	command := a.syncCommand(syncWords{
		name: "push", short: "Deploy the items in a folder, all of them or none",
		deletes: "also move to the trash what was deleted from the folder", forces: "overwrite what was deployed since the last push or pull",
		skipped: "newer on the server", advice: "commit your files, take the server's with `pull --force` and merge the two; or overwrite them with --force",
	}, func(command *cobra.Command, sync remote.Sync) ([]remote.Step, error) {
		return sync.Push(command.Context(), options)
	})
	command.Flags().StringVarP(&options.Message, "message", "m", "", "a `note` for the items' history")
	command.Flags().BoolVar(&options.AllowProblems, "allow-problems", false, "deploy items that have errors too")
	return command
}

func pullCommand(a *app) *cobra.Command {
	return a.syncCommand(syncWords{
		name: "pull", short: "Write a workspace's deployed items into a folder, as plain files",
		deletes: "also remove the files of items that were deleted on the server", forces: "overwrite what was edited since the last push or pull",
		skipped: "newer in the folder", advice: "commit your files, take the server's with --force and merge the two",
	}, func(command *cobra.Command, sync remote.Sync) ([]remote.Step, error) {
		return sync.Pull(command.Context())
	})
}

func (a *app) syncCommand(words syncWords, run func(*cobra.Command, remote.Sync) ([]remote.Step, error)) *cobra.Command {
	var server serverFlags
	var sync remote.Sync
	var workspaceID string
	command := &cobra.Command{
		Use:   words.name + " [FOLDER]",
		Short: words.short,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if sync.Client, err = server.client(); err != nil {
				return err
			}
			sync.Client.Workspace, sync.Dir = workspaceID, append(args, ".")[0]
			// A server that is found by its data folder may have another port each time.
			sync.Server = cmp.Or(strings.TrimRight(server.address(), "/"), filepath.ToSlash(filepath.Clean(server.dir)))
			steps, err := run(command, sync)
			if refusal, ok := errors.AsType[*remote.Error](err); ok && refusal.Code == string(workspace.HasProblems) {
				return fmt.Errorf("%w\nMend them, or deploy them as they are with --allow-problems", err)
			}
			if errors.Is(err, remote.ErrConflict) {
				err = fmt.Errorf("%w; %s", err, words.advice)
			} else if err != nil {
				return err
			}
			return a.printSteps(words, sync.DryRun, steps, err)
		},
	}
	server.addTo(command)
	flags := command.Flags()
	flags.StringVar(&workspaceID, "workspace", os.Getenv("HEADRACE_WORKSPACE"), "the `id` of a workspace or a fork (HEADRACE_WORKSPACE; by default the token's)")
	flags.BoolVar(&sync.DryRun, "dry-run", false, "say what would be done, and change nothing")
	flags.BoolVar(&sync.Delete, "delete", false, words.deletes)
	flags.BoolVar(&sync.Force, "force", false, words.forces)
	return command
}

func (a *app) printSteps(words syncWords, dryRun bool, steps []remote.Step, conflict error) error {
	if a.json {
		result := fields{"items": steps, "dry_run": dryRun}
		if conflict == nil {
			return a.printJSON(result)
		}
		result["error"] = jsonError{Class: string(remote.Conflict), Message: conflict.Error()}
		return cmp.Or(a.printJSON(result), errReported)
	}
	reasons := map[remote.Action]string{remote.Skip: " (" + words.skipped + ")", remote.Keep: " (needs --delete)"}
	sent := 0
	for _, step := range steps {
		reason := reasons[step.Action]
		if step.Note != "" {
			reason += " (" + step.Note + ")"
		}
		fmt.Fprintf(a.stdout, "%-8s  %-8s  %s%s\n", step.Action, printable(string(step.Kind)), printable(step.Path), reason)
		for _, problem := range step.Problems {
			fmt.Fprintf(a.stderr, "  with the error: %s\n", printable(problem))
		}
		if step.Sends() {
			sent++
		}
	}
	switch {
	case conflict != nil:
	case sent == 0:
		fmt.Fprintf(a.stderr, "Nothing to %s. Drafts are left out until they are deployed.\n", words.name)
	case dryRun:
		fmt.Fprintf(a.stderr, "A dry run: nothing was changed.\n")
	}
	return conflict
}
