package secrets

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"headrace/server/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantSecret(t *testing.T, db *store.Store, name store.Key, want string) {
	t.Helper()
	vault := must(Open(db))
	if err := db.View(func(tx *store.Tx) error {
		got, _, err := vault.Get(tx, name)
		if got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func TestRotationKeepsSecretsWrittenMeanwhile(t *testing.T) {
	db := withSecret(t)
	vault, old := must(Open(db)), must(os.ReadFile(db.Path(KeyFileName)))
	var all sync.WaitGroup
	for n := range int64(60) {
		all.Go(func() {
			if n%10 == 0 {
				must(vault.Rotate())
			}
			must(0, db.Update(func(tx *store.Tx) error { return vault.Put(tx, store.Key(store.Ordinal(n)), marker) }))
		})
	}
	all.Wait()
	if count := must(vault.Rotate()); count != 61 || bytes.Equal(old, must(os.ReadFile(db.Path(KeyFileName)))) {
		t.Errorf("rotated %d secrets, or left the key file as it was", count)
	}
	for n := range int64(60) {
		wantSecret(t, db, store.Key(store.Ordinal(n)), marker)
	}
	must(0, os.WriteFile(db.Path(KeyFileName), old, 0o600))
	if _, err := Open(db); err == nil {
		t.Error("the old key still opens the store")
	}
}

func TestARotationThatWasCutShortIsSettled(t *testing.T) {
	db := withSecret(t)
	file := db.Path(KeyFileName)
	must(createKey(file + nextSuffix)) // before the store took it
	wantSecret(t, db, "key", marker)

	old := must(os.ReadFile(file))
	must(must(Open(db)).Rotate())
	must(0, os.Rename(file, file+nextSuffix)) // after the store took it
	must(0, os.WriteFile(file, old, 0o600))
	wantSecret(t, db, "key", marker)
	if _, err := os.Stat(file + nextSuffix); err == nil {
		t.Error("the new key was left beside the old")
	}
}

func TestForgettingLetsAStoreWithoutItsKeyOpen(t *testing.T) {
	db := withSecret(t)
	must(0, os.Remove(db.Path(KeyFileName)))
	if count := must(Forget(db)); count != 1 {
		t.Errorf("forgot %d secrets", count)
	}
	wantSecret(t, db, "key", "")
}
