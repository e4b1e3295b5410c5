package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// DeployOptions qualify a deployment.
type DeployOptions struct {
	Message       string `json:"message,omitempty" maxLength:"500"`
	AllowProblems bool   `json:"allow_problems,omitempty" doc:"Deploys items that have errors too. Their releases list them."`
	DryRun        bool   `json:"dry_run,omitempty" doc:"Does everything but keep the result."`
	// Also writes other records in the deployment's transaction. Its error cancels the deployment.
	Also func(*store.Tx, []Release) error `json:"-"`
}

// shipment is one item's part in a deployment, whether it comes from a draft, a fork or a file.
type shipment struct {
	// target is the item as it was found. Its id is empty if it is to be made.
	target view
	kind   Kind
	path   string
	// live is what is deployed now, and files what is to be; nil sends the item to the trash.
	live, files change.Files
	about       ReleaseSummary
	// settle, if set, updates where the files came from. It returns errOvertaken if that has moved on.
	settle func(tx *store.Tx, files change.Files) error
}

var errDryRun = errors.New("a dry run keeps nothing")

// ship deploys all that plan returns, or nothing. From says where to, and from which fork if any.
func (s *Service) ship(ctx context.Context, from Deployment, options DeployOptions, plan func(*store.Tx) ([]shipment, error)) ([]Release, error) {
	// Preparing may take long, so it is done outside the transaction, and again if an item moves on.
	for ctx.Err() == nil {
		shipments, err := reading(s, plan)
		if err == nil {
			err = s.prepareAll(ctx, from.Caller, shipments, options)
		}
		if err != nil {
			return nil, err
		}
		var shipped []Release
		err = s.db.Update(func(tx *store.Tx) (err error) {
			if shipped, err = s.deliverAll(tx, from, shipments); err == nil && options.Also != nil {
				err = options.Also(tx, shipped)
			}
			if err == nil && options.DryRun {
				return errDryRun
			}
			return err
		})
		if err == nil || errors.Is(err, errDryRun) {
			return shipped, nil
		} else if !errors.Is(err, errOvertaken) {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func (s *Service) prepareAll(ctx context.Context, caller Caller, shipments []shipment, options DeployOptions) error {
	coming := map[store.Key]change.Files{}
	for _, part := range shipments {
		key := store.KeyOf(string(part.kind), part.path)
		if coming[key] != nil && part.files != nil {
			return Refuse(Invalid, "The deployment names the %s %q twice.", part.kind, part.path)
		} else if coming[key] == nil {
			coming[key] = part.files
		}
		if left := store.KeyOf(string(part.kind), part.target.Path); part.moves() && coming[left] == nil {
			coming[left] = nil
		}
	}
	peer := func(kind Kind, path string) (change.Files, bool) {
		if files, included := coming[store.KeyOf(string(kind), path)]; included {
			return files, files != nil
		}
		release, err := s.Released(caller, kind, path, 0)
		return release.Files, err == nil
	}
	var problems []string
	for i := range shipments {
		part, rules := &shipments[i], s.kinds[shipments[i].kind]
		if part.files == nil {
			continue
		}
		part.about = ReleaseSummary{DeployedBy: caller.User, Message: options.Message}
		if rules.Prepare != nil && !maps.Equal(part.files, part.live) {
			prepared, err := rules.Prepare(ctx, Candidate{Caller: caller, Path: part.path, Files: part.files, Peer: peer})
			if refusal, refused := errors.AsType[*Error](err); refused {
				return Refuse(refusal.Reason, "The %s %q cannot be deployed. %s", part.kind, part.path, refusal.Message)
			} else if err != nil {
				return fmt.Errorf("preparing the %s %q: %w", part.kind, part.path, err)
			}
			if part.about.Problems = prepared.Problems[:min(len(prepared.Problems), maxProblems)]; prepared.Files != nil {
				part.files = prepared.Files
			}
		}
		part.about.Changes = rules.describe(part.live, part.files)
		for _, problem := range part.about.Problems {
			problems = append(problems, fmt.Sprintf("%s: %s", part.path, problem))
		}
	}
	if len(problems) > 0 && !options.AllowProblems {
		return Refuse(HasProblems, "Nothing was deployed, because of these errors:\n%s", listOf(problems))
	}
	return nil
}

const maxProblems = 10

// listOf puts the first few lines one below the other.
func listOf(lines []string) string {
	if more := len(lines) - maxProblems; more > 0 {
		lines = append(slices.Clone(lines[:maxProblems]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// deliverAll returns a release for each shipment. That of a deleted item has no files.
func (s *Service) deliverAll(tx *store.Tx, from Deployment, shipments []shipment) ([]Release, error) {
	for _, part := range shipments {
		now, err := peekAt(tx, from.Caller, part.kind, part.path)
		if part.target.ID != "" {
			now, err = peek(tx, from.Caller, part.target.ID)
		}
		if err != nil {
			return nil, err
		}
		if was := part.target; now.ID != "" && (now.Live.Number != was.Live.Number || now.Path != was.Path || (now.Trashed == nil) != (was.Trashed == nil)) {
			return nil, errOvertaken
		}
	}
	shipped := make([]Release, len(shipments))
	// Deletions go first, and then moves, since each may free a path for what follows.
	for _, round := range []func(shipment) bool{shipment.deletes, shipment.moves, shipment.stays} {
		for i, part := range shipments {
			if !round(part) {
				continue
			}
			var err error
			if shipped[i], err = s.deliver(tx, from, part); err != nil {
				return nil, err
			}
		}
	}
	return shipped, nil
}

func (p shipment) deletes() bool { return p.files == nil }
func (p shipment) moves() bool   { return !p.deletes() && p.live != nil && p.path != p.target.Path }
func (p shipment) stays() bool   { return !p.deletes() && !p.moves() }

func (s *Service) deliver(tx *store.Tx, from Deployment, part shipment) (Release, error) {
	caller := from.Caller
	if part.settle != nil {
		if err := part.settle(tx, part.files); err != nil {
			return Release{}, err
		}
	}
	v, err := peek(tx, caller, part.target.ID)
	switch {
	case err != nil:
	case part.deletes() && (v.ID == "" || v.Trashed != nil):
	case part.deletes():
		err = s.trash(tx, caller, v)
	case v.ID == "":
		v.record = record{ID: part.target.ID, Kind: part.kind, Path: part.path}
		if err = checkFree(tx, caller, v.record); err == nil && v.ID == "" {
			v.ID, err = tx.NewID()
		}
	case v.Trashed != nil:
		err = s.untrash(tx, caller, &v, part.path)
	default:
		err = s.move(tx, caller, &v, part.path)
	}
	if err != nil || part.deletes() {
		return Release{ID: v.ID, Kind: part.kind, Path: part.path}, err
	}
	if v, err = refreshed(tx, caller, v); err != nil {
		return Release{}, err
	}
	if current, err := releaseOf(tx, caller, v.record, 0); err == nil && maps.Equal(current.Files, part.files) {
		return current, nil
	}
	return s.release(tx, from, &v, part.files, part.about)
}

// refreshed reads an item again, unless it is still to be saved, since following a move may have deployed it.
func refreshed(tx *store.Tx, caller Caller, v view) (view, error) {
	if now, err := peek(tx, caller, v.ID); err != nil || now.ID != "" {
		return now, err
	}
	return v, nil
}
