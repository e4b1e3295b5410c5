package main

import (
	"testing"

	"headrace/plugins/sdk"
)

// If a tool uses a host service, sdk.Stub(host, sdk.Fetch, ...) answers for it.
func TestGreet(t *testing.T) {
	host := sdk.NewFakeHost(plugin())
	if got, err := host.Call("greet", `{"name": "world"}`); err != nil || got != `"Hello, world!"` {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := host.Call("greet", `{"name": " "}`); err == nil {
		t.Errorf("an empty name gave %s", got)
	}
}
