package runner

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

const (
	keptResults     = 64
	keptResultBytes = 4 << 30
)

// codeResults keeps the latest rows of code steps, so that a preview need not run them again. A fact's Stamp names its file.
type codeResults struct {
	mu    sync.Mutex
	dir   string // made on first use
	facts *lru.Cache[factKey, plan.Fact]
}

func newCodeResults() *codeResults {
	c := &codeResults{}
	c.facts, _ = lru.NewWithEvict(keptResults, func(_ factKey, fact plan.Fact) { c.discard(fact.Stamp) })
	return c
}

func (c *codeResults) folder() connect.Folder {
	c.mu.Lock()
	defer c.mu.Unlock()
	return connect.Folder{Dir: c.dir}
}

// makeFolder returns a folder for one step to work in.
func (c *codeResults) makeFolder() (_ string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dir == "" {
		if c.dir, err = os.MkdirTemp("", "headrace-code-"); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(c.dir, "step-")
}

// adopt takes the file that a step has left, and returns its new name.
func (c *codeResults) adopt(path string) (string, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() { // a link could lead anywhere
		return "", errors.New("the code left no rows")
	}
	name := rand.Text() + ".parquet"
	return name, os.Rename(path, filepath.Join(c.folder().Dir, name))
}

func (c *codeResults) discard(name string) { _ = os.Remove(filepath.Join(c.folder().Dir, name)) }

func (c *codeResults) lookup(key factKey) (plan.Fact, bool) { return c.facts.Get(key) }

func (c *codeResults) keep(key factKey, fact plan.Fact) {
	c.facts.Remove(key)
	c.facts.Add(key, fact)
	for c.facts.Len() > 1 && c.size() > keptResultBytes {
		c.facts.RemoveOldest()
	}
}

func (c *codeResults) size() (total int64) {
	for _, fact := range c.facts.Values() {
		if info, err := os.Stat(filepath.Join(c.folder().Dir, fact.Stamp)); err == nil {
			total += info.Size()
		}
	}
	return total
}

func (c *codeResults) close() { _ = os.RemoveAll(c.folder().Dir) }
