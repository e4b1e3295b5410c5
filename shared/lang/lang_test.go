package lang

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf16"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func post[Response any](t *testing.T, route string, request any) (response Response) {
	t.Helper()
	body, _ := json.Marshal(request)
	recorder := httptest.NewRecorder()
	Handler().ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodPost, Prefix+route, bytes.NewReader(body)))
	if err := json.Unmarshal(recorder.Body.Bytes(), &response); err != nil || recorder.Code != http.StatusOK {
		t.Fatalf("%s gives %d, %v: %s", route, recorder.Code, err, recorder.Body)
	}
	if bytes.Contains(recorder.Body.Bytes(), []byte(":null")) {
		t.Errorf("%s has a null, which the page does not expect: %s", route, recorder.Body)
	}
	return response
}

// cut slices text as JavaScript would.
func cut(text string, span diag.Span) string {
	return string(utf16.Decode(utf16.Encode([]rune(text))[span.Start:span.End]))
}

func TestCheckCountsAsEditorsDo(t *testing.T) {
	const text = "import flowfile as ff  # 😀 é\r\ntop = ff.read_csv('😀é.csv').sort('amout')\r\n"
	request := CheckRequest{Files: change.Files{change.CodeFile: text}}
	first := post[CheckResponse](t, "check", request)
	if len(first.Needs) != 1 || len(first.Diagnostics) != 0 || !first.Parses {
		t.Fatalf("without facts: %+v", first)
	}
	request.Facts = plan.Facts{first.Needs[0]: {Layout: &plan.Layout{}, Columns: []types.Column{{Name: "amount", Type: types.Of(types.Int64)}}}}
	second := post[CheckResponse](t, "check", request)
	if len(second.Needs) != 0 || len(second.Diagnostics) != 1 || second.Layout != first.Layout {
		t.Fatalf("with facts: %+v", second)
	}
	d, sort := second.Diagnostics[0], second.Graph.Nodes[1]
	if d.Line != 2 || d.Column != 34 || cut(text, d.Span) != "'amout'" || d.Node != sort.ID || !strings.Contains(d.Hint, "amount") {
		t.Errorf("the diagnostic is %+v", d)
	}
	if len(d.Fixes) == 0 || cut(text, d.Fixes[0].Edits[0].Span) != "'amout'" {
		t.Errorf("the fixes are %+v", d.Fixes)
	}
	if got := cut(text, sort.Span); got != "sort('amout')" {
		t.Errorf("the step's span covers %q", got)
	}
}

func TestEditingAndComparing(t *testing.T) {
	if empty := post[CheckResponse](t, "check", CheckRequest{}); len(empty.Graph.Nodes) != 0 {
		t.Errorf("an empty pipeline has %+v", empty.Graph)
	}
	added := post[EditResponse](t, "edit", EditRequest{AddReader: &AddReader{Path: "orders.csv", Format: plan.CSV}})
	moved := post[EditResponse](t, "edit", EditRequest{Files: added.Files, Move: map[string]graph.Position{added.Node: {X: 5}}})
	if same := post[DiffResponse](t, "diff", DiffRequest{Before: added.Files, After: moved.Files}); same.Diff.Summary != "no changes" {
		t.Errorf("a move is %q", same.Diff.Summary)
	}
	built := post[EditResponse](t, "edit", EditRequest{Files: moved.Files, Reply: "top = orders.head('x')"})
	diff := post[DiffResponse](t, "diff", DiffRequest{Before: moved.Files, After: built.Files})
	if diff.Diff.Summary != `adds 1 step (top); the result is now "top"` || len(diff.NewErrors) != 1 || diff.Graph.Nodes[0].Position.X != 5 {
		t.Errorf("got %+v", diff)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	for _, test := range []struct {
		method, route, body, mentions string
		status                        int
	}{
		{http.MethodPost, "run", "{}", "no such route", http.StatusNotFound},
		{http.MethodGet, "check", "", "POST", http.StatusMethodNotAllowed},
		{http.MethodPost, "check", `{"files": 1}`, "JSON", http.StatusBadRequest},
		{http.MethodPost, "edit", "{}", "exactly one", http.StatusUnprocessableEntity},
		{http.MethodPost, "edit", `{"add_reader": {"path": "a.pdf", "format": "pdf"}}`, "pdf", http.StatusUnprocessableEntity},
		{http.MethodPost, "diff", strings.Repeat(" ", MaxRequestBytes+1), "larger", http.StatusRequestEntityTooLarge},
	} {
		recorder := httptest.NewRecorder()
		Handler().ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), test.method, Prefix+test.route, strings.NewReader(test.body)))
		if recorder.Code != test.status || !strings.Contains(recorder.Body.String(), test.mentions) {
			t.Errorf("%s %s gives %d: %s", test.method, test.route, recorder.Code, recorder.Body)
		}
	}
}
