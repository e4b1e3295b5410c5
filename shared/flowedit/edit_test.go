package flowedit

import (
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/openflow"
)

func TestEditsTouchOnlyTheirLines(t *testing.T) {
	for _, c := range []struct {
		edit           edit
		summary, lines string
	}{
		{set("", "summary", `"It's: billed"`), "changes 1 value (summary)", `
-summary: "Orders"   # shown in lists
+summary: "It's: billed" # shown in lists`},
		{set("bill", "retry.constant.attempts", "4"), "changes 1 step (bill)", `
-            constant: {attempts: 3, seconds: 5}
+            constant: {attempts: 4, seconds: 5}`},
		{set("bill", "value.input_transforms.limit", `{"type":"static","value":9007199254740995}`), "changes 1 step (bill)", `
-                value: 9007199254740993 # above 2^53
+                value: 9007199254740995 # above 2^53`},
		{set("bill", "retry.constant", ""), "changes 1 step (bill)", `
-          retry:
-            constant: {attempts: 3, seconds: 5}`},
		{set("bill", "value.content", `"export function main() {}"`), "changes 1 step (bill); changes bill.ts", ``},
		{set("done", "skip_if.expr", `"true"`), "changes 1 step (done)", `
+            skip_if:
+              expr: 'true'`},
		{set("route/1", "expr", `"a &&\nb"`), "changes 1 step (branch)", `
-          - expr: "` + "`${results?.load}`" + ` === ''"
+          - expr: |-
+              a &&
+              b`},
		{add("sleep", "route/1", 0), "adds 1 step (a)", `
-            modules: []
+            modules:
+              - id: a
+                summary: Sleep
+                value:
+                  type: identity
+                sleep:
+                  type: static
+                  value: 10`},
		{remove("route/1"), "removes 1 step (branch)", `
-          # Rare, so far.
-          - expr: "` + "`${results?.load}`" + ` === ''"
-            modules: []`},
		{move("warn", "each", 1), "rewires 1 step (warn)", `
+        -   id: warn
+            value: {type: script, path: f/ops/warn, input_transforms: {}}
-            modules:
-              -   id: warn
-                  value: {type: script, path: f/ops/warn, input_transforms: {}}
+            modules: []`},
		{rename("load", "orders"), "renames 1 step (load to orders)", `
-    - id: load
+    - id: orders
-            results.load.filter((order) =>
+            results.orders.filter((order) =>
-            expr: results["load"].length > 100
+            expr: results["orders"].length > 100
-          - expr: "` + "`${results?.load}`" + ` === ''"
+          - expr: "` + "`${results?.orders}`" + ` === ''"
-  early_return: load
+  early_return: orders`},
		{func(w *Workflow) (*Workflow, error) { return w.RenameInput("since", "from date") },
			"adds 1 value (flow_input.from date); changes 1 step (load); removes 1 value (flow_input.since)", `
-          since: {type: javascript, expr: flow_input.since}  # ISO 8601
+          since: {type: javascript, expr: 'flow_input["from date"]'} # ISO 8601
-  order: [since]
+  order: [from date]
-    - since
+    - from date
-    since:
+    from date:`},
	} {
		after := edited(t, orders(), c.edit)
		if summary, lines := Describe(orders(), after), changedLines(orders(), after); summary != c.summary || lines != c.lines {
			t.Errorf("got %s:%s\nwant %s:%s", summary, lines, c.summary, c.lines)
		}
	}
}

var kinds = strings.Fields("rawscript script flow pipeline tool forloopflow whileloopflow branchone branchall aiagent identity approval sleep trigger")

func TestEveryNewStepChecksAndHasAForm(t *testing.T) {
	var edits []edit
	for _, kind := range kinds {
		edits = append(edits, add(kind, Top, 0))
	}
	edits = append(edits, add("aiagent", Top, 0), add("rawscript", "p", 0), add("mcp", "p", 0), add("rawscript", Failure, 0), add("script", Preprocessor, 0))
	checked := Check(edited(t, change.Files{}, edits...), openflow.Facts{})
	for _, d := range checked.Diagnostics {
		t.Errorf("%s: %s", d.Step, d.Message)
	}
	for id := range checked.byID {
		if form, err := checked.Form(id, openflow.Facts{}); err != nil || len(form.Sections) == 0 {
			t.Errorf("%s has no form: %v", id, err)
		}
	}
}

