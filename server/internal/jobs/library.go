package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// library finds the deployed items that a caller may use.
type library struct {
	space  *workspace.Service
	caller workspace.Caller
	// peers come first: the items that are deployed together, or the drafts that a test uses.
	peers func(workspace.Kind, string) (change.Files, bool)
}

// A script's hash is its id and the number of a release, as 8 hexadecimal digits each.
const hashLength = 16

func hashOf(item string, release int64) string {
	id, _ := strconv.ParseUint(item, 10, 64)
	return fmt.Sprintf("%08x%08x", id, release)
}

func (l library) byHash(hash string) (workspace.Release, error) {
	both, err := strconv.ParseUint(hash, 16, 64)
	if err == nil && len(hash) == hashLength && uint32(both) != 0 {
		release, err := l.space.Release(l.caller, store.Ordinal(both>>32), int64(uint32(both)))
		if _, refused := errors.AsType[*workspace.Error](err); !refused && (err != nil || release.Kind == workspace.ScriptKind) {
			return release, err
		}
	}
	return workspace.Release{}, workspace.Refuse(workspace.NotFound, "No version of a script here has the hash %q.", hash)
}

func (l library) find(kind workspace.Kind, path string) (workspace.Release, error) {
	if l.peers != nil {
		if files, found := l.peers(kind, path); found {
			return workspace.Release{Kind: kind, Path: path, Files: files}, nil
		}
	}
	return l.space.Released(l.caller, kind, path, 0)
}

// Script returns the latest deployed version of a script, or the one that hash names.
func (l library) Script(_ context.Context, path, hash string) (found workflow.Script, err error) {
	var release workspace.Release
	if hash != "" {
		release, err = l.byHash(hash)
	} else {
		release, err = l.find(workspace.ScriptKind, path)
	}
	if err != nil {
		return found, err
	}
	found = ScriptOf(release.Path, release.Files)
	if release.Number > 0 {
		found.Version = strconv.FormatInt(release.Number, 10)
	}
	return found, nil
}

// Workflow returns the files of a deployed workflow.
func (l library) Workflow(_ context.Context, path string) (map[string]string, error) {
	release, err := l.find(workspace.WorkflowKind, path)
	return release.Files, err
}

func (l library) importer(_ context.Context, language, path string) (string, error) {
	release, err := l.find(workspace.ScriptKind, strings.TrimPrefix(path, "/"))
	if refusal, refused := errors.AsType[*workspace.Error](err); refused {
		return "", fmt.Errorf("%s (%w)", refusal.Message, fs.ErrNotExist)
	}
	found := ScriptOf(path, release.Files)
	if wanted, _ := script.LanguageNamed(language); err == nil && found.Language != wanted.Name {
		return "", fmt.Errorf("%s is not written in %s (%w)", path, wanted.Title, fs.ErrNotExist)
	}
	return found.Code, err
}
