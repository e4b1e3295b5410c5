// Package localflow checks and runs a workflow from its files, with no server. What its steps name
// by path is found in the folders around it, in the layout that `headrace pull` writes.
package localflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// Is reports whether name is that of a workflow's file or folder.
func Is(name string) bool {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		_, err := os.Stat(filepath.Join(name, openflow.File))
		return err == nil
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// Workflow is a workflow on disk.
type Workflow struct {
	File  string // its text, as the user would name it
	Files map[string]string
	path  string // as an item's
	root  string // the folder that holds f/ and u/
	dir   string
	// inFolder is set if the file is in a .flow folder, and absent has the paths that find has not found.
	inFolder bool
	absent   sync.Map
}

// Load reads a workflow's file or folder, and the files that it names by `!inline`.
func Load(name string) (*Workflow, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, openflow.File)
	}
	files, err := readFiles(name)
	if err != nil {
		return nil, err
	}
	return Unsaved(name, files)
}

// Unsaved returns a workflow as it would be if its text were in the file of that name.
func Unsaved(name string, files map[string]string) (*Workflow, error) {
	w := &Workflow{File: name, Files: files}
	file, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	if w.dir = filepath.Dir(file); strings.HasSuffix(w.dir, ".flow") || strings.HasSuffix(w.dir, "__flow") {
		file, w.inFolder = strings.TrimSuffix(w.dir, "__flow"), true
	}
	w.root, w.path = script.Locate(file)
	return w, nil
}

func readFiles(file string) (map[string]string, error) {
	text, err := read(file)
	if err != nil {
		return nil, err
	}
	return Beside(file, text)
}

// Beside returns the text of a workflow's file, with the files beside it that it names by `!inline`.
func Beside(file, text string) (map[string]string, error) {
	files := map[string]string{openflow.File: text}
	flow, _ := openflow.Parse(files)
	for step := range flow.All() {
		for _, name := range []string{step.ContentFile, step.LockFile} {
			if name == "" || name == openflow.File {
				continue
			}
			if text, err := readOpened(os.OpenInRoot(filepath.Dir(file), name)); err == nil {
				files[name] = text
			} else if !errors.Is(err, fs.ErrNotExist) { // checking reports that, at its place
				return nil, fmt.Errorf("its file %s: %w", name, cmp.Or(errors.Unwrap(err), err))
			}
		}
	}
	return files, nil
}

func read(name string) (string, error) { return readOpened(os.Open(name)) }

// readOpened stops just past the longest text that is accepted, so that it is the parser that refuses.
func readOpened(file *os.File, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, openflow.MaxTextBytes+1))
	return string(text), err
}

// find returns the first file named path and a suffix, in the workflow's folder or above it.
func (w *Workflow) find(kind, path string, suffixes ...string) (string, error) {
	for dir := w.dir; filepath.IsLocal(path); dir = filepath.Dir(dir) {
		for _, suffix := range suffixes {
			if info, err := os.Stat(filepath.Join(dir, path+suffix)); err == nil && !info.IsDir() {
				return filepath.Join(dir, path+suffix), nil
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	w.absent.Store(path, true)
	return "", fmt.Errorf("there is no %s %s: no file such as %s is in the workflow's folder or above it", kind, path, path+suffixes[0])
}

// Script implements workflow.Library. A folder has one version of each script, whatever the hash.
func (w *Workflow) Script(_ context.Context, path, _ string) (workflow.Script, error) {
	var suffixes []string
	for _, language := range script.Languages {
		suffixes = append(suffixes, "."+language.Extension)
	}
	file, err := w.find("script", path, append(suffixes, ".bun.ts", ".deno.ts", ".fetch.ts")...)
	if err != nil {
		return workflow.Script{}, err
	}
	code, err := read(file)
	job := script.JobOfFile(file, code)
	return workflow.Script{Language: job.Language, Code: code, Lock: job.Lock, Path: path}, err
}

// Workflow implements workflow.Library.
func (w *Workflow) Workflow(_ context.Context, path string) (map[string]string, error) {
	file, err := w.find("workflow", path, ".flow/"+openflow.File, "__flow/"+openflow.File, "."+openflow.File)
	if err != nil {
		return nil, err
	}
	return readFiles(file)
}

func (w *Workflow) pipeline(path string) (code string, err error) {
	file, err := w.find("pipeline", path, ".pipeline/"+change.CodeFile, ".py")
	if err != nil {
		return "", err
	}
	return read(file)
}
