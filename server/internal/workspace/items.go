package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

const (
	maxPathLength = 200
	// maxTextBytes is above what the checker reads, so that overlong code is kept while it is put right.
	maxTextBytes = 4 << 20
	newPipeline  = "import flowfile as ff\n"
)

// Summary is an item without its contents.
type Summary struct {
	// ID stays when the item is renamed, so its history, runs and chat are kept under it.
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Kind    string    `json:"kind" enum:"pipeline"`
	Version int64     `json:"version"`
	Updated time.Time `json:"updated"`
	// CodeVersion tells whether a run is out of date: moving a step on the canvas leaves it as it is.
	CodeVersion int64 `json:"code_version" doc:"The version at which the code last changed."`
}

// Item is an item as it is now.
type Item struct {
	Summary
	Files change.Files `json:"files"`
	// Facts are those last found. Service.Facts brings them up to date.
	Facts   plan.Facts `json:"facts"`
	CanUndo bool       `json:"can_undo"`
	CanRedo bool       `json:"can_redo"`
}

// version is an item's contents at one time.
type version struct {
	Files  change.Files `json:"files"`
	Author string       `json:"author"`
	Origin Origin       `json:"origin"`
	Saved  time.Time    `json:"saved"`
}

var (
	items    = store.Bucket[Summary]("items")     // by workspace and path
	paths    = store.Bucket[string]("item_paths") // by workspace and id
	versions = store.Bucket[version]("versions")  // by workspace, id and version
)

// List returns the workspace's items in order of path.
func (s *Service) List(caller Caller) (list []Summary, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		list, err = items.List(tx, caller.Key())
		return err
	})
	return list, err
}

// Get returns an item.
func (s *Service) Get(caller Caller, id string) (item Item, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		item, err = load(tx, caller, id)
		return err
	})
	return item, err
}

// Create adds a pipeline. Without a path it gets a free one, and without files it is empty.
func (s *Service) Create(caller Caller, path string, files change.Files) (item Item, err error) {
	if len(files) == 0 {
		files = change.Files{change.CodeFile: newPipeline}
	}
	if err := checkFiles(files); err != nil {
		return Item{}, err
	}
	files = change.Open(files, check.Options{}).Files()
	err = s.db.Update(func(tx *store.Tx) error {
		for n := 1; path == ""; n++ {
			_, taken, err := items.Get(tx, caller.Key(numbered("Untitled", n)))
			if err != nil {
				return err
			}
			if !taken {
				path = numbered("Untitled", n)
			}
		}
		item, err = s.create(tx, caller, path, files)
		return err
	})
	return item, err
}

func (s *Service) create(tx *store.Tx, caller Caller, path string, files change.Files) (Item, error) {
	id, err := tx.NewID()
	if err != nil {
		return Item{}, err
	}
	summary := Summary{ID: id, Kind: "pipeline"}
	if err := place(tx, caller, &summary, path); err != nil {
		return Item{}, err
	}
	if err := s.addVersion(tx, caller, summary, files, Editor); err != nil {
		return Item{}, err
	}
	return load(tx, caller, id)
}

// Rename moves an item to another path.
func (s *Service) Rename(caller Caller, id, path string) (summary Summary, err error) {
	err = s.db.Update(func(tx *store.Tx) error {
		if summary, err = find(tx, caller, id); err != nil {
			return err
		}
		if err := items.Delete(tx, caller.Key(summary.Path)); err != nil {
			return err
		}
		if err := place(tx, caller, &summary, path); err != nil {
			return err
		}
		return s.putSummary(tx, caller, summary)
	})
	return summary, err
}

// OnDelete has remove called in the transaction that deletes an item, to remove what
// another package keeps about it. It must be set before the service is used.
func (s *Service) OnDelete(remove func(tx *store.Tx, caller Caller, id string) error) {
	s.onDelete = append(s.onDelete, remove)
}

// Delete removes an item with its history and runs. Data files stay.
func (s *Service) Delete(caller Caller, id string) error {
	return s.db.Update(func(tx *store.Tx) error {
		summary, err := find(tx, caller, id)
		if err != nil {
			return err
		}
		tx.OnCommit(func() {
			s.cancel(caller, id)
			s.Publish(caller, "pipeline_deleted", summary)
		})
		key := caller.Key(id)
		err = errors.Join(items.Delete(tx, caller.Key(summary.Path)), paths.Delete(tx, key), versions.DeleteAll(tx, key),
			histories.Delete(tx, key), savedFacts.Delete(tx, key), s.deleteRuns(tx, runs.Keys(tx, key)))
		for _, remove := range s.onDelete {
			err = errors.Join(err, remove(tx, caller, id))
		}
		return err
	})
}

