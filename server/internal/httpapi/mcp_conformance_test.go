//go:build mcpconformance

package httpapi

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"testing"

	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
)

// The suite's other scenarios are about resources, prompts, sampling and the like, which we do not offer.
var scenarios = []string{
	"server-initialize", "ping", "logging-set-level", "tools-list", "tools-call-simple-text", "tools-call-error",
	"server-sse-multiple-streams", "dns-rebinding-protection",
}

func TestMCPConformance(t *testing.T) {
	s := newSite(t)
	s.Plugins.AddSource(func(context.Context, workspace.Caller) (tools []plugins.Tool, _ error) {
		for name, result := range map[string]plugins.Result{"test_simple_text": {Value: json.RawMessage(`"text"`)}, "test_error_handling": {Error: "failed"}} {
			tools = append(tools, plugins.Tool{
				Name: name, Description: "The suite calls it.", Schema: json.RawMessage(`{"type":"object"}`), Needs: workspace.ViewItems,
				Run: func(context.Context, plugins.Call) plugins.Result { return result },
			})
		}
		return tools, nil
	})
	// The suite cannot send a token.
	target, _ := url.Parse(s.url)
	signedIn := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+testBearer)
	}})
	defer signedIn.Close()
	for _, scenario := range scenarios {
		t.Run(scenario, func(t *testing.T) {
			cmd := exec.Command("npx", "--yes", "@modelcontextprotocol/conformance@0.1.16", "server", "--url", signedIn.URL+mcpPath, "--scenario", scenario)
			cmd.Dir = t.TempDir()
			if said, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, said)
			}
		})
	}
}
