package providers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/openai"
)

const (
	// A server may be upgraded, or an organisation verified.
	lessonLife = time.Hour
	// A self-hosted server is often restarted with another model or window.
	traitsLife = 15 * time.Second
	lookUpTime = 2 * time.Second
)

// memories outlast a connection, which is made afresh for each turn.
var memories, _ = lru.New[[sha256.Size]byte, *memory](256) // it fails only for a size of zero

// memory is what has been found out about one configuration.
type memory struct {
	mu          sync.Mutex
	lessons     lessons
	taughtAt    time.Time
	traits      llm.Traits
	learntAt    time.Time
	credentials credentials
}

// lessons say how the server was last reached.
type lessons struct {
	route   route
	without llm.Option
}

func memoryOf(config llm.Config) *memory {
	fresh := &memory{}
	kept, _, _ := memories.PeekOrAdd(sha256.Sum256(fmt.Appendf(nil, "%#v", config)), fresh)
	return cmp.Or(kept, fresh)
}

func (m *memory) recall() lessons {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.taughtAt) > lessonLife {
		m.lessons = lessons{}
	}
	return m.lessons
}

func (m *memory) keep(route route, without llm.Option) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if taught := (lessons{route, without}); taught != m.lessons {
		m.lessons, m.taughtAt = taught, time.Now()
	}
}

func (m *memory) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lessons, m.learntAt, m.credentials = lessons{}, time.Time{}, credentials{}
}

// learnt returns the connection with what its server tells of the model.
func (c connection) learnt(ctx context.Context) connection {
	m := c.memory
	m.mu.Lock()
	traits, fresh := m.traits, time.Since(m.learntAt) < traitsLife
	m.mu.Unlock()
	if !fresh {
		ctx, cancel := context.WithTimeout(ctx, lookUpTime)
		defer cancel()
		var err error
		traits, err = openai.Learn(ctx, c.endpoint)
		// A server that is down or still loading may tell more in a moment.
		failure, _ := errors.AsType[*llm.Error](err)
		if !errors.Is(err, context.Canceled) && (failure == nil || !failure.Transient && failure.Kind != llm.Unreachable) {
			m.mu.Lock()
			m.traits, m.learntAt = traits, time.Now()
			m.mu.Unlock()
		}
	}
	traits.Window = cmp.Or(c.endpoint.Window, traits.Window)
	c.endpoint.Traits = traits
	return c
}
