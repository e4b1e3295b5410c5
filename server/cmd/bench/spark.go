package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/servertest"
)

// sparkWarmUp is the size at which each job runs once, untimed, so that the cluster has compiled its code.
const sparkWarmUp = 100_000

type sparkJob struct {
	workload
	format string
	// sinkArguments let rows come in any order where the hand-written job's do.
	sinkArguments string
}

func sparkJobs() []sparkJob {
	return []sparkJob{
		{workload: aggregation, format: "parquet"},
		{workload: aggregation, format: "csv"},
		{workload: runningSum, format: "parquet", sinkArguments: ", maintain_order=False"},
		{workload: textCleaning, format: "parquet"},
	}
}

// onSpark runs jobs on a master with two workers, through Headrace and as hand-written PySpark, and then on DuckDB.
func onSpark(ctx context.Context, b *bench) error {
	cluster, err := servertest.Spark(2)
	if err != nil {
		return err
	}
	defer cluster.Stop()
	jobs := slices.DeleteFunc(sparkJobs(), func(job sparkJob) bool {
		return !strings.Contains(job.name, b.only) || !slices.Contains(b.formats, job.format)
	})
	for _, job := range jobs {
		if _, err := b.sparkRace(ctx, cluster.Address, job, sparkWarmUp, 1); err != nil {
			return err
		}
	}
	fmt.Printf("%-20s %-8s %5s  %16s %6s  %9s  %12s\n", "", "input", "rows", "s: ours, PySpark", "ratio", "s: DuckDB", "our peak MB")
	smallest, largest := slices.Min(b.sizes), slices.Max(b.sizes)
	var worst, growth float64
	for _, job := range jobs {
		peaks := map[int]float64{}
		for _, rows := range b.sizes {
			costs, err := b.sparkRace(ctx, cluster.Address, job, rows, b.repeat)
			if err != nil {
				return err
			}
			ours, byHand, local := costs[0], costs[1], costs[2]
			fmt.Printf("%-20s %-8s %5s  %7.2f %8.2f %6.2f  %9.2f  %12d\n", job.name, job.format, sizeName(rows),
				ours.wall.Seconds(), byHand.wall.Seconds(), ratio(ours.wall, byHand.wall), local.wall.Seconds(), ours.peakMB)
			peaks[rows] = float64(ours.peakMB)
			if rows == largest {
				worst = max(worst, ratio(ours.wall, byHand.wall))
			}
		}
		growth = max(growth, peaks[largest]/peaks[smallest])
	}
	b.target(worst <= 1.1, "at worst %.2fx the time of hand-written PySpark on %s rows (target 1.1x)", worst, sizeName(largest))
	if smallest < largest {
		b.target(growth <= 1.1, "at worst %.2fx the memory on %s rows as on %s (target 1.1x)", growth, sizeName(largest), sizeName(smallest))
	}
	return nil
}

// sparkRace returns the medians of Headrace on Spark, PySpark, and Headrace on this machine, whose outputs must be equal.
func (b *bench) sparkRace(ctx context.Context, address string, job sparkJob, rows, repeat int) (medians [3]sample, err error) {
	data, err := b.data(ctx, rows)
	if err != nil {
		return medians, err
	}
	ours, ourOutput, err := job.program(b.work, "spark", data, job.format, job.sinkArguments)
	if err != nil {
		return medians, err
	}
	local, localOutput, err := job.program(b.work, "local", data, job.format, "")
	if err != nil {
		return medians, err
	}
	outputs := []string{ourOutput, filepath.Join(b.work, "by_hand.parquet"), localOutput}
	commands := [][]string{
		{b.binary, "run", ours, "--engine", address},
		{os.Getenv("HEADRACE_PYSPARK"), filepath.Join(b.work, "peers", "spark_jobs.py"), strings.Replace(address, "127.0.0.1", "localhost", 1), job.name, data, job.format, outputs[1]},
		{b.binary, "run", local, "--engine", "local"},
	}
	var samples [3][]sample
	for range repeat {
		for i, command := range commands {
			_ = os.RemoveAll(outputs[i]) // so that no side pays for replacing the last one
			cost, err := measure(exec.CommandContext(ctx, command[0], command[1:]...))
			if err != nil {
				return medians, err
			}
			samples[i] = append(samples[i], cost)
		}
	}
	for i := range medians {
		medians[i] = median(samples[i], func(s sample) time.Duration { return s.wall })
	}
	if err := b.runPolars(ctx, "compare_parts.py", outputs...); err != nil {
		return medians, fmt.Errorf("%s on %s: the outputs differ: %w", job.name, job.format, err)
	}
	return medians, nil
}