// A field that the format does not know would be reported, or would mean nothing to a run.
func TestEveryFieldIsOneOfTheFormat(t *testing.T) {
	values := map[string]string{aText: `"load"`, someText: `"a"`, aCount: "2", aNumber: "2", aSwitch: "true", aList: "[]", anObject: "{}", anything: "1"}
	files := edited(t, orders(), add("whileloopflow", Top, 3), add("branchall", Top, 3), add("aiagent", Top, 3))
	for _, node := range []string{Top, "load", "each", "route/0", "warn", "a", "b", "b/0", "c"} {
		form, _ := Check(files, openflow.Facts{}).Form(node, openflow.Facts{})
		for _, section := range form.Sections {
			for _, f := range section.Fields {
				value := map[string]string{"value": values[f.Schema], "transform": `{"type":"javascript","expr":"1"}`, "expression": `"true"`}[f.Kind]
				if value != "" {
					files = edited(t, files, set(node, strings.Join(f.Path, "."), value))
				}
			}
		}
	}
	for _, d := range Check(files, openflow.Facts{}).Diagnostics {
		if d.Code != "no-effect" {
			t.Errorf("%s: %s", d.Step, d.Message)
		}
	}
}

func TestFormOffersWhatHasFinished(t *testing.T) {
	facts := openflow.Facts{Signatures: map[string]openflow.Signature{
		"bill": {Schema: []byte(`{"properties":{"order":{},"currency":{"type":"string"}},"required":["currency"]}`)},
	}}
	form, _ := Check(orders(), facts).Form("bill", facts)
	var got []string
	for _, f := range form.Sections[1].Fields {
		got = append(got, f.Label+strings.Join(f.Problems, ""))
	}
	for _, r := range form.Readable {
		got = append(got, r.Expression)
	}
	want := []string{
		"order", "currency", `limitwhat step "bill" runs has no parameter "limit"`,
		"flow_input.iter.value", "flow_input.iter.index", "results.load", "flow_input.since",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCopiesGetTheirOwnIDsAndCode(t *testing.T) {
	files := edited(t, orders(), add("forloopflow", "each", 1), func(w *Workflow) (*Workflow, error) {
		w, _, err := w.Duplicate("each")
		return w, err
	}, remove("each"))
	w, _ := Open(files)
	if got := gist(w.byID["d"]); got != "each of results.c" || w.byID["c"].get("value", "content").Scalar() != orders()["bill.ts"] || len(files) != 1 {
		t.Errorf("the copied loop is over %q, in %d files:\n%s", got, len(files), files[flowFile])
	}
}

func TestANewStepDoesNotStandInForARemovedOne(t *testing.T) {
	w, _ := Open(edited(t, orders(), rename("load", "a"), remove("a"), add("identity", Top, 0)))
	if id := w.steps[0].id; id != "b" {
		t.Errorf("it has the id %s", id)
	}
}

func TestRefusedEdits(t *testing.T) {
	for want, e := range map[string]edit{
		"inside itself":        move("each", "each", 0),
		"another step has":     rename("load", "each"),
		"letters, digits":      rename("load", "a b"),
		"has no step":          remove("missing"),
		"default branch stays": remove("route/default"),
		"must be a script":     add("sleep", Failure, 0),
		"no place 9":           add("sleep", Top, 9),
		"only an AI agent":     add("mcp", Top, 0),
		"is not JSON":          set("load", "summary", "{"),
	} {
		w, _ := Open(orders())
		if _, err := e(w); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInputsComeInTheOrderOfTheirParameters(t *testing.T) {
	facts := openflow.Facts{Signatures: map[string]openflow.Signature{"bill": {Schema: []byte(`{"properties": {"a": {}, "z": {}}, "order": ["z", "a"]}`)}}}
	if form, err := Check(orders(), facts).Form("bill", facts); err != nil || form.Sections[1].Fields[0].Label != "z" {
		t.Errorf("got %+v, %v", form, err)
	}
}
