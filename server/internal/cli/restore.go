package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/backup"
)

func restoreCommand(a *app) *cobra.Command {
	var data dataFlags
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Unpack a backup into a new data folder",
		Long:  "Unpack a backup into a data folder that is empty or missing.\nA passphrase comes from " + passphraseVariable + ", or is asked for.",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			return a.restore(command.Context(), args[0], data.dir)
		},
	}
	command.Flags().StringVar(&data.dir, "dir", defaultDataDir, "the new data `folder`")
	return command
}

func (a *app) restore(ctx context.Context, path, dir string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	restored, err := backup.Restore(ctx, file, dir, func() (string, error) {
		if passphrase := os.Getenv(passphraseVariable); passphrase != "" {
			return passphrase, nil
		}
		return a.askPassphrase("Passphrase: ")
	})
	if err != nil {
		return fmt.Errorf("restoring %s: %w", path, err)
	}
	if a.json {
		return a.printJSON(fields{"dir": dir, "created": restored.Created, "files": restored.Files, "has_key": restored.HasKey})
	}
	next := "Start it with `headrace serve --dir`."
	if !restored.HasKey {
		next = "The backup has no key. Copy the server's key file to " + printable(dataFlags{dir: dir}.keyPath()) + ", or name it with --key-file, before you start it."
	}
	_, err = fmt.Fprintf(a.stdout, "Restored the backup of %s into %s.\n%s\n", restored.Created.Format(time.DateTime), printable(dir), next)
	return err
}
