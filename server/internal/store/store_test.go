package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var notes = Bucket[string]("notes")

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func update(t *testing.T, s *Store, write func(*Tx) error) {
	t.Helper()
	if err := s.Update(write); err != nil {
		t.Fatal(err)
	}
}

func TestRecordsUnderAKey(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	update(t, s, func(tx *Tx) error {
		return errors.Join(
			notes.Put(tx, KeyOf("a", Ordinal[int64](10)), "ten"),
			notes.Put(tx, KeyOf("a", Ordinal[int64](9)), "nine"),
			notes.Put(tx, KeyOf("ab", "1"), "neighbour"))
	})
	s.Close()
	update(t, open(t, dir), func(tx *Tx) error {
		if got, _ := notes.List(tx, "a"); !slices.Equal(got, []string{"nine", "ten"}) {
			t.Errorf("List = %q", got)
		}
		if got, _ := notes.Last(tx, "a", 1); !slices.Equal(got, []string{"ten"}) {
			t.Errorf("Last = %q", got)
		}
		err := notes.DeleteAll(tx, "a")
		if got, _ := notes.List(tx, ""); !slices.Equal(got, []string{"neighbour"}) {
			t.Errorf("after DeleteAll, List = %q", got)
		}
		return err
	})
}

func TestFailedUpdateWritesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	refused := errors.New("refused")
	err := s.Update(func(tx *Tx) error {
		tx.OnCommit(func() { t.Error("OnCommit ran") })
		return errors.Join(notes.Put(tx, "a", "lost"), refused)
	})
	if !errors.Is(err, refused) {
		t.Fatalf("Update = %v", err)
	}
	update(t, s, func(tx *Tx) error {
		_, found, err := notes.Get(tx, "a")
		if found {
			t.Error("the record was kept")
		}
		return err
	})
}

func TestSecondOpenIsRefused(t *testing.T) {
	dir := t.TempDir()
	open(t, dir)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "another Headrace server") {
		t.Fatalf("Open = %v", err)
	}
}

func TestOpenWaitsForALockThatIsAboutToGo(t *testing.T) {
	dir := t.TempDir()
	leaving, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(lockWait/20, func() { _ = leaving.Close() })
	open(t, dir)
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	update(t, s, func(tx *Tx) error { return formats.Put(tx, "format", Format+1) })
	s.Close()
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "newer Headrace") {
		t.Fatalf("Open = %v", err)
	}
}

func TestFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	s := open(t, filepath.Join(t.TempDir(), "data"))
	for _, path := range []string{s.Path(), s.Path(FileName)} {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}
