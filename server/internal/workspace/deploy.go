package workspace

import (
	"cmp"
	"context"
	"maps"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Source is where changes that wait to be deployed come from.
type Source string

// The sources.
const (
	// FromDrafts deploys the caller's drafts in their workspace.
	FromDrafts Source = "drafts"
	// FromFork deploys in a fork's parent what is deployed in the fork.
	FromFork Source = "fork"
)

// Choice is an item to deploy.
type Choice struct {
	ID      string `json:"id"`
	Version int64  `json:"version,omitempty" doc:"The version that was reviewed. If the item has changed since, nothing is deployed."`
}

// DeployRequest picks what to deploy.
type DeployRequest struct {
	Source Source   `json:"source,omitempty" enum:"drafts,fork" doc:"By default the caller's drafts."`
	Items  []Choice `json:"items" minItems:"1" maxItems:"20000"`
	DeployOptions
}

// pending is a change that waits to be deployed, between the three versions that a merge takes.
type pending struct {
	// source is the item in the caller's workspace, and target where it goes.
	source, target view
	version        int64
	// codeVersion, of a draft, is the last version that did more than move steps on the canvas.
	codeVersion int64
	path        string
	// Files is nil for a deletion, live if nothing is deployed, and base if the change began from nothing.
	base, live, files change.Files
	// delivering means that the target is about to take the change, and not only the other way round.
	delivering bool
}

func (s Source) target(caller Caller) Caller {
	if s == FromFork {
		return caller.Parent()
	}
	return caller
}

func (s Source) pending(tx *store.Tx, caller Caller, id string) (pending, error) {
	if s == FromFork {
		return pendingInFork(tx, caller, id)
	}
	v, err := see(tx, caller, id)
	if err != nil {
		return pending{}, err
	}
	p := pending{source: v, target: v, version: v.summary().Version, codeVersion: v.summary().CodeVersion, path: v.Path}
	if p.files, err = filesAt(tx, caller, id, p.version); err != nil {
		return p, err
	}
	if p.live, err = filesAt(tx, caller, id, v.Live.Version); err != nil || !v.stale() {
		p.base = p.live
		return p, err
	}
	if v.draft.Base > 0 {
		base, err := releaseOf(tx, caller, v.record, v.draft.Base)
		if p.base = base.Files; !isRefusal(err, NotFound) {
			return p, err
		}
	}
	return p, nil
}

// changedSince reports whether a review of a version, if one is named, is out of date. The canvas may
// place newly typed steps while the review is open, which does not count.
func (p pending) changedSince(reviewed int64) bool {
	return reviewed != 0 && (reviewed < cmp.Or(p.codeVersion, p.version) || reviewed > p.version)
}

// outcome returns what would be deployed: the change, with all that was deployed since it began.
func (p pending) outcome(rules KindRules) (change.Files, []change.Conflict) {
	switch {
	case maps.Equal(p.base, p.live), maps.Equal(p.files, p.live):
		return p.files, nil
	case p.files == nil:
		return nil, []change.Conflict{{Message: "one side deleted it, and the other changed it"}}
	case p.live == nil:
		return nil, []change.Conflict{{Message: "one side changed it, and the other deleted it"}}
	}
	return rules.merge(p.base, p.live, p.files)
}

// Deploy makes a release of each chosen item, or of none. A change that began before the latest
// release is merged with it first.
func (s *Service) Deploy(ctx context.Context, caller Caller, request DeployRequest) ([]Release, error) {
	from := Deployment{Caller: request.Source.target(caller)}
	if request.Source == FromFork {
		from.Fork = caller.Workspace
	}
	if len(request.Items) == 1 {
		defer s.queueToDeploy(ctx, from.Caller.Key(request.Items[0].ID))()
	}
	return s.ship(ctx, from, request.DeployOptions, func(tx *store.Tx) ([]shipment, error) {
		shipments := make([]shipment, len(request.Items))
		for i, choice := range request.Items {
			p, err := request.Source.pending(tx, caller, choice.ID)
			if err == nil {
				err = cmp.Or(caller.NeedWrite(p.path), caller.NeedWrite(cmp.Or(p.target.Path, p.path)))
			}
			if err != nil {
				return nil, err
			}
			if p.changedSince(choice.Version) {
				return nil, Refuse(Conflict, "Nothing was deployed, because %q has changed since you looked at it.", p.path)
			}
			files, conflicts := p.outcome(s.kinds[p.source.Kind])
			if conflicts != nil {
				return nil, conflicting(conflicts, "Another version of %q was deployed in the meantime", p.path)
			}
			p.delivering = true
			shipments[i] = shipment{target: p.target, kind: p.source.Kind, path: p.path, live: p.live, files: files}
			shipments[i].settle = func(tx *store.Tx, files change.Files) error {
				return s.settle(tx, caller, request.Source, p, files, files)
			}
		}
		return shipments, nil
	})
}

// queueToDeploy waits for the item's earlier deployments, each of which would make this one start over.
func (s *Service) queueToDeploy(ctx context.Context, item store.Key) (leave func()) {
	ended := make(chan struct{})
	last, _ := s.deploying.Swap(item, ended)
	if earlier, waits := last.(chan struct{}); waits {
		select {
		case <-earlier:
		case <-ctx.Done():
		}
	}
	return func() {
		s.deploying.CompareAndDelete(item, ended)
		close(ended)
	}
}

// settle makes files the source's side of a change, and records that it has taken in base from the target.
func (s *Service) settle(tx *store.Tx, caller Caller, source Source, p pending, base, files change.Files) error {
	v, err := peek(tx, caller, p.source.ID)
	switch {
	case err != nil:
		return err
	case v.ID == "":
		return errOvertaken
	case source == FromFork:
		return s.settleFork(tx, caller, v, p, base, files)
	case v.summary().Version != p.version:
		return errOvertaken
	case v.stale() || !maps.Equal(files, p.files):
		return s.rebase(tx, caller, v, files)
	}
	return nil
}
