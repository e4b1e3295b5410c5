package cli

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"headrace/server/internal/plugins"
	"headrace/server/internal/plugins/project"
	"headrace/server/internal/remote"
)

func pluginInstallCommand(a *app) *cobra.Command {
	var server serverFlags
	var approve bool
	command := &cobra.Command{
		Use: "install FILE.wasm", Short: "Install or upgrade a plugin in a running server", Args: oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			client, err := server.client()
			if err != nil {
				return err
			}
			plugin, err := a.installPlugin(command.Context(), client, args[0], approve)
			if err != nil {
				return err
			}
			return a.printInstalled(plugin)
		},
	}
	server.addTo(command)
	command.Flags().BoolVar(&approve, "approve", false, "grant what the plugin asks, without being asked")
	return command
}

func (a *app) installPlugin(ctx context.Context, client remote.Client, path string, approve bool) (plugin plugins.Plugin, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, project.Output)
	}
	file, err := os.Open(path)
	if err != nil {
		return plugin, err
	}
	defer file.Close()
	if err := client.Call(ctx, http.MethodPost, "/api/plugins", file, &plugin); err != nil || plugin.Pending == nil {
		return plugin, err
	}
	for _, ask := range plugin.Asks {
		fmt.Fprintln(a.stderr, printable(ask.Tool+" asks to "+ask.To))
	}
	if !approve && !a.confirm(ctx, "Grant this?") {
		return plugin, fmt.Errorf("%s %s waits for approval: run this again with --approve, or approve it under Settings, Plugins",
			plugin.Name, plugin.Pending.Manifest.Version)
	}
	var approved plugins.Plugin
	err = client.Call(ctx, http.MethodPost, "/api/plugins/"+plugin.Name+"/approve", fields{"digest": plugin.Pending.Digest}, &approved)
	return approved, err
}

func (a *app) printInstalled(plugin plugins.Plugin) error {
	if a.json {
		return a.printJSON(plugin)
	}
	for _, secret := range plugin.Secrets {
		if !secret.Set {
			fmt.Fprintf(a.stderr, "Set its secret %s under Settings, Plugins.\n", secret.Name)
		}
	}
	if !plugin.Enabled {
		fmt.Fprintln(a.stderr, "It is disabled; enable it under Settings, Plugins.")
	}
	_, err := fmt.Fprintf(a.stdout, "Installed %s %s.\n", plugin.Name, plugin.Installed.Manifest.Version)
	return err
}
