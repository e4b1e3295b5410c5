package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
)

// modelFlags name a model on the command line.
type modelFlags struct {
	model, baseURL string
	silence        time.Duration
}

func addModelFlags(command *cobra.Command) *modelFlags {
	m := &modelFlags{}
	flags := command.Flags()
	flags.StringVar(&m.model, "model", os.Getenv("HEADRACE_MODEL"),
		"the model, as `PROVIDER/NAME` (HEADRACE_MODEL); its key comes from HEADRACE_API_KEY or the provider's usual variable")
	flags.StringVar(&m.baseURL, "base-url", os.Getenv("HEADRACE_BASE_URL"), "the model server's `address`, with or without /v1 (HEADRACE_BASE_URL)")
	flags.DurationVar(&m.silence, "silence", llm.DefaultSilence, "how long the model may send nothing")
	return m
}

// config returns the model that the flags name, which is empty if they name none.
func (m *modelFlags) config() (llm.Config, error) {
	if m.silence < time.Second {
		return llm.Config{}, usagef("--silence must be at least 1s")
	}
	if m.model == "" {
		return llm.Config{}, nil
	}
	config, err := copilot.NamedModel(m.model, m.baseURL, os.Getenv)
	if err != nil {
		return llm.Config{}, usageError{err}
	}
	config.Silence = m.silence
	return config, nil
}
