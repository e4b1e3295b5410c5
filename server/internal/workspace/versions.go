package workspace

import (
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// versionsPerPage bounds a listing, each entry of which takes a diff.
const versionsPerPage = 50

// VersionSummary is one saved version of an item.
type VersionSummary struct {
	Version int64     `json:"version"`
	Author  string    `json:"author"`
	Origin  Origin    `json:"origin" enum:"editor,typing,copilot,undo,redo,merge,discard,deploy"`
	Saved   time.Time `json:"saved"`
	Summary string    `json:"summary" doc:"What differs from the version before."`
}

// Version is a saved version with its contents.
type Version struct {
	VersionSummary
	Files    change.Files      `json:"files"`
	Previous change.Files      `json:"previous,omitempty" doc:"The files of the version before, if there is one."`
	Diff     []change.FileDiff `json:"diff" doc:"From that version to this one."`
}

// History is a page of an item's versions, the latest first.
type History struct {
	Versions []VersionSummary `json:"versions"`
	More     bool             `json:"more" doc:"Whether there are earlier ones."`
}

// Versions lists the caller's own versions of an item and the deployed ones: those before a number, or with 0 the latest.
func (s *Service) Versions(caller Caller, id string, before int64) (History, error) {
	saved, rules, err := s.versionsBefore(caller, id, before, versionsPerPage+1)
	history := History{Versions: []VersionSummary{}, More: len(saved) > versionsPerPage}
	for _, version := range summarise(rules, saved, versionsPerPage) {
		history.Versions = append(history.Versions, version.VersionSummary)
	}
	return history, err
}

// Version returns one version of an item.
func (s *Service) Version(caller Caller, id string, number int64) (Version, error) {
	saved, rules, err := s.versionsBefore(caller, id, number+1, 2)
	if err != nil {
		return Version{}, err
	}
	if len(saved) == 0 || saved[0].Version != number {
		return Version{}, Refuse(NotFound, "The item has no version %d.", number)
	}
	found := summarise(rules, saved, 1)[0]
	found.Diff = rules.diff(found.Previous, found.Files)
	return found, nil
}

// versionsBefore returns up to limit versions, the latest first. Typing and other users leave gaps in their numbers.
func (s *Service) versionsBefore(caller Caller, id string, before int64, limit int) (list []Version, rules KindRules, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		v, err := see(tx, caller, id)
		if err != nil {
			return err
		}
		rules = s.kinds[v.Kind]
		if before <= 0 || before > v.LastVersion {
			before = v.LastVersion + 1
		}
		for number := before - 1; number > 0 && len(list) < limit; number-- {
			saved, err := versionAt(tx, caller, id, number)
			if err != nil {
				return err
			}
			if saved.Files != nil {
				about := VersionSummary{Version: number, Author: saved.Author, Origin: saved.Origin, Saved: saved.Saved}
				list = append(list, Version{VersionSummary: about, Files: saved.Files})
			}
		}
		return nil
	})
	return list, rules, err
}

// summarise compares each of the first limit versions with the one that follows it in the list.
func summarise(rules KindRules, list []Version, limit int) []Version {
	shown := list[:min(limit, len(list))]
	for i := range shown {
		if i+1 < len(list) {
			shown[i].Previous = list[i+1].Files
		}
		shown[i].Summary = rules.describe(shown[i].Previous, shown[i].Files)
	}
	return shown
}
