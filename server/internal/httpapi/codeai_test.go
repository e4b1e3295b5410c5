package httpapi

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/author"
	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

// newCodeChat has a model with the on-device one's window. It fails the test if a request holds a marker.
func newCodeChat(t *testing.T) *toolChat {
	c := &toolChat{model: llmtest.Start()}
	t.Cleanup(c.model.Close)
	c.site = newSite(t, func(s *setup) {
		s.Model = llm.Config{Provider: "custom", Model: "scripted", BaseURL: c.model.URL, Window: 4096}
	})
	c.socket = c.listen()
	t.Cleanup(func() {
		for _, request := range c.model.Requests() {
			if strings.Contains(strings.ToLower(request.Body), "marker") {
				t.Errorf("a marker reached the model: %s", request.Body)
			}
		}
	})
	return c
}

// open makes the chat that of a deployed item. Its files are names and texts in turn.
func (c *toolChat) open(kind workspace.Kind, path string, files ...string) {
	c.item.ID = c.ship(kind, path, files...).ID
	c.path = "/api/chats/" + c.item.ID
}

func (c *toolChat) current() workspace.Item {
	return decoded[workspace.Item](c.call("GET", "/api/items/"+c.item.ID, nil))
}

// retype replaces a text in the script, as the user would.
func (c *toolChat) retype(old, typed string) {
	const file = "script.ts"
	item := c.current()
	files := maps.Clone(item.Files)
	files[file] = strings.Replace(files[file], old, typed, 1)
	_, err := c.Workspace.Save(c.t.Context(), workspace.Owner, item.ID, workspace.Save{Base: item.Version, After: files})
	c.must(err)
}

func (c *toolChat) expectTurn(want copilot.State, ask copilot.Ask, replies ...string) copilot.Turn {
	c.t.Helper()
	for _, reply := range replies {
		c.model.Add(llmtest.Reply{Text: reply})
	}
	started := decoded[copilot.Turn](c.call("POST", c.path+"/turns", ask))
	turn := awaitEvent(c.site, c.socket, "turn", func(turn copilot.Turn) bool { return turn.ID == started.ID && turn.State != copilot.Running })
	if turn.State != want {
		c.t.Fatalf("the turn is %s, not %s: %s", turn.State, want, turn.Message)
	}
	return turn
}

// sent is the text of the latest request.
func (c *toolChat) sent() (text string) {
	for _, message := range c.lastRequest().Messages {
		text += message.Content + "\n"
	}
	return text
}

func fenced(label, code string) string { return "```" + label + "\n" + code + "```" }

const sums = `export function main(a: number) {
  const first = a + 1;

  const second = a + 2;

  const third = a + 3;

  return [first, second, third];
}
`

func TestAChangeIsAppliedHunkByHunk(t *testing.T) {
	c := newCodeChat(t)
	c.open(workspace.ScriptKind, "f/team/sums", "script.ts", sums)
	with := func(swaps ...string) string { return strings.NewReplacer(swaps...).Replace(sums) }

	selection := copilot.Mention{Kind: "selection", Text: "const third = a + 3;", Label: "Line 6"}
	turn := c.expectTurn(copilot.Pending, copilot.Ask{Request: "multiply", Context: []copilot.Mention{selection}},
		fenced("ts", "export function main(a: number {\n"), "Now it multiplies.\n"+fenced("typescript", with("+ 1", "* 1", "+ 3", "* 3")))
	holds(t, c.sent(), "const second", "The user has selected:\n```\nconst third", "That was not applied:\n- line 1:", "search_npm_packages")
	if turn.Text != "Now it multiplies." || c.current().Files["script.ts"] != sums {
		t.Fatalf("it said %q, and the code is:\n%s", turn.Text, c.current().Files["script.ts"])
	}

	c.retype("+ 2", "+ 20")
	hunks := c.path + "/turns/" + turn.ID + "/hunks"
	review := decoded[copilot.CodeReview](c.call("GET", hunks, nil))
	if review.Proposed != with("+ 1", "* 1", "+ 2", "+ 20", "+ 3", "* 3") || review.Overlaps {
		t.Fatalf("the review is not against what is on screen: %+v", review)
	}
	first := with("+ 1", "* 1", "+ 2", "+ 20")
	decided := decoded[acceptedTurn](c.call("POST", hunks, copilot.CodeDecision{Before: review.Code, CodeSides: copilot.CodeSides{Code: first, Proposed: review.Proposed}}))
	if decided.Turn.State != copilot.Pending || decided.Item.Files["script.ts"] != first {
		t.Fatalf("after one hunk: %+v", decided)
	}

	c.restart()
	c.retype("+ 3", "+ 30")
	if review = decoded[copilot.CodeReview](c.call("GET", hunks, nil)); !review.Overlaps || review.Proposed != with("+ 1", "* 1", "+ 2", "+ 20", "+ 3", "* 3") {
		t.Fatalf("an edit of the same line is not told of: %+v", review)
	}
	dropped := copilot.CodeDecision{Before: review.Code, CodeSides: copilot.CodeSides{Code: review.Code, Proposed: review.Code}}
	if decided = decoded[acceptedTurn](c.call("POST", hunks, dropped)); decided.Turn.State != copilot.Accepted || decided.Item.Files["script.ts"] != review.Code {
		t.Fatalf("after the last hunk: %+v", decided)
	}
	c.call("POST", hunks, dropped).refused(409, "no change waiting")

	for _, want := range []string{first, with("+ 2", "+ 20")} {
		if got := decoded[workspace.Item](c.call("POST", "/api/items/"+c.item.ID+"/undo", nil)).Files["script.ts"]; got != want {
			t.Errorf("undo gives:\n%s", got)
		}
	}
}

