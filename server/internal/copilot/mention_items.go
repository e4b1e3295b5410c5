package copilot

import (
	"cmp"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// shown returns an item as its craft lets a model read it. Of a pipeline, whose code may hold cells, that is only what it takes.
func (t *talk) shown(kind workspace.Kind, path string, files change.Files) (author.Shown, error) {
	if kind == workspace.PipelineKind {
		return author.Shown{About: "(only its inputs)", Text: parametersOf(jobs.PipelineSchema(files))}, nil
	}
	crafts := craftsOf(kind)
	if len(crafts) == 0 || crafts[0].Text == nil {
		return author.Shown{}, workspace.Refuse(workspace.Invalid, "A %s cannot be shown to a model.", kind)
	}
	return crafts[0].Text(author.Item{Ref: author.Ref{Kind: kind, Path: path}, Files: files}, "")
}

func (t *talk) addItem(mention Mention, scene *agent.Scene) error {
	item, err := t.config.Workspace.Get(t.caller, mention.ID)
	if err != nil {
		return err
	}
	shown, err := t.shown(item.Kind, item.Path, item.Files)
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
			source, _ := t.ask.Place.Read(t.item.Kind, files) // a new step or file was empty before
			texts[i] = source.Code
			continue
		}
		shown, err := t.shown(t.item.Kind, t.item.Path, files)
		if texts[i] = shown.Text; err != nil {
			return err
		}
	}
	scene.Excerpts = append(scene.Excerpts, agent.Excerpt{
		Title: "What the draft changes in the deployed version", Language: "diff", Text: cmp.Or(change.Unified(texts[0], texts[1]), "(nothing)"),
	})
	return nil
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
	trial.Message = clip(trial.Message)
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
