package agent

import (
	"strings"
	"testing"
	"time"

	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/check"
)

func TestAPauseDoesNotCountAgainstTheTimeLimit(t *testing.T) {
	r := &run{started: time.Now().Add(-time.Hour)}
	if r.stalled(llm.Message{}) == "" {
		t.Error("an hour's work went on")
	}
	r.task.Limits.Waited = func() time.Duration { return time.Hour }
	if reason := r.stalled(llm.Message{}); reason != "" {
		t.Errorf("after an hour's pause: %s", reason)
	}
}

func TestASelectionDoesNotHideTheTasksOwnSteps(t *testing.T) {
	const code = "import flowfile as ff\na = ff.from_dict({\"n\": [1]})\nother = a.head(2)\n"
	start := change.Open(change.Files{change.CodeFile: code}, check.Options{})
	p := newPrompter(Task{Scene: Scene{Pipeline: start, Pinned: []string{start.Graph.Nodes[0].ID}}}, llm.Model{})
	p.look(start.Edited(change.Files{change.CodeFile: code + "added = a.head(1)\n"}))
	if shown := p.describePipeline(sceneBudget); !strings.Contains(shown, "added = ") || strings.Contains(shown, "other = ") {
		t.Errorf("got\n%s", shown)
	}
}