func TestRepliesThatChangeNoCode(t *testing.T) {
	c := newCodeChat(t)
	c.open(workspace.ScriptKind, "f/team/sums", "script.ts", sums)
	answer := c.expectTurn(copilot.Answered, copilot.Ask{Request: "how is it called?"}, "Like this:\n"+fenced("example", "main(1)\n"))
	holds(t, answer.Text, "main(1)")
	c.expectTurn(copilot.Answered, copilot.Ask{Request: "what is first?"}, fenced("ts", "const first = a + 1;\n")+"\ngives\n"+fenced("", "1 -> 2\n")+"\nand so on.")
	c.expectTurn(copilot.Answered, copilot.Ask{Mode: copilot.Explain, Request: "explain"}, "In short:\n"+fenced("ts", "export function main() {}\n"))
	same := c.expectTurn(copilot.Answered, copilot.Ask{Mode: copilot.EditCode, Request: "tidy"}, "I tidied it.\n"+fenced("ts", sums))
	holds(t, strings.Join(same.Notices, ""), "no changes")
	failed := c.expectTurn(copilot.Failed, copilot.Ask{Mode: copilot.GenerateCode, Request: "greet"}, fenced("ts", "export const greeting = 1;\n"))
	holds(t, failed.Message, "same failing proposal twice", "no main function")
	if strings.Contains(c.sent(), "const second") {
		t.Error("generating was shown the old code")
	}

	// The docs say how much code fits the on-device model's window.
	c.retype(sums, strings.Repeat("const total = rows.reduce((sum, row) => sum + row.amount, 0);\n", 80))
	c.expectTurn(copilot.Answered, copilot.Ask{Request: "what is this?"}, "Sums.")
	c.retype("", strings.Repeat(sums, 100))
	holds(t, c.expectTurn(copilot.Failed, copilot.Ask{Request: "and this?"}).Message, "does not fit the model's window of 4096")

	for refusal, mention := range map[string]copilot.Mention{
		`no context of kind "table"`: {Kind: "table"},
		"did not fail":               {Kind: "error", ID: c.owner().awaitEnd(c.owner().launch(jobs.Request{Item: c.item.ID, Deployed: true, Inputs: workspace.Inputs{"a": []byte("1")}}).ID, runner.Succeeded).ID},
	} {
		c.call("POST", c.path+"/turns", copilot.Ask{Request: "look", Context: []copilot.Mention{mention}}).refused(422, refusal)
	}
}

const twoSteps = `summary: Two steps # kept
value:
  modules:
    - id: a
      value:
        type: rawscript
        language: bun
        content: |
          export function main(buyer: string) {
            throw new RangeError("no such buyer: " + buyer);
          }
        input_transforms:
          buyer: {type: javascript, expr: flow_input.buyer}
    - id: b
      mock: {enabled: true, return_value: MARKER-RESULT}
      value: {type: identity}
`

