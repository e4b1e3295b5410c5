// Package store keeps the server's state in one bbolt file in the data folder.
// It knows nothing of the records: each package declares its own Buckets.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// FileName is the database's name in the data folder.
	FileName = "headrace.db"
	// lockWait outlasts a killed server's child, which shares the lock until it has started its own program.
	lockWait = time.Second
	// idleAfter is how long the store goes unread before it gives back the memory that reads have mapped.
	idleAfter = 2 * time.Second
)

// ErrInUse is for a folder that another process has open.
var ErrInUse = errors.New("another Headrace server is using")

// Store is an open data folder. Only one process can have it open.
type Store struct {
	db      *bolt.DB
	dir     string
	writers writers
	idle    *time.Timer
}

// Open opens the data folder dir, and creates it if it is missing. An older format is migrated.
func Open(dir string, migrations ...Migration) (*Store, error) {
	s, err := OpenAsItIs(dir)
	if err != nil {
		return nil, err
	}
	if err := s.Migrate(migrations); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenAsItIs is Open with no migration, so that the release which wrote the folder can still open it.
func OpenAsItIs(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("finding the data folder: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("creating the data folder: %w", err)
	}
	file := filepath.Join(dir, FileName)
	db, err := bolt.Open(file, 0o600, &bolt.Options{Timeout: lockWait, FreelistType: bolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%w %s; stop it, or choose another folder with --dir", ErrInUse, dir)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", file, err)
	}
	s := &Store{db: db, dir: dir, idle: time.AfterFunc(idleAfter, func() { _ = db.View(unmapPages) })} // fails only once closed
	if err := errors.Join(s.View(s.refuseNewer), s.clearLeftovers()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close waits for open transactions and releases the folder.
func (s *Store) Close() error { return s.db.Close() }

// View calls read with a snapshot of the state.
func (s *Store) View(read func(*Tx) error) error {
	defer s.idle.Reset(idleAfter)
	return s.db.View(func(tx *bolt.Tx) error { return read(&Tx{tx: tx}) })
}
