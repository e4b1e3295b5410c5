package author

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/script"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// CheckWorkflow wires by name what an edit left unset, and then refuses the edit if it adds a fault.
func CheckWorkflow(ctx context.Context, host Host, before, after change.Files) (Proposal, error) {
	facts, err := host.WorkflowFacts(ctx, after)
	if err != nil {
		return Proposal{}, err
	}
	old, _ := openflow.Parse(before)
	files, wired := wire(old, after, facts)
	flow, faults := workflowFaults(files, facts)
	if len(faults) > 0 && len(old.Steps) > 0 {
		if facts, err = host.WorkflowFacts(ctx, before); err != nil {
			return Proposal{}, err
		}
		_, standing := workflowFaults(before, facts)
		faults = slices.DeleteFunc(faults, func(f openflow.Diagnostic) bool {
			return sameCode(old.Step(f.Step), flow.Step(f.Step)) && slices.ContainsFunc(standing, func(other openflow.Diagnostic) bool {
				return other.Step == f.Step && other.Message.String() == f.Message.String()
			})
		})
	}
	proposal := Proposal{Topics: workflowTopics(flow)}
	for _, fault := range faults {
		proposal.Faults = append(proposal.Faults, stepFault(fault.Step, fault.Diagnostic))
	}
	for step := range flow.All() {
		if step.Type == openflow.RawScript && !sameCode(old.Step(step.ID), step) && step != flow.Preprocessor && IsLibrary(ctx, host.Runner.Scripts(), step.Language, step.Content) {
			proposal.Faults = append(proposal.Faults, stepFault(step.ID, diag.Diagnostic{Message: diag.Textf("its code has no %s function", script.Main)}))
		}
	}
	if len(proposal.Faults) > 0 {
		return proposal, nil
	}
	if proposal.Files = maps.Clone(files); len(wired) > 0 {
		proposal.Note = diag.Textf("Wired by name: %s.", strings.Join(wired, ", "))
	}
	return proposal, nil
}

func sameCode(a, b *openflow.Step) bool {
	return a == b || a != nil && b != nil && a.Language == b.Language && a.Content == b.Content
}

// workflowFaults counts as faults the warnings that something has no effect, since a model would not notice.
func workflowFaults(files change.Files, facts openflow.Facts) (*openflow.Flow, []openflow.Diagnostic) {
	flow, found := openflow.Parse(files)
	found = append(found, lostAnswers(flow.Steps)...)
	return flow, slices.DeleteFunc(openflow.Merge(found, openflow.Check(flow, facts)), func(d openflow.Diagnostic) bool {
		return d.Severity == diag.Warning && !slices.Contains([]string{"unknown-input", "misspelt-option", "no-effect"}, d.Code)
	})
}

// stepFault has no line, since the model has not seen the text that the checker read.
func stepFault(id string, found diag.Diagnostic) change.Fault {
	if found.Code == "unknown-name" || found.Code == "javascript" {
		found.Hint = diag.Textf(`%s; a text constant needs quotes of its own, as in '"text"'`, cmp.Or(found.Hint.String(), "this is JavaScript"))
	}
	if id == "" {
		return change.Fault{Diagnostic: found}
	}
	return change.Fault{Diagnostic: found, Name: "step " + id}
}

// lostAnswers finds the steps that read an approval's answer where it is null, which a test does not reach.
func lostAnswers(steps []*openflow.Step) (found []openflow.Diagnostic) {
	waits := func(step *openflow.Step) bool { return step.Suspend != nil }
	for i, step := range steps {
		readsAnswer := slices.ContainsFunc(step.Expressions(), func(expression *openflow.Expr) bool {
			return slices.ContainsFunc(expression.References(), func(r openflow.Reference) bool { return r.Name == "resume" || r.Name == "resumes" })
		})
		if readsAnswer && !slices.ContainsFunc(slices.Collect(openflow.Walk(steps[max(i-1, 0):i]...)), waits) {
			message := diag.Textf("resume is null here: only the step right after one with suspend can read it, and must pass it on in its result")
			found = append(found, openflow.Diagnostic{Step: step.ID, Diagnostic: diag.Diagnostic{Severity: diag.Error, Message: message}})
		}
		for _, body := range step.Bodies() {
			found = append(found, lostAnswers(body)...)
		}
	}
	return found
}
