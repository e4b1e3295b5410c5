package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"headrace/server/internal/llm/llmtest"
)

// crowd is a server and its users.
type crowd struct {
	*bench
	server atomic.Pointer[server]
	client *http.Client
	shared string // the id of a script that all edit and deploy
	// troubled is set while errors are to be expected, and modelTroubled while they are from the provider.
	troubled, modelTroubled atomic.Bool

	mu       sync.Mutex
	times    map[string][]time.Duration // by operation
	faults   map[string]int             // by message
	expected int
}

// trouble disturbs a crowd once, and leaves all as it was.
type trouble func(*crowd, context.Context) error

func stress(disturb trouble) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		c := &crowd{bench: b, times: map[string][]time.Duration{}, faults: map[string]int{}}
		c.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: b.users}}
		model := llmtest.Start()
		defer model.Close()
		model.Answer = c.answer
		dir, err := os.MkdirTemp(cmp.Or(b.smallDisk, b.work), "server-")
		if err != nil {
			return err
		}
		first, err := b.serve(ctx, dir)
		if err != nil {
			return err
		}
		c.server.Store(first)
		defer func() { c.server.Load().stop() }()
		users, err := c.gather(ctx, model.URL)
		if err != nil {
			return err
		}
		memory, err := c.work(ctx, users, disturb)
		if err != nil {
			return err
		}
		lost := 0
		for _, u := range users {
			if err := u.verify(ctx); err != nil {
				fmt.Println("      ", err)
				lost++
			}
		}
		c.report(memory, disturb == nil)
		b.target(lost == 0, "%d of %d users lost an edit, or have a run that never ended", lost, len(users))
		return nil
	}
}

// footprint has what the server holds at the end of each tenth of the time.
type footprint struct{ ownMB, mappedMB, heapMB, storeMB, goroutines []int64 }

func (f *footprint) measure(ctx context.Context, s *server) error {
	var metrics strings.Builder
	err := s.call(ctx, http.MethodGet, "/metrics", nil, &metrics)
	metric := func(name string) int64 { return int64(numberAfter(metrics.String(), "\n"+name+" ")) }
	f.ownMB = append(f.ownMB, statusMB(s.pid, "RssAnon"))
	f.mappedMB = append(f.mappedMB, statusMB(s.pid, "RssFile"))
	f.heapMB = append(f.heapMB, metric("go_memstats_next_gc_bytes")/1e6)
	f.storeMB = append(f.storeMB, metric("headrace_store_bytes")/1e6)
	f.goroutines = append(f.goroutines, metric("go_goroutines"))
	return err
}

func (c *crowd) work(ctx context.Context, users []*user, disturb trouble) (*footprint, error) {
	memory := &footprint{}
	working, stop := context.WithCancel(ctx)
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	for i, u := range users {
		all.Go(func() { u.work(ctx, working.Done()) })
		all.Go(func() { u.listen(working, i%20 != 0) })
	}
	for tenth := range 10 {
		end := time.Now().Add(c.duration / 10)
		if disturb != nil && tenth < 9 {
			pause(ctx, rand.N(c.duration/20)) //nolint:gosec // no secret
			if err := disturb(c, ctx); err != nil {
				return nil, err
			}
		}
		pause(ctx, time.Until(end))
		if err := memory.measure(ctx, c.server.Load()); err != nil {
			return nil, err
		}
	}
	return memory, ctx.Err()
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (c *crowd) killServer(ctx context.Context) error {
	c.troubled.Store(true)
	defer c.troubled.Store(false)
	killed := c.server.Load()
	killed.kill()
	next, err := c.serve(ctx, killed.dir)
	if err == nil {
		c.server.Store(next)
		pause(ctx, settleTime)
	}
	return err
}

func (c *crowd) spoilModel(ctx context.Context) error {
	c.modelTroubled.Store(true)
	defer c.modelTroubled.Store(false)
	pause(ctx, c.duration/30)
	return nil
}

func (c *crowd) fillDisk(ctx context.Context) error {
	if c.smallDisk == "" {
		return errors.New("give -small-disk, such as a tmpfs")
	}
	c.troubled.Store(true)
	defer c.troubled.Store(false)
	ballast, err := os.Create(filepath.Join(c.smallDisk, "ballast"))
	if err != nil {
		return err
	}
	const most = 2 << 30
	block, written := make([]byte, 64<<10), 0
	for end := time.Now().Add(c.duration / 30); time.Now().Before(end) && written < most; {
		n, full := ballast.Write(block)
		if written += n; full != nil {
			pause(ctx, 10*time.Millisecond)
		}
	}
	if err = errors.Join(ballast.Close(), os.Remove(ballast.Name())); written >= most {
		return errors.New("the disk is not small")
	}
	pause(ctx, settleTime)
	return err
}

// settleTime lets what a trouble has broken be told of.
const settleTime = time.Second

func (c *crowd) answer(llmtest.Request) llmtest.Reply {
	reply := llmtest.Reply{Text: strings.Repeat("The step keeps the paid orders. ", 8), Pause: 20 * time.Millisecond}
	if c.modelTroubled.Load() {
		reply.Cut = rand.N(2) == 0 //nolint:gosec // no secret
		reply.Hang = !reply.Cut
	}
	return reply
}

func (c *crowd) note(operation string, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.times[operation] = append(c.times[operation], took)
}

func (c *crowd) fail(err error, expected bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if expected {
		c.expected++
	} else {
		c.faults[fmt.Sprintf("%.200s", err)]++
	}
}

func (c *crowd) report(memory *footprint, calm bool) {
	p99 := func(times []time.Duration) time.Duration {
		slices.Sort(times)
		return times[len(times)*99/100].Round(100 * time.Microsecond)
	}
	var all []time.Duration
	for _, name := range slices.Sorted(maps.Keys(c.times)) {
		all = append(all, c.times[name]...)
		fmt.Printf("       %-16s %6d calls, median %8s, p99 %8s\n", name, len(c.times[name]), medianTime(c.times[name]).Round(100*time.Microsecond), p99(c.times[name]))
	}
	faults := 0
	commonestFirst := slices.SortedFunc(maps.Keys(c.faults), func(a, b string) int { return c.faults[b] - c.faults[a] })
	for i, message := range commonestFirst {
		if faults += c.faults[message]; i < 10 {
			fmt.Printf("       %dx %s\n", c.faults[message], message)
		}
	}
	c.target(faults == 0, "%d errors in %d calls, besides %d during the trouble (target: none)", faults, len(all), c.expected)
	if calm {
		c.target(p99(all) < 100*time.Millisecond, "p99 of all calls: %s (target: under 100 ms)", p99(all))
		c.target(slices.Max(memory.ownMB[7:]) <= slices.Max(memory.ownMB[2:5])*11/10, "its own MB, by tenth of the time: %v (target: flat)", memory.ownMB)
		fmt.Printf("       limit of the heap, MB: %v\n       goroutines: %v\n       mapped files, MB: %v\n       the store, MB: %v\n",
			memory.heapMB, memory.goroutines, memory.mappedMB, memory.storeMB)
	}
}
