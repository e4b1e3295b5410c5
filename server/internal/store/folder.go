package store

import (
	"errors"
	"os"
	"path/filepath"
)

// What a data folder has beside the database and no backup needs.
const (
	// CacheDir holds what can be made again.
	CacheDir = "cache"
	// SourceCacheDir holds parsed copies of large sources.
	SourceCacheDir = "source-cache"
	// TempDir is emptied at each start, so it has a name that no folder of a user's has.
	TempDir = "headrace-tmp"
	// SnapshotsDir holds a copy of the database from before each migration.
	SnapshotsDir = "snapshots"
	// ContactFile tells a command how to reach the server that has the folder open.
	ContactFile = "headrace-server.json"
)

// Path returns the absolute path of a file or folder that sits beside the database.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(s.dir, filepath.Join(elem...))
}

// TempFile makes an empty file in TempDir, and returns its path.
func (s *Store) TempFile() (string, error) {
	file, err := os.CreateTemp(s.Path(TempDir), "")
	if err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

// clearLeftovers removes what a killed server left. What cannot be removed is in nobody's way.
func (s *Store) clearLeftovers() error {
	_ = errors.Join(os.RemoveAll(s.Path(TempDir)), os.Remove(s.Path(ContactFile)))
	return os.MkdirAll(s.Path(TempDir), 0o700)
}
