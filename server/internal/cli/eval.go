package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/eval"
	"headrace/server/internal/runner"
)

func evalCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "eval",
		Short: "Score a model by the rows that it gets on bundled tasks",
		Long: "Score a model by the rows that it gets on bundled tasks.\n" +
			"Some tasks cannot be answered, and are right if declined. None of your data is used.",
		Args: cobra.NoArgs,
	}
	only := command.Flags().String("only", "", "run only the tasks whose request holds this `text`")
	way := addWayFlags(command)
	flags := addModelFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := way.check(); err != nil {
			return err
		}
		model, closeModel, err := a.connectModel(command.Context(), flags)
		defer closeModel()
		if err != nil {
			return err
		}
		service := runner.New(a.runnerConfig())
		defer service.Close()
		score, err := eval.Run(command.Context(), service, way.limit(command.Context(), model.Model), eval.Options{Variant: way.variant, Only: *only, Scored: a.printAttempt})
		switch {
		case err != nil:
			return err
		case score.Tasks == 0:
			return usagef("no task's request holds %q", *only)
		case a.json:
			return a.printJSON(fields{"model": model.Name, "score": score})
		}
		a.printScore(model.Name, score)
		return nil
	}
	return command
}

func (a *app) printAttempt(score eval.Score) {
	if done := len(score.Attempts); done > 0 {
		last := score.Attempts[done-1]
		fmt.Fprintf(a.stderr, "%2d/%d %-8s %s\n", done, score.Tasks, last.Verdict, last.Request)
	}
}

func (a *app) printScore(model string, score eval.Score) {
	if score.Grammar {
		model += ", under the grammar"
	}
	verdicts := score.Verdicts
	fmt.Fprintf(a.stdout, "%s: %d of %d right (%d wrong, %d declined, %d failed)\n",
		printable(model), verdicts[eval.Right], score.Tasks, verdicts[eval.Wrong], verdicts[eval.Declined], verdicts[eval.Failed])
	fmt.Fprintf(a.stdout, "%d of %d replies with code passed the checker; %d named what does not exist\n", score.Replies-score.Refused, score.Replies, score.Misnamed)
	fmt.Fprintf(a.stdout, "%s, %s\n", describeUsage(score.Usage), time.Duration(score.Seconds*float64(time.Second)).Round(100*time.Millisecond))
}
