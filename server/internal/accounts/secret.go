package accounts

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"headrace/server/internal/store"
)

// digest is all that is kept of a secret, so a copy of the store signs nobody in.
// A secret has 128 random bits, so a quick hash is enough.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// seal is the part of a record that a secret opens.
type seal struct {
	Digest string `json:"digest"`
	// Until is zero for a secret that does not expire.
	Until time.Time `json:"until,omitzero"`
}

// newSecret returns a secret that starts with its record's key.
func newSecret(key string, until time.Time) (string, seal) {
	secret := key + "_" + rand.Text()
	return secret, seal{digest(secret), until}
}

func (s seal) expired(now time.Time) bool { return !s.Until.IsZero() && !now.Before(s.Until) }

func (s seal) opens(secret string, now time.Time) bool {
	return s.Digest == digest(secret) && !s.expired(now)
}

// unseal returns the record that a secret opens, if there is one.
func unseal[T interface{ opens(string, time.Time) bool }](tx *store.Tx, bucket store.Bucket[T], secret string, now time.Time) (T, bool, error) {
	key := secret[:max(strings.LastIndexByte(secret, '_'), 0)]
	record, found, err := bucket.Get(tx, store.Key(key))
	return record, found && record.opens(secret, now), err
}
