package accounts

import (
	"net/netip"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"headrace/server/internal/workspace"
)

const (
	// An account takes so many wrong passwords in a row, and then one at each interval; likewise an address.
	accountBurst, accountInterval = 10, time.Minute
	addressBurst, addressInterval = 30, 5 * time.Second

	// An address begins so many visits to the OpenID provider, each of which costs a request to it.
	visitBurst, visitInterval = 60, time.Second

	// maxRemembered bounds each table that strangers can add to.
	maxRemembered = 10_000
	// siteBits is the part of an IPv6 address that its holder cannot choose.
	siteBits = 64
)

func newCache[V any]() *lru.Cache[string, V] {
	cache, _ := lru.New[string, V](maxRemembered) // fails only for a size below 1
	return cache
}

type limiters = *lru.Cache[string, *rate.Limiter]

// attempts limits wrong guesses. Names without an account are limited alike, so that the limit tells
// nothing, but in a table of their own, so that no flood of them makes a real account be forgotten.
type attempts struct {
	mu                                     sync.Mutex
	accounts, strangers, addresses, visits limiters
}

func newAttempts() *attempts {
	table := newCache[*rate.Limiter]
	return &attempts{accounts: table(), strangers: table(), addresses: table(), visits: table()}
}

func siteOf(from netip.Addr) string {
	if from = from.Unmap(); from.Is6() {
		from = netip.PrefixFrom(from, siteBits).Masked().Addr()
	}
	return from.String()
}

func limiterIn(table limiters, key string, interval time.Duration, burst int) *rate.Limiter {
	limiter, known := table.Get(key)
	if !known {
		limiter = rate.NewLimiter(rate.Every(interval), burst)
		table.Add(key, limiter)
	}
	return limiter
}

// begin counts a guess before it is checked, so that guesses made at once count too. A right one calls succeeded.
func (a *attempts) begin(now time.Time, from netip.Addr, name string, exists bool) (succeeded func(), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	byAddress := limiterIn(a.addresses, siteOf(from), addressInterval, addressBurst)
	if byAddress.TokensAt(now) < 1 {
		return nil, workspace.Refuse(workspace.TooMany, "Too many wrong passwords have come from your address; try again in a minute.")
	}
	counted := byAddress.ReserveN(now, 1)
	table := a.strangers
	if exists {
		table = a.accounts
	}
	if !limiterIn(table, digest(name), accountInterval, accountBurst).AllowN(now, 1) {
		return nil, workspace.Refuse(workspace.TooMany, "Too many wrong passwords were tried for this account; try again in a minute.")
	}
	return func() {
		counted.CancelAt(now)
		a.forgive(name)
	}, nil
}

func (a *attempts) forgive(name string) { a.accounts.Remove(digest(name)) }

// visit keeps one address from pushing everyone else's visits out of memory.
func (a *attempts) visit(now time.Time, from netip.Addr) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !limiterIn(a.visits, siteOf(from), visitInterval, visitBurst).AllowN(now, 1) {
		return workspace.Refuse(workspace.TooMany, "Too many sign-ins have come from your address; try again in a minute.")
	}
	return nil
}
