package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

const countOrders = `n = orders.select(ff.len(), last=ff.col("city").last())`

// cached waits for the builds that are queued, and lists the cache.
func (f fixture) cached() []string {
	done := make(chan struct{})
	f.sources.queue <- func(context.Context) { close(done) }
	<-done
	return fileNames(f.sources.dir)
}

func TestSourceCacheServesUntilTheFileChanges(t *testing.T) {
	f := setUp(t, Config{CacheDir: t.TempDir()}, manyOrders(smallestCached, "0,First,1\n"))
	want := fmt.Sprintf(`[[%d,"First"]]`, smallestCached+1)
	f.wantRows(f.run(countOrders, RunOptions{Head: 1}), want)
	first := f.cached()
	if len(first) != 1 {
		t.Fatalf("the cache holds %v", first)
	}

	entry, longAgo := filepath.Join(f.sources.dir, first[0]), time.Unix(1e9, 0)
	if err := os.Chtimes(entry, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	f.wantRows(f.run(countOrders, RunOptions{Head: 1}), want)
	if info, err := os.Stat(entry); err != nil || info.ModTime().Equal(longAgo) {
		t.Errorf("the entry was not used: %v", err)
	}

	f.write("orders.csv", manyOrders(smallestCached, "0,Second,1\n"))
	f.wantRows(f.run(countOrders, RunOptions{Head: 1}), fmt.Sprintf(`[[%d,"Second"]]`, smallestCached+1))
	if second := f.cached(); len(second) != 1 || slices.Equal(first, second) {
		t.Errorf("the cache went from %v to %v", first, second)
	}
}

func TestSourceCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	c := &sourceCache{dir: t.TempDir(), limit: 35, readers: map[string]int{"read": 1}}
	for i, name := range []string{"read", "old", "recent", partial("abandoned")} {
		path, used := filepath.Join(c.dir, name), time.Unix(int64(1e9+i), 0)
		if os.WriteFile(path, make([]byte, 10), 0o600) != nil || os.Chtimes(path, used, used) != nil {
			t.Fatal("cannot write", path)
		}
	}
	entry := cacheEntry{source: "new"}
	if c.makeRoom(entry, 36) || len(fileNames(c.dir)) != 4 {
		t.Errorf("an entry that cannot fit left %v", fileNames(c.dir))
	}
	if !c.makeRoom(entry, 10) || !slices.Equal(fileNames(c.dir), []string{"read", "recent"}) {
		t.Errorf("got %v", fileNames(c.dir))
	}
}
