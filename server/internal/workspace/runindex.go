package workspace

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/store"
)

var (
	// runIndex has all that a list is filtered by in its keys, and nothing else, so that a search reads few pages.
	// A key is the workspace, the run's id, its time, some tagged fields, and last its path.
	runIndex     = store.Bucket[int]("run_index")
	runSummaries = store.Bucket[RunSummary]("run_summaries") // by workspace and run
)

// The tags of the fields are bytes that no name or path holds, so that one quick search finds each.
const (
	kindField    = "\x11"
	statusField  = "\x12"
	triggerField = "\x13"
	firedByField = "\x14"
	authorField  = "\x15"
	sourceField  = "\x16"
	itemField    = "\x17"
	parentField  = "\x18"
	bytesField   = "\x19"
)

// recordBytes is about what the fixed parts of a run take on disk.
const recordBytes = 2000

// runEntry is a key of runIndex.
type runEntry string

// size is about what all that is kept of a run takes.
func (r *Run) size() int64 {
	size := r.Bytes + recordBytes + int64(len(r.Value))
	for _, input := range r.Inputs {
		size += int64(len(input))
	}
	return size
}

func indexRun(tx *store.Tx, workspace string, run Run) error {
	key := store.KeyOf(workspace, run.ID, stamp(run.Created), kindField+string(run.Kind), statusField+string(run.Status),
		triggerField+string(run.Trigger.Type), firedByField+run.Trigger.Item, authorField+run.Author, sourceField+string(run.Source),
		itemField+run.Item, parentField+run.Parent, bytesField+strconv.FormatInt(run.size(), 10), run.Path)
	own := store.KeyOf(workspace, run.ID)
	return errors.Join(runIndex.DeleteAll(tx, own), runIndex.Put(tx, key, 0), runSummaries.Put(tx, own, run.Summary()))
}

func runEntryOf(tx *store.Tx, workspace, id string) (runEntry, bool) {
	for entry := range runIndex.Range(tx, store.KeyOf(workspace, id), store.Forward, "") {
		return runEntry(entry.Key), true
	}
	return "", false
}

// stamp spells a time so that later ones sort later.
func stamp(t time.Time) string { return t.UTC().Format("20060102150405.000") }

func (k runEntry) head() (workspace, id, created string) {
	workspace, rest, _ := strings.Cut(string(k), "\x00")
	id, rest, _ = strings.Cut(rest, "\x00")
	created, _, _ = strings.Cut(rest, "\x00")
	return workspace, id, created
}

func (k runEntry) field(tag string) string {
	_, rest, _ := strings.Cut(string(k), tag)
	value, _, _ := strings.Cut(rest, "\x00")
	return value
}

func (k runEntry) path() string { return string(k[strings.LastIndexByte(string(k), 0)+1:]) }

// anyOf holds fields as they are spelled in a key, of which a key must have one.
type anyOf []string

func fields(tag string, values ...string) (spelled anyOf) {
	for _, value := range values {
		if value != "" {
			spelled = append(spelled, tag+value+"\x00")
		}
	}
	return spelled
}

func (a anyOf) in(key runEntry) bool {
	return slices.ContainsFunc(a, func(field string) bool { return strings.Contains(string(key), field) })
}

// RunFilter picks runs. A list matches any of its values.
type RunFilter struct {
	store.Paging
	Kind        []string  `query:"kind" enum:"pipeline,script,workflow"`
	Status      []string  `query:"status" enum:"queued,running,waiting,succeeded,failed,cancelled,interrupted,skipped,missed"`
	Trigger     []string  `query:"trigger" enum:"manual,schedule,webhook,run,notice,app"`
	Source      []string  `query:"source" enum:"release,draft,unsaved"`
	Path        string    `query:"path" doc:"An item's path, or that of a folder above it."`
	Search      string    `query:"search" doc:"Text that the path holds, in any letter case."`
	Item        string    `query:"item" doc:"An item's id, which finds its runs under earlier paths too."`
	TriggerItem string    `query:"trigger_item" doc:"The id of the schedule or webhook that started them."`
	Parent      string    `query:"parent" doc:"The id of the run that started them."`
	User        string    `query:"user"`
	Since       time.Time `query:"since" doc:"Created at this time or later."`
	Until       time.Time `query:"until" doc:"Created before this time."`
}

