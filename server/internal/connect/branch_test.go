package connect

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAWriteInPlaceAfterUnshareStaysInItsFolder(t *testing.T) {
	parent, fork := Folder{Dir: t.TempDir()}, Folder{Dir: t.TempDir()}
	const name = "out/part.csv"
	err := errors.Join(
		os.Mkdir(filepath.Join(parent.Dir, "out"), 0o700), os.WriteFile(filepath.Join(parent.Dir, name), []byte("before"), 0o600),
		parent.Branch(fork.Dir), fork.Unshare())
	copied, _ := os.ReadFile(filepath.Join(fork.Dir, name))
	err = errors.Join(err, os.WriteFile(filepath.Join(fork.Dir, name), []byte("after"), 0o600))
	if kept, _ := os.ReadFile(filepath.Join(parent.Dir, name)); err != nil || string(copied) != "before" || string(kept) != "before" {
		t.Errorf("the fork had %q and the parent has %q: %v", copied, kept, err)
	}
}

func TestADatabaseIsCopiedAsItWasAtOneMoment(t *testing.T) {
	for writes, want := range map[int]error{2: nil, 100: ErrChanging} {
		from, to := filepath.Join(t.TempDir(), "shop.db"), filepath.Join(t.TempDir(), "shop.db")
		content := []byte("page")
		write := func() error {
			content = append(content, '+')
			return errors.Join(os.WriteFile(from, content, 0o600), os.WriteFile(from+"-wal", content, 0o600))
		}
		err := errors.Join(write(), copyAtRest(from, to, func(from, to string) error {
			if writes--; writes >= 0 {
				return errors.Join(copyFile(from, to), write())
			}
			return copyFile(from, to)
		}))
		database, _ := os.ReadFile(to)
		log, _ := os.ReadFile(to + "-wal")
		if !errors.Is(err, want) || err == nil && (string(database) != string(content) || string(log) != string(content)) {
			t.Errorf("copied %q and %q of %q: %v", database, log, content, err)
		}
	}
}
