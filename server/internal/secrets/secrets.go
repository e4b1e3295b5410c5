// Package secrets keeps values encrypted in the store, under a key that is held outside it.
package secrets

import (
	"crypto/cipher"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"headrace/server/internal/store"
)

// canary is an empty secret. Opening it proves that a key is the store's own.
const canary store.Key = "canary"

var sealed = store.Bucket[[]byte]("secrets")

var errWrongKey = errors.New("no key opens it")

// Vault encrypts with AES-256-GCM. A value is bound to its name, so it cannot be moved to another.
type Vault struct {
	db   *store.Store
	file string
	// keys has the newest first. Older ones serve transactions that began before a rotation.
	keys     atomic.Pointer[[]key]
	rotating sync.Mutex
}

type key struct {
	cipher.AEAD
	text []byte
}

func (k key) seal(name store.Key, value string) []byte {
	return k.Seal(nil, nil, []byte(value), []byte(name))
}

// Put saves a secret under name.
func (v *Vault) Put(tx *store.Tx, name store.Key, value string) error {
	current, err := v.keyOf(tx)
	if err != nil {
		return err
	}
	return sealed.Put(tx, name, current.seal(name, value))
}

// Get returns the named secret, if there is one.
func (v *Vault) Get(tx *store.Tx, name store.Key) (value string, found bool, err error) {
	data, found, err := sealed.Get(tx, name)
	if !found {
		return "", false, err
	}
	value, _, err = v.open(name, data)
	return value, err == nil, err
}

// Delete removes the named secret, if there is one.
func (v *Vault) Delete(tx *store.Tx, name store.Key) error { return sealed.Delete(tx, name) }

// DeleteAll removes the secrets under parent.
func (v *Vault) DeleteAll(tx *store.Tx, parent store.Key) error { return sealed.DeleteAll(tx, parent) }

// KeyFile returns what the key file of the store holds, as tx sees it.
func (v *Vault) KeyFile(tx *store.Tx) ([]byte, error) {
	current, err := v.keyOf(tx)
	return current.text, err
}

// keyOf asks the canary, so that a write which follows a rotation in its commit uses the new key.
func (v *Vault) keyOf(tx *store.Tx) (key, error) {
	data, _, err := sealed.Get(tx, canary)
	if err != nil {
		return key{}, err
	}
	_, current, err := v.open(canary, data)
	return current, err
}

func (v *Vault) open(name store.Key, data []byte) (string, key, error) {
	for _, k := range *v.keys.Load() {
		if plain, err := k.Open(nil, nil, data, []byte(name)); err == nil {
			return string(plain), k, nil
		}
	}
	return "", key{}, fmt.Errorf("decrypting the secret %q: %w", name, errWrongKey)
}
