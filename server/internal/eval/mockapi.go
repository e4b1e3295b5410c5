package eval

import (
	"encoding/json"
	"net/http"
	"sync"
)

const (
	mockPrefix = "/mock"
	mockToken  = "made-up-token"
)

// mockAPI answers each address with its replies in turn. A null stands for an outage.
type mockAPI struct {
	url string

	mu      sync.Mutex
	replies map[string][]json.RawMessage
	calls   map[string]int
}

func (m *mockAPI) reset(replies map[string][]json.RawMessage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replies, m.calls = replies, map[string]int{}
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	address := r.URL.RequestURI()
	replies, call := m.replies[address], m.calls[address]
	switch {
	case r.Header.Get("Authorization") != "Bearer "+mockToken:
		w.WriteHeader(http.StatusUnauthorized)
	case len(replies) == 0:
		w.WriteHeader(http.StatusNotFound)
	case string(replies[call%len(replies)]) == "null":
		m.calls[address]++
		w.WriteHeader(http.StatusServiceUnavailable)
	default:
		m.calls[address]++
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(replies[call%len(replies)]) // the script reports a broken answer
	}
}
