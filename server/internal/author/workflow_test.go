package author

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/engine"
	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

func TestMain(m *testing.M) {
	script.ServeIfChild()
	engine.ServeIfChild()
	os.Exit(m.Run())
}

// testHost reads inline scripts' signatures, which for TypeScript takes no other program.
func testHost(t *testing.T) Host {
	service := runner.New(runner.Config{})
	t.Cleanup(service.Close)
	return Host{Runner: service, WorkflowFacts: func(ctx context.Context, files change.Files) (openflow.Facts, error) {
		flow, _ := openflow.Parse(files)
		facts := openflow.Facts{Signatures: map[string]openflow.Signature{}}
		for step := range flow.All() {
			if step.Type == openflow.RawScript {
				schema, err := jobs.ScriptSchema(ctx, service.Scripts(), workflow.Script{Language: step.Language, Code: step.Content}, script.Main)
				if facts.Signatures[step.ID] = (openflow.Signature{Schema: schema}); err != nil {
					facts.Signatures[step.ID] = openflow.Signature{Error: err.Error()}
				}
			}
		}
		return facts, nil
	}}
}

func built(t *testing.T, craft Craft, before change.Files, text Writing) change.Files {
	t.Helper()
	proposal, err := craft.Build(t.Context(), Item{Files: before}, text)
	if err != nil || len(proposal.Faults) > 0 {
		t.Fatalf("refused: %v %v", err, proposal.Faults)
	}
	return proposal.Files
}

func shownText(t *testing.T, craft Craft, files change.Files) string {
	t.Helper()
	shown, err := craft.Text(Item{Files: files}, "")
	if err != nil {
		t.Fatal(err)
	}
	return shown.Text
}

func edited(t *testing.T, craft Craft, before change.Files, edits ...Replacement) change.Files {
	t.Helper()
	code, err := Replace(shownText(t, craft, before), edits)
	if err != nil {
		t.Fatal(err, shownText(t, craft, before))
	}
	return built(t, craft, before, Writing{Code: code})
}

const usersFlow = `# Bills the day's orders.
summary: Bill
schema:
  $schema: https://json-schema.org/draft/2020-12/schema
  type: object
  properties: {day: {type: string}}
value:
  modules:
    # Keep this first.
    - id: fetch
      value:
        type: rawscript
        language: bun
        content: '!inline fetch.ts'
        lock: '!inline fetch.lock'
        tag: ''
        input_transforms:
          day: { type: javascript, expr: flow_input.day }   # today
          region: { type: static, value: "north" }
          unset: { type: static }
      mock: {enabled: true, return_value: [{name: MARKER}]}

    - id: route
      value:
        type: branchone
        branches:
          - expr: results.fetch.length > 0   # any
            summary: ''
            modules:
              - {id: same, value: {type: identity}}
        default: []
      priority: 0
  failure_module:
    id: failure
    value: {type: script, path: f/ops/tell, input_transforms: {}}
  notes: [{text: mine}]
`

func usersFiles() change.Files {
	return change.Files{
		openflow.File: usersFlow, "fetch.lock": "pins",
		"fetch.ts": "export async function main(day: string, region: string, unset?: number) {\n  return [day];\n}\n",
	}
}

func TestWhatIsShownWritesBackUnchanged(t *testing.T) {
	craft := workflowCraft(testHost(t))
	shown := shownText(t, craft, usersFiles())
	if strings.Contains(shown, "MARKER") || !strings.Contains(shown, `region: '"north"'`) || !strings.Contains(shown, "return [day]") {
		t.Errorf("shown as:\n%s", shown)
	}
	if after := built(t, craft, usersFiles(), Writing{Code: shown}); !maps.Equal(after, usersFiles()) {
		t.Errorf("became:\n%s", after[openflow.File])
	}
}

