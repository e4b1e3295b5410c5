package accounts

import (
	"net/netip"
	"sync"
	"time"

	"headrace/server/internal/throttle"
	"headrace/server/internal/workspace"
)

const (
	// An account takes so many wrong passwords in a row, and then one at each interval; likewise an address.
	accountBurst, accountInterval = 10, time.Minute
	addressBurst, addressInterval = 30, 5 * time.Second

	// An address begins so many visits to the OpenID provider, each of which costs a request to it.
	visitBurst, visitInterval = 60, time.Second
)

// attempts limits wrong guesses. Names without an account are limited alike, so that the limit tells
// nothing, but in a table of their own, so that no flood of them makes a real account be forgotten.
type attempts struct {
	mu                                     sync.Mutex
	accounts, strangers, addresses, visits throttle.Table
}

func newAttempts() *attempts {
	return &attempts{
		accounts: throttle.New(accountInterval, accountBurst), strangers: throttle.New(accountInterval, accountBurst),
		addresses: throttle.New(addressInterval, addressBurst), visits: throttle.New(visitInterval, visitBurst),
	}
}

// begin counts a guess before it is checked, so that guesses made at once count too. A right one calls succeeded.
func (a *attempts) begin(now time.Time, from netip.Addr, name string, exists bool) (succeeded func(), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	byAddress := a.addresses.Of(throttle.Site(from))
	if byAddress.TokensAt(now) < 1 {
		return nil, workspace.Refuse(workspace.TooMany, "Too many wrong passwords have come from your address; try again in a minute.")
	}
	counted := byAddress.ReserveN(now, 1)
	table := a.strangers
	if exists {
		table = a.accounts
	}
	if !table.Of(digest(name)).AllowN(now, 1) {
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
	if !a.visits.Of(throttle.Site(from)).AllowN(now, 1) {
		return workspace.Refuse(workspace.TooMany, "Too many sign-ins have come from your address; try again in a minute.")
	}
	return nil
}
