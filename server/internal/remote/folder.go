package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/apps"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// LockFile records what a folder and each server last agreed on, which tells who has changed what since.
const LockFile = "headrace-lock.json"

// agreed is an item as it was on each side after it was last pushed or pulled. The two digests
// differ if the server added something, such as a pipeline's layout.
type agreed struct {
	Folder   string `json:"folder"`
	Server   string `json:"server"`
	Deployed int64  `json:"deployed"`
}

// lock is by server and workspace, and then by item.
type lock map[string]map[string]agreed

// localItem is an item as a folder holds it.
type localItem struct {
	files change.Files
	names []string
	// note tells of a part that is not sent.
	note string
}

// folder cannot be left, by any name or link.
type folder struct {
	*os.Root
	config
}

func (f folder) readLock() (lock, error) {
	state := lock{}
	text, err := f.ReadFile(LockFile)
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	} else if err == nil {
		err = json.Unmarshal(text, &state)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read; mend it or delete it: %w", LockFile, err)
	}
	return state, nil
}

func (f folder) writeLock(state lock) error {
	text, _ := json.MarshalIndent(state, "", "  ") // plain data
	return f.write(LockFile, string(text)+"\n")
}

// list returns the names of the files that are not ignored, in order.
func (f folder) list() ([]string, error) {
	var names []string
	err := fs.WalkDir(f.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch ignored := err == nil && name != "." && isIgnored(entry.Name()); {
		case ignored && entry.IsDir():
			return fs.SkipDir
		case err == nil && !ignored && !entry.IsDir():
			names = append(names, name)
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

// readItems reads all, or only those that are named.
func (f folder) readItems(only ...itemKey) (map[itemKey]localItem, error) {
	names, err := f.list()
	if err != nil {
		return nil, err
	}
	items := map[itemKey]localItem{}
	for _, name := range names {
		key, file, ok := place(name, func(other string) bool {
			_, found := slices.BinarySearch(names, other)
			return found
		})
		if !ok || len(only) > 0 && !slices.Contains(only, key) {
			continue
		}
		item := items[key]
		if item.files == nil {
			item.files = change.Files{}
		}
		content, err := f.ReadFile(name)
		text, held := string(content), utf8.Valid(content)
		if key.Kind == workspace.AppKind {
			text, held = apps.TextOf(file, content)
		}
		if _, twice := item.files[file]; err != nil {
			return nil, err
		} else if twice {
			return nil, fmt.Errorf("%s and another file are both the %s of the %s", name, file, key)
		} else if !held {
			return nil, fmt.Errorf("%s is not UTF-8 text", name)
		}
		item.files[file], item.names = text, append(item.names, name)
		if key.Kind == workspace.ScriptKind && file == scriptAbout {
			if item.files[file] = withoutLockLine(text); item.files[file] == "" {
				delete(item.files, file)
			}
		}
		if open := withoutSecret(item.files); key.Kind == workspace.VariableKind && !maps.Equal(open, item.files) {
			item.files, item.note = open, "without its value, which is a secret: set it on the Resources page"
		}
		items[key] = item
	}
	return items, nil
}

// replace puts files in the place of an item's. With none, it removes the item.
func (f folder) replace(key itemKey, old localItem, files change.Files) error {
	var written change.Files
	if files != nil {
		written = f.spelled(key, old, spread(key, complete(key.Kind, files)))
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if err := f.write(name, written[name]); err != nil {
			return fmt.Errorf("writing the %s: %w", key, err)
		}
	}
	for _, name := range old.names {
		if _, kept := written[name]; kept {
			continue
		}
		if err := f.Remove(name); err != nil {
			return err
		}
		// A folder that holds anything else refuses to go.
		for dir := path.Dir(name); dir != "." && f.Remove(dir) == nil; dir = path.Dir(dir) {
			continue
		}
	}
	return nil
}

func (f folder) write(name, text string) error {
	temp := path.Join(path.Dir(name), ".headrace.tmp")
	if err := f.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if err := f.WriteFile(temp, []byte(text), 0o666); err != nil {
		return err
	}
	if err := f.Rename(temp, name); err != nil {
		return errors.Join(err, f.Remove(temp))
	}
	return nil
}

// checkDistinct refuses items that would be one file on macOS or Windows.
func checkDistinct(keys []itemKey) error {
	seen := map[itemKey]string{}
	for _, key := range keys {
		folded := itemKey{key.Kind, strings.ToLower(key.Path)}
		if other, taken := seen[folded]; taken && other != key.Path {
			return fmt.Errorf("the %ss %q and %q differ only in letter case, which some file systems ignore; rename or delete one", key.Kind, min(other, key.Path), max(other, key.Path))
		}
		seen[folded] = key.Path
	}
	return nil
}

// checkSpared refuses to add a script in the place of code that is no item's, such as a build script.
func (f folder) checkSpared(added []itemKey, local map[itemKey]localItem) error {
	names, err := f.list()
	coming := map[itemKey]bool{}
	for _, key := range added {
		coming[itemKey{key.Kind, strings.ToLower(key.Path)}] = true
	}
	for _, name := range names {
		key, _, ok := place(name, func(string) bool { return true })
		if ok && local[key].files == nil && coming[itemKey{key.Kind, strings.ToLower(key.Path)}] {
			return fmt.Errorf("nothing was changed, because the %s would take the place of %s, which is no item's; rename one", key, name)
		}
	}
	return err
}