func TestAnEditKeepsAllOtherBytes(t *testing.T) {
	craft := workflowCraft(testHost(t))
	for name, c := range map[string]struct {
		edit     Replacement
		old, new string
	}{
		"an input":    {Replacement{"north", "south"}, `{ type: static, value: "north" }`, `{type: static, value: "south"}`},
		"a condition": {Replacement{"> 0", "> 5"}, "> 0   # any", "> 5 # any"},
		"a new step": {
			Replacement{"  - id: route\n", "  - id: rest\n    type: identity\n    sleep: 2\n  - id: route\n"},
			"MARKER}]}\n", "MARKER}]}\n    - id: rest\n      value:\n        type: identity\n      sleep: 2\n",
		},
	} {
		want := strings.Replace(usersFlow, c.old, c.new, 1)
		if got := edited(t, craft, usersFiles(), c.edit)[openflow.File]; got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
	after := edited(t, craft, usersFiles(), Replacement{"[day]", "[region]"})
	if after[openflow.File] != usersFlow || !strings.Contains(after["fetch.ts"], "[region]") {
		t.Errorf("code in a file became %v", after)
	}
	if after := built(t, craft, usersFiles(), Writing{Code: "modules: [{id: only, type: identity}]"}); len(after) != 1 {
		t.Errorf("a removed step left its files: %v", after)
	}
}

func TestTheGuidesExampleBecomesOpenFlow(t *testing.T) {
	example := strings.Split(GuideText("workflow"), "```")[1]
	files := built(t, workflowCraft(testHost(t)), nil, Writing{Code: strings.TrimPrefix(example, "yaml")})
	flow, found := openflow.Parse(files)
	if open := flow.Step("open"); len(found) > 0 || open.Type != openflow.RawScript || string(open.Inputs[1].Static) != `"open"` ||
		flow.Step("each").Iterator.Expr.Code != "results.open" || flow.Step("bill").Retry == nil {
		t.Errorf("%v in\n%s", found, files[openflow.File])
	}
	// Plain OpenFlow is taken too.
	if again := built(t, workflowCraft(testHost(t)), nil, Writing{Code: files[openflow.File]}); !maps.Equal(again, files) {
		t.Errorf("became\n%s", again[openflow.File])
	}
}

func TestInputsAreReadAsMeant(t *testing.T) {
	for written, want := range map[string]string{
		`"2026-01-31"`:                 `{"type":"static","value":"2026-01-31"}`,
		`"'a b'"`:                      `{"type":"static","value":"a b"}`,
		`"$res:f/a/b"`:                 `{"type":"static","value":"$res:f/a/b"}`,
		`"'a' + 'b'"`:                  `{"type":"javascript","expr":"'a' + 'b'"}`,
		`{"a":["x"]}`:                  `{"type":"static","value":{"a":["x"]}}`,
		`{"a":"results.b.c","d":"hi"}`: `{"type":"javascript","expr":"({\"a\": results.b.c, \"d\": \"hi\"})"}`,
	} {
		input, _ := yamltext.FromJSON(written)
		if got := fullTransform(input).JSON(); got != want {
			t.Errorf("%s became %s", written, got)
		}
	}
}

func TestSchemaAndWiringAreComputed(t *testing.T) {
	files := built(t, workflowCraft(testHost(t)), nil, Writing{Code: `
- id: doubled
  language: typescript
  input_transforms: {n: flow_input.count}
  content: "export function main(n: number) { return n * 2 }"
- language: bun
  content: "export function main(doubled: number, count: number) { return doubled + count }"`})
	flow, _ := openflow.Parse(files)
	var schema struct {
		Properties map[string]struct{ Type string }
	}
	_ = json.Unmarshal(flow.Schema, &schema)
	if inputs := flow.Steps[1].Inputs; schema.Properties["count"].Type != "number" || len(inputs) != 2 ||
		inputs[0].Expr.Code != "flow_input.count" || inputs[1].Expr.Code != "results.doubled" {
		t.Errorf("got\n%s", files[openflow.File])
	}
}

func TestFaultyWorkflowsAreRefused(t *testing.T) {
	craft := workflowCraft(testHost(t))
	for code, want := range map[string]string{
		"":            "modules",
		"modules: [a": "",
		"modules: [{id: a, type: identity, suspend: {}}, {id: b, type: identity}, {id: c, type: identity, skip_if: resume.x}]": "resume is null",
		"modules: [{id: a, type: identity, inputs: {}}]":                                                                       `no field "inputs"`,
		"modules: [{id: a, language: bun, content: 'export function main( {'}]":                                                "line 1",
		"modules: [{id: a, language: bun, content: 'export const x = 1'}]":                                                     "main",
		"modules: [{id: a, language: bun, content: 'export function main(x: 1) {}'}]":                                          `input "x"`,
		"modules: [{id: a, language: bun, content: '<code of b, 3 lines>'}]":                                                   "no code of b",
		"modules: [{id: a, type: identity, skip_if: results.b}, {id: b, type: identity}]":                                      `"b"`,
		"modules: [{id: a, type: identity}, {id: a, type: identity}]":                                                          "another step",
		"modules: [3, {id: a, type: branchone, branches: [7]}]":                                                                "mapping",
	} {
		proposal, err := craft.Build(t.Context(), Item{}, Writing{Code: code})
		if err != nil || len(proposal.Faults) == 0 || proposal.Files != nil || !strings.Contains(fmt.Sprint(proposal.Faults), want) {
			t.Errorf("%s: %v %v", code, err, proposal.Faults)
		}
	}
}

func TestALargeWorkflowIsShownWithoutItsCode(t *testing.T) {
	craft, code := workflowCraft(testHost(t)), "modules:\n"
	for i := range 12 {
		code += fmt.Sprintf("- {id: s%d, language: bun, content: 'export function main() { return \"%s%d\" }'}\n", i, strings.Repeat("x", 600), i)
	}
	before := built(t, craft, nil, Writing{Code: code})
	if shown := shownText(t, craft, before); len(shown) > 1000 {
		t.Errorf("shown as\n%s", shown)
	}
	renamed := edited(t, craft, before, Replacement{"id: s3\n", "id: third\n"})
	if want := strings.Replace(before[openflow.File], "id: s3\n", "id: third\n", 1); renamed[openflow.File] != want {
		t.Errorf("renaming gave\n%s", renamed[openflow.File])
	}
	flow, _ := openflow.Parse(built(t, craft, before, Writing{Part: "s4", Code: "export function main() { return 4 }"}))
	if !strings.HasSuffix(flow.Step("s4").Content, "return 4 }") || len(flow.Step("s5").Content) < 600 {
		t.Errorf("writing one step's code gave\n%s", flow.Text)
	}
}
