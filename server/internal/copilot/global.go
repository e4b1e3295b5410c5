package copilot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/manual"
	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// globalRounds leaves room to build, test and repair a few items.
const globalRounds = 24

// Plan looks around and writes a plan as a document. It is offered no tool that changes or runs anything.
const Plan Mode = "plan"

func workspaceModes() map[Mode]talkMode {
	readOnly := func(t *talk) error {
		t.toolbox.tools = slices.DeleteFunc(t.toolbox.tools, func(tool plugins.Tool) bool { return tool.Mutates })
		return nil
	}
	return map[Mode]talkMode{Agent: {carryOut: (*talk).assist}, Plan: {carryOut: (*talk).assist, prepare: readOnly}}
}

// assist is the one conversation that answers, opens pages, reads runs and builds.
func (t *talk) assist(ctx context.Context) error {
	if t.model.Tools {
		outcome, err := t.run(ctx, t.globalTask(ctx))
		if llm.KindOf(err) != llm.NoTools {
			return t.conclude(outcome, err)
		}
		t.model.Tools = false
	}
	t.notice("This model cannot call tools, so here it only answers from the manual. To find, build and test items, choose one that can.")
	task := agent.Task{Instructions: instructions("global_manual"), Scene: t.scene(), Verbatim: true}
	for _, passage := range manual.Search(t.ask.Request) {
		task.Scene.Excerpts = append(task.Scene.Excerpts, agent.Excerpt{Title: fmt.Sprintf("[%s](%s)", passage.Title, passage.Link), Text: passage.Text})
	}
	return t.conclude(t.run(ctx, task))
}

func (t *talk) globalTask(ctx context.Context) agent.Task {
	task := agent.Task{
		Instructions: instructions("global_operator"), Scene: t.scene(), Verbatim: true, Limits: agent.Limits{Rounds: globalRounds},
		Toolbox: slices.Concat(t.pageTools(), t.runTools(), t.artifactTools()),
	}
	task.Scene.Details = append(task.Scene.Details, t.surroundings()...)
	if t.reports != nil {
		_, run := t.followJob(t.caller, *t.reports)
		task.Scene.Trial = new(t.knownTrial(ctx, run))
		// These act with no question, and nobody has asked for this turn.
		task.Toolbox = slices.DeleteFunc(task.Toolbox, func(tool agent.Findable) bool {
			return slices.Contains([]string{"write_artifact", "open_page", "review_changes"}, tool.Name)
		})
	}
	switch {
	case t.ask.Mode == Plan:
		task.Instructions = instructions("global_plan")
		offer(&task, func(name string) bool { return name == "write_artifact" })
	case t.caller.Need(workspace.EditItems) == nil:
		task.Instructions, task.Toolbox = instructions("global"), slices.Concat(task.Toolbox, []agent.Findable{t.deleteTool()}, t.previewTools())
		t.authoring().Equip(&task)
		_ = t.session.Brief(ctx, &task) // the tools can find the same
	}
	return task
}

// surroundings say who is asking and where, and which connections they seem to mean.
func (t *talk) surroundings() []diag.Text {
	place := "the workspace " + t.caller.Workspace
	if t.caller.InFork() {
		place = "a fork of the workspace " + t.caller.Root()
	}
	lines := []diag.Text{diag.Textf("User %s, in %s, on %s.", t.caller.User, place, time.Now().UTC().Format("Monday 2006-01-02"))}
	if shown := t.pageOnShow(); shown != "" {
		lines = append(lines, diag.Textf("They are looking at %s.", shown))
	}
	for _, connection := range agent.Mentioned(t.ask.Request, t.connectionsOf(t.caller).All) {
		lines = append(lines, diag.Textf("%s is a %s resource.", connection.Path, connection.Product))
	}
	return lines
}

// pageOnShow names the page that the message was sent from. The rest of its address, such as a search, is not told.
func (t *talk) pageOnShow() string {
	parts := append(strings.Split(strings.TrimPrefix(t.ask.Page, "#/"), "/"), "")
	if item, err := t.config.Workspace.Get(t.caller, parts[1]); err == nil {
		return fmt.Sprintf("the %s %s", item.Kind, item.Path)
	}
	if run, err := t.config.Workspace.FindRun(t.caller, parts[1]); err == nil && parts[0] == "runs" {
		return fmt.Sprintf("the run %s of %s", run.ID, run.Path)
	}
	if known, found := pages[parts[0]]; found {
		return "the page " + known.title
	}
	return ""
}
