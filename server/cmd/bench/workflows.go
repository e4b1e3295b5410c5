package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const fibOfTen = 55

// fibSteps add fib(10) to a total, so that each step needs the one before and the result shows that all ran.
var fibSteps = map[string]string{
	"python3": "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n\ndef main(total: int = 0):\n    return total + fib(10)\n",
	"bun":     "const fib = (n: number): number => (n < 2 ? n : fib(n - 1) + fib(n - 2));\nexport function main(total: number = 0) {\n  return total + fib(10);\n}\n",
}

type object = map[string]any

func scriptStep(id, language, code string, inputs map[string]string) object {
	transforms := object{}
	for name, expression := range inputs {
		transforms[name] = object{"type": "javascript", "expr": expression}
	}
	return object{"id": id, "value": object{"type": "rawscript", "language": language, "content": code, "input_transforms": transforms}}
}

func chainOf(language string, length int) []object {
	steps := []object{scriptStep("s0", language, fibSteps[language], nil)}
	for i := 1; i < length; i++ {
		steps = append(steps, scriptStep(fmt.Sprint("s", i), language, fibSteps[language], map[string]string{"total": fmt.Sprint("results.s", i-1)}))
	}
	return steps
}

// loopOver indexes the whole list from JavaScript in each iteration, which would be quadratic if it were copied.
func loopOver(items int) []object {
	list := fmt.Sprintf("def main():\n    return [{'n': i, 'name': f'item {i}'} for i in range(%d)]\n", items)
	body := scriptStep("each", "python3", fibSteps["python3"], map[string]string{"total": "results.list[flow_input.iter.index].n - flow_input.iter.value.n"})
	return []object{
		scriptStep("list", "python3", list, nil),
		{"id": "loop", "value": object{"type": "forloopflow", "iterator": object{"type": "javascript", "expr": "results.list"}, "modules": []object{body}}},
		scriptStep("sum", "python3", "def main(all: list):\n    return sum(all)\n", map[string]string{"all": "results.loop"}),
	}
}

func (s *server) deployWorkflow(ctx context.Context, path string, steps []object) error {
	text, err := json.Marshal(object{"value": object{"modules": steps}})
	item := object{"kind": "workflow", "path": path, "files": object{"flow.yaml": string(text)}}
	return errors.Join(err, s.call(ctx, http.MethodPost, "/api/deployed", object{"items": []object{item}}, nil))
}

// runWorkflows starts so many runs at once, and times them from the first request to the last result.
func (s *server) runWorkflows(ctx context.Context, path string, runs, want int) (time.Duration, error) {
	began := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for range runs {
		group.Go(func() error {
			var run struct {
				ID, Status   string
				Value, Error json.RawMessage
			}
			err := s.call(ctx, http.MethodPost, "/api/runs", object{"kind": "workflow", "path": path}, &run)
			for err == nil && run.Value == nil && (run.Status == "running" || run.Status == "queued" || run.Status == "succeeded") {
				err = s.call(ctx, http.MethodGet, "/api/runs/"+run.ID+"?wait=true", nil, &run)
			}
			if err == nil && string(run.Value) != fmt.Sprint(want) {
				err = fmt.Errorf("%s %s with %.200s %s, not %d", path, run.Status, run.Value, run.Error, want)
			}
			return err
		})
	}
	err := group.Wait()
	return time.Since(began), err
}

// timeWorkflow deploys a workflow and returns the median of several rounds. Each comes after a pause,
// as on a server that is not busy, and after one that is not timed.
func (s *server) timeWorkflow(ctx context.Context, steps []object, runs, want, rounds int) (time.Duration, error) {
	const path = "f/bench/flow"
	if err := s.deployWorkflow(ctx, path, steps); err != nil {
		return 0, err
	}
	_, err := s.runWorkflows(ctx, path, 1, want)
	times := make([]time.Duration, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		time.Sleep(time.Second)
		times[i], err = s.runWorkflows(ctx, path, runs, want)
	}
	return medianTime(times), err
}

