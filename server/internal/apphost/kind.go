package apphost

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"strings"

	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func (s *Service) rules() workspace.KindRules {
	return workspace.KindRules{
		Kind: workspace.AppKind, Blank: apps.Starter(), Cosmetic: []string{apps.ClientFile},
		Check: checkNames, Allows: s.allows, Merge: merge, Prepare: s.prepare, Deployed: deployed, Follow: follow,
		Summary: func(files change.Files) string { return apps.SettingsOf(files).Summary },
	}
}

// checkNames refuses files that no folder could hold together.
func checkNames(files change.Files) error {
	folded := map[string]string{}
	for name := range files {
		if other, taken := folded[strings.ToLower(name)]; taken {
			return workspace.Refuse(workspace.Invalid, "%s and %s differ only in letter case.", min(name, other), max(name, other))
		}
		folded[strings.ToLower(name)] = name
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := files[folder]; isFile {
				return workspace.Refuse(workspace.Invalid, "%s cannot be both a file and a folder.", folder)
			}
		}
	}
	return nil
}

// allows lets anyone build a page over what others have deployed, even where they may write no code for the server.
func (s *Service) allows(caller workspace.Caller, files change.Files) error {
	if refusal := s.Workspace.MayWriteCode(caller); refusal != nil {
		for _, runnable := range apps.BackendOf(files) {
			if runnable.CodeFile != "" {
				return refusal
			}
		}
	}
	return nil
}

// merge keeps our client as it is, since the next deploy writes it anew.
func merge(base, ours, theirs change.Files) (change.Files, []change.Conflict) {
	without := func(files change.Files) change.Files {
		files = maps.Clone(files)
		delete(files, apps.ClientFile)
		return files
	}
	return change.MergeFiles(without(base), ours, without(theirs))
}

func (s *Service) prepare(ctx context.Context, candidate workspace.Candidate) (prepared workspace.Prepared, err error) {
	caller, files := candidate.Caller, maps.Clone(candidate.Files)
	if err := s.allows(caller, files); err != nil {
		return prepared, err
	}
	if apps.SettingsOf(files).Public && !caller.InFork() && caller.Need(workspace.Administer) != nil {
		return prepared, workspace.Refuse(workspace.Forbidden, "It is open to anyone, so only an admin can deploy it; or take `public` out of %s.", apps.SettingsFile)
	}
	live, _ := s.Workspace.Released(caller, workspace.AppKind, candidate.Path, 0) // a new app has none
	if files[apps.LockFile] == "" {
		files[apps.LockFile] = live.Files[apps.LockFile]
	}
	checked := apps.Check(ctx, files, apps.Options{Scripts: s.Scripts, Library: func(ctx context.Context, kind, path string) (json.RawMessage, error) {
		peer, found := candidate.Peer(workspace.Kind(kind), path)
		if !found {
			return nil, fmt.Errorf("there is no deployed %s at %s", kind, path)
		}
		return s.Jobs.Inputs(ctx, caller, jobs.Request{Kind: workspace.Kind(kind), Files: peer})
	}})
	for _, found := range apps.Errors(checked.Diagnostics) {
		prepared.Problems = append(prepared.Problems, found.String())
	}
	files[apps.ClientFile] = checked.Client
	if checked.Bundle.Script != "" || files[apps.LockFile] == "" {
		setLock(files, apps.LockFile, checked.Bundle.Lock)
	}

	backend, before := apps.BackendOf(files), apps.BackendOf(live.Files)
	for _, id := range backend.IDs() {
		runnable := backend[id]
		if runnable.CodeFile == "" || prepared.Problems != nil {
			continue
		}
		source := jobs.ScriptOf(inlinePath(candidate.Path, id), scriptFiles(runnable))
		lock, err := s.Jobs.Lock(ctx, candidate, source, jobs.ScriptOf("", scriptFiles(before[id])))
		if err != nil {
			prepared.Problems = append(prepared.Problems, fmt.Sprintf("The dependencies of %s could not be locked: %s", runnable.CodeFile, err))
			continue
		}
		setLock(files, runnable.LockFile(), lock)
	}
	prepared.Files = files
	return prepared, ctx.Err()
}

func setLock(files change.Files, name, lock string) {
	if files[name] = lock; lock == "" {
		delete(files, name)
	}
}

// scriptFiles returns an inline script as if it were an item of its own.
func scriptFiles(runnable apps.Runnable) change.Files {
	_, extension, _ := strings.Cut(runnable.CodeFile, ".")
	return change.Files{jobs.CodePrefix + extension: runnable.Code, jobs.LockFile: runnable.Lock}
}

func inlinePath(app, id string) string { return app + "/" + id }

// follow points the runnables and the fields that name a renamed item at its new path.
func follow(files change.Files, move workspace.Move) (followed change.Files) {
	for _, runnable := range apps.BackendOf(files) {
		name := runnable.SettingsFile()
		if next := resources.FollowReferences(files, name, move); next != nil {
			files, followed = next, next
		} else if workspace.Kind(runnable.Kind) == move.Kind && runnable.Path == move.From {
			quoted, _ := json.Marshal(move.To) // a string
			at := runnable.PathSpan()
			files = maps.Clone(files)
			files[name], followed = files[name][:at.Start]+string(quoted)+files[name][at.End:], files
		}
	}
	return followed
}
