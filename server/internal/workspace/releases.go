package workspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// ReleaseSummary is a deployed version of an item, without its contents. It never changes.
type ReleaseSummary struct {
	Number     int64     `json:"number" doc:"Counts the item's deployments from 1."`
	Version    int64     `json:"version"`
	DeployedBy string    `json:"deployed_by"`
	Deployed   time.Time `json:"deployed"`
	Message    string    `json:"message,omitempty"`
	Changes    string    `json:"changes,omitempty" doc:"What differs from the release before."`
	Problems   []string  `json:"problems,omitempty" doc:"What was wrong with it when it was deployed all the same."`
}

// Release is a deployed version with its contents.
type Release struct {
	ID   string `json:"id" doc:"The item's."`
	Kind Kind   `json:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
	Path string `json:"path"`
	ReleaseSummary
	Files change.Files `json:"files"`
}

// ReleaseList is a page of an item's releases, the latest first.
type ReleaseList struct {
	Releases []ReleaseSummary `json:"releases"`
	Next     string           `json:"next,omitempty"`
}

// ReleaseDiff is a release with what it changed.
type ReleaseDiff struct {
	Release
	Previous change.Files      `json:"previous,omitempty" doc:"The files of the release before, if there is one."`
	Diff     []change.FileDiff `json:"diff"`
}

var releases = store.Bucket[ReleaseSummary]("releases") // by workspace, id and number

// Released returns a deployed version of the item at a path; with the number 0, the latest.
func (s *Service) Released(caller Caller, kind Kind, path string, number int64) (Release, error) {
	return reading(s, func(tx *store.Tx) (Release, error) {
		v, err := seeAt(tx, caller, kind, path)
		if err != nil {
			return Release{}, err
		}
		return releaseOf(tx, caller, v.record, number)
	})
}

// Release is Released by an item's id.
func (s *Service) Release(caller Caller, id string, number int64) (Release, error) {
	return reading(s, func(tx *store.Tx) (Release, error) {
		v, err := see(tx, caller, id)
		if err != nil {
			return Release{}, err
		}
		return releaseOf(tx, caller, v.record, number)
	})
}

// ReleaseDiff compares a release with the one before it.
func (s *Service) ReleaseDiff(caller Caller, id string, number int64) (ReleaseDiff, error) {
	release, err := s.Release(caller, id, number)
	var before Release
	if err == nil && release.Number > 1 {
		if before, err = s.Release(caller, id, release.Number-1); isRefusal(err, NotFound) {
			err = nil
		}
	}
	return ReleaseDiff{release, before.Files, s.kinds[release.Kind].diff(before.Files, release.Files)}, err
}

// diff leaves out cosmetic files, unless nothing else differs.
func (r KindRules) diff(before, after change.Files) []change.FileDiff {
	if diff := change.CompareFiles(r.essential(before), r.essential(after)); len(diff) > 0 {
		return diff
	}
	return change.CompareFiles(before, after)
}

func isRefusal(err error, reason Reason) bool {
	refusal, refused := errors.AsType[*Error](err)
	return refused && refusal.Reason == reason
}

// Releases lists an item's deployed versions.
func (s *Service) Releases(caller Caller, id string, paging store.Paging) (ReleaseList, error) {
	return reading(s, func(tx *store.Tx) (list ReleaseList, err error) {
		v, err := see(tx, caller, id)
		if err != nil {
			return list, err
		}
		list.Releases, list.Next, err = releases.Page(tx, caller.Key(id), store.Backward, paging, nil)
		if err != nil || list.Next != "" || !caller.InFork() {
			return list, err
		}
		// A fork's history goes on in its parent's, whose keys end alike.
		parent := caller.Parent().Key(id)
		if own := len(list.Releases); own > 0 {
			paging.Cursor = store.CursorAt(parent, store.KeyOf(string(parent), store.Ordinal(list.Releases[own-1].Number)))
			if paging.Limit = paging.Size() - own; paging.Limit == 0 {
				list.Next = paging.Cursor
				return list, nil
			}
		}
		inherited, next, err := releases.Page(tx, parent, store.Backward, paging, func(r ReleaseSummary) bool { return r.Version <= v.Inherited })
		return ReleaseList{slices.Concat(list.Releases, inherited), next}, err
	})
}

func releaseKey(caller Caller, id string, number int64) store.Key {
	return caller.Key(id, store.Ordinal(number))
}

func releaseOf(tx *store.Tx, caller Caller, r record, number int64) (release Release, err error) {
	if r.Live.Number == 0 {
		return release, Refuse(NotFound, "The %s %q has not been deployed.", r.Kind, r.Path)
	}
	release = Release{ID: r.ID, Kind: r.Kind, Path: r.Path, ReleaseSummary: r.Live}
	if number != 0 && number != r.Live.Number {
		var own bool
		release.ReleaseSummary, own, err = releases.Get(tx, releaseKey(caller, r.ID, number))
		if err == nil && !own && caller.InFork() && number < r.Live.Number {
			if release.ReleaseSummary, _, err = releases.Get(tx, releaseKey(caller.Parent(), r.ID, number)); release.Version > r.Inherited {
				release.Version = 0 // the parent's own release of that number
			}
		}
	}
	if err == nil {
		release.Files, err = filesAt(tx, caller, r.ID, release.Version)
	}
	if err == nil && release.Files == nil {
		return Release{}, Refuse(NotFound, "The %s %q has no deployed version %d.", r.Kind, r.Path, number)
	}
	return release, err
}

// release makes files what is deployed of an item. About gives its deployer, message and problems.
func (s *Service) release(tx *store.Tx, from Deployment, v *view, files change.Files, about ReleaseSummary) (Release, error) {
	caller, rules := from.Caller, s.kinds[v.Kind]
	if err := s.adopt(tx, caller, v); err != nil {
		return Release{}, err
	}
	s.announce(tx, caller, v.record, nobody)
	v.LastVersion++
	about.Number, about.Version, about.Deployed = v.Live.Number+1, v.LastVersion, s.now()
	v.Live, v.Summary = about, rules.summary(files)
	err := errors.Join(
		versions.Put(tx, versionKey(caller, v.ID, about.Version), version{Files: files, Author: about.DeployedBy, Origin: deployed, Saved: about.Deployed}),
		releases.Put(tx, releaseKey(caller, v.ID, about.Number), about), settleDrafts(tx, caller, v.record, files),
		Audit(tx, caller, "deploy", fmt.Sprintf("%s (v%d)", v.label(), about.Number)))
	if err == nil && rules.MaxReleases > 0 {
		err = dropRelease(tx, caller, v.ID, about.Number-int64(rules.MaxReleases))
	}
	if err == nil {
		err = s.shelve(tx, caller, v.record)
	}
	if err == nil {
		err = s.notify(tx, v.record, from)
	}
	return Release{ID: v.ID, Kind: v.Kind, Path: v.Path, ReleaseSummary: about, Files: files}, err
}

// settleDrafts closes the drafts that are the same as what has just been deployed.
func settleDrafts(tx *store.Tx, caller Caller, r record, live change.Files) error {
	authors, list, err := draftsOf(tx, caller.Workspace, r.ID)
	for i, d := range list {
		if err != nil || !d.Differs {
			continue
		}
		var files change.Files
		if files, err = filesAt(tx, authors[i], r.ID, d.Version); err == nil && maps.Equal(files, live) {
			d.Differs, d.Base = false, r.Live.Number
			err = errors.Join(drafts.Put(tx, authors[i].ownKey(r.ID), d), index.Delete(tx, indexKey(caller.Workspace, d.User, r)), endBurst(tx, authors[i], r.ID))
		}
	}
	return err
}

// DropEarlierReleases leaves an item only the release that has just been made, for when the others hold what is now a secret.
func DropEarlierReleases(tx *store.Tx, caller Caller, latest Release) error {
	all, err := releases.List(tx, caller.Key(latest.ID))
	for _, release := range all {
		if release.Number < latest.Number {
			err = errors.Join(err, dropRelease(tx, caller, latest.ID, release.Number))
		}
	}
	return err
}

func dropRelease(tx *store.Tx, caller Caller, id string, number int64) error {
	old, found, err := releases.Get(tx, releaseKey(caller, id, number))
	if !found {
		return err
	}
	return errors.Join(releases.Delete(tx, releaseKey(caller, id, number)), versions.Delete(tx, versionKey(caller, id, old.Version)))
}

// notify tells an item's kind how it is now deployed.
func (s *Service) notify(tx *store.Tx, r record, deployment Deployment) error {
	tell := s.kinds[r.Kind].Deployed
	if tell == nil || r.Live.Number == 0 || deployment.Caller.InFork() {
		return nil
	}
	deployment.ID, deployment.Path = r.ID, r.Path
	if r.Trashed == nil {
		release, err := releaseOf(tx, deployment.Caller, r, 0)
		if err != nil {
			return err
		}
		deployment.Release = &release
	}
	return tell(tx, deployment)
}
