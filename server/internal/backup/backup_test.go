package backup

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
)

const passphrase = "correct horse battery"

var counts = store.Bucket[int]("counts")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func give(text string) func() (string, error) { return func() (string, error) { return text, nil } }

// backUp archives a folder while a writer keeps two counts equal.
func backUp(t *testing.T, passphrase string) (archive, key []byte) {
	db := must(store.Open(t.TempDir()))
	defer db.Close()
	vault := must(secrets.Open(db))
	must(0, db.Update(func(tx *store.Tx) error { return vault.Put(tx, "password", "marker") }))
	noise := make([]byte, 1<<18)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	for name, content := range map[string][]byte{"files/a b/ü.csv": []byte("id\n1\n"), "files/noise": noise, "files/cache/kept": nil, "cache/left": nil} {
		must(0, errors.Join(os.MkdirAll(filepath.Dir(db.Path(name)), 0o700), os.WriteFile(db.Path(name), content, 0o600)))
	}
	must(0, os.Link(db.Path("files/noise"), db.Path("files/forked")))
	var writer sync.WaitGroup
	done := make(chan struct{})
	writer.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-done:
				return
			default:
				must(0, db.Update(func(tx *store.Tx) error { return errors.Join(counts.Put(tx, "a", n), counts.Put(tx, "b", n)) }))
			}
		}
	})
	var out bytes.Buffer
	must(0, Write(t.Context(), &out, db, vault, passphrase))
	close(done)
	writer.Wait()
	return out.Bytes(), must(os.ReadFile(db.Path(secrets.KeyFileName)))
}

func wantWhole(t *testing.T, dir string) {
	t.Helper()
	db := must(store.Open(dir))
	defer db.Close()
	vault := must(secrets.Open(db))
	must(0, db.View(func(tx *store.Tx) error {
		secret, _, err := vault.Get(tx, "password")
		if both := must(counts.List(tx, "")); secret != "marker" || len(both) > 0 && both[0] != both[1] {
			t.Errorf("restored the secret %q and the counts %v", secret, both)
		}
		return err
	}))
	must(os.Stat(db.Path("files/cache/kept")))
	if !os.SameFile(must(os.Stat(db.Path("files/noise"))), must(os.Stat(db.Path("files/forked")))) {
		t.Error("a hard link became a copy")
	}
	if _, err := os.Stat(db.Path("cache/left")); err == nil || string(must(os.ReadFile(db.Path("files/a b/ü.csv")))) != "id\n1\n" {
		t.Error("the cache was restored, or a file was not")
	}
}

func TestWithoutAPassphraseTheKeyIsLeftOut(t *testing.T) {
	archive, key := backUp(t, "")
	dir := filepath.Join(t.TempDir(), "new")
	if restored := must(Restore(t.Context(), bytes.NewReader(archive), dir, nil)); restored.HasKey {
		t.Fatal("the backup has the key")
	}
	must(0, os.WriteFile(filepath.Join(dir, secrets.KeyFileName), key, 0o600))
	wantWhole(t, dir)
	if _, err := Restore(t.Context(), bytes.NewReader(archive), dir, nil); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("restoring over a folder in use: %v", err)
	}
}

func TestWithAPassphraseEverythingComesBack(t *testing.T) {
	archive, _ := backUp(t, passphrase)
	dir := t.TempDir()
	if _, err := Restore(t.Context(), bytes.NewReader(archive), dir, give("another")); err == nil || !strings.Contains(err.Error(), "passphrase") {
		t.Errorf("a wrong passphrase: %v", err)
	}
	taken := t.TempDir()
	must(0, os.WriteFile(filepath.Join(taken, secrets.KeyFileName), []byte("another server's"), 0o600))
	if _, err := Restore(t.Context(), bytes.NewReader(archive), taken, give(passphrase)); err == nil || !strings.Contains(err.Error(), "overwrites nothing") {
		t.Errorf("restoring over another key: %v", err)
	}
	if restored := must(Restore(t.Context(), bytes.NewReader(archive), dir, give(passphrase))); !restored.HasKey {
		t.Fatal("the backup lacks the key")
	}
	wantWhole(t, dir)
}

func TestABadFileRestoresNothing(t *testing.T) {
	archive, _ := backUp(t, "")
	flipped := bytes.Clone(archive)
	flipped[len(flipped)/2] ^= 1
	for name, bad := range map[string]struct {
		content []byte
		want    error
	}{
		"empty":          {nil, errNotABackup},
		"another file":   {[]byte("id,amount\n1,2\n"), errNotABackup},
		"half":           {archive[:len(archive)/2], errDamaged},
		"a byte missing": {archive[:len(archive)-1], errDamaged},
		"a bit flipped":  {flipped, errDamaged},
	} {
		dir := t.TempDir()
		if _, err := Restore(t.Context(), bytes.NewReader(bad.content), dir, nil); !errors.Is(err, bad.want) || len(must(os.ReadDir(dir))) > 0 {
			t.Errorf("%s: %v, leaving %v", name, err, must(os.ReadDir(dir)))
		}
	}
}
