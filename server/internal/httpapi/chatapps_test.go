package httpapi

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/author"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const plainApp = "export default function App() {\n  return <p>Plain</p>;\n}\n"

// inApp opens the chat of an app's editor.
func inApp(t *testing.T) *room {
	r := newRoom(t)
	return r.enter(r.person, r.ship(workspace.AppKind, "f/shop/board", "App.tsx", plainApp).ID)
}

func (r *room) appFiles() map[string]string {
	item, err := r.Workspace.Get(workspace.Owner, r.id)
	r.must(err)
	return item.Files
}

func (r *room) shows(turn copilot.Turn, shown *copilot.Glimpsed) copilot.Turn {
	r.t.Helper()
	r.does("POST", r.path("/turns/%s/calls/%d", turn.ID, question(turn)), copilot.Verdict{About: copilot.Calling, Consent: copilot.Once, Glimpsed: shown})
	return r.next()
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

func TestTheGlobalChatWritesAnAppOverAPipelineWhoseColumnsItIsTold(t *testing.T) {
	r := newRoom(t)
	r.upload("sales.csv", "city,amount\nOslo,1\n")
	r.deployed("f/shop/sales", code(`top = ff.param("top", ff.Int64, 3)`, `sales = ff.read_csv("sales.csv").pivot("city", index="amount", values="amount").head(top)`))
	write := func(component string) llmtest.Reply {
		return uses("write", map[string]any{"kind": "app", "path": "u/admin/board", "summary": "Sales", "code": "=== App.tsx ===\nimport { " + component +
			" } from \"@headrace/kit\";\nexport default " + component + ";\n=== backend/sales.yaml ===\n{type: pipeline, path: f/shop/sales}"})
	}
	mend := uses("patch", map[string]any{"kind": "app", "path": "u/admin/board", "edits": []author.Replacement{{Old: "{ Tabel }", New: "{ Table as Tabel }"}}})
	turn := r.say("Make a dashboard from my sales pipeline", write("Tabel"), mend, says("Done."))
	first := r.model.Requests()[0].Messages
	expectIn(t, first[len(first)-1].Content, "pipeline f/shop/sales takes { top?: number } and gives {amount: number, [key: string]: any}[]")
	if expectIn(t, first[0].Content, "useBackend"); strings.Contains(first[0].Content, "FlowFrame") {
		t.Error("the guide to pipelines was sent, though none is to be written")
	}
	expectIn(t, r.told(), "App.tsx:1:", "in: import { Tabel }")
	if asked := turn.Calls[question(turn)]; !asked.Question.Runs || len(asked.Diff) != 3 {
		t.Errorf("the user is asked %+v, with %d files", asked.Question, len(asked.Diff))
	}
	r.answered(r.answer(turn, copilot.Once), done)
	if item, err := r.Workspace.At(workspace.Owner, workspace.AppKind, "u/admin/board"); err != nil || item.Summary.Summary != "Sales" {
		t.Errorf("the draft is %+v: %v", item.Summary, err)
	}
}

func TestAnAppsChangeIsDecidedFileByFile(t *testing.T) {
	r := inApp(t)
	edited := strings.Replace(plainApp, "Plain", "Fancy", 1)
	turn := r.start(copilot.Ask{Request: "change this", Context: []copilot.Mention{{Kind: "element", ID: "p#x", Path: "App.tsx", Line: 2}}},
		calls("search_app", `{"pattern": "plain<"}`),
		uses("write", map[string]any{"code": "=== ../out.ts ===\nx"}),
		uses("write", map[string]any{"code": "=== App.tsx ===\n" + edited + "=== kept.ts ===\nexport const a = 1;\n=== backend/dropped.sh ===\necho hi\n"}), says("Done."))
	expectIn(t, r.lastRequest().Body, "It is drawn by App.tsx:2", "App.tsx:2: return", "is not the name of a file inside the app", "It builds.")
	if turn.State != copilot.Pending || r.appFiles()["App.tsx"] != plainApp {
		t.Fatalf("the turn is %s, and the draft has %v", turn.State, r.appFiles())
	}
	decide := func(file string, applied bool) {
		review := decoded[copilot.CodeReview](r.call("GET", r.path("/turns/%s/hunks?file=%s", turn.ID, file), nil))
		kept := map[bool]string{true: review.Proposed, false: review.Code}[applied]
		r.does("POST", r.path("/turns/%s/hunks", turn.ID), copilot.CodeDecision{
			CodeSides: copilot.CodeSides{Code: kept, Proposed: kept}, Place: author.CodePlace{File: file}, Before: review.Code,
		})
	}
	decide("kept.ts", true)
	decide("backend/dropped.sh", false)
	decide("App.tsx", true)
	files := r.appFiles()
	if _, dropped := files["backend/dropped.sh"]; dropped || files["kept.ts"] == "" || files["App.tsx"] != edited || r.turns()[0].State != copilot.Accepted {
		t.Fatalf("the turn is %s, and the draft has %v", r.turns()[0].State, files)
	}

	r.socket, _ = r.dial()
	turn = r.say("drop it", uses("write", map[string]any{"code": "=== kept.ts (deleted) ==="}), says("Done."))
	if decide("kept.ts", true); slices.Contains(slices.Collect(maps.Keys(r.appFiles())), "kept.ts") {
		t.Error("the file is still there")
	}
}

func TestAFileOfRowsIsNotTakenForCode(t *testing.T) {
	r := newRoom(t)
	r = r.enter(r.person, r.ship(workspace.AppKind, "f/shop/board", "App.tsx", plainApp, "rows.csv", "city\nOslo\n").ID)
	ask := copilot.Ask{Mode: copilot.EditCode, Request: "sort it", Place: &author.CodePlace{File: "rows.csv"}}
	r.call("POST", r.path("/turns"), ask).refused(422, "rows.csv holds data")
}

func TestAModelKnowsADataFileOnlyByItsType(t *testing.T) {
	r := newRoom(t)
	item, err := r.Workspace.Create(workspace.Owner, workspace.AppKind, "f/shop/board", change.Files{
		"App.tsx": plainApp, "package.json": `{"name": "board"}`, "totals.json": `{"zqOslo": 1}`, "broken.json": `[{"city": "zqLima" "zqRome"}]`,
		"rows.json": `[{"city": "zqOslo", "by": {"zqAda": 2}}, {"city": "zqLima", "by": {}}]`,
	})
	r.must(err)
	r = r.enter(r.person, item.ID)
	write := func(code string) llmtest.Reply { return uses("write", map[string]any{"code": code}) }
	r.say("show the rows", write(`import rows from "./broken.json"; export default rows;`), write(`import { zOslo } from "./totals.json"; export default zOslo;`),
		calls("read", `{"part": "rows.json"}`), write("=== rows.json ===\n[]"), says("No."))
	sent := r.lastRequest().Body
	expectIn(t, sent, `board\"}`, "{by: {[key: string]: number}, city: string}[]", "broken.json:1: this data is not valid JSON", "No matching export", "writing it would lose that")
	if at := strings.Index(sent, "zq"); at >= 0 {
		t.Errorf("a cell was sent: %.80s", sent[at:])
	}
}

func TestAPreviewIsSeenOnlyAsTheUserShowsIt(t *testing.T) {
	r := inApp(t)
	r.must(r.Resources.SetVariable(t.Context(), workspace.Owner, resources.Variable{Path: "f/shop/key", Value: new("zqValueOfTheKey")}))
	turn := r.say("why is it empty?", calls("read_backend_runs", `{}`), calls("read_console", `{}`), says("So."))
	if slices.Contains(r.lastRequest().Tools, "take_screenshot") {
		t.Error("a screenshot is offered, though looks were not raised")
	}
	r.call("POST", r.path("/turns/%s/calls/0", turn.ID), copilot.Verdict{About: copilot.Calling, Consent: copilot.ForChat}).refused(422, "")
	turn = r.shows(turn, &copilot.Glimpsed{Lines: []string{"sales gave zqCell", strings.Repeat(" ", 590) + "zqValueOfTheKey"}})
	if expectIn(t, r.told(), "sales gave zqCell"); valueMarker.MatchString(r.told()) || turn.Calls[0].Shared != copilot.Once {
		t.Errorf("the call is %+v, and the model was told: %s", turn.Calls[0], r.told())
	}
	r.answered(r.answer(turn, copilot.Deny), done, declined)

	turn = r.say("it looks cramped", calls("take_screenshot", `{}`), calls("take_screenshot", `{}`), says("I see."))
	if !slices.Contains(r.lastRequest().Tools, "take_screenshot") || cellMarker.MatchString(r.lastRequest().Body) {
		t.Errorf("the next turn began with: %s", r.lastRequest().Body)
	}
	turn = r.shows(turn, nil)
	expectIn(t, r.told(), "Ask the user to paste one")
	var picture bytes.Buffer
	r.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	r.restart()
	r.answered(r.shows(turn, &copilot.Glimpsed{Image: &copilot.Attachment{Data: picture.Bytes()}}), done, done)
	if messages := r.lastRequest().Messages; messages[len(messages)-1].Images != 1 {
		t.Errorf("the model got no picture, but: %+v", messages[len(messages)-1])
	}
}

func TestAModelThatTakesNoPicturesHasNoScreenshots(t *testing.T) {
	r := newRoom(t, func(s *setup) { s.Model.Model = "gpt-oss-120b" })
	r = r.enter(r.person, r.ship(workspace.AppKind, "f/shop/board", "App.tsx", plainApp).ID)
	tools := r.tools(copilot.Ask{Request: "it looks cramped"})
	if !slices.Contains(tools, "read_console") || slices.Contains(tools, "take_screenshot") {
		t.Errorf("it has the tools %v", tools)
	}
}
