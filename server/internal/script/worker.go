package script

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/sandbox"
)

// worker is a sandboxed process that runs jobs, one at a time.
//
// It reads a request as a line of JSON. All that it writes is the job's log, up to a line that
// starts with its marker and goes on with R and the result or E and the error, in JSON. So the
// log is complete when the reply comes. A reply too long for one atomic write is in the file
// `reply` instead.
//
// Its folder holds `code`, `tmp`, and `job`, which is the working folder and is emptied between jobs.
type worker struct {
	dir      string
	root     *os.Root // the script can write here too, so no link may lead out
	process  *sandbox.Process
	requests *os.File
	output   *os.File
	marker   []byte
	buffer   []byte
	shared   string
}

// request asks for one job.
type request struct {
	Entry string            `json:"entry"`
	Args  json.RawMessage   `json:"args"`
	Env   map[string]string `json:"env"`
	launch
}

// launch says how a program is started.
type launch struct {
	// File is the script, in the folder `code`.
	File string `json:"file,omitempty"`
	// Packages is the folder of those that it may import, and Modules are Python's names of the scripts that it does.
	Packages string   `json:"packages,omitempty"`
	Modules  []string `json:"modules,omitempty"`
	// Command is what the launcher starts for each job. Positional, for Bash alone, names the arguments to add.
	Command    []string `json:"command,omitempty"`
	Positional []string `json:"positional,omitzero"`
}

const (
	replyResult = 'R'
	replyError  = 'E'
	longestLine = 4000
)

func (r *Runtime) startWorker(t *tool, sharedDir string) (_ *worker, err error) {
	secret := rand.Text()
	w := &worker{marker: []byte("\x1e" + secret), shared: absolute(sharedDir)}
	if w.dir, err = r.makeFolder("code", "job"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			w.close()
		}
	}()
	if w.root, err = os.OpenRoot(w.dir); err != nil {
		return nil, err
	}
	if t.harness != "" {
		err = w.root.WriteFile(t.harness, harness(t.harness), 0o600)
	}
	packages := filepath.Join(r.config.CacheDir, packagesFolder)
	if err := errors.Join(err, w.reset(), os.MkdirAll(packages, 0o700)); err != nil {
		return nil, err
	}

	var input, output *os.File
	if input, w.requests, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer input.Close()
	if w.output, output, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer output.Close()
	command := exec.Command(t.worker[0], t.worker[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = w.dir, r.environment(t, w.dir), output, output
	if runtime.GOOS == "windows" { // which passes on no other file
		command.Stdin, command.Args = input, append(command.Args, "0", secret)
	} else {
		command.ExtraFiles, command.Args = []*os.File{input}, append(command.Args, "3", secret)
	}
	w.process, err = r.sandbox.Start(command, sandbox.Grant{Read: append(slices.Clip(t.reads), packages), Write: []string{w.dir, w.shared}})
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", t.name, err)
	}
	go func() { // where daemons cannot be found, one may keep the pipe open
		<-w.process.Done()
		_ = w.output.SetReadDeadline(time.Now().Add(time.Second))
	}()
	return w, nil
}

func (w *worker) alive() bool {
	select {
	case <-w.process.Done():
		return false
	default:
		return true
	}
}

func (w *worker) close() {
	if w.process != nil {
		w.process.Kill()
	}
	w.requests.Close()
	w.output.Close()
	if w.root != nil {
		w.root.Close()
	}
	removeAll(w.dir)
}

// install gives the process its program.
func (w *worker) install(p *program) error {
	for name, content := range p.files {
		name = filepath.Join("code", name)
		if err := errors.Join(w.root.MkdirAll(filepath.Dir(name), 0o700), w.root.WriteFile(name, content, 0o600)); err != nil {
			return err
		}
	}
	if p.binary != "" { // a copy, since a link would let the script change the cache
		content, err := os.ReadFile(p.binary)
		if err != nil {
			return err
		}
		return w.root.WriteFile(filepath.Join("code", filepath.Base(p.binary)), content, 0o700)
	}
	if p.nodeModules != "" {
		return w.root.Symlink(p.nodeModules, filepath.Join("code", "node_modules"))
	}
	return nil
}

// reset gives the next job an empty folder.
func (w *worker) reset() error {
	dir, err := w.root.Open("job/.")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		err = errors.Join(err, w.root.RemoveAll(filepath.Join("job", name)))
	}
	if w.shared != "" {
		err = errors.Join(err, w.root.Symlink(w.shared, filepath.Join("job", "shared")))
	}
	return err
}

func (w *worker) call(ctx context.Context, p *program, job Job) (json.RawMessage, error) {
	if job.Env == nil {
		job.Env = map[string]string{}
	}
	line, err := json.Marshal(request{job.Entry, job.Args, job.Env, p.launch})
	if err != nil {
		return nil, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	stop := context.AfterFunc(ctx, w.process.Kill)
	send := func() { _, _ = w.requests.Write(append(line, '\n')) } // if it has died, the read says so
	if len(line) > longestLine {
		go send() // it may be blocked on output that only the read below takes
	} else {
		send()
	}
	said := &tail{}
	reply, err := w.readReply(io.MultiWriter(job.Log, said))
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, w.lost(said)
	}
	kind, value := reply[0], reply[1:]
	if len(value) == 0 {
		if value, err = readResult(w.root, "reply"); err != nil {
			return nil, err
		}
	}
	if kind == replyError {
		return nil, decodeError(value)
	}
	if !json.Valid(value) {
		return nil, errors.New("the script's result is not JSON")
	}
	return bytes.ToValidUTF8(value, []byte("\uFFFD")), nil
}

// readReply copies output to log up to the marker, and returns the rest of that line.
func (w *worker) readReply(log io.Writer) ([]byte, error) {
	for {
		start := bytes.Index(w.buffer, w.marker)
		if start < 0 { // the end of the buffer may be the start of a marker
			if start = bytes.LastIndexByte(w.buffer, w.marker[0]); start < 0 || !bytes.HasPrefix(w.marker, w.buffer[start:]) {
				start = len(w.buffer)
			}
		}
		if start > 0 {
			_, _ = log.Write(w.buffer[:start])
			w.buffer = slices.Delete(w.buffer, 0, start)
		}
		if end := bytes.IndexByte(w.buffer, '\n'); end > len(w.marker) {
			reply := slices.Clone(w.buffer[len(w.marker):end])
			w.buffer = slices.Delete(w.buffer, 0, end+1)
			return reply, nil
		}
		if len(w.buffer) > 2*longestLine {
			return nil, errors.New("an endless reply")
		}
		w.buffer = slices.Grow(w.buffer, 32<<10)
		n, err := w.output.Read(w.buffer[len(w.buffer):cap(w.buffer)])
		if err != nil {
			return nil, err
		}
		w.buffer = w.buffer[:len(w.buffer)+n]
	}
}

// lost explains why the process gave no reply.
func (w *worker) lost(said *tail) error {
	select {
	case <-w.process.Done():
	case <-time.After(time.Second): // it closed its output and went on
		w.process.Kill()
	}
	err := w.process.Wait()
	if errors.Is(err, sandbox.ErrLimit) {
		return err
	}
	return exitError(err, said)
}

// exitError is the failure of a script that ended with no reply.
func exitError(exit error, said *tail) *Error {
	message := "the script exited without a result"
	if exit != nil {
		message = "the script ended with " + exit.Error()
	}
	return &Error{Name: ExecutionErr, Message: strings.TrimSuffix(message+": "+said.lines(5), ": ")}
}
