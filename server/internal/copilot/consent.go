package copilot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/plugins"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Question is what a call waits for.
type Question struct {
	About   Subject  `json:"about" enum:"call,result" doc:"Whether to make the call, or to let the model see its result, which is data."`
	Mutates bool     `json:"mutates,omitempty" doc:"The call changes something."`
	Runs    bool     `json:"runs,omitempty" doc:"It runs code that a model may have written."`
	Hosts   []string `json:"hosts,omitempty" doc:"Its input may go to these hosts, which this chat has not allowed."`
	Failed  bool     `json:"failed,omitempty" doc:"The result is an error."`
	Glimpse *Glimpse `json:"glimpse,omitempty" doc:"It wants data from an app's preview, which an answer that allows it brings along."`
	ForChat bool     `json:"for_chat" doc:"The answer may stand for the rest of the chat."`
}

// Subject is what a Question is about.
type Subject string

// The subjects.
const (
	Calling Subject = "call"
	Sharing Subject = "result"
)

// Consent is the user's answer to a Question.
type Consent string

// The answers.
const (
	Once    Consent = "once"
	ForChat Consent = "chat"
	Deny    Consent = "deny"
)

// Verdict answers a Question. It names the subject, so that a second click cannot answer the call's next question.
type Verdict struct {
	About    Subject   `json:"about" enum:"call,result"`
	Consent  Consent   `json:"consent" enum:"once,chat,deny"`
	Glimpsed *Glimpsed `json:"glimpsed,omitempty" doc:"For a question with a glimpse. Without it, the model is told that there is no preview."`
}

// consents lists what each chat has been allowed for good, as Question.needs spells it.
var consents = store.Bucket[[]string]("chat_consents") // by chat, and then one fixed part

func consentsKey(chat store.Key) store.Key { return store.KeyOf(string(chat), "consents") }

func readConsents(db *store.Store, chat store.Key) ([]string, error) {
	given, _, err := fetch(db, consents, consentsKey(chat))
	return given, err
}

func questionBefore(tool plugins.Tool) Question {
	return Question{About: Calling, Mutates: tool.Mutates, Hosts: tool.Hosts, ForChat: !tool.AlwaysAsks}
}

// needs lists what a question asks for, in the words of the audit log.
func (q Question) needs(call ToolCall) (needs []string) {
	if q.About == Sharing || q.Glimpse != nil {
		needs = append(needs, fmt.Sprintf(dataNeed+"%s (%s)", call.Name, call.Source))
	}
	if q.Mutates {
		needs = append(needs, fmt.Sprintf("changes by %s (%s)", call.Name, call.Source))
	}
	if q.Runs {
		needs = append(needs, "test runs of the model's code")
	}
	for _, host := range q.Hosts {
		needs = append(needs, hostNeed(host))
	}
	return needs
}

const dataNeed = "data from "

func hostNeed(host string) string { return "requests to " + host }

// ask waits for the user, unless the chat already has their answer. It returns "" if there is nothing to ask.
func (b *Toolbox) ask(ctx context.Context, call ToolCall, question Question) (Consent, error) {
	if len(question.needs(call)) == 0 {
		return "", nil
	}
	given, err := readConsents(b.config.Store, b.chat)
	question.ForChat = question.ForChat && (!b.asksAgain || question.About == Sharing)
	if err != nil || question.ForChat && containsAll(given, question.needs(call)) {
		return ForChat, err
	}
	if answer := b.answer; answer != "" && call.Question != nil && call.Question.About == question.About {
		b.answer = ""
		return answer, b.record(answer, call.Name, question.needs(call))
	}
	question.Hosts = slices.DeleteFunc(slices.Clone(question.Hosts), func(host string) bool { return slices.Contains(given, hostNeed(host)) })

	call.State, call.Question = CallAsking, &question
	if err := b.show(call); err != nil {
		return Deny, err
	}
	asked := time.Now()
	select {
	case consent := <-b.verdicts:
		b.waited += time.Since(asked)
		return consent, b.record(consent, call.Name, question.needs(call))
	case <-ctx.Done():
		return Deny, ctx.Err()
	}
}

