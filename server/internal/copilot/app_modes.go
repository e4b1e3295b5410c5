package copilot

import (
	"context"
	"fmt"
	"regexp"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/workspace"
)

func appModes() map[Mode]talkMode {
	modes := codeModes()
	modes[Agent] = talkMode{carryOut: (*talk).editApp}
	return modes
}

func (t *talk) editApp(ctx context.Context) error {
	return t.editOpen(ctx, func(task *agent.Task) error {
		if !t.model.Tools {
			t.notice("This model cannot call tools, so it rewrites whole files, and can neither search nor see the preview.")
		}
		if !t.model.Images {
			task.Instructions += "\n\nYou cannot see how the app looks; if that matters, ask the user to describe it."
		}
		task.Toolbox, task.Limits.Rounds = append(task.Toolbox, t.previewTools()...), globalRounds
		offer(task, func(name string) bool { return name == consoleTool || name == runsTool })
		return t.session.Brief(ctx, task)
	})
}

// addElement tells where an element that the user picked in a preview was written. What it shows is data, and is not sent.
func (t *talk) addElement(mention Mention, scene *agent.Scene) error {
	if t.item.Kind != workspace.AppKind {
		return workspace.Refuse(workspace.Invalid, "Only an app's own chat takes an element of its preview.")
	}
	// The app itself reports these, so it could put a cell in them.
	tag := regexp.MustCompile(`^(a|b|button|canvas|circle|div|form|h[1-6]|header|i|img|input|label|li|main|p|path|rect|section|select|span|strong|svg|table|td|text|textarea|th|tr|ul)\b`).FindString(mention.ID)
	excerpt := agent.Excerpt{Title: "In the preview, the user points at an element", Text: "Its place in the code is not known."}
	if tag != "" {
		excerpt.Title += " <" + tag + ">"
	}
	if line := author.LineOf(t.item.Files[mention.Path], mention.Line); line != "" && author.CheckShowable(mention.Path) == nil {
		excerpt.Text = fmt.Sprintf("It is drawn by %s:%d: %s", mention.Path, mention.Line, line)
	}
	scene.Excerpts = append(scene.Excerpts, excerpt)
	return nil
}
