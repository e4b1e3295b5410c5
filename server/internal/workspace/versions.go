package workspace

import (
	"maps"
	"slices"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
)

// versionsPerPage bounds a listing, each entry of which takes a diff.
const versionsPerPage = 50

// VersionSummary is one saved version of an item.
type VersionSummary struct {
	Version int64     `json:"version"`
	Author  string    `json:"author"`
	Origin  Origin    `json:"origin" enum:"editor,typing,copilot,undo,redo"`
	Saved   time.Time `json:"saved"`
	Summary string    `json:"summary" doc:"What differs from the version before."`
}

// Version is a saved version with its contents.
type Version struct {
	VersionSummary
	Files    change.Files `json:"files"`
	Previous change.Files `json:"previous,omitempty" doc:"The files of the version before, if there is one."`
}

// History is a page of an item's versions, the latest first.
type History struct {
	Versions []VersionSummary `json:"versions"`
	More     bool             `json:"more" doc:"Whether there are earlier ones."`
}

// Versions lists an item's versions: those before a number, or with 0 the latest.
func (s *Service) Versions(caller Caller, id string, before int64) (History, error) {
	saved, err := s.versionsBefore(caller, id, before, versionsPerPage+1)
	history := History{Versions: []VersionSummary{}, More: len(saved) > versionsPerPage}
	for _, version := range summarise(saved, versionsPerPage) {
		history.Versions = append(history.Versions, version.VersionSummary)
	}
	return history, err
}

// Version returns one version of an item.
func (s *Service) Version(caller Caller, id string, number int64) (Version, error) {
	saved, err := s.versionsBefore(caller, id, number+1, 2)
	if err != nil {
		return Version{}, err
	}
	if len(saved) == 0 || saved[0].Version != number {
		return Version{}, Refuse(NotFound, "The pipeline has no version %d.", number)
	}
	return summarise(saved, 1)[0], nil
}

// versionsBefore returns up to limit versions, the latest first. Typing leaves gaps in their numbers.
func (s *Service) versionsBefore(caller Caller, id string, before int64, limit int) (list []Version, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		summary, err := find(tx, caller, id)
		if err != nil {
			return err
		}
		if before <= 0 || before > summary.Version {
			before = summary.Version + 1
		}
		for number := before - 1; number > 0 && len(list) < limit; number-- {
			saved, found, err := versions.Get(tx, versionKey(caller, id, number))
			if err != nil {
				return err
			}
			if found {
				about := VersionSummary{Version: number, Author: saved.Author, Origin: saved.Origin, Saved: saved.Saved}
				list = append(list, Version{VersionSummary: about, Files: saved.Files})
			}
		}
		return nil
	})
	return list, err
}

// summarise compares each of the first limit versions with the one that follows it in the list.
func summarise(list []Version, limit int) []Version {
	var older *change.Pipeline
	for i, version := range slices.Backward(list) {
		newer := change.Open(version.Files, check.Options{})
		switch {
		case older == nil:
			list[i].Summary = "created"
		case older.Text == newer.Text && list[i+1].Files[change.ChartsFile] != version.Files[change.ChartsFile]:
			list[i].Summary, list[i].Previous = "edits the charts", list[i+1].Files
		case older.Text == newer.Text && !maps.Equal(list[i+1].Files, version.Files):
			list[i].Summary, list[i].Previous = "rearranges the canvas", list[i+1].Files
		default:
			list[i].Summary, list[i].Previous = change.Compare(older, newer).Summary, list[i+1].Files
		}
		older = newer
	}
	return list[:min(limit, len(list))]
}
