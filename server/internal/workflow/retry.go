package workflow

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"headrace/server/internal/store"
)

// Retry starts run id from where the ended run from failed, on files or, if that is nil, on the same ones.
// Steps are matched by their ids, and those that finished do not run again.
func (e *Engine) Retry(tx *store.Tx, from, id, user string, files map[string]string) error {
	h, err := findHeader(tx, from)
	switch {
	case err != nil:
		return err
	case h.Ended != Failed && h.Ended != Cancelled:
		return refuse(ErrConflict, "only a run that failed or was cancelled can be retried")
	case h.Wiped:
		return refuse(ErrConflict, "delete_after_secs has deleted results that a retry would need; start the workflow again")
	}
	if h.Renewed = files != nil; files == nil {
		if files, _, err = sources.Get(tx, store.Key(h.Source)); err != nil {
			return err
		}
	}
	if h.From == "" { // else from never got as far as taking over its own predecessor's steps
		h.From = from
	}
	h.ID, h.User, h.Starter, h.Cancel, h.Ended = id, user, "", "", ""
	if _, err := e.adopt(tx, &h, files); err != nil {
		return err
	}
	return e.enqueue(tx, h)
}

// inherit copies what the run that is retried has done. It may be cut short and done again.
func (r *run) inherit() error {
	from := r.header.From
	var kept []record
	err := r.config.Store.View(func(tx *store.Tx) (err error) {
		if _, err = findHeader(tx, from); err == nil {
			kept, err = r.reusable(tx, from, "", false)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := r.inheritFiles(from, kept); err != nil {
		return err
	}
	for _, rec := range append(kept, record{Begun: len(kept) > 0}) {
		var writes []write
		if rec.Source != "" {
			writes = append(writes, func(tx *store.Tx) error { return retainSource(tx, r.id, rec.Source, nil) })
		}
		r.journal.put(rec, writes...)
	}
	return r.journal.commit(func(tx *store.Tx) error {
		h, err := findHeader(tx, r.id)
		if _, gone := findHeader(tx, from); err != nil || gone != nil {
			return errors.Join(err, gone)
		}
		for _, key := range states.Keys(tx, store.Key(from)) {
			value, _, readErr := states.Get(tx, key)
			err = errors.Join(err, readErr, states.Put(tx, store.KeyOf(r.id, key.Parts()[1]), value))
		}
		h.From = ""
		tx.OnCommit(func() { r.header.From = "" })
		return errors.Join(err, headers.Put(tx, store.Key(r.id), h))
	})
}

// reusable returns the records under key that a retry keeps: those that finished, whole, and the
// decisions of the loops, branches and subflows that hold any of those.
func (r *run) reusable(tx *store.Tx, from, key string, whole bool) (kept []record, err error) {
	list, err := children(tx, from, key)
	for _, rec := range list {
		if rec.Handler && !whole {
			continue
		}
		settled := whole || rec.Status == Succeeded || rec.Status == Skipped || rec.Status == Failed && rec.Tolerated
		inner, err := r.reusable(tx, from, rec.Key, settled)
		if err != nil {
			return nil, err
		}
		hasResult := rec.Output != nil || rec.Status == Cancelled && rec.Stage >= ran && rec.Error == nil
		switch {
		case settled:
			rec.Origin = "earlier_run"
		case hasResult || len(inner) > 0:
			rec = r.reopen(rec, hasResult)
		default:
			continue
		}
		kept = append(append(kept, rec), inner...)
	}
	return kept, err
}

func (r *run) reopen(rec record, hasResult bool) record {
	rec.Status, rec.Ended, rec.WakeAt, rec.Retries, rec.Slot = Running, time.Time{}, time.Time{}, 0, ""
	switch {
	case !hasResult:
		rec.Stage, rec.Result, rec.verdict = started, nil, verdict{}
	case rec.Output != nil:
		rec.Stage, rec.Result, rec.Output, rec.verdict = ran, rec.Output, nil, verdict{}
	}
	if r.header.Renewed {
		rec.Source = ""
	}
	return rec
}

// inheritFiles links what never changes again, and copies the shared folder.
func (r *run) inheritFiles(from string, kept []record) error {
	link := func(source, target string) error {
		if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.Link(source, target)); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	payloads := []*payload{r.header.Args, r.header.Event}
	var err error
	for _, rec := range kept {
		if payloads = append(payloads, rec.Args, rec.Items, rec.Result, rec.Resumed); rec.Stage >= ran {
			err = errors.Join(err, link(r.LogPath(from, rec.Key), r.LogPath(r.id, rec.Key)))
		}
	}
	for _, p := range slices.DeleteFunc(payloads, func(p *payload) bool { return p == nil || p.File == "" }) {
		err = errors.Join(err, link(filepath.Join(r.dataDir(from), p.File), filepath.Join(r.dir, p.File)))
	}
	if _, missing := os.Stat(r.sharedDir(from)); missing != nil {
		return err
	}
	return errors.Join(err, os.RemoveAll(r.sharedDir(r.id)), os.CopyFS(r.sharedDir(r.id), os.DirFS(r.sharedDir(from))))
}
