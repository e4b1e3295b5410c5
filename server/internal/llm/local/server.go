package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/pause"
	"headrace/server/internal/tether"
)

const (
	// startLimit leaves time to read a large model from a slow disk.
	startLimit   = 10 * time.Minute
	healthEvery  = 100 * time.Millisecond
	healthLimit  = 10 * time.Second
	exitGrace    = time.Second // lets a server that is crashing finish its log
	keptLogBytes = 4 << 10
	keptLogLines = 8
)

var errStopped = failf("The on-device model was stopped.")

// server is one run of llama-server.
type server struct {
	setup    Setup
	url, key string
	// ready closes when it takes requests, and ended when it has exited.
	ready, ended chan struct{}
	// life ends when it exits or is killed, with a cause that says why.
	life context.Context
	kill context.CancelCauseFunc

	// Host.mu guards these.
	users int
	idle  *time.Timer
}

func start(program, file string, setup Setup, changed func()) (*server, error) {
	port, err := freePort()
	if err != nil {
		return nil, failf("There is no free port for llama-server: %s.", err)
	}
	s := &server{setup: setup, url: "http://127.0.0.1:" + port, key: rand.Text(), ready: make(chan struct{}), ended: make(chan struct{})}
	keyFile, err := writeKey(s.key)
	if err != nil {
		return nil, failf("Cannot write a key for llama-server: %s.", err)
	}
	command := exec.Command(program, "--model", file, "--host", "127.0.0.1", "--port", port, "--api-key-file", keyFile,
		"--ctx-size", strconv.Itoa(setup.Window), "--parallel", "1")
	if setup.Threads > 0 {
		command.Args = append(command.Args, "--threads", strconv.Itoa(setup.Threads))
	}
	log := &logTail{}
	command.Env, command.Stdout, command.Stderr, command.WaitDelay = environment(), log, log, exitGrace
	cut, err := tether.Start(command, "")
	if err != nil {
		os.Remove(keyFile)
		return nil, failf("Cannot start llama-server: %s.", err)
	}
	s.life, s.kill = context.WithCancelCause(context.Background())
	context.AfterFunc(s.life, cut)
	go func() {
		_ = command.Wait() // ProcessState says how it ended
		os.Remove(keyFile)
		what := "could not start"
		if isClosed(s.ready) {
			what = "crashed"
		}
		lines := strings.ReplaceAll(log.lines(), s.key, "[key]")
		s.kill(failf("llama-server %s (%s). Its log ends:\n%s", what, command.ProcessState, cmp.Or(lines, "(nothing)")))
		close(s.ended)
		changed()
	}()
	go func() {
		changed()
		if err := s.awaitHealth(); err != nil {
			s.kill(err)
			return
		}
		os.Remove(keyFile) // it has been read, and Headrace may be killed before the server ends
		close(s.ready)
		changed()
	}()
	return s, nil
}

// writeKey puts the key in a file that only this account can read. A command line is shown to
// all, and a variable could be lost on the way and leave the server open.
func writeKey(key string) (path string, err error) {
	file, err := os.CreateTemp("", "headrace-llama-*.key")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(key)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(file.Name())
	}
	return file.Name(), err
}

// environment is ours without what would steer llama-server, which takes every option from a
// variable too, or tempt it: the keys of hosted models. Options that only some builds know are
// given here, where the others ignore them.
func environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "LLAMA_") || name == "AI_HTTP_HEADERS" || strings.Contains(name, "_KEY") || strings.Contains(name, "_TOKEN")
	})
	return append(inherited,
		"LLAMA_ARG_ALIAS=local", "LLAMA_ARG_JINJA=1", "LLAMA_ARG_CACHE_RAM=512",
		"LLAMA_ARG_REASONING=off", // under a grammar, a thinking model would put its whole reply into its thoughts
		"LLAMA_ARG_UI=0", "LLAMA_ARG_WEBUI=0", "LLAMA_ARG_ENDPOINT_SLOTS=0", "LLAMA_OFFLINE=1", "LLAMA_ARG_OFFLINE=1")
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func (s *server) awaitHealth() error {
	ctx, cancel := context.WithTimeoutCause(s.life, startLimit, failf("llama-server had not loaded the model after %s.", startLimit))
	defer cancel()
	for !s.answers(ctx) {
		if pause.For(ctx, healthEvery) != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

func (s *server) answers(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"/health", nil)
	if err != nil {
		return false
	}
	response, err := (&http.Client{Timeout: healthLimit}).Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// stop kills the server unless it ends by itself within grace, and waits until it has gone.
func (s *server) stop(reason error, grace time.Duration) {
	timer := time.AfterFunc(grace, func() { s.kill(reason) })
	defer timer.Stop()
	<-s.ended
}

// logTail keeps the end of what is written to it.
type logTail struct{ text []byte }

func (l *logTail) Write(p []byte) (int, error) {
	l.text = append(l.text, p...)
	l.text = l.text[max(len(l.text)-keptLogBytes, 0):]
	return len(p), nil
}

func (l *logTail) lines() string {
	lines := strings.Split(strings.TrimSpace(string(l.text)), "\n")
	return strings.Join(lines[max(len(lines)-keptLogLines, 0):], "\n")
}