// syncTime returns the median time to write a page and sync it.
func syncTime(dir string) (time.Duration, error) {
	file, err := os.Create(filepath.Join(dir, "synced"))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	times := make([]time.Duration, 200)
	for i := 0; i < len(times) && err == nil; i++ {
		began := time.Now()
		_, err = file.WriteAt([]byte(strings.Repeat(fmt.Sprint(i%10), 4096)), 0)
		err, times[i] = errors.Join(err, file.Sync()), time.Since(began)
	}
	return medianTime(times), err
}

func workflowSteps(ctx context.Context, b *bench) error {
	synced, err := syncTime(b.work)
	if err != nil {
		return err
	}
	s, err := b.startServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	var runtimes struct{ Sandboxed bool }
	if err := s.call(ctx, http.MethodGet, "/api/scripts/languages", nil, &runtimes); err != nil {
		return err
	}
	fmt.Printf("A sync of this disk takes %s. Scripts are sandboxed: %v.\n", synced.Round(time.Microsecond), runtimes.Sandboxed)
	chains := []struct {
		name, language      string
		runs, steps, rounds int
		ours                time.Duration
	}{
		{name: "Python", language: "python3", runs: 1, steps: 40, rounds: b.repeat},
		{name: "TypeScript", language: "bun", runs: 1, steps: 40, rounds: b.repeat},
		{name: "Python", language: "python3", runs: 64, steps: 200, rounds: 1},
	}
	for i, c := range chains {
		if chains[i].ours, err = s.timeWorkflow(ctx, chainOf(c.language, c.steps), c.runs, fibOfTen*c.steps, c.rounds); err != nil {
			return err
		}
	}
	s.stop()

	peer, err := b.startTemporal(ctx)
	if err != nil {
		return err
	}
	defer peer.stop()
	for _, c := range chains {
		theirs, err := peer.chains(ctx, b, c.language, c.runs, c.steps, c.rounds)
		if err != nil {
			return err
		}
		if total := float64(c.runs * c.steps); c.runs > 1 {
			b.target(total/c.ours.Seconds() >= 1000, "%d runs of %d %s steps at once: %.0f steps a second, Temporal %.0f (target 1000)",
				c.runs, c.steps, c.name, total/c.ours.Seconds(), total/theirs.Seconds())
			continue
		}
		b.target(3*c.ours <= theirs, "%d fib(10) steps in %s: %s, Temporal %s: %.1fx faster (target 3x)",
			c.steps, c.name, c.ours.Round(time.Millisecond), theirs.Round(time.Millisecond), theirs.Seconds()/c.ours.Seconds())
	}
	return nil
}

func workflowLoops(ctx context.Context, b *bench) error {
	var times []time.Duration
	var grown []int64
	for _, items := range []int{1000, 10_000} {
		took, idleMB, peakMB, err := timeLoop(ctx, b, items)
		if err != nil {
			return err
		}
		fmt.Printf("%d items: %s; the server went from %d MB to at most %d\n", items, took.Round(time.Millisecond), idleMB, peakMB)
		times, grown = append(times, took), append(grown, max(peakMB-idleMB, 1))
	}
	ratio := times[1].Seconds() / times[0].Seconds()
	b.target(ratio <= 12, "ten times the items take %.1fx the time (target: linear)", ratio)
	b.target(grown[1] <= 10*grown[0], "and %.1fx the memory above idle (target: linear)", float64(grown[1])/float64(grown[0]))
	return nil
}

func timeLoop(ctx context.Context, b *bench, items int) (took time.Duration, idleMB, peakMB int64, err error) {
	s, err := b.startServer(ctx)
	if err != nil {
		return 0, 0, 0, err
	}
	defer s.stop()
	if _, err := s.timeWorkflow(ctx, loopOver(1), 1, fibOfTen, 1); err != nil {
		return 0, 0, 0, err
	}
	if err := s.deployWorkflow(ctx, "f/bench/loop", loopOver(items)); err != nil {
		return 0, 0, 0, err
	}
	idleMB = residentMB(s.pid)
	done := make(chan struct{})
	go func() {
		defer close(done)
		took, err = s.runWorkflows(ctx, "f/bench/loop", 1, fibOfTen*items)
	}()
	for {
		select {
		case <-done:
			return took, idleMB, max(peakMB, residentMB(s.pid)), err
		case <-time.After(250 * time.Millisecond):
			peakMB = max(peakMB, residentMB(s.pid))
		}
	}
}
