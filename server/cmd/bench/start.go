package main

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"
)

// settle is how long a server is left alone before it counts as idle.
const settle = 3 * time.Second

func startUp(ctx context.Context, b *bench) error {
	var times []time.Duration
	var idleMB int64
	for range b.repeat {
		began := time.Now()
		s, err := b.startServer(ctx)
		if err != nil {
			return err
		}
		err = s.call(ctx, http.MethodGet, "/api/pipelines", nil, nil)
		times = append(times, time.Since(began))
		time.Sleep(settle)
		idleMB = max(idleMB, treeMB(s.pid))
		s.stop()
		if err != nil {
			return err
		}
	}
	cmd, err := b.script(ctx, flowfile, "flowfile_start.py")
	if err != nil {
		return err
	}
	peer, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("starting Flowfile: %w", err)
	}
	fmt.Printf("Flowfile's server and worker: %s", peer)
	ready := medianTime(times)
	b.target(ready < 300*time.Millisecond, "from a new folder to the first API answer: %s (target 300ms)", ready.Round(time.Millisecond))
	b.target(idleMB > 0 && idleMB < 100, "idle, with its child processes: %d MB resident (target 100)", idleMB)
	return nil
}

// treeMB returns the resident memory of a process and its children, or 0 where there is no ps.
func treeMB(root int) int64 {
	table, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	var total int64
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		var kibibytes int64
		if _, err := fmt.Sscan(line, &pid, &parent, &kibibytes); err == nil && (pid == root || parent == root) {
			total += kibibytes << 10
		}
	}
	return total / 1e6
}
