package snowflake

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

	"github.com/golang-jwt/jwt/v5"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// standIn answers as the SQL API does: with a handle first, and then in partitions.
func standIn(t *testing.T, key *rsa.PrivateKey) *httptest.Server {
	t.Helper()
	results := map[string]string{
		"current": `{"data": [["SHOP"]]}`,
		"none":    `{"data": [[null]]}`,
		"catalog": `{"resultSetMetaData": {"rowType": [{"name": "a"}, {"name": "b"}, {"name": "c", "type": "boolean"}, {"name": "d"}, {"name": "e"},
			{"name": "f", "type": "boolean"}, {"name": "g", "type": "boolean"}]}, "data": [["PUBLIC", "ORDERS", "false", "ID", "NUMBER(38,0)", "true", "false"]]}`,
		"rows": `{"statementHandle": "rows", "resultSetMetaData": {"partitionInfo": [{}, {}], "rowType": [{"name": "N", "type": "fixed"},
			{"name": "DAY", "type": "date"}, {"name": "AT", "type": "timestamp_tz"}]}, "data": [["12345678901234567890.5", "19723", "-0.500000000 1560"]]}`,
		"rows1": `{"data": [[null, null, null]]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if _, err := jwt.Parse(token, func(*jwt.Token) (any, error) { return key.Public(), nil }, jwt.WithSubject("XY123.DEV1")); err != nil {
			http.Error(w, `{"message": "JWT token is invalid."}`, http.StatusUnauthorized)
			return
		}
		if r.Method == http.MethodGet {
			fmt.Fprint(w, results[strings.TrimPrefix(r.URL.Path, statements+"/")+r.FormValue("partition")])
			return
		}
		body, _ := io.ReadAll(r.Body)
		handle := "current"
		for text, other := range map[string]string{"absent": "none", "information_schema": "catalog", `{"1":{"type":"FIXED","value":"9007199254740993"}}`: "rows"} {
			if strings.Contains(string(body), text) {
				handle = other
			}
		}
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprintf(w, `{"statementHandle": %q}`, handle)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAgainstAStandIn(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 1024) //nolint:gosec // quick to make
	server := standIn(t, key)
	open := func(user, name string) (database.Conn, error) {
		value, _ := json.Marshal(Settings{
			Account: "xy123.eu-central-1", User: user, Database: name, Endpoint: server.URL,
			PrivateKey: string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		})
		return Open(t.Context(), value)
	}
	if _, err := open("dev2", "shop"); reach.ReasonOf(err) != reach.BadLogin {
		t.Errorf("as another user, got %v", err)
	}
	if _, err := open("dev1", "absent"); reach.ReasonOf(err) != reach.UnknownDatabase {
		t.Errorf("with a missing database, got %v", err)
	}
	conn, err := open("dev1", "shop")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	tables, err := conn.Schema(t.Context())
	if got, _ := json.Marshal(tables); string(got) != `[{"schema":"PUBLIC","name":"ORDERS","columns":[{"name":"ID","type":"NUMBER(38,0)","nullable":true}]}]` {
		t.Errorf("tables = %s, %v", got, err)
	}
	got := ""
	for row, err := range conn.Query(t.Context(), "SELECT ?", database.Arg{Value: json.RawMessage("9007199254740993")}) {
		got += fmt.Sprint(string(row), err)
	}
	if got != `{"N":12345678901234567890.5,"DAY":"2024-01-01","AT":"1969-12-31T23:59:59.5Z"}<nil>{"N":null,"DAY":null,"AT":null}<nil>` {
		t.Errorf("rows = %s", got)
	}
}
