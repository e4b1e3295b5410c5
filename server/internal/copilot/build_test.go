package copilot

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/llm/llmtest"
	"headrace/shared/change"
)

const (
	sentence = "keep the paid EUR orders, join customers on customer_id, total quantity times unit price by city, largest first"
	steps    = "```python\n" + `# paid means status == "paid"
orders = ff.read_csv("orders.csv")
customers = ff.read_csv("customers.csv")
paid = orders.filter((ff.col("status") == "paid") & (ff.col("currency") == "EUR"))
joined = paid.join(customers, on="customer_id")
totals = joined.group_by("city").agg(total=(ff.col("quantity") * ff.col("unit_price")).sum())
ranked = totals.sort("total", descending=True)
` + "```"
)

func TestTheSentenceTakesOneSmallRound(t *testing.T) {
	for files, limit := range map[int]int{0: 1500, 200: 2999} {
		d := newDesk(t)
		folder := &connect.Folder{Dir: t.TempDir()}
		d.must(os.CopyFS(folder.Dir, os.DirFS(corpusData)))
		for i := range files {
			content := fmt.Sprintf("account_id,region,metric_%d,booked_on,amount,customer_id\n1,a,2,2024-01-31,3.5,4\n", i)
			d.must(os.WriteFile(filepath.Join(folder.Dir, fmt.Sprintf("archive_%03d.csv", i)), []byte(content), 0o600))
		}
		d.script.Add(llmtest.Reply{Text: steps})
		model, err := d.ModelFor(owner, DefaultTier)
		d.must(err)
		result := d.builder.Build(t.Context(), model.Model, Order{Request: sentence, Folder: folder}, agent.Observer{})
		if result.State != Pending || result.Usage.Rounds != 1 || !slices.Equal(result.Assumptions, []string{`paid means status == "paid"`}) {
			t.Fatalf("%+v", result.Answer)
		}
		if tokens := d.script.Requests()[0].Tokens(); tokens > limit {
			t.Errorf("%d tokens with %d more files", tokens, files)
		}
		mentions(t, d.lastMessage(), "orders.csv: order_id:int", "unit_price:float", "customers.csv: customer_id:int", `budget.xlsx sheet "`)
	}
}

func TestTheInstructionsExampleIsValid(t *testing.T) {
	d := newDesk(t)
	d.file("trips.csv", "state,day,dock,fare,refund\ndone,2024-02-03,1,4.5,\ndone,2024-02-04,1,3,0.5\n")
	if run := d.run(d.pipeline(`docks = ff.from_dict({"id": [1], "name": ["Quay"]})`, `docks.write_excel("docks.xlsx", worksheet="All")`)); run.Failure != nil {
		t.Fatal(run.Failure)
	}
	id := d.pipeline()
	d.accept(d.ask(id, "the example", regexp.MustCompile("(?s)```.*```").FindString(instructions("build"))))
	if run := d.run(id); run.Failure != nil || run.Result.Rows != 1 {
		t.Errorf("%+v", run)
	}
}

func TestTheModelSeesWhatIsOnTheCanvasAndNothingElse(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(`# a private note`, `large = ff.read_csv("orders.csv").filter(ff.col("amount") > 15)`)
	first := d.ask(id, "keep the first", "never_added = large.head(1)")
	d.edit(id, readOrders, keepLarge, `ids = large.select("id")`)
	second := d.ask(id, "sort them", `ordered = ids.sort("id")`)

	mentions(t, d.lastMessage(), readOrders+"  # id:int, status:str, amount:int", `ids = large.select("id")  # id:int`)
	for _, absent := range []string{"never_added", "keep the first"} {
		if strings.Contains(d.script.Requests()[1].Body, absent) {
			t.Errorf("%q was sent", absent)
		}
	}
	if _, _, err := d.Accept(t.Context(), owner, id, first.ID, Acceptance{}); err == nil {
		t.Error("a replaced proposal was accepted")
	}
	mentions(t, d.accept(second), program(readOrders, keepLarge, `ids = large.select("id")`), `ordered = ids.sort("id")`)
}

func TestAMistakeGoesBackOnceWithItsHint(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	turn := d.ask(id, "large orders", strings.Replace(keepLarge, "amount", "amout", 1), keepLarge)
	mentions(t, d.lastMessage(), "line 1", `"amout"`, `"amount"`)
	if want := (agent.Usage{Rounds: 2, InputTokens: 2 * llmtest.InputTokens, OutputTokens: 2 * llmtest.OutputTokens}); turn.Usage != want {
		t.Errorf("usage = %+v", turn.Usage)
	}
	mentions(t, d.accept(turn), keepLarge)
}

