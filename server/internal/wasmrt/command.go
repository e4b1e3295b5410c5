package wasmrt

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/sys"

	"headrace/server/internal/pause"
)

// Entry is the export at which a WASI command starts.
const Entry = "_start"

// Command is one run of a WASI command. It has the clock and random numbers, and no files, sockets or environment.
type Command struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs a command in a fresh instance. It returns the cause of ctx if that ends first.
func (m *Module) Run(ctx context.Context, command Command) error {
	// wazero's own sleep would outlast the context.
	sleep := func(nanoseconds int64) { _ = pause.For(ctx, time.Duration(nanoseconds)) }
	config := wazero.NewModuleConfig().WithName("").WithArgs("main").WithStartFunctions(Entry).
		WithStdin(command.Stdin).WithStdout(command.Stdout).WithStderr(command.Stderr).
		WithSysWalltime().WithSysNanotime().WithNanosleep(sleep).WithRandSource(rand.Reader)
	module, err := m.runtime.InstantiateModule(ctx, m.compiled, config)
	if err == nil {
		err = module.Close(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return fmt.Errorf("exit code %d", exit.ExitCode())
	}
	if err != nil {
		trap, _, _ := strings.Cut(err.Error(), "\n") // a stack trace follows
		return errors.New(trap)
	}
	return nil
}
