package runner

import (
	"slices"

	"headrace/shared/check"
	"headrace/shared/plan"
)

// StepStatus is how far a step came in a run.
type StepStatus string

// The statuses of a step.
const (
	StepDone       StepStatus = "done"
	StepFailed     StepStatus = "failed"
	StepUnfinished StepStatus = "unfinished" // the run ended first
	StepUnused     StepStatus = "unused"     // neither the result nor a writer needs it
)

// StepReport is what became of one step in a run.
type StepReport struct {
	Step   StepRef    `json:"step"`
	Status StepStatus `json:"status" enum:"done,failed,unfinished,unused"`
	Stage  string     `json:"stage,omitempty" doc:"The stage that computed it. The steps of a stage run together and share its time."`
	// Seconds is set only by a profiled run: a plain one fuses steps, so none has a time of its own.
	Seconds *float64     `json:"seconds,omitempty"`
	Outputs []OutputRows `json:"outputs"`
}

// OutputRows is the size of one output of a step.
type OutputRows struct {
	Rows int64 `json:"rows" doc:"-1 if they have not been counted."`
	// Key is that of a Count with the same rows.
	Key string `json:"key,omitempty"`
}

// computed is a query of a run that has succeeded.
type computed struct {
	node  *plan.Node
	rows  int64
	stage string
}

func (j *job) noteComputed(node *plan.Node, rows int64) {
	if !slices.Contains(j.thinned, unwritten(node)) {
		j.computed = append(j.computed, computed{node, rows, j.currentStage})
	}
}

// stepReports takes no query: it has the counts that the run gave anyway, and those that were cached.
func (j *job) stepReports() []StepReport {
	program := j.checked.Program
	if program == nil {
		return nil
	}
	stages := map[*plan.Node]string{}
	for _, query := range j.computed {
		j.remember(query.node, query.rows)
		for _, node := range upstream(query.node) {
			if _, ok := stages[node]; !ok {
				stages[node] = query.stage
			}
		}
	}
	needed := neededSteps(program)
	reports := make([]StepReport, len(program.Steps))
	for i, step := range program.Steps {
		report := StepReport{Step: *j.ref(step), Status: StepUnused}
		for _, frame := range step.Outputs {
			if stage, ok := stages[frame.Node]; ok && needed[step] {
				report.Stage = stage
			}
		}
		switch failure := j.record.Failure; {
		case failure != nil && failure.Step != nil && failure.Step.Index == i:
			report.Status = StepFailed
		case !needed[step]:
		case failure == nil || report.Stage != "" && !j.unsaved(step):
			report.Status = StepDone
		default:
			report.Status = StepUnfinished
		}
		if report.Stage == locatingStage {
			report.Stage = ""
		}
		report.Outputs = j.outputRows(step, report.Status)
		reports[i] = report
	}
	for _, profile := range j.record.Steps {
		report := &reports[profile.Step.Index]
		report.Seconds = &profile.Seconds
		for _, stage := range j.record.Stages {
			if stage.Name == report.Stage && stage.Name != profilingStage { // a writer's work is a stage of its own
				profile.Seconds = stage.Seconds
			}
		}
	}
	return reports
}

func (j *job) outputRows(step *check.Step, status StepStatus) []OutputRows {
	outputs := make([]OutputRows, len(step.Outputs))
	for port, frame := range step.Outputs {
		outputs[port].Rows = -1
		if status == StepDone && frame.Node != nil {
			outputs[port].Key = j.planKey(frame.Node)
			if rows, known := j.knownRows(frame.Node); known {
				outputs[port].Rows = rows
			}
		}
	}
	return outputs
}

// unsaved reports whether step is a writer whose file was not put in place.
func (j *job) unsaved(step *check.Step) bool {
	write, ok := step.Outputs[0].Node.Op.(*plan.Write)
	return ok && !slices.ContainsFunc(j.record.Written, func(file Written) bool { return file.Path == write.Target.Path })
}

func neededSteps(program *check.Program) map[*check.Step]bool {
	needed := map[*check.Step]bool{}
	if program.Result != nil {
		needed[program.Result.Step] = true
	}
	writes := program.Writes()
	for _, step := range slices.Backward(program.Steps) {
		if needed[step] = needed[step] || slices.Contains(writes, step.Outputs[0].Node); !needed[step] {
			continue
		}
		for _, input := range step.Inputs {
			if input != nil {
				needed[input.Step] = true
			}
		}
	}
	return needed
}
