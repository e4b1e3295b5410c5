package connect

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/shared/types"
)

// withheldFile lists, for the folder that it is in, digests of the column names that were cell
// values when a writer saved them, as after a pivot. Read back, they must still be kept from models.
const withheldFile = ".headrace-withheld"

// nameDigest is the same for a name and for what writing and reading it make of it.
func nameDigest(name string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(strings.TrimPrefix(name, "'"))))
	return hex.EncodeToString(sum[:8])
}

func withheldIn(dir string) (map[string]bool, error) {
	listed, err := os.ReadFile(filepath.Join(dir, withheldFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	digests := map[string]bool{}
	for digest := range strings.FieldsSeq(string(listed)) {
		digests[digest] = true
	}
	return digests, nil
}

// noteWithheld adds the columns that come from data to a folder's list.
func noteWithheld(dir string, columns []types.Column) error {
	if !slices.ContainsFunc(columns, func(column types.Column) bool { return column.FromData }) {
		return nil
	}
	known, err := withheldIn(dir)
	if err != nil {
		return err
	}
	var added []byte
	for _, column := range columns {
		if digest := nameDigest(column.Name); column.FromData && !known[digest] {
			added = append(added, digest+"\n"...)
		}
	}
	file, err := os.OpenFile(filepath.Join(dir, withheldFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(added)
	return errors.Join(err, file.Close())
}

// markWithheld sets FromData on the columns that the lists beside the files name.
func markWithheld(files []dataFile, columns []types.Column) error {
	dirs := mapped(files, func(file dataFile) string { return filepath.Dir(file.path) })
	for _, dir := range slices.Compact(dirs) {
		known, err := withheldIn(dir)
		if err != nil {
			return err
		}
		for i := 0; i < len(columns) && len(known) > 0; i++ {
			columns[i].FromData = columns[i].FromData || known[nameDigest(columns[i].Name)]
		}
	}
	return nil
}

// NoteWithheld lists the columns that come from data, for a write to somewhere outside the folder.
func (f Folder) NoteWithheld(columns []types.Column) error { return noteWithheld(f.Dir, columns) }

// MarkWithheld sets FromData on the columns that NoteWithheld has listed.
func (f Folder) MarkWithheld(columns []types.Column) error {
	return markWithheld([]dataFile{{path: filepath.Join(f.Dir, withheldFile)}}, columns)
}
