package workflow

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// limiter admits the runs or steps that share a concurrency key, first come first served.
type limiter struct {
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	held    int
	waiting []*ticket
}

// ticket is a place in a line.
type ticket struct {
	limiter  *limiter
	key      string
	limit    int
	ready    chan struct{} // closed when it is admitted
	admitted time.Time
	left     sync.Once
}

// update changes a line, and admits whoever then has room.
func (l *limiter) update(key string, change func(*line)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lines == nil {
		l.lines = map[string]*line{}
	}
	at := cmp.Or(l.lines[key], &line{})
	change(at)
	for len(at.waiting) > 0 && at.held < at.waiting[0].limit {
		at.waiting[0].admitted = time.Now()
		close(at.waiting[0].ready)
		at.held, at.waiting = at.held+1, at.waiting[1:]
	}
	if l.lines[key] = at; at.held == 0 {
		delete(l.lines, key)
	}
}

func (l *limiter) join(key string, limit int) *ticket {
	t := &ticket{limiter: l, key: key, limit: limit, ready: make(chan struct{})}
	l.update(key, func(at *line) { at.waiting = append(at.waiting, t) })
	return t
}

// hold takes again a place that was given before a restart.
func (l *limiter) hold(key string, admitted time.Time) *ticket {
	t := &ticket{limiter: l, key: key, ready: make(chan struct{}), admitted: admitted}
	close(t.ready)
	l.update(key, func(at *line) { at.held++ })
	return t
}

func (t *ticket) isReady() bool {
	select {
	case <-t.ready:
		return true
	default:
		return false
	}
}

// leave gives up the place, but not before window has passed since it was taken.
func (t *ticket) leave(window time.Duration) {
	if t == nil {
		return
	}
	t.left.Do(func() {
		t.limiter.update(t.key, func(at *line) {
			if !t.isReady() {
				at.waiting = slices.DeleteFunc(at.waiting, func(other *ticket) bool { return other == t })
			} else if rest := time.Until(t.admitted.Add(window)); rest > 0 {
				time.AfterFunc(rest, func() { t.limiter.update(t.key, func(at *line) { at.held-- }) })
			} else {
				at.held--
			}
		})
	})
}

// admit waits for a place under a concurrency limit, if there is one, and returns what gives it up.
func (s *stepRun) admit(ctx context.Context, limit openflow.Concurrency, defaultKey string, args *expr.Value) (leave func()) {
	if limit.Limit == 0 {
		return func() {}
	}
	t := s.slot
	if s.Key != "" || t == nil {
		t = s.limiter.join(digest(s.header.Workspace, cmp.Or(fillKey(limit.Key, s.header.Workspace, args), defaultKey)), limit.Limit)
	}
	if !t.isReady() {
		s.Status = Queued
		s.save()
		s.wait(ctx, t.ready)
	}
	if s.Status = Running; t.isReady() {
		s.Slot, s.Admitted = t.key, t.admitted
	}
	s.save()
	return func() {
		s.journal.flush()
		t.leave(seconds(limit.Window))
	}
}

// fillKey replaces $workspace and $args[name], where name may be a path with dots.
func fillKey(key, workspace string, args *expr.Value) string {
	parts := strings.Split(strings.ReplaceAll(key, "$workspace", workspace), "$args[")
	for i, part := range parts[1:] {
		name, rest, _ := strings.Cut(part, "]")
		parts[i+1] = gjson.Parse(textOf(member(args, strings.Split(name, ".")...))).String() + rest
	}
	return strings.Join(parts, "")
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
