package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const listedRuns, countedRuns = 20, 1000

type (
	listRunsArguments struct {
		Status string `json:"status,omitempty" jsonschema:"queued, running, waiting, succeeded, failed, cancelled, interrupted, skipped or missed"`
		Path   string `json:"path,omitempty" jsonschema:"Of an item or a folder"`
		Hours  int    `json:"hours,omitempty" jsonschema:"How far back to look"`
	}
	getRunArguments struct {
		ID     string `json:"id"`
		Values bool   `json:"values,omitempty" jsonschema:"Asks the user to share its inputs, result, error text and log"`
	}
)

func (t *talk) runTools() []agent.Findable {
	return []agent.Findable{
		lookup(t.toolbox, "list_runs", "Lists the latest runs, and counts those in the queue.", t.listRuns),
		ownTool("get_run", "Shows how a run ended: its failed step and error class, or its result's type.", t.getRun),
	}
}

func (t *talk) listRuns(_ context.Context, in listRunsArguments, call *ToolCall) (string, error) {
	call.Title = "List runs"
	filter := workspace.RunFilter{Paging: store.Paging{Limit: listedRuns}, Status: strings.Fields(strings.ReplaceAll(in.Status, ",", " ")), Path: in.Path}
	if in.Hours > 0 {
		filter.Since = time.Now().Add(-time.Duration(min(in.Hours, 1_000_000)) * time.Hour)
	}
	page, err := t.config.Workspace.SearchRuns(t.caller, filter)
	if err != nil {
		return "", err
	}
	queue, err := t.queue()
	lines := []string{queue}
	for _, run := range page.Runs {
		lines = append(lines, describeRun(run))
	}
	switch {
	case len(page.Runs) == 0:
		lines = append(lines, "No run matches.")
	case page.Next != "":
		lines = append(lines, "There are earlier ones.")
	}
	return strings.Join(lines, "\n"), err
}

func (t *talk) queue() (string, error) {
	var counts []string
	for _, status := range workspace.UnfinishedStatuses() {
		page, err := t.config.Workspace.SearchRuns(t.caller, workspace.RunFilter{Paging: store.Paging{Limit: countedRuns}, Status: []string{status}})
		if err != nil {
			return "", err
		}
		count := fmt.Sprint(len(page.Runs), " ", status)
		if page.Next != "" {
			count = "over " + count
		}
		counts = append(counts, count)
	}
	return "The queue now: " + strings.Join(counts, ", ") + ".", nil
}

// describeRun leaves out a run's reason, which a user or a script may have written.
func describeRun(run workspace.RunSummary) string {
	return fmt.Sprintf("%s: %s %s, %s, %s, %.1f s, trigger %s, by %s",
		run.ID, run.Kind, run.Path, run.Status, run.Created.UTC().Format(time.RFC3339), run.Seconds, run.Trigger.Type, run.Author)
}

func (t *talk) getRun(ctx context.Context, in getRunArguments, call *ToolCall) (agent.Finding, error) {
	call.Title = "Read a run"
	run, err := t.config.Workspace.FindRun(t.caller, in.ID)
	if err != nil {
		return t.toolbox.fail(ctx, call, err)
	}
	call.Title, call.Run = "Read a run of "+run.Path, run.ID
	trial := t.knownTrial(ctx, run)
	finding, err := t.toolbox.perform(ctx, call, Question{}, func() (agent.Finding, error) {
		if !in.Values {
			return agent.Finding{Text: describeRun(run.Summary())}, nil
		}
		inputs, err := json.Marshal(run.Inputs)
		return agent.Finding{Text: fmt.Sprintf("%s\nInputs: %s\n%s", describeRun(run.Summary()), inputs, cmp.Or(dataOf(trial), run.Reason)), Data: true}, err
	})
	if !finding.Shared {
		finding.Trial = &trial
	}
	return finding, err
}

// knownTrial is trialOf with the code that ran, whose words may be named as the result's keys.
func (t *talk) knownTrial(ctx context.Context, run workspace.Run) agent.Trial {
	trial := t.trialOf(ctx, t.caller, run)
	files, _ := t.config.Workspace.RunFiles(t.caller, run) // without them no key is named
	for _, craft := range craftsOf(run.Kind) {
		if craft.Code != nil && len(files) > 0 {
			trial.Known = slices.Concat(trial.Known, craft.Code(files))
		}
	}
	return trial
}
