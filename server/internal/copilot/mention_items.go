package copilot

import (
	"cmp"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/clip"
	"headrace/shared/openflow"
)

// shown returns a version of an item as a model may read it.
func (t *talk) shown(item workspace.Item, files change.Files) (author.Shown, error) {
	kind := item.Kind
	if kind == workspace.PipelineKind {
		aside, err := t.aside(t.life, t.caller, item, files)
		if err != nil {
			return author.Shown{}, err
		}
		return author.Shown{About: "(less its cells)", Text: "Inputs: " + parametersOf(jobs.PipelineSchema(files)) + "\n" + aside.Text()}, nil
	}
	crafts := craftsOf(kind)
	if len(crafts) == 0 || crafts[0].Text == nil {
		return author.Shown{}, workspace.Refuse(workspace.Invalid, "A %s cannot be shown to a model.", kind)
	}
	return crafts[0].Text(author.Item{Ref: author.Ref{Kind: kind, Path: item.Path}, Files: files}, "")
}

func (t *talk) addItem(mention Mention, scene *agent.Scene) error {
	item, err := t.config.Workspace.Get(t.caller, mention.ID)
	if err != nil {
		return err
	}
	shown, err := t.shown(item, item.Files)
	title := strings.TrimSpace("For reference, the " + string(item.Kind) + " " + item.Path + " " + shown.About)
	scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: title, Text: shown.Text})
	return err
}

func (t *talk) addDeployedDiff(_ Mention, scene *agent.Scene) error {
	if t.item.ID == "" {
		return workspace.Refuse(workspace.Invalid, "This chat is about no one item, so it has no deployed version to compare with.")
	}
	release, err := t.config.Workspace.Release(t.caller, t.item.ID, 0)
	if isRefusal(err, workspace.NotFound) {
		return workspace.Refuse(workspace.Invalid, "This %s has not been deployed yet, so there is nothing to compare it with.", t.item.Kind)
	} else if err != nil {
		return err
	}
	var texts [2]string
	for i, files := range []change.Files{release.Files, t.item.Files} {
		if t.ask.Place != nil {
			source, _ := t.sourceIn(files) // a new step or file was empty before
			texts[i] = source.Code
			continue
		}
		shown, err := t.shown(t.item, files)
		if texts[i] = shown.Text + codeLeftOut(shown, files); err != nil {
			return err
		}
	}
	scene.Excerpts = append(scene.Excerpts, agent.Excerpt{
		Title: "What the draft changes in the deployed version", Language: "diff", Text: cmp.Or(change.Unified(texts[0], texts[1]), "(nothing)"),
	})
	return nil
}

// codeLeftOut returns that of a long workflow's steps, which its text only marks. Any other item has none.
func codeLeftOut(shown author.Shown, files change.Files) (code string) {
	if flow, _ := openflow.Parse(files); shown.About != "" {
		for step := range flow.All() {
			if step.Content != "" {
				code += "\n# The code of step " + step.ID + "\n" + step.Content
			}
		}
	}
	return code
}

// addFailedRun tells where a run, or one of its steps, failed and the error's class.
func (t *talk) addFailedRun(mention Mention, scene *agent.Scene) error {
	trial, err := t.failedTrial(mention)
	if scene.Trial == nil { // else its text may have been shared already
		scene.Trial = &trial
	}
	return err
}

// addErrorText also sends the error's words. They are data, so only the user's own act leads here, and the turn shows them.
func (t *talk) addErrorText(mention Mention, scene *agent.Scene) error {
	trial, err := t.failedTrial(mention)
	if err == nil {
		trial, err = t.share(trial)
	}
	trial.Message = clip.Bytes(trial.Message, keptBytes)
	scene.Trial, t.sharedText = &trial, dataOf(trial)
	return err
}

// failedTrial has no log, which the user has not been asked about.
func (t *talk) failedTrial(mention Mention) (agent.Trial, error) {
	run, err := t.config.Workspace.FindRun(t.caller, mention.ID)
	if err != nil {
		return agent.Trial{}, err
	}
	trial := t.trialOf(t.life, t.caller, run)
	if mention.Path != "" {
		step, err := t.config.Jobs.Step(t.caller, run.ID, mention.Path)
		if err != nil {
			return agent.Trial{}, err
		}
		if trial = (agent.Trial{Status: string(step.Status), Step: step.ID}); step.Error != nil {
			trial.Class, trial.Message, trial.Line = step.Error.Name, step.Error.Message, jobs.Failure{Stack: step.Error.Stack}.Line()
		}
	}
	if !trial.Failed() {
		return agent.Trial{}, workspace.Refuse(workspace.Invalid, "That run did not fail, so it has no error.")
	}
	source, _ := t.source() // a chat may be about no code
	trial.Log, trial.Known = "", append(trial.Known, source.Code)
	return trial, nil
}
