package remote

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Names returns what an item's files are called in a folder, in order.
func Names(kind workspace.Kind, path string, files change.Files) []string {
	return slices.Sorted(maps.Keys(spread(itemKey{kind, path}, files)))
}

// ReadItem returns the files of one item in a folder. It has none if it, or the folder, is not there.
func ReadItem(dir string, kind workspace.Kind, path string) (change.Files, error) {
	item, err := readIfThere(dir, func(f folder) (localItem, error) { return f.readItem(itemKey{kind, path}) })
	return item.files, err
}

func readIfThere[T any](dir string, read func(folder) (T, error)) (none T, err error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	} else if err != nil {
		return none, err
	}
	defer root.Close()
	return read(folder{Root: root})
}

// ListItems returns the kinds and paths of a folder's items of some kinds.
func ListItems(dir string, kinds ...workspace.Kind) (listed []workspace.Summary, err error) {
	names, err := readIfThere(dir, folder.list)
	present, seen := map[string]bool{}, map[itemKey]bool{}
	for _, name := range names {
		present[name] = true
	}
	for _, name := range names {
		if key, _, isItem := place(name, func(name string) bool { return present[name] }); isItem && !seen[key] && slices.Contains(kinds, key.Kind) {
			seen[key], listed = true, append(listed, workspace.Summary{Kind: key.Kind, Path: key.Path})
		}
	}
	return listed, err
}

// WriteItem puts an item in a folder as `pull` would, in the place of the one that is there.
func WriteItem(dir string, kind workspace.Kind, path string, files change.Files) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	old, err := folder{Root: root}.readItem(itemKey{kind, path})
	if err != nil {
		return err
	}
	return folder{Root: root}.replace(itemKey{kind, path}, old, files)
}

func (f folder) readItem(key itemKey) (localItem, error) {
	items, err := f.readItems(key)
	return items[key], err
}
