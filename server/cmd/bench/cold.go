package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/shared/syntax"
)

// workload is Polars code over orders and customers. Both sides run the same text.
type workload struct {
	name, code string
	input      string // the only input format that makes sense, if there is one
	writesCSV  bool
}

var (
	aggregation = workload{name: "filter, join, group", code: `orders.filter(pl.col("status") == "paid")
		.join(customers, on="customer_id").group_by("city")
		.agg(total=(pl.col("quantity") * pl.col("amount")).sum(), orders=pl.len()).sort("city")`}
	runningSum   = workload{name: "window", code: `orders.with_columns(running=pl.col("amount").cum_sum().over("customer_id"))`}
	textCleaning = workload{name: "strings", code: `orders.with_columns(
			clean=pl.col("note").str.strip_chars().str.to_uppercase(),
			ref=pl.col("note").str.extract(r"ref (\d+)"),
			sku=pl.col("sku").str.replace("SKU", "ITEM"))`}
	stableSort = workload{name: "stable sort", code: `orders.sort("amount", maintain_order=True)`}
	leftJoin   = workload{name: "left join", code: `orders.join(customers, on="customer_id", how="left", maintain_order="left")`}

	workloads = []workload{
		aggregation,
		runningSum,
		stableSort,
		{name: "unique", code: `orders.unique("customer_id", keep="first", maintain_order=True)`},
		textCleaning,
		leftJoin,
		{name: "write Parquet", code: "orders", input: "csv"},
		{name: "write CSV", code: "orders", input: "parquet", writesCSV: true},
	}
)

// program writes the workload to a file. more are further arguments for the sink.
func (w workload) program(dir, name, data, format, more string) (path, output string, err error) {
	scan := func(table string) string {
		file := syntax.Quote(filepath.Join(data, table+"."+format))
		if format == "csv" {
			return table + " = pl.scan_csv(" + file + ", try_parse_dates=True)\n"
		}
		return table + " = pl.scan_parquet(" + file + ")\n"
	}
	text := "import polars as pl\n" + scan("orders")
	if strings.Contains(w.code, "customers") {
		text += scan("customers")
	}
	path, output = filepath.Join(dir, name+".py"), filepath.Join(dir, name+".parquet")
	sink := `sink_parquet(%s, compression="snappy"%s)`
	if w.writesCSV {
		output, sink = filepath.Join(dir, name+".csv"), "sink_csv(%s%s)"
	}
	text += "result = (" + w.code + ")\nresult." + fmt.Sprintf(sink, syntax.Quote(output), more) + "\n"
	return path, output, os.WriteFile(path, []byte(text), 0o644)
}

// race runs a workload on Headrace and on both of Polars' engines, in turn, and checks that
// the outputs are equal. It returns Headrace's median and the faster engine's.
func (b *bench) race(ctx context.Context, w workload, rows int, format string, flags ...string) (ours, theirs sample, err error) {
	data, err := b.data(ctx, rows)
	if err != nil {
		return ours, theirs, err
	}
	python, err := b.python(ctx, polars)
	if err != nil {
		return ours, theirs, err
	}
	sides := []struct {
		name, sinkArguments, output string
		command                     []string
		samples                     []sample
	}{
		{name: "ours", command: append([]string{b.binary, "run"}, flags...)},
		{name: "in_memory", sinkArguments: `, engine="in-memory"`, command: []string{python}},
		{name: "streaming", sinkArguments: `, engine="streaming"`, command: []string{python}},
	}
	for range b.repeat {
		for i := range sides {
			side := &sides[i]
			var path string
			if path, side.output, err = w.program(b.work, side.name, data, format, side.sinkArguments); err != nil {
				return ours, theirs, err
			}
			_ = os.Remove(side.output) // so that no side pays for deleting the last one
			cost, err := measure(exec.CommandContext(ctx, side.command[0], append(slices.Clone(side.command[1:]), path)...))
			if err != nil {
				return ours, theirs, err
			}
			side.samples = append(side.samples, cost)
		}
	}
	wall := func(s sample) time.Duration { return s.wall }
	ours, theirs = median(sides[0].samples, wall), median(sides[1].samples, wall)
	if streaming := median(sides[2].samples, wall); streaming.wall < theirs.wall {
		theirs = streaming
	}
	if err := b.runPolars(ctx, "compare.py", sides[0].output, sides[1].output); err != nil {
		return ours, theirs, fmt.Errorf("%s on %s: the outputs differ: %w", w.name, format, err)
	}
	return ours, theirs, nil
}

func printRaceHead() {
	fmt.Printf("%-20s %-8s %5s  %15s %6s  %15s %6s  %13s\n", "", "input", "rows", "s: ours, Polars", "ratio", "CPU s", "ratio", "peak MB")
}

func printRace(w workload, rows int, format string, ours, theirs sample) {
	fmt.Printf("%-20s %-8s %5s  %7.2f %7.2f %6.2f  %7.2f %7.2f %6.2f  %6d %6d\n", w.name, format, sizeName(rows),
		ours.wall.Seconds(), theirs.wall.Seconds(), ratio(ours.wall, theirs.wall),
		ours.cpu.Seconds(), theirs.cpu.Seconds(), ratio(ours.cpu, theirs.cpu), ours.peakMB, theirs.peakMB)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func coldRuns(ctx context.Context, b *bench) error {
	var ratios []float64
	var aggregationSpeedup float64
	printRaceHead()
	for _, rows := range b.sizes {
		for _, w := range workloads {
			for _, format := range b.formats {
				if w.input != "" && w.input != format || !strings.Contains(w.name, b.only) {
					continue
				}
				ours, theirs, err := b.race(ctx, w, rows, format)
				if err != nil {
					return err
				}
				printRace(w, rows, format, ours, theirs)
				ratios = append(ratios, ratio(ours.wall, theirs.wall))
				if w == aggregation && format == "parquet" && rows == 10_000_000 {
					aggregationSpeedup = ratio(theirs.wall, ours.wall)
				}
			}
		}
	}
	if len(ratios) == 0 {
		return fmt.Errorf("no workload is named like %q", b.only)
	}
	logSum := 0.0
	for _, r := range ratios {
		logSum += math.Log(r)
	}
	mean, worst := math.Exp(logSum/float64(len(ratios))), slices.Max(ratios)
	b.target(mean <= 1.3, "geometric mean %.2fx Polars' time (target 1.3x; over 2x is a failure)", mean)
	b.target(worst <= 2.5, "worst case %.2fx (target 2.5x)", worst)
	if aggregationSpeedup > 0 {
		b.target(aggregationSpeedup >= 2, "aggregation over 10M rows of Parquet %.2fx as fast (target 2x)", aggregationSpeedup)
	}
	return nil
}

// limitedMemory shows Polars, which has no limit, beside each run.
func limitedMemory(ctx context.Context, b *bench) error {
	single := *b
	single.repeat = 1
	rows, peak := slices.Max(b.sizes), int64(0)
	printRaceHead()
	for _, w := range []workload{stableSort, leftJoin} {
		for _, format := range b.formats {
			ours, theirs, err := single.race(ctx, w, rows, format, "--memory-limit", "500MB")
			if err != nil {
				b.target(false, "%s of %s rows of %s did not finish", w.name, sizeName(rows), format)
				return err
			}
			printRace(w, rows, format, ours, theirs)
			peak = max(peak, ours.peakMB)
		}
	}
	b.target(true, "all finished on %s rows with Polars' output; the largest process peaked at %d MB", sizeName(rows), peak)
	return nil
}
