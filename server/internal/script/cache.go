package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// The sections of the cache. Scripts may read the first alone.
const (
	packagesFolder = "packages"
	programsFolder = "programs"
	locksFolder    = "locks"
	stagingFolder  = "staging"
)

// unusedLife is how long an entry outlives its last use.
const unusedLife = 30 * 24 * time.Hour

// cached returns the path of an entry of the cache. If it is not there, fill makes it in a
// folder of its own, and it is then moved in whole: so no script or installer ever writes to the cache.
func (r *Runtime) cached(ctx context.Context, section, name string, fill func(dir string) error) (string, error) {
	final := filepath.Join(r.config.CacheDir, section, name)
	unlock, err := r.preparing.lock(ctx, final)
	if err != nil {
		return "", err
	}
	defer unlock()
	if os.Chtimes(final, time.Time{}, time.Now()) == nil {
		return final, nil
	}
	r.pruning.Do(r.prune)
	staging := filepath.Join(r.config.CacheDir, stagingFolder)
	if err := errors.Join(os.MkdirAll(staging, 0o700), os.MkdirAll(filepath.Dir(final), 0o700)); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(staging, "")
	if err != nil {
		return "", err
	}
	defer removeAll(dir)
	if err := fill(dir); err != nil {
		return "", err
	}
	if err := os.Rename(dir, final); err != nil {
		if _, missing := os.Stat(final); missing != nil { // unless another process was quicker
			return "", err
		}
	}
	return final, nil
}

// prune removes the entries that had long been unused when the runtime started, so none that its programs rely on.
func (r *Runtime) prune() {
	for _, section := range []string{packagesFolder, programsFolder, locksFolder, stagingFolder} {
		entries, _ := os.ReadDir(filepath.Join(r.config.CacheDir, section))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && r.started.Sub(info.ModTime()) > unusedLife {
				// It leaves its name first, so that no half of it is ever taken for the whole.
				path := filepath.Join(r.config.CacheDir, section, entry.Name())
				if os.Rename(path, path+".old") == nil {
					removeAll(path + ".old")
				}
			}
		}
	}
}
