package schedule

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/resources"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

const (
	blankSchedule = "schedule: 0 0 9 * * MON-FRI\ntimezone: UTC\nscript_path: \"\"\nkind: script\nargs: {}\n"
	blankWebhook  = "script_path: \"\"\nkind: script\nsync: false\n"
	maxFileBytes  = 1 << 20
)

var handlerKeys = []string{"on_failure", "on_recovery", "on_success"}

func (s *Service) rules(kind workspace.Kind, blank string) workspace.KindRules {
	name := fileOf(kind)
	return workspace.KindRules{
		Kind:  kind,
		Blank: change.Files{name: blank},
		Check: func(files change.Files) error {
			if text, ok := files[name]; !ok || len(files) > 1 || len(text) > maxFileBytes {
				return workspace.Refuse(workspace.Invalid, "A %s is one file, %s, of at most %d MB.", kind, name, maxFileBytes>>20)
			}
			return nil
		},
		Summary: func(files change.Files) string {
			spec, _ := decodeSpec(kind, files[name])
			return spec.Summary
		},
		Prepare: func(_ context.Context, candidate workspace.Candidate) (workspace.Prepared, error) {
			return prepare(kind, candidate)
		},
		Deployed: func(tx *store.Tx, deployment workspace.Deployment) error { return s.deployed(tx, kind, deployment) },
		Follow:   func(files change.Files, move workspace.Move) change.Files { return follow(kind, files, move) },
	}
}

func prepare(kind workspace.Kind, candidate workspace.Candidate) (workspace.Prepared, error) {
	prepared := workspace.Prepared{Files: candidate.Files}
	spec, err := ParseSpec(kind, candidate.Files)
	if err != nil {
		return prepared, err
	}
	need := func(kind workspace.Kind, path string) {
		if _, deployed := candidate.Peer(kind, path); !deployed {
			prepared.Problems = append(prepared.Problems, "There is no deployed "+string(kind)+" at "+path+".")
		}
	}
	need(spec.Kind, spec.Target)
	for _, handler := range []string{spec.OnFailure, spec.OnRecovery, spec.OnSuccess} {
		if handler != "" {
			need(handlerOf(handler))
		}
	}
	return prepared, nil
}

// deployed keeps a trigger's record in step with its item.
func (s *Service) deployed(tx *store.Tx, kind workspace.Kind, deployment workspace.Deployment) error {
	key := deployment.Caller.Key(deployment.ID)
	if deployment.Release == nil {
		tx.OnCommit(func() { s.arm(key) })
		return triggers.Delete(tx, key)
	}
	spec, err := ParseSpec(kind, deployment.Release.Files)
	if err != nil {
		return err
	}
	t, _, err := triggers.Get(tx, key)
	if err != nil {
		return err
	}
	was := t.Spec
	if !t.active() || spec.Cron != was.Cron || spec.Timezone != was.Timezone || !spec.PausedUntil.Equal(was.PausedUntil) {
		t.Cursor = time.Now()
	}
	if t.LostAccess && t.Owner != deployment.Release.DeployedBy {
		t.Paused, t.LostAccess = "", false
	}
	t.ID, t.Kind, t.Workspace, t.Path = deployment.ID, kind, deployment.Caller.Workspace, deployment.Path
	t.Spec, t.Owner = spec, deployment.Release.DeployedBy
	return s.save(tx, t)
}

// follow returns the files with a renamed item's new path, or nil if they do not name it.
func follow(kind workspace.Kind, files change.Files, move workspace.Move) change.Files {
	name := fileOf(kind)
	if followed := resources.FollowReferences(files, name, move); followed != nil {
		return followed
	}
	text := files[name]
	spec, err := decodeSpec(kind, text)
	if err != nil {
		return nil
	}
	root, _ := openflow.ParseYAML(text)
	for _, entry := range slices.Backward(root.Entries) {
		old := entry.Value.Text
		targetKind, path := spec.Kind, old
		if slices.Contains(handlerKeys, entry.Key.Text) {
			targetKind, path = handlerOf(old)
		} else if entry.Key.Text != "script_path" {
			continue
		}
		if targetKind == move.Kind && path == move.From {
			quoted, _ := json.Marshal(strings.TrimSuffix(old, path) + move.To)
			text = text[:entry.Value.Span.Start] + string(quoted) + text[entry.Value.Span.End:]
		}
	}
	if text == files[name] {
		return nil
	}
	return change.Files{name: text}
}
