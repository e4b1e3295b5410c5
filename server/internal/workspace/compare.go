package workspace

import (
	"cmp"
	"errors"
	"maps"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Difference is an item whose draft, or whose version in a fork, is not what is deployed.
type Difference struct {
	ID      string      `json:"id"`
	Kind    Kind        `json:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
	Path    string      `json:"path"`
	OldPath string      `json:"old_path,omitempty" doc:"Where it is deployed now, if it is to move."`
	Change  change.Kind `json:"change" enum:"added,removed,changed,renamed,kept"`
	Version int64       `json:"version"`
	Release int64       `json:"release" doc:"The deployed version that it is compared with, or 0."`
	Stale   bool        `json:"stale,omitempty" doc:"Another version was deployed after this change began."`
}

// Comparison is a page of differences.
type Comparison struct {
	Items []Difference `json:"items"`
	Next  string       `json:"next,omitempty"`
}

// Review is what deploying one item would do.
type Review struct {
	Difference
	Summary  string            `json:"summary"`
	Diff     []change.FileDiff `json:"diff" doc:"From what is deployed to what would be; with conflicts, to the change as it is."`
	Deployed change.Files      `json:"deployed,omitempty"`
	Own      change.Files      `json:"own,omitempty" doc:"What would be deployed; with conflicts, the change as it is."`
	// The rest is there only if the change cannot be merged.
	Conflicts []change.Conflict `json:"conflicts,omitempty"`
	Marked    change.Files      `json:"marked,omitempty" doc:"Both, with git's markers around the conflicts; ours is what is deployed."`
}

func (p pending) difference() Difference {
	d := Difference{
		ID: p.source.ID, Kind: p.source.Kind, Path: p.path, Change: change.Changed,
		Version: p.version, Release: p.target.Live.Number, Stale: !maps.Equal(p.base, p.live),
	}
	if p.live != nil && p.target.Path != p.path {
		d.OldPath = p.target.Path
	}
	switch same := maps.Equal(p.files, p.live) || maps.Equal(p.files, p.base); {
	case same && d.OldPath != "" && p.files != nil:
		d.Change = change.Renamed
	case same:
		d.Change = change.Kept
	case p.files == nil:
		d.Change = change.Removed
	case p.live == nil:
		d.Change = change.Added
	}
	return d
}

// Compare lists what waits to be deployed from a source.
func (s *Service) Compare(caller Caller, source Source, paging store.Paging) (Comparison, error) {
	return reading(s, func(tx *store.Tx) (Comparison, error) {
		if source == FromFork {
			return compareFork(tx, caller, paging)
		}
		hits, next, err := search(tx, caller, Query{Paging: paging, Drafts: true})
		comparison := Comparison{Items: make([]Difference, len(hits)), Next: next}
		for i := 0; i < len(hits) && err == nil; i++ {
			var p pending
			p, err = source.pending(tx, caller, hits[i].ID)
			comparison.Items[i] = p.difference()
		}
		return comparison, err
	})
}

// Review shows what deploying one item would do.
func (s *Service) Review(caller Caller, source Source, id string) (Review, error) {
	p, err := reading(s, func(tx *store.Tx) (pending, error) { return source.pending(tx, caller, id) })
	if err != nil {
		return Review{}, err
	}
	rules, review := s.kinds[p.source.Kind], Review{Difference: p.difference()}
	files, conflicts := p.outcome(rules)
	if conflicts != nil {
		files, review.Conflicts = p.files, conflicts
		switch {
		case p.live == nil || p.files == nil:
		case rules.Kind == PipelineKind:
			review.Marked = change.MarkPipeline(p.base, p.live, p.files)
		default:
			review.Marked, _ = change.MergeFiles(p.base, p.live, p.files)
		}
	}
	review.Deployed, review.Own = p.live, files
	review.Summary, review.Diff = rules.describe(p.live, files), rules.diff(p.live, files)
	return review, nil
}

// Resolution brings a stale change up to date with what is deployed.
type Resolution struct {
	Source  Source       `json:"source,omitempty" enum:"drafts,fork" doc:"By default the caller's draft."`
	Keep    string       `json:"keep,omitempty" enum:"own,deployed" doc:"Takes one side whole."`
	Files   change.Files `json:"files,omitempty" doc:"The two sides merged by hand. With neither this nor keep they are merged by rule, which may conflict."`
	Release int64        `json:"release,omitempty" doc:"The deployed version that keep or files were decided against."`
	Version int64        `json:"version,omitempty" doc:"And the version of the change."`
}

// Resolve merges what was deployed into a draft, or into a fork. It deploys nothing in the target.
func (s *Service) Resolve(caller Caller, id string, how Resolution) error {
	p, err := reading(s, func(tx *store.Tx) (pending, error) { return how.Source.pending(tx, caller, id) })
	if err == nil {
		err = caller.NeedWrite(p.source.Path)
	}
	if err != nil {
		return err
	}
	files, err := s.resolved(caller, p, how)
	if err == nil {
		err = s.db.Update(func(tx *store.Tx) error {
			target, err := peek(tx, how.Source.target(caller), id)
			if err == nil && target.Live.Number != p.target.Live.Number {
				return errOvertaken
			}
			return cmp.Or(err, s.settle(tx, caller, how.Source, p, p.live, files))
		})
	}
	if errors.Is(err, errOvertaken) {
		return Refuse(Conflict, "%q has changed again since you looked at it.", p.path)
	}
	return err
}

func (s *Service) resolved(caller Caller, p pending, how Resolution) (change.Files, error) {
	rules := s.kinds[p.source.Kind]
	switch {
	case how.Keep == "" && how.Files == nil:
		files, conflicts := p.outcome(rules)
		if conflicts != nil {
			return nil, conflicting(conflicts, "Another version of %q was deployed in the meantime", p.path)
		}
		return files, nil
	case how.Release != p.target.Live.Number || p.changedSince(how.Version):
		return nil, errOvertaken
	case how.Keep == "own":
		return p.files, nil
	case how.Keep != "" && p.live == nil && how.Source != FromFork:
		return nil, Refuse(Conflict, "%q was never deployed.", p.path)
	case how.Keep != "":
		return p.live, nil
	}
	if err := rules.admit(caller, how.Files); err != nil {
		return nil, err
	}
	return rules.complete(p.files, how.Files), nil
}
