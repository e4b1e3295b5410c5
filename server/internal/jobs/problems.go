package jobs

import (
	"cmp"
	"context"
	"slices"

	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// Problems lists the mistakes in the files of a script or a workflow, each with its line. It runs and installs nothing.
func (s *Service) Problems(ctx context.Context, caller workspace.Caller, kind workspace.Kind, files change.Files) ([]string, error) {
	if kind == workspace.WorkflowKind {
		_, problems, err := s.checkWorkflow(ctx, library{space: s.space, caller: caller}, files)
		return problems, err
	}
	if err := checkScriptFiles(files); err != nil {
		return nil, err
	}
	source := ScriptOf("", files)
	if source.Language == "" {
		return nil, errNoCode
	}
	if problem := s.checkScript(ctx, source); problem != "" {
		return []string{problem}, ctx.Err()
	}
	return nil, nil
}

// checkScript returns the first mistake, since those after it may only follow from it.
func (s *Service) checkScript(ctx context.Context, source workflow.Script) string {
	signature, err := s.config.Scripts.Signature(ctx, source.Language, source.Code, script.Main)
	return cmp.Or(textOf(err), firstError(source.Code, signature.Diagnostics))
}

func (s *Service) checkWorkflow(ctx context.Context, items library, files change.Files) (flow *openflow.Flow, problems []string, err error) {
	flow, found, err := s.engine.Check(ctx, files, items, s.signatures(items))
	for _, one := range found {
		if one.Severity != diag.Warning {
			problems = append(problems, placed(flow.Text, one.Diagnostic))
		}
	}
	for step := range flow.All() {
		if isOnlyOutlined(step) {
			problems = append(problems, "step "+step.ID+" has instructions for its items or a condition, and is yet to be written")
		}
	}
	return flow, problems, err
}

// isOnlyOutlined is true of a loop or a branch that the builder has yet to write, which would quietly do nothing.
func isOnlyOutlined(step *openflow.Step) bool {
	standsIn := func(node *openflow.Node, expression *openflow.Expr, placeholder string) bool {
		return !node.Get("instructions").IsNull() && expression != nil && expression.Code == placeholder
	}
	return step.Iterator != nil && standsIn(step.Node, step.Iterator.Expr, "[]") ||
		slices.ContainsFunc(step.Branches, func(branch *openflow.Branch) bool { return standsIn(branch.Node, branch.If, "false") })
}
