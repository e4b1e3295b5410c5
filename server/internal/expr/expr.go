// Package expr evaluates the JavaScript expressions of workflows. Plain paths are followed in Go;
// all else runs in QuickJS under wazero, in a fresh context that can reach only its Scope.
package expr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// The limits on one expression.
const (
	DefaultTimeout = 20 * time.Second
	MemoryBytes    = 128 << 20
)

// mostAtOnce bounds the memory that expressions take together.
const mostAtOnce = 8

// Scope is all that an expression can read.
type Scope interface {
	// Name returns the value of one of openflow.Names, and whether it is defined here.
	Name(name string) (value *Value, defined bool)
	// Lookup returns what a marker such as `$var:path` stands for.
	Lookup(marker string) (*Value, error)
}

// Error is what an expression threw, or the limit that it met.
type Error struct{ Name, Message string }

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// Config is optional.
type Config struct {
	CacheDir string // keeps machine code for later processes
	Timeout  time.Duration
}

// Evaluator evaluates expressions, and is safe for concurrent use. It costs nothing until one needs JavaScript.
type Evaluator struct {
	config Config
	turns  chan struct{}
	idle   chan *machine

	load    sync.Once
	image   *image
	loadErr error
}

// New returns an Evaluator.
func New(config Config) *Evaluator {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	return &Evaluator{config: config, turns: make(chan struct{}, mostAtOnce), idle: make(chan *machine, min(mostAtOnce, runtime.GOMAXPROCS(0)))}
}

// Close frees the machine code. No evaluation may be under way.
func (e *Evaluator) Close() {
	e.load.Do(func() { e.loadErr = errors.New("the evaluator is closed") })
	if e.image != nil {
		e.image.module.Close()
	}
}

// Value returns what the code gives, as JSON would carry it.
func (e *Evaluator) Value(ctx context.Context, code string, scope Scope) (*Value, error) {
	if value, ok, err := plainPath(code, scope); ok || err != nil {
		return value, err
	}
	return e.run(ctx, &evaluation{want: "value", code: code, scope: scope})
}

// Truth returns whether what the code gives is truthy.
func (e *Evaluator) Truth(ctx context.Context, code string, scope Scope) (bool, error) {
	value, ok, err := plainPath(code, scope)
	if !ok && err == nil {
		value, err = e.run(ctx, &evaluation{want: "truth", code: code, scope: scope})
	}
	return value.Truthy(), err
}

// SyntaxError returns why the code is not JavaScript, or "". It runs none of it.
func (e *Evaluator) SyntaxError(ctx context.Context, code string) (string, error) {
	r := &pathReader{rest: code}
	if p := r.path(r.word(), false); p != nil && r.rest == "" && len(p.steps) > 0 {
		return "", nil
	}
	_, err := e.run(ctx, &evaluation{want: "syntax", code: code})
	if thrown, ok := errors.AsType[*Error](err); ok {
		return thrown.Message, nil
	}
	return "", err
}

func (e *Evaluator) run(ctx context.Context, job *evaluation) (*Value, error) {
	if e.load.Do(func() { e.image, e.loadErr = newImage(e.config.CacheDir) }); e.loadErr != nil {
		return nil, fmt.Errorf("starting the JavaScript engine: %w", e.loadErr)
	}
	select {
	case e.turns <- struct{}{}:
		defer func() { <-e.turns }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	m, err := e.machine()
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	trap := m.evaluate(limited, job)
	e.release(m, trap == nil && limited.Err() == nil)
	switch {
	case job.done && job.err == nil:
		return job.result, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.Err() != nil:
		return nil, &Error{"LimitError", fmt.Sprintf("the expression ran for more than %s", e.config.Timeout)}
	case job.exhausted:
		return nil, &Error{"LimitError", fmt.Sprintf("the expression needs more than %d MiB of memory", MemoryBytes>>20)}
	case trap != nil:
		return nil, &Error{"LimitError", "the expression is nested or recurses too deeply"}
	case !job.done:
		return nil, &Error{"Error", "the expression gave a promise that never settles"}
	}
	return nil, job.err
}

func (e *Evaluator) machine() (*machine, error) {
	select {
	case m := <-e.idle:
		return m, nil
	default:
		return e.image.newMachine()
	}
}

func (e *Evaluator) release(m *machine, sound bool) {
	if sound && e.image.restore(m) {
		select {
		case e.idle <- m:
			return
		default:
		}
	}
	m.instance.Close()
}
