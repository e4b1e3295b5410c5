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
