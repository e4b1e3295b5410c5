package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/plugins"
	"headrace/server/internal/runner"
	"headrace/shared/change"
)

const salesSentence = "Read sales.csv, filter to Q4, join with customers on customer_id, aggregate revenue by month"

var salesFiles = map[string]string{
	"sales.csv":     "order_id,customer_id,date,product,quantity,revenue\n1,1,2024-09-30,tea,2,9.5\n2,2,2024-10-02,jam,1,4.25\n3,1,2024-12-24,tea,4,19.0\n",
	"customers.csv": "customer_id,name,city,segment\n1,North Mill,Oslo,retail\n2,South Mill,Turin,trade\n",
}

// salesSteps are the scripted model's, each with what it is for.
var salesSteps = [][2]string{
	{"Read the sales", `sales = ff.read_csv("sales.csv")`},
	{"Read the customers", `customers = ff.read_csv("customers.csv")`},
	{"Keep the fourth quarter", `q4 = sales.filter(ff.col("date").dt.quarter() == 4)`},
	{"Add each sale's customer", `joined = q4.join(customers, on="customer_id")`},
	{"Work out the month", `dated = joined.with_columns(month=ff.col("date").dt.truncate("1mo"))`},
	{"Total the revenue by month", `totals = dated.group_by("month").agg(ff.col("revenue").sum())`},
}

// agentCosts measures the rounds and input tokens of each way to carry out one request.
func agentCosts(ctx context.Context, b *bench) error {
	folder := &connect.Folder{Dir: filepath.Join(b.work, "agent")}
	if err := os.Mkdir(folder.Dir, 0o700); err != nil {
		return err
	}
	for name, content := range salesFiles {
		if err := os.WriteFile(filepath.Join(folder.Dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	engines := runner.New(runner.Config{})
	defer engines.Close()
	builder := copilot.NewBuilder(engines)

	var lines []string
	var oneByOne []llmtest.Reply
	for _, step := range salesSteps {
		lines, oneByOne = append(lines, step[1]), append(oneByOne, llmtest.Reply{Text: "# " + step[0] + "\n" + step[1]})
	}
	closing := llmtest.Reply{Text: "I kept the fourth quarter, joined the customers and totalled the revenue by month."}
	// A server has tools of its own, for which each request carries the search.
	ownTools := []plugins.Tool{{Name: "search_docs", Builtin: true}}
	ordered := func(variant copilot.Variant) copilot.Order {
		return copilot.Order{Mode: copilot.Agent, Variant: variant, Request: salesSentence, Folder: folder, Toolbox: copilot.ToolboxOf(ownTools)}
	}
	command := copilot.Order{
		Mode: copilot.Command, Request: "sort by month, latest first", Folder: folder,
		Files: change.Files{change.CodeFile: "import flowfile as ff\n" + strings.Join(lines, "\n") + "\n"},
	}
	for _, c := range []struct {
		name           string
		order          copilot.Order
		replies        []llmtest.Reply
		rounds, tokens int
		flowfile       string
	}{
		{"Single-shot", ordered(copilot.SingleShot), []llmtest.Reply{editCall(lines), closing}, 2, 6000, "2 rounds, 121,000"},
		{"Live, in two edits", ordered(copilot.Live), []llmtest.Reply{editCall(lines[:3]), editCall(lines[3:]), closing}, 3, 8000, "24 rounds, 173,000"},
		{"Staged", ordered(copilot.Staged), append(oneByOne, llmtest.Reply{Text: "done"}), 7, 12_000, "24 rounds, 173,000"},
		{"Cmd+K", command, []llmtest.Reply{{Text: `ranked = totals.sort("month", descending=True)`}}, 1, 1500, "8,350"},
	} {
		rounds, tokens, err := measureOrder(ctx, builder, c.order, c.replies)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		b.target(rounds <= c.rounds && tokens <= c.tokens, "%s: %d round(s), %d input tokens (at most %d and %d; Flowfile, not run here: %s)",
			c.name, rounds, tokens, c.rounds, c.tokens, c.flowfile)
	}
	return nil
}

func editCall(lines []string) llmtest.Reply {
	return toolCall("edit", map[string]any{"code": strings.Join(lines, "\n")})
}

func measureOrder(ctx context.Context, builder *copilot.Builder, order copilot.Order, replies []llmtest.Reply) (rounds, tokens int, err error) {
	script := llmtest.Start(replies...)
	defer script.Close()
	model, err := providers.Connect(llm.Config{Provider: "custom", Model: "scripted", BaseURL: script.URL})
	if err != nil {
		return 0, 0, err
	}
	result := builder.Build(ctx, model, order, agent.Observer{})
	if result.State != copilot.Pending && result.State != copilot.Applied || result.Refused > 0 {
		return 0, 0, fmt.Errorf("it is %s with %d edits refused: %s", result.State, result.Refused, result.Message)
	}
	for _, request := range script.Requests() {
		rounds, tokens = rounds+1, tokens+request.Tokens()
	}
	return rounds, tokens, nil
}
