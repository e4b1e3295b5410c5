package sqlserver

import "testing"

// FuzzOnlySelects holds that no query that passes can carry a second statement past the check.
func FuzzOnlySelects(f *testing.F) {
	f.Add("/* a */ WITH t AS (SELECT 'it''s' AS [de]]lete], 1e1, 0x1f) SELECT \"set\" FROM t -- drop")
	f.Fuzz(func(t *testing.T, query string) {
		if onlySelects(query) && onlySelects(query+"\nDELETE FROM t") {
			t.Fatal("it hides the statement after it")
		}
	})
}
