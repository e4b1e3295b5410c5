package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
)

// assist asks as someone, with the model's replies in order.
func (c *toolChat) assist(who person, name string, request any, replies ...string) answer {
	for _, reply := range replies {
		c.model.Add(llmtest.Reply{Text: reply})
	}
	return who.call("POST", "/api/assists/"+name, request)
}

func TestAnOperatorFillsAFormFromASentence(t *testing.T) {
	c := newCodeChat(t)
	const source = "type Postgresql = object;\nexport function main(db: Postgresql, id: bigint, size: \"s\" | \"m\", pin: string) {}\n"
	const settings = "summary: Refund # kept\nschema:\n  properties:\n    pin: {password: true, placeholder: MARKER-PIN}\n"
	c.keepResource("f/shop/live", "postgresql", json.RawMessage(`{"host": "MARKER-HOST", "user": "u", "dbname": "d", "password": "MARKER-PASSWORD"}`))
	c.keepResource("f/private/books", "postgresql", json.RawMessage(`{"host": "h", "user": "u", "dbname": "d"}`))
	c.owner().restrict("f/private")
	operator := c.owner().invite("operator1", workspace.Operator)
	c.open(workspace.ScriptKind, "f/team/refund", "script.ts", source, "script.yaml", settings)
	request := copilot.FormSentence{Item: c.item.ID, Sentence: copilot.Sentence{Request: "refund 9007199254740993, medium", Timezone: "Asia/Tokyo"}}
	c.assist(operator, "form", request).refused(422, "form filling is off")

	setFilling := func(text string, filling jobs.FormFilling) string {
		return decoded[jobs.EditedSettings](c.call("POST", "/api/scripts/settings", jobs.SettingsEdit{Text: text, FormFilling: &filling})).Text
	}
	enabled := setFilling(settings, jobs.FormFilling{Enabled: true, Instructions: "Use the live shop."})
	if off := setFilling(enabled, jobs.FormFilling{}); off != settings {
		t.Errorf("switching it on and off leaves:\n%s", off)
	}
	c.ship(workspace.ScriptKind, "f/team/refund", "script.ts", source, "script.yaml", enabled)

	filled := c.assist(operator, "form", request,
		`{"db": "$res:f/private/books", "size": "medium"}`, fenced("json", `{"db": "$res:f/shop/live", "id": 9007199254740993, "size": "m"}`+"\n"))
	holds(t, string(filled.body), `{"inputs":{"db":"$res:f/shop/live","id":9007199254740993,"size":"m"}}`)
	holds(t, c.sent(), "Use the live shop.", "```\nf/shop/live (postgresql) \n```", "+09:00", "db: it takes", "size: enum")
	if kept := decoded[suggestionRequests](operator.call("GET", "/api/assists/form/requests", nil)).Requests; len(kept) != 2 || kept[0].Body != c.lastRequest().Body {
		t.Errorf("what is kept is not what was sent: %v", kept)
	}

	before := len(c.model.Requests())
	c.assist(operator, "form", request, `{"id": "a"}`, `{"id": "b"}`, `{"pin": "1"}`).refused(422, `there is no field "pin"`)
	if rounds := len(c.model.Requests()) - before; rounds != 3 {
		t.Errorf("it gave up after %d rounds", rounds)
	}
	c.assist(operator, "summary", copilot.SummaryRequest{Code: source}).refused(403, "")
}

func TestCronAndSummaryFromWords(t *testing.T) {
	c := newCodeChat(t)
	idea := decoded[copilot.CronIdea](c.assist(c.owner(), "cron", copilot.Sentence{Request: "weekdays at 8:30 in Paris"}, "30 8 31 2 *", "`30 8 * * MON-FRI`\nEurope/Paris"))
	holds(t, c.sent(), "never due")
	if idea.Schedule != "30 8 * * MON-FRI" || idea.Timezone != "Europe/Paris" || len(idea.Times) != 5 {
		t.Fatalf("got %+v", idea)
	}
	for _, due := range idea.Times {
		if due.Format("15:04") != "08:30" || due.Weekday() == time.Saturday || due.Weekday() == time.Sunday {
			t.Errorf("it is due at %s", due)
		}
	}
	c.assist(c.owner(), "cron", copilot.Sentence{Request: "every other week"}, "cannot: cron has no fortnights").refused(422, "no fortnights")
	c.assist(c.owner(), "cron", copilot.Sentence{Request: "daily", Timezone: "Mars"}).refused(422, "not a time zone")

	long := copilot.SummaryRequest{Language: "bun", Code: strings.Repeat(sums, 2000)}
	if got := decoded[copilot.CodeSummary](c.assist(c.owner(), "summary", long, "Sure!\nIt adds.", `"Add three numbers."`)); got.Summary != "Add three numbers" {
		t.Errorf("got %q", got.Summary)
	}
	holds(t, c.sent(), "more lines are left out")
}

func TestCompletion(t *testing.T) {
	c := newCodeChat(t)
	cursor := copilot.Cursor{Language: "python3", Before: strings.Repeat("x = 1\n", 5000) + "def main():\n    return ", After: "\n"}
	expect := func(want string, replies ...string) {
		t.Helper()
		if got := decoded[copilot.Filling](c.assist(c.owner(), "completion", cursor, replies...)).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	c.assist(c.owner(), "completion", cursor).refused(422, "off in this workspace")
	c.owner().does("PUT", modelPath+"/policy", copilot.Policy{Completion: true})
	expect("x + 1", fenced("python", "    return x + 1\n"))
	holds(t, c.sent(), "    return <CURSOR>")
	expect("", "cannot: nothing")

	// Closing the request closes the model's.
	arrived := make(chan llmtest.Request)
	c.model.Answer = func(request llmtest.Request) llmtest.Reply {
		arrived <- request
		return llmtest.Reply{Hang: true}
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/api/assists/completion", strings.NewReader(`{"language": "bun", "before": "a"}`))
		request.Header = c.owner().header()
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	hanging := <-arrived
	cancel()
	<-hanging.Done

	// A model that fills in the middle is asked so, and in words if its server has no route for that.
	coder := llmtest.Start(llmtest.Reply{Body: `{"choices": [{"text": "x * 2\n"}]}`})
	defer coder.Close()
	coder.Path = "/v1/completions"
	c.owner().does("PUT", modelPath, map[string]string{"provider": "custom", "model": "qwen2.5-coder", "base_url": coder.URL})
	expect("x * 2")
	kept := decoded[suggestionRequests](c.call("GET", "/api/assists/completion/requests", nil)).Requests[0]
	if sent := coder.Requests()[0].Body; kept.Body != sent || !strings.Contains(sent, `"suffix":"\n"`) || len(sent) > 8000 {
		t.Errorf("sent %s, and kept %s", sent, kept.Body)
	}
	talker := llmtest.Start(llmtest.Reply{Text: fenced("", "return x * 3\n")})
	defer talker.Close()
	c.owner().does("PUT", modelPath, map[string]string{"provider": "custom", "model": "qwen2.5-coder", "base_url": talker.URL})
	expect("x * 3")

	c.owner().does("PUT", "/api/copilot/preferences", copilot.Preferences{Variant: copilot.Live, NoCompletion: true})
	c.assist(c.owner(), "completion", cursor).refused(422, "You have switched")
}
