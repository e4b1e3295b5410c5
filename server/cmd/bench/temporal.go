package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Temporal's SDKs. Its server is the temporal command, which conda-forge has as temporalio-cli.
var (
	temporalPython = peer{"temporalio", "1.38.0"}
	temporalNode   = peer{"@temporalio/worker", "1.28.0"}
)

// temporal is a development server on loopback, with its state in a SQLite file.
type temporal struct {
	address string
	stop    func()
}

func (b *bench) temporalCommand(ctx context.Context) (string, error) {
	if path, err := exec.LookPath("temporal"); err == nil {
		return path, nil
	}
	dir := filepath.Join(b.cache, "temporal")
	return filepath.Join(dir, "env", "bin", "temporal"), once(dir, func() error {
		_, err := measure(exec.CommandContext(ctx, "micromamba", "create", "-y", "-p", filepath.Join(dir, "env"), "-c", "conda-forge", "temporalio-cli"))
		if err != nil {
			return fmt.Errorf("put Temporal's command line on PATH, or micromamba to install it with: %w", err)
		}
		return nil
	})
}

func (b *bench) startTemporal(ctx context.Context) (*temporal, error) {
	command, err := b.temporalCommand(ctx)
	if err != nil {
		return nil, err
	}
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t, port := &temporal{address: probe.Addr().String()}, strconv.Itoa(probe.Addr().(*net.TCPAddr).Port)
	_ = probe.Close()
	cmd := exec.CommandContext(ctx, command, "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless", "--log-level", "never",
		"--db-filename", filepath.Join(b.work, "temporal.db"), "--disable-config-file", "--disable-config-env",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		// By default it is throttled to about ten steps a second.
		"--dynamic-config-value", "history.transferProcessorMaxPollRPS=10000",
		"--dynamic-config-value", "system.enableActivityEagerExecution=true")
	cmd.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t.stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	for range 100 {
		if exec.CommandContext(ctx, command, "operator", "namespace", "describe", "--namespace", "default", "--address", t.address, "--disable-config-file", "--disable-config-env").Run() == nil {
			return t, nil
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.stop()
	return nil, errors.New("the Temporal server did not start")
}

// chains returns the median time of several runs at once, each of so many steps, on a worker that is already warm.
func (t *temporal) chains(ctx context.Context, b *bench, language string, runs, steps, rounds int) (time.Duration, error) {
	args := []string{t.address, strconv.Itoa(runs), strconv.Itoa(steps), strconv.Itoa(rounds)}
	start := b.temporalOnNode
	if language == "python3" {
		start = func(ctx context.Context, args ...string) (*exec.Cmd, error) {
			return b.script(ctx, temporalPython, "temporal_steps.py", args...)
		}
	}
	cmd, err := start(ctx, args...)
	if err != nil {
		return 0, err
	}
	cmd.Stderr = os.Stderr
	said, err := cmd.Output()
	var seconds []float64
	if err = errors.Join(err, json.Unmarshal(said, &seconds)); err != nil {
		return 0, fmt.Errorf("%s: %w", cmd, err)
	}
	var times []time.Duration
	for _, s := range seconds {
		times = append(times, time.Duration(s*float64(time.Second)))
	}
	return medianTime(times), nil
}

func (b *bench) temporalOnNode(ctx context.Context, args ...string) (*exec.Cmd, error) {
	dir := filepath.Join(b.cache, "temporal-node-"+temporalNode.version)
	err := once(dir, func() error {
		_, err := measure(exec.CommandContext(ctx, "npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--ignore-scripts", temporalNode.name+"@"+temporalNode.version))
		return err
	})
	// Its bundler looks for packages only above the workflow's file.
	for _, name := range []string{"temporal_steps.js", "temporal_chain.js"} {
		code, readErr := scripts.ReadFile("peers/" + name)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), code, 0o644))
	}
	return exec.CommandContext(ctx, "node", append([]string{filepath.Join(dir, "temporal_steps.js")}, args...)...), err
}