// place gives an item a path that is free.
func place(tx *store.Tx, caller Caller, summary *Summary, path string) error {
	path = strings.TrimSpace(path)
	switch {
	case path == "":
		return Refuse(Invalid, "A pipeline needs a name.")
	case utf8.RuneCountInString(path) > maxPathLength:
		return Refuse(Invalid, "A pipeline's name can have at most %d characters.", maxPathLength)
	case path == "." || !fs.ValidPath(path) || strings.ContainsFunc(path, unicode.IsControl):
		return Refuse(Invalid, "%q cannot name a pipeline: it must be one line, with a name before and after each slash.", path)
	}
	if _, taken, err := items.Get(tx, caller.Key(path)); err != nil {
		return err
	} else if taken {
		return Refuse(Exists, "There is already a pipeline named %q.", path)
	}
	summary.Path = path
	return paths.Put(tx, caller.Key(summary.ID), path)
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s %d", name, n)
}

func checkFiles(files change.Files) error {
	if _, ok := files[change.CodeFile]; !ok {
		return Refuse(Invalid, "A pipeline needs the file %s.", change.CodeFile)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != change.CodeFile && name != change.LayoutFile && name != change.ChartsFile {
			return Refuse(Invalid, "A pipeline holds only %s, %s and %s, not %q.", change.CodeFile, change.LayoutFile, change.ChartsFile, name)
		}
		if len(files[name]) > maxTextBytes {
			return Refuse(TooLarge, "%s is larger than %d MB.", name, maxTextBytes>>20)
		}
	}
	return nil
}

// addVersion makes files the contents of an item.
func (s *Service) addVersion(tx *store.Tx, caller Caller, summary Summary, files change.Files, origin Origin) error {
	previous, err := filesAt(tx, caller, summary.ID, summary.Version)
	if err != nil {
		return err
	}
	summary.Version++
	if previous == nil || previous[change.CodeFile] != files[change.CodeFile] {
		summary.CodeVersion = summary.Version
	}
	summary.Updated = s.now()
	saved := version{Files: files, Author: caller.User, Origin: origin, Saved: summary.Updated}
	if err := versions.Put(tx, versionKey(caller, summary.ID, summary.Version), saved); err != nil {
		return err
	}
	return s.putSummary(tx, caller, summary)
}

func (s *Service) putSummary(tx *store.Tx, caller Caller, summary Summary) error {
	tx.OnCommit(func() { s.Publish(caller, "pipeline", summary) })
	return items.Put(tx, caller.Key(summary.Path), summary)
}

func versionKey(caller Caller, id string, number int64) store.Key {
	return caller.Key(id, store.Ordinal(number))
}

// filesAt returns an item's files at a version, or nil if that version is not kept.
func filesAt(tx *store.Tx, caller Caller, id string, number int64) (change.Files, error) {
	saved, _, err := versions.Get(tx, versionKey(caller, id, number))
	return saved.Files, err
}

func find(tx *store.Tx, caller Caller, id string) (Summary, error) {
	path, _, err := paths.Get(tx, caller.Key(id))
	if err != nil {
		return Summary{}, err
	}
	return findAt(tx, caller, path)
}

var errNoItem = Refuse(NotFound, "There is no such pipeline; it may have been deleted.")

func findAt(tx *store.Tx, caller Caller, path string) (Summary, error) {
	summary, found, err := items.Get(tx, caller.Key(path))
	if err == nil && !found {
		err = errNoItem
	}
	return summary, err
}

func load(tx *store.Tx, caller Caller, id string) (Item, error) {
	summary, err := find(tx, caller, id)
	if err != nil {
		return Item{}, err
	}
	files, filesErr := filesAt(tx, caller, id, summary.Version)
	facts, factsErr := loadFacts(tx, caller, id)
	past, _, pastErr := histories.Get(tx, caller.Key(id))
	item := Item{Summary: summary, Files: files, Facts: facts, CanUndo: len(past.Undo) > 0, CanRedo: len(past.Redo) > 0}
	return item, errors.Join(filesErr, factsErr, pastErr)
}