func TestAnInlineStepIsFixedLikeAScript(t *testing.T) {
	c := newCodeChat(t)
	c.open(workspace.WorkflowKind, "f/team/two", "flow.yaml", twoSteps)
	run := c.owner().awaitEnd(c.owner().launch(jobs.Request{Item: c.item.ID, Inputs: workspace.Inputs{"buyer": []byte(`"MARKER-CELL"`)}}).ID, runner.Failed)
	place := &author.CodePlace{Step: "a"}
	c.call("POST", c.path+"/turns", copilot.Ask{Mode: copilot.FixCode, Place: &author.CodePlace{Step: "b"}}).refused(422, `no step "b" with code`)

	turn := c.expectTurn(copilot.Pending, copilot.Ask{Mode: copilot.FixCode, Place: place, Context: []copilot.Mention{{Kind: "failure", ID: run.ID, Path: "a"}}},
		"It always throws.\n"+fenced("edit", "<<<<<<< SEARCH\n  throw new RangeError(\"no such buyer: \" + buyer);\n=======\n  return buyer;\n>>>>>>> REPLACE\n"))
	holds(t, c.sent(), "at step a, line 2: RangeError. Its text is private.")

	hunks := c.path + "/turns/" + turn.ID + "/hunks"
	review := decoded[copilot.CodeReview](c.call("GET", hunks+"?step=a", nil))
	all := copilot.CodeDecision{Place: *place, Before: review.Code, CodeSides: copilot.CodeSides{Code: review.Proposed, Proposed: review.Proposed}}
	decided := decoded[acceptedTurn](c.call("POST", hunks, all))
	want := strings.Replace(twoSteps, `throw new RangeError("no such buyer: " + buyer)`, "return buyer", 1)
	if decided.Turn.State != copilot.Accepted || decided.Item.Files["flow.yaml"] != want {
		t.Errorf("the turn is %s, and the workflow:\n%s", decided.Turn.State, decided.Item.Files["flow.yaml"])
	}
}

func TestDiscardingAStepsLastHunkEndsTheReview(t *testing.T) {
	c, place := newCodeChat(t), author.CodePlace{Step: "a"}
	c.open(workspace.WorkflowKind, "f/team/one", "flow.yaml", "value:\n  modules:\n    - id: a\n      value:\n        type: rawscript\n        language: bash\n        content: 'echo 1'\n")
	turn := c.expectTurn(copilot.Pending, copilot.Ask{Mode: copilot.EditCode, Place: &place, Request: "more"}, fenced("sh", "echo 1\necho 2\n"))
	none := copilot.CodeDecision{Place: place, Before: "echo 1", CodeSides: copilot.CodeSides{Code: "echo 1", Proposed: "echo 1"}}
	if decided := decoded[acceptedTurn](c.call("POST", c.path+"/turns/"+turn.ID+"/hunks", none)); decided.Turn.State != copilot.Dismissed {
		t.Errorf("the turn is %s", decided.Turn.State)
	}
}

func TestAnAppsFileIsEditedLikeAScript(t *testing.T) {
	c := newCodeChat(t)
	const page = "export default function App() {\n  return <h1>Sales</h1>;\n}\n"
	c.open(workspace.AppKind, "f/team/board", "App.tsx", page)
	renamed := strings.Replace(page, "Sales", "Revenue", 1)
	turn := c.expectTurn(copilot.Pending, copilot.Ask{Mode: copilot.EditCode, Request: "call it Revenue", Place: &author.CodePlace{File: "App.tsx"}},
		fenced("tsx", strings.Replace(renamed, "</h1>", "</h2>", 1)), fenced("tsx", renamed))
	holds(t, c.sent(), "That was not applied:\n- line 2:")
	if review := decoded[copilot.CodeReview](c.call("GET", c.path+"/turns/"+turn.ID+"/hunks?file=App.tsx", nil)); review.Code != page || review.Proposed != renamed {
		t.Errorf("got %+v", review)
	}
}

const shopSchema = `{"data": {"__schema": {"queryType": {"name": "Root"}, "mutationType": null, "types": [
	{"kind": "OBJECT", "name": "Root", "fields": [{"name": "orders", "args": [{"name": "first", "type": {"kind": "NON_NULL", "ofType": {"kind": "SCALAR", "name": "Int"}}}],
		"type": {"kind": "LIST", "ofType": {"kind": "OBJECT", "name": "Order"}}}]},
	{"kind": "OBJECT", "name": "Order", "fields": [{"name": "state", "type": {"kind": "ENUM", "name": "State"}}]},
	{"kind": "ENUM", "name": "State", "enumValues": [{"name": "PAID"}]}, {"kind": "SCALAR", "name": "Int"}, {"kind": "OBJECT", "name": "__Type"}]}}}`

