package runner

import (
	"context"
	"slices"
	"time"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// runSteps computes the steps behind the roots one at a time, each from its stored inputs.
// It leaves only the roots stored.
func (j *job) runSteps(ctx context.Context, roots []*plan.Node) ([]StepProfile, error) {
	needed := map[*plan.Node]bool{}
	for _, node := range upstream(roots...) {
		needed[node] = true
	}
	var frames []*check.Frame
	lastUse := map[*plan.Node]int{} // index in frames
	for _, step := range j.checked.Program.Steps {
		for _, frame := range step.Outputs {
			if !needed[frame.Node] {
				continue
			}
			for _, input := range append(slices.Clip(step.Inputs), frame) {
				if input != nil && input.Node != nil {
					lastUse[unwritten(input.Node)] = len(frames)
				}
			}
			frames = append(frames, frame)
		}
	}
	for _, root := range roots {
		lastUse[unwritten(root)] = len(frames)
	}

	var profiles []StepProfile
	for i, frame := range frames {
		start := time.Now()
		table, err := j.store(ctx, unwritten(frame.Node))
		if err != nil {
			return profiles, &located{step: frame.Step, error: err}
		}
		if len(profiles) == 0 || profiles[len(profiles)-1].Step.Index != frame.Step.Index {
			profiles = append(profiles, StepProfile{Step: *j.ref(frame.Step)})
		}
		profile := &profiles[len(profiles)-1]
		profile.Rows += table.rows
		profile.Seconds += time.Since(start).Seconds()

		for node := range j.stored {
			if last, ok := lastUse[node]; ok && last <= i {
				if err := j.drop(ctx, node); err != nil {
					return profiles, err
				}
			}
		}
	}
	return profiles, nil
}

func (j *job) ref(step *check.Step) *StepRef {
	if step == nil {
		return nil
	}
	line, _ := diag.Position(j.request.Text, step.Span.Start)
	return &StepRef{Index: step.Index, Op: step.Op, Line: line, Span: step.Span}
}

// stepOf returns the first step that needs node, which is the one that made it.
func (j *job) stepOf(node *plan.Node) *check.Step {
	if j.checked.Program == nil {
		return nil
	}
	for _, step := range j.checked.Program.Steps {
		for _, frame := range step.Outputs {
			if frame.Node != nil && slices.Contains(upstream(frame.Node), node) {
				return step
			}
		}
	}
	return nil
}

// stepsBehind returns the step that gives a frame, and all those that it needs.
func stepsBehind(frame *check.Frame) map[*check.Step]bool {
	behind := map[*check.Step]bool{}
	for queue := []*check.Frame{frame}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; next != nil && !behind[next.Step] {
			behind[next.Step] = true
			queue = append(queue, next.Step.Inputs...)
		}
	}
	return behind
}

// blocker returns the first diagnostic that keeps a frame from running, or the whole program if frame is nil.
func (j *job) blocker(frame *check.Frame) *Failure {
	program, behind := j.checked.Program, stepsBehind(frame)
	var first *Failure
	for _, d := range program.Diagnostics {
		if d.Severity == diag.Warning {
			continue
		}
		var step *check.Step
		if at := slices.IndexFunc(program.Steps, func(s *check.Step) bool { return s.Span.Contains(d.Span) }); at >= 0 {
			step = program.Steps[at]
		}
		failure := &Failure{Class: ClassCheck, Step: j.ref(step), Message: d.Message, Hint: d.Hint}
		if frame == nil || behind[step] {
			return failure
		}
		if first == nil {
			first = failure
		}
	}
	return first
}