// RunPage is a page of runs, the latest first.
type RunPage struct {
	Runs []RunSummary `json:"runs"`
	Next string       `json:"next,omitempty"`
}

// matcher returns the test of all but a run's time.
func (f RunFilter) matcher(caller Caller) func(runEntry) bool {
	wanted := []anyOf{
		fields(itemField, f.Item), fields(firedByField, f.TriggerItem), fields(parentField, f.Parent), fields(statusField, f.Status...),
		fields(authorField, f.User), fields(triggerField, f.Trigger...), fields(kindField, f.Kind...), fields(sourceField, f.Source...),
	}
	if !caller.seesAllRuns() {
		wanted = append(wanted, append(fields(sourceField, string(FromRelease)), fields(authorField, caller.User)...))
	}
	wanted = slices.DeleteFunc(wanted, func(a anyOf) bool { return len(a) == 0 })
	folder, search := strings.TrimSuffix(f.Path, "/")+"/", strings.ToLower(f.Search)
	judged := map[string]bool{} // by path
	return func(key runEntry) bool {
		for _, alternatives := range wanted {
			if !alternatives.in(key) {
				return false
			}
		}
		path := key.path()
		if f.Path != "" && path != f.Path && !strings.HasPrefix(path, folder) {
			return false
		}
		fits, known := judged[path]
		if !known {
			fits = strings.Contains(strings.ToLower(path), search) && caller.Reads(path)
			judged[path] = fits
		}
		return fits
	}
}

// SearchRuns returns the runs that the caller may see and the filter picks.
func (s *Service) SearchRuns(caller Caller, filter RunFilter) (RunPage, error) {
	page := RunPage{Runs: []RunSummary{}}
	past, err := filter.Past(caller.Key())
	if err != nil {
		return page, err
	}
	matches, since, until := filter.matcher(caller), stamp(filter.Since), stamp(filter.Until)
	timed := !filter.Since.IsZero() || !filter.Until.IsZero()
	err = s.db.View(func(tx *store.Tx) error {
		for entry := range runIndex.Scan(tx, caller.Key(), store.Backward, past) {
			key := runEntry(entry.Key)
			if timed {
				if _, _, created := key.head(); created < since {
					break
				} else if created >= until && !filter.Until.IsZero() {
					continue
				}
			}
			if !matches(key) {
				continue
			}
			if len(page.Runs) == filter.Size() {
				// The rest of a run's key changes with its status, so the cursor stops at its id.
				page.Next = store.CursorAt(caller.Key(), caller.Key(page.Runs[len(page.Runs)-1].ID))
				break
			}
			_, id, _ := key.head()
			summary, _, err := runSummaries.Get(tx, caller.Key(id))
			if err != nil {
				return err
			}
			page.Runs = append(page.Runs, summary)
		}
		return nil
	})
	return page, err
}

// MigrateRuns gives the runs of format 1, all of pipelines, their place in the index.
// It reads their paths from the items of that format, so it comes before their migration.
func MigrateRuns(tx *store.Tx) error {
	for _, key := range runs.Keys(tx, "") {
		run, _, err := runs.Get(tx, key)
		if err != nil {
			return err
		}
		workspace := key.Parts()[0]
		run.Path, _, err = store.Bucket[string]("item_paths").Get(tx, store.KeyOf(workspace, run.Item))
		run.Kind, run.Source, run.Trigger.Type, run.Created = PipelineKind, FromDraft, ByHand, run.Started
		if err := errors.Join(err, runs.Put(tx, key, run), indexRun(tx, workspace, run)); err != nil {
			return err
		}
	}
	return nil
}
