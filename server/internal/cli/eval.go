package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/eval"
	"headrace/server/internal/httpapi"
	"headrace/server/internal/sandbox"
	"headrace/server/internal/workspace"
	"headrace/web"
)

func evalCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "eval",
		Short: "Score a model by running what it writes for bundled tasks",
		Long: "Score a model by running the pipelines, scripts, workflows and apps that it writes for bundled tasks.\n" +
			"None of your data is used. Its code runs in the sandbox; where there is none, only if --kind names scripts, workflows or apps.\nApps are judged in Chromium or Chrome.",
		Args: cobra.NoArgs,
	}
	only := command.Flags().String("only", "", "run only the tasks whose request holds this `text`")
	kinds := command.Flags().StringSlice("kind", nil, "run only the tasks of these `kinds`: pipeline, script, workflow, app")
	way := addWayFlags(command)
	flags := addModelFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		options := eval.Options{Runner: a.runnerConfig(), Serve: httpapi.ForEval(web.Files()), Variant: way.variant, Only: *only, Scored: a.printAttempt}
		var err error
		if options.Kinds, err = a.evalKinds(*kinds); err != nil {
			return err
		}
		if err := way.check(); err != nil {
			return err
		}
		model, closeModel, err := a.connectModel(command.Context(), flags)
		defer closeModel()
		if err != nil {
			return err
		}
		score, err := eval.Run(command.Context(), way.limit(command.Context(), model.Model), options)
		switch {
		case err != nil:
			return err
		case score.Tasks+len(score.Skipped) == 0:
			return usagef("no task's request holds %q", *only)
		case a.json:
			return a.printJSON(fields{"model": model.Name, "score": score})
		}
		a.printScore(model.Name, score)
		return nil
	}
	return command
}

func (a *app) evalKinds(names []string) (kinds []workspace.Kind, _ error) {
	for _, name := range names {
		if kinds = append(kinds, workspace.Kind(name)); !slices.Contains(eval.Kinds(), workspace.Kind(name)) {
			return nil, usagef("--kind takes any of %v, not %q", eval.Kinds(), name)
		}
	}
	switch {
	case kinds != nil:
		return kinds, nil
	case sandbox.Available():
		return eval.Kinds(), nil
	}
	fmt.Fprintln(a.stderr, "headrace: there is no sandbox here, so only pipelines are scored; to run the model's code anyway, pass --kind script,workflow,app")
	return []workspace.Kind{workspace.PipelineKind}, nil
}

func (a *app) printAttempt(score eval.Score) {
	if done := len(score.Attempts); done > 0 {
		last := score.Attempts[done-1]
		fmt.Fprintf(a.stderr, "%2d/%d %-8s %.110s\n", done, score.Tasks, last.Verdict, last.Request)
		if last.Verdict != eval.Right && last.Message != "" {
			fmt.Fprintf(a.stderr, "%15s%.300s\n", "", printable(last.Message))
		}
	}
}

func (a *app) printScore(model string, score eval.Score) {
	if score.Grammar {
		model += ", under the grammar"
	}
	verdicts := score.Verdicts
	fmt.Fprintf(a.stdout, "%s: %d of %d right (%d wrong, %d declined, %d failed)\n",
		printable(model), verdicts[eval.Right], score.Tasks, verdicts[eval.Wrong], verdicts[eval.Declined], verdicts[eval.Failed])
	for _, kind := range eval.Kinds() {
		if right, all := score.Of(kind); all > 0 && all < score.Tasks {
			fmt.Fprintf(a.stdout, "  %ss: %d of %d\n", kind, right, all)
		}
	}
	for _, reason := range score.Skipped {
		fmt.Fprintln(a.stdout, "A task was left out:", reason)
	}
	fmt.Fprintf(a.stdout, "%d of %d replies with code passed the checker; %d named what does not exist\n", score.Replies-score.Refused, score.Replies, score.Misnamed)
	fmt.Fprintf(a.stdout, "%s, %s\n", describeUsage(score.Usage), time.Duration(score.Seconds*float64(time.Second)).Round(100*time.Millisecond))
}
