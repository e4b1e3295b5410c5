package author

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/plan"
)

// pipelines is the craft's state for one task.
type pipelines struct {
	Host
	index FolderIndex
	facts plan.Facts
}

func pipelineCraft(host Host) Craft {
	p := &pipelines{Host: host, facts: plan.Facts{}}
	return Craft{
		Kind:   workspace.PipelineKind,
		Guides: []Guide{guide("pipeline", `pipeline|flowframe|polars`)},
		Scene:  p.scene,
		Build:  p.build,
		// Its text may hold cells, and so may its columns' names. The model has been told the others.
		Code: func(change.Files) []string { return nil },
	}
}

// open runs none of the item's code steps: an earlier write of this task may have put them there.
func (p *pipelines) open(ctx context.Context, item Item) (PipelineChecker, *change.Pipeline, error) {
	maps.Copy(p.facts, item.Facts)
	checker := PipelineChecker{Runner: p.Runner, Folder: p.Folder, Resources: p.Connections.Resources, Facts: p.facts}
	checker.Saved = change.Open(change.Files{}, check.Options{})
	current, err := checker.Open(ctx, item.Files)
	return checker, current, err
}

// asideTime is how long a pipeline's sources are waited for. Without them its columns are only unknown.
const asideTime = 5 * time.Second

// Aside opens a pipeline that a task refers to, against the real data. It runs none of its code steps.
func (h Host) Aside(ctx context.Context, item Item) agent.Aside {
	aside := agent.Aside{Pipeline: change.Open(item.Files, check.Options{Facts: item.Facts}), Restored: item.Restored}
	if len(aside.Pipeline.Program.Needs) == 0 {
		return aside
	}
	ctx, stop := context.WithTimeout(ctx, asideTime)
	defer stop()
	if _, checked, err := (&pipelines{Host: h, facts: plan.Facts{}}).open(ctx, item); err == nil {
		aside.Pipeline = checked
	}
	return aside
}

func (p *pipelines) scene(ctx context.Context, item Item, request string) (scene agent.Scene, err error) {
	scene = agent.Scene{Request: request, Restored: item.Restored}
	if _, scene.Pipeline, err = p.open(ctx, item); err != nil {
		return scene, err
	}
	if scene.Tables, err = p.index.Tables(ctx, p.Folder, request); err != nil {
		return scene, err
	}
	scene.Restored = slices.Concat(scene.Restored, scene.FalseHeaders())
	err = p.Connections.AddTo(ctx, &scene, p.Folder)
	return scene, err
}

func (p *pipelines) build(ctx context.Context, item Item, text Writing) (Proposal, error) {
	checker, current, err := p.open(ctx, item)
	if err != nil {
		return Proposal{}, err
	}
	reply := text.Hidden.Code(text.Code)
	edited, faults, err := checker.Apply(ctx, current, reply.Code)
	if err != nil || len(faults) > 0 {
		return Proposal{Faults: faults}, err
	}
	return Proposal{Files: edited.Files(), Pipeline: edited, Restored: reply.Restored}, nil
}

// listed are the receivers whose methods a prompt names. An expression's own are Polars', which models know.
var listed = []string{"frame", "ff", "str", "dt", "list"}

func methodLists() string {
	var lists strings.Builder
	for _, receiver := range listed {
		lists.WriteString(receiver + ":")
		for _, op := range ops.All() {
			if op.Receiver() == receiver && op.Effect == ops.Pure && !op.Uncommon {
				lists.WriteString(" " + op.Method())
			}
		}
		lists.WriteString("\n")
	}
	return lists.String()
}
