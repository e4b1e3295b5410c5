package copilot

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/workspace"
)

const (
	completion      = "completion"
	completionReply = 600 // tokens, some of which a model may spend on reasoning
	completionLines = 12
)

// Cursor is a place in code that is being typed.
type Cursor struct {
	Language string `json:"language" maxLength:"40"`
	Before   string `json:"before" maxLength:"200000" doc:"The code before the cursor. Only its end is sent."`
	After    string `json:"after,omitempty" maxLength:"200000" doc:"The code after it. Only its start is sent."`
}

// Complete returns what might be typed next, which may be nothing. It has the model fill in the
// middle if it can, and else asks in words.
func (s *Service) Complete(ctx context.Context, caller workspace.Caller, cursor Cursor) (Filling, error) {
	l, err := s.Settings(caller, PersonalScope).read()
	if err != nil {
		return Filling{}, err
	}
	if err := s.allowCompletion(caller, l.policy()); err != nil {
		return Filling{}, err
	}
	choice, meter, err := l.chosen(SmallTier, l.policy().CompletionModel)
	if err != nil {
		return Filling{}, err
	}
	gap := agent.GapAt(cursor.Before, cursor.After, choice.traits().Window)
	cursor.Before, cursor.After = gap.Before, gap.After
	server := choice.BaseURL + " " + meter.model
	if _, refused := s.noMiddle.Load(server); choice.Traits().Fills && !refused {
		text, err := s.fillMiddle(ctx, choice, meter, gap, 0)
		if err == nil {
			return Filling{cursor.fit(text)}, nil
		} else if !refusesMiddle(err) {
			return Filling{}, cmp.Or(ctx.Err(), invalid(err))
		}
		s.noMiddle.Store(server, true)
	}
	var text string
	err = s.runAssist(ctx, caller, assist{
		name: completion, tier: SmallTier, model: meter.model, reply: completionReply, optional: true, request: "Complete it.",
		excerpts: []agent.Excerpt{gap.Excerpt(fenceLabel(cursor.Language))},
		read: func(reply agent.Reply) error {
			text = cursor.continuation(reply)
			return nil
		},
	})
	return Filling{cursor.fit(text)}, err
}

func (s *Service) allowCompletion(caller workspace.Caller, policy Policy) error {
	if !policy.Completion {
		return workspace.Refuse(workspace.Invalid, "Code completion is off in this workspace. An admin can switch it on in the AI settings.")
	}
	own, err := s.Preferences(caller)
	if own.NoCompletion {
		return workspace.Refuse(workspace.Invalid, "You have switched code completion off.")
	}
	return err
}

// refusesMiddle is true of a server that has no such route, or whose copy of the model lacks the tokens for it.
func refusesMiddle(err error) bool {
	failure, _ := errors.AsType[*llm.Error](err)
	return failure != nil && (failure.Kind == llm.NotAnAPI || slices.Contains([]int{http.StatusBadRequest, http.StatusNotImplemented}, failure.Status))
}

// continuation takes from a reply what follows the cursor. The model repeats the cursor's line,
// since that alone settles the spaces between the two. A reply that does not is no completion.
func (c Cursor) continuation(reply agent.Reply) string {
	blocks, _ := reply.Blocks()
	if len(blocks) == 0 {
		return ""
	}
	text := strings.ReplaceAll(blocks[0].Text, agent.CursorMark, "")
	line := c.Before[strings.LastIndex(c.Before, "\n")+1:]
	for _, repeated := range []string{c.Before, line, strings.TrimLeft(line, " \t")} {
		if rest, found := strings.CutPrefix(text, repeated); found {
			return rest
		}
	}
	return ""
}

// fit shortens a completion, and drops from its end what the code after the cursor starts with.
func (c Cursor) fit(text string) string {
	lines := strings.Split(strings.TrimRight(text, " \t\r\n"), "\n")
	ownLine, below, _ := strings.Cut(c.After, "\n")
	// The editor has closed a bracket or a quote there, so the completion ends with it.
	if closing := strings.TrimSpace(ownLine); closing != "" {
		if at := strings.LastIndex(lines[0], closing); at >= 0 && !opens(lines[0], closing) {
			return lines[0][:at]
		}
		return lines[0]
	}
	next, _, _ := strings.Cut(strings.TrimLeft(below, "\r\n"), "\n")
	if at := slices.Index(lines[1:], next); at >= 0 && next != "" {
		lines = lines[:at+1]
	}
	return strings.TrimRight(strings.Join(lines[:min(len(lines), completionLines)], "\n"), " \t\r\n")
}

// opens reports whether text itself opens each bracket or quote of the sort that closing starts with.
func opens(text, closing string) bool {
	mark := closing[:1]
	if opening, isBracket := map[string]string{")": "(", "]": "[", "}": "{"}[mark]; isBracket {
		return strings.Count(text, opening) >= strings.Count(text, mark)
	}
	return strings.ContainsAny(mark, "\"'`") && strings.Count(text, mark)%2 == 0
}
