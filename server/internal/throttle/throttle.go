// Package throttle limits how often strangers may do something, in bounded memory.
package throttle

import (
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const (
	// MaxRemembered bounds each table that strangers can add to.
	MaxRemembered = 10_000
	// siteBits is the part of an IPv6 address that its holder cannot choose.
	siteBits = 64
)

// Memory returns a table that forgets what was used longest ago.
func Memory[V any]() *lru.Cache[string, V] {
	cache, _ := lru.New[string, V](MaxRemembered) // fails only for a size below 1
	return cache
}

// Table has a limiter for each key.
type Table struct {
	*lru.Cache[string, *rate.Limiter]
	interval time.Duration
	burst    int
}

// New returns a table that allows each key a burst, and then one act at each interval.
func New(interval time.Duration, burst int) Table {
	return Table{Memory[*rate.Limiter](), interval, burst}
}

// Of returns a key's limiter. Calls must take turns.
func (t Table) Of(key string) *rate.Limiter {
	limiter, known := t.Get(key)
	if !known {
		limiter = rate.NewLimiter(rate.Every(t.interval), t.burst)
		t.Add(key, limiter)
	}
	return limiter
}

// Site returns the key of an address.
func Site(from netip.Addr) string {
	if from = from.Unmap(); from.Is6() {
		from = netip.PrefixFrom(from, siteBits).Masked().Addr()
	}
	return from.String()
}
