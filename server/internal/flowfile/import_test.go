package flowfile

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/types"
)

var update = flag.Bool("update", false, "rewrite testdata/shop.py")

// noFiles is a host that knows nothing of the data.
var noFiles = Host{
	Check:  func(text string) *check.Program { return check.Check(text, check.Options{}) },
	Exists: func(string) bool { return false },
}

func shop(t testing.TB) ([]byte, *Imported) {
	t.Helper()
	data, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	imported, err := Import(data, noFiles)
	if err != nil {
		t.Fatal(err)
	}
	return data, imported
}

func TestCode(t *testing.T) {
	data, imported := shop(t)
	if *update {
		_ = os.WriteFile("testdata/shop.py", []byte(imported.Code()), 0o666)
	}
	if want, _ := os.ReadFile("testdata/shop.py"); imported.Code() != string(want) {
		t.Errorf("the code is not that of testdata/shop.py:\n%s", imported.Code())
	}
	if problems := noFiles.Check(imported.Code()).Diagnostics; diag.HasErrors(problems) {
		t.Error(problems)
	}
	tree, _ := decode(data)
	asJSON, _ := json.MarshalIndent(tree, "", "\t")
	if again, err := Import(asJSON, noFiles); err != nil || again.Code() != imported.Code() {
		t.Errorf("as JSON the flow gives other code: %v", err)
	}
}

func TestMissingNodesAreListed(t *testing.T) {
	_, imported := shop(t)
	var missing []string
	for _, note := range imported.Notes {
		if note.Missing {
			missing = append(missing, note.Type+" "+note.Name)
		}
	}
	if want := []string{"output Add to the log", "train_model Churn"}; !slices.Equal(missing, want) {
		t.Errorf("missing are %q, want %q", missing, want)
	}
}

func TestPositions(t *testing.T) {
	_, imported := shop(t)
	got := map[string]graph.Position{}
	for _, node := range change.Open(imported.Files, check.Options{}).Graph.Nodes {
		if node.Position == nil {
			t.Fatalf("%s has no position", node.Op)
		}
		got[node.Op] = *node.Position
	}
	if got["group_by.agg"] != (graph.Position{X: 600}) || got["filter_split"] != (graph.Position{X: 300, Y: 100}) {
		t.Errorf("the positions are %v", got)
	}
}

func TestLongFlowIsCheckedOnce(t *testing.T) {
	const joins = 100
	read := "- {id: %d, type: read, setting_input: {received_file: {path: part%[1]d.csv, file_type: csv}}}\n"
	flow := "nodes:\n" + fmt.Sprintf(read, 0)
	for id := 3; id <= 3*joins; id += 3 {
		flow += fmt.Sprintf(read, id-2)
		flow += fmt.Sprintf("- {id: %d, type: join, input_ids: [%d], right_input_id: %d, setting_input: {join_input: {how: semi, join_mapping: [{left_col: code}]}}}\n", id-1, id-3, id-2)
		flow += fmt.Sprintf("- {id: %d, type: filter, input_ids: [%d], setting_input: {filter_input: {basic_filter: {field: code, value: '7'}}}}\n", id, id-1)
	}
	host, steps := noFiles, 0
	host.Check = func(text string) *check.Program {
		facts := plan.Facts{}
		for _, need := range noFiles.Check(text).Needs {
			facts[need.Key] = plan.Fact{Columns: []types.Column{{Name: "code", Type: types.Of(types.String)}}}
		}
		program := check.Check(text, check.Options{Facts: facts})
		steps += len(program.Steps)
		return program
	}
	imported, err := Import([]byte(flow), host)
	if err != nil {
		t.Fatal(err)
	}
	if asText := strings.Count(imported.Code(), `ff.col("code") == "7"`); asText != joins {
		t.Errorf("%d of %d filters know their column's type:\n%s", asText, joins, imported.Code())
	}
	if steps > 6*joins {
		t.Errorf("the host checked %d steps for %d nodes", steps, 3*joins+1)
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"nodes: []":                    "no nodes",
		"nodes: [":                     "line 1",
		"\x80\x04pickle":               "pickle",
		"nodes: [{type: sort}]":        "an id of its own",
		"nodes: [{id: x, type: sort}]": "an id of its own",
		"nodes: [{id: 1, type: sort, input_ids: [1]}]": "its own output",
		strings.Repeat(" ", MaxBytes+1):                "larger than 16 MB",
	} {
		if _, err := Import([]byte(text), noFiles); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{
		"flowfile_id: 1": true, `{"nodes": [], "flowfile_name": "a"}`: true, "flowfile_id: [": true,
		"value: {modules: [{summary: 'flowfile_id: 1'}]}": false, `[{"a": 1}]`: false,
	} {
		if Is("a.YAML", []byte(text)) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
}

// FuzzImport holds that any flow gives an error or code that parses.
func FuzzImport(f *testing.F) {
	data, _ := shop(f)
	f.Add(data)
	for node := range strings.SplitSeq(string(data), "\n- id:") {
		f.Add([]byte("nodes:\n- id:" + node))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if imported, err := Import(data, noFiles); err == nil {
			for _, problem := range noFiles.Check(imported.Code()).Diagnostics {
				if problem.Code == "syntax" {
					t.Fatalf("%s in\n%s", problem.Message, imported.Code())
				}
			}
		}
	})
}
