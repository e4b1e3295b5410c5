package httpapi

import (
	"strings"
	"testing"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/graph"
	"headrace/shared/lang"
)

const (
	ordersCSV  = "id,amount\n1,10\n2,20\n3,30\n"
	readOrders = `orders = ff.read_csv("orders.csv")`
	keepLarge  = `large = orders.filter(ff.col("amount") > 15)`
)

func TestPipelineLifecycle(t *testing.T) {
	s := newSite(t)
	socket := s.listen()
	first, path := s.pipeline(readOrders)
	second, _ := s.pipeline(readOrders)
	if first.Path != "Untitled" || second.Path != "Untitled 2" {
		t.Errorf("names = %q, %q", first.Path, second.Path)
	}
	edited := decoded[workspace.Item](s.call("PUT", path, workspace.Save{Base: first.Version, After: code(readOrders, keepLarge)}))
	awaitEvent(s, socket, "pipeline", func(got workspace.Summary) bool { return got.ID == first.ID && got.Version == edited.Version })

	s.call("PATCH", path, newName{"Untitled 2"}).refused(409, "already a pipeline")
	for _, name := range []string{" ", "../up", "two\nlines", strings.Repeat("x", 201)} {
		s.call("PATCH", path, newName{name}).refused(422, "name")
	}
	decoded[any](s.call("PATCH", path, newName{`Umsätze "2026"`}))

	s.restart()
	if got := decoded[workspace.Item](s.call("POST", path+"/undo", nil)); got.Path != `Umsätze "2026"` ||
		got.Files[change.CodeFile] != first.Files[change.CodeFile] || got.CanUndo || !got.CanRedo {
		t.Errorf("after a rename, a restart and an undo: %+v", got)
	}
	s.call("POST", path+"/undo", nil).refused(409, "nothing to undo")
	if got := decoded[workspace.Item](s.call("POST", path+"/redo", nil)); got.Files[change.CodeFile] != edited.Files[change.CodeFile] {
		t.Errorf("after a redo: %+v", got)
	}

	if got := s.call("DELETE", path, nil); got.status != 204 {
		t.Errorf("deleting gave %d %s", got.status, got.body)
	}
	s.call("GET", path, nil).refused(404, "no such pipeline")
	if list := decoded[pipelineList](s.call("GET", "/api/pipelines", nil)).Pipelines; len(list) != 2 || list[1].ID != second.ID {
		t.Errorf("list = %+v", list)
	}
}

func TestTwoTabs(t *testing.T) {
	s := newSite(t)
	const top = `top = large.head(5)`
	item, path := s.pipeline(readOrders, keepLarge, top)
	save := func(lines ...string) answer {
		return s.call("PUT", path, workspace.Save{Base: item.Version, After: code(lines...)})
	}
	keepLarger, topTwo := strings.Replace(keepLarge, "15", "25", 1), strings.Replace(top, "5", "2", 1)
	decoded[any](save(readOrders, keepLarger, top))
	merged := decoded[workspace.Item](save(readOrders, keepLarge, topTwo))
	if want := code(readOrders, keepLarger, topTwo)[change.CodeFile]; merged.Files[change.CodeFile] != want {
		t.Fatalf("merged = %q", merged.Files[change.CodeFile])
	}

	keepAll := strings.Replace(keepLarge, "15", "0", 1)
	refusal := save(readOrders, keepAll, top).refused(409, `saved as "Untitled (conflicting copy)"`)
	if len(refusal.Conflicts) == 0 || refusal.Copy == nil {
		t.Fatalf("refusal = %+v", refusal)
	}
	if again := save(readOrders, keepAll, top).refused(409, ""); again.Copy.ID != refusal.Copy.ID {
		t.Error("sending the edit again made another copy")
	}
	if got := decoded[workspace.Item](s.call("GET", path, nil)); got.Version != merged.Version {
		t.Errorf("the refused edit changed the pipeline: %+v", got)
	}
	if got := decoded[workspace.Item](s.call("GET", "/api/pipelines/"+refusal.Copy.ID, nil)); !strings.Contains(got.Files[change.CodeFile], keepAll) {
		t.Errorf("the copy = %+v", got)
	}
}

