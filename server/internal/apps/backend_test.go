package apps

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

const reportInputs = `{"type": "object", "required": ["region", "db"], "properties": {
	"region": {"type": "string", "enum": ["N", "S"]}, "limit": {"type": "integer"}, "who": {"type": "string"},
	"a b": {"type": "array", "items": {"type": "object", "properties": {"on": {"type": "boolean"}}}}, "db": {"type": "object", "format": "resource-postgresql"}}}`

const fixedReport = "type: flow\npath: f/a/report\nfields:\n  db: {type: static, value: $res:f/a/db}\n  who: {type: ctx, ctx: username}\n"

func library(_ context.Context, _, path string) (json.RawMessage, error) {
	if path != "f/a/report" {
		return nil, errors.New("there is no " + path)
	}
	return json.RawMessage(reportInputs), nil
}

func TestTheClientLeavesOutWhatIsFixed(t *testing.T) {
	checked := Check(t.Context(), filesOf("index.ts", "", "backend/report.yaml", fixedReport), Options{Library: library})
	const want = `report(args: { region: "N" | "S"; limit?: number; "a b"?: Array<{ on?: boolean }> }): Promise<any>;`
	if len(checked.Diagnostics) > 0 || !strings.Contains(checked.Client, want) {
		t.Errorf("%s\nwith %v", checked.Client, checked.Diagnostics)
	}
}

func TestFixedFieldsWin(t *testing.T) {
	report := BackendOf(filesOf("backend/report.yaml", fixedReport))["report"]
	given := map[string]json.RawMessage{"region": []byte(`"N"`), "who": []byte(`"admin"`), "db": []byte(`{}`)}
	args, literal, err := report.Arguments([]byte(reportInputs), given, Viewer{Name: "dev1"})
	if got, _ := json.Marshal([]any{args, literal}); err != nil || string(got) != `[{"db":"$res:f/a/db","region":"N","who":"dev1"},["region","who"]]` {
		t.Errorf("got %s, %v", got, err)
	}
	delete(report.Static, "db")
	if _, _, err := report.Arguments([]byte(reportInputs), given, Viewer{}); err == nil {
		t.Error("the page chose a resource")
	}
}

func TestMistakesInRunnables(t *testing.T) {
	for text, want := range map[string]string{
		"type: flow\npath: f/a/gone":                      "2: there is no f/a/gone",
		"type: flow\npath: f/a/report":                    "1: db is a resource",
		fixedReport + "  limt: {type: static, value: 1}":  `6: a has no parameter "limt" (did you mean "limit"?)`,
		fixedReport + "  limit: {type: static, value: x}": "6: this does not fit limit",
	} {
		expectError(t, Check(t.Context(), filesOf("index.ts", "", "backend/a.yaml", text), Options{Library: library}).Diagnostics, "backend/a.yaml:"+want)
	}
}

// What such a file means to fix would otherwise be the page's to choose.
func TestARunnableWhoseSettingsAreWrongCannotRun(t *testing.T) {
	for _, text := range []string{"fields: {a: {type: static", "feilds: {}", "fields: [a]", "fields: {a: 3}", "fields: {a: {type: ctx, ctx: mood}}", "type: script\npath: f/a/b", "type: hubscript"} {
		if BackendOf(filesOf("backend/a.ts", "", "backend/a.yaml", text))["a"].Fault == "" {
			t.Errorf("%q was taken", text)
		}
	}
	if BackendOf(filesOf("backend/a.ts", "", "backend/a.yml", ""))["a"].Fault == "" {
		t.Error("a.yml was ignored")
	}
}

func TestWritingSettingsKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"":                          "summary: \"Sales\"\npublic: true\n",
		"summary: Old # shown\n":    "summary: Sales # shown\npublic: true\n",
		"public: false\nother: 1\n": "public: true\nother: 1\nsummary: Sales\n",
	} {
		if got, err := (AppSettings{Summary: "Sales", Public: true}).Write(before); got != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