// The chat looks for the markers in every request as the test ends.
func TestNoContextOfACodeEditorSendsAValue(t *testing.T) {
	c := newCodeChat(t)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer MARKER-TOKEN" {
			http.Error(w, "MARKER-REFUSAL", http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, shopSchema)
	}))
	defer api.Close()
	c.keepResource("f/shop/api", "graphql", json.RawMessage(fmt.Sprintf(`{"base_url": %q, "bearer_token": "MARKER-TOKEN"}`, api.URL)))
	c.keepResource("f/shop/locked", "graphql", json.RawMessage(fmt.Sprintf(`{"base_url": %q}`, api.URL)))
	c.owner().does("POST", "/api/files/sqlite?name=shop.db", c.sqliteFile("CREATE TABLE orders AS SELECT 1 AS id, 'MARKER-CELL' AS buyer"))
	c.keepResource("f/shop/db", "sqlite", json.RawMessage(`{"path": "shop.db"}`))
	c.must(c.Resources.SetVariable(t.Context(), workspace.Owner, resources.Variable{Path: "f/shop/plain", Value: new("MARKER-VARIABLE")}))
	idOf := func(kind workspace.Kind, path string) string {
		item, err := c.Workspace.At(workspace.Owner, kind, path)
		c.must(err)
		return item.ID
	}
	c.ship(workspace.WorkflowKind, "f/team/two", "flow.yaml", twoSteps)
	c.owner().deployed("f/team/typed", code(`t = ff.from_dict({"buyer": ["MARKER-TYPED"]})`))
	c.open(workspace.ScriptKind, "f/team/fails", "script.ts", "export function main(name: string, text: string) {\n  console.log(name);\n  throw Object.assign(new Error(text), { name });\n}\n")
	c.retype("console.log", "console.warn")
	fail := func(name, text string) string {
		inputs := workspace.Inputs{"name": []byte(`"` + name + `"`), "text": []byte(`"` + text + `"`)}
		return c.owner().awaitEnd(c.owner().launch(jobs.Request{Item: c.item.ID, Inputs: inputs}).ID, runner.Failed).ID
	}

	all := []copilot.Mention{
		{Kind: "schema", Path: "f/shop/api"}, {Kind: "schema", Path: "f/shop/locked"}, {Kind: "schema", Path: "f/shop/db"},
		{Kind: "diff"}, {Kind: "failure", ID: fail("MARKER-NAME", "MARKER-CELL")},
		{Kind: "item", ID: idOf(workspace.WorkflowKind, "f/team/two")}, {Kind: "item", ID: idOf(workspace.PipelineKind, "f/team/typed")},
		{Kind: "item", ID: idOf(workspace.ResourceKind, "f/shop/api")},
	}
	for _, mode := range []copilot.Mode{copilot.CodeChat, copilot.GenerateCode, copilot.EditCode, copilot.FixCode} {
		turn := c.expectTurn(copilot.Answered, copilot.Ask{Mode: mode, Request: "look", Context: all}, "Seen.")
		holds(t, c.sent(), "query orders(first: Int!): [Order]\ntype Order { state: State }\nenum State { PAID }\n```", "orders(id", "buyer",
			"-  console.log(name);\n+  console.warn(name);", "line 3: Error. Its text is private.", "workflow f/team/two", "pipeline f/team/typed")
		holds(t, strings.Join(turn.Notices, "\n"), "The schema of f/shop/locked was not sent.")
	}
	variable := copilot.Mention{Kind: "item", ID: idOf(workspace.VariableKind, "f/shop/plain")}
	c.call("POST", c.path+"/turns", copilot.Ask{Request: "look", Context: []copilot.Mention{variable}}).refused(422, "variable cannot be shown")

	// What the user shares is shown as such and goes once, but a variable's value and the log never do.
	share := func(run, reply string) copilot.Turn {
		return c.expectTurn(copilot.Answered, copilot.Ask{Mode: copilot.FixCode, Context: []copilot.Mention{{Kind: "error", ID: run}}}, reply)
	}
	share(fail("KeyError", "$var:f/shop/plain"), "Seen.")
	turn := share(fail("KeyError", "no buyer 4711"), "Buyer 4711 is unknown.")
	holds(t, c.sent(), "KeyError: no buyer 4711")
	if c.expectTurn(copilot.Answered, copilot.Ask{Request: "and now?"}, "Seen."); turn.SharedError != "KeyError: no buyer 4711" || strings.Contains(c.sent(), "4711") {
		t.Errorf("the turn shows %q, and the next request is:\n%s", turn.SharedError, c.sent())
	}

	c.open(workspace.ScriptKind, "f/team/query", "script.sqlite.sql", "-- database f/shop/db\nSELECT 1\n")
	c.expectTurn(copilot.Pending, copilot.Ask{Mode: copilot.GenerateCode, Request: "count the orders"}, fenced("sql", "SELECT count(*) FROM orders\n"))
	holds(t, c.sent(), "The schema of the sqlite resource f/shop/db")
}
