package copilot

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/manual"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// globalRounds leaves room to build, test and repair a few items.
const globalRounds = 24

func workspaceModes() map[Mode]talkMode {
	return map[Mode]talkMode{Agent: {carryOut: (*talk).assist}}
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
	}
	if t.caller.Need(workspace.EditItems) == nil {
		task.Instructions, task.Toolbox = instructions("global"), append(task.Toolbox, t.deleteTool())
		t.authoring().Equip(&task)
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

// likelyTools has, for some findable tools, the words of a request that call for them. They are then offered at
// once, which spares a round of searching.
var likelyTools = map[string]string{
	"search_workspace":      `find|search|which|list|existing|is there|do (we|i) have|my|our`,
	"get_runnable_details":  `what does|explain|inputs? of|parameters? of|existing`,
	"search_docs":           `^(how|what|where|why|when|can|does|is)|headrace|manual|docs?|documentation`,
	"open_page":             `open|go to|take me|show me|navigate|where`,
	"review_changes":        `review|deploy|compare|publish`,
	"list_runs":             `runs|ran|queued?|running|failed|failing|failures?|last run|jobs?`,
	"get_run":               `(this|that|the|last|latest) run|failed|failing|failures?|background`,
	"delete_workspace_item": `delete|discard|trash|remove the \w+ \S+/\S+`,
	"write_artifact":        `plan|document|artifact|write-?up|spec|notes?`,
	"read_artifact":         `(the|that|this|your) (plan|document|artifact|write-?up|spec)`,
	"get_db_schema":         `sql|query|database|db|schema|postgres\w*|mysql|snowflake|bigquery`,
	"search_npm_packages":   `npm|packages?|library`,
}

func offerLikely(task *agent.Task) {
	for i, tool := range task.Toolbox {
		if words := likelyTools[tool.Name]; words != "" && regexp.MustCompile(`(?i)\b(`+words+`)\b`).MatchString(task.Scene.Request) {
			task.Toolbox[i].Loaded, task.Toolbox[i].Named = true, false
		}
	}
}
