package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/instance"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	runCount, runsAtOnce = 100_000, 2000
	firedSlots           = 10
)

// recordRuns fills a data folder with the records of runs that have ended, spread over 10,000 items.
func recordRuns(dir string, count int) error {
	in, err := instance.Open(instance.Config{Dir: dir})
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	record := func(tx *store.Tx, i int) error {
		item := i % itemCount
		run := workspace.Run{Record: runner.Record{Status: runner.Succeeded}, RunHead: workspace.RunHead{
			Kind: workspace.ScriptKind, Item: store.Ordinal(int64(item)), Source: workspace.FromRelease, Release: 1,
			Path: fmt.Sprintf("f/team%d/project%d/item%d", item%20, item%7, item),
		}}
		if random.IntN(100) == 0 {
			run.Status = runner.Failed
		}
		return in.Workspace.AddRun(tx, workspace.Owner, &run, nil)
	}
	for first := 0; first < count && err == nil; first += runsAtOnce {
		err = in.Store.Update(func(tx *store.Tx) (err error) {
			for i := range runsAtOnce {
				err = errors.Join(err, record(tx, first+i))
			}
			return err
		})
	}
	return errors.Join(err, in.Close())
}

// sqliteScan prints the milliseconds that SQLite takes for the search with no hit, over as many rows in memory.
const sqliteScan = `
import sqlite3, sys, time
db = sqlite3.connect(":memory:")
db.execute("create table runs (id integer primary key, path text)")
db.executemany("insert into runs (path) values (?)", ((f"f/team{i % 20}/project{i % 7}/item{i % 10000}",) for i in range(int(sys.argv[1]))))
began = time.perf_counter()
for _ in range(20):
    db.execute("select * from runs where path like '%nowhere%' order by id desc limit 100").fetchall()
print(f"{(time.perf_counter() - began) * 50:.1f}")
`

// manyRuns times requests whole, from a client. A filter that nothing passes is the worst case, since it reads every key.
func manyRuns(ctx context.Context, b *bench) error {
	dir, err := os.MkdirTemp(b.work, "server-")
	if err == nil {
		err = recordRuns(dir, runCount)
	}
	if err != nil {
		return err
	}
	s, err := b.serve(ctx, dir)
	if err != nil {
		return err
	}
	defer s.stop()
	for _, ask := range []struct{ what, query string }{
		{"the first page", ""},
		{"the failures, 1 in 100", "status=failed"},
		{"a folder", "path=f/team7"},
		{"one item", "path=f/team7/project0/item7"},
		{"a user with no runs", "user=nobody"},
		{"four filters, of which the last lets nothing through", "status=succeeded&user=admin&trigger=manual&kind=pipeline"},
		{"a time before them all", "until=" + url.QueryEscape(time.Now().Add(-time.Hour).Format(time.RFC3339))},
		{"a search with no hit", "search=nowhere"},
	} {
		p95, err := s.timeList(ctx, "/api/runs?"+ask.query)
		if err != nil {
			return err
		}
		b.target(p95 < 20*time.Millisecond, "%s: %.1f ms at p95 (target 20)", ask.what, 1000*p95.Seconds())
	}
	peer, err := exec.CommandContext(ctx, "python3", "-c", sqliteScan, strconv.Itoa(runCount)).Output()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	fmt.Printf("SQLite in memory, for the search with no hit: %s ms\n", strings.TrimSpace(string(peer)))
	return b.fireSchedule(ctx, s)
}

// fireSchedule compares each slot with the clock that its sandboxed script reads.
func (b *bench) fireSchedule(ctx context.Context, s *server) error {
	err := s.call(ctx, http.MethodPost, "/api/deployed", workspace.PutRequest{Items: []workspace.Placement{
		{Kind: workspace.ScriptKind, Path: "f/bench/now", Files: change.Files{"script.py": "import time\ndef main():\n    return time.time()\n"}},
		{Kind: workspace.ScheduleKind, Path: "f/bench/now", Files: change.Files{"schedule.yaml": "schedule: '* * * * * *'\nscript_path: f/bench/now\n"}},
	}}, nil)
	var page workspace.RunPage
	for err == nil && len(page.Runs) <= firedSlots {
		time.Sleep(time.Second)
		err = s.call(ctx, http.MethodGet, "/api/runs?path=f/bench/now", nil, &page)
	}
	if err != nil {
		return err
	}
	var delays []time.Duration
	for _, summary := range page.Runs[1:] {
		var run workspace.Run
		if err := s.call(ctx, http.MethodGet, "/api/runs/"+summary.ID+"?wait=true", nil, &run); err != nil {
			return err
		}
		seconds, err := strconv.ParseFloat(string(run.Value), 64)
		if err != nil {
			return fmt.Errorf("a scheduled run is %s: %s%s", run.Status, run.Reason, run.Value)
		}
		delays = append(delays, time.UnixMicro(int64(seconds*1e6)).Sub(run.Trigger.Slot))
	}
	worst := slices.Max(delays)
	b.target(worst < time.Second, "from a slot to its Python script's first line: %s, and at worst %s (target 1s)",
		medianTime(delays).Round(time.Millisecond), worst.Round(time.Millisecond))
	return nil
}
