// Package backup turns a data folder into one file, and back.
//
// The file is a tar archive compressed with zstd: a manifest, the database, then the files beside it.
// With a passphrase it also holds the key of the secrets, and the whole is encrypted with age.
package backup

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"filippo.io/age"
	"github.com/klauspost/compress/zstd"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
)

const (
	manifestName  = "headrace-backup.json"
	minPassphrase = 12
	// minLinkedBytes keeps the many small logs out of the table of files that may have links.
	minLinkedBytes = 64 << 10
)

// leftOut is what a data folder has at its top that is rebuilt, or belongs to one machine or one start.
var leftOut = []string{store.FileName, store.SnapshotsDir, store.CacheDir, store.SourceCacheDir, store.TempDir, store.ContactFile}

type manifest struct {
	Format  int       `json:"format"`
	Created time.Time `json:"created"`
}

// CheckPassphrase refuses one that is given but too short.
func CheckPassphrase(passphrase string) error {
	if passphrase != "" && utf8.RuneCountInString(passphrase) < minPassphrase {
		return fmt.Errorf("A backup's passphrase needs at least %d characters.", minPassphrase)
	}
	return nil
}

// Write archives an open data folder, whose server may go on working. The database is as it was at one
// moment, and each file as it was when its turn came.
func Write(ctx context.Context, w io.Writer, db *store.Store, vault *secrets.Vault, passphrase string) error {
	// A copy, because a transaction that waited for a slow reader would stop the database from growing.
	snapshot, err := db.TempFile()
	if err != nil {
		return err
	}
	defer os.Remove(snapshot)
	var key []byte
	about := manifest{Created: time.Now()}
	if err := db.View(func(tx *store.Tx) (err error) {
		if about.Format, err = tx.Format(); err != nil {
			return err
		}
		if key, err = vault.KeyFile(tx); err != nil {
			return err
		}
		if err := tx.CopyTo(snapshot); err != nil {
			return fmt.Errorf("%w: %w", store.ErrUnwritable, err)
		}
		return nil
	}); err != nil {
		return fmt.Errorf("copying the database: %w", err)
	}

	var layers []io.Closer
	if passphrase != "" {
		encrypted, err := encrypt(w, passphrase)
		if err != nil {
			return err
		}
		w, layers = encrypted, append(layers, encrypted)
	}
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	a := archive{tar.NewWriter(compressed), map[stamp][]archived{}}
	encoded, _ := json.Marshal(about) // plain data
	err = errors.Join(a.addBytes(manifestName, encoded), a.addFile(store.FileName, snapshot))
	if err == nil && passphrase != "" {
		err = a.addBytes(secrets.KeyFileName, key)
	}
	if err == nil {
		err = a.addFolder(ctx, db, vault)
	}
	// After an error nothing is closed, so that what was written cannot pass for a whole backup.
	for _, layer := range slices.Backward(append(layers, compressed, a)) {
		if err == nil {
			err = layer.Close()
		}
	}
	return err
}

func encrypt(w io.Writer, passphrase string) (io.WriteCloser, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	return age.Encrypt(w, recipient)
}

type archive struct {
	*tar.Writer
	// files tells which are hard links to one another, as a fork's are to its parent's.
	files map[stamp][]archived
}

type stamp struct{ size, modified int64 }

type archived struct {
	name string
	info fs.FileInfo
}

func (a archive) addFolder(ctx context.Context, db *store.Store, vault *secrets.Vault) error {
	return fs.WalkDir(os.DirFS(db.Path()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case slices.Contains(leftOut, name) || vault.HoldsKey(db.Path(name)) || strings.HasPrefix(entry.Name(), store.UnfinishedPrefix):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			err = a.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o700})
		case entry.Type() == fs.ModeSymlink:
			var target string
			if target, err = os.Readlink(db.Path(name)); err == nil {
				err = a.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target})
			}
		case entry.Type().IsRegular():
			err = a.addFile(name, db.Path(name))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // deleted since it was listed
			return fmt.Errorf("archiving %s: %w", name, err)
		}
		return ctx.Err()
	})
}

func (a archive) addBytes(name string, data []byte) error {
	if err := a.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data)), ModTime: time.Now()}); err != nil {
		return err
	}
	_, err := a.Write(data)
	return err
}

// addFile takes a log that is still growing as far as it had come.
func (a archive) addFile(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	alike := stamp{info.Size(), info.ModTime().UnixNano()}
	for _, earlier := range a.files[alike] {
		if os.SameFile(earlier.info, info) {
			return a.WriteHeader(&tar.Header{Typeflag: tar.TypeLink, Name: name, Linkname: earlier.name})
		}
	}
	if info.Size() >= minLinkedBytes {
		a.files[alike] = append(a.files[alike], archived{name, info})
	}
	// PAX keeps the fractions of a second, by which a file is known to be unchanged.
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), Size: info.Size(), ModTime: info.ModTime(), Format: tar.FormatPAX}
	if err := a.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.CopyN(a, file, info.Size())
	return err
}
