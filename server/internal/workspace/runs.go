package workspace

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"headrace/server/internal/pause"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// maxUnfinished bounds the runs that are queued, running or waiting, over all workspaces.
const maxUnfinished = 20_000

const recordAgainAfter = 5 * time.Second

var (
	runs = store.Bucket[Run]("runs") // by workspace, item and run
	// unfinished has the keys of the runs that are going on, so that a start need not read them all.
	unfinished = store.Bucket[bool]("unfinished_runs")
	// unsavedFiles holds the code of runs that no version has.
	unsavedFiles = store.Bucket[change.Files]("run_files") // by the run's key
)

// ErrNoRun is also the answer about a run that the caller may not see.
var ErrNoRun = Refuse(NotFound, "There is no such run; old runs are not kept.")

// RunHook is called in the transaction that ends or removes a run.
type RunHook func(tx *store.Tx, workspace string, run Run) error

// OnRunEnd must be called before the service is used.
func (s *Service) OnRunEnd(hook RunHook) { s.book.onEnd = append(s.book.onEnd, hook) }

// OnRunRemoved must be called before the service is used. The hook removes what else is kept about the run.
func (s *Service) OnRunRemoved(hook RunHook) { s.book.onRemove = append(s.book.onRemove, hook) }

func runKey(workspace string, run RunHead) store.Key { return store.KeyOf(workspace, run.Item, run.ID) }

// AddRun records a run by the caller and gives it its id. Files are kept if they are unsaved.
func (s *Service) AddRun(tx *store.Tx, caller Caller, run *Run, files change.Files) (err error) {
	if !Ended(run.Status) && s.book.count() >= maxUnfinished {
		return Refuse(TooMany, "%d runs are already queued or going on; try again when some have ended.", maxUnfinished)
	}
	if run.ID, err = tx.NewID(); err != nil {
		return err
	}
	run.Author, run.Created, run.Stages = caller.User, s.now(), []runner.Stage{}
	run.Started = run.Created
	run.Trigger.Type, run.Trigger.Via = cmp.Or(run.Trigger.Type, ByHand), caller.Via
	key := runKey(caller.Workspace, run.RunHead)
	switch run.Source {
	case FromUnsaved:
		err = unsavedFiles.Put(tx, key, files)
		for _, text := range files {
			run.Bytes += int64(len(text))
		}
	case FromDraft:
		err = keepVersion(tx, caller, run.Item)
	}
	if !Ended(run.Status) {
		tx.OnCommit(func() { s.book.add(run.ID) })
		err = errors.Join(err, unfinished.Put(tx, key, true), auditRun(tx, caller, run.RunHead))
	}
	return errors.Join(err, s.putRun(tx, caller.Workspace, *run, Ended(run.Status)))
}

// UpdateRun changes a run that has not ended, and returns it as it is then.
func (s *Service) UpdateRun(tx *store.Tx, workspace, id string, update func(*Run)) (Run, error) {
	run, err := RunIn(tx, workspace, id)
	if err != nil || Ended(run.Status) {
		return run, err
	}
	update(&run)
	run.Stages = append([]runner.Stage{}, run.Stages...)
	if Ended(run.Status) && run.Seconds == 0 {
		run.Seconds = s.now().Sub(run.Started).Seconds()
	}
	return run, s.putRun(tx, workspace, run, Ended(run.Status))
}

// EndRun records how a run ended, with what also writes, and reports whether it could. If the store
// cannot be written, as on a full disk, the run is shown as failed for that reason until it can be.
func (s *Service) EndRun(workspace string, run Run, also func(*store.Tx) error) (recorded bool) {
	record := func(tx *store.Tx) error {
		_, err := s.UpdateRun(tx, workspace, run.ID, func(stored *Run) { *stored = run })
		return err
	}
	err := s.db.Update(func(tx *store.Tx) error {
		if err := record(tx); err != nil || also == nil {
			return err
		}
		return also(tx)
	})
	if err == nil || errors.Is(err, ErrNoRun) { // which was removed with its item meanwhile
		return err == nil
	}
	slog.Error("recording a run", "run", run.ID, "error", err)
	run.Status, run.Result, run.Value = runner.Failed, nil, nil
	run.Failure = &runner.Failure{Class: runner.ClassInternal, Message: diag.Textf("the run's end could not be recorded: %s", Plainly(err))}
	s.book.strand(run)
	s.announceRun(workspace, run)
	s.working.Go(func() {
		for err != nil && !errors.Is(err, ErrNoRun) {
			if pause.For(s.life, recordAgainAfter) != nil {
				return
			}
			err = s.db.Update(record)
		}
	})
	return false
}

