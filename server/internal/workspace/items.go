package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/plan"
)

const maxPathLength = 200

// Summary is an item as its caller sees it, without its contents.
type Summary struct {
	// ID stays when the item is renamed, so its history, runs and chat are kept under it.
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Kind    Kind      `json:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
	Summary string    `json:"summary,omitempty"`
	Version int64     `json:"version" doc:"Of the caller's draft, or else of what is deployed. It only grows."`
	Updated time.Time `json:"updated"`
	// CodeVersion tells whether a run is out of date: moving a step on the canvas leaves it as it is.
	CodeVersion int64 `json:"code_version" doc:"The version at which the code last changed."`
	Release     int64 `json:"release,omitempty" doc:"The number of the latest deployed version, if there is one."`
	Draft       bool  `json:"draft,omitempty" doc:"The caller has edits that are not deployed."`
	Stale       bool  `json:"stale,omitempty" doc:"A version was deployed after the caller's draft began."`
}

// Item is an item as its caller sees it: their draft if they have one, or else what is deployed.
type Item struct {
	Summary
	Files change.Files `json:"files"`
	// Facts are those last found. Service.Facts brings them up to date.
	Facts    plan.Facts `json:"facts"`
	CanUndo  bool       `json:"can_undo"`
	CanRedo  bool       `json:"can_redo"`
	ReadOnly bool       `json:"read_only,omitempty" doc:"The caller may not change it."`
}

// reading runs a query that has one result.
func reading[T any](s *Service, read func(*store.Tx) (T, error)) (result T, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		result, err = read(tx)
		return err
	})
	return result, err
}

// changing runs a write to an item that the caller may change, and returns the item as it then is.
func (s *Service) changing(caller Caller, id string, write func(*store.Tx, view) error) (item Item, err error) {
	err = s.db.Update(func(tx *store.Tx) error {
		v, err := seeToChange(tx, caller, id)
		if err == nil {
			err = write(tx, v)
		}
		if err == nil {
			item, err = load(tx, caller, id)
		}
		return err
	})
	return item, err
}

// Get returns an item.
func (s *Service) Get(caller Caller, id string) (Item, error) {
	return reading(s, func(tx *store.Tx) (Item, error) { return load(tx, caller, id) })
}

// At returns the item at a path.
func (s *Service) At(caller Caller, kind Kind, path string) (Item, error) {
	return reading(s, func(tx *store.Tx) (Item, error) { return loadAt(tx, caller, kind, path) })
}

// NeedKind refuses an id that is not that of an item of the kind, which the caller may see.
func (s *Service) NeedKind(caller Caller, id string, kind Kind) error {
	v, err := reading(s, func(tx *store.Tx) (view, error) { return see(tx, caller, id) })
	if errors.Is(err, errNoItem) || err == nil && v.Kind != kind {
		return Refuse(NotFound, "There is no such %s; it may have been deleted.", kind)
	}
	return err
}

// NewItem is an item to create. Without a path it gets a free one, and without files it is blank.
type NewItem struct {
	Kind  Kind
	Path  string
	Files change.Files
}

// Create adds a NewItem as the caller's draft.
func (s *Service) Create(caller Caller, kind Kind, path string, files change.Files) (Item, error) {
	items, err := s.CreateAll(caller, []NewItem{{kind, path, files}})
	if err != nil {
		return Item{}, err
	}
	return items[0], nil
}

// CreateAll is Create for several items, all or none.
func (s *Service) CreateAll(caller Caller, wanted []NewItem) ([]Item, error) {
	wanted = slices.Clone(wanted)
	for i, item := range wanted {
		rules, err := s.rulesOf(item.Kind)
		if err != nil {
			return nil, err
		}
		if len(item.Files) == 0 {
			item.Files = rules.Blank
		}
		if err := rules.admit(caller, item.Files); err != nil {
			return nil, err
		}
		wanted[i].Files = rules.complete(nil, item.Files)
	}
	items := make([]Item, len(wanted))
	err := s.db.Update(func(tx *store.Tx) (err error) {
		for i, item := range wanted {
			// A path that ends in a slash names only the folder.
			if item.Path == "" || strings.HasSuffix(item.Path, "/") {
				if item.Path, err = freePath(tx, caller, item.Kind, item.Path+"Untitled"); err != nil {
					return err
				}
			}
			if items[i], err = s.create(tx, caller, item.Kind, item.Path, item.Files); err != nil {
				return err
			}
		}
		return nil
	})
	return items, err
}

func (s *Service) create(tx *store.Tx, caller Caller, kind Kind, path string, files change.Files) (Item, error) {
	id, err := tx.NewID()
	if err != nil {
		return Item{}, err
	}
	v := view{record: record{ID: id, Kind: kind, Path: strings.TrimSpace(path)}}
	if err := checkFree(tx, caller, v.record); err != nil {
		return Item{}, err
	}
	if err := claims.Put(tx, caller.Key(string(kind), v.Path), id); err != nil {
		return Item{}, err
	}
	if _, err := s.addVersion(tx, caller, v, files, Editor); err != nil {
		return Item{}, err
	}
	return load(tx, caller, id)
}

// CheckPath refuses a path that the caller cannot give an item, whether or not it is free.
func CheckPath(caller Caller, kind Kind, path string) error {
	switch {
	case path == "":
		return Refuse(Invalid, "A %s needs a name.", kind)
	case utf8.RuneCountInString(path) > maxPathLength:
		return Refuse(Invalid, "A %s's name can have at most %d characters.", kind, maxPathLength)
	case !isPlainPath(path) || path != strings.TrimSpace(path):
		return Refuse(Invalid, "%q cannot name a %s: it must be one line, with a name before and after each slash.", path, kind)
	}
	return caller.NeedWrite(path)
}

// checkFree refuses a record whose path is not one that the caller may give it.
func checkFree(tx *store.Tx, caller Caller, r record) error {
	if err := CheckPath(caller, r.Kind, r.Path); err != nil {
		return err
	}
	switch holder, err := peekAt(tx, caller, r.Kind, r.Path); {
	case err != nil || holder.ID == "" || holder.ID == r.ID:
		return err
	case !holder.knownTo(caller):
		return Refuse(Exists, "Someone else has a draft of a %s named %q.", r.Kind, r.Path)
	}
	return Refuse(Exists, "There is already a %s named %q.", r.Kind, r.Path)
}

func freePath(tx *store.Tx, caller Caller, kind Kind, name string) (string, error) {
	for n := 1; ; n++ {
		if holder, err := peekAt(tx, caller, kind, numbered(name, n)); err != nil || holder.ID == "" {
			return numbered(name, n), err
		}
	}
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s %d", name, n)
}

// label names an item in the audit log and in messages.
func (r record) label() string { return string(r.Kind) + " " + r.Path }
