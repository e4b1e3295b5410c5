package workflow

import (
	"errors"
	"time"

	"headrace/server/internal/store"
)

const cacheEntries = store.Bucket[cacheEntry]("workflow_cache") // by digest

type cacheEntry struct {
	Result         *payload
	Stored, Expiry time.Time
}

func (e *Engine) cacheDir(key string) string {
	return e.config.Store.Path(store.CacheDir, "workflow-results", key)
}

// cached returns a result that the same user got for the same identity within ttl seconds, or else
// does the work. A result is never another user's, since code may read whatever its user may.
func (s *stepRun) cached(ttl float64, identity func() []string, work func() ending) ending {
	if ttl == 0 {
		return work()
	}
	key := digest(append(identity(), s.header.Workspace, s.header.User)...)
	var entry cacheEntry
	err := s.config.Store.View(func(tx *store.Tx) (err error) {
		entry, _, err = cacheEntries.Get(tx, store.Key(key))
		return err
	})
	if underWay := s.replay && !doesWork(s.step); err == nil && !underWay && time.Since(entry.Stored) < seconds(ttl) {
		if value, err := s.unpack(s.cacheDir(key), entry.Result); err == nil {
			s.Origin = "cache"
			return ending{value: value}
		}
	}
	end := work()
	if end.Error != nil || end.Stop != "" || s.halted() {
		return end
	}
	entry = cacheEntry{Stored: time.Now(), Expiry: time.Now().Add(seconds(ttl))}
	if entry.Result, _ = s.pack(s.cacheDir(key), end.value); entry.Result != nil {
		s.writes = append(s.writes, func(tx *store.Tx) error {
			return errors.Join(cacheEntries.Put(tx, store.Key(key), entry), s.schedule(tx, entry.Expiry, chore{Cache: key}))
		})
		s.save()
		s.journal.flush() // the very next step may ask for it
	}
	return end
}

// surroundings is the identity of a loop or a branch: all that its expressions can read.
func (s *stepRun) surroundings() []string {
	results, _ := s.frame.inputScope("").Name("results")
	return []string{s.frame.flow.program.source, s.ID, textOf(s.frame.input), textOf(s.frame.previous), textOf(results), textOf(s.frame.resumed)}
}
