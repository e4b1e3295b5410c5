package remote

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"slices"

	"headrace/server/internal/workspace"
)

// Sync brings a folder and what a workspace has deployed together.
type Sync struct {
	Client Client
	// Server names the server in the lock file.
	Server string
	Dir    string
	DryRun bool
	// Delete carries over deletions too, and Force overwrites the other side's newer work.
	Delete, Force bool
}

// Action is what a push or a pull does about one item.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	Remove Action = "delete"
	// Keep leaves an item that the sending side has deleted, since deleting was not asked for.
	Keep Action = "keep"
	// Skip leaves an item that only the receiving side has changed.
	Skip Action = "skip"
	// Omit leaves an item that is not synced, for the reason in the step's note.
	Omit Action = "omit"
	// Conflict is an item that both sides have changed. It stops everything.
	Conflict Action = "conflict"
)

// Step is an item that differs between the two sides.
type Step struct {
	itemKey
	Action Action `json:"action"`
	Note   string `json:"note,omitempty"`
	// Problems are the errors with which a push deployed it.
	Problems []string `json:"problems,omitempty"`
}

// Sends reports whether the step changes the receiving side.
func (s Step) Sends() bool { return s.Action == Add || s.Action == Update || s.Action == Remove }

// ErrConflict comes with the steps, of which none was taken.
var ErrConflict = errors.New("nothing was changed, because some items have changed on both sides")

// sides is the folder and the server as they were found.
type sides struct {
	folder   folder
	local    map[itemKey]localItem
	deployed map[itemKey]workspace.Release
	lock     lock
	agreed   map[string]agreed
}

// Push deploys what has changed in the folder, all of it or none.
func (s Sync) Push(ctx context.Context, options workspace.DeployOptions) ([]Step, error) {
	return s.run(ctx, pushing, func(found *sides, steps []Step) error {
		options.DryRun = s.DryRun
		request := workspace.PutRequest{DeployOptions: options}
		var sent []*Step
		for i, step := range steps {
			if step.Sends() {
				sent, request.Items = append(sent, &steps[i]), append(request.Items, workspace.Placement{
					Kind: step.Kind, Path: step.Path, Files: found.local[step.itemKey].files, Delete: step.Action == Remove,
					Expect: new(workspace.Digest(found.deployed[step.itemKey].Files)),
				})
			}
		}
		if sent == nil {
			return nil
		}
		var answer struct{ Items []workspace.Release }
		if err := s.Client.Call(ctx, http.MethodPost, "/api/deployed", request, &answer); err != nil {
			return err
		}
		for i, release := range answer.Items[:min(len(answer.Items), len(sent))] {
			sent[i].Problems, found.deployed[sent[i].itemKey] = release.Problems, release
			found.agree(sent[i].itemKey)
		}
		return nil
	})
}

// Pull writes what has changed on the server into the folder.
func (s Sync) Pull(ctx context.Context) ([]Step, error) {
	return s.run(ctx, pulling, func(found *sides, steps []Step) (err error) {
		if err := found.checkRoom(steps); err != nil || s.DryRun {
			return err
		}
		steps = slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return !step.Sends() })
		// Deletions go first, since a name that differs only in letter case may be the same file.
		for _, deleting := range []bool{true, false} {
			for _, step := range steps {
				if err == nil && deleting == (step.Action == Remove) {
					err = found.folder.replace(step.itemKey, found.local[step.itemKey], found.deployed[step.itemKey].Files)
				}
			}
		}
		if err == nil {
			found.local, err = found.folder.readItems()
		}
		for _, step := range steps {
			found.agree(step.itemKey)
		}
		return err
	})
}

// checkRoom refuses a pull that would write over a file of something else.
func (found *sides) checkRoom(steps []Step) error {
	staying := maps.Clone(found.local)
	var added []itemKey
	for _, step := range steps {
		switch step.Action {
		case Remove:
			delete(staying, step.itemKey)
		case Add:
			added = append(added, step.itemKey)
		}
	}
	err := checkDistinct(slices.AppendSeq(slices.Collect(maps.Keys(staying)), maps.Keys(found.deployed)))
	if err != nil || found.folder.Root == nil {
		return err
	}
	return found.folder.checkSpared(added, found.local)
}

type direction bool

const pushing, pulling direction = true, false

