package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	openedSteps = 200
	samplesFile = "samples.jsonl"
)

// editorInBrowser has web/e2e/bench.ts drive the editor in Chromium, and sets its figures beside their targets.
func editorInBrowser(ctx context.Context, b *bench) error {
	rows := slices.Max(b.sizes)
	var data string
	const readsLargeTable = "first rows"
	if strings.Contains(readsLargeTable, b.only) {
		var err error
		if data, err = b.data(ctx, rows); err != nil {
			return err
		}
	}
	for name, content := range map[string]string{"typed.py": chain(checkedSteps), "opened.py": chain(openedSteps), "chain.csv": chainData} {
		if err := os.WriteFile(filepath.Join(b.work, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	// The figures of the parts that ran are printed even if another part failed.
	samples, err := b.inBrowser(ctx, "bench.ts", b.only, "BENCH_ORDERS="+filepath.Join(data, "orders.csv"))
	b.reportBrowser(samples, sizeName(rows))
	return err
}

// inBrowser runs those tests of a file in web/e2e whose names hold only, and returns the samples of each figure.
func (b *bench) inBrowser(ctx context.Context, file, only string, variables ...string) (map[string][]float64, error) {
	path := filepath.Join(b.work, samplesFile)
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "npx", "playwright", "test", file, "--project=bench", "--workers=1", "--grep="+only, "--pass-with-no-tests")
	cmd.Dir = "web"
	cmd.Env = slices.Concat(os.Environ(), variables, []string{"HEADRACE_NO_SKIP=1", "HEADRACE_BIN=" + b.binary, "BENCH_WORK=" + b.work})
	_, failed := measure(cmd)
	samples, err := readSamples(path)
	return samples, errors.Join(failed, err)
}

func (b *bench) reportBrowser(samples map[string][]float64, rows string) {
	const median, p95 = 0.5, 0.95
	for _, target := range []struct {
		figure, what   string
		quantile, most float64
	}{
		{"keystroke", "ms from a keystroke to its underline at 100 steps, p95", p95, 16},
		{"diff", "ms for the diff of a new proposal at 100 steps", median, 16},
		{"drift", "ms for the drift of a new edit at 100 steps", median, 16},
		{"nextSteps", "ms from asking for next steps to their ghosts at 100 steps", median, 16},
		{"formulas", "ms for the formulas of a field at 100 steps", median, 16},
		{"module", "KB of WebAssembly, gzipped", median, 2200},
		{"firstResult", "ms from starting the worker to its check of 100 steps, on a first visit", median, 300},
		{"scripts", "KB of JavaScript in a first load, gzipped", median, 350},
		{"firstOpening", "ms from the address to a drawn pipeline of 200 steps, on a first visit", median, 1000},
		{"opening", "ms from the address to a drawn pipeline of 200 steps, on a second visit", median, 1000},
		{"selectedRows", "ms from selecting a filter over " + rows + " known rows to its first rows", median, 200},
		{"editedRows", "ms from changing that filter in its form to its first rows", median, 200},
		{"appShown", "ms from a keystroke in an app of 20 files to its new preview", median, 200},
		{"appDrawn", "ms from that keystroke to the preview with its chart and tables filled", median, 200},
	} {
		sorted := slices.Sorted(slices.Values(samples[target.figure]))
		if len(sorted) == 0 {
			fmt.Println("not measured:", target.what)
			continue
		}
		measured := sorted[int(target.quantile*float64(len(sorted)))]
		b.target(measured <= target.most, "%.1f %s (target %g)", measured, target.what, target.most)
	}
}

// readSamples gives the samples of each figure.
func readSamples(path string) (map[string][]float64, error) {
	written, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	samples := map[string][]float64{}
	for line := range bytes.Lines(written) {
		var taken struct {
			Figure string
			Sample json.Number
		}
		if err := json.Unmarshal(line, &taken); err != nil {
			return nil, err
		}
		sample, err := taken.Sample.Float64()
		if err != nil {
			return nil, fmt.Errorf("a sample of %s is no number", taken.Figure)
		}
		samples[taken.Figure] = append(samples[taken.Figure], sample)
	}
	return samples, nil
}
