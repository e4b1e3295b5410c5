package httpapi

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost/plugintest"
	"headrace/server/internal/plugins"
)

// echoServer answers with the header Key, and its length.
type echoServer struct {
	*httptest.Server
	host string
	hits atomic.Int32
}

func newEchoServer(t *testing.T) *echoServer {
	s := &echoServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.hits.Add(1)
		fmt.Fprintf(w, "got %s, of %d bytes", r.Header.Get("Key"), len(r.Header.Get("Key")))
	}))
	t.Cleanup(s.Close)
	s.host = strings.TrimPrefix(s.URL, "http://")
	return s
}

func (s *site) install(wasm []byte) plugins.Plugin {
	s.t.Helper()
	return decoded[plugins.Plugin](s.call("POST", "/api/plugins", string(wasm)))
}

func (s *site) approve(plugin plugins.Plugin) {
	s.t.Helper()
	s.owner().does("POST", "/api/plugins/"+plugin.Name+"/approve", pluginApproval{plugin.Pending.Digest})
}

func TestAPluginsLife(t *testing.T) {
	s, service := newSite(t), newEchoServer(t)
	build := func(name, version string, tool sdk.ToolSpec) []byte {
		return plugintest.Tiny(sdk.Manifest{Name: name, Version: version, Tools: []sdk.ToolSpec{tool}}, sdk.Fetch, sdk.HTTPRequest{URL: service.URL + "/" + version})
	}
	try := func() answer { return s.call("POST", "/api/tools/ping/call", toolInput{}) }
	gives := func(phrase string) {
		t.Helper()
		result := decoded[toolResult](try())
		holds(t, result.Error+string(result.Value), phrase)
	}
	s.call("POST", "/api/plugins", "plain text").refused(422, "not a plugin: it is not a WebAssembly module")
	s.call("POST", "/api/plugins", string(build("pinger", "1", plugintest.Tool("read_file", sdk.Grants{})))).refused(409, "already has a tool named read_file")

	ping := plugintest.Tool("ping", sdk.Grants{})
	ping.ReturnsData = true
	s.call("POST", "/api/plugins", string(build("cron", "1", ping))).refused(409, "Headrace's own")
	if plugin := s.install(build("pinger", "1", ping)); plugin.Installed == nil {
		t.Fatalf("one that asks for nothing waits: %+v", plugin)
	}
	gives("not granted the host")

	hosts := []string{service.host}
	ping.Grants = sdk.Grants{Hosts: hosts, Secrets: []sdk.Secret{{Name: "KEY", Header: "Key", Hosts: hosts}}}
	upgrade := s.install(build("pinger", "2", ping))
	if len(upgrade.Asks) != 2 || upgrade.Installed.Manifest.Version != "1" {
		t.Fatalf("an upgrade that asks for more: %+v", upgrade)
	}
	gives("not granted the host")
	s.call("POST", "/api/plugins/pinger/approve", pluginApproval{upgrade.Installed.Digest}).refused(409, "not waiting")
	s.approve(upgrade)
	gives("KEY has not been set")
	saved := s.call("PUT", "/api/plugins/pinger/secret", pluginSecret{"KEY", "zqSecret"})
	if !decoded[plugins.Plugin](saved).Secrets[0].Set || strings.Contains(string(saved.body), "zq") {
		t.Errorf("saving a secret gave %s", saved.body)
	}
	if same := s.install(build("pinger", "3", ping)); same.Pending != nil || same.Installed.Manifest.Version != "3" {
		t.Errorf("an upgrade that asks for the same: %+v", same)
	}
	ping.ReturnsData = false
	holds(t, fmt.Sprint(s.install(build("pinger", "4", ping)).Asks), "without the user's consent")
	s.call("DELETE", "/api/plugins/pinger/pending", nil)

	s.restart()
	gives("got [secret], of 8 bytes")
	for _, enabled := range []bool{false, true} {
		decoded[plugins.Plugin](s.call("PATCH", "/api/plugins/pinger", pluginSwitch{enabled}))
		if offered := try().status == http.StatusOK; offered != enabled {
			t.Errorf("enabled is %v, and offered %v", enabled, offered)
		}
	}
	s.call("DELETE", "/api/plugins/cron", nil).refused(422, "can only be disabled")
	s.call("DELETE", "/api/plugins/pinger", nil)
	try().refused(404, "no tool")
	for _, dir := range []string{s.Store.Path("plugins"), s.Store.Path("cache", "plugins")} {
		if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
			t.Errorf("%s still has %v, %v", dir, left, err)
		}
	}
	s.approve(s.install(build("pinger", "5", ping)))
	gives("KEY has not been set")
}

func TestABuildWithoutOurToolsSaysHowToGetThem(t *testing.T) {
	s := newSite(t, func(s *setup) { s.Plugins.Builtin = func() ([]byte, error) { return nil, fs.ErrNotExist } })
	holds(t, decoded[toolResult](s.call("POST", "/api/tools/check_cron/call", `{"input": {"expression": "@daily"}}`)).Error, "task build:plugins")
}
