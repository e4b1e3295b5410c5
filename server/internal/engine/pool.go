// Package engine runs DuckDB in child processes, so that a run can be confined, limited and
// killed, and so that its crash is not the server's. It is the only importer of the driver.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"headrace/shared/sqlgen"
)

// Options set up a Pool.
type Options struct {
	// MemoryLimit bounds each session, in bytes. 0 means half of the machine's or the container's memory.
	MemoryLimit int64
	// KeepSpare starts another child when a session closes, so that the next run finds it ready.
	KeepSpare bool
	// Threads is how many each session uses. 0 means one per core.
	Threads int
}

// Pool starts sessions. No process ever serves two of them.
type Pool struct {
	options Options
	places  chan struct{} // one token per open session

	mu     sync.Mutex
	spare  *Session
	closed bool
}

// NewPool returns a pool that has started nothing yet.
func NewPool(options Options) *Pool {
	return &Pool{options: options, places: make(chan struct{}, max(8, 2*runtime.NumCPU()))}
}

// Warm starts a child for the next Open, unless one is waiting. If it cannot, Open will say why.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare == nil && !p.closed {
		p.spare, _ = start()
	}
}

// Access is all that a session can reach of the machine.
type Access struct {
	// Files may be read.
	Files []string
	// Scratch is a folder, and Outputs are files, that may be written. They are
	// unfinished work, so the child removes them if its parent dies.
	Scratch string
	Outputs []string
	// Folder may be read and written, and relative paths start there. What it lacks is looked for in Scratch.
	Folder string
	// Background sessions leave half of the cores to the others.
	Background bool
}

// Open returns a confined session. It waits while too many others are open.
func (p *Pool) Open(ctx context.Context, access Access) (*Session, error) {
	select {
	case p.places <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release := sync.OnceFunc(func() { <-p.places })

	session, wasSpare, err := p.confined(ctx, access)
	if kind, _ := KindOf(err); wasSpare && kind == Crashed { // it died while it waited
		session, _, err = p.confined(ctx, access)
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("starting the engine: %w", err)
	}
	session.release = func() {
		release()
		if p.options.KeepSpare { // only now, so that its start does not compete with the run
			p.Warm()
		}
	}
	return session, nil
}

func (p *Pool) confined(ctx context.Context, access Access) (session *Session, wasSpare bool, err error) {
	p.mu.Lock()
	session, p.spare = p.spare, nil
	closed := p.closed
	p.mu.Unlock()
	if closed {
		return nil, false, errors.New("shutting down")
	}
	if wasSpare = session != nil; !wasSpare {
		if session, err = start(); err != nil {
			return nil, false, err
		}
	}
	lock := request{Verb: execute, SQL: p.confinement(session.dir, access), Temporary: append([]string{access.Scratch}, access.Outputs...)}
	lock.Folder = access.Folder
	if _, err := session.call(ctx, lock, nil); err != nil {
		session.Close()
		return nil, wasSpare, err
	}
	return session, wasSpare, nil
}

// confinement returns the statements that lock an instance in. Their order matters.
func (p *Pool) confinement(tempDir string, access Access) string {
	limit := "50%"
	if p.options.MemoryLimit > 0 {
		limit = strconv.FormatInt(p.options.MemoryLimit, 10) + "B"
	}
	settings := ""
	if count := p.options.Threads; count > 0 || access.Background {
		settings = "SET threads=" + strconv.Itoa(cmp.Or(count, max(1, runtime.GOMAXPROCS(0)/2))) + ";"
	}
	if access.Folder != "" && access.Scratch != "" {
		settings += "SET file_search_path=" + sqlgen.Quote(access.Scratch) + ";"
	}
	return settings + strings.Join([]string{
		"SET temp_directory=" + sqlgen.Quote(filepath.Join(tempDir, "spill")),
		"SET allowed_directories=" + pathList([]string{access.Scratch, access.Folder}),
		"SET allowed_paths=" + pathList(slices.Concat(access.Files, access.Outputs)),
		"SET memory_limit='" + limit + "'",
		"SET enable_external_access=false",
		"SET lock_configuration=true",
	}, ";")
}

func pathList(paths []string) string {
	var quoted []string
	for _, path := range paths {
		if path != "" {
			quoted = append(quoted, sqlgen.Quote(path))
		}
		if pattern := sqlgen.Pattern(path); pattern != path { // DuckDB checks the pattern, and then what it matches
			quoted = append(quoted, sqlgen.Quote(pattern))
		}
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// Close ends the spare. Sessions that are open stay so until they are closed.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	if p.spare != nil {
		p.spare.Close()
		p.spare = nil
	}
}
