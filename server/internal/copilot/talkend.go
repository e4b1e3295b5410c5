package copilot

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/markdown"
	"headrace/shared/diag"
)

// conclude turns the end of a task into the result: a proposal if the item's files have changed, and else an answer.
func (t *talk) conclude(outcome agent.Outcome, err error) error {
	words := outcome.Reply.Text
	if err = outcome.Explain(err); err != nil {
		words = t.written
	}
	t.result.say(words)
	t.sumUp()
	switch edited := !maps.Equal(t.files, t.item.Files); {
	case edited && !errors.Is(err, context.Canceled):
		if err != nil {
			t.result.Message = "The copilot did not finish, so this change holds only the edits that it had made. " + err.Error()
		}
		t.result.State, t.result.Before, t.result.After = Pending, t.item.Files, t.files
		t.result.Summary = t.config.Workspace.Describe(t.item.Kind, t.item.Files, t.files)
	case err != nil:
		return err
	case strings.TrimSpace(t.result.Text) == "" && t.toolbox.calls == 0:
		return errors.New("The model gave no answer.")
	default:
		t.result.State = Answered
	}
	return nil
}

// claimsEdit matches an answer in which the model says that it has changed something.
const claimsEdit = `(?i)(\b(I(’ve|'ve| have)?|(has|have) (now )?been) (\w+ )?|^\W*(done\W+)?)(added|built|changed|created|deleted|edited|fixed|removed|renamed|saved|updated|wrote|written)\b`

// sumUp says what the turn did to drafts, going by its calls and never by the model's words.
func (t *talk) sumUp() {
	var changed []string
	didSomething := false
	for _, call := range t.turn.now().Calls {
		didSomething = didSomething || call.State == CallDone && (call.Artifact != nil || call.Allowed != "" && call.Run == "")
		if item := call.Item; item != nil && call.State == CallDone && call.Name != "test" && !slices.Contains(changed, string(item.Kind)+" "+item.Path) {
			changed = append(changed, string(item.Kind)+" "+item.Path)
		}
	}
	switch tried := t.session != nil && t.session.Proposals > 0; {
	case len(changed) > 0:
		t.result.Summary = "Changed: " + strings.Join(changed, ", ")
	case !didSomething && (tried || regexp.MustCompile(claimsEdit).MatchString(t.result.Text)):
		t.result.Summary = "No changes"
	}
}

// say makes some Markdown the answer, which later turns recall.
func (r *Result) say(text diag.Text) {
	r.Text, r.HTML, r.Said = text.String(), markdown.Render(text, markdown.Names{}), text
}
