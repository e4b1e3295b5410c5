package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// The peers, each in an environment of its own because Flowfile pins another Polars.
var (
	polars   = peer{"polars", "1.44.2"}
	flowfile = peer{"flowfile", "0.23.3"}
)

type peer struct{ name, version string }

//go:embed peers/*.py peers/*.js
var scripts embed.FS

// sample is the cost of one process and those that it started.
type sample struct {
	wall, cpu time.Duration
	peakMB    int64 // of the largest process; 0 where the system does not say
}

// measure runs a command to its end.
func measure(cmd *exec.Cmd) (sample, error) {
	start := time.Now()
	said, err := cmd.CombinedOutput()
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, said)
	}
	state := cmd.ProcessState
	return sample{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peakMB: peakBytes(state) / 1e6}, nil
}

func median[T any](values []T, by func(T) time.Duration) T {
	sorted := slices.SortedFunc(slices.Values(values), func(a, b T) int { return cmp.Compare(by(a), by(b)) })
	return sorted[len(sorted)/2]
}

func medianTime(times []time.Duration) time.Duration {
	return median(times, func(d time.Duration) time.Duration { return d })
}

// once runs build unless it has finished for dir before.
func once(dir string, build func() error) error {
	done := filepath.Join(dir, "installed")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	fmt.Fprintln(os.Stderr, "preparing", dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o644)
}

// python returns an interpreter that has the peer, installing it on first use.
func (b *bench) python(ctx context.Context, p peer) (string, error) {
	dir := filepath.Join(b.cache, p.name+"-"+p.version)
	system, python := "python3", filepath.Join(dir, "bin", "python")
	if runtime.GOOS == "windows" {
		system, python = "python", filepath.Join(dir, "Scripts", "python.exe")
	}
	return python, once(dir, func() error {
		if _, err := measure(exec.CommandContext(ctx, system, "-m", "venv", dir)); err != nil {
			return err
		}
		_, err := measure(exec.CommandContext(ctx, python, "-m", "pip", "install", "--quiet", p.name+"=="+p.version))
		return err
	})
}

// script returns the command that runs a file of peers/ with the peer installed.
func (b *bench) script(ctx context.Context, p peer, name string, args ...string) (*exec.Cmd, error) {
	python, err := b.python(ctx, p)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, python, append([]string{filepath.Join("peers", name)}, args...)...)
	cmd.Dir = b.work
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops what it started
	return cmd, nil
}

func (b *bench) runPolars(ctx context.Context, name string, args ...string) error {
	cmd, err := b.script(ctx, polars, name, args...)
	if err == nil {
		_, err = measure(cmd)
	}
	return err
}

// data returns the folder that holds orders, of that many rows, and customers, as CSV and as Parquet.
func (b *bench) data(ctx context.Context, rows int) (string, error) {
	dir := filepath.Join(b.cache, "data-"+sizeName(rows))
	return dir, once(dir, func() error { return b.runPolars(ctx, "generate.py", dir, strconv.Itoa(rows)) })
}
