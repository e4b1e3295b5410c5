package script

import (
	"slices"
	"sync"
	"time"
)

const (
	sparesPerTool = 2
	spareLife     = time.Minute
	// spareDelay lets a short run finish before a spare competes with it for the processor.
	spareDelay = 20 * time.Millisecond
	mostIdle   = mostJobsAtOnce
)

// shelf keeps processes that wait for work, each for a while.
type shelf struct {
	mu      sync.Mutex
	waiting []*shelved
	ending  sync.RWMutex // read while one is being closed
}

type shelved struct {
	key    string
	worker *worker
	timer  *time.Timer
}

func (s *shelf) put(key string, w *worker, life time.Duration) {
	entry := &shelved{key: key, worker: w}
	s.mu.Lock()
	defer s.mu.Unlock()
	entry.timer = time.AfterFunc(life, func() {
		s.ending.RLock()
		defer s.ending.RUnlock()
		if s.remove(func(other *shelved) bool { return other == entry }) != nil {
			w.close()
		}
	})
	if s.waiting = append(s.waiting, entry); len(s.waiting) > mostIdle {
		s.waiting[len(s.waiting)-mostIdle-1].timer.Reset(0)
	}
}

// take returns a living process that was put under key, or nil.
func (s *shelf) take(key string) *worker {
	for {
		w := s.remove(func(entry *shelved) bool { return entry.key == key })
		if w == nil || w.alive() {
			return w
		}
		w.close()
	}
}

func (s *shelf) remove(matches func(*shelved) bool) *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.waiting, matches)
	if i < 0 {
		return nil
	}
	entry := s.waiting[i]
	entry.timer.Stop()
	s.waiting = slices.Delete(s.waiting, i, i+1)
	return entry.worker
}

func (s *shelf) count(key string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.waiting {
		if entry.key == key {
			n++
		}
	}
	return n
}

func (s *shelf) clear() {
	s.ending.Lock()
	defer s.ending.Unlock()
	for {
		w := s.remove(func(*shelved) bool { return true })
		if w == nil {
			return
		}
		w.close()
	}
}

// spares are processes that have run nothing yet, so any run may have them.
type spares struct {
	shelf
	filling sync.Mutex
}

// hire returns a new process. A sandbox is fixed at its start, so one with a shared folder cannot be a spare.
func (r *Runtime) hire(t *tool, sharedDir string, replace bool) (*worker, error) {
	if sharedDir != "" || !replace || !r.config.KeepSpares {
		return r.startWorker(t, sharedDir)
	}
	defer r.inBackground(func() { r.fillSpares(t) })
	if w := r.spares.take(t.name); w != nil {
		return w, nil
	}
	return r.startWorker(t, "")
}

func (r *Runtime) fillSpares(t *tool) {
	time.Sleep(spareDelay)
	r.spares.filling.Lock()
	defer r.spares.filling.Unlock()
	for range sparesPerTool - r.spares.count(t.name) {
		if w, err := r.startWorker(t, ""); err == nil { // else the next job will say why
			r.spares.put(t.name, w, spareLife)
		}
	}
}
