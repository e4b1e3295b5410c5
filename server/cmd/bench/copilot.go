package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/runner"
)

const (
	sentence = "keep the paid EUR orders, join customers on customer_id, total quantity times unit price by city, largest first"
	// sentenceSteps is the scripted model's reply.
	sentenceSteps = "```python\n" + `orders = ff.read_csv("orders.csv")
customers = ff.read_csv("customers.csv")
paid = orders.filter((ff.col("status") == "paid") & (ff.col("currency") == "EUR"))
joined = paid.join(customers, on="customer_id")
totals = joined.group_by("city").agg(total=(ff.col("quantity") * ff.col("unit_price")).sum())
ranked = totals.sort("total", descending=True)
` + "```"
	timedBuilds = 21
)

// simpleBuild measures what a request costs in tokens, and in our own time once the model has answered.
func simpleBuild(ctx context.Context, b *bench) error {
	dir := filepath.Join(b.work, "simple-build")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("server", "internal", "conformance", "testdata", "data"))); err != nil {
		return err
	}
	small, err := measureBuilds(ctx, dir)
	if err != nil {
		return err
	}
	b.target(small.rounds == 1 && small.tokens <= 1500, "the sentence: %d round, %d input tokens (1 round, at most 1,500)", small.rounds, small.tokens)
	b.target(small.afterReply < 50*time.Millisecond, "reply to checked diff: %.1f ms, median of %d (under 50 ms)", small.afterReply.Seconds()*1000, timedBuilds)

	if err := fillFolder(dir, 200); err != nil {
		return err
	}
	large, err := measureBuilds(ctx, dir)
	if err != nil {
		return err
	}
	b.target(large.rounds == 1 && large.tokens < 3000, "with 200 files: %d round, %d input tokens (under 3,000)", large.rounds, large.tokens)
	return nil
}

// fillFolder copies dir's CSV files under other names until it holds that many files.
func fillFolder(dir string, files int) error {
	present, _ := filepath.Glob(filepath.Join(dir, "*")) // the patterns are well formed
	originals, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
	for i := len(present); i < files; i++ {
		original := originals[i%len(originals)]
		data, err := os.ReadFile(original)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("backup_%03d_%s", i, filepath.Base(original))), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

type buildCost struct {
	rounds, tokens int
	afterReply     time.Duration
}

func measureBuilds(ctx context.Context, dir string) (buildCost, error) {
	script := llmtest.Start(llmtest.Reply{Text: sentenceSteps})
	defer script.Close()
	model, err := providers.Connect(llm.Config{Provider: "custom", Model: "scripted", BaseURL: script.URL})
	if err != nil {
		return buildCost{}, err
	}
	var answered time.Time
	timed := func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		return func(yield func(llm.Event, error) bool) {
			model.Stream(ctx, request)(yield)
			answered = time.Now()
		}
	}
	engines := runner.New(runner.Config{})
	defer engines.Close()
	builder := copilot.NewBuilder(engines)

	var cost buildCost
	var times []time.Duration
	for range timedBuilds {
		result := builder.Build(ctx, llm.Model{Stream: timed}, copilot.Order{Request: sentence, Folder: &connect.Folder{Dir: dir}}, agent.Observer{})
		times = append(times, time.Since(answered))
		if result.State != copilot.Pending {
			return buildCost{}, fmt.Errorf("the build is %s: %s", result.State, result.Message)
		}
		cost.rounds = result.Usage.Rounds
	}
	for _, request := range script.Requests()[:cost.rounds] {
		cost.tokens += request.Tokens()
	}
	slices.Sort(times)
	cost.afterReply = times[len(times)/2]
	return cost, nil
}