func (s Sync) run(ctx context.Context, way direction, take func(*sides, []Step) error) ([]Step, error) {
	found := &sides{lock: lock{}}
	var session struct{ Workspace string }
	var foreign []Step
	err := s.Client.Call(ctx, http.MethodGet, "/api/session", nil, &session)
	if err == nil {
		found.deployed, err = s.deployed(ctx)
	}
	if err == nil && way == pulling && !s.DryRun {
		err = os.MkdirAll(s.Dir, 0o777)
	}
	if err != nil {
		return nil, err
	}
	if found.folder.Root, err = os.OpenRoot(s.Dir); err == nil {
		defer found.folder.Close()
		foreign, err = found.readFolder(way)
	} else if way == pulling && errors.Is(err, os.ErrNotExist) { // a dry run, which makes no folder
		err = nil
	}
	if err != nil {
		return nil, err
	}
	target := s.Server + " " + session.Workspace
	if found.agreed = found.lock[target]; found.agreed == nil {
		found.agreed = map[string]agreed{}
	}

	omitted := append(found.narrow(way), foreign...)
	slices.SortFunc(omitted, func(a, b Step) int { return byPath(a.itemKey, b.itemKey) })
	steps := append(s.plan(found, way), omitted...)
	if slices.ContainsFunc(steps, func(step Step) bool { return step.Action == Conflict }) {
		return steps, ErrConflict
	}
	if err := take(found, steps); err != nil {
		return nil, err
	} else if s.DryRun {
		return steps, nil
	}
	found.lock[target] = found.agreed
	return steps, found.folder.writeLock(found.lock)
}

// readFolder returns a step for each item in it that a push could not send, whatever it held.
func (found *sides) readFolder(way direction) (foreign []Step, err error) {
	var failures [3]error
	found.lock, failures[0] = found.folder.readLock()
	found.folder.config, failures[1] = found.folder.readConfig()
	found.local, failures[2] = found.folder.readItems()
	if err := cmp.Or(failures[:]...); err != nil || way == pulling {
		return nil, err
	}
	return found.folder.foreign()
}

func byPath(a, b itemKey) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
}

func (s Sync) deployed(ctx context.Context) (map[itemKey]workspace.Release, error) {
	all := map[itemKey]workspace.Release{}
	for cursor := ""; ; {
		var page workspace.Export
		if err := s.Client.Call(ctx, http.MethodGet, "/api/deployed?limit=1000&cursor="+cursor, nil, &page); err != nil {
			return nil, err
		}
		for _, release := range page.Items {
			all[itemKey{release.Kind, release.Path}] = release
		}
		if cursor = page.Next; cursor == "" {
			return all, nil
		}
	}
}

func (found *sides) now(key itemKey) agreed {
	release := found.deployed[key]
	return agreed{Folder: workspace.Digest(found.local[key].files), Server: workspace.Digest(release.Files), Deployed: release.Deployed.UnixMilli()}
}

func (found *sides) agree(key itemKey) {
	if found.agreed[key.String()] = found.now(key); found.deployed[key].Files == nil {
		delete(found.agreed, key.String())
	}
}

// plan returns a step for each item that differs, and records those that do not as agreed.
func (s Sync) plan(found *sides, way direction) []Step {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(found.local)), maps.Keys(found.deployed))
	slices.SortFunc(keys, byPath)
	steps, before := []Step{}, maps.Clone(found.agreed)
	clear(found.agreed) // of what has gone from both sides
	for _, key := range slices.Compact(keys) {
		now := found.now(key)
		last, known := before[key.String()]
		if now.Folder == now.Server || now.Folder == workspace.Digest(complete(key.Kind, found.deployed[key].Files)) {
			found.agree(key)
			continue
		} else if known {
			found.agreed[key.String()] = last
		}
		// A server that was restored from a backup has not moved on: it has lost what the folder still has.
		wentBack := now.Server != "" && now.Server != last.Server && now.Deployed < last.Deployed
		from, to := side{now.Folder, now.Folder != last.Folder || wentBack}, side{now.Server, now.Server != last.Server}
		if way == pulling {
			from, to = to, from
		}
		// If neither has changed, the server has only added to what was pushed, which a pull brings.
		if from.changed || to.changed || way == pulling {
			steps = append(steps, Step{itemKey: key, Action: s.decide(from, to)})
			if way == pushing {
				steps[len(steps)-1].Note = found.local[key].note
			}
		}
	}
	return steps
}

// side is an item on one side, and whether it has changed there since the two agreed.
type side struct {
	digest  string
	changed bool
}

func (s Sync) decide(from, to side) Action {
	switch {
	case to.changed && !from.changed && (!s.Force || from.digest == "" && !s.Delete):
		return Skip
	case from.digest == "" && !s.Delete:
		return Keep
	case to.changed && !s.Force:
		return Conflict
	case from.digest == "":
		return Remove
	case to.digest == "":
		return Add
	}
	return Update
}
