package connector

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// shelfLife is how long previews go on showing what was read.
	shelfLife  = 10 * time.Minute
	shelfBytes = 4 << 30
	shelfItems = 512
	// grace lets a load outlast the preview that began it, since an edit cancels that and asks again.
	grace = 1500 * time.Millisecond
)

// shelf keeps values that are costly to make, each with a folder of its own. Those who ask at once share one making.
type shelf struct {
	parent string
	ctx    context.Context
	stop   context.CancelFunc
	making sync.WaitGroup

	mu    sync.Mutex
	items map[string]*item
}

type item struct {
	key    string
	dir    string
	began  time.Time
	cancel context.CancelFunc
	expiry *time.Timer
	users  int

	done  chan struct{} // the rest is set when this is closed
	value any
	err   error
	bytes int64
}

func (i *item) isDone() bool {
	select {
	case <-i.done:
		return true
	default:
		return false
	}
}

func newShelf(parent string) *shelf {
	ctx, stop := context.WithCancel(context.Background())
	return &shelf{parent: parent, ctx: ctx, stop: stop, items: map[string]*item{}}
}

// kept returns the value under the first of the keys that has one, or else makes one under the last.
// The value's files stay until the Access is closed. Failures are not kept.
func kept[T any](ctx context.Context, a *Access, keys []string, fill func(ctx context.Context, dir string) (T, error)) (T, error) {
	s := a.hub.shelf
	i, err := s.take(keys, func(ctx context.Context, dir string) (any, error) { return fill(ctx, dir) })
	if err != nil {
		return *new(T), err
	}
	a.cleanups = append(a.cleanups, func() { s.release(i) })
	select {
	case <-i.done:
		value, _ := i.value.(T)
		return value, i.err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

func (s *shelf) take(keys []string, fill func(context.Context, string) (any, error)) (*item, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n, key := range keys {
		if i := s.items[key]; i != nil && (i.isDone() || n == len(keys)-1) {
			i.users++
			return i, nil
		}
	}
	if s.parent != "" {
		if err := os.MkdirAll(s.parent, 0o700); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp(s.parent, "headrace-rows-")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.ctx)
	i := &item{key: keys[len(keys)-1], dir: dir, began: time.Now(), cancel: cancel, users: 2, done: make(chan struct{})}
	s.items[i.key] = i
	s.making.Go(func() {
		defer s.release(i) // the maker is the second user
		defer s.finish(i)
		defer func() {
			if cause := recover(); cause != nil { // a driver's fault must not end the server
				i.err = fmt.Errorf("a fault in Headrace: %v", cause)
			}
		}()
		i.value, i.err = fill(ctx, dir)
	})
	return i, nil
}

func (s *shelf) finish(i *item) {
	i.cancel()
	bytes := sizeOf(i.dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	i.bytes = bytes
	close(i.done)
	if i.err != nil {
		s.retire(i)
		return
	}
	i.expiry = time.AfterFunc(shelfLife, func() { s.retireIf(func(other *item) bool { return other == i }) })
	newestFirst := slices.SortedFunc(maps.Values(s.items), func(a, b *item) int { return b.began.Compare(a.began) })
	var total int64
	for n, other := range newestFirst {
		if total += other.bytes; other != i && (n >= shelfItems || total > shelfBytes && other.bytes > 0) {
			s.retire(other)
		}
	}
}

func (s *shelf) release(i *item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i.users--
	if s.items[i.key] != i {
		s.retire(i)
	} else if !i.isDone() {
		time.AfterFunc(grace, func() {
			s.retireIf(func(other *item) bool { return other == i && !i.isDone() && i.users == 1 })
		})
	}
}

// retire takes an item off the shelf. Those who use it go on doing so, and the last removes it.
func (s *shelf) retire(i *item) {
	if s.items[i.key] == i {
		delete(s.items, i.key)
	}
	if i.expiry != nil {
		i.expiry.Stop()
	}
	if !i.isDone() && i.users == 1 {
		i.cancel()
	}
	if i.users == 0 {
		_ = os.RemoveAll(i.dir)
	}
}

func (s *shelf) retireIf(test func(*item) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range s.items {
		if test(i) {
			s.retire(i)
		}
	}
}

// forget retires the items whose keys start with prefix.
func (s *shelf) forget(prefix string) {
	s.retireIf(func(i *item) bool { return strings.HasPrefix(i.key, prefix) })
}

func (s *shelf) close() {
	s.stop()
	s.making.Wait()
	s.forget("")
}

func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
