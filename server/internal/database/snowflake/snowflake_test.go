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
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// standIn answers as Snowflake does to its driver. It fails the test at any sign of telemetry.
func standIn(t *testing.T, key *rsa.PrivateKey) *httptest.Server {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/session/v1/login-request", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		login := gjson.GetBytes(body, "data")
		if got := login.Get("[CLIENT_ENVIRONMENT.PLATFORM,SESSION_PARAMETERS.CLIENT_TELEMETRY_ENABLED]").Raw; got != `[["disabled"],"false"]` {
			t.Errorf("platform and telemetry = %s", got)
		}
		_, err := jwt.Parse(login.Get("TOKEN").Str, func(*jwt.Token) (any, error) { return key.Public(), nil }, jwt.WithSubject("XY123.DEV1"))
		switch {
		case err != nil:
			fmt.Fprint(w, `{"success": false, "code": "390144", "message": "JWT token is invalid."}`)
		case r.FormValue("databaseName") != "shop":
			fmt.Fprint(w, `{"success": false, "code": "390201", "message": "The requested database does not exist or not authorized."}`)
		default:
			fmt.Fprint(w, `{"success": true, "data": {"token": "t", "masterToken": "m", "sessionId": 1}}`)
		}
	})
	mux.HandleFunc("/queries/v1/query-request", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		result := `"rowtype": [{"name": "a"}, {"name": "b"}, {"name": "c", "type": "boolean"}, {"name": "d"}, {"name": "e"},
			{"name": "f", "type": "boolean"}, {"name": "g", "type": "boolean"}], "total": 1, "rowset": [["PUBLIC", "ORDERS", "0", "ID", "NUMBER(38,0)", "1", "0"]]`
		if gjson.GetBytes(body, "bindings.1.value").Str == "9007199254740993" {
			result = `"rowtype": [{"name": "N", "type": "fixed"}, {"name": "DAY", "type": "date"}, {"name": "AT", "type": "timestamp_tz"}], "total": 2,
				"rowset": [["12345678901234567890.5", "19723", "1.500000000 1560"], [null, null, null]]`
		}
		fmt.Fprintf(w, `{"success": true, "data": {"queryResultFormat": "json", %s}}`, result)
	})
	mux.HandleFunc("/session", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"success": true}`) })
	mux.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the driver called %s", r.URL.Path) })
	server := httptest.NewServer(mux)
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
	if got != `{"N":12345678901234567890.5,"DAY":"2024-01-01","AT":"1970-01-01T00:00:01.5Z"}<nil>{"N":null,"DAY":null,"AT":null}<nil>` {
		t.Errorf("rows = %s", got)
	}
	for _, statement := range []string{"PUT file:///data/key @stage", "/* a */ /* b */\nget @stage file:///data"} {
		for _, err := range conn.Query(t.Context(), statement) {
			if err == nil {
				t.Errorf("%q was sent", statement)
			}
		}
	}
}