func TestFactsLetTheBrowserCheck(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", ordersCSV)
	item, path := s.pipeline(readOrders, keepLarge)
	checkWithFacts := func() lang.CheckResponse {
		facts := decoded[factsResponse](s.call("POST", path+"/facts", factsRequest{item.Files[change.CodeFile]})).Facts
		return decoded[lang.CheckResponse](s.call("POST", "/api/lang/check", lang.CheckRequest{Files: item.Files, Facts: facts}))
	}
	if got := checkWithFacts(); len(got.Needs) > 0 || len(got.Diagnostics) > 0 {
		t.Errorf("check = %+v", got)
	}
	decoded[any](s.call("POST", path+"/facts", factsRequest{`other = ff.read_csv("other.csv")`}))
	saved := decoded[workspace.Item](s.call("GET", path, nil))
	if needs := lang.Check(lang.CheckRequest{Files: saved.Files, Facts: saved.Facts}).Needs; len(needs) > 0 || saved.Version != item.Version {
		t.Errorf("the saved facts lack %v, or saving them was an edit (version %d)", needs, saved.Version)
	}

	s.upload("orders.csv", "id,total\n1,10\n")
	if got := checkWithFacts(); len(got.Diagnostics) != 1 || got.Diagnostics[0].Code != "unknown-column" {
		t.Errorf("after the file was replaced: %+v", got.Diagnostics)
	}
}

func stepOf(files change.Files, frame *graph.Port) workspace.Step {
	return workspace.Step{Subject: workspace.Subject{Files: files}, Frame: frame}
}

func TestPreview(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", ordersCSV)
	item, path := s.pipeline(readOrders, keepLarge, `large.write_csv("large.csv")`)
	preview := func(request workspace.PreviewRequest) workspace.Preview {
		return decoded[workspace.Preview](s.call("POST", path+"/preview", request))
	}
	if got := preview(workspace.PreviewRequest{}); rowsOf(got.Page) != "2,20 3,30" {
		t.Errorf("the result = %s, %+v", rowsOf(got.Page), got.Problem)
	}
	s.call("GET", "/api/files/download?name=large.csv", nil).refused(404, "no file")

	source := &graph.Port{Node: lang.Check(lang.CheckRequest{Files: item.Files}).Graph.Nodes[0].ID}
	if got := preview(workspace.PreviewRequest{Step: stepOf(nil, source), View: workspace.View{Window: workspace.Window{Offset: 1, Limit: 1}}}); rowsOf(got.Page) != "2,20" || got.Page.Total != 3 {
		t.Errorf("a page of the first step = %+v", got)
	}

	broken := code(readOrders, `large = orders.select("amout")`)
	if got := preview(workspace.PreviewRequest{Step: stepOf(broken, nil)}); got.Problem == nil || !strings.Contains(got.Problem.Message, "amout") || got.Problem.Node == "" {
		t.Errorf("an unsaved mistake = %+v", got.Problem)
	}
	if got := preview(workspace.PreviewRequest{Step: stepOf(broken, source)}); rowsOf(got.Page) != "1,10 2,20 3,30" {
		t.Errorf("the step before a mistake = %+v", got)
	}
	if got := preview(workspace.PreviewRequest{Step: stepOf(code("", "a = ("), nil)}); got.Problem == nil || got.Problem.Line != 3 {
		t.Errorf("a syntax error = %+v", got.Problem)
	}
	s.call("POST", path+"/preview", workspace.PreviewRequest{Step: stepOf(nil, &graph.Port{Node: "none"})}).refused(404, "no step")
	s.call("POST", path+"/preview", `{"limit": 1001}`).refused(422, "1000")
}
