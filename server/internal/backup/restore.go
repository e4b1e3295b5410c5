package backup

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"filippo.io/age"
	"github.com/klauspost/compress/zstd"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
)

const (
	ageIntro = "age-encryption.org/"
	// stagingDir is inside the folder, which may be a mount point.
	stagingDir = ".restoring"
)

var errNotABackup = errors.New("this is not a file that `headrace backup` wrote")

// Restored says what a backup held.
type Restored struct {
	Created time.Time `json:"created"`
	Files   int       `json:"files"`
	HasKey  bool      `json:"has_key"`
}

// Restore unpacks a backup into a folder that is empty or missing, and leaves it empty if that fails.
// It calls passphrase if the backup has one.
func Restore(ctx context.Context, r io.Reader, dir string, passphrase func() (string, error)) (Restored, error) {
	if err := requireEmpty(dir); err != nil {
		return Restored{}, err
	}
	plain, err := decrypt(bufio.NewReader(r), passphrase)
	if err != nil {
		return Restored{}, err
	}
	staging := filepath.Join(dir, stagingDir)
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(staging, 0o700)); err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(staging)
	restored, err := unpack(ctx, plain, staging)
	if err != nil {
		return Restored{}, err
	}
	key, err := os.ReadFile(filepath.Join(staging, secrets.KeyFileName))
	restored.HasKey = err == nil
	if present, err := os.ReadFile(filepath.Join(dir, secrets.KeyFileName)); err == nil && restored.HasKey && !bytes.Equal(present, key) {
		return Restored{}, fmt.Errorf("%s has another %s than the backup, and restoring overwrites nothing; choose a new folder", dir, secrets.KeyFileName)
	}
	entries, err := os.ReadDir(staging)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(staging, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return restored, err
}

// requireEmpty allows the key file, which a backup without a passphrase needs beside it.
func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains([]string{stagingDir, secrets.KeyFileName, "lost+found"}, entry.Name()) {
			return fmt.Errorf("%s is not empty (it has %s), and restoring overwrites nothing; choose a new folder", dir, entry.Name())
		}
	}
	return nil
}

func decrypt(r *bufio.Reader, passphrase func() (string, error)) (io.Reader, error) {
	if intro, _ := r.Peek(len(ageIntro)); string(intro) != ageIntro {
		return r, nil
	}
	given, err := passphrase()
	if err != nil {
		return nil, err
	}
	identity, err := age.NewScryptIdentity(given)
	if err != nil {
		return nil, err
	}
	plain, err := age.Decrypt(r, identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.New("that is not this backup's passphrase")
	}
	return plain, damaged(err)
}

func unpack(ctx context.Context, r io.Reader, dir string) (Restored, error) {
	decompressed, err := zstd.NewReader(r)
	if err != nil {
		return Restored{}, err
	}
	defer decompressed.Close()
	entries := tar.NewReader(readFunc(func(data []byte) (int, error) {
		n, err := decompressed.Read(data)
		return n, damaged(err)
	}))
	about, err := readManifest(entries)
	if err != nil {
		return Restored{}, err
	}
	root, err := os.OpenRoot(dir) // no entry can lead out of it
	if err != nil {
		return Restored{}, err
	}
	defer root.Close()
	restored := Restored{Created: about.Created}
	for ctx.Err() == nil {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, decompressed) // the checksum comes last
			return restored, damaged(err)
		}
		if err == nil {
			err = extract(root, header, entries)
		}
		if err != nil {
			return Restored{}, err
		}
		if header.Typeflag == tar.TypeReg {
			restored.Files++
		}
	}
	return Restored{}, ctx.Err()
}

func readManifest(entries *tar.Reader) (about manifest, err error) {
	switch header, err := entries.Next(); {
	case errors.Is(err, errDamaged) && !errors.Is(err, zstd.ErrMagicMismatch):
		return about, err
	case err != nil || header.Name != manifestName || json.NewDecoder(entries).Decode(&about) != nil:
		return about, errNotABackup
	case about.Format > store.Format:
		return about, fmt.Errorf("a newer Headrace wrote this backup (format %d; this one reads up to %d); upgrade Headrace to restore it", about.Format, store.Format)
	}
	return about, nil
}

func extract(root *os.Root, header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(header.Name, 0o700)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, header.Name)
	case tar.TypeLink:
		return root.Link(header.Linkname, header.Name)
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close(), root.Chtimes(header.Name, header.ModTime, header.ModTime))
}

var errDamaged = errors.New("the backup is cut short or damaged")

func damaged(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("%w (%w)", errDamaged, err)
}

type readFunc func([]byte) (int, error)

func (read readFunc) Read(data []byte) (int, error) { return read(data) }