func (s *Service) putRun(tx *store.Tx, workspace string, run Run, ends bool) error {
	key := runKey(workspace, run.RunHead)
	err := errors.Join(runs.Put(tx, key, run), indexRun(tx, workspace, run))
	tx.OnCommit(func() { s.announceRun(workspace, run) })
	if !ends {
		return err
	}
	tx.OnCommit(func() {
		s.book.end(run.ID)
		s.sweeper.note(run)
	})
	err = errors.Join(err, unfinished.Delete(tx, key))
	for _, hook := range s.book.onEnd {
		err = errors.Join(err, hook(tx, workspace, run))
	}
	return err
}

// RunIn reads a run, whoever may see it.
func RunIn(tx *store.Tx, workspace, id string) (Run, error) {
	entry, found := runEntryOf(tx, workspace, id)
	if !found {
		return Run{}, ErrNoRun
	}
	run, _, err := runs.Get(tx, store.KeyOf(workspace, entry.field(itemField), id))
	return run, err
}

// FindRun returns a run of any item.
func (s *Service) FindRun(caller Caller, id string) (run Run, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		run, err = RunIn(tx, caller.Workspace, id)
		return err
	})
	if err != nil || !caller.Sees(run.RunHead) {
		return Run{}, cmp.Or(err, error(ErrNoRun))
	}
	open := s.book.get(id)
	if open.stranded != nil {
		return *open.stranded, nil
	}
	run.Progress = open.progress
	return run, nil
}

// AwaitRun returns a run once it has ended, or as it is when ctx ends.
func (s *Service) AwaitRun(ctx context.Context, caller Caller, id string) (Run, error) {
	open := s.book.get(id)
	if run, err := s.FindRun(caller, id); err != nil || Ended(run.Status) || open.ended == nil {
		return run, err
	}
	select {
	case <-open.ended:
	case <-ctx.Done():
	}
	return s.FindRun(caller, id)
}

// RunFiles returns the code that a run ran. That of a draft is for its author alone.
func (s *Service) RunFiles(caller Caller, run Run) (files change.Files, err error) {
	if run.Source == FromRelease {
		release, err := s.Release(caller, run.Item, run.Release)
		return release.Files, err
	}
	if run.Author != caller.User {
		return nil, Refuse(Forbidden, "This run was of a draft, which only %s can read.", run.Author)
	}
	err = s.db.View(func(tx *store.Tx) error {
		if run.Source == FromUnsaved {
			files, _, err = unsavedFiles.Get(tx, runKey(caller.Workspace, run.RunHead))
		} else {
			files, err = filesAt(tx, caller, run.Item, run.Version)
		}
		return err
	})
	if err == nil && files == nil {
		err = Refuse(NotFound, "The version that ran is no longer kept.")
	}
	return files, err
}

// EachUnfinishedRun visits the runs that have not ended, in every workspace.
func (s *Service) EachUnfinishedRun(visit func(workspace string, run Run) error) error {
	var keys []store.Key
	var found []Run
	err := s.db.View(func(tx *store.Tx) error {
		for _, key := range unfinished.Keys(tx, "") {
			run, _, err := runs.Get(tx, key)
			if err != nil {
				return err
			}
			keys, found = append(keys, key), append(found, run)
		}
		return nil
	})
	for i, run := range found {
		err = errors.Join(err, visit(keys[i].Parts()[0], run))
	}
	return err
}

// Run returns one of an item's runs.
func (s *Service) Run(caller Caller, id, runID string) (Run, error) {
	run, err := s.FindRun(caller, runID)
	if err == nil && run.Item != id {
		return Run{}, ErrNoRun
	}
	return run, err
}

// Runs returns up to limit of an item's runs, the latest first. Other users' runs of their drafts
// are left out, and so are a schedule's slots that did not run.
func (s *Service) Runs(caller Caller, id string, limit int) (list []Run, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		if _, err := find(tx, caller, id); err != nil {
			return err
		}
		list, _, err = runs.Page(tx, caller.Key(id), store.Backward, store.Paging{Limit: limit}, func(run Run) bool {
			return caller.Sees(run.RunHead) && (run.Source == FromRelease || run.Author == caller.User) && run.Status != Skipped && run.Status != Missed
		})
		return err
	})
	for i := range list {
		list[i].Progress = s.book.get(list[i].ID).progress
	}
	return list, err
}
