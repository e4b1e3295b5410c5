package apps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"headrace/shared/change"
)

// FolderSuffix ends the name of an app's folder among other items, and UndottedSuffix is Windmill's other spelling.
const (
	FolderSuffix   = ".raw_app"
	UndottedSuffix = "__raw_app"
)

// These are above what an item may hold. They stop a walk of what is not an app.
const mostFiles, mostBytes = 5000, 64 << 20

// IsFolder reports whether dir holds an app, or is named as if it did.
func IsFolder(dir string) bool {
	entries, err := os.ReadDir(dir)
	names := change.Files{}
	for _, entry := range entries {
		names[entry.Name()] = ""
	}
	_, hasSettings := names[SettingsFile]
	_, hasPackages := names[PackageFile]
	_, hasEntry := entryOf(names)
	dir = filepath.Clean(dir)
	return err == nil && (hasSettings || hasPackages || hasEntry || strings.HasSuffix(dir, FolderSuffix) || strings.HasSuffix(dir, UndottedSuffix))
}

// ReadFolder returns the files of an app. A link that leads out of the folder is refused.
func ReadFolder(dir string) (change.Files, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return readAll(root.FS())
}

func readAll(folder fs.FS) (change.Files, error) {
	files, size := change.Files{}, int64(0)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		ignored := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "__pycache__"
		if ignored && entry.IsDir() {
			return fs.SkipDir
		} else if ignored || entry.IsDir() {
			return nil
		}
		info, err := fs.Stat(folder, name)
		if err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a link to one of the app's files", name)
		}
		if size += info.Size(); size > mostBytes || len(files) >= mostFiles {
			return errors.New("it holds far more than an app can")
		}
		content, err := fs.ReadFile(folder, name)
		text, held := TextOf(name, content)
		if err == nil && !held {
			return fmt.Errorf("%s is not UTF-8 text, a picture or a font", name)
		}
		files[name] = text
		return err
	})
	return files, err
}
