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

// Format is the version of the stored format that this build reads and writes.
const Format = 1

const (
	fileName = "headrace.db"
	// lockWait is as short as bbolt allows, since zero would wait forever.
	lockWait = time.Nanosecond
)

var formats = Bucket[int]("meta")

// Store is an open data folder. Only one process can have it open.
type Store struct {
	db  *bolt.DB
	dir string
}

// Open opens the data folder dir, and creates it if it is missing.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("finding the data folder: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("creating the data folder: %w", err)
	}
	file := filepath.Join(dir, fileName)
	db, err := bolt.Open(file, 0o600, &bolt.Options{Timeout: lockWait, FreelistType: bolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("another Headrace server is using %s; stop it, or choose another folder with --dir", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", file, err)
	}
	s := &Store{db: db, dir: dir}
	if err := s.Update(s.checkFormat); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func (s *Store) checkFormat(tx *Tx) error {
	format, found, err := formats.Get(tx, "format")
	switch {
	case err != nil:
		return err
	case !found:
		return formats.Put(tx, "format", Format)
	case format > Format:
		return fmt.Errorf("%s was written by a newer Headrace (format %d; this one reads up to %d); upgrade Headrace to open it",
			s.dir, format, Format)
	}
	return nil
}

// Close waits for open transactions and releases the folder.
func (s *Store) Close() error { return s.db.Close() }

// Path returns the absolute path of a file or folder that sits beside the database.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(s.dir, filepath.Join(elem...))
}

// View calls read with a snapshot of the state.
func (s *Store) View(read func(*Tx) error) error {
	return s.db.View(func(tx *bolt.Tx) error { return read(&Tx{tx}) })
}

// Update calls write and puts all that it wrote on disk, or nothing if it fails.
// There is one writer at a time, so write must be quick and start no other transaction.
func (s *Store) Update(write func(*Tx) error) error {
	return s.db.Update(func(tx *bolt.Tx) error { return write(&Tx{tx}) })
}

// Tx is a transaction.
type Tx struct{ tx *bolt.Tx }

// OnCommit arranges for done to be called once the transaction is on disk.
func (t *Tx) OnCommit(done func()) { t.tx.OnCommit(done) }

// NewID returns an id that this store has not given before. Later ids sort after earlier ones.
func (t *Tx) NewID() (string, error) {
	next, err := t.tx.Bucket([]byte(formats)).NextSequence()
	return Ordinal(next), err
}
