package jobs

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"

	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// Failure is why a run failed, in the shape that scripts and workflows see.
type Failure struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	Stack   string `json:"stack,omitempty"`
	StepID  string `json:"step_id,omitempty"`
}

// Line is the innermost line of the script's own text in the stack, or 0.
func (f Failure) Line() int {
	// Python's innermost frame is its last, and the other languages' their first.
	match := regexp.MustCompile(`(?s).*main\.py", line (\d+)|\bmain\.\w+:(\d+)`).FindStringSubmatch(f.Stack)
	if match == nil {
		return 0
	}
	line, _ := strconv.Atoi(match[1] + match[2])
	return line
}

type failed struct {
	Error *Failure `json:"error"`
}

// failureFrom masks what x, if there is one, has handed out.
func failureFrom(err error, x *execution) Failure {
	failure := Failure{Name: script.ExecutionErr, Message: workspace.Plainly(err).Error()}
	if raised, ok := errors.AsType[*script.Error](err); ok {
		failure = Failure{Name: raised.Name, Message: raised.Message, Stack: raised.Stack}
	}
	if x != nil {
		failure.Name, failure.Message, failure.Stack = x.Mask(failure.Name), x.Mask(failure.Message), x.Mask(failure.Stack)
	}
	return failure
}

// fail records a failure. A script chooses the words of its error, name and all, so they count as data.
func fail(run *workspace.Run, failure Failure) {
	run.Status, run.FailedStep = runner.Failed, failure.StepID
	run.Failure = &runner.Failure{Class: string(run.Kind), Message: diag.Data(failure.Name + ": " + failure.Message)}
	run.Value, _ = json.Marshal(failed{&failure})
}

// FailureOf says why a run of any kind did not succeed.
func FailureOf(run workspace.Run) *Failure {
	var value failed
	if json.Unmarshal(run.Value, &value) == nil && value.Error != nil && value.Error.Message != "" {
		value.Error.StepID = cmp.Or(value.Error.StepID, run.FailedStep)
		return value.Error
	}
	if run.Failure != nil {
		return &Failure{Name: script.ExecutionErr, Message: run.Failure.Error(), StepID: run.FailedStep}
	}
	return &Failure{Name: sentence(string(run.Status))[:len(run.Status)], Message: cmp.Or(run.Reason, "The run was "+string(run.Status)+".")}
}

// Outcome returns whether a run that has ended went well, and its value or else its error.
// A workflow that failed has a value too: its failure handler's, its loop's, or the error.
func Outcome(run workspace.Run) (value json.RawMessage, ok bool) {
	switch ok = run.Status == runner.Succeeded || run.Status == workspace.Skipped; {
	case run.Value != nil && (ok || run.Kind == workspace.WorkflowKind):
		value = run.Value
	case ok:
		value = json.RawMessage("null")
	default:
		value, _ = json.Marshal(failed{FailureOf(run)})
	}
	return value, ok
}
