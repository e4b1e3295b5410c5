package store

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
)

// ErrUnwritable wraps the failure of a commit, for which bbolt does not always keep the system's reason.
var ErrUnwritable = errors.New("the store cannot be written, and its disk may be full")

// maxGroup bounds how long the first writer of a group waits for later ones.
const maxGroup = 256

// writers take turns in one bbolt transaction, and the last in line commits for all.
// No timer is involved, so a lone writer waits for nobody.
type writers struct {
	queued atomic.Int64
	mu     sync.Mutex
	open   *group
}

type group struct {
	tx   *bolt.Tx
	size int
	kept bool // some writer succeeded
	done chan struct{}
	err  error
}

// Update calls write once and puts all that it wrote on disk, or nothing if it fails. Concurrent
// updates share one sync. They run one at a time, so write must be quick and start no other transaction.
func (s *Store) Update(write func(*Tx) error) error {
	tx := &Tx{}
	joined, err := s.takeTurn(tx, write)
	if joined == nil {
		return err
	}
	<-joined.done
	if err = cmp.Or(err, joined.err); err != nil {
		return err
	}
	for _, done := range tx.committed {
		done()
	}
	return nil
}

func (s *Store) takeTurn(tx *Tx, write func(*Tx) error) (*group, error) {
	w := &s.writers
	w.queued.Add(1)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queued.Add(-1)
	if w.open == nil {
		began, err := s.db.Begin(true)
		if err != nil {
			return nil, err
		}
		w.open = &group{tx: began, done: make(chan struct{})}
	}
	g, succeeded := w.open, false
	defer func() { // also when write panics, or the others would wait forever
		if succeeded {
			g.kept = true
		} else {
			g.err = errors.Join(g.err, tx.takeBack())
		}
		if g.size++; w.queued.Load() == 0 || g.size == maxGroup {
			w.open = nil
			g.end()
		}
	}()
	tx.tx = g.tx
	err := write(tx)
	succeeded = err == nil
	return g, err
}

func (g *group) end() {
	defer close(g.done)
	if !g.kept || g.err != nil {
		g.err = errors.Join(g.err, g.tx.Rollback())
	} else if err := g.tx.Commit(); err != nil {
		g.err = fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
}
