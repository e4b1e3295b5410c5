package httpapi

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/remote"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func TestImportAndExport(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", "id,code\n1,007\n")
	flow := workspace.FlowImport{Name: "a.yaml", Text: `flowfile_name: In / out
nodes:
- {id: 1, type: read, setting_input: {received_file: {path: /home/dev1/orders.csv, file_type: csv}}}
- {id: 2, type: filter, input_ids: [1], setting_input: {filter_input: {basic_filter: {field: code, value: '007'}}}}
- {id: 3, type: catalog_writer, input_ids: [2], setting_input: {}}
`}
	decoded[any](s.call("POST", "/api/imports/flowfile", flow))
	imported := decoded[workspace.ImportedFlow](s.call("POST", "/api/imports/flowfile", flow))
	if text := imported.Item.Files[change.CodeFile]; imported.Item.Path != "In out 2" || !strings.Contains(text, `ff.col("code") == "007"`) ||
		len(imported.Notes) != 2 || !imported.Notes[1].Missing {
		t.Errorf("imported as %q, with %v:\n%s", imported.Item.Path, imported.Notes, text)
	}
	s.call("POST", "/api/imports/flowfile", workspace.FlowImport{Name: "a.json", Text: "[]"}).refused(http.StatusUnprocessableEntity, "not a flow")

	path := "/api/pipelines/" + imported.Item.ID + "/export"
	if got := decoded[workspace.ExportedCode](s.call("POST", path, workspace.CodeRequest{To: "sql"})); !strings.Contains(got.Code, "read_csv(['orders.csv']") {
		t.Errorf("the SQL does not read the file by its own name: %+v", got)
	}
	unsaved := workspace.CodeRequest{To: "polars", Subject: workspace.Subject{Files: code(`df = ff.read_csv("orders.csv").sample(1)`)}}
	if got := decoded[workspace.ExportedCode](s.call("POST", path, unsaved)); got.Code != "" || len(got.Problems) != 1 || got.Problems[0].Line != 2 {
		t.Errorf("want one refusal on line 2: %+v", got)
	}
	s.call("POST", path, workspace.CodeRequest{To: "cobol"}).refused(http.StatusUnprocessableEntity, "polars")
}

func TestWindmillFolder(t *testing.T) {
	s := newSite(t)
	ours := s.checkout()
	for name, text := range map[string]string{
		"wmill.yaml":                   "includes: ['f/**']\nexcludes: ['f/old/**']\nnonDottedPaths: true\n",
		"f/a/greet.sh":                 "echo hello\n",
		"f/a/greet.script.yaml":        "summary: Greet\nlock: '!inline f/a/greet.script.lock'\n",
		"f/a/fast.rs":                  "fn main() {}\n",
		"f/a/fast.script.yaml":         "summary: Fast\n",
		"f/a/daily__flow/flow.yaml":    "value:\n  modules:\n    # The only step\n    - id: a\n      value: {type: rawscript, language: bash, content: '!inline a.sh', lock: null}\n",
		"f/a/daily__flow/a.sh":         "echo 1\n",
		"f/a/daily.schedule.yaml":      "schedule: 0 0 9 1 1 *\nscript_path: f/a/daily\nkind: workflow\n",
		"f/a/key.variable.yaml":        "value: ZW5jcnlwdGVk\nis_secret: true\n",
		"f/a/board__app/app.yaml":      "value: {}\n",
		"f/a/board__app/button.ts":     "export const x = 1\n",
		"f/a/topic.kafka_trigger.yaml": "script_path: f/a/greet\n",
		"f/a/folder.meta.yaml":         "owners: []\n",
		"f/old/gone.sh":                "echo old\n",
	} {
		s.must(os.MkdirAll(filepath.Dir(filepath.Join(ours.Dir, name)), 0o700))
		s.must(os.WriteFile(filepath.Join(ours.Dir, name), []byte(text), 0o600))
	}
	const omitted = "omit f/a, omit f/a/board, omit f/a/fast, omit f/a/topic, omit f/old/gone"
	ours.push("add f/a/daily, add f/a/daily, add f/a/greet, add f/a/key, " + omitted)

	// What the folder's settings leave out is not taken for deleted.
	s.ship(workspace.ScriptKind, "u/admin/mine", "script.sh", "echo mine\n")
	ours.with(func(sync *remote.Sync) { sync.Delete, sync.Force = true, true }).push(omitted)

	theirs := s.checkout()
	s.must(os.MkdirAll(theirs.Dir, 0o700))
	s.must(os.WriteFile(filepath.Join(theirs.Dir, "wmill.yaml"), []byte("nonDottedPaths: true\n"), 0o600))
	theirs.pull("add f/a/daily, add f/a/daily, add f/a/greet, add f/a/key, add u/admin/mine")
	for name, want := range map[string]string{
		"f/a/daily__flow/flow.yaml": "value:\n  modules:\n    # The only step\n    - id: a\n      value: {type: rawscript, language: bash, content: '!inline a.sh', input_transforms: {}}\nsummary: ''\n",
		"f/a/daily.schedule.yaml":   "schedule: 0 0 9 1 1 *\nscript_path: f/a/daily\nkind: workflow\ntimezone: UTC\nenabled: true\nis_flow: true\n",
	} {
		if got, _ := os.ReadFile(filepath.Join(theirs.Dir, name)); string(got) != want {
			t.Errorf("%s is\n%s", name, got)
		}
	}
	theirs.push("")
	s.must(os.Remove(filepath.Join(theirs.Dir, remote.LockFile)))
	theirs.push("")
}
