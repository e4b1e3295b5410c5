package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"headrace/server/internal/backup"
	"headrace/server/internal/instance"
	"headrace/server/internal/remote"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const passphraseVariable = "HEADRACE_PASSPHRASE"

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
	size, err := writeWhole(path, func(w io.Writer) error {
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

// onFolderOrServer works on the data folder itself, unless a server has it open or one is named.
func (f serverFlags) onFolderOrServer(onFolder func(*instance.Instance) error, onServer func(remote.Client) error) error {
	missing := f.requireFolder()
	switch {
	case f.address() != "":
	case missing == nil:
		idle, err := instance.OpenIdle(f.dir, f.keyPath())
		if err == nil {
			return errors.Join(onFolder(idle), idle.Close())
		} else if !errors.Is(err, store.ErrInUse) {
			return err
		}
	case f.dir != defaultDataDir:
		return missing
	}
	client, err := f.client()
	if err != nil {
		return err
	}
	return onServer(client)
}

// writeWhole replaces the file at path only once fill has succeeded, and returns its size.
func writeWhole(path string, fill func(io.Writer) error) (int64, error) {
	file, err := os.CreateTemp(filepath.Dir(path), backup.UnfinishedPrefix)
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	err = fill(file)
	size, sizeErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, sizeErr, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(file.Name(), path)
}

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

func (a *app) newPassphrase() (string, error) {
	first, err := a.askPassphrase("Passphrase: ")
	if err != nil {
		return "", err
	}
	second, err := a.askPassphrase("The same again: ")
	if err == nil && (first != second || first == "") {
		err = errors.New("the two passphrases differ, or are empty")
	}
	return first, err
}

func (a *app) askPassphrase(prompt string) (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		return "", usagef("a passphrase is needed, and there is no terminal to ask in; set %s", passphraseVariable)
	}
	fmt.Fprint(a.stderr, prompt)
	defer fmt.Fprintln(a.stderr)
	typed, err := term.ReadPassword(input)
	return string(typed), err
}
