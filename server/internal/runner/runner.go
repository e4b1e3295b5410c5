// Package runner checks and runs pipelines. The command line, the API and the copilot all call it.
package runner

import (
	"context"
	"encoding/json"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/engine"
	"headrace/server/internal/script"
	"headrace/shared/chart"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// Config sets up a Runner. The zero value suits a single command.
type Config struct {
	// MemoryLimit bounds each run, in bytes; past it DuckDB spills to disk. 0 means half of the machine's memory.
	MemoryLimit int64
	// KeepSpare keeps an engine started for the next run, once there has been a first.
	KeepSpare bool
	// CacheDir holds parsed sources as Parquet. Empty means no such cache.
	CacheDir string
	// CacheLimit bounds CacheDir, in bytes. 0 means 4 GiB.
	CacheLimit int64
	// Scripts sets up the runtime of scripts and code steps.
	Scripts script.Config
	// Drivers reach databases and buckets, whose rows are kept for previews below RowsDir, or else in the system's temporary folder.
	Drivers connector.Drivers
	RowsDir string
}

// Runner is safe for concurrent use.
type Runner struct {
	pool     *engine.Pool
	scripts  *script.Runtime
	results  *codeResults
	facts    *lru.Cache[factKey, plan.Fact]
	sources  *sourceCache
	hub      *connector.Hub
	listings *lru.Cache[string, listed] // of sources on clusters
	counts   *lru.Cache[string, int64]  // by plan key
	profiles *lru.Cache[string, ColumnProfile]
	drawings *lru.Cache[string, *chart.Drawing]
	previews activity
	closing  sync.WaitGroup // of jobs that have succeeded
	// heads holds, by path, the first rows of the latest kept results, which are asked for at once.
	heads *lru.Cache[string, []json.RawMessage]
}

// New returns a Runner, which starts nothing until it is needed.
func New(config Config) *Runner {
	r := &Runner{
		pool:     engine.NewPool(engine.Options{MemoryLimit: config.MemoryLimit, KeepSpare: config.KeepSpare}),
		hub:      connector.NewHub(config.Drivers, config.RowsDir),
		facts:    newCache[factKey, plan.Fact](cachedFacts),
		listings: newCache[string, listed](cachedListings),
		counts:   newCache[string, int64](cachedCounts),
		profiles: newCache[string, ColumnProfile](cachedProfiles),
		drawings: newCache[string, *chart.Drawing](cachedDrawings),
		heads:    newCache[string, []json.RawMessage](cachedHeads),
	}
	r.sources = newSourceCache(r, config.CacheDir, config.CacheLimit)
	config.Scripts.KeepSpares, config.Scripts.OpenDatabase = config.KeepSpare, config.Drivers.Database
	config.Scripts.OpenDuckDB = func(ctx context.Context, dir, copies string) (script.Querier, error) {
		return r.pool.Connect(ctx, dir, copies)
	}
	r.scripts, r.results = script.New(config.Scripts), newCodeResults()
	return r
}

// Scripts returns the runtime of scripts, which shares the runner's engines and ends with it.
func (r *Runner) Scripts() *script.Runtime { return r.scripts }

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // fails only for a size below 1
	return cache
}

// Close ends the processes that the runner keeps for itself. Runs end with their contexts.
func (r *Runner) Close() {
	r.scripts.Close()
	r.sources.close()
	r.pool.Close()
	r.closing.Wait()
	r.hub.Close()
	r.results.close()
}

// Request is a pipeline and what it runs on.
type Request struct {
	// Folder holds the files that the pipeline may read and write.
	Folder *connect.Folder
	// Resources are the connections that it may use. It may be nil.
	Resources connector.Resources
	Text      string
	// Engine, if set, overrides the text's own choice, and DefaultEngine serves a text that makes none.
	// Each is a cluster's address, the path of its resource, or check.LocalEngine.
	Engine, DefaultEngine string
	// Approved, if set, is the last text that the user has accepted. No query is run, and no API is called, that it lacks.
	Approved *string
	// Facts were saved from an earlier check. Those whose files have changed are found out again.
	// They shape the SQL, so they must be the host's own and never a client's.
	Facts plan.Facts
	// Inputs holds values for ff.param, with numbers as json.Number.
	Inputs map[string]any
	// FilesOnly makes Check use no connection. What depends on one is as the saved facts have it.
	FilesOnly bool
	// Simple refuses what a model may not write in Simple build.
	Simple bool
	// NoWrites makes Run skip the writers and only compute the result.
	NoWrites bool
	// RunCode lets a run or a preview execute polars_code and python_script steps.
	RunCode bool
	// Exact reads large files whole to find their types, where a run guesses from their start and verifies.
	Exact bool
}

// Checked is a program with no needs left.
type Checked struct {
	Program *check.Program
	// Facts are those that the program used, and no others.
	Facts plan.Facts
}

// Check checks a pipeline against its files. Mistakes are the program's diagnostics, not an error.
func (r *Runner) Check(ctx context.Context, request Request) (*Checked, error) {
	j := r.newJob(request)
	defer j.close()
	if err := j.check(ctx); err != nil {
		return nil, j.explain(ctx, err)
	}
	checked := j.checked
	return &checked, nil
}

// Checker returns a function that checks any text as Check would, with no connection and no code step.
// Where the files cannot be read, the columns stay open.
func (r *Runner) Checker(ctx context.Context, request Request) func(text string) *check.Program {
	request.FilesOnly, request.RunCode = true, false
	return func(text string) *check.Program {
		request.Text = text
		checked, err := r.Check(ctx, request)
		if err != nil {
			return check.Check(text, check.Options{})
		}
		request.Facts = checked.Facts
		return checked.Program
	}
}
