package copilot

import (
	"cmp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
)

// Ask starts a turn.
type Ask struct {
	Request    string            `json:"request,omitempty" doc:"What to do. It may be left out with fix_run, and in explain, describe, regenerate, lineage and document."`
	Mode       Mode              `json:"mode,omitempty" maxLength:"40" doc:"The feature. A pipeline's chat has build (the default, which is Simple build), agent, command, chat, auto, explain, describe, regenerate, lineage, diagnose and document. In any other chat the default is agent."`
	Context    []Mention         `json:"context,omitempty" maxItems:"20" doc:"What the model is to be shown besides. Not for a pipeline's chat."`
	Place      *author.CodePlace `json:"place,omitempty" doc:"For the modes code, explain, generate, edit and fix: which of the item's code they are about."`
	Page       string            `json:"page,omitempty" maxLength:"500" doc:"In a workspace chat, the address's fragment that the user is looking at, such as #/runs/ID."`
	Variant    Variant           `json:"variant,omitempty" enum:"live,staged,single" doc:"By default the caller's preference."`
	Verify     *bool             `json:"verify,omitempty" doc:"By default the caller's preference."`
	Steps      []string          `json:"steps,omitempty" maxItems:"1000" doc:"The ids of the selected steps. Only they and their upstream are sent, unless the request holds @flow. Explain, describe and regenerate take exactly one."`
	Script     string            `json:"script,omitempty" maxLength:"500" doc:"In a workflow's mode step, the path of a script from /api/hub that the step is to run, in place of new code."`
	Runs       int               `json:"runs,omitempty" minimum:"0" maximum:"50" doc:"How many of the latest runs lineage looks at; by default 10."`
	FixRun     string            `json:"fix_run,omitempty" doc:"The id of a failed run. The model is told its step and the error's class."`
	ShareError bool              `json:"share_error,omitempty" doc:"Also sends the error's full text, which may hold cell values."`
	Images     []Attachment      `json:"images,omitempty" maxItems:"8" doc:"Pictures that the model is to see."`
	Files      []TextFile        `json:"files,omitempty" maxItems:"8" doc:"Text files that the model may read for the rest of the chat. In a pipeline's chat, only for chat, agent and auto."`
}

// wholePipeline in a request pins every step.
const wholePipeline = "@flow"

// recalledTurns bounds the turns that are read for a model's memory, which then keeps what fits.
const recalledTurns = 40

func (s *Service) order(caller workspace.Caller, item workspace.Item, ask Ask) (Order, error) {
	preferences, err := s.Preferences(caller)
	if err != nil {
		return Order{}, err
	}
	order := Order{
		Mode: cmp.Or(ask.Mode, SimpleBuild), Variant: cmp.Or(ask.Variant, preferences.Variant), Verify: *cmp.Or(ask.Verify, &preferences.Verify),
		Folder: s.config.Workspace.Folder(caller), Connections: s.connectionsOf(caller), Title: item.Path, Files: item.Files, Facts: item.Facts,
	}
	feature := features[order.Mode]
	order.Request = cmp.Or(strings.TrimSpace(ask.Request), feature.request)
	if feature.oneStep || order.Mode != Document && !strings.Contains(order.Request, wholePipeline) {
		order.Steps = ask.Steps
	}
	if len(ask.Context) > 0 {
		return Order{}, workspace.Refuse(workspace.Invalid, "A pipeline's chat takes steps, and no other context.")
	}
	if order.Images, err = s.readImages(ask.Images); err != nil {
		return Order{}, err
	}
	if slices.Contains([]Mode{Chat, Agent, Auto}, order.Mode) {
		if order.Toolbox, err = s.toolbox(caller, chatKey(caller, item.ID), ask.Files); err != nil {
			return Order{}, err
		}
	} else if len(ask.Files) > 0 {
		return Order{}, workspace.Refuse(workspace.Invalid, "Only chat and the agent can read attached files. Switch to one of them, or remove the files.")
	}
	if ask.FixRun != "" {
		order.Request = cmp.Or(order.Request, "Fix this run.")
		if err = s.addFailure(caller, item.ID, ask, &order); err != nil {
			return Order{}, err
		}
	}
	if order.Mode == Lineage {
		if order.Runs, err = s.runHistory(caller, item, ask.Runs, order.Steps); err != nil {
			return Order{}, err
		}
	}
	if err := order.check(change.Open(item.Files, check.Options{Facts: item.Facts})); err != nil {
		return Order{}, invalid(err)
	}
	err = s.config.Store.View(func(tx *store.Tx) error {
		earlier, err := restored.List(tx, caller.Key(item.ID))
		if order.Restored = slices.Concat(earlier...); err == nil && !feature.alone {
			order.History, err = recall(tx, caller, item.ID, order.mayRecall)
		}
		return err
	})
	return order, err
}

