package jobs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/resources"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

const blankWorkflow = "summary: \"\"\nvalue:\n  modules: []\n"

// namedKinds has the kind of item that each type of step names by its path.
var namedKinds = map[openflow.StepType]workspace.Kind{
	openflow.Script: workspace.ScriptKind, openflow.Subflow: workspace.WorkflowKind, openflow.Pipeline: workspace.PipelineKind,
}

func (s *Service) workflowRules() workspace.KindRules {
	return workspace.KindRules{
		Kind:  workspace.WorkflowKind,
		Blank: change.Files{openflow.File: blankWorkflow},
		Check: func(files change.Files) error {
			if _, ok := files[openflow.File]; !ok {
				return workspace.Refuse(workspace.Invalid, "A workflow needs the file %s.", openflow.File)
			}
			return nil
		},
		Allows: s.allowsWorkflow,
		Summary: func(files change.Files) string {
			flow, _ := openflow.Parse(files)
			return flow.Summary
		},
		Describe: flowedit.Describe,
		Merge:    flowedit.Merge,
		Prepare:  s.prepareWorkflow,
		Follow:   followMove,
	}
}

// allowsWorkflow lets anyone put together what others have deployed, even where they may write no code of their own.
func (s *Service) allowsWorkflow(caller workspace.Caller, files change.Files) error {
	refusal := s.space.MayWriteCode(caller)
	if refusal == nil {
		return nil
	}
	flow, _ := openflow.Parse(files)
	for step := range flow.All() {
		if step.Type == openflow.RawScript {
			return refusal
		}
	}
	return nil
}

func (s *Service) prepareWorkflow(ctx context.Context, candidate workspace.Candidate) (prepared workspace.Prepared, err error) {
	if err := s.allowsWorkflow(candidate.Caller, candidate.Files); err != nil {
		return prepared, err
	}
	flow, problems, err := s.checkWorkflow(ctx, library{space: s.space, caller: candidate.Caller, peers: candidate.Peer}, candidate.Files)
	if prepared.Problems = problems; err != nil {
		return prepared, err
	}
	deployed, _ := s.space.Released(candidate.Caller, workspace.WorkflowKind, candidate.Path, 0) // a new workflow has none
	before, _ := openflow.Parse(deployed.Files)
	prepared.Files = maps.Clone(candidate.Files)
	named := map[*openflow.Step]string{}
	for step := range flow.All() {
		if step.Type != openflow.RawScript {
			continue
		}
		lock, err := s.Lock(ctx, candidate, inline(candidate.Path, step), inline(candidate.Path, before.Step(step.ID)))
		switch {
		case err != nil:
			prepared.Problems = append(prepared.Problems, fmt.Sprintf("The dependencies of step %s could not be locked: %s", step.ID, err))
		case step.LockFile != "":
			prepared.Files[step.LockFile] = lock
		case lock != step.Lock:
			name := freeName(prepared.Files, plain(step.ID), ".lock")
			prepared.Files[name], named[step] = lock, "!inline "+name
		}
	}
	if prepared.Files[openflow.File], err = setField(flow, "lock", named); err != nil {
		return workspace.Prepared{Problems: append(prepared.Problems, "The steps' locks could not be written into "+openflow.File+": "+err.Error())}, ctx.Err()
	}
	return prepared, ctx.Err()
}

func inline(path string, step *openflow.Step) workflow.Script {
	if step == nil {
		return workflow.Script{}
	}
	return workflow.Script{Language: step.Language, Code: step.Content, Lock: step.Lock, Path: path + "/" + step.ID}
}

func freeName(files change.Files, stem, extension string) string {
	for name, n := stem+extension, 2; ; name, n = stem+"_"+strconv.Itoa(n)+extension, n+1 {
		if _, taken := files[name]; !taken {
			return name
		}
	}
}

// setField returns a workflow's text with one field of some steps' values set, and all else as it was.
func setField(flow *openflow.Flow, field string, values map[*openflow.Step]string) (string, error) {
	if len(values) == 0 {
		return flow.Text, nil
	}
	byNode := map[*openflow.Node]string{}
	for step, value := range values {
		byNode[step.Node] = value
	}
	document := yamltext.Read(flow.Text, flow.Root)
	root := document.Root
	var visit func(node *openflow.Node, path []string)
	visit = func(node *openflow.Node, path []string) {
		if value, changes := byNode[node]; changes {
			root = root.Set(append(slices.Clip(path), "value", field), yamltext.Text(value))
		}
		for i, item := range node.Items {
			visit(item, append(slices.Clip(path), strconv.Itoa(i)))
		}
		for _, entry := range node.Entries {
			visit(entry.Value, append(slices.Clip(path), entry.Key.Text))
		}
	}
	visit(flow.Root, nil)
	return document.Write(root)
}

// followMove points the steps and the values that name a renamed item at its new path.
func followMove(files change.Files, move workspace.Move) change.Files {
	if !strings.Contains(files[openflow.File], move.From) {
		return nil
	}
	if followed := resources.FollowReferences(files, openflow.File, move); followed != nil {
		return followed
	}
	flow, _ := openflow.Parse(files)
	moved := map[*openflow.Step]string{}
	for step := range flow.All() {
		if namedKinds[step.Type] == move.Kind && step.Path == move.From {
			moved[step] = move.To
		}
	}
	text, err := setField(flow, "path", moved)
	if err != nil || len(moved) == 0 {
		return nil
	}
	files = maps.Clone(files)
	files[openflow.File] = text
	return files
}
