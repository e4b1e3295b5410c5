package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const openedSteps = 200

// editorInBrowser has web/e2e/bench.ts drive the editor in Chromium, and sets its figures beside their targets.
func editorInBrowser(ctx context.Context, b *bench) error {
	rows := slices.Max(b.sizes)
	data, err := b.data(ctx, rows)
	if err != nil {
		return err
	}
	for name, content := range map[string]string{"typed.py": chain(checkedSteps), "opened.py": chain(openedSteps), "chain.csv": chainData} {
		if err := os.WriteFile(filepath.Join(b.work, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, "npx", "playwright", "test", "--project=bench", "--workers=1")
	cmd.Dir = "web"
	cmd.Env = append(os.Environ(), "HEADRACE_NO_SKIP=1", "HEADRACE_BIN="+b.binary, "BENCH_WORK="+b.work, "BENCH_ORDERS="+filepath.Join(data, "orders.csv"))
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	written, err := os.ReadFile(filepath.Join(b.work, "figures.json"))
	if err != nil {
		return err
	}
	var figures map[string]float64
	if err := json.Unmarshal(written, &figures); err != nil {
		return err
	}
	for _, target := range []struct {
		figure, what, unit string
		most               float64
	}{
		{"keystroke", "from a keystroke to its underline at 100 steps, p95", "ms", 16},
		{"diff", "for the diff of a new proposal at 100 steps, median", "ms", 16},
		{"drift", "for the drift of a new edit at 100 steps, median", "ms", 16},
		{"nextSteps", "from asking for next steps to their ghosts at 100 steps, median", "ms", 16},
		{"formulas", "for the formulas of a field at 100 steps, median", "ms", 16},
		{"module", "of WebAssembly, gzipped", "KB", 2200},
		{"firstResult", "from starting the worker to its first result, on a first visit", "ms", 300},
		{"scripts", "of JavaScript in a first load, gzipped", "KB", 350},
		{"opening", "from the address to a drawn pipeline of 200 steps, median", "ms", 1000},
		{"firstRows", "from selecting a filter over " + sizeName(rows) + " known rows to its first rows, median", "ms", 200},
	} {
		measured, ok := figures[target.figure]
		if !ok {
			return fmt.Errorf("the browser gave no figure for %s", target.figure)
		}
		b.target(measured <= target.most, "%.1f %s %s (target %g)", measured, target.unit, target.what, target.most)
	}
	return nil
}
