package bigquery

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

func standIn(t *testing.T) *httptest.Server {
	t.Helper()
	const schema = `"schema": {"fields": [{"name": "id", "type": "INTEGER", "mode": "REQUIRED"}, {"name": "at", "type": "TIMESTAMP"},
		{"name": "items", "type": "RECORD", "mode": "REPEATED", "fields": [{"name": "price", "type": "NUMERIC"}]}]}`
	answers := map[string]string{
		"datasets":                    `{"datasets": [{"datasetReference": {"datasetId": "shop"}}]}`,
		"datasets/shop/tables":        `{"tables": [{"type": "TABLE", "tableReference": {"tableId": "orders"}}]}`,
		"datasets/shop/tables/orders": "{" + schema + "}",
		"queries":                     `{"jobComplete": false, "jobReference": {"projectId": "p", "jobId": "j"}}`,
		"queries/j": `{"jobComplete": true, "pageToken": "2", ` + schema +
			`, "rows": [{"f": [{"v": "9007199254740993"}, {"v": "1704067200000001"}, {"v": [{"v": {"f": [{"v": "1.10"}]}}]}]}]}`,
		"queries/j2": `{"jobComplete": true, ` + schema + `, "rows": [{"f": [{"v": "2"}, {"v": null}, {"v": []}]}]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		body, _ := io.ReadAll(r.Body)
		answer, known := answers[strings.TrimPrefix(r.URL.Path, "/bigquery/v2/projects/p/")+r.URL.Query().Get("pageToken")]
		const bound = `{"name":"least","parameterType":{"type":"INT64"},"parameterValue":{"value":"1"}}`
		switch {
		case r.URL.Path == "/token":
			fmt.Fprint(w, `{"access_token": "granted", "expires_in": 3600}`)
		case r.Header.Get("Authorization") != "Bearer granted":
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusUnauthorized)
		case !known || r.Method == http.MethodPost && !strings.Contains(string(body), bound):
			http.Error(w, `{"error": {"code": 404, "message": "Not found"}}`, http.StatusNotFound)
		default:
			fmt.Fprint(w, answer)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAgainstAStandIn(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 1024) //nolint:gosec // quick to make
	server := standIn(t)
	open := func(tokenPath, dataset string) (database.Conn, error) {
		value, _ := json.Marshal(Settings{
			Project: "p", Email: "dev1@example.com", TokenURL: server.URL + tokenPath, Endpoint: server.URL, Dataset: dataset,
			Key: string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		})
		return Open(t.Context(), value)
	}
	if _, err := open("/revoked", ""); reach.ReasonOf(err) != reach.BadLogin {
		t.Errorf("with a revoked key, got %v", err)
	}
	if _, err := open("/token", "absent"); reach.ReasonOf(err) != reach.UnknownDatabase {
		t.Errorf("with a missing dataset, got %v", err)
	}
	conn, err := open("/token", "")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	tables, err := conn.Schema(t.Context())
	if err != nil || len(tables) != 1 || tables[0].Columns[0].Nullable || tables[0].Columns[2].Type != "ARRAY<RECORD>" {
		t.Errorf("tables = %+v, %v", tables, err)
	}
	got := ""
	for row, err := range conn.Query(t.Context(), "SELECT @least", database.Arg{Name: "least", Type: "integer", Value: json.RawMessage("1")}) {
		got += fmt.Sprint(string(row), err)
	}
	if got != `{"id":9007199254740993,"at":"2024-01-01T00:00:00.000001Z","items":[{"price":1.10}]}<nil>{"id":2,"at":null,"items":[]}<nil>` {
		t.Errorf("rows = %s", got)
	}
}
