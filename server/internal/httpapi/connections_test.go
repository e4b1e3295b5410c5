package httpapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"headrace/server/internal/catalog"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/database"
	"headrace/server/internal/drivers"
	"headrace/server/internal/llm/llmtest"
)

// sqliteFile returns the bytes of a database in which a statement has run.
func (s *site) sqliteFile(statement string) string {
	local := connect.Folder{Dir: s.t.TempDir()}
	conn, err := drivers.OpenDatabase(s.t.Context(), database.SQLite, []byte(`{"path": "shop.db"}`), database.Options{Resolve: local.Resolve})
	s.must(err)
	for _, err := range conn.Query(s.t.Context(), statement) {
		s.must(err)
	}
	s.must(conn.Close())
	file, err := os.ReadFile(filepath.Join(local.Dir, "shop.db"))
	s.must(err)
	return string(file)
}

func TestConnectionsOverTheAPI(t *testing.T) {
	const cell, token = "MARKER-CELL", "MARKER-TOKEN"
	var calls atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		http.Error(w, "no such token: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer api.Close()
	model := llmtest.Start(
		llmtest.Reply{Text: `orders = ff.read_database("f/shop/db", table_name="orders")` + "\n" + `paid = orders.filter(status="paid")`},
		llmtest.Reply{Text: fmt.Sprintf(`rates = ff.read_api(%q)`, api.URL)},
	)
	defer model.Close()
	s := newSite(t)
	file := s.sqliteFile("CREATE TABLE orders AS SELECT 1 AS id, 'paid' AS status, '" + cell + "' AS buyer")
	for _, upload := range []struct {
		query, content string
		want           int
	}{
		{"shop.db", "id\n1\n", http.StatusUnprocessableEntity},
		{"shop.db", file, http.StatusNoContent},
		{"shop.db", file, http.StatusConflict},
		{"shop.db&replace=true", file, http.StatusNoContent},
	} {
		if got := s.call("POST", "/api/files/sqlite?name="+upload.query, upload.content); got.status != upload.want {
			t.Errorf("uploading %s gives %d, want %d", upload.query, got.status, upload.want)
		}
	}
	s.call("PUT", "/api/resource", `{"path": "f/shop/db", "type": "sqlite", "value": {"path": "shop.db"}}`)

	schema := decoded[catalog.DatabaseSchema](s.call("GET", "/api/connections/schema?path=f/shop/db", nil))
	if len(schema.Tables) != 1 || schema.Tables[0].Columns[2].Name != "buyer" {
		t.Errorf("schema = %+v", schema)
	}
	for request, want := range map[string]string{
		`{"path": "f/shop/db"}`: "ok",
		`{"resource_type": "sqlite", "value": {"path": "absent.db"}}`:                                          "unknown-database",
		`{"resource_type": "rest", "value": {"base_url": "` + api.URL + `", "bearer_token": "` + token + `"}}`: "bad-login",
	} {
		if got := decoded[catalog.ConnectionVerdict](s.call("POST", "/api/connections/test", request)); got.Outcome != want || strings.Contains(got.Message, token) {
			t.Errorf("%s gives %+v", request, got)
		}
	}

	s.call("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	socket := s.listen()
	ask := func(request string) (turn copilot.Turn) {
		_, path := s.pipeline()
		id := decoded[copilot.Turn](s.call("POST", path+"/turns", copilot.Ask{Request: request, Mode: copilot.Command})).ID
		awaitEvent(s, socket, "turn", func(latest copilot.Turn) bool {
			turn = latest
			return latest.ID == id && latest.State != copilot.Running
		})
		return turn
	}
	if turn := ask("load paid orders from the shop database"); turn.State != copilot.Pending || turn.HoldsCode {
		t.Errorf("turn = %+v", turn)
	}
	if sent := model.Requests()[0].Body; !strings.Contains(sent, `table_name=\"orders\"`) || !strings.Contains(sent, "buyer") || strings.Contains(sent, cell) {
		t.Errorf("the model was sent %s", sent)
	}

	calls.Store(0)
	if turn := ask("get the rates"); !turn.HoldsCode || calls.Load() != 0 || strings.Contains(model.Requests()[1].Body, "f/shop/db") {
		t.Errorf("after %d calls of the API, turn = %+v", calls.Load(), turn)
	}
}
