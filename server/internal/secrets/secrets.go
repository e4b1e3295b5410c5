// Package secrets keeps values encrypted in the store, under a key that is held outside it.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"headrace/server/internal/store"
)

const (
	keyFile = "secret.key"
	keySize = 32
	// canary is an empty secret. Opening it proves that the key is the store's own.
	canary store.Key = "canary"
)

var sealed = store.Bucket[[]byte]("secrets")

// Vault encrypts with AES-256-GCM. A value is bound to its name, so it cannot be moved to another.
type Vault struct{ aead cipher.AEAD }

// Open reads the key file in the data folder. Only a store that never had a key gets a new one.
func Open(db *store.Store) (*Vault, error) {
	path := db.Path(keyFile)
	var vault *Vault
	err := db.Update(func(tx *store.Tx) error {
		_, hadKey, err := sealed.Get(tx, canary)
		if err != nil {
			return err
		}
		if vault, err = load(path, !hadKey); err != nil {
			return err
		}
		if !hadKey {
			return vault.Put(tx, canary, "")
		}
		if _, _, err := vault.Get(tx, canary); err != nil {
			return fmt.Errorf("%s is not the key that this data folder's secrets were encrypted with; put the right file back", path)
		}
		return nil
	})
	return vault, err
}

func load(path string, mayCreate bool) (*Vault, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !mayCreate {
			return nil, fmt.Errorf("the key file %s is missing, and this data folder's secrets cannot be read without it; put it back", path)
		}
		text, err = create(path)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the key file: %w", err)
	}
	key, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(key) != keySize {
		return nil, fmt.Errorf("the key file %s is damaged: it must hold %d hexadecimal digits", path, 2*keySize)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Vault{aead}, err
}

// create syncs the new key, so that it is on disk before anything is encrypted with it.
func create(path string) ([]byte, error) {
	key := make([]byte, keySize)
	rand.Read(key)
	text := []byte(hex.EncodeToString(key) + "\n")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return text, nil
}

// Put saves a secret under name.
func (v *Vault) Put(tx *store.Tx, name store.Key, value string) error {
	return sealed.Put(tx, name, v.aead.Seal(nil, nil, []byte(value), []byte(name)))
}

// Get returns the named secret, if there is one.
func (v *Vault) Get(tx *store.Tx, name store.Key) (value string, found bool, err error) {
	data, found, err := sealed.Get(tx, name)
	if !found {
		return "", false, err
	}
	plain, err := v.aead.Open(nil, nil, data, []byte(name))
	if err != nil {
		return "", false, fmt.Errorf("decrypting the secret %q: %w", name, err)
	}
	return string(plain), true, nil
}

// Delete removes the named secret, if there is one.
func (v *Vault) Delete(tx *store.Tx, name store.Key) error { return sealed.Delete(tx, name) }
