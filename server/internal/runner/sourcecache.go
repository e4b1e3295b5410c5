package runner

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/fingerprint"
	"headrace/shared/plan"
)

const (
	defaultCacheLimit = 4 << 30
	// cacheFormat changes when the same fact would be read to other values, so that old entries miss.
	cacheFormat = 1
	// Smaller sources parse about as fast as their copy would load. A workbook never does.
	smallestCached = 10_000
	queuedBuilds   = 16
	// rememberedBuilds bounds the memory of sources that are not worth another try.
	rememberedBuilds = 4096
)

// sourceCache keeps parsed sources as Parquet. An entry is built in the background after a
// run has read the source itself, and is named after the files' stamp, so it is never stale.
type sourceCache struct {
	runner *Runner
	dir    string // empty if there is no cache
	limit  int64

	queue chan func(context.Context)
	stop  context.CancelFunc
	done  sync.WaitGroup

	mu      sync.Mutex
	readers map[string]int  // by file name: runs that are reading it, so it must stay
	tried   map[string]bool // by file name: builds that are under way, failed or did not fit
}

// cacheEntry identifies a scan. Versions of one source replace each other.
type cacheEntry struct{ source, version string }

func entryFor(folder connect.Folder, scan *plan.Node) cacheEntry {
	op := scan.Op.(*plan.Scan)
	source := fingerprint.OfValues(folder, op.Source)
	return cacheEntry{source, fingerprint.OfValues(cacheFormat, source, op.Fact.Stamp, op.Fact.Layout, scan.Columns)}
}

func (e cacheEntry) name() string { return e.source + "-" + e.version + ".parquet" }

func newSourceCache(runner *Runner, dir string, limit int64) *sourceCache {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		dir = absolute
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &sourceCache{
		runner: runner, dir: dir, limit: cmp.Or(limit, defaultCacheLimit), stop: stop,
		queue: make(chan func(context.Context), queuedBuilds), readers: map[string]int{}, tried: map[string]bool{},
	}
	if dir != "" {
		c.done.Go(func() { c.work(ctx) })
	}
	return c
}

// work builds one entry at a time, leaving the rest of the machine to runs.
func (c *sourceCache) work(ctx context.Context) {
	for {
		select {
		case build := <-c.queue:
			build(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (c *sourceCache) close() {
	c.stop()
	c.done.Wait()
}

// lookup returns a scan's entry, which stays until release is called.
func (c *sourceCache) lookup(entry cacheEntry, scan *plan.Node) (input connect.Input, release func(), ok bool) {
	name := entry.name()
	path := filepath.Join(c.dir, name)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dir == "" || os.Chtimes(path, time.Time{}, time.Now()) != nil { // the time of last use orders eviction
		return input, nil, false
	}
	c.readers[name]++
	release = func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.readers[name]--; c.readers[name] == 0 {
			delete(c.readers, name)
		}
	}
	table := Table{Path: path, Columns: scan.Columns}.relation().table()
	return connect.Input{Table: table, Paths: []string{path}}, release, true
}

// fill queues the scans that are worth caching.
func (c *sourceCache) fill(folder connect.Folder, scans []*plan.Node) {
	if c.dir == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.tried) > rememberedBuilds {
		clear(c.tried)
	}
	for _, scan := range scans {
		op, entry := scan.Op.(*plan.Scan), entryFor(folder, scan)
		small := op.Fact.Size < smallestCached && op.Source.Format != plan.Excel
		if small || op.Source.Format == plan.Parquet || c.tried[entry.name()] {
			continue
		}
		select {
		case c.queue <- func(ctx context.Context) { c.build(ctx, folder, scan, entry) }:
			c.tried[entry.name()] = true
		default: // a later run will ask again
		}
	}
}

// build gives up quietly: runs then read the source itself, and report what is wrong with it.
func (c *sourceCache) build(ctx context.Context, folder connect.Folder, scan *plan.Node, entry cacheEntry) {
	defer RecoverInto(new(error))
	path := filepath.Join(c.dir, entry.name())
	defer os.Remove(partial(path))
	j := c.runner.newJob(Request{Folder: &folder})
	defer j.close()
	if os.MkdirAll(c.dir, 0o700) != nil || j.backend.prepare(ctx, []*plan.Node{scan}, partial(path)) != nil {
		return
	}
	// An entry is read far more often than it is written, and decompressing is a fifth of a typical query.
	if _, err := j.keep(ctx, scan, partial(path), "uncompressed"); err != nil {
		return
	}
	op := scan.Op.(*plan.Scan)
	info, err := os.Stat(partial(path))
	if err != nil || folder.Stamp(op.Source) != op.Fact.Stamp {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.makeRoom(entry, info.Size()) && os.Rename(partial(path), path) == nil {
		delete(c.tried, entry.name())
	}
}

// makeRoom removes the source's other versions, what an interrupted build left, and then
// the least recently used entries until size more bytes fit. It reports whether they do.
func (c *sourceCache) makeRoom(entry cacheEntry, size int64) bool {
	if size > c.limit {
		return false
	}
	listed, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, item := range listed {
		if info, err := item.Info(); err == nil && item.Name() != partial(entry.name()) {
			files, size = append(files, info), size+info.Size()
		}
	}
	remove := func(file fs.FileInfo) bool {
		removed := c.readers[file.Name()] == 0 && os.Remove(filepath.Join(c.dir, file.Name())) == nil
		if removed {
			size -= file.Size()
		}
		return removed
	}
	files = slices.DeleteFunc(files, func(file fs.FileInfo) bool {
		return (strings.HasPrefix(file.Name(), entry.source) || strings.HasSuffix(file.Name(), partial(""))) && remove(file)
	})
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if size > c.limit {
			remove(file)
		}
	}
	return size <= c.limit
}
