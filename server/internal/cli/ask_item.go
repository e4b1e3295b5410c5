package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/agent"
	"headrace/server/internal/aistep"
	"headrace/server/internal/author"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

// fileKinds are those that `ask` writes into a folder. Each has a craft in author.Crafts.
func fileKinds() []string { return []string{"script", "workflow", "app"} }

// itemFlags say what `ask` writes in place of a pipeline, and what it may do meanwhile.
type itemFlags struct {
	kind, out, path    string
	force, test, share bool
}

func addItemFlags(command *cobra.Command) *itemFlags {
	f, flags := &itemFlags{}, command.Flags()
	flags.StringVar(&f.kind, "kind", "pipeline", "the `kind` to build: pipeline, or with --out "+strings.Join(fileKinds(), ", "))
	flags.StringVar(&f.out, "out", "", "the `folder` to write it in, laid out as by pull")
	flags.StringVar(&f.path, "path", "", "its `path` there, such as f/shop/remind; by default the model names it")
	flags.BoolVar(&f.force, "force", false, "edit the item at --path, or replace the one that has the name which the model chooses")
	flags.BoolVar(&f.test, "test", false, "let the model run what it writes, without asking")
	flags.BoolVar(&f.share, "share", false, "show the model its tests' results, logs and errors, which may hold your data")
	return f
}

func (f *itemFlags) check(command *cobra.Command) error {
	others, belong := []string{"data", "from", "agent", "verify"}, "is for pipelines"
	switch info, err := os.Stat(f.out); {
	case f.kind == "pipeline":
		others, belong = []string{"out", "path", "force", "test", "share"}, "needs --kind "+strings.Join(fileKinds(), " or ")
	case !slices.Contains(fileKinds(), f.kind):
		return usagef("--kind must be one of pipeline, %s, not %q", strings.Join(fileKinds(), ", "), f.kind)
	case f.out == "":
		return usagef("--kind %s needs --out, the folder to write it in", f.kind)
	case err == nil && !info.IsDir():
		return usagef("--out takes a folder, and %s is a file", f.out)
	case f.kind == "app": // it may run pipelines, whose columns come from --data
		others, belong = []string{"from", "agent", "verify", "test", "share"}, "is not for apps"
	}
	if at := slices.IndexFunc(others, command.Flags().Changed); at >= 0 {
		return usagef("--%s %s", others[at], belong)
	}
	return nil
}

