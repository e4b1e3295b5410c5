package store

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
)

// Key names a record. It is a list of parts, and the first few parts name all the records under them.
type Key string

// KeyOf joins parts, which must hold no NUL, into a Key.
func KeyOf(parts ...string) Key { return Key(strings.Join(parts, "\x00")) }

// Parts is the inverse of KeyOf.
func (k Key) Parts() []string { return strings.Split(string(k), "\x00") }

// prefix starts every key under k.
func (k Key) prefix() Key {
	if k == "" {
		return ""
	}
	return k + "\x00"
}

// end is the least key after all those under k, or "" if there is none.
func (k Key) end() Key {
	if k == "" {
		return ""
	}
	return k + "\x01"
}

// Ordinal spells n so that keys sort in numeric order.
func Ordinal[N int64 | uint64](n N) string { return fmt.Sprintf("%012d", n) }

// Bucket is a named set of records of one type, kept as JSON in the order of their keys:
//
//	var chats = store.Bucket[Chat]("chats")
type Bucket[T any] string

// Get returns the record at key, if there is one.
func (b Bucket[T]) Get(tx *Tx, key Key) (record T, found bool, err error) {
	bucket := tx.tx.Bucket([]byte(b))
	if bucket == nil {
		return record, false, nil
	}
	data := bucket.Get([]byte(key))
	if data == nil {
		return record, false, nil
	}
	record, err = b.decode(data)
	return record, err == nil, err
}

// Put saves record at key.
func (b Bucket[T]) Put(tx *Tx, key Key, record T) error {
	data, err := json.Marshal(record)
	if err != nil {
		return fmt.Errorf("encoding a record of %s: %w", b, err)
	}
	return tx.set(string(b), key, data)
}

// Delete removes the record at key, if there is one.
func (b Bucket[T]) Delete(tx *Tx, key Key) error { return tx.set(string(b), key, nil) }

// DeleteAll removes the records under parent.
func (b Bucket[T]) DeleteAll(tx *Tx, parent Key) error {
	for _, key := range b.Keys(tx, parent) {
		if err := b.Delete(tx, key); err != nil {
			return err
		}
	}
	return nil
}

// Keys returns in order the keys under parent, or all keys if parent is empty.
func (b Bucket[T]) Keys(tx *Tx, parent Key) []Key {
	var keys []Key
	for entry := range b.Range(tx, parent, Forward, "") {
		keys = append(keys, entry.Key)
	}
	return keys
}

// List returns in order the records under parent, or all records if parent is empty.
func (b Bucket[T]) List(tx *Tx, parent Key) ([]T, error) {
	records, _, err := b.Page(tx, parent, Forward, Paging{Limit: math.MaxInt}, nil)
	return records, err
}

// Last returns up to limit records under parent, the last one first.
func (b Bucket[T]) Last(tx *Tx, parent Key, limit int) ([]T, error) {
	records, _, err := b.Page(tx, parent, Backward, Paging{Limit: limit}, nil)
	return records, err
}

func (b Bucket[T]) decode(data []byte) (record T, err error) {
	if err := json.Unmarshal(data, &record); err != nil {
		return record, fmt.Errorf("decoding a record of %s: %w", b, err)
	}
	return record, nil
}
