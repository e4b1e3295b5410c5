package copilot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
)

// Mention is something that the user adds to a request, such as a selection or another item.
type Mention struct {
	Kind  string `json:"kind" maxLength:"40" doc:"selection (text), schema (path of a database or GraphQL resource), diff (against the deployed version), item (id), element (of an app's preview: id is its tag, path and line where it was written), failure (id of a run, and path of a step's key: where it failed and the error's class) or error (the same, with the error's text, which may hold data)."`
	ID    string `json:"id,omitempty" maxLength:"200" doc:"Of an item or a run."`
	Path  string `json:"path,omitempty" maxLength:"500"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"text,omitempty" maxLength:"100000"`
	Label string `json:"label,omitempty" maxLength:"600" doc:"What the chat shows for it. It is not sent."`
}

const schemaMention = "schema"

// resolver adds what a mention stands for to a scene.
type resolver struct {
	// now is called before the turn is recorded, and its error refuses the request.
	now func(*talk, Mention, *agent.Scene) error
	// later is for what takes another server's answer. The turn goes on without it if there is none.
	later func(*talk, context.Context, Mention, *agent.Scene)
}

// mentionKinds is the one table of what a request can mention.
func mentionKinds() map[string]resolver {
	return map[string]resolver{
		"selection":   {now: (*talk).addSelection},
		"diff":        {now: (*talk).addDeployedDiff},
		"item":        {now: (*talk).addItem},
		"element":     {now: (*talk).addElement},
		"failure":     {now: (*talk).addFailedRun},
		"error":       {now: (*talk).addErrorText},
		schemaMention: {later: (*talk).addSchema},
	}
}

func (t *talk) readMentions() error {
	kinds := mentionKinds()
	for _, mention := range t.ask.Context {
		kind, known := kinds[mention.Kind]
		if !known {
			return workspace.Refuse(workspace.Invalid, "There is no context of kind %q; there are %s.", mention.Kind, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
		}
		if kind.now != nil {
			if err := kind.now(t, mention, &t.mentioned); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *talk) fetchMentions(ctx context.Context) {
	for _, mention := range t.ask.Context {
		if later := mentionKinds()[mention.Kind].later; later != nil {
			later(t, ctx, mention, &t.mentioned)
		}
	}
}

func (t *talk) addSelection(mention Mention, scene *agent.Scene) error {
	title := "The user has selected"
	if part := cmp.Or(mention.Path, t.place().Step, t.place().File); part != "" {
		title += ", in " + part
	}
	scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: title, Text: mention.Text})
	return nil
}

func (t *talk) addSchema(ctx context.Context, mention Mention, scene *agent.Scene) {
	product, lines, err := t.config.Catalog.Outline(ctx, t.caller, mention.Path)
	if err != nil {
		t.notice(fmt.Sprintf("The schema of %s was not sent. %s", mention.Path, workspace.Plainly(err)))
		return
	}
	title := fmt.Sprintf("The schema of the %s resource %s", product, mention.Path)
	scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: title, Text: cmp.Or(lines, "(empty)"), Cut: agent.KeepRelevant})
}
