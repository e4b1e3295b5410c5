// Package cli is Headrace's command line. It parses arguments and prints; services do the work.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"headrace/server/internal/drivers"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
)

// The exit codes.
const (
	exitFault       = 1 // in the user's program or run
	exitUsage       = 2
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

// smallestMemoryLimit leaves DuckDB room for its read buffers.
const smallestMemoryLimit = 64 * humanize.MByte

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("already reported")

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app is what every command shares.
type app struct {
	stdout, stderr io.Writer
	keyboard       *bufio.Reader
	json           bool // --format json
	engine         string
	memoryLimit    int64 // in bytes; 0 for the default
	scripts        script.Config
	mcp            *mcpCall // set if a model has called the command
	started        bool     // the arguments were accepted
}

// Main runs the command in os.Args and returns the exit code.
func Main() int {
	script.ServeIfChild()
	engine.ServeIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait for the cleaning up

	a := &app{stdout: os.Stdout, stderr: os.Stderr, keyboard: keyboard()}
	command, err := a.rootCommand().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	_, isUsage := errors.AsType[usageError](err)
	isUsage = isUsage || !a.started
	if !errors.Is(err, errReported) {
		a.printError(err, isUsage, command)
	}
	switch {
	case isUsage:
		return exitUsage
	case ctx.Err() != nil:
		return exitInterrupted
	default:
		return exitFault
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "headrace",
		Short:         "Say what you want, and get a pipeline, script, workflow or app that you can see, check, undo and run",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	format := root.PersistentFlags().String("format", "text", "output `format`: text or json")
	memory := root.PersistentFlags().String("memory-limit", os.Getenv("HEADRACE_MEMORY_LIMIT"),
		"memory that a run may use before it spills to disk, as a `size` such as 500MB (HEADRACE_MEMORY_LIMIT; default half of the machine's)")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if a.json = *format == "json"; !a.json && *format != "text" {
			return usagef("--format must be text or json, not %q", *format)
		}
		if *memory != "" {
			limit, err := humanize.ParseBytes(*memory)
			if err != nil || limit < smallestMemoryLimit || limit > math.MaxInt64 {
				return usagef("the memory limit must be a size of at least %s, not %q", humanize.Bytes(smallestMemoryLimit), *memory)
			}
			a.memoryLimit = int64(limit)
		}
		var err error
		a.scripts, err = script.ConfigFromEnvironment()
		if err := errors.Join(err, command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
			return err
		}
		a.started = true
		return nil
	}
	root.AddCommand(
		adminCommand(a),
		askCommand(a),
		backupCommand(a),
		checkCommand(a),
		convertCommand(a),
		diffCommand(a),
		evalCommand(a),
		keyCommand(a),
		mcpCommand(a),
		mergeCommand(a),
		pluginCommand(a),
		pullCommand(a),
		pushCommand(a),
		restoreCommand(a),
		runCommand(a),
		serveCommand(a),
	)
	return root
}

// version is what Go made of the tag or commit that was built.
func version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return fmt.Sprintf("%s (%s, %s/%s)", build.Main.Version, build.GoVersion, runtime.GOOS, runtime.GOARCH)
}

// runnerConfig returns the settings that the command line gives every runner.
func (a *app) runnerConfig() runner.Config {
	return runner.Config{MemoryLimit: a.memoryLimit, Scripts: a.scripts, Drivers: drivers.All()}
}

// oneArgument accepts exactly one argument, which the command's usage line names.
func oneArgument(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("%s takes one argument and was given %d: %s", command.Name(), len(args), command.UseLine())
	}
	return nil
}

// exactly accepts as many arguments as the command's usage line names.
func exactly(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != n {
			return usagef("%s takes %d arguments and was given %d: %s", command.Name(), n, len(args), command.UseLine())
		}
		return nil
	}
}
