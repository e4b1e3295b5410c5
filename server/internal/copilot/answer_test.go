package copilot

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"headrace/server/internal/llm/llmtest"
	"headrace/shared/change"
	"headrace/shared/check"
)

const (
	readLabels = `labels = ff.read_csv("labels.csv")`
	joinLabels = `joined = orders.join(labels, on="status")`
)

func counts(step string, columns ...string) llmtest.Reply {
	return calls("count", countArguments{step, columns})
}

// step returns the id of the step with that name.
func (d *desk) step(pipeline, name string) string {
	return namesIn(change.Open(d.item(pipeline).Files, check.Options{})).ports[name].Node
}

func (d *desk) lastBody() string {
	requests := d.script.Requests()
	return requests[len(requests)-1].Body
}

func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in:\n%s", phrase, text)
		}
	}
}

func (d *desk) joined() string {
	d.file("labels.csv", "status,label\npaid,a\npaid,b\npaid,\nlost,c\n")
	return d.pipeline(readOrders, readLabels, joinLabels)
}

func TestChatCountsWhyAJoinMultiplies(t *testing.T) {
	d := newDesk(t)
	id := d.joined()
	before := d.item(id).Version
	turn := d.send(id, Ask{Mode: Chat, Request: "why the duplicates?"}, counts("joined"), counts("labels", "status", "label"), counts("labels", "nope"),
		edits(keepLarge), says("`labels` repeats a key.\n```python\n"+keepLarge+"\n```"))
	d.expect(turn, Answered, 5)
	mentions(t, d.lastBody(), "joined: 6 rows", "orders with no match in labels: 1 rows", "labels with no match in orders: 1 rows", "labels with its most repeated key: 3 rows",
		"distinct (status, label): 4 rows", "labels where label is null: 1 rows", "has no column", `no tool \"edit\"`)
	mentions(t, turn.HTML, `data-step="`+d.step(id, "labels")+`"`)
	if d.item(id).Version != before || turn.Change != nil {
		t.Error("a chat changed the pipeline")
	}
}

func TestAModelWithoutToolsIsGivenCounts(t *testing.T) {
	d := newDesk(t)
	refusal := llmtest.Reply{Status: 400, Body: `{"error":{"message":"registry/tiny does not support tools"}}`}
	turn := d.send(d.joined(), Ask{Mode: Chat, Request: "why is each ID there thrice?"}, refusal, says("Keys repeat."))
	mentions(t, d.lastMessage()+turn.Text, "labels with its most repeated key: 3 rows", "joined, one for each distinct (id): 2 rows", "Keys repeat.")
}

func TestCountsAreCappedAndRunNoUnapprovedCode(t *testing.T) {
	d := newDesk(t)
	d.send(d.joined(), Ask{Mode: Chat, Request: "count"}, counts("orders"))
	if body := d.lastBody(); strings.Count(body, "orders: 3 rows") != maxTallies || !strings.Contains(body, "all the counts that it may") {
		t.Errorf("the counts were not capped:\n%s", body)
	}
	d.send(d.joined(), agentAsk(SingleShot, "go"), edits(`x = orders.sql("SELECT * FROM self")`, "y = x.head(2)"), counts("y"), counts("orders"), says("Done."))
	mentions(t, d.lastBody(), "y needs a code step that the user has not approved", "orders: 3 rows")
}

func TestSelectedStepsPinTheirUpstream(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, keepLarge, "top = large.head(1)")
	ask := Ask{Mode: Chat, Request: "what is this?", Steps: []string{d.step(id, "large")}}
	d.send(id, ask, says("A filter."))
	mentions(t, d.lastMessage(), readOrders, keepLarge, "selected large")
	lacks(t, d.lastMessage(), "head(1)")
	ask.Request += " @flow"
	d.send(id, ask)
	mentions(t, d.lastMessage(), "head(1)")
}

func TestHTMLStreamsInLinearTrafficWithValuesFilledIn(t *testing.T) {
	d := newDesk(t)
	d.file("odd.csv", "id,kind,n\n1,<b>😀,1\n")
	id := d.pipeline(`odd = ff.read_csv("odd.csv")`, `wide = odd.pivot("kind", index="id", values="n")`)
	d.script.Add(llmtest.Reply{Text: strings.Repeat("`wide` has **<data_1>** in it.\n\n", 40) + "Last words", Pause: time.Millisecond, Hang: true})
	var page []uint16
	traffic := 0
	last := await(d, d.starting(id, Ask{Mode: Chat, Request: "go on"}), func(delta TurnDelta) bool {
		if delta.Kind == htmlDelta {
			page, traffic = append(page[:delta.Keep], utf16.Encode([]rune(delta.Text))...), traffic+len(delta.Text)
		}
		return strings.Contains(string(utf16.Decode(page)), "Last words")
	})
	html := string(utf16.Decode(page))
	if running := d.chat(id)[0]; running.HTML != html || traffic > 2*len(html) || strings.Count(html, "<strong>&lt;b&gt;😀</strong>") != 40 {
		t.Errorf("%d bytes of deltas gave\n%s\nand the turn has\n%s", traffic, html, running.HTML)
	}
	if stopped, _ := d.Stop(owner, id, last.Turn); stopped.State != Stopped || stopped.HTML != html {
		t.Errorf("stopping gave %s with %s", stopped.State, stopped.HTML)
	}
}

func TestTheAgentIsHandedTheDiagnosis(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `n = orders.select(ff.col("status").cast(ff.Int64))`, "top = n.head(1)")
	run := d.run(id)
	for i, share := range []bool{false, true} {
		diagnosis := fmt.Sprint("Diagnosis ", i)
		d.expect(d.send(id, Ask{Mode: Diagnose, FixRun: run.ID, ShareError: share}, says(diagnosis)), Answered, 1)
		mentions(t, d.lastMessage(), `failed at n with an error of class "cast"`, "selected n")
		d.send(id, Ask{Mode: Agent, FixRun: run.ID, ShareError: share}, says("cannot: no"))
		mentions(t, d.lastBody(), diagnosis)
	}
	d.send(id, Ask{Mode: Agent, FixRun: run.ID})
	lacks(t, d.lastBody(), "Diagnosis 1", "paid")
}

func TestAsksThatLackSomethingAreRefused(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	for cause, ask := range map[string]Ask{
		"empty":       {Mode: Chat},
		"no mode":     {Mode: "sing", Request: "la"},
		"exactly one": {Mode: Explain},
		"no step":     {Mode: Describe, Steps: []string{"gone"}},
		"no query":    {Mode: Regenerate, Steps: []string{d.step(id, "orders")}},
		"which":       {Mode: Diagnose},
		"not run yet": {Mode: Lineage},
		"1 to 50":     {Mode: Lineage, Runs: 51},
	} {
		if _, err := d.Start(owner, id, ask); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v: got %v, want %q", ask, err, cause)
		}
	}
}
