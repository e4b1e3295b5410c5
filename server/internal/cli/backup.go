package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"headrace/server/internal/instance"
	"headrace/server/internal/remote"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

func backupCommand(a *app) *cobra.Command {
	var server serverFlags
	var ask bool
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a server's whole state to one file",
		Long: "Write a server's whole state to one file, whether or not it is running.\n" +
			"With a passphrase, from " + passphraseVariable + " or --passphrase, the file is encrypted and holds the key of the secrets.\n" +
			"Without one, the key is left out.",
		Args: oneArgument,
		RunE: func(command *cobra.Command, args []string) (err error) {
			passphrase := os.Getenv(passphraseVariable)
			if ask {
				if passphrase, err = a.newPassphrase(); err != nil {
					return err
				}
			}
			return a.backUp(command.Context(), server, args[0], passphrase)
		},
	}
	server.addTo(command)
	command.Flags().BoolVar(&ask, "passphrase", false, "ask for a passphrase, so that the backup includes the key")
	return command
}

func (a *app) backUp(ctx context.Context, server serverFlags, path, passphrase string) error {
	size, err := store.WriteWhole(path, func(w io.Writer) error {
		return server.onFolderOrServer(
			func(idle *instance.Instance) error { return idle.BackUp(ctx, workspace.Owner, w, passphrase) },
			func(client remote.Client) error {
				answer, err := client.Open(ctx, http.MethodPost, "/api/backup", fields{"passphrase": passphrase})
				if err != nil {
					return err
				}
				defer answer.Close()
				if _, err := io.Copy(w, answer); err != nil {
					return fmt.Errorf("the backup was cut off, so no file was written: %w", err)
				}
				return nil
			})
	})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(fields{"file": path, "bytes": size, "has_key": passphrase != ""})
	}
	key := "The key of the secrets is left out: keep a copy of the key file, or use --passphrase to include it."
	if passphrase != "" {
		key = "It is encrypted and includes the key of the secrets. It cannot be restored without the passphrase."
	}
	_, err = fmt.Fprintf(a.stdout, "Wrote %s (%s).\n%s\n", printable(path), humanize.Bytes(uint64(size)), key)
	return err
}
