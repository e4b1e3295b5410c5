package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
	"headrace/shared/openflow"
)

func byStart(a, b Step) int {
	return cmp.Or(a.Started.Compare(b.Started), strings.Compare(a.Key, b.Key))
}

// view reads the records of a run that must exist.
func (e *Engine) view(run string, read func(*store.Tx, header) error) error {
	return e.config.Store.View(func(tx *store.Tx) error {
		h, err := findHeader(tx, run)
		if err != nil {
			return err
		}
		return read(tx, h)
	})
}

// Files returns the workflow that a run ran.
func (e *Engine) Files(run string) (files map[string]string, err error) {
	err = e.view(run, func(tx *store.Tx, h header) (err error) {
		files, _, err = sources.Get(tx, store.Key(h.Source))
		return err
	})
	return files, err
}

// Steps lists what lies directly in the step, iteration or branch at parent; "" is the top.
func (e *Engine) Steps(run, parent string, paging store.Paging) (steps []Step, next string, err error) {
	var list []record
	err = e.view(run, func(tx *store.Tx, _ header) error {
		above, _, err := records.Get(tx, recordKey(run, parent))
		if err != nil {
			return err
		}
		if isLoop(above.Type) || above.Type == openflow.BranchAll {
			list, next, err = records.Page(tx, store.KeyOf(run, parent), store.Forward, paging, nil)
			return err
		}
		// These are few, and their keys are not in the order in which they ran.
		skipped, err := strconv.Atoi(cmp.Or(paging.Cursor, "0"))
		if err != nil || skipped < 0 {
			return store.ErrBadCursor
		}
		list, err = children(tx, run, parent)
		slices.SortFunc(list, func(a, b record) int { return byStart(a.Step, b.Step) })
		if list = list[min(skipped, len(list)):]; len(list) > paging.Size() {
			list, next = list[:paging.Size()], strconv.Itoa(skipped+paging.Size())
		}
		return err
	})
	steps = make([]Step, len(list))
	for i, rec := range list {
		steps[i] = rec.Step
	}
	return steps, next, err
}

func isLoop(kind openflow.StepType) bool {
	return kind == openflow.ForLoop || kind == openflow.WhileLoop
}

// Latest returns the steps of a run's own workflow for a live graph: of a loop, those of its newest iteration.
func (e *Engine) Latest(run string) (steps []Step, err error) {
	steps = []Step{}
	err = e.view(run, func(tx *store.Tx, _ header) error {
		var visit func(record) (bool, error)
		visit = func(rec record) (bool, error) {
			if rec.Type != Branch && rec.Type != Note {
				steps = append(steps, rec.Step)
			}
			if !isLoop(rec.Type) {
				return rec.Type != openflow.Subflow, nil
			}
			for entry := range records.Range(tx, store.KeyOf(run, rec.Key), store.Backward, "") {
				newest, err := entry.Record()
				return false, errors.Join(err, eachBelow(tx, run, newest.Key, visit))
			}
			return false, nil
		}
		return eachBelow(tx, run, "", visit)
	})
	slices.SortFunc(steps, byStart)
	return steps, err
}

// Step returns one step with its arguments and result.
func (e *Engine) Step(run, key string) (StepDetail, error) {
	var rec record
	err := e.view(run, func(tx *store.Tx, _ header) (err error) {
		var found bool
		if rec, found, err = records.Get(tx, recordKey(run, key)); err == nil && (!found || key == "") {
			return refuse(ErrNotFound, "the run has no step at %q", key)
		}
		return err
	})
	read := func(p *payload) json.RawMessage {
		text, readErr := p.text(e.dataDir(run))
		if !errors.Is(readErr, fs.ErrNotExist) { // delete_after_secs, on a step with the same value
			err = errors.Join(err, readErr)
		}
		if text == "" {
			return nil
		}
		return json.RawMessage(text)
	}
	detail := StepDetail{Step: rec.Step, Args: read(rec.Args), Result: read(rec.Result), Error: rec.Error}
	if items := expr.JSON(string(read(rec.Items))).Items(); len(items) > 0 {
		text, _ := items[0].Text() // it is a part of a text
		detail.FirstItem = json.RawMessage(text)
	}
	return detail, err
}

// Size returns about how many bytes a run's records and files take.
func (e *Engine) Size(tx *store.Tx, run string) (bytes int64) {
	for entry := range records.Range(tx, store.Key(run), store.Forward, "") {
		bytes += int64(len(entry.Key) + entry.Size())
	}
	_ = filepath.WalkDir(e.runDir(run), func(_ string, entry fs.DirEntry, err error) error { // most runs have no folder
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
