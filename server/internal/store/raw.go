package store

import "iter"

// RawBucket holds bytes as they are, for an index that is searched without decoding.
type RawBucket string

// Put saves data, which must not be nil, at key.
func (b RawBucket) Put(tx *Tx, key Key, data []byte) error { return tx.set(string(b), key, data) }

// Delete removes the data at key, if there is any.
func (b RawBucket) Delete(tx *Tx, key Key) error { return tx.set(string(b), key, nil) }

// Range is Bucket.Range going forward. The data is valid until the transaction ends.
func (b RawBucket) Range(tx *Tx, parent, past Key) iter.Seq2[Key, []byte] {
	return func(yield func(Key, []byte) bool) {
		for entry := range Bucket[struct{}](b).Range(tx, parent, Forward, past) {
			if !yield(entry.Key, entry.data) {
				return
			}
		}
	}
}