func TestASecondBadReplyIsShownAndCannotBeAccepted(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	before := d.item(id)
	outside := filepath.Join(t.TempDir(), "outside.csv")
	d.must(os.WriteFile(outside, []byte("private_column\n1\n"), 0o600))
	for line, phrase := range map[string]string{
		`x = large.select("salary")`:                   "salary",
		`x = large.select(ff.col("id").frobnicate())`:  "frobnicate",
		`x = large.filter(ff.col("status") > 1)`:       "String",
		`x = ff.read_csv("missing.csv")`:               "missing.csv",
		fmt.Sprintf(`x = ff.read_csv(%q)`, outside):    "outside",
		`x = large.head(3`:                             "(",
		`x = large.join(..., on="id")`:                 "",
		`large.write_csv("out.csv")`:                   "write_csv",
		`x = large.collect()`:                          "collect",
		`x = large.sql("select * from self")`:          "sql",
		`x = ff.read_database("connection", "select")`: "read_database",
		`import os`:               "os",
		`import polars as pl`:     "polars",
		`def f(): pass`:           "def",
		`for i in [1]: x = large`: "for",
	} {
		code := keepLarge + "\n" + line
		turn := d.ask(id, "anything", code, code)
		if turn.State != Failed || turn.Usage.Rounds != 2 || turn.Code != code || turn.Line != 2 || !strings.Contains(turn.Message, phrase) {
			t.Errorf("%s: %+v", line, turn.Answer)
		}
		if _, _, err := d.Accept(t.Context(), owner, id, turn.ID, Acceptance{}); err == nil {
			t.Errorf("%s was accepted", line)
		}
	}
	if after := d.item(id); after.Version != before.Version || !maps.Equal(after.Files, before.Files) {
		t.Errorf("the pipeline became %v", after.Files)
	}
	if _, err := os.Stat(filepath.Join(d.space.Folder(owner).Dir, "out.csv")); err == nil {
		t.Error("a reply was executed")
	}
}

func TestTheUsersOwnWriterIsNoObstacle(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `orders.write_csv("copy.csv")`)
	mentions(t, d.accept(d.ask(id, "large orders", keepLarge)), keepLarge, "write_csv")
}

func TestWhatTheDataCannotAnswerGetsNoProposal(t *testing.T) {
	d := newDesk(t)
	turn := d.ask(d.pipeline(readOrders), "average salary", "cannot: no file has a salary column")
	if turn.State != Declined || turn.Change != nil || turn.Usage.Rounds != 1 {
		t.Errorf("%+v", turn)
	}
	mentions(t, turn.Message, "No such column or file", "salary")
}

func TestAClaimedEditThatIsNoneSaysNoChanges(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, keepLarge)
	for _, reply := range []string{
		"I deleted the filter.",
		"I deleted the filter:\n```python\n" + keepLarge + "\n```",
		"```python\n# deleted the filter\n```",
	} {
		if turn := d.ask(id, "delete the filter", reply); turn.State != Unchanged || turn.Summary != "no changes" || turn.Change != nil {
			t.Errorf("%q: %+v", reply, turn.Answer)
		}
	}
	turn := d.ask(id, "delete the filter", "I added three steps!\n```python\ndel large\n```")
	if strings.Contains(strings.ToLower(turn.Summary), "add") || strings.Contains(d.accept(turn), "filter") {
		t.Errorf("%+v", turn.Answer)
	}
}

func TestAModelsFailureIsOnePlainMessage(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	before := d.item(id)
	for phrase, reply := range map[string]llmtest.Reply{
		"reply was empty":     {Text: " \n"},
		"was empty.":          {Text: "<think>Let me see.</think>"},
		"length limit":        {Text: keepLarge, Finish: "length"},
		"connection closed":   {Text: keepLarge, Cut: true},
		"refused the API key": {Status: 401, Body: `{"error":{"message":"` + defaultKey + `"}}`},
	} {
		turn := d.send(id, Ask{Request: "large orders"}, reply)
		if turn.State != Failed || turn.Change != nil || turn.Code != "" || !strings.Contains(turn.Message, phrase) || strings.Contains(turn.Message, defaultKey) {
			t.Errorf("want %q: %+v", phrase, turn.Answer)
		}
	}
	if turn := d.ask(id, "large orders", keepLarge); turn.State != Pending {
		t.Errorf("asking again: %+v", turn.Answer)
	}
	d.script.Close()
	mentions(t, d.ask(id, "large orders").Message, "Cannot reach the model")
	if after := d.item(id); !maps.Equal(after.Files, before.Files) {
		t.Errorf("the pipeline became %v", after.Files)
	}
}

func TestWorkedOutArgumentsArePinnedInAddedReadersOnly(t *testing.T) {
	d := newDesk(t)
	d.file("rates.csv", "code;rate\nNOK;0,087\nSEK;0,089\n")
	d.file("fees.csv", "code;fee\nNOK;1\nSEK;2\n")
	const readFees = `fees = ff.read_csv("fees.csv")`
	turn := d.ask(d.pipeline(readFees), "join the rates", `joined = fees.join(ff.read_csv("rates.csv"), on="code")`)
	mentions(t, turn.Change.Items[0].After[change.CodeFile], readFees, `"rates.csv", separator=";"`, "decimal_comma=True")
}
