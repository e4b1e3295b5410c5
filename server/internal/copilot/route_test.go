package copilot

import (
	"testing"

	"headrace/server/internal/llm/llmtest"
)

func TestPlainIntent(t *testing.T) {
	for want, sentences := range map[Mode][]string{
		Agent: {
			"Add a filter for Q4 orders", "sort by date desc", "Read sales.csv, filter to Q4, join with customers on customer_id",
			"Could you please remove the last step?", "can you join this with customers?", "I'd like to drop the rows with no email",
			"OK, now keep only \"Zürich\"", "let's rename amount to total", "Fix this run.", "remove duplicates", "@flow group by city and explain why",
			"Please save the result as Parquet", "load orders.csv",
		},
		Chat: {
			"What does step 5 do?", "Why is the join producing duplicates?", "Walk me through this pipeline.", "Can you explain the filter?",
			"how many rows does the join drop", "Are there nulls in email?", "@flow what does this do", "Does this keep the refunds' rows?",
			"why is this slow?", "Which step renames the columns?",
		},
		"": {
			"yes", "do it", "total revenue by city", "What is the total revenue by city?", "How about sorting by date?", "why not drop the nulls?",
			"Is it possible to add a column for the year?", "Why are there duplicates? Remove them.", "explain this and then fix it",
			"filter or join first?", "Join produces duplicates in the result", "sort doesn't work with the dates", "Write a summary of this pipeline",
			"Don't add a filter", "Fix it, but don't change anything yet", "sum up what this does", "the dates are wrong",
			"Filter die Zeilen nach Datum", "Is het mogelijk om een filter toe te voegen?", "¿Por qué hay duplicados?", "Change le nom de la colonne",
			"按城市汇总收入", "Отфильтруй заказы", "Was macht dieser Schritt?",
		},
	} {
		for _, sentence := range sentences {
			if got := plainIntent(sentence); got != want {
				t.Errorf("%q is %q, want %q", sentence, got, want)
			}
		}
	}
}

func TestAutoRoutes(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		request string
		replies []llmtest.Reply
		mode    Mode
		by      string
		state   State
	}{
		{"keep the large orders", []llmtest.Reply{edits(keepLarge), says("Done.")}, Agent, "rule", Applied},
		{"what does this do?", []llmtest.Reply{says("It reads.")}, Chat, "rule", Answered},
		{"nur die großen", []llmtest.Reply{says("**Agent**"), edits(keepLarge), says("Fertig.")}, Agent, "model", Applied},
		{"hmm", []llmtest.Reply{says("Hard to say"), says("Yes?")}, Chat, "fallback", Answered},
		{"hmm", []llmtest.Reply{{Status: 400, Body: `{"error":{"message":"no"}}`}, says("Yes?")}, Chat, "fallback", Answered},
	} {
		id := d.pipeline(readOrders)
		turn := d.send(id, Ask{Mode: Auto, Request: c.request}, c.replies...)
		d.expect(turn, c.state, len(c.replies))
		sent, err := d.Requests(owner, id, turn.ID)
		d.must(err)
		if routing := turn.Routing; turn.Mode != c.mode || routing.Asked != Auto || routing.Chosen != c.mode || routing.By != c.by || routing.Reason == "" || len(sent) != len(c.replies) {
			t.Errorf("%s: %s by %+v, with %d requests kept", c.request, turn.Mode, routing, len(sent))
		}
	}
}
