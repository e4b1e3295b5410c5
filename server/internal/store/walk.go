package store

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"iter"
	"unsafe"
)

// Direction is the order in which keys are walked.
type Direction bool

// The directions.
const (
	Forward  Direction = false
	Backward Direction = true
)

// Entry is a record that is not decoded yet. It is valid until the transaction ends.
type Entry[T any] struct {
	Key    Key
	bucket Bucket[T]
	data   []byte
}

// Record decodes it.
func (e Entry[T]) Record() (T, error) { return e.bucket.decode(e.data) }

// Size returns the bytes that the record takes.
func (e Entry[T]) Size() int { return len(e.data) }

// Range yields the entries under parent, or all if it is empty, that come after the key past,
// if there is one. The bucket must not be written to meanwhile.
func (b Bucket[T]) Range(tx *Tx, parent Key, direction Direction, past Key) iter.Seq[Entry[T]] {
	return b.walk(tx, parent, direction, past, func(key []byte) Key { return Key(key) })
}

// Scan is Range for a long search. It copies no key, so no key, nor any part of one, may outlive the transaction.
func (b Bucket[T]) Scan(tx *Tx, parent Key, direction Direction, past Key) iter.Seq[Entry[T]] {
	return b.walk(tx, parent, direction, past, func(key []byte) Key { return Key(unsafe.String(unsafe.SliceData(key), len(key))) })
}

func (b Bucket[T]) walk(tx *Tx, parent Key, direction Direction, past Key, keyOf func([]byte) Key) iter.Seq[Entry[T]] {
	return func(yield func(Entry[T]) bool) {
		bucket := tx.tx.Bucket([]byte(b))
		if bucket == nil {
			return
		}
		prefix, cursor := []byte(parent.prefix()), bucket.Cursor()
		var key, data []byte
		step := cursor.Next
		if direction == Forward {
			if key, data = cursor.Seek([]byte(cmp.Or(past, Key(prefix)))); past != "" && Key(key) == past {
				key, data = step()
			}
		} else {
			// A page that this transaction has emptied looks to Prev like the bucket's start, and hangs Last if all are empty.
			first, _ := cursor.First()
			if first == nil {
				return
			}
			step = func() (before, data []byte) {
				for before == nil && !bytes.Equal(key, first) {
					before, data = cursor.Prev()
				}
				return before, data
			}
			if end := cmp.Or(past, parent.end()); end == "" {
				key, data = cursor.Last()
			} else if key, _ = cursor.Seek([]byte(end)); key == nil {
				key, data = cursor.Last()
			} else {
				key, data = step()
			}
		}
		for key != nil && bytes.HasPrefix(key, prefix) && yield(Entry[T]{keyOf(key), b, data}) {
			key, data = step()
		}
	}
}

const defaultPageSize = 100

// Paging asks for one page of a list. Its answer has the cursor of the next page, if there is one.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Cursor string `query:"cursor" doc:"The \"next\" of the page before."`
}

// ErrBadCursor is for a cursor that no page gave.
var ErrBadCursor = errors.New("that cursor is not the \"next\" of any page")

// Size returns how many records a page has at most.
func (p Paging) Size() int { return cmp.Or(p.Limit, defaultPageSize) }

// Past returns the key under parent at which the page before ended, or "" for the first page.
func (p Paging) Past(parent Key) (Key, error) {
	rest, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil {
		return "", ErrBadCursor
	}
	if len(rest) == 0 {
		return "", nil
	}
	return parent.prefix() + Key(rest), nil
}

// CursorAt returns the cursor of the page that follows the key last, which is under parent.
func CursorAt(parent, last Key) string {
	return base64.RawURLEncoding.EncodeToString([]byte(last[len(parent.prefix()):]))
}

// Page returns a page of the records under parent that keep, if it is not nil, accepts.
func (b Bucket[T]) Page(tx *Tx, parent Key, direction Direction, paging Paging, keep func(T) bool) (records []T, next string, err error) {
	last, err := paging.Past(parent)
	if err != nil {
		return nil, "", err
	}
	records = []T{}
	for entry := range b.Range(tx, parent, direction, last) {
		record, err := entry.Record()
		switch {
		case err != nil:
			return nil, "", err
		case keep != nil && !keep(record):
		case len(records) == paging.Size():
			return records, CursorAt(parent, last), nil
		default:
			records, last = append(records, record), entry.Key
		}
	}
	return records, "", nil
}
