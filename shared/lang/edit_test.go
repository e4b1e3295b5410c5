package lang

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/form"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func program(lines ...string) change.Files {
	files := change.Files{change.CodeFile: "import flowfile as ff\n" + strings.Join(lines, "\n") + "\n"}
	files[change.LayoutFile] = Check(CheckRequest{Files: files}).Layout
	return files
}

func TestAnEditPinsPositionsInTheSameStep(t *testing.T) {
	files := program(`a = ff.read_csv("a.csv")`)
	reader := Check(CheckRequest{Files: files}).Graph.Nodes[0].ID
	added := post[EditResponse](t, "edit", EditRequest{
		Files: files, Move: map[string]graph.Position{reader: {X: 1}, "unknown": {}},
		AddStep: &AddStep{Op: "frame.join", Input: &graph.Port{Node: reader}, Position: &graph.Position{X: 2}},
	})
	checked := Check(CheckRequest{Files: added.Files})
	join := checked.Graph.Nodes[1]
	if checked.Graph.Nodes[0].Position.X != 1 || join.Position.X != 2 || join.ID != added.Node || !slices.Equal(join.Slots, []string{"left", "right"}) {
		t.Errorf("got %+v", checked.Graph.Nodes)
	}
	if lacks := checked.Diagnostics[0].Message; join.Status != graph.Incomplete || lacks != "join needs its right input" {
		t.Errorf("the join is %s: %s", join.Status, lacks)
	}
	copied := post[CopyResponse](t, "copy", CopyRequest{Files: added.Files, Nodes: []string{reader}})
	if want := "import flowfile as ff\n\na = ff.read_csv(\"a.csv\")\n"; copied.Code != want {
		t.Errorf("the copy is %q", copied.Code)
	}
}

func TestOnlySettingsDrift(t *testing.T) {
	base := program(`top = ff.read_csv("a.csv").sort("a").head(3)`)
	theirs := post[EditResponse](t, "edit", EditRequest{Files: base, Reply: "top = top_2.head(5)"}).Files
	for code, want := range map[string]struct {
		drifted           bool
		summary, conflict string
	}{
		"top = (\n  ff.read_csv('a.csv')  # all\n  .sort('a').head(n=3))": {summary: "edits the code, but changes no step"},
		`best = ff.read_csv("a.csv").sort("a").head(3)`:                   {summary: "renames 1 step (top to best)"},
		`top = ff.read_csv("a.csv").sort("b").head(3)`:                    {true, "changes 1 step (sort)", ""},
		`top = ff.read_csv("a.csv").sort("a").head(4)`:                    {true, "changes 1 step (top)", "head(4)"},
	} {
		ours := program(code)
		ours[change.LayoutFile] = base[change.LayoutFile]
		got := post[MergeResponse](t, "merge", MergeRequest{Base: base, Ours: ours, Theirs: theirs})
		if got.Drifted != want.drifted || got.Drift.Summary != want.summary || strings.Contains(got.Files[change.CodeFile], "5)") != (want.conflict == "") ||
			want.conflict != "" && got.Conflicts[0].Ours != want.conflict {
			t.Errorf("%s gives %+v", code, got)
		}
	}
	none := post[PickResponse](t, "pick", PickRequest{Before: base, After: theirs})
	if none.Files[change.CodeFile] != base[change.CodeFile] || len(none.Requires) != 1 {
		t.Errorf("picking nothing gives %+v", none)
	}
}

