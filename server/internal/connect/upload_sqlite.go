package connect

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/shared/plan"
)

// What keeps a SQLite file from being uploaded.
var (
	ErrNotSQLite = errors.New("is not a SQLite database, or is named like a data file; end its name in .db")
	ErrInUse     = errors.New("is being written, or a write to it was cut off; it cannot be replaced now")
)

// sqliteLogs end the names of the files that hold a database's latest writes.
var sqliteLogs = []string{"-wal", "-journal"}

// SaveSQLite is Save for a SQLite database, which pipelines reach through a resource.
func (f Folder) SaveSQLite(name string, content io.Reader, replace bool) error {
	const magic = "SQLite format 3\x00"
	buffered := bufio.NewReader(content)
	if start, _ := buffered.Peek(len(magic)); string(start) != magic || plan.FormatOf(name) != "" {
		return fmt.Errorf("%q %w", name, ErrNotSQLite)
	}
	staged, err := f.stage(name, buffered, true)
	if err != nil {
		return err
	}
	defer staged.Discard()
	for _, suffix := range sqliteLogs { // SQLite would play the old file's log into the new one
		if log, err := os.Stat(staged.path + suffix); err == nil && log.Size() > 0 {
			return fmt.Errorf("%q %w", name, ErrInUse)
		}
	}
	return staged.Commit(replace)
}

func isSQLiteName(name string) bool {
	return slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(name)))
}
