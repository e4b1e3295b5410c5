// Package snowflake queries Snowflake through its SQL API. Snowflake's Go driver is not used: merely
// linking it makes every start of the program load a native library and look for D-Bus.
package snowflake

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

const (
	statements   = "/api/v2/statements"
	pollInterval = 500 * time.Millisecond
	maxAnswer    = 256 << 20
)

// Settings are the value of a snowflake resource.
type Settings struct {
	Account    string `json:"account_identifier"`
	User       string `json:"username"`
	PrivateKey string `json:"private_key"`
	Token      string `json:"token"`
	Database   string `json:"database,omitempty"`
	Schema     string `json:"schema,omitempty"`
	Warehouse  string `json:"warehouse,omitempty"`
	Role       string `json:"role,omitempty"`
	Endpoint   string `json:"endpoint"`
}

// Conn is a database.Conn. The API has no sessions, so each statement stands alone.
type Conn struct {
	settings Settings
	client   *http.Client
}

// Open checks that the account of a snowflake resource takes its login.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	var s Settings
	if err := cmp.Or(reach.Decode(value, &s, "account_identifier"), reach.Host(s.Account)); err != nil {
		return nil, err
	}
	s.Endpoint = cmp.Or(s.Endpoint, "https://"+s.Account+".snowflakecomputing.com")
	transport, err := reach.Transport("")
	if err != nil {
		return nil, err
	}
	c := &Conn{s, &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
	ctx, cancel := context.WithTimeout(ctx, reach.Timeout)
	defer cancel()
	result, err := c.run(ctx, "SELECT CURRENT_DATABASE()", nil) // needs no warehouse
	if err == nil && s.Database != "" && result.Get("data.0.0").Type == gjson.Null {
		err = reach.Errorf(reach.UnknownDatabase, "the role sees no database %q", s.Database)
	}
	if err != nil {
		c.client.CloseIdleConnections()
		return nil, err
	}
	return c, nil
}

// Close implements database.Conn.
func (c *Conn) Close() error {
	c.client.CloseIdleConnections()
	return nil
}

const catalog = `
SELECT c.table_schema, c.table_name, t.table_type LIKE '%VIEW' AS is_view, c.column_name,
	IFF(c.data_type = 'NUMBER', 'NUMBER(' || c.numeric_precision || ',' || c.numeric_scale || ')', c.data_type) AS data_type,
	c.is_nullable = 'YES' AS is_nullable, FALSE AS is_key
FROM information_schema.columns c
JOIN information_schema.tables t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema <> 'INFORMATION_SCHEMA'
ORDER BY c.table_schema, c.table_name, c.ordinal_position`

// Schema implements database.Conn.
func (c *Conn) Schema(ctx context.Context) ([]database.Table, error) {
	if c.settings.Database == "" {
		return nil, reach.Errorf(reach.BadSettings, `the resource has no "database" whose tables could be listed`)
	}
	return database.Tables(c.Query(ctx, catalog), nil)
}

// Query implements database.Conn.
func (c *Conn) Query(ctx context.Context, statement string, args ...database.Arg) iter.Seq2[json.RawMessage, error] {
	return database.Sequence(func(yield func(json.RawMessage) bool) error {
		result, err := c.run(ctx, statement, args)
		if err != nil {
			return err
		}
		columns, partitions := result.Get("resultSetMetaData.rowType").Array(), result.Get("resultSetMetaData.partitionInfo.#").Int()
		address := statements + "/" + url.PathEscape(result.Get("statementHandle").Str) + "?partition="
		for partition := int64(1); ; partition++ {
			for _, cells := range result.Get("data").Array() {
				row, err := object(columns, cells.Array())
				if err != nil || !yield(row) {
					return err
				}
			}
			if partition >= partitions {
				return nil
			}
			if result, _, err = c.call(ctx, http.MethodGet, address+strconv.FormatInt(partition, 10), nil); err != nil {
				return err
			}
		}
	})
}

// run submits a statement and waits for its first rows.
func (c *Conn) run(ctx context.Context, statement string, args []database.Arg) (gjson.Result, error) {
	body, err := json.Marshal(struct {
		Statement string             `json:"statement"`
		Database  string             `json:"database,omitempty"`
		Schema    string             `json:"schema,omitempty"`
		Warehouse string             `json:"warehouse,omitempty"`
		Role      string             `json:"role,omitempty"`
		Bindings  map[string]binding `json:"bindings,omitempty"`
	}{statement, c.settings.Database, c.settings.Schema, c.settings.Warehouse, c.settings.Role, bindings(args)})
	if err != nil {
		return gjson.Result{}, err
	}
	// Asked for at once, the handle is there to cancel the statement by.
	result, running, err := c.call(ctx, http.MethodPost, statements+"?async=true", body)
	address := statements + "/" + url.PathEscape(result.Get("statementHandle").Str)
	for wait := pollInterval / 16; running && err == nil; wait = min(2*wait, pollInterval) {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
		result, running, err = c.call(ctx, http.MethodGet, address, nil)
		if ctx.Err() != nil {
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			_, _, _ = c.call(last, http.MethodPost, address+"/cancel", nil)
			cancel()
		}
	}
	return result, err
}

func (c *Conn) call(ctx context.Context, method, path string, body []byte) (answer gjson.Result, running bool, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.settings.Endpoint+path, bytes.NewReader(body))
	if err != nil {
		return answer, false, reach.Errorf(reach.BadSettings, "the resource's account or endpoint is not valid")
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"headrace/1"}}
	if err := c.settings.sign(request.Header); err != nil {
		return answer, false, err
	}
	response, err := c.client.Do(request)
	if err != nil {
		return answer, false, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return answer, false, err
	}
	answer = gjson.ParseBytes(text)
	switch message := cmp.Or(answer.Get("message").Str, response.Status); response.StatusCode {
	case http.StatusOK, http.StatusAccepted:
		if !gjson.ValidBytes(text) {
			return answer, false, fmt.Errorf("the answer to %s is not JSON", path)
		}
		return answer, response.StatusCode == http.StatusAccepted, nil
	case http.StatusUnauthorized, http.StatusForbidden:
		return answer, false, reach.Errorf(reach.BadLogin, "%s", message)
	default:
		return answer, false, reach.Errorf(reach.Refused, "%s", message)
	}
}
