package connect

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Stamp returns what Describe would give as the fact's Stamp, without opening a file.
func (f Folder) Stamp(source plan.Source) string { return stamp(f.match(source)) }

func stamp(files []dataFile, err error) string {
	hash := sha256.New()
	fmt.Fprintln(hash, err)
	for _, file := range files {
		fmt.Fprintln(hash, file.path, file.info.Size(), file.info.ModTime().UnixNano())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// Matches returns the files that a source reads, named as List names them.
func (f Folder) Matches(source plan.Source) []string {
	if source.Remote != nil {
		return nil
	}
	files, _ := f.match(source) // a source that cannot be read has none
	return mapped(files, func(file dataFile) string { return path.Clean(file.name) })
}

// match returns the files that a source names, of which there is at least one.
func (f Folder) match(source plan.Source) ([]dataFile, error) {
	var files []dataFile
	for _, name := range append([]string{source.Path}, source.MorePaths...) {
		found, err := f.matchName(name, source)
		if err != nil {
			return nil, asProblem(err, name)
		}
		files = append(files, found...)
	}
	return files, nil
}

func (f Folder) matchName(name string, source plan.Source) ([]dataFile, error) {
	if strings.Contains(name, "://") {
		return nil, fail("unsupported", "%q is an address, not a file", name).hint("use read_api, or read_from_cloud_storage with a connection")
	}
	file, err := f.stat(name)
	switch {
	case err == nil && file.info.Mode().IsRegular(): // a file called r[1].csv is not a pattern
		return []dataFile{file}, nil
	case err == nil && file.info.IsDir():
		files, err := f.glob(name, "**", func(found string) bool { return SameFamily(plan.FormatOf(found), source.Format) })
		if err == nil && len(files) == 0 {
			err = fail("missing-file", "the folder %q has no %s files", name, source.Format)
		}
		return files, err
	case err == nil:
		return nil, fail("unreadable-file", "%q is not a regular file", name)
	case !source.NoGlob && strings.ContainsAny(name, "*?[{"):
		base, pattern := doublestar.SplitPattern(name)
		files, err := f.glob(base, pattern, func(string) bool { return true })
		if err == nil && len(files) == 0 {
			err = fail("missing-file", "no file matches %q", name)
		}
		return files, err
	case errors.Is(err, fs.ErrNotExist):
		return nil, f.missing(name)
	default:
		return nil, err
	}
}

// SameFamily reports whether the reader of one format reads the other too.
func SameFamily(a, b string) bool { return a == b || isJSON(a) && isJSON(b) }

func isJSON(format string) bool { return format == plan.JSON || format == plan.NDJSON }

// glob returns the wanted files below base that fit pattern, by name.
func (f Folder) glob(base, pattern string, wanted func(name string) bool) ([]dataFile, error) {
	dir, err := f.Resolve(base)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	tree := root.FS()
	if path.Clean(base) == "." {
		tree = mountedFS{tree, f}
	}
	var files []dataFile
	err = doublestar.GlobWalk(tree, pattern, func(found string, _ fs.DirEntry) error {
		if !wanted(found) || slices.ContainsFunc(strings.Split(found, "/"), isHidden) {
			return nil
		}
		if len(files) == MaxListed {
			return fail("too-many-files", "%q matches more than %s files", path.Join(base, pattern), MaxListed)
		}
		file, err := f.stat(path.Join(base, found))
		if err == nil && file.info.Mode().IsRegular() {
			files = append(files, file)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	slices.SortFunc(files, func(a, b dataFile) int { return strings.Compare(a.name, b.name) })
	return files, err
}

// missing reports a file that is not there, with the likeliest of those that are.
func (f Folder) missing(name string) *problem {
	missing := fail("missing-file", "no such file %q", name)
	names := f.neighbours(name)
	stems := make([]string, len(names))
	for i, other := range names {
		stems[i] = stem(other)
	}
	nearest := diag.Nearest(stem(name), stems)
	if nearest < 0 {
		return missing
	}
	return missing.hint("did you mean %q?", names[nearest])
}

// neighbours returns the data files that name might have meant.
func (f Folder) neighbours(name string) []string {
	var files []dataFile
	patterns := []string{"*", "*/*"}
	for _, pattern := range patterns {
		found, _ := f.glob(path.Dir(name), pattern, func(found string) bool { return plan.FormatOf(found) != "" })
		files = append(files, found...)
	}
	var alike, others []string
	for _, file := range files {
		if plan.FormatOf(file.name) == plan.FormatOf(name) {
			alike = append(alike, file.name)
		} else {
			others = append(others, file.name)
		}
	}
	return append(alike, others...)
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
