package workspace

import "sync"

// backlog is how far a subscriber may fall behind before it is dropped.
const backlog = 4096

// Event tells open pages that something changed.
type Event struct {
	Type string `json:"type"`
	Data any    `json:"data"`
}

// Publish sends an event to the caller's own subscriptions. It never waits, and data must not change afterwards.
func (s *Service) Publish(caller Caller, eventType string, data any) {
	s.events.publish(Event{Type: eventType, Data: data}, func(subscriber Caller) bool {
		return subscriber.Workspace == caller.Workspace && subscriber.User == caller.User
	})
}

// Broadcast is Publish to every member of a workspace who may read a path; with no path, to all of them.
func (s *Service) Broadcast(workspace, path, eventType string, data any) {
	s.events.publish(Event{Type: eventType, Data: data}, func(subscriber Caller) bool {
		return subscriber.Workspace == workspace && subscriber.Reads(path)
	})
}

// Tell is Publish to whomever an event concerns, in any workspace.
func (s *Service) Tell(eventType string, data any, concerns func(Caller) bool) {
	s.events.publish(Event{Type: eventType, Data: data}, concerns)
}

// Subscribe returns the caller's events from now on, until stop is called. The channel closes
// when the service does, or when its reader falls too far behind and must load everything anew.
func (s *Service) Subscribe(caller Caller) (events <-chan Event, stop func()) {
	return s.events.subscribe(caller)
}

type hub struct {
	mu          sync.Mutex
	subscribers map[chan Event]Caller
}

func (h *hub) subscribe(caller Caller) (<-chan Event, func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subscribers == nil {
		h.subscribers = map[chan Event]Caller{}
	}
	events := make(chan Event, backlog)
	h.subscribers[events] = caller
	return events, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.subscribers, events)
	}
}

func (h *hub) publish(event Event, concerns func(Caller) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for events, subscriber := range h.subscribers {
		if !concerns(subscriber) {
			continue
		}
		select {
		case events <- event:
		default:
			close(events)
			delete(h.subscribers, events)
		}
	}
}

func (h *hub) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for events := range h.subscribers {
		close(events)
	}
	clear(h.subscribers)
}
