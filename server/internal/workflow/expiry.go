package workflow

import (
	"errors"
	"os"
	"sync"
	"time"

	"headrace/server/internal/store"
)

const (
	chores = store.Bucket[chore]("workflow_chores") // by the time at which each is due
	// plannedWipes holds the seconds of delete_after_secs by run and key. They start when the run ends.
	plannedWipes = store.Bucket[float64]("workflow_wipes")
)

// choresAtOnce keeps a sweep's transaction short.
const choresAtOnce = 200

// chore is data to delete: a cached result, or that of a step and all inside it.
type chore struct {
	Due      time.Time
	Cache    string `json:",omitempty"`
	Run, Key string `json:",omitempty"`
}

// sweeper wakes when the next chore is due.
type sweeper struct {
	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
}

func (s *sweeper) wakeAt(due time.Time, sweep func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil || due.Before(s.due) || !s.due.After(time.Now()) {
		if s.timer != nil && s.timer.Stop() && s.due.Before(due) {
			due = s.due
		}
		s.timer, s.due = time.AfterFunc(time.Until(due), sweep), due
	}
}

func (s *sweeper) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
}

func (e *Engine) schedule(tx *store.Tx, due time.Time, c chore) error {
	c.Due = due
	tx.OnCommit(func() { e.sweeper.wakeAt(due, e.sweep) })
	return chores.Put(tx, store.KeyOf(store.Ordinal(due.Unix()), due.UTC().Format(".000"), c.Cache, c.Run, c.Key), c)
}

// sweep does the chores that are due, in the background.
func (e *Engine) sweep() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() == nil {
		e.working.Go(func() { logFailure("deleting expired data", e.config.Store.Update(e.doChores)) })
	}
}

func (e *Engine) doChores(tx *store.Tx) error {
	due := map[store.Key]chore{}
	for entry := range chores.Range(tx, "", store.Forward, "") {
		c, err := entry.Record()
		if err != nil {
			return err
		}
		if c.Due.After(time.Now()) || len(due) == choresAtOnce {
			tx.OnCommit(func() { e.sweeper.wakeAt(c.Due, e.sweep) })
			break
		}
		due[entry.Key] = c
	}
	for key, c := range due {
		do := e.wipe
		if c.Cache != "" {
			do = e.expire
		}
		if err := errors.Join(do(tx, c), chores.Delete(tx, key)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) expire(tx *store.Tx, c chore) error {
	entry, _, err := cacheEntries.Get(tx, store.Key(c.Cache))
	if err != nil || entry.Expiry.After(c.Due) { // it was stored again
		return err
	}
	return errors.Join(cacheEntries.Delete(tx, store.Key(c.Cache)), os.RemoveAll(e.cacheDir(c.Cache)))
}

func (s *stepRun) planWipe(delay *float64) {
	if delay != nil {
		s.writes = append(s.writes, func(tx *store.Tx) error { return plannedWipes.Put(tx, store.KeyOf(s.id, s.Key), *delay) })
	}
}

// scheduleWipes starts the clocks of a run that is ending.
func (r *run) scheduleWipes(tx *store.Tx) error {
	for _, key := range plannedWipes.Keys(tx, store.Key(r.id)) {
		delay, _, err := plannedWipes.Get(tx, key)
		due := time.Now().Add(seconds(delay))
		if err := errors.Join(err, r.schedule(tx, due, chore{Run: r.id, Key: key.Parts()[1]}), plannedWipes.Delete(tx, key)); err != nil {
			return err
		}
	}
	return nil
}

// wipe deletes arguments, results and logs, and keeps what happened when.
func (e *Engine) wipe(tx *store.Tx, c chore) error {
	h, found, err := headers.Get(tx, store.Key(c.Run))
	if err != nil || !found {
		return err
	}
	blank := func(rec record) (bool, error) {
		err := removeIfThere(e.LogPath(c.Run, rec.Key))
		for _, p := range []*payload{rec.Args, rec.Items, rec.Result, rec.Output, rec.Resumed} {
			err = errors.Join(err, p.remove(e.dataDir(c.Run)))
		}
		return true, errors.Join(err, records.Put(tx, recordKey(c.Run, rec.Key), record{Step: rec.Step}))
	}
	rec, found, err := records.Get(tx, recordKey(c.Run, c.Key))
	if found {
		_, err = blank(rec)
	}
	err = errors.Join(err, eachBelow(tx, c.Run, c.Key, blank))
	if h.Wiped = true; c.Key == "" {
		h.Args, h.Event, h.Results, h.Inputs = nil, nil, nil, nil
		err = errors.Join(err, states.DeleteAll(tx, store.Key(c.Run)), os.RemoveAll(e.runDir(c.Run)))
		if e.config.Wiped != nil {
			err = errors.Join(err, e.config.Wiped(tx, c.Run))
		}
	}
	return errors.Join(err, headers.Put(tx, store.Key(c.Run), h))
}