func TestRememberingChangesNoAnswer(t *testing.T) {
	base := program(`top = ff.read_csv("a.csv").sort("a").head(3)`)
	answers := func() string {
		nodes := Check(CheckRequest{Files: base}).Graph.Nodes
		moved, _ := Edit(EditRequest{Files: base, Move: map[string]graph.Position{nodes[0].ID: {X: 1}}})
		edited, _ := Edit(EditRequest{Files: base, Delete: &Delete{Nodes: []string{nodes[1].ID}}})
		merged := Merge(MergeRequest{Base: base, Ours: moved.Files, Theirs: edited.Files})
		all, _ := json.Marshal([]any{merged, Check(CheckRequest{Files: merged.Files}), Diff(DiffRequest{Before: moved.Files, After: edited.Files})})
		return string(all)
	}
	want := answers()
	check.Remember(8)
	defer check.Remember(0)
	for range 2 {
		if got := answers(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

// BenchmarkReview times whole calls at 100 steps, from JSON to JSON.
func BenchmarkReview(b *testing.B) {
	lines := []string{`s0 = ff.read_csv("orders.csv")`}
	for i := 1; i < 100; i++ {
		step := []string{`filter(ff.col("amount") > %d)`, `with_columns(amount=ff.col("amount") * %d)`, `head(%d)`}[i%3]
		lines = append(lines, fmt.Sprintf("s%d = s%d."+step, i, i-1, i))
	}
	base := program(lines...)
	facts := plan.Facts{Check(CheckRequest{Files: base}).Needs[0]: {Layout: &plan.Layout{}, Columns: []types.Column{
		{Name: "id", Type: types.Of(types.Int64)}, {Name: "status", Type: types.Of(types.String)}, {Name: "amount", Type: types.Of(types.Float64)},
	}}}
	ours, _ := Edit(EditRequest{Files: base, Reply: "s98 = s97.head(1)"})
	theirs, _ := Edit(EditRequest{Files: base, Reply: "s5 = s5.reverse()\ns50 = s49.head(1)"})
	first := Diff(DiffRequest{Before: base, After: theirs.Files}).Diff.Steps[0].ID
	for _, call := range []struct {
		name, route string
		request     any
	}{
		{"diff", "diff", DiffRequest{Before: base, After: theirs.Files, Facts: facts}},
		{"drift", "merge", MergeRequest{Base: base, Ours: ours.Files, Theirs: theirs.Files, Facts: facts, UnlessDrifted: true}},
		{"merge", "merge", MergeRequest{Base: base, Ours: ours.Files, Theirs: theirs.Files, Facts: facts}},
		{"pick", "pick", PickRequest{Before: base, After: theirs.Files, Nodes: []string{first}, Facts: facts}},
	} {
		body, _ := json.Marshal(call.request)
		answer := Routes()[slices.IndexFunc(Routes(), func(route Route) bool { return route.Name == call.route })].Answer
		for _, remembered := range []int{8, 0} {
			check.Remember(remembered)
			b.Run(fmt.Sprintf("%s/remembering %d", call.name, remembered), func(b *testing.B) {
				for b.Loop() {
					response, err := answer(bytes.NewReader(body))
					if err != nil || json.NewEncoder(io.Discard).Encode(response) != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestANewReaderTakesItsFilesNameAndLayout(t *testing.T) {
	remedy := func(param, code string) plan.Remedy { return plan.Remedy{Param: param, Code: diag.Text{{Text: code}}} }
	found := []plan.Remedy{remedy("sheet_name", `"Jan"`), remedy("skip_rows", "2")}
	for _, test := range []struct{ before, field, text, want string }{
		{"table_1 = ff.read_excel(...)\ntable_1.head()", "source", "Q1 Sales.xlsx", "q1_sales = ff.read_excel(\"Q1 Sales.xlsx\", sheet_name=\"Jan\", skip_rows=2)\nq1_sales.head()"},
		{"mine = ff.read_excel(..., skip_rows=1)", "source", "a.xlsx", `mine = ff.read_excel("a.xlsx", skip_rows=1, sheet_name="Jan")`},
		{"table = ff.read_excel(...)", "source", "", "table = ff.read_excel(...)"},
		{`table = ff.read_excel("a.xlsx")`, "source", "b.xlsx", `table = ff.read_excel("b.xlsx")`},
		{`a = ff.read_excel("a.xlsx", sheet_name="Jan", skip_rows=2)`, "sheet_name", "Feb", `a = ff.read_excel("a.xlsx", sheet_name="Feb")`},
	} {
		files := program(test.before)
		step := FormRequest{Files: files, Node: Check(CheckRequest{Files: files}).Graph.Nodes[0].ID}
		got := post[FillResponse](t, "fill", FillRequest{FormRequest: step, Field: test.field, Value: form.FormValue{Text: test.text}, Found: found})
		if got.Files[change.CodeFile] != program(test.want)[change.CodeFile] {
			t.Errorf("%s becomes\n%s", test.before, got.Files[change.CodeFile])
		}
	}
}

func TestEditsAndNewDataMakeLaterStepsStale(t *testing.T) {
	steps := func(limit, description string) change.Files {
		return program("limit = "+limit, `a = ff.read_csv("a.csv")`, `b = a.head(1, description="`+description+`")`, "c = b.head(limit)", "d = c.reverse()")
	}
	factsAt := func(stamp string) plan.Facts {
		need := Check(CheckRequest{Files: steps("1", "")}).Needs[0]
		return plan.Facts{need: {Stamp: stamp, Columns: []types.Column{{Name: "id", Type: types.Type{Kind: types.Int64}}}}}
	}
	ran := steps("1", "first")
	stamps := change.Open(ran, check.Options{Facts: factsAt("May")}).Stamps()
	for _, test := range []struct{ limit, stamp, want string }{{"1", "May", ""}, {"2", "May", "cd"}, {"1", "June", "abcd"}} {
		after := steps(test.limit, "reworded")
		after[change.LayoutFile] = ran[change.LayoutFile]
		answer, got := Diff(DiffRequest{Before: ran, After: after, Facts: factsAt(test.stamp), Stamps: stamps}), ""
		for _, node := range answer.Graph.Nodes {
			if slices.Contains(answer.Stale, node.ID) {
				got += node.Name
			}
		}
		if got != test.want || answer.DataChanged != (test.stamp != "May") {
			t.Errorf("%+v: %q are stale, and DataChanged is %t", test, got, answer.DataChanged)
		}
	}
}
