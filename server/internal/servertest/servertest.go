// Package servertest starts real database and storage servers on loopback, for tests, the
// benchmark and `task servers`. Each keeps its data in a temporary folder of its own.
package servertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Password is that of every server's login.
const Password = "loopback-only-9f3b"

const startPatience = 4 * time.Minute

// ErrNotInstalled reports a server whose program is missing.
var ErrNotInstalled = errors.New("is not installed")

// Resource is how to reach a server.
type Resource struct {
	Type  string `json:"resource_type"`
	Value any    `json:"value"`
}

// JSON returns the resource's value with some fields changed, given as names and values in turn.
func (r Resource) JSON(changes ...any) json.RawMessage {
	encoded, _ := json.Marshal(r.Value) // plain data
	var fields map[string]any
	if json.Unmarshal(encoded, &fields) != nil {
		return encoded
	}
	for i := 0; i < len(changes); i += 2 {
		fields[fmt.Sprint(changes[i])] = changes[i+1]
	}
	encoded, _ = json.Marshal(fields)
	return encoded
}

// Resources are a connector.Resources, by path.
type Resources map[string]Resource

// Resource returns one of them.
func (r Resources) Resource(path string) (string, json.RawMessage, error) {
	found, ok := r[path]
	if !ok {
		return "", nil, errors.New("there is no such resource")
	}
	return found.Type, found.JSON(), nil
}

// Mask hides Password.
func (Resources) Mask(text string) string { return strings.ReplaceAll(text, Password, "***") }

// Server is a running server.
type Server struct {
	Resource
	dir     string
	litter  []string // what it leaves outside dir
	stop    context.CancelFunc
	stopped chan struct{}
}

// Stop ends the server and removes its data.
func (s *Server) Stop() {
	if s.stop != nil {
		s.stop()
		<-s.stopped
	}
	for _, path := range append(s.litter, s.dir) {
		_ = os.RemoveAll(path)
	}
}

// start gives a server its folder, and cleans up if setUp fails.
func start(setUp func(*Server) error) (*Server, error) {
	dir, err := os.MkdirTemp("", "headrace-server-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, stopped: make(chan struct{})}
	if err = handOver(dir); err == nil {
		err = setUp(s)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// command runs in the server's folder, with none of the environment's settings.
func (s *Server) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "PATH=" + os.Getenv("PATH")}
	return command
}

func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command.Path, err, output)
	}
	return nil
}

// serve starts a program and waits until ready succeeds.
func (s *Server) serve(build func(context.Context) *exec.Cmd, ready func() error) error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	ctx, stop := context.WithCancel(context.Background())
	command := build(ctx)
	command.Stdout, command.Stderr, command.WaitDelay = log, log, 10*time.Second
	if err := command.Start(); err != nil {
		stop()
		return err
	}
	s.stop = stop
	go func() {
		_ = command.Wait() // it is killed
		close(s.stopped)
	}()
	for deadline := time.After(startPatience); ; {
		if err = ready(); err == nil {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-s.stopped:
		case <-deadline:
		}
		said, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", command.Path, err, said)
	}
}

// find looks for a program where its package puts it, and then on PATH.
func find(name string, patterns ...string) (string, error) {
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(filepath.Join(pattern, name)); found != nil {
			return found[len(found)-1], nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, ErrNotInstalled)
	}
	return path, nil
}

// FreePorts returns different ports of 127.0.0.1 on which nothing listens.
func FreePorts(count int) (ports []int) {
	for range count {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		defer listener.Close()
		address, _ := listener.Addr().(*net.TCPAddr)
		ports = append(ports, address.Port)
	}
	return ports
}

func address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
