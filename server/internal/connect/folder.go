// Package connect reads and writes the files that pipelines name. It works out what a file
// holds in Go alone, and gives the engine the SQL that reads or writes it.
package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"headrace/shared/plan"
)

// MaxListed is the most files that List returns.
const MaxListed = 10_000

// maxVisited bounds a listing of a tree that holds few data files, such as a home folder.
const maxVisited = 20 * MaxListed

// ErrOutside reports a path that leaves a confined Folder.
var ErrOutside = errors.New("is outside the data folder")

// Folder is where a pipeline's paths start. It is plain data, so it can be sent to another process.
type Folder struct {
	Dir string `json:"dir"`
	// Unconfined allows any path, for a program that its own author runs.
	// Otherwise `..`, absolute paths and links that lead out are refused.
	Unconfined bool    `json:"unconfined,omitempty"`
	Mounts     []Mount `json:"mounts,omitempty"`
	// StandIn lets a change to one file be tried before it is made.
	StandIn StandIn `json:"stand_in,omitzero"`
}

// StandIn has the file at the path For read from Path instead. With no Path, the file counts as missing.
type StandIn struct{ For, Path string }

// File is a data file in a Folder.
type File struct {
	Name     string    `json:"name"` // relative, with forward slashes
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Format   string    `json:"format" enum:"csv,parquet,excel,json,ndjson"`
	ReadOnly bool      `json:"read_only,omitempty" doc:"It is in a read-only mount."`
}

// Resolve returns the absolute path, free of links, that name stands for. The file need not exist.
func (f Folder) Resolve(name string) (string, error) {
	if mount, rest, found := f.mountOf(name); found {
		return mount.resolve(name, rest)
	}
	dir, err := realPath(f.Dir)
	if err != nil {
		return "", err
	}
	local := filepath.FromSlash(name)
	if f.Unconfined {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			if dir, err = os.UserHomeDir(); err != nil {
				return "", err
			}
			local = filepath.FromSlash(rest)
		}
		if filepath.IsAbs(local) {
			return realPath(local)
		}
		return realPath(filepath.Join(dir, local))
	}
	return confine(dir, local, name)
}

// confine returns the real path of local, which must stay within dir.
func confine(dir, local, name string) (string, error) {
	if filepath.IsLocal(local) {
		path, err := realPath(filepath.Join(dir, local))
		if err != nil {
			return "", err
		}
		if within, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(within) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q %w", name, ErrOutside)
}

// realPath follows the links in as much of path as exists.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		resolved, err = realPath(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	return resolved, err
}

// List returns the data files in the folder and below it, shallowest first and then by name.
// It leaves out hidden files and folders.
func (f Folder) List() ([]File, error) {
	var files []File
	visited, tree := 0, mountedFS{os.DirFS(f.Dir), f}
	for queue := []string{""}; len(queue) > 0 && visited < maxVisited; queue = queue[1:] {
		entries, err := tree.ReadDir(path.Clean(queue[0]))
		if err != nil && queue[0] == "" {
			return nil, fmt.Errorf("list the data folder: %w", err)
		}
		visited += len(entries)
		for _, entry := range entries {
			name := queue[0] + entry.Name()
			switch {
			case isHidden(entry.Name()):
			case entry.IsDir():
				queue = append(queue, name+"/")
			case plan.FormatOf(name) != "":
				if file, err := f.Stat(name); err == nil {
					files = append(files, file)
				}
			}
			if len(files) == MaxListed {
				return files, nil
			}
		}
	}
	return files, nil
}

// isHidden also covers the lock file that Excel keeps beside an open workbook.
func isHidden(base string) bool { return strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$") }

// dataFile is a file that exists.
type dataFile struct {
	name string // as the program spells it
	path string
	info fs.FileInfo
}

func (f Folder) stat(name string) (dataFile, error) {
	path, err := f.Resolve(name)
	if err != nil {
		return dataFile{}, err
	}
	if path == f.StandIn.For {
		if path = f.StandIn.Path; path == "" {
			return dataFile{}, fs.ErrNotExist
		}
	}
	info, err := os.Stat(path)
	return dataFile{name: name, path: path, info: info}, err
}