// sharesAlways reports whether the chat lets the model have every result of a call's tool.
func (b *Toolbox) sharesAlways(call ToolCall) bool {
	given, _ := readConsents(b.config.Store, b.chat) // what cannot be read is not allowed
	return containsAll(given, Question{About: Sharing}.needs(call))
}

func containsAll(given, needs []string) bool {
	return !slices.ContainsFunc(needs, func(need string) bool { return !slices.Contains(given, need) })
}

// record audits an answer before anything is done on it.
func (b *Toolbox) record(consent Consent, tool string, needs []string) error {
	// The user may have lost rights while the question stood.
	if !keepsRole(b.config.Workspace, b.caller) {
		return errors.New("Your rights have changed since this message was sent; send it again.")
	}
	action := map[Consent]string{Once: "approve a tool once", ForChat: "approve a tool for the chat", Deny: "decline a tool"}[consent]
	return b.config.Store.Update(func(tx *store.Tx) error {
		given, _, err := consents.Get(tx, consentsKey(b.chat))
		if err == nil && consent == ForChat {
			err = consents.Put(tx, consentsKey(b.chat), append(given, needs...))
		}
		return errors.Join(err, workspace.Audit(tx, b.caller.Through(workspace.ViaCopilot), action, tool+": "+strings.Join(needs, ", ")))
	})
}

// mayRecallCalls is false for a reply that may quote data which the chat has no standing consent for.
func mayRecallCalls(calls []ToolCall, given []string) bool {
	return !slices.ContainsFunc(calls, func(call ToolCall) bool {
		return call.wasShared() && !containsAll(given, Question{About: Sharing}.needs(call))
	})
}

// admits refuses a verdict that does not answer the question which a turn waits on.
func (t Turn) admits(place int, verdict Verdict) error {
	switch {
	case place >= len(t.Calls) || t.Calls[place].Question == nil || t.Calls[place].Question.About != verdict.About:
		return errNotAsked
	case verdict.Consent == ForChat && !t.Calls[place].Question.ForChat:
		return workspace.Refuse(workspace.Invalid, "Each call of %s must be approved by itself.", t.Calls[place].Name)
	}
	return nil
}

var errNotAsked = workspace.Refuse(workspace.Conflict, "That call is not waiting for this answer.")

// AnswerCall settles the question that a turn is waiting on. A turn that was interrupted goes on.
func (s *Service) AnswerCall(caller workspace.Caller, chat, id string, place int, verdict Verdict) (turn Turn, err error) {
	shown, err := s.readGlimpsed(verdict.Glimpsed)
	if err != nil {
		return Turn{}, err
	}
	active := s.activeTurn(caller, chat, id)
	if active == nil {
		if turn, err = s.current(caller, chat, id); err != nil || turn.State != Interrupted {
			return Turn{}, errNotAsked
		}
		if err := turn.admits(place, verdict); err != nil {
			return Turn{}, err
		}
		return s.resumeTalk(caller, turn, verdict.Consent, shown)
	}
	if err := active.admitsCaller(caller); err != nil {
		return Turn{}, err
	}
	return active.updateIf(func(t *Turn) error {
		if err := t.admits(place, verdict); err != nil {
			return err
		}
		t.Calls = slices.Clone(t.Calls)
		t.Calls[place].State, t.Calls[place].Question = CallRunning, nil
		active.toolbox.glimpsed = shown
		active.toolbox.verdicts <- verdict.Consent
		return nil
	})
}

// Consents lists what the caller has allowed for the rest of a chat.
func (s *Service) Consents(caller workspace.Caller, chat string) ([]string, error) {
	given, err := readConsents(s.config.Store, chatKey(caller, chat))
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(given)))...), err
}

// WithdrawConsents makes the chat ask again for everything.
func (s *Service) WithdrawConsents(caller workspace.Caller, chat string) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		s.announceList(tx, caller, chat, "consents")
		return consents.Delete(tx, consentsKey(chatKey(caller, chat)))
	})
}
