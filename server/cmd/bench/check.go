package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/shared/check"
)

const (
	checkedSteps = 100
	checkRounds  = 201
	chainData    = "id,city,amount\n1,Lyon,2.5\n"
)

// chain is a reader and then steps that each become one of Flowfile's nodes.
func chain(length int) string {
	var text strings.Builder
	text.WriteString("import flowfile as ff\nresult = ff.read_csv(\"chain.csv\")\n")
	steps := []string{
		`with_columns((ff.col("amount") * %d).alias("scaled"))`,
		`filter(ff.col("scaled") > %d)`,
		`rename({"scaled": "scaled_%d"})`,
		`sort("scaled_%d")`,
	}
	for i := range length - 1 {
		fmt.Fprintf(&text, "result = result."+steps[i%len(steps)]+"\n", i/len(steps)+2)
	}
	return text.String()
}

// checkSteps times both sides in a warm process, from the text to every step's columns.
func checkSteps(ctx context.Context, b *bench) error {
	text := chain(checkedSteps)
	for name, content := range map[string]string{"chain.py": text, "chain.csv": chainData} {
		if err := os.WriteFile(filepath.Join(b.work, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	service := runner.New(runner.Config{})
	defer service.Close()
	checked, err := service.Check(ctx, runner.Request{Folder: &connect.Folder{Dir: b.work}, Text: text})
	if err != nil {
		return err
	}
	times := make([]time.Duration, checkRounds)
	var program *check.Program
	for i := range times {
		start := time.Now()
		program = check.Check(text, check.Options{Facts: checked.Facts})
		times[i] = time.Since(start)
	}
	if len(program.Diagnostics) > 0 {
		return fmt.Errorf("the chain does not check: %s", program.Diagnostics[0].Message)
	}

	var theirs struct {
		Seconds float64
		Columns []string
	}
	if err := b.ask(ctx, &theirs, flowfile, "flowfile_check.py", "chain.py", strconv.Itoa(b.repeat)); err != nil {
		return err
	}
	if ours := program.Result.Schema.Names(); !slices.Equal(ours, theirs.Columns) {
		return fmt.Errorf("we predict %v and Flowfile %v", ours, theirs.Columns)
	}
	ours := medianTime(times).Seconds()
	fmt.Printf("Headrace %.2f ms, Flowfile %.0f ms\n", 1000*ours, 1000*theirs.Seconds)
	b.target(theirs.Seconds/ours >= 100, "%.0fx as fast as Flowfile's schema prediction (target 100x)", theirs.Seconds/ours)
	return nil
}