func (a *app) askItem(ctx context.Context, model copilot.NamedModel, order copilot.Order, flags *itemFlags, observer agent.Observer) error {
	service := runner.New(a.runnerConfig())
	defer service.Close()
	scratch, err := os.MkdirTemp("", "headrace-ask-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	kind := workspace.Kind(flags.kind)
	folder := &author.Folder{Dir: flags.out, Data: order.Folder, Runner: service, Editing: author.Ref{Kind: kind, Path: flags.path}, Overwrite: flags.force, Scratch: scratch, Log: a.stderr}
	folder.Agents = aistep.Runner{Model: func(context.Context, workspace.Caller, string) (llm.Model, error) { return model.Model, nil }}
	craft := author.Crafts(folder.Host(), kind)[0]
	folder.MayRun = func(ctx context.Context, item author.Item, input json.RawMessage) bool {
		if !flags.test {
			fmt.Fprintln(a.stderr, printableLines(author.Listing(item)))
		}
		return flags.test || a.confirm(ctx, "Run this with "+printable(string(input))+"?")
	}
	folder.MayShare = func(ctx context.Context, trial agent.Trial) bool {
		fmt.Fprintln(a.stderr, describeTrial(trial))
		return flags.share || trial.Failed() && !flags.test && a.confirm(ctx, "Show the model this error and the log?")
	}
	if flags.path != "" {
		present, err := folder.Read(ctx, folder.Editing)
		if err != nil {
			return usageError{err}
		}
		if folder.Overwrite = flags.force || present.Files != nil && a.confirm(ctx, "Edit the "+printable(present.String())+"?"); present.Files != nil && !folder.Overwrite {
			return fmt.Errorf("%s already has the %s; pass --force to have the model edit it", flags.out, present.Ref)
		}
	}

	fmt.Fprintf(a.stderr, "Asking %s for a %s\n", printable(model.Name), kind)
	commission := author.Commission{
		Desk: folder, Craft: craft, Request: order.Request, Path: flags.path, Tests: flags.test || a.canAsk(), Setting: author.FolderSetting,
	}
	if kind == workspace.AppKind { // which only a server runs
		commission.Setting, commission.Toolbox = "", []agent.Findable{copilot.PackageSearch(ctx)}
	}
	done, err := author.Compose(ctx, model.Model, commission, observer)
	if done.Files == nil || ctx.Err() != nil {
		return a.printUnwritten(done, cmp.Or(ctx.Err(), err))
	}
	if err := folder.Save(done.Item); err != nil {
		fmt.Fprintln(a.stderr, printableLines(author.Listing(done.Item)))
		return fmt.Errorf("nothing was written: %w", err)
	}
	if err == nil && done.Trial != nil && done.Trial.Failed() {
		err = errors.New("its last test failed")
	}
	return a.printWritten(folder, done, err)
}

func describeTrial(trial agent.Trial) string {
	if trial.Failed() {
		return printableLines(fmt.Sprintf("The test failed: %s: %s", trial.Class, trial.Message))
	}
	return printable(fmt.Sprintf("The test %s: %.500s", trial.Status, trial.Result))
}

func (a *app) printUnwritten(done author.Composition, err error) error {
	answer := copilot.Result{Proposals: done.Proposals, Refused: done.Refused}
	answer.State, answer.Usage, answer.Message = copilot.Failed, done.Usage, "The model wrote nothing. "+done.Said
	if err != nil {
		answer.Message = err.Error()
	} else if done.Declined != "" {
		answer.State, answer.Message = copilot.Declined, "The model declined: "+done.Declined
	}
	a.printUnbuilt(answer)
	return errReported
}

// printWritten also tells of an item that passed the checker but was left unfinished, for which the command fails.
func (a *app) printWritten(folder *author.Folder, done author.Composition, unfinished error) (err error) {
	if a.json {
		result := fields{
			"kind": done.Kind, "path": done.Path, "file": folder.Entry(done.Item), "files": folder.Names(done.Item), "code": author.Listing(done.Item),
			"summary": done.Said, "usage": done.Usage, "replies": replies(copilot.Result{Proposals: done.Proposals, Refused: done.Refused}),
		}
		if done.Trial != nil {
			result["test"] = fields{"status": done.Trial.Status, "result": done.Trial.Result, "message": done.Trial.Message}
		}
		if unfinished != nil {
			result["error"] = fields{"class": copilot.Failed, "message": unfinished.Error()}
		}
		err = a.printJSON(result)
	} else {
		fmt.Fprintln(a.stdout, printableLines(strings.TrimRight(author.Listing(done.Item), "\n")))
		fmt.Fprintln(a.stderr, printableLines(strings.TrimSpace(done.Said+" ("+describeUsage(done.Usage)+")")))
		for _, name := range folder.Names(done.Item) {
			fmt.Fprintln(a.stderr, "wrote", printable(name))
		}
		if done.Kind == workspace.AppKind {
			fmt.Fprintln(a.stderr, "It has not been run. Read it, then: headrace push", printable(folder.Dir))
		} else if done.Trial == nil {
			fmt.Fprintln(a.stderr, "It has not been run. Read it, then: headrace run", printable(folder.Entry(done.Item)))
		}
	}
	if unfinished != nil {
		fmt.Fprintln(a.stderr, "headrace: the files are written, but", printableLines(unfinished.Error()))
		return errReported
	}
	return err
}
