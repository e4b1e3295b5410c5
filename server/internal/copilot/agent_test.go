package copilot

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/shared/change"
)

func calls(tool string, arguments any) llmtest.Reply {
	encoded, _ := json.Marshal(arguments)
	return llmtest.Reply{Calls: []llm.ToolCall{{Name: tool, Arguments: string(encoded)}}}
}

func edits(lines ...string) llmtest.Reply {
	return calls("edit", map[string]string{"code": strings.Join(lines, "\n")})
}

func says(text string) llmtest.Reply { return llmtest.Reply{Text: text} }

func agentAsk(variant Variant, request string) Ask {
	return Ask{Mode: Agent, Variant: variant, Request: request}
}

func (d *desk) code(id string) string { return d.item(id).Files[change.CodeFile] }

func (d *desk) expect(turn Turn, state State, rounds int) {
	d.t.Helper()
	if turn.State != state || turn.Usage.Rounds != rounds {
		d.t.Fatalf("the turn is %s after %d rounds, want %s after %d: %s", turn.State, turn.Usage.Rounds, state, rounds, turn.Message)
	}
}

func TestLiveAppliesObservesAndReverts(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	before := d.code(id)
	turn := d.send(id, Ask{Mode: Agent, Request: "the large ones, sorted"}, edits(keepLarge), edits(`sorted = large.sort("amount")`), says("I kept the **large** ones."))
	d.expect(turn, Applied, 3)
	mentions(t, d.code(id), keepLarge, "sorted = ")
	mentions(t, d.lastMessage(), "sorted has id:int, status:str, amount:int", "sorted: 2 rows")
	mentions(t, turn.Text+turn.Summary+strings.Join(turn.Activity, "\n"), "**large**", "2 steps", "Running sorted")
	if turn.Variant != Live || !turn.Revertible {
		t.Errorf("got %+v", turn)
	}

	d.edit(id, strings.Replace(readOrders, ")", ", n_rows=2)", 1), keepLarge, `sorted = large.sort("amount")`)
	d.restart()
	turn, item, err := d.Revert(t.Context(), owner, id, turn.ID)
	if want := strings.Replace(before, ")", ", n_rows=2)", 1); err != nil || turn.State != Reverted || item.Files[change.CodeFile] != want {
		t.Fatalf("reverting gave %s, %v:\n%s", turn.State, err, item.Files[change.CodeFile])
	}
	if _, _, err := d.Revert(t.Context(), owner, id, turn.ID); err == nil {
		t.Error("a turn was reverted twice")
	}
}

func TestRevertingKeepsAStepThatTheUserAdded(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	const sorted, mine = `sorted = large.sort("amount")`, `mine = orders.head(1)`
	turn := d.send(id, agentAsk(Live, "the large ones, sorted"), edits(keepLarge), edits(sorted), says("Done."))

	d.edit(id, readOrders, keepLarge, sorted, `mine = sorted.head(1)`)
	if _, _, err := d.Revert(t.Context(), owner, id, turn.ID); err == nil {
		t.Fatalf("a step that the user reads was taken away:\n%s", d.code(id))
	}
	d.edit(id, readOrders, keepLarge, sorted, mine)
	if _, _, err := d.Revert(t.Context(), owner, id, turn.ID); err != nil || d.code(id) != program(readOrders, mine) {
		t.Errorf("reverting gave %v:\n%s", err, d.code(id))
	}
}

func TestLiveTellsWhatEachStepBecame(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `df = orders.head(9)`, `df = df.sort("id")`, `df = df.tail(2)`)
	d.send(id, agentAsk(Live, "go"), edits(`del df_1`, `a = df.filter(ff.col("id") > 2)`, `b = a.group_by("status").len()`, `c = b.head(5)`), says("Done."))
	mentions(t, d.lastMessage(), "What was df_1 is removed.", `df_1 = orders.sort("id")  # renamed from df_2`, "The result is c.", "df_1: 3 rows", "a: 1 rows", "c: 1 rows")
}

