package workflow

import (
	"encoding/json"
	"strings"

	"headrace/server/internal/store"
)

const longestStateKey = 255

// State returns a run's user state at key, or null.
func (e *Engine) State(run, key string) (value json.RawMessage, err error) {
	err = e.view(run, func(tx *store.Tx, _ header) (err error) {
		value, _, err = states.Get(tx, store.KeyOf(run, key))
		return err
	})
	if value == nil {
		value = json.RawMessage("null")
	}
	return value, err
}

// SetState sets what the steps of a run that has not ended share under key.
func (e *Engine) SetState(run, key string, value json.RawMessage) error {
	if len(key) > longestStateKey || strings.Contains(key, "\x00") || len(value) > MaxStateBytes || !json.Valid(value) {
		return refuse(ErrInvalid, "user state is JSON of at most %d MiB, under a key of at most %d bytes", MaxStateBytes>>20, longestStateKey)
	}
	return e.config.Store.Update(func(tx *store.Tx) error {
		h, err := findHeader(tx, run)
		switch {
		case err != nil:
			return err
		case h.Ended != "":
			return refuse(ErrConflict, "the run has already ended")
		}
		return states.Put(tx, store.KeyOf(run, key), value)
	})
}
