package local

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// DefaultWindow holds a request and its repairs, and costs little memory.
const DefaultWindow = 8192

// Setup says which server to run.
type Setup struct {
	// Model is the name of one of Config.Models, or the path of a GGUF file.
	Model string
	// Program is the path of llama-server; see Host.Program.
	Program string
	// Window is in tokens, and DefaultWindow if zero.
	Window int
	// Threads is left to llama-server if zero.
	Threads int
}

// Host keeps the downloads and the servers of one process. It is safe for concurrent use.
type Host struct {
	Config
	// OnChange, if set before the first use, is called when a server starts, gets ready or ends.
	OnChange func()

	mu      sync.Mutex
	servers []*server
	closed  bool
}

// NewHost returns a Host. It fetches and starts nothing yet.
func NewHost(config Config) *Host { return &Host{Config: config, OnChange: func() {}} }

// use returns a server that is ready, and starts it if it has not run yet, was idle or has crashed.
// It does not stop for idleness until it is released.
func (h *Host) use(ctx context.Context, setup Setup) (*server, error) {
	setup.Window = cmp.Or(setup.Window, DefaultWindow)
	// Two models may not fit in memory together.
	h.stopWhere(func(s *server) bool { return s.setup != setup && s.users == 0 })
	s, err := h.acquire(setup)
	if err != nil {
		return nil, err
	}
	select {
	case <-s.ready:
		return s, nil
	case <-s.ended:
		err = context.Cause(s.life)
	case <-ctx.Done():
		err = ctx.Err()
	}
	h.release(s)
	return nil, err
}

func (h *Host) acquire(setup Setup) (*server, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, failf("Headrace is stopping.")
	}
	if at := slices.IndexFunc(h.servers, func(s *server) bool { return s.setup == setup && s.life.Err() == nil }); at >= 0 {
		h.servers[at].users++
		h.servers[at].idle.Stop()
		return h.servers[at], nil
	}
	program, file, err := h.locate(setup)
	if err != nil {
		return nil, err
	}
	s, err := start(program, file, setup, h.OnChange)
	if err != nil {
		return nil, err
	}
	s.users = 1
	s.idle = time.AfterFunc(h.Idle, func() { h.stopWhere(func(other *server) bool { return other == s && s.users == 0 }) })
	h.servers = append(slices.DeleteFunc(h.servers, func(s *server) bool { return isClosed(s.ended) }), s)
	return s, nil
}

// Ready says why a Setup cannot run as it is, if it cannot.
func (h *Host) Ready(setup Setup) error {
	missing, err := h.Missing(setup)
	switch {
	case err != nil:
		return err
	case missing.Model.URL != "":
		return settingsf("%s has not been downloaded yet. Open On-device AI in the model settings.", missing.Model.Title)
	case missing.Program.URL != "":
		return settingsf("llama.cpp, which runs the model, is not installed yet. Open On-device AI in the model settings.")
	}
	return nil
}

func (h *Host) locate(setup Setup) (program, file string, err error) {
	if err := h.Ready(setup); err != nil {
		return "", "", err
	}
	file = setup.Model
	if model, found := h.named(file); found {
		file = h.modelPath(model)
	}
	program, err = h.Program(setup.Program)
	return program, file, err
}

func (h *Host) release(s *server) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.users--; s.users == 0 {
		s.idle.Reset(h.Idle)
	}
}

// Activity is what the newest server is doing.
type Activity struct {
	State   string `json:"state" enum:"stopped,starting,running,failed"`
	Model   string `json:"model,omitempty"`
	Message string `json:"message,omitempty" doc:"Why it failed, with the last lines of its log."`
}

// Activity returns what the newest server is doing.
func (h *Host) Activity() Activity {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.servers) == 0 {
		return Activity{State: "stopped"}
	}
	switch s := h.servers[len(h.servers)-1]; {
	case isClosed(s.ended):
		return Activity{State: "failed", Model: s.setup.Model, Message: context.Cause(s.life).Error()}
	case isClosed(s.ready):
		return Activity{State: "running", Model: s.setup.Model}
	default:
		return Activity{State: "starting", Model: s.setup.Model}
	}
}

// Stop ends the servers, which frees their memory. The next use starts one again.
func (h *Host) Stop() { h.stopWhere(func(*server) bool { return true }) }

// Close ends the servers for good.
func (h *Host) Close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.Stop()
}

func (h *Host) stopWhere(chosen func(*server) bool) {
	var stopping []*server
	h.mu.Lock()
	h.servers = slices.DeleteFunc(h.servers, func(s *server) bool {
		if chosen(s) {
			s.idle.Stop()
			stopping = append(stopping, s)
		}
		return slices.Contains(stopping, s)
	})
	h.mu.Unlock()
	for _, s := range stopping {
		s.stop(errStopped, 0)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
