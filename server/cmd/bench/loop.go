package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	// loopProgram is what peers/polars_loop.py and peers/flowfile_loop.py compute too.
	loopProgram = `import flowfile as ff
orders = ff.read_csv("orders.csv")
customers = ff.read_csv("customers.csv")
large = orders.filter(ff.col("quantity") > %d)
joined = large.join(customers, on="customer_id")
totals = joined.group_by("city").agg(total=ff.col("amount").sum())
`
	edits        = 5
	pollInterval = 2 * time.Millisecond
	// typingTime separates two edits. It is not timed.
	typingTime   = time.Second
	cacheTimeout = 5 * time.Minute
)

// edit is one turn of the loop: the filter changes, the pipeline runs, and its rows are fetched.
type edit struct {
	Seconds float64
	Totals  map[string]float64 // by city
}

func (e edit) time() time.Duration { return time.Duration(e.Seconds * float64(time.Second)) }

func editLoop(ctx context.Context, b *bench) error {
	for _, rows := range b.sizes {
		data, err := b.data(ctx, rows)
		if err != nil {
			return err
		}
		ours, cacheTime, err := b.ourEdits(ctx, data)
		if err != nil {
			return err
		}
		ourTime := median(ours[1:], edit.time).time()
		fmt.Printf("%s rows, median of %d edits\n", sizeName(rows), edits)
		fmt.Printf("  %-18s first run %.3f s, then %.3f s (its cache was ready %.1f s after the first run)\n",
			"Headrace", ours[0].Seconds, ourTime.Seconds(), cacheTime.Seconds())

		for _, rival := range []struct {
			name, script string
			peer         peer
			target       float64
		}{{"Polars rereading", "polars_loop.py", polars, 3}, {"Flowfile's server", "flowfile_loop.py", flowfile, 5}} {
			var theirs []edit
			if err := b.ask(ctx, &theirs, rival.peer, rival.script, data, strconv.Itoa(edits)); err != nil {
				return err
			}
			for i := range ours {
				if !maps.EqualFunc(ours[i].Totals, theirs[i].Totals, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }) {
					return fmt.Errorf("edit %d: our totals differ from those of %s", i, rival.name)
				}
			}
			theirTime := median(theirs[1:], edit.time).time()
			fmt.Printf("  %-18s first run %.3f s, then %.3f s\n", rival.name, theirs[0].Seconds, theirTime.Seconds())
			speedup := ratio(theirTime, ourTime)
			b.target(speedup >= rival.target, "%.1fx as fast as %s (target %gx)", speedup, rival.name, rival.target)
		}
	}
	return nil
}

// ask runs a peer's script and decodes the JSON that it prints.
func (b *bench) ask(ctx context.Context, result any, p peer, script string, args ...string) error {
	cmd, err := b.script(ctx, p, script, args...)
	if err != nil {
		return err
	}
	printed, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("%s: %w\n%s", script, err, failed.Stderr)
	} else if err != nil {
		return err
	}
	return json.Unmarshal(printed, result)
}

// ourEdits returns the first run and then the edits, and how long the source cache took to fill between them.
func (b *bench) ourEdits(ctx context.Context, data string) (turns []edit, cacheTime time.Duration, err error) {
	s, err := b.startServer(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer s.stop()
	var item workspace.Item
	err = errors.Join(
		s.upload(ctx, filepath.Join(data, "orders.csv")), s.upload(ctx, filepath.Join(data, "customers.csv")),
		s.call(ctx, http.MethodPost, "/api/pipelines", struct{}{}, &item),
	)
	for least := 0; err == nil && least <= edits; least++ {
		var turn edit
		if turn, err = s.editAndRun(ctx, &item, fmt.Sprintf(loopProgram, least)); err == nil && least == 0 {
			cacheTime, err = s.awaitCache(ctx, 2)
		}
		turns = append(turns, turn)
		time.Sleep(typingTime)
	}
	return turns, cacheTime, err
}

func (s *server) editAndRun(ctx context.Context, item *workspace.Item, text string) (edit, error) {
	start, path := time.Now(), "/api/pipelines/"+item.ID
	save := workspace.Save{Base: item.Version, After: change.Files{change.CodeFile: text}}
	if err := s.call(ctx, http.MethodPut, path, save, item); err != nil {
		return edit{}, err
	}
	var run workspace.Run
	err := s.call(ctx, http.MethodPost, path+"/runs", nil, &run)
	for path += "/runs/" + run.ID; err == nil && run.Status == runner.Running; {
		time.Sleep(pollInterval)
		err = s.call(ctx, http.MethodGet, path, nil, &run)
	}
	if err != nil {
		return edit{}, err
	}
	if run.Failure != nil {
		return edit{}, run.Failure
	}
	var page workspace.Page
	if err := s.call(ctx, http.MethodGet, path+"/rows?limit=1000", nil, &page); err != nil {
		return edit{}, err
	}
	turn := edit{Seconds: time.Since(start).Seconds(), Totals: map[string]float64{}}
	for _, row := range page.Rows {
		if turn.Totals[*row[0]], err = strconv.ParseFloat(*row[1], 64); err != nil {
			return edit{}, err
		}
	}
	return turn, nil
}

func (s *server) awaitCache(ctx context.Context, sources int) (time.Duration, error) {
	for start := time.Now(); ctx.Err() == nil && time.Since(start) < cacheTimeout; time.Sleep(50 * time.Millisecond) {
		if built, _ := filepath.Glob(filepath.Join(s.dir, "source-cache", "*.parquet")); len(built) == sources {
			return time.Since(start), nil
		}
	}
	return 0, errors.New("the source cache was not built")
}
