package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	itemCount, itemsAtOnce = 10_000, 1000
	listRounds             = 100
)

// madeUpPipeline is about 1.7 kB of code, with column names that few others share.
func madeUpPipeline(random *rand.Rand) string {
	column := fmt.Sprintf("column_%d", random.IntN(50_000))
	var text strings.Builder
	fmt.Fprintf(&text, "# Report %d\nimport flowfile as ff\nrows = ff.from_dict({%q: [1]})\n", random.IntN(itemCount), column)
	for range 20 {
		next := fmt.Sprintf("column_%d", random.IntN(50_000))
		fmt.Fprintf(&text, "rows = rows.with_columns((ff.col(%q) * %d).alias(%q))\n", column, random.IntN(100), next)
		column = next
	}
	return text.String()
}

func (s *server) fillWithItems(ctx context.Context) error {
	random := rand.New(rand.NewPCG(1, 2))
	var request workspace.PutRequest
	for i := range itemCount {
		path := fmt.Sprintf("f/team%d/project%d/item%d", random.IntN(20), random.IntN(10), i)
		request.Items = append(request.Items, workspace.Placement{Kind: workspace.PipelineKind, Path: path, Files: change.Files{change.CodeFile: madeUpPipeline(random)}})
		if len(request.Items) == itemsAtOnce {
			if err := s.call(ctx, http.MethodPost, "/api/deployed", request, nil); err != nil {
				return err
			}
			request.Items = nil
		}
	}
	return nil
}

// manyItems times requests whole, from a client. The peer is grep over the same items, pulled into a folder.
func manyItems(ctx context.Context, b *bench) error {
	s, err := b.startServer(ctx)
	if err != nil {
		return err
	}
	err = s.fillWithItems(ctx)
	if s.kill(); err != nil {
		return err
	}
	began := time.Now()
	if s, err = b.serve(ctx, s.dir); err != nil {
		return err
	}
	defer s.stop()
	if err := s.call(ctx, http.MethodGet, "/api/items", nil, nil); err != nil {
		return err
	}
	ready := time.Since(began)
	b.target(ready < 300*time.Millisecond, "from a start to the first list: %s (target 300ms)", ready.Round(time.Millisecond))

	for _, ask := range []struct{ what, path string }{
		{"the first page", "/api/items"},
		{"a folder", "/api/items?folder=f/team7/project3&direct=true"},
		{"a folder's folders", "/api/item-folders?folder=f"},
		{"a kind that has no items", "/api/items?kind=schedule"},
		{"a search by name", "/api/items?search=item77"},
		{"a search of contents, with many hits", "/api/items?search=with_columns"},
		{"a search of contents, with few", "/api/items?search=column_12345"},
		{"a search with no hit", "/api/items?search=column+nowhere"},
	} {
		p95, err := s.timeList(ctx, ask.path)
		if err != nil {
			return err
		}
		b.target(p95 < 20*time.Millisecond, "%s: %.1f ms at p95 (target 20)", ask.what, 1000*p95.Seconds())
	}
	time.Sleep(settle)
	idleMB := treeMB(s.pid)
	b.target(idleMB > 0 && idleMB < 100, "idle after these: %d MB resident (target 100)", idleMB)

	began = time.Now()
	if err := s.call(ctx, http.MethodPost, "/api/forks", map[string]string{"name": "bench"}, nil); err != nil {
		return err
	}
	fmt.Printf("forking them: %.1f ms\n", 1000*time.Since(began).Seconds())
	return b.grepItems(ctx, s)
}

// timeList returns the 95th percentile of a request's time.
func (s *server) timeList(ctx context.Context, path string) (time.Duration, error) {
	times := make([]time.Duration, listRounds)
	for i := range times {
		began := time.Now()
		if err := s.call(ctx, http.MethodGet, path, nil, nil); err != nil {
			return 0, err
		}
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[listRounds*95/100], nil
}

func (b *bench) grepItems(ctx context.Context, s *server) error {
	dir := filepath.Join(b.work, "pulled")
	pull := exec.CommandContext(ctx, b.binary, "pull", dir, "--url", s.url)
	pull.Env, pull.Stderr = append(os.Environ(), "HEADRACE_TOKEN="+s.token), os.Stderr
	began := time.Now()
	if err := pull.Run(); err != nil {
		return err
	}
	fmt.Printf("pulling them: %.1f s\n", time.Since(began).Seconds())
	times := make([]time.Duration, b.repeat)
	for i := range times {
		began := time.Now()
		if err := exec.CommandContext(ctx, "grep", "-rliF", "--include", change.CodeFile, "column_12345", dir).Run(); err != nil {
			return fmt.Errorf("grep: %w", err)
		}
		times[i] = time.Since(began)
	}
	fmt.Printf("grep -r for the search with few hits: %.0f ms\n", 1000*medianTime(times).Seconds())
	return nil
}
