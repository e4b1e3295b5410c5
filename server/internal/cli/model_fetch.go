package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
	"headrace/server/internal/runner"
)

// fetchModels downloads what the on-device ones among the models still need.
func (a *app) fetchModels(ctx context.Context, m *modelFlags, models ...llm.Config) error {
	for _, config := range models {
		setup, isLocal := m.choice(config).Setup()
		if !isLocal {
			continue
		}
		missing, err := m.host.Missing(setup)
		if err == nil && missing.Program.URL != "" && !m.install {
			err = a.askToInstall(ctx, missing.Program, m.host.Dir)
		}
		if err != nil {
			return err
		}
		if model := missing.Model; model.URL != "" {
			fmt.Fprintf(a.stderr, "%s (%s) is downloaded once, into %s. If you stop, it goes on from there next time.\n",
				model.Title, humanize.Bytes(uint64(model.Size)), printable(m.host.Dir))
		}
		line := startProgress(a.stderr)
		err = m.host.Install(ctx, setup, a.downloadReporter(line))
		line.stop()
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) askToInstall(ctx context.Context, release local.Download, dir string) error {
	size := humanize.Bytes(uint64(release.Size))
	question := fmt.Sprintf("On-device AI needs llama-server, which is not on PATH.\nInstall llama.cpp %s (%s) into %s?", local.Build, size, printable(dir))
	if a.confirm(ctx, question) || ctx.Err() != nil {
		return ctx.Err()
	}
	return usagef("on-device AI needs llama.cpp's llama-server: put it on PATH, name it with --llama-server, or let --install-llama fetch it (%s)", size)
}

// downloadReporter keeps a terminal's line up to date. Elsewhere it writes a line for each tenth.
func (a *app) downloadReporter(line *progressLine) func(local.Progress) {
	isTerminal, last := terminalWidth(a.stderr) > 0, ""
	return func(progress local.Progress) {
		shown, logged := runner.Progress{Stage: progress.Stage, Fraction: -1}, progress.Stage
		if progress.Total > 0 {
			shown.Fraction = float64(progress.Done) / float64(progress.Total)
			logged += fmt.Sprintf(": %d%%", 10*progress.Done/progress.Total*10)
		}
		line.update(shown)
		if !isTerminal && logged != last {
			last = logged
			fmt.Fprintln(a.stderr, logged)
		}
	}
}
