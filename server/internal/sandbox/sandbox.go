// Package sandbox starts programs that reach only the files that they are granted, and that
// leave no process behind. It confines them on Linux alone, with Landlock.
package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"headrace/server/internal/tether"
)

const (
	mostProcesses = 512
	watchInterval = 200 * time.Millisecond
)

// Policy holds for every program of a Sandbox.
type Policy struct {
	// Read are paths that may be read, beside the system's programs and libraries.
	Read []string
	// Private are left out of any grant of a folder above them.
	Private []string
	// Memory bounds a program and its children together, in bytes.
	Memory int64
}

// Grant is what one program may reach beyond the Policy.
type Grant struct{ Read, Write []string }

// Sandbox starts programs and watches what they use.
type Sandbox struct {
	policy Policy

	mu       sync.Mutex
	running  map[tag]*Process
	watching bool
}

// tag marks a process and all that descend from it.
type tag uint64

// usage is that of the processes with one tag.
type usage struct {
	processes int
	memory    int64
}

// New returns a sandbox.
func New(policy Policy) *Sandbox { return &Sandbox{policy: policy, running: map[tag]*Process{}} }

// Process is a program that has been started, with its descendants.
type Process struct {
	stop   func()
	done   chan struct{}
	exit   error
	breach chan error
}

// Start starts command, whose Env must be set, within grant.
func (s *Sandbox) Start(command *exec.Cmd, grant Grant) (*Process, error) {
	mark := tag(1<<61 | rand.Uint64()>>3)
	release, err := confine(command, confinement{
		Tag: mark, Private: s.policy.Private, Write: grant.Write, Read: slices.Concat(s.policy.Read, grant.Read),
	})
	if err != nil {
		return nil, err
	}
	cut, err := tether.Start(command, mark.killCommand())
	if err != nil {
		release()
		return nil, err
	}
	p := &Process{done: make(chan struct{}), breach: make(chan error, 1)}
	p.stop = sync.OnceFunc(func() {
		cut()
		mark.kill()
	})
	s.track(mark, p)
	go func() {
		p.exit = command.Wait()
		p.stop()
		release()
		s.mu.Lock()
		delete(s.running, mark)
		s.mu.Unlock()
		select {
		case p.exit = <-p.breach:
		default:
		}
		close(p.done)
	}()
	return p, nil
}

// Kill ends the program and its descendants, and waits for the program.
func (p *Process) Kill() {
	p.stop()
	<-p.done
}

// Done is closed when the program has ended, and its descendants with it.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns why the program ended: nil, an *exec.ExitError, or an error that matches ErrLimit.
func (p *Process) Wait() error {
	<-p.done
	return p.exit
}

// ErrLimit is the end of a program that used more than it may.
var ErrLimit = errors.New("the script was stopped")

func (s *Sandbox) track(mark tag, p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[mark] = p
	if !s.watching {
		s.watching = true
		go s.watch()
	}
}

// watch measures, because a limit on address space would stop runtimes that reserve far more than they use.
func (s *Sandbox) watch() {
	for more := true; more; {
		time.Sleep(watchInterval)
		used := measure()
		s.mu.Lock()
		for mark, p := range s.running {
			if err := s.judge(used[mark]); err != nil && len(p.breach) == 0 {
				p.breach <- err
				go p.stop()
			}
		}
		more = len(s.running) > 0
		s.watching = more
		s.mu.Unlock()
	}
}

func (s *Sandbox) judge(used usage) error {
	switch {
	case s.policy.Memory > 0 && used.memory > s.policy.Memory:
		return fmt.Errorf("%w: it used more than its %s of memory", ErrLimit, humanize.IBytes(uint64(s.policy.Memory)))
	case used.processes > mostProcesses:
		return fmt.Errorf("%w: it started more than %d processes", ErrLimit, mostProcesses)
	}
	return nil
}

// Self returns a path by which this program can be started again.
func Self() (string, error) {
	self, err := os.Executable()
	return cmp.Or(selfLink, self), err
}
