package store

import (
	"errors"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Tx is a transaction.
type Tx struct {
	tx *bolt.Tx
	// undo takes back this writer's part of a group, which bbolt cannot.
	undo      []replaced
	committed []func()
}

// replaced is what a key held before a write; nil if it was absent.
type replaced struct {
	bucket     *bolt.Bucket
	key, value []byte
}

// OnCommit arranges for done to be called once the transaction is on disk, before Update returns.
func (t *Tx) OnCommit(done func()) { t.committed = append(t.committed, done) }

// NewID returns an id that this store has not given before. Later ids sort after earlier ones.
func (t *Tx) NewID() (string, error) {
	next, err := t.tx.Bucket([]byte(formats)).NextSequence()
	return Ordinal(next), err
}

// CopyTo writes the whole database, as this transaction sees it, to a new file and syncs it.
func (t *Tx) CopyTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = t.tx.WriteTo(file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Size returns the bytes that the database takes on disk, free pages included.
func (t *Tx) Size() int64 { return t.tx.Size() }

// set puts value at key, or with nil deletes it.
func (t *Tx) set(name string, key Key, value []byte) error {
	bucket := t.tx.Bucket([]byte(name))
	if bucket == nil {
		if value == nil {
			return nil
		}
		var err error
		if bucket, err = t.tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	old := replaced{bucket, []byte(key), bucket.Get([]byte(key))}
	if err := write(bucket, old.key, value); err != nil {
		return err
	}
	t.undo = append(t.undo, old)
	return nil
}

func (t *Tx) takeBack() (err error) {
	for _, old := range slices.Backward(t.undo) {
		err = errors.Join(err, write(old.bucket, old.key, old.value))
	}
	return err
}

func write(bucket *bolt.Bucket, key, value []byte) error {
	if value == nil {
		return bucket.Delete(key)
	}
	return bucket.Put(key, value)
}
