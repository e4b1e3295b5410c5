package cli

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"headrace/server/internal/instance"
	"headrace/server/internal/remote"
	"headrace/server/internal/workspace"
)

func keyCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "key", Short: "Look after the key that encrypts a server's secrets"}
	command.AddCommand(rotateKeyCommand(a), resetKeyCommand(a))
	return command
}

func rotateKeyCommand(a *app) *cobra.Command {
	var server serverFlags
	command := &cobra.Command{
		Use:   "rotate",
		Short: "Encrypt every secret under a new key",
		Long:  "Encrypt every secret under a new key, which replaces the key file. The server may be running.\nEarlier backups without a passphrase still need the old key.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var rotated struct{ Secrets int }
			err := server.onFolderOrServer(
				func(idle *instance.Instance) (err error) {
					rotated.Secrets, err = idle.RotateKey(workspace.Owner)
					return err
				},
				func(client remote.Client) error {
					return client.Call(command.Context(), http.MethodPost, "/api/key/rotation", nil, &rotated)
				})
			if err != nil {
				return err
			}
			return a.printSecrets(rotated.Secrets, "Secrets encrypted under the new key: %d. Keep a copy of the new key file.\n")
		},
	}
	server.addTo(command)
	return command
}

func resetKeyCommand(a *app) *cobra.Command {
	var data dataFlags
	var confirmed bool
	command := &cobra.Command{
		Use:   "reset",
		Short: "Give up the secrets of a data folder whose key is lost",
		Long: "Delete every secret of a data folder whose key is lost, so that the server can start with a new key.\n" +
			"Secret variables, model keys and the like must then be set again. All else is kept.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := data.requireFolder(); err != nil {
				return err
			}
			if !confirmed {
				return usagef("this deletes every secret in %s for good; confirm with --delete-secrets", data.dir)
			}
			count, err := instance.ForgetSecrets(data.dir, data.keyPath())
			if err != nil {
				return err
			}
			return a.printSecrets(count, "Secrets deleted: %d. The server can start again.\n")
		},
	}
	data.addTo(command)
	command.Flags().BoolVar(&confirmed, "delete-secrets", false, "confirm it")
	return command
}

func (a *app) printSecrets(count int, format string) error {
	if a.json {
		return a.printJSON(fields{"secrets": count})
	}
	_, err := fmt.Fprintf(a.stdout, format, count)
	return err
}
