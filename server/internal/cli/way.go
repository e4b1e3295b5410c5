package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
)

// wayFlags say how a model is to work.
type wayFlags struct {
	variant   copilot.Variant
	noGrammar bool
}

func addWayFlags(command *cobra.Command) *wayFlags {
	w := &wayFlags{}
	command.Flags().StringVar((*string)(&w.variant), "agent", "", "use the agent in place of Simple build, as the `variant` staged, live or single")
	command.Flags().BoolVar(&w.noGrammar, "no-grammar", os.Getenv("HEADRACE_NO_GRAMMAR") == "1",
		"let a model that could be held to a grammar write freely, to compare (HEADRACE_NO_GRAMMAR=1)")
	return w
}

func (w *wayFlags) check() error {
	if !slices.Contains([]copilot.Variant{"", copilot.Staged, copilot.Live, copilot.SingleShot}, w.variant) {
		return usagef("--agent must be staged, live or single, not %q", w.variant)
	}
	return nil
}

// limit returns the model as the flags allow it to be used.
func (w *wayFlags) limit(ctx context.Context, model llm.Model) llm.Model {
	if w.noGrammar {
		model = model.Learnt(ctx)
		model.Grammar, model.Learn = false, nil
	}
	return model
}