func TestLiveUndoesAStepThatFails(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	const strict, lenient = `n = orders.select(ff.col("status").cast(ff.Int64))`, `n = orders.select(ff.col("status").cast(ff.Int64, strict=False))`
	turn := d.send(id, agentAsk(Live, "status as a number"), edits(strict), edits(lenient), says("Done."))
	d.expect(turn, Applied, 3)
	mentions(t, d.script.Requests()[1].Body, `undone: the step n failed to run, with an error of class \"cast\"`)
	if got := d.code(id); got != program(readOrders, lenient) {
		t.Errorf("got\n%s", got)
	}

	id = d.pipeline(readOrders)
	turn = d.send(id, agentAsk(Live, "status as a number"), edits(strict))
	d.expect(turn, Failed, 2)
	mentions(t, turn.Message, "same failing proposal twice", "paid")
	if d.code(id) != program(readOrders) || turn.Revertible {
		t.Errorf("the failed step stayed:\n%s", d.code(id))
	}
}

func TestWritersAndCodeWaitForApproval(t *testing.T) {
	d := newDesk(t)
	for _, step := range []string{`large.write_csv("orders.csv")`, `x = large.sql("SELECT id FROM self")`} {
		id := d.pipeline(readOrders)
		turn := d.send(id, agentAsk(Live, "go"), edits(keepLarge), edits(step), edits(`top = large.head(1)`), says("Done."))
		d.expect(turn, Pending, 4)
		if got := d.code(id); got != program(readOrders, keepLarge) {
			t.Errorf("applied without approval:\n%s", got)
		}
		mentions(t, d.accept(turn), step, "top = ")
	}
	id := d.pipeline(readOrders)
	turn := d.send(id, agentAsk(Live, "go"), edits(`x = orders.sql("SELECT * FROM self")`, `y = x.pivot("status", index="id", values="amount")`))
	mentions(t, turn.Message, "approved")
	if data, _ := os.ReadFile(filepath.Join(d.space.Folder(owner).Dir, "orders.csv")); !strings.Contains(string(data), "1,paid,10") {
		t.Errorf("the file was written: %s", data)
	}
}

func TestSingleShotAndStagedMakeOneChange(t *testing.T) {
	d := newDesk(t)
	for variant, replies := range map[Variant][]llmtest.Reply{
		SingleShot: {edits(readOrders, keepLarge), says("Done.")},
		Staged:     {says("# Read\n" + readOrders), says("# Filter\n" + keepLarge), says("done")},
	} {
		id := d.pipeline()
		turn := d.send(id, agentAsk(variant, "the large orders"), replies...)
		d.expect(turn, Pending, len(replies))
		requests := d.script.Requests()
		if hasTools := len(requests[len(requests)-1].Tools) > 0; hasTools != (variant == SingleShot) || d.code(id) != program() {
			t.Errorf("%s: tools %v, code %s", variant, hasTools, d.code(id))
		}
		mentions(t, d.accept(turn), readOrders, keepLarge)
	}
}

func TestAModelWithoutToolsWorksStaged(t *testing.T) {
	d := newDesk(t)
	refusal := llmtest.Reply{Status: 400, Body: `{"error":{"message":"registry/tiny does not support tools"}}`}
	turn := d.send(d.pipeline(readOrders), agentAsk(Live, "the large orders"), refusal, says(keepLarge), says("done"))
	if turn.State != Pending || turn.Variant != Staged {
		t.Fatalf("got %s, %s: %s", turn.State, turn.Variant, turn.Message)
	}
	mentions(t, strings.Join(turn.Notices, ""), "cannot call tools")
}

func TestVerifyAddsOneRound(t *testing.T) {
	d := newDesk(t)
	d.must(d.SetPreferences(owner, Preferences{Variant: SingleShot, Verify: true}))
	turn := d.send(d.pipeline(readOrders), Ask{Mode: Agent, Request: "large, top 1"}, edits(keepLarge), says("Done."), says("It is all there."))
	d.expect(turn, Pending, 3)
	mentions(t, d.lastMessage(), "part by part")
	turn = d.send(d.pipeline(readOrders), Ask{Mode: Agent, Request: "large, top 1"}, edits(keepLarge), says("Done."), edits("top = large.head(1)"), says("Mended."))
	d.expect(turn, Pending, 4)
	mentions(t, turn.Summary, "top")
}

