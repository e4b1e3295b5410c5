package script

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/database"
	"headrace/server/internal/sandbox"
)

// Config sets up a Runtime. Its zero value suits a command that runs once.
type Config struct {
	// CacheDir keeps packages and compiled scripts; by default it is in the user's cache folder.
	CacheDir string
	// WorkDir holds the folders of running scripts, and is emptied first; by default it is temporary.
	WorkDir string
	// Private are folders that no script may read, wherever they lie.
	Private []string
	// Readable are more paths that every script may read.
	Readable []string
	// KeepSpares starts processes ahead, once a language has been used.
	KeepSpares bool
	// Timeout bounds a job that has none of its own; by default to 15 minutes.
	Timeout time.Duration
	// Memory bounds a script and its children, in bytes; by default to 2 GiB.
	Memory int64
	// BuildPackages lets packages run their own build code, in the sandbox, as they are installed.
	BuildPackages bool
	// PreferNode runs TypeScript on Node even if Bun is present.
	PreferNode bool
	// OpenDatabase connects SQL scripts, and OpenDuckDB starts an engine that reaches the files under dir and copies alone.
	OpenDatabase database.Opener
	OpenDuckDB   func(ctx context.Context, dir, copies string) (Querier, error)
}

// ConfigFromEnvironment reads the operator's settings.
func ConfigFromEnvironment() (Config, error) {
	config := Config{
		Readable:      filepath.SplitList(os.Getenv("HEADRACE_SCRIPT_PATHS")),
		BuildPackages: os.Getenv("HEADRACE_SCRIPT_BUILDS") == "1",
		PreferNode:    os.Getenv("HEADRACE_TYPESCRIPT") == "node",
	}
	var err error
	if text := os.Getenv("HEADRACE_SCRIPT_TIMEOUT"); text != "" {
		if config.Timeout, err = time.ParseDuration(text); err != nil || config.Timeout <= 0 {
			return config, fmt.Errorf("HEADRACE_SCRIPT_TIMEOUT must be a time such as 30m, not %q", text)
		}
	}
	if text := os.Getenv("HEADRACE_SCRIPT_MEMORY"); text != "" {
		size, err := humanize.ParseBytes(text)
		if config.Memory = int64(size); err != nil || config.Memory < 64*humanize.MByte {
			return config, fmt.Errorf("HEADRACE_SCRIPT_MEMORY must be a size of at least 64MB, not %q", text)
		}
	}
	return config, nil
}

// Runtime runs scripts. It starts nothing until it is used.
type Runtime struct {
	config  Config
	sandbox *sandbox.Sandbox
	workDir func() (string, error)
	tools   *toolbox
	spares  spares
	// parsers runs our own scripts, which read those of users.
	parsers *Session

	outlines *lru.Cache[text, *outline]
	programs *lru.Cache[programKey, *program]
	// preparing lets concurrent jobs share one parse, installation or compilation.
	preparing keyedLock
	pruning   sync.Once
	started   time.Time

	mu         sync.Mutex
	sessions   map[*Session]bool
	closed     bool
	temporary  string
	background sync.WaitGroup
}

// text is some code in a language.
type text struct{ language, code string }

// New returns a runtime.
func New(config Config) *Runtime {
	const remembered = 256
	config.Timeout, config.Memory = cmp.Or(config.Timeout, 15*time.Minute), cmp.Or(config.Memory, 2<<30)
	if config.CacheDir == "" {
		cache, _ := os.UserCacheDir()
		config.CacheDir = filepath.Join(cmp.Or(cache, filepath.Join(os.TempDir(), fmt.Sprint("headrace-", os.Getuid()))), "headrace", "scripts")
	}
	config.CacheDir = absolute(config.CacheDir)
	home, _ := os.UserHomeDir()
	private := slices.Concat(config.Private, []string{home, config.CacheDir, config.WorkDir})
	for i, path := range private {
		private[i] = absolute(path)
	}

	r := &Runtime{config: config, tools: &toolbox{}, started: time.Now(), sessions: map[*Session]bool{}}
	r.sandbox = sandbox.New(sandbox.Policy{Read: slices.Concat(config.Readable, certificates()), Private: private, Memory: config.Memory})
	r.workDir = sync.OnceValues(r.makeWorkDir)
	r.outlines, _ = lru.New[text, *outline](remembered)
	r.programs, _ = lru.New[programKey, *program](remembered)
	r.parsers = r.Session(SessionOptions{})
	r.parsers.patience, r.parsers.places = spareLife, make(chan struct{}, 4)
	return r
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}

func (r *Runtime) makeWorkDir() (string, error) {
	dir := absolute(r.config.WorkDir)
	var err error
	if dir == "" {
		dir, err = os.MkdirTemp("", "headrace-scripts-")
		r.mu.Lock()
		r.temporary = dir
		r.mu.Unlock()
	} else {
		removeAll(dir)
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir) // as a stack will spell it
}

// ServeIfChild never returns if this process was started to run a script. Call it first in main and in TestMain.
func ServeIfChild() {
	sandbox.ServeIfChild()
	serveIfLauncher()
}

// inBackground runs work that Close waits for, and reports false if it is too late for any.
func (r *Runtime) inBackground(work func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.background.Go(work)
	}
	return !r.closed
}

// Close ends every process.
func (r *Runtime) Close() {
	r.mu.Lock()
	r.closed = true
	sessions := r.sessions
	r.sessions = map[*Session]bool{}
	r.mu.Unlock()
	for session := range sessions {
		session.Close()
	}
	r.background.Wait()
	r.spares.clear()
	if r.temporary != "" {
		removeAll(r.temporary)
	}
}

// keyedLock is a lock for each key, whose waiters can give up.
type keyedLock struct{ held sync.Map }

func (l *keyedLock) lock(ctx context.Context, key any) (unlock func(), err error) {
	mine := make(chan struct{})
	for {
		theirs, taken := l.held.LoadOrStore(key, mine)
		if !taken {
			return func() { l.held.Delete(key); close(mine) }, nil
		}
		select {
		case <-theirs.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// remember returns what cache has for key, or else what one caller computes while the others wait.
func remember[K comparable, V any](ctx context.Context, r *Runtime, cache *lru.Cache[K, V], key K, compute func() (V, error)) (V, error) {
	value, ok := cache.Get(key)
	if ok {
		return value, nil
	}
	unlock, err := r.preparing.lock(ctx, [2]any{cache, key})
	if err != nil {
		return value, err
	}
	defer unlock()
	if value, ok = cache.Get(key); ok {
		return value, nil
	}
	if value, err = compute(); err == nil {
		cache.Add(key, value)
	}
	return value, err
}
