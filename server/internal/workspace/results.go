package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/types"
)

// Which results keep their rows. Age and size never take the newest result of all.
const (
	maxResults     = 5 // of each item
	maxResultAge   = 30 * 24 * time.Hour
	maxResultBytes = 10 << 30 // of all items together
)

const resultSuffix = ".parquet"

// resultName matches a run's file, finished or not. The data folder may be one that holds other things too.
var resultName = regexp.MustCompile(`^(\d{12,})\.parquet`)

// Result is the table that a run gave.
type Result struct {
	Columns []types.Column `json:"columns"`
	Rows    int64          `json:"rows"`
	Expired bool           `json:"expired,omitempty" doc:"The rows are no longer kept."`
}

// resultFile is a result whose rows are kept.
type resultFile struct {
	Run   store.Key `json:"run"`
	Item  store.Key `json:"item"`
	Bytes int64     `json:"bytes"`
	Saved time.Time `json:"saved"`
}

var resultFiles = store.Bucket[resultFile]("result_files") // by run

// resultPath is never stored, so that the data folder can be moved.
func (s *Service) resultPath(runID string) string { return s.db.Path(resultsDir, runID+resultSuffix) }

func (s *Service) table(caller Caller, id, runID string) (runner.Table, error) {
	run, err := s.Run(caller, id, runID)
	switch {
	case err != nil:
		return runner.Table{}, err
	case run.Result == nil:
		return runner.Table{}, Refuse(NotFound, "This run has no result; its status is %q.", run.Status)
	case run.Result.Expired:
		return runner.Table{}, Refuse(NotFound, "This run's rows are no longer kept; run the pipeline again.")
	}
	return runner.Table{Path: s.resultPath(run.ID), Columns: run.Result.Columns, Rows: run.Result.Rows}, nil
}

// ResultPage returns rows of a run's result.
func (s *Service) ResultPage(ctx context.Context, caller Caller, id, runID string, view View) (*Page, error) {
	table, err := s.table(caller, id, runID)
	if err != nil {
		return nil, err
	}
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return nil, err
	}
	defer free()
	page, err := s.runner.Page(ctx, table, view.options())
	if failure, ok := errors.AsType[*runner.Failure](err); ok {
		return nil, Refuse(Invalid, "The rows cannot be shown: %s.", failure)
	}
	if err != nil {
		return nil, err
	}
	return newPage(page, view.Window), nil
}

// ExportResult writes all of a run's result as "csv", "xlsx" or "parquet". If that file cannot be made, w gets nothing.
func (s *Service) ExportResult(ctx context.Context, caller Caller, id, runID, format string, w io.Writer) error {
	table, err := s.table(caller, id, runID)
	if err != nil {
		return err
	}
	err = s.runner.Export(ctx, table, format, w)
	if failure, ok := errors.AsType[*runner.Failure](err); ok {
		return Refuse(Invalid, "The result cannot be saved as %s: %s.", format, failure)
	}
	return err
}

func (s *Service) addResult(tx *store.Tx, caller Caller, run Run) error {
	if run.Result == nil {
		return nil
	}
	info, err := os.Stat(s.resultPath(run.ID))
	if err != nil {
		return err
	}
	file := resultFile{Run: caller.Key(run.Item, run.ID), Item: caller.Key(run.Item), Bytes: info.Size(), Saved: s.now()}
	return resultFiles.Put(tx, store.Key(run.ID), file)
}

// pruneResults drops the rows of any run that are past a limit.
func (s *Service) pruneResults(tx *store.Tx) error {
	files, err := resultFiles.List(tx, "")
	if err != nil {
		return err
	}
	slices.SortStableFunc(files, func(a, b resultFile) int { return a.Saved.Compare(b.Saved) })
	var total int64
	kept := map[store.Key]int{}
	for _, file := range slices.Backward(files) {
		fits := total+file.Bytes <= maxResultBytes && s.now().Sub(file.Saved) <= maxResultAge
		if len(kept) == 0 || fits && kept[file.Item] < maxResults {
			total += file.Bytes
			kept[file.Item]++
			continue
		}
		run, _, err := runs.Get(tx, file.Run)
		if err != nil {
			return err
		}
		run.Result.Expired = true
		if err := errors.Join(runs.Put(tx, file.Run, run), s.deleteResult(tx, run.ID)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) deleteResult(tx *store.Tx, runID string) error {
	tx.OnCommit(func() { s.removeResultFile(runID) })
	return resultFiles.Delete(tx, store.Key(runID))
}

// removeResultFile only logs a failure, since the next start removes what is left over.
func (s *Service) removeResultFile(runID string) {
	if err := os.Remove(s.resultPath(runID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("removing a result", "error", err)
	}
}

func (s *Service) removeStrayResults(tx *store.Tx) error {
	entries, err := os.ReadDir(s.db.Path(resultsDir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := resultName.FindStringSubmatch(entry.Name())
		if name == nil {
			continue
		}
		_, known, err := resultFiles.Get(tx, store.Key(name[1]))
		if err == nil && !known {
			err = os.Remove(s.db.Path(resultsDir, entry.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