func TestMalformedCallsGoBackToTheModel(t *testing.T) {
	d := newDesk(t)
	broken := llmtest.Reply{Calls: []llm.ToolCall{{Name: "edit", Arguments: `{"code": "x = `}}}
	turn := d.send(d.pipeline(readOrders), agentAsk(SingleShot, "go"), broken, calls("edit", map[string]int{"code": 1}), calls("delete_all", nil), edits(keepLarge), says("Done."))
	d.expect(turn, Pending, 5)
	mentions(t, d.script.Requests()[3].Body, "not the JSON that edit takes", `no tool \"delete_all\"`)
}

func TestRoundsAndCountsAreCapped(t *testing.T) {
	d := newDesk(t)
	probes := 0
	d.script.Answer = func(llmtest.Request) llmtest.Reply {
		probes++
		return edits(fmt.Sprintf("a%[1]d = orders.filter(ff.col('amount') > %[1]d)\nb%[1]d = orders.filter(ff.col('id') > %[1]d)", probes))
	}
	turn := d.send(d.pipeline(readOrders), agentAsk(Live, "go"))
	d.expect(turn, Failed, 16)
	mentions(t, turn.Message, "16 rounds")
	if body := d.script.Requests()[15].Body; strings.Count(body, " rows") > 30 || !strings.Contains(body, "withheld") || !turn.Revertible {
		t.Errorf("%d counts were sent", strings.Count(body, " rows"))
	}
}

func TestAnEditDuringATurnPausesIt(t *testing.T) {
	const own = `orders = ff.read_csv("orders.csv", n_rows=2)`
	for _, variant := range []Variant{Live, SingleShot} {
		for _, resume := range []bool{true, false} {
			d := newDesk(t)
			id, hold := d.pipeline(readOrders), make(chan struct{})
			held := edits(keepLarge)
			held.Wait = hold
			d.script.Add(held, says("Done."))
			turn := await(d, func() error {
				defer close(hold)
				err := d.starting(id, agentAsk(variant, "large"))()
				d.edit(id, own)
				return err
			}, func(turn Turn) bool { return turn.State == Paused })
			if d.code(id) != program(own) || d.chat(id)[0].State != Paused {
				t.Fatalf("%s: while paused:\n%s", variant, d.code(id))
			}
			if !resume {
				if turn, _ = d.Stop(owner, id, turn.ID); turn.State != Stopped || d.code(id) != program(own) {
					t.Errorf("%s: discarding gave %s:\n%s", variant, turn.State, d.code(id))
				}
				continue
			}
			turn = await(d, func() error {
				_, err := d.Resume(owner, id, turn.ID)
				return err
			}, func(turn Turn) bool { return turn.State != Running })
			if variant == SingleShot {
				d.accept(turn)
			}
			mentions(t, d.code(id), own, keepLarge)
			mentions(t, d.lastMessage(), own)
		}
	}
}

func TestFollowUpsRecallTheChatAndARejection(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	turn := d.ask(id, "keep the large ones", keepLarge)
	_, err := d.Dismiss(owner, id, turn.ID, Rejection{Note: "large means over 25"})
	d.must(err)
	for _, ask := range []Ask{{Request: "again"}, agentAsk(SingleShot, "once more")} {
		d.send(id, ask, says("cannot: no"))
		requests := d.script.Requests()
		mentions(t, requests[len(requests)-1].Body, "keep the large ones", "large = orders.filter", "rejected", "large means over 25")
	}
}

func TestLongChatsAndPipelinesFitASmallWindow(t *testing.T) {
	const window = 4096
	d := newDesk(t)
	d.script.LlamaCpp = window
	lines := []string{readOrders, "s0 = orders.head(9)"}
	for i := range 200 {
		lines = append(lines, fmt.Sprintf(`s%d = s%d.with_columns(extra_%d=ff.col("amount") * %d)`, i+1, i, i%30, i))
	}
	id := d.pipeline(lines...)
	for i := range 7 {
		turn := d.send(id, agentAsk(Staged, fmt.Sprint("message ", i, strings.Repeat(" of many words", 60))), says("# Top\ntop = s200.head(1)"), says("done"))
		d.expect(turn, Pending, 2)
	}
	for _, request := range d.script.Requests() {
		if request.Tokens() > window-200 || !strings.Contains(request.Grammar, `"s200"`) {
			t.Fatalf("a request has %d tokens, and a grammar of %d bytes", request.Tokens(), len(request.Grammar))
		}
	}
	requests := d.script.Requests()
	mentions(t, requests[len(requests)-2].Body, "message 5", "earlier messages are left out", "other statements are left out")
}
