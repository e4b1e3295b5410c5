package apphost

import (
	"sync"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/throttle"
	"headrace/server/internal/workspace"
)

// What those who are not signed in may start: from one address, and through one app.
const (
	addressBurst, addressInterval = 30, time.Second
	appBurst, appInterval         = 200, 200 * time.Millisecond
	unfinishedByAddress           = 10
	unfinishedByApp               = 50
)

// strangers counts their runs. It forgets them at a restart.
type strangers struct {
	mu              sync.Mutex
	addresses, apps throttle.Table
	unfinished      map[string]int    // by address, and by app
	places          map[string]*place // by run
}

// place is the room that one run takes.
type place struct {
	among        *strangers
	address, app string
	run          string
	left         sync.Once
}

func newStrangers() *strangers {
	return &strangers{
		addresses: throttle.New(addressInterval, addressBurst), apps: throttle.New(appInterval, appBurst),
		unfinished: map[string]int{}, places: map[string]*place{},
	}
}

func (s *strangers) admit(visitor Visitor, id string) (*place, error) {
	app := visitor.caller.Key(id)
	address := throttle.Site(visitor.from)
	p := &place{among: s, address: string(store.KeyOf(string(app), address)), app: string(app)}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.unfinished[p.address] >= unfinishedByAddress || !s.addresses.Of(address).Allow():
		return nil, workspace.Refuse(workspace.TooMany, "Too many calls have come from your address; try again in a moment.")
	case s.unfinished[p.app] >= unfinishedByApp || !s.apps.Of(p.app).Allow():
		return nil, workspace.Refuse(workspace.TooMany, "This app is busy; try again in a moment.")
	}
	s.unfinished[p.address]++
	s.unfinished[p.app]++
	return p, nil
}

// take keeps the place until the run ends.
func (p *place) take(run string) {
	p.among.mu.Lock()
	defer p.among.mu.Unlock()
	p.run, p.among.places[run] = run, p
}

func (p *place) leave() {
	p.left.Do(func() {
		s := p.among
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.places, p.run)
		for _, key := range []string{p.address, p.app} {
			if s.unfinished[key]--; s.unfinished[key] == 0 {
				delete(s.unfinished, key)
			}
		}
	})
}

func (s *strangers) ended(run string) {
	s.mu.Lock()
	p := s.places[run]
	s.mu.Unlock()
	if p != nil {
		p.leave()
	}
}
