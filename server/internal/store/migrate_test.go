package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func noteIn(t *testing.T, file string) (note string, format int) {
	t.Helper()
	db, err := bolt.Open(file, 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.View(func(opened *bolt.Tx) (err error) {
		tx := &Tx{tx: opened}
		note, _, _ = notes.Get(tx, "a")
		format, _, err = formats.Get(tx, formatKey)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return note, format
}

func TestMigrationIsAllOrNothingAndTakesASnapshot(t *testing.T) {
	dir := t.TempDir()
	rewrite := Migration{To: Format, Apply: func(tx *Tx) error { return notes.Put(tx, "a", "new") }}
	broken := Migration{To: Format, Apply: func(*Tx) error { return errors.New("broken") }}
	s, err := Open(dir, broken)
	if _, statErr := os.Stat(filepath.Join(dir, SnapshotsDir)); err != nil || statErr == nil {
		t.Fatalf("a new folder was migrated: %v", err)
	}
	update(t, s, func(tx *Tx) error { return errors.Join(formats.Put(tx, formatKey, 1), notes.Put(tx, "a", "old")) })
	s.Close()

	if _, err := Open(dir, rewrite, broken); err == nil || !strings.Contains(err.Error(), "can still open it") {
		t.Fatalf("Open = %v", err)
	}
	if note, format := noteIn(t, filepath.Join(dir, FileName)); note != "old" || format != 1 {
		t.Errorf("a failed migration left %q in format %d", note, format)
	}

	if s, err = Open(dir, rewrite); err != nil {
		t.Fatal(err)
	}
	s.Close()
	if note, format := noteIn(t, filepath.Join(dir, FileName)); note != "new" || format != Format {
		t.Errorf("the migration left %q in format %d", note, format)
	}
	if note, format := noteIn(t, filepath.Join(dir, SnapshotsDir, "format-1.db")); note != "old" || format != 1 {
		t.Errorf("the snapshot has %q in format %d", note, format)
	}
}
