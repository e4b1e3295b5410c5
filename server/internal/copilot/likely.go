package copilot

import (
	"regexp"

	"headrace/server/internal/agent"
)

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
	screenshotTool:          `looks|(it|this|that|app|page) look|appearance|too (small|big|wide|narrow|dark)|screenshot|ugly|layout|overlap\w*|(mis)?align\w*|colou?rs?|spacing|cramped|cut off|visual\w*|redesign|prettier`,
	consoleTool:             `console|crash\w*|blank`,
	"search_npm_packages":   `npm|packages?|library`,
}

func offerLikely(task *agent.Task) {
	offer(task, func(name string) bool {
		return likelyTools[name] != "" && regexp.MustCompile(`(?i)\b(`+likelyTools[name]+`)\b`).MatchString(task.Scene.Request)
	})
}

// offer loads some of a task's findable tools from the start.
func offer(task *agent.Task, chosen func(name string) bool) {
	for i, tool := range task.Toolbox {
		if chosen(tool.Name) {
			task.Toolbox[i].Loaded, task.Toolbox[i].Named = true, false
		}
	}
}
