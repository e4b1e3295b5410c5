package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"headrace/server/internal/pluginhost"
	"headrace/server/internal/plugins/project"
)

func pluginCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use: "plugin", Short: "Write, try and install a plugin with tools for the copilot", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("say what to do: new, build, call or install") },
	}
	command.AddCommand(pluginNewCommand(a), pluginBuildCommand(a), pluginCallCommand(a), pluginInstallCommand(a))
	return command
}

func pluginNewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "new DIR", Short: "Write a Go project with one tool, greet", Args: oneArgument,
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := project.New(args[0])
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(fields{"name": name, "dir": args[0]})
			}
			_, err = fmt.Fprintf(a.stdout, "Wrote the plugin %s. Its tools are in %s. Next:\n  headrace plugin build %s\n  headrace plugin call %s greet --input '{\"name\": \"world\"}'\n",
				name, filepath.Join(args[0], "main.go"), args[0], filepath.Join(args[0], project.Output))
			return err
		},
	}
}

func pluginBuildCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "build DIR", Short: "Compile a Go project to DIR/plugin.wasm, and check it", Args: oneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			file := filepath.Join(args[0], project.Output)
			if err := project.Build(command.Context(), args[0], file); err != nil {
				return err
			}
			plugin, err := project.Load(command.Context(), file)
			if err != nil {
				return err
			}
			defer plugin.Close()
			if a.json {
				return a.printJSON(fields{"file": file, "manifest": plugin.Manifest})
			}
			_, err = fmt.Fprintf(a.stdout, "Wrote %s: %s %s, with %s.\n", file, plugin.Manifest.Name, plugin.Manifest.Version, strings.Join(plugin.ToolNames(), ", "))
			return err
		},
	}
}

func pluginCallCommand(a *app) *cobra.Command {
	var trial project.Trial
	var input string
	var secrets []string
	command := &cobra.Command{
		Use:   "call FILE.wasm TOOL",
		Short: "Run a tool in the sandbox, with only the grants that the flags give",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			trial.Tool, trial.Input, trial.Secrets = args[1], json.RawMessage(input), map[string]string{}
			if !json.Valid(trial.Input) || trial.Time <= 0 {
				return usagef("--input must be JSON, and --timeout more than zero")
			}
			for _, secret := range secrets {
				name, value, given := strings.Cut(secret, "=")
				if trial.Secrets[name] = value; !given {
					trial.Secrets[name] = os.Getenv(name)
				}
			}
			plugin, err := project.Load(command.Context(), args[0])
			if err != nil {
				return err
			}
			defer plugin.Close()
			result, err := plugin.Try(command.Context(), trial)
			if err != nil {
				return usageError{err}
			}
			if log := strings.TrimSpace(result.Log); log != "" {
				fmt.Fprintln(a.stderr, printableLines(log))
			}
			if result.Error != "" {
				return errors.New(result.Error)
			}
			return a.printJSON(result.Value)
		},
	}
	flags := command.Flags()
	flags.StringVar(&input, "input", "{}", "the tool's input, as `JSON`")
	flags.StringSliceVar(&trial.Hosts, "allow-host", nil, "grant a `host` that the tool asks for; may be repeated")
	flags.BoolVar(&trial.Store, "allow-store", false, "grant a key-value store, which lasts for this call")
	flags.BoolVar(&trial.Manual, "allow-manual", false, "grant searching the manual")
	flags.BoolVar(&trial.NPM, "allow-npm", false, "let it look up packages in the npm registry")
	flags.StringArrayVar(&secrets, "secret", nil, "a secret as `NAME=VALUE`, or NAME alone to read that variable; may be repeated")
	flags.StringArrayVar(&trial.Attachments, "attach", nil, "attach a text `file`; may be repeated")
	flags.DurationVar(&trial.Time, "timeout", pluginhost.DefaultTime, "how long the tool may run")
	return command
}
