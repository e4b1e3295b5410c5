package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"headrace/server/internal/instance"
	"headrace/server/internal/remote"
	"headrace/server/internal/store"
)

const defaultURL = "http://127.0.0.1:7480"

// serverFlags name a running server: by its address and a token, or by its data folder.
type serverFlags struct {
	dataFlags
	url string
}

func (f *serverFlags) addTo(command *cobra.Command) {
	f.dataFlags.addTo(command)
	command.Flags().StringVar(&f.url, "url", "",
		"the server's `address`, to which HEADRACE_TOKEN is sent (HEADRACE_URL; by default the server that has the data folder open)")
	command.MarkFlagsMutuallyExclusive("url", "dir")
}

// address is empty if the data folder is to say.
func (f serverFlags) address() string {
	if f.dir != defaultDataDir {
		return ""
	}
	return cmp.Or(f.url, os.Getenv("HEADRACE_URL"))
}

func (f serverFlags) client() (remote.Client, error) {
	address, token := f.address(), os.Getenv("HEADRACE_TOKEN")
	if address == "" {
		found, err := readContact(f.dir)
		switch {
		case !errors.Is(err, fs.ErrNotExist):
			return remote.Client{URL: found.URL, Token: found.Token}, err
		case f.dir != defaultDataDir:
			return remote.Client{}, usagef("no server has %s open; start one with `headrace serve --dir`", f.dir)
		}
	}
	if token == "" {
		return remote.Client{}, usagef("set HEADRACE_TOKEN to an API token, or name the running server's data folder with --dir")
	}
	return remote.Client{URL: cmp.Or(address, defaultURL), Token: token}, nil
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
