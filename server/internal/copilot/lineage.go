package copilot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/runner"
	"headrace/shared/diag"
)

func (w *work) lineage(ctx context.Context) error {
	scene := w.scene()
	scene.Details = w.Runs.lines(w.names(), len(w.Steps) > 0)
	return w.answer(ctx, agent.Task{Instructions: instructions("lineage"), Scene: scene})
}

// lines describes the runs, the latest first. The lines that matter most lead, since the last may not fit.
func (h *RunHistory) lines(names *frameNames, selected bool) []diag.Text {
	runs := []diag.Text{diag.Textf("The last %s runs; run 1 is the oldest, and a new version means an edit:", len(h.Runs))}
	for i, run := range slices.Backward(h.Runs) {
		line := fmt.Sprintf("run %d: %s, version %d, %s in %.2f s", i+1, run.Started.UTC().Format(time.DateTime), run.Version, run.Status, run.Seconds)
		if run.Rows != nil {
			line += fmt.Sprintf(", %d rows", *run.Rows)
		}
		if run.Class != "" {
			line += fmt.Sprintf(", error class %q", run.Class)
		}
		if run.Step != "" {
			line += " at " + shownName(names, run.Step)
		}
		runs = append(runs, diag.Text{{Text: line}})
	}
	steps := []diag.Text{diag.Textf(`Each step by run. Its own seconds are known only of runs started with "Run and time each step"; ~ marks those of a query that it shared with others.`)}
	for _, step := range h.Steps {
		steps = append(steps, diag.Textf("%s: %s", shownName(names, step.ID), step.figures(selected)))
	}
	if selected {
		return append(steps, runs...)
	}
	return append(runs, steps...)
}

// figures lists a step's runs, with those in a row that went alike as one. Shared times would repeat the runs' own for every step.
func (s StepTimes) figures(withShared bool) string {
	var entries []string
	var last string
	first := 0
	for i, timed := range s.Times {
		figure := string(timed.Status)
		if !timed.Shared {
			figure = fmt.Sprintf("%.3f s", timed.Seconds)
		} else if withShared && timed.Status == runner.StepDone {
			figure = fmt.Sprintf("~%.3f s", timed.Seconds)
		}
		if timed.Rows != nil {
			figure += fmt.Sprintf(" %d rows", *timed.Rows)
		}
		if figure == last && s.Times[i-1].Run == timed.Run-1 {
			entries[len(entries)-1] = fmt.Sprintf("runs %d-%d %s", first+1, timed.Run+1, figure)
			continue
		}
		entries, last, first = append(entries, fmt.Sprintf("run %d %s", timed.Run+1, figure)), figure, timed.Run
	}
	return strings.Join(entries, ", ")
}

// shownName keeps back what a removed step was called, which the user may have removed for that reason.
func shownName(names *frameNames, id string) string {
	if name := names.step(id); name != "" {
		return name
	}
	return "(a step since removed)"
}
