package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Placement says what is to be deployed at a path.
type Placement struct {
	Kind   Kind         `json:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable"`
	Path   string       `json:"path"`
	Files  change.Files `json:"files,omitempty"`
	Delete bool         `json:"delete,omitempty" doc:"Sends the item to the trash instead."`
	Expect *string      `json:"expect,omitempty" doc:"The digest of what must be deployed there now, or empty for nothing."`
}

// PutRequest deploys files with no draft in between.
type PutRequest struct {
	Items []Placement `json:"items" maxItems:"20000"`
	DeployOptions
}

// Digest stands for the contents of an item. It is empty for none.
func Digest(files change.Files) string {
	if len(files) == 0 {
		return ""
	}
	canonical, _ := json.Marshal(files) // sorts the names, and cannot fail on strings
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:16])
}

// Put makes files what is deployed at a path, whether or not an item is there. Drafts of it become stale.
func (s *Service) Put(ctx context.Context, caller Caller, kind Kind, path string, files change.Files) (Release, error) {
	shipped, err := s.PutAll(ctx, caller, PutRequest{Items: []Placement{{Kind: kind, Path: path, Files: files}}})
	if err != nil {
		return Release{}, err
	}
	return shipped[0], nil
}

// PutAll is Put for several items, all or none. Files that are already deployed make no new release.
func (s *Service) PutAll(ctx context.Context, caller Caller, request PutRequest) ([]Release, error) {
	return s.ship(ctx, Deployment{Caller: caller}, request.DeployOptions, func(tx *store.Tx) ([]shipment, error) {
		shipments := make([]shipment, len(request.Items))
		var overtaken []string
		for i, item := range request.Items {
			var err error
			if shipments[i], err = s.planPlacement(tx, caller, item); err != nil {
				return nil, err
			}
			if item.Expect != nil && *item.Expect != Digest(shipments[i].live) {
				overtaken = append(overtaken, fmt.Sprintf("%s %s", item.Kind, item.Path))
			}
		}
		if overtaken != nil {
			return nil, Refuse(Conflict, "Nothing was deployed, because these have changed in the meantime:\n%s", listOf(overtaken))
		}
		return shipments, nil
	})
}

func (s *Service) planPlacement(tx *store.Tx, caller Caller, item Placement) (part shipment, err error) {
	rules, err := s.rulesOf(item.Kind)
	if err == nil {
		err = CheckPath(caller, item.Kind, item.Path)
	}
	if err != nil {
		return part, err
	}
	part = shipment{kind: item.Kind, path: item.Path}
	if part.target, err = peekAt(tx, caller, item.Kind, item.Path); err != nil {
		return part, err
	}
	if part.live, err = filesAt(tx, caller, part.target.ID, part.target.Live.Version); err != nil {
		return part, err
	}
	if item.Delete {
		if part.live == nil {
			return part, Refuse(NotFound, "There is no deployed %s %q to delete.", item.Kind, item.Path)
		}
		return part, nil
	}
	if err := rules.admit(caller, item.Files); err != nil {
		return part, Refuse(Invalid, "The %s %q cannot be deployed. %s", item.Kind, item.Path, err)
	}
	part.files = rules.complete(part.live, item.Files)
	return part, nil
}

// Export is a page of what is deployed, with its contents.
type Export struct {
	Items []Release `json:"items"`
	Next  string    `json:"next,omitempty"`
}

// Export returns the latest release of each item that the caller may read, in order of path.
func (s *Service) Export(caller Caller, paging store.Paging) (Export, error) {
	const pageBytes = 16 << 20
	return reading(s, func(tx *store.Tx) (Export, error) {
		hits, next, err := search(tx, caller, Query{Paging: paging, Deployed: true})
		export, size := Export{Items: []Release{}, Next: next}, 0
		for i := 0; i < len(hits) && err == nil; i++ {
			if size > pageBytes {
				export.Next = store.CursorAt("", hits[i-1].place)
				break
			}
			var release Release
			release, err = releaseOf(tx, caller, hits[i].record, 0)
			export.Items = append(export.Items, release)
			for _, text := range release.Files {
				size += len(text)
			}
		}
		return export, err
	})
}
