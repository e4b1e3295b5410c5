package secrets

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/store"
)

const marker = "marker-secret-4417"

// withSecret returns a store that holds marker under the name "key".
func withSecret(t *testing.T) *store.Store {
	t.Helper()
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	vault, err := Open(db)
	if err != nil {
		t.Fatal(err)
	}
	if err := db.Update(func(tx *store.Tx) error { return vault.Put(tx, "key", marker) }); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestSecretIsEncryptedAndBoundToItsName(t *testing.T) {
	db := withSecret(t)
	if raw, err := os.ReadFile(db.Path("headrace.db")); err != nil || bytes.Contains(raw, []byte(marker)) {
		t.Fatalf("the database is unreadable or holds the secret in the clear (%v)", err)
	}
	vault, err := Open(db)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *store.Tx) error {
		if got, _, err := vault.Get(tx, "key"); got != marker {
			t.Errorf("Get = %q, %v", got, err)
		}
		data, _, _ := sealed.Get(tx, "key")
		if err := errors.Join(sealed.Put(tx, "other", data), vault.Delete(tx, "key")); err != nil {
			return err
		}
		if _, _, err := vault.Get(tx, "other"); err == nil {
			t.Error("a secret could be read under another name")
		}
		if _, found, _ := vault.Get(tx, "key"); found {
			t.Error("a deleted secret was found")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBadKeyIsNamedAndLeftAlone(t *testing.T) {
	for want, content := range map[string]string{
		"is missing":     "",
		"is damaged":     "not a key",
		"is not the key": strings.Repeat("ab", keySize),
	} {
		t.Run(want, func(t *testing.T) {
			db := withSecret(t)
			path := db.Path(KeyFileName)
			err := os.Remove(path)
			if content != "" {
				err = os.WriteFile(path, []byte(content), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			if _, err := Open(db); err == nil || !strings.Contains(err.Error(), path+" "+want) {
				t.Errorf("Open = %v", err)
			}
			if after, _ := os.ReadFile(path); string(after) != content {
				t.Error("the key file was replaced")
			}
		})
	}
}
