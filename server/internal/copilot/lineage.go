package copilot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/shared/diag"
)

func (w *work) lineage(ctx context.Context) error {
	scene := w.scene()
	scene.Details = w.Runs.lines(w.names(), len(w.Steps) > 0)
	return w.answer(ctx, agent.Task{Instructions: instructions("lineage"), Scene: scene})
}

// lines describes the runs, the latest first. The lines that matter most lead, since the last may not fit.
func (h *RunHistory) lines(names *frameNames, stepsFirst bool) []diag.Text {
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
	steps := []diag.Text{diag.Textf("Steps, as run:seconds/rows:")}
	for _, step := range h.Steps {
		var figures []string
		for _, timed := range step.Times {
			figures = append(figures, fmt.Sprintf("%d:%.3f/%d", timed.Run+1, timed.Seconds, timed.Rows))
		}
		steps = append(steps, diag.Textf("%s %s", shownName(names, step.ID), strings.Join(figures, " ")))
	}
	if len(h.Steps) == 0 {
		return append(runs, diag.Textf("These runs have no times for single steps."))
	}
	if stepsFirst {
		return append(steps, runs...)
	}
	return append(runs, steps...)
}

// shownName keeps back what a removed step was called, which the user may have removed for that reason.
func shownName(names *frameNames, id string) string {
	if name := names.step(id); name != "" {
		return name
	}
	return "(a step since removed)"
}