func (s *Service) addFailure(caller workspace.Caller, pipeline string, ask Ask, order *Order) error {
	run, err := s.config.Workspace.Run(caller, pipeline, ask.FixRun)
	if err != nil {
		return err
	}
	if run.Failure == nil {
		return workspace.Refuse(workspace.Invalid, "That run did not fail, so there is nothing to fix.")
	}
	order.Failure = &agent.Failure{Class: run.Failure.Class}
	if run.Problem != nil {
		order.Failure.StepID = run.Problem.Node
	}
	if ask.ShareError {
		text := diag.Textf("%s\n%s", run.Failure.Message, run.Failure.Hint)
		order.Failure.SharedText = strings.TrimSpace(text.String())
		for _, part := range text {
			if part.FromData && part.Text != "" {
				order.Shared = append(order.Shared, part.Text)
			}
		}
	}
	return nil
}

// outcomes tell a model what became of an earlier reply.
var outcomes = map[State]string{
	Pending: "The user has not accepted this, so it is not applied.", Accepted: "The user accepted this, or part of it.",
	Dismissed: "The user rejected this.", Reverted: "The user reverted this.", Failed: "This did not succeed.", Stopped: "The user stopped this.",
}

// recall returns the chat so far, less the replies that may quote what this turn is not to see.
func recall(tx *store.Tx, caller workspace.Caller, id string, mayRecall func(Turn) bool) ([]agent.Exchange, error) {
	chat, err := turns.Last(tx, chatKey(caller, id), recalledTurns)
	given, _, unread := consents.Get(tx, consentsKey(chatKey(caller, id)))
	if unread != nil {
		return nil, unread
	}
	slices.SortFunc(chat, func(a, b Turn) int { return a.Started.Compare(b.Started) })
	var history []agent.Exchange
	for _, turn := range chat {
		reply, _, err := said.Get(tx, chatKey(caller, id, turn.ID))
		if err != nil {
			return nil, err
		}
		if !mayRecall(turn) || !mayRecallCalls(turn.Calls, given) {
			reply = nil
		}
		outcome := outcomes[turn.State]
		if turn.Revertible && outcome != "" && turn.State != Accepted {
			outcome += " But its first edits were applied at once."
		}
		history = append(history, agent.Exchange{Request: turn.Request, Reply: reply, Outcome: strings.TrimSpace(deedsOf(turn) + outcome), Note: turn.Note})
	}
	return history, err
}

// mayRecall is false for a reply to data that was shared for one message, unless it is shared
// again, and for one about the run history, unless the order is about runs too.
func (o Order) mayRecall(turn Turn) bool {
	sharedAgain := o.Failure != nil && o.Failure.SharedText == turn.SharedError
	return turn.Images == 0 && (turn.SharedError == "" || sharedAgain) && (turn.Mode != Lineage || o.Mode == Lineage)
}

func invalid(err error) error { return workspace.Refuse(workspace.Invalid, "%s", err) }
