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
	"path/filepath"
	"strings"

	"headrace/server/internal/store"
)

const (
	// KeyFileName is the key file's name in the data folder, where it is unless it is given a place.
	KeyFileName = "secret.key"
	// nextSuffix marks the new key while a rotation is under way.
	nextSuffix = ".next"
	keySize    = 32
)

// KeyError says that the key file is missing or is not the store's. A file that cannot be read is another error.
type KeyError string

func (e KeyError) Error() string { return string(e) }

// Open is OpenAt with the key file in the data folder.
func Open(db *store.Store) (*Vault, error) { return OpenAt(db, db.Path(KeyFileName)) }

// OpenAt reads a key file. Only a store that never had a key gets a new one.
func OpenAt(db *store.Store, file string) (*Vault, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	v := &Vault{db: db, file: file}
	return v, db.Update(func(tx *store.Tx) error {
		_, hadKey, err := sealed.Get(tx, canary)
		if err != nil {
			return err
		}
		if err := v.settleRotation(tx); err != nil {
			return err
		}
		current, err := readKey(file)
		if errors.Is(err, fs.ErrNotExist) {
			if hadKey {
				return KeyError("the key file " + file + " is missing, and this data folder's secrets cannot be read without it; " +
					"put it back, or if it is lost for good see `headrace key reset --help`")
			}
			current, err = createKey(file)
		}
		if err != nil {
			return err
		}
		v.keys.Store(&[]key{current})
		if !hadKey {
			return sealed.Put(tx, canary, current.seal(canary, ""))
		}
		if _, err := v.keyOf(tx); err != nil {
			return KeyError(file + " is not the key that this data folder's secrets were encrypted with; put the right file back")
		}
		return nil
	})
}

// Rotate encrypts every secret under a new key, which replaces the key file, and returns their number.
// The new key is on disk before the store uses it, so a crash at any point loses nothing.
func (v *Vault) Rotate() (count int, err error) {
	v.rotating.Lock()
	defer v.rotating.Unlock()
	if err := v.db.View(v.settleRotation); err != nil {
		return 0, err
	}
	next, err := createKey(v.file + nextSuffix)
	if err != nil {
		return 0, err
	}
	v.keys.Store(new(append([]key{next}, *v.keys.Load()...)))
	err = v.db.Update(func(tx *store.Tx) error {
		names := sealed.Keys(tx, "")
		for _, name := range names {
			value, _, err := v.Get(tx, name)
			if err := errors.Join(err, sealed.Put(tx, name, next.seal(name, value))); err != nil {
				return err
			}
		}
		count = len(names) - 1 // the canary is nobody's secret
		return nil
	})
	if err != nil {
		return 0, err // the next start or rotation sees which key the store has
	}
	return count, v.installNext()
}

// installNext can fail where the key file alone is mounted into a container.
func (v *Vault) installNext() error {
	if err := os.Rename(v.file+nextSuffix, v.file); err != nil {
		return fmt.Errorf("the secrets are now under the key in %s%s; make that the key file by hand, since it could not be moved: %w", v.file, nextSuffix, err)
	}
	return nil
}

// settleRotation ends one that was cut short: its key is put in place if the store has it, and dropped if not.
func (v *Vault) settleRotation(tx *store.Tx) error {
	file := v.file + nextSuffix
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, _, canaryErr := sealed.Get(tx, canary)
	if err := errors.Join(err, canaryErr); err != nil {
		return err
	}
	if next, err := parseKey(file, text); err == nil {
		if _, err := next.Open(nil, nil, data, []byte(canary)); err == nil {
			return v.installNext()
		}
	}
	return os.Remove(file)
}

// KeyPath returns the absolute path of the key file.
func (v *Vault) KeyPath() string { return v.file }

// HoldsKey reports whether the file at an absolute path has a key of this store.
func (v *Vault) HoldsKey(path string) bool {
	path = strings.TrimSuffix(path, nextSuffix)
	return path == v.file || path == v.db.Path(KeyFileName)
}

// Forget deletes every secret of a store whose key is lost, so that it takes a key anew. It returns their number.
func Forget(db *store.Store) (count int, err error) {
	err = db.Update(func(tx *store.Tx) error {
		count = max(len(sealed.Keys(tx, ""))-1, 0)
		return sealed.DeleteAll(tx, "")
	})
	return count, err
}

func readKey(file string) (key, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return key{}, fmt.Errorf("opening the key file: %w", err)
	}
	return parseKey(file, text)
}

func parseKey(file string, text []byte) (key, error) {
	bytes, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(bytes) != keySize {
		return key{}, fmt.Errorf("the key file %s is damaged: it must hold %d hexadecimal digits; put a copy back, or delete it if the key is lost for good", file, 2*keySize)
	}
	block, err := aes.NewCipher(bytes)
	if err != nil {
		return key{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return key{aead, text}, err
}

// createKey syncs the new key, so that it is on disk before anything is encrypted with it.
func createKey(path string) (key, error) {
	bytes := make([]byte, keySize)
	rand.Read(bytes)
	text := []byte(hex.EncodeToString(bytes) + "\n")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return key{}, fmt.Errorf("creating the key file: %w", err)
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return key{}, errors.Join(fmt.Errorf("writing the key file: %w", err), os.Remove(path))
	}
	return parseKey(path, text)
}
