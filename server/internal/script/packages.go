package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/sandbox"
)

const longestInstall = 15 * time.Minute

// requirement is a package that a script asks for. An empty spec allows any version.
type requirement struct{ name, spec string }

// packageManager pins one language's packages.
type packageManager interface {
	// covers reports whether lock has all that is wanted.
	covers(lock string, wanted []requirement) bool
	// resolve makes a lock, keeping the versions of an earlier one where it can.
	resolve(ctx context.Context, wanted []requirement, earlier string, log io.Writer) (string, error)
}

// lockFor returns a job's lock, completed if the script has come to need more.
func (r *Runtime) lockFor(ctx context.Context, manager packageManager, wanted []requirement, job Job) (string, error) {
	if manager.covers(job.Lock, wanted) {
		return job.Lock, nil
	}
	t, err := r.toolFor(job.Language)
	if err != nil {
		return "", err
	}
	// It is kept, so that such a script neither waits for the registry again nor changes under its author.
	dir, err := r.cached(ctx, locksFolder, digest(t.name, t.version, fmt.Sprint(wanted), job.Lock), func(dir string) error {
		lock, err := manager.resolve(ctx, wanted, job.Lock, job.Log)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "lock"), []byte(lock), 0o600)
	})
	if err != nil {
		return "", err
	}
	lock, err := os.ReadFile(filepath.Join(dir, "lock"))
	return string(lock), err
}

func sortedRequirements(wanted []requirement) []requirement {
	slices.SortFunc(wanted, func(a, b requirement) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.spec, b.spec)) })
	return slices.Compact(wanted)
}

// toolCall is one run of a package manager, a compiler or a parser.
type toolCall struct {
	// program replaces the tool's own.
	program string
	args    []string
	// dir is the working folder, which gets files. By default it is temporary.
	dir   string
	files map[string]string
	// collect names files to read afterwards, and gets their contents.
	collect map[string]string
	env     []string
	grant   sandbox.Grant
	log     io.Writer
}

// runTool runs a call in the sandbox, with a home and so a download cache of its own.
func (r *Runtime) runTool(ctx context.Context, t *tool, call toolCall) error {
	home, err := r.makeFolder("job")
	if err != nil {
		return err
	}
	defer removeAll(home)
	call.dir = cmp.Or(call.dir, filepath.Join(home, "job"))
	root, err := os.OpenRoot(call.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range call.files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(name, []byte(content), 0o600)); err != nil {
			return err
		}
	}

	said := &tail{}
	command := exec.Command(cmp.Or(call.program, t.path), call.args...)
	command.Dir, command.Env = call.dir, slices.Concat(r.environment(t, home), call.env, quietSettings)
	command.Stdout = io.MultiWriter(call.log, said)
	command.Stderr, command.WaitDelay = command.Stdout, time.Second
	process, err := r.sandbox.Start(command, sandbox.Grant{
		Read: slices.Concat(t.reads, call.grant.Read), Write: append([]string{home, call.dir}, call.grant.Write...),
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestInstall, fmt.Errorf("it took more than %s", longestInstall))
	defer cancel()
	defer context.AfterFunc(ctx, process.Kill)()
	if err := process.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return errors.New(cmp.Or(withoutCredentials(said.lines(12)), err.Error()))
	}
	for name := range call.collect {
		content, err := readResult(root, name)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		call.collect[name] = string(content)
	}
	return nil
}

var urlCredentials = pattern(`://[^/@\s]+@`)

// withoutCredentials hides those of the operator's registry from the user.
func withoutCredentials(text string) string { return urlCredentials().ReplaceAllString(text, "://") }

func announce(log io.Writer, verb string, wanted []requirement) {
	names := make([]string, len(wanted))
	for i, each := range wanted {
		names[i] = each.name
	}
	fmt.Fprintf(log, "%s %s\n", verb, strings.Join(slices.Compact(names), ", "))
}

// operatorFile returns the file that a variable names, or else the one at that place in the operator's home.
func operatorFile(variable, inHome string) string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv(variable), os.Getenv(strings.ToLower(variable)), filepath.Join(home, inHome))
}

// findBeside returns the real path of a program, preferring the one that came with t.
func findBeside(t *tool, name string) (string, error) {
	path, err := exec.LookPath(filepath.Join(filepath.Dir(t.path), name))
	if err != nil {
		if path, err = exec.LookPath(name); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(path)
}
