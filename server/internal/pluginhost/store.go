package pluginhost

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"headrace/plugins/sdk"
)

const maxStoreBytes = 1 << 20

// Store keeps the values of one plugin for one user.
type Store interface {
	Read() (Values, error)
	// Update saves what change has made of the values, unless it fails.
	Update(change func(*Values) error) error
}

// Values are the contents of a Store.
type Values struct {
	Entries map[string]json.RawMessage `json:"entries"`
	// Data is set once a call that had data has written here, so that no later call passes it off as none.
	Data bool `json:"data,omitempty"`
}

// Read makes Values a Store that lasts for one process.
func (v *Values) Read() (Values, error) { return *v, nil }

// Update is as for Store.
func (v *Values) Update(change func(*Values) error) error { return change(v) }

func (s *session) stored() (map[string]json.RawMessage, error) {
	values, err := s.Services.Store.Read()
	s.data = s.data || values.Data
	return values.Entries, err
}

func (s *session) getValue(_ context.Context, in sdk.Key) (json.RawMessage, error) {
	entries, err := s.stored()
	return entries[in.Key], err
}

func (s *session) listKeys(context.Context, struct{}) ([]string, error) {
	entries, err := s.stored()
	return append([]string{}, slices.Sorted(maps.Keys(entries))...), err
}

func (s *session) setValue(_ context.Context, in sdk.Entry) (struct{}, error) {
	return struct{}{}, s.Services.Store.Update(func(values *Values) error {
		entries := map[string]json.RawMessage{}
		maps.Copy(entries, values.Entries)
		if entries[in.Key] = in.Value; in.Value == nil || string(in.Value) == "null" {
			delete(entries, in.Key)
		}
		size := 0
		for key, value := range entries {
			size += len(key) + len(value)
		}
		if size > maxStoreBytes {
			return fmt.Errorf("the store may hold %d MB", maxStoreBytes>>20)
		}
		*values = Values{Entries: entries, Data: len(entries) > 0 && (values.Data || s.data)}
		return nil
	})
}
