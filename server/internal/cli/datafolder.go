package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/shared/plainjson"
)

const defaultDataDir = "headrace-data"

// dataFlags name a data folder and the key of its secrets.
type dataFlags struct{ dir, keyFile string }

func (f *dataFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.dir, "dir", defaultDataDir, "the data `folder`")
	command.Flags().StringVar(&f.keyFile, "key-file", os.Getenv("HEADRACE_KEY_FILE"),
		"the `file` with the key of the secrets (HEADRACE_KEY_FILE; default secret.key in the data folder)")
}

func (f dataFlags) keyPath() string {
	return cmp.Or(f.keyFile, filepath.Join(f.dir, secrets.KeyFileName))
}

// requireFolder keeps a mistyped --dir from becoming a new data folder.
func (f dataFlags) requireFolder() error {
	if _, err := os.Stat(filepath.Join(f.dir, store.FileName)); errors.Is(err, fs.ErrNotExist) {
		return usagef("%s is not a data folder: it has no %s; name the right one with --dir", f.dir, store.FileName)
	}
	return nil
}

// contact is how a command reaches the server that has a data folder open. Whoever can read the
// folder has its store too, so the token gives them nothing more.
type contact struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

func (c contact) leaveIn(db *store.Store) (withdraw func(), err error) {
	path := db.Path(store.ContactFile)
	return func() { _ = os.Remove(path) }, os.WriteFile(path, plainjson.Of(c), 0o600)
}

func readContact(dir string) (c contact, err error) {
	text, err := os.ReadFile(filepath.Join(dir, store.ContactFile))
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return c, fmt.Errorf("finding the server that has %s open: %w", dir, err)
	}
	return c, nil
}
