package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
)

// modelFlags name a model on the command line.
type modelFlags struct {
	model string
	// settings holds those that have a flag.
	settings llm.Config
	runtime  copilot.Runtime
	install  bool
	// host runs an on-device model.
	host *local.Host
}

func addModelFlags(command *cobra.Command) *modelFlags {
	m := &modelFlags{host: local.NewHost(local.Pinned(os.Getenv))}
	flags := command.Flags()
	flags.StringVar(&m.model, "model", os.Getenv("HEADRACE_MODEL"),
		"the model, as `PROVIDER/NAME`, or local for on-device AI (HEADRACE_MODEL); a key comes from HEADRACE_API_KEY or the provider's usual variable")
	flags.StringVar(&m.settings.BaseURL, "base-url", os.Getenv("HEADRACE_BASE_URL"), "the model server's `address`, with or without /v1 (HEADRACE_BASE_URL)")
	flags.DurationVar(&m.settings.Silence, "silence", llm.DefaultSilence, "how long the model may send nothing")
	flags.StringVar(&m.settings.Effort, "effort", "", "the model's reasoning effort, a `level` such as low or high")
	flags.IntVar(&m.settings.Window, "window", 0, "the model's context window in `tokens`, in place of what is known of it")
	flags.BoolVar(&m.settings.NoSearch, "no-search", false, "turn off the provider's own web search")
	flags.BoolVar(&m.settings.LongContext, "long-context", false, "ask Anthropic for a window of a million tokens")
	flags.StringVar(&m.settings.CAFile, "ca-file", os.Getenv("HEADRACE_CA_FILE"), "a `file` of PEM certificates to trust for the model's server (HEADRACE_CA_FILE)")
	flags.StringVar(&m.runtime.Program, "llama-server", os.Getenv("HEADRACE_LLAMA_SERVER"), "the `program` that runs an on-device model, if it is not on PATH (HEADRACE_LLAMA_SERVER)")
	flags.IntVar(&m.runtime.Threads, "threads", 0, "the `number` of threads for an on-device model")
	flags.BoolVar(&m.install, "install-llama", false, "install llama.cpp without asking, if an on-device model needs it")
	return m
}

// connectModel returns the model that the flags name, once what it needs has been fetched.
func (a *app) connectModel(ctx context.Context, m *modelFlags) (model copilot.NamedModel, closeModel func(), err error) {
	config, err := m.config()
	if err == nil && config.Provider == "" {
		err = usagef("this command needs a model: give --model local for on-device AI, or --model PROVIDER/NAME, or set HEADRACE_MODEL")
	}
	if err == nil {
		err = a.fetchModels(ctx, m, config)
	}
	if err == nil {
		model, err = m.choice(config).Connect(m.host)
	}
	return model, m.host.Close, err
}

// config returns the model that the flags name, which is empty if they name none.
func (m *modelFlags) config() (llm.Config, error) {
	if m.settings.Silence < time.Second {
		return llm.Config{}, usagef("--silence must be at least 1s")
	}
	if m.runtime.Threads < 0 {
		return llm.Config{}, usagef("--threads may not be negative")
	}
	return m.named(m.model, m.settings, os.Getenv)
}

// serverModels returns all that the flags tell a server.
func (m *modelFlags) serverModels(smallModel string) (model llm.Config, rest copilot.ModelConfig, err error) {
	rest = copilot.ModelConfig{Runtime: m.runtime, OnDevice: m.host.Config}
	if rest.Headers, err = llm.InstanceHeaders(os.Getenv); err != nil {
		return model, rest, usageError{err}
	}
	if model, err = m.config(); err != nil {
		return model, rest, err
	}
	// The address and HEADRACE_API_KEY are for the default model's provider alone.
	settings, getenv := m.settings, os.Getenv
	settings.Effort, settings.Window = "", 0
	if small, _ := llm.FromEnvironment(smallModel, getenv); small.Provider != model.Provider {
		settings.BaseURL = ""
		getenv = func(name string) string {
			if name == "HEADRACE_API_KEY" {
				return ""
			}
			return os.Getenv(name)
		}
	}
	rest.Small, err = m.named(smallModel, settings, getenv)
	return model, rest, err
}

// named completes settings with the model of that name and with its variables.
func (m *modelFlags) named(name string, settings llm.Config, getenv func(string) string) (llm.Config, error) {
	if name == "" {
		return llm.Config{}, nil
	}
	found, err := llm.FromEnvironment(name, getenv)
	if err != nil {
		return llm.Config{}, usageError{err}
	}
	config := settings
	config.Provider, config.Model, config.Key, config.Region, config.InstanceHeaders = found.Provider, found.Model, found.Key, found.Region, found.InstanceHeaders
	if _, isLocal := m.choice(config).Setup(); isLocal {
		config.Model, config.Key, config.BaseURL = localName(cmp.Or(config.Model, m.host.Models[0].Name)), "", ""
	}
	if err := m.choice(config).Check(m.host); err != nil {
		return llm.Config{}, usageError{err}
	}
	return config, nil
}

func (m *modelFlags) choice(config llm.Config) copilot.Choice {
	return copilot.Choice{Config: config, Runtime: m.runtime}
}

// localName makes a file's path absolute. In local/srv/a.gguf, the one slash may also be the root's.
func localName(model string) string {
	if !local.IsFile(model) {
		return model
	}
	for _, candidate := range []string{model, "/" + model} {
		if _, err := os.Stat(candidate); err == nil {
			path, _ := filepath.Abs(candidate) // if that fails, so does the check for the file
			return path
		}
	}
	return model
}
