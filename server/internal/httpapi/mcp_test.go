package httpapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/mcpwire"
	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
)

// mcpClient keeps all that it was told.
type mcpClient struct {
	mcpwire.Remote
	t     *testing.T
	heard strings.Builder
}

func (p person) mcp() *mcpClient {
	return &mcpClient{t: p.t, Remote: mcpwire.Remote{URL: p.url + mcpPath, Token: strings.TrimPrefix(p.header().Get("Authorization"), "Bearer ")}}
}

func (c *mcpClient) expect(want, tool string, input map[string]any) {
	c.t.Helper()
	encoded, _ := json.Marshal(input)
	value, err := c.Call(c.t.Context(), tool, encoded)
	var text string
	if _ = json.Unmarshal(value, &text); err != nil {
		text = "error: " + err.Error()
	}
	if c.heard.WriteString(text); !strings.Contains(text, want) {
		c.t.Errorf("%s %s gave %s\nwant %q", tool, encoded, text, want)
	}
}

func (c *mcpClient) names() (names []string) {
	tools, _ := c.Tools(c.t.Context())
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func TestAnMCPClientGetsRowsOnlyIfItsTokenAllows(t *testing.T) {
	const marker = "MARKER4417"
	s := newSite(t)
	s.upload("orders.csv", "id,status,amount\n1,"+marker+",10\n2,open,20\n")
	dev := s.owner().invite("dev1", workspace.Developer)
	dev.deployed("sales", code(`orders = ff.read_csv("orders.csv")`, `notes = ff.DataFrame({"note": ["`+marker+`"]})`,
		`wide = orders.pivot("status", index="id", values="amount", aggregate_function="sum")`))
	blind := dev.token(workspace.RunItems, workspace.EditItems).mcp()
	at := func(code string, more ...any) map[string]any {
		input := map[string]any{"path": "sales", "code": code}
		if len(more) > 0 {
			input["purpose"], input["apply"] = "Try it", more[0]
		}
		return input
	}

	blind.expect("wide = orders.pivot", "get_item", map[string]any{"path": "sales"})
	blind.expect(`error: That was not applied`, "check", at(`bad = wide.select("absent")`))
	blind.expect(`large has`, "check", at(`large = orders.filter(ff.col("amount") > 15)`))
	blind.expect(`"row_count":2`, "run", map[string]any{"path": "sales"})
	blind.expect("now in the user's draft", "propose_change", at(`cast = orders.select(ff.col("status").cast(ff.Int64))`, true))
	blind.expect(`"error_class":"cast"`, "run", map[string]any{"path": "sales"})
	blind.expect("the user's draft", "propose_change", map[string]any{
		"kind": "script", "path": "echo", "purpose": "Echo", "files": map[string]string{"script.sh": "echo MARKER$((4400+17))"},
	})
	blind.expect("takes the scope data", "run", map[string]any{"kind": "script", "path": "echo"})
	s.ship(workspace.ScriptKind, "shipped", "script.sh", "echo MARKER$((4400+17))")
	blind.expect("withheld", "run", map[string]any{"kind": "script", "path": "shipped"})
	blind.expect("error: line", "check", map[string]any{"kind": "workflow", "files": map[string]string{"flow.yaml": "value: {modules: [{id: a, value: {type: odd}}]}"}})
	blind.expect("error: The kind must be", "get_item", map[string]any{"kind": "variable", "path": "key"})
	if strings.Contains(blind.heard.String(), marker) {
		t.Errorf("the client was told a cell:\n%s", &blind.heard)
	}

	seeing := dev.token(workspace.RunItems, workspace.SeeData).mcp()
	seeing.expect(marker, "run", map[string]any{"path": "sales", "deployed": true})
	dev.token(workspace.RunItems, workspace.EditItems, workspace.SeeData).mcp().expect(marker, "run", map[string]any{"kind": "script", "path": "echo"})
	if names := seeing.names(); slices.Contains(names, "propose_change") || !slices.Contains(names, "search_api_endpoints") {
		t.Errorf("a token that cannot edit has %v", names)
	}
	if log := string(s.owner().does("GET", "/api/audit", nil).body); !strings.Contains(log, `"via":"mcp"`) {
		t.Errorf("audit = %s", log)
	}
}

func TestAnMCPClientsChangeWaitsInTheChat(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", "id\n1\n")
	item, path := s.pipeline(`orders = ff.read_csv("orders.csv")`)
	client := s.owner().mcp()
	client.expect("waits for the user", "propose_change", map[string]any{"path": item.Path, "purpose": "Query it", "apply": true, "code": `one = orders.sql("SELECT id FROM self")`})
	chat := decoded[turnList](s.call("GET", path+"/turns", nil)).Turns
	if now := decoded[workspace.Item](s.call("GET", path, nil)); len(chat) != 1 || chat[0].State != copilot.Pending || !chat[0].HoldsCode || now.Version != item.Version {
		t.Errorf("chat = %+v, and the pipeline is at version %d", chat, now.Version)
	}
	if got := s.owner().call("GET", mcpPath, nil); got.status != http.StatusMethodNotAllowed {
		t.Errorf("GET gave %d", got.status)
	}
}

func TestAnOutsideServersTools(t *testing.T) {
	const token = "token-of-the-outside-server"
	type words struct {
		Text string `json:"text"`
	}
	var sent string
	echo := func(_ context.Context, in words) (string, error) { return in.Text + " " + sent, nil }
	offer := mcpwire.Offer{Tools: []mcpwire.Tool{mcpwire.NewTool("look.up", "Looks up.", true, echo), mcpwire.NewTool("send", "Sends.", false, echo)}}
	offer.Tools = append(offer.Tools, mcpwire.Tool{ToolInfo: mcpwire.ToolInfo{Name: "unfit", Schema: []byte(`{"type": "object", "x-mcp-header": "A"}`)}})
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer other.Close()
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sent = r.Header.Get("Authorization"); r.URL.Path == "/moved" {
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
			return
		}
		offer.ServeHTTP(w, r)
	}))
	defer outside.Close()

	s := newSite(t)
	s.call("PUT", "/api/mcp-servers/No Name", plugins.OutsideAddress{URL: outside.URL}).refused(422, "small letters")
	s.call("PUT", "/api/mcp-servers/crm", plugins.OutsideAddress{URL: outside.URL + "/moved"}).refused(422, "not followed")
	s.owner().does("PUT", "/api/mcp-servers/crm", plugins.OutsideAddress{URL: outside.URL, Token: new(token)})
	offer.Tools = append(offer.Tools, mcpwire.NewTool("added_later", "Is new.", true, echo))

	var marks []string
	for _, tool := range decoded[toolList](s.call("GET", "/api/tools", nil)).Tools {
		if tool.Source == "crm" {
			marks = append(marks, fmt.Sprint(tool.Name, " ", tool.Mutates, tool.ReturnsData, len(tool.Hosts)))
		}
	}
	if !slices.Equal(marks, []string{"crm_look_up false true 1", "crm_send true true 1"}) {
		t.Errorf("tools = %q", marks)
	}
	result := decoded[toolResult](s.call("POST", "/api/tools/crm_look_up/call", `{"input": {"text": "hello"}}`))
	if string(result.Value) != `"hello Bearer [secret]"` || !result.Data || sent != "Bearer "+token {
		t.Errorf("result = %s %s, after sending %q", result.Value, result.Error, sent)
	}

	if moved := decoded[plugins.OutsideServer](s.call("PUT", "/api/mcp-servers/crm", plugins.OutsideAddress{URL: outside.URL + "/v2"})); moved.HasToken || sent != "" || len(moved.Tools) != 3 {
		t.Errorf("at a new address: %+v, after sending %q", moved, sent)
	}
	s.owner().does("DELETE", "/api/mcp-servers/crm", nil)
	s.call("POST", "/api/tools/crm_send/call", `{}`).refused(404, "no tool")
}
