//go:build !wasip1

package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"
)

// FakeHost stands in for Headrace in a plugin's tests. It holds each tool to its grants.
// It has a store in memory, and Stub gives it the other services.
type FakeHost struct {
	plugin   Plugin
	services map[string]func(json.RawMessage) Reply
}

// running is the call under way. Services are called with no context, so there is one at a time.
var running struct {
	sync.Mutex
	host   *FakeHost
	grants Grants
}

// NewFakeHost returns a host that runs the plugin's tools.
func NewFakeHost(plugin Plugin) *FakeHost {
	host, stored := &FakeHost{plugin, map[string]func(json.RawMessage) Reply{}}, map[string]json.RawMessage{}
	Stub(host, StoreGet, func(in Key) (json.RawMessage, error) { return stored[in.Key], nil })
	Stub(host, StoreKeys, func(struct{}) ([]string, error) { return slices.Sorted(maps.Keys(stored)), nil })
	Stub(host, StoreSet, func(in Entry) (struct{}, error) {
		if stored[in.Key] = in.Value; string(in.Value) == "null" {
			delete(stored, in.Key)
		}
		return struct{}{}, nil
	})
	return host
}

// Stub makes a function answer for a service.
func Stub[In, Out any](host *FakeHost, service Service[In, Out], answer func(In) (Out, error)) {
	host.services[string(service)] = func(input json.RawMessage) Reply { return NewReply(NewTool(ToolSpec{}, answer).run(input)) }
}

// Call runs a tool on some JSON, and returns its result as JSON.
func (h *FakeHost) Call(tool, input string) (string, error) {
	running.Lock()
	defer running.Unlock()
	defer func() { running.host, running.grants = nil, Grants{} }()
	for _, known := range h.plugin.Tools {
		if known.spec.Name == tool {
			running.host, running.grants = h, known.spec.Grants
		}
	}
	reply := h.plugin.Call(tool, json.RawMessage(input))
	if reply.Error != "" {
		return "", errors.New(reply.Error)
	}
	return string(reply.Result), nil
}

func callHost(call HostCall) Reply {
	if running.host == nil {
		return Reply{Error: "there is no host: in a test, call the tool through a FakeHost"}
	}
	if err := allow(running.grants, call); err != nil {
		return Reply{Error: err.Error()}
	}
	if service := running.host.services[call.Service]; service != nil {
		return service(call.Input)
	}
	return Reply{Error: fmt.Sprintf("the fake host has no stub for %s", call.Service)}
}

func allow(grants Grants, call HostCall) error {
	if call.Service != string(Fetch) {
		return grants.Allow(call.Service)
	}
	var request HTTPRequest
	if err := json.Unmarshal(call.Input, &request); err != nil {
		return err
	}
	address, err := url.Parse(request.URL)
	if err != nil {
		return err
	}
	return grants.AllowURL(address)
}
