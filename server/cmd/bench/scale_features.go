package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"go.yaml.in/yaml/v3"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// The commands come first, since Linux counts the peak memory of this program in that of its children.
var features = []feature{
	{"pipeline", 30, "steps", scalePipeline},
	{"flowfile", 30, "nodes of Flowfile's", scaleFlowfile},
	{"workflow", 20, "steps of a workflow", scaleWorkflow},
	{"script", 300, "lines of a script", scaleScript},
	{"app", 20, "files of an app", scaleApp},
	{"workspace", 200, "items", scaleWorkspace},
	{"fork", 100, "changes in a fork", scaleFork},
	{"versions", 100, "versions of an item", scaleVersions},
	{"files", 200, "files", scaleFiles},
	{"upload", 10, "MB of CSV", scaleUpload},
	{"runs", 2000, "runs", scaleRuns},
	{"log", 10_000, "lines of a log", scaleLog},
	{"audit", 1000, "audit entries", scaleAudit},
	{"attachments", 200, "attached files", scaleAttachments},
	{"chat", 50, "turns of a chat", scaleChat},
}

// numbered joins so many copies of a text, each with its number in place of #.
func numbered(text string, count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func (t *trial) yaml(value any) string {
	text, err := yaml.Marshal(value)
	t.fail(err)
	return string(text)
}

// deploy times the creating and deploying of an item, and returns the id of the last. Its path is u/admin/0, and so on.
func (t *trial) deploy(kind string, files map[string]string) (id string) {
	for round := range t.repeat {
		t.once("API: create and deploy", linear, func() {
			id = t.post("items", object{"kind": kind, "path": fmt.Sprint("u/admin/", round), "files": files})
			t.post("deploy", object{"items": []object{{"id": id}}})
		})
	}
	return id
}

func scalePipeline(t *trial, steps int) {
	text := chain(steps)
	t.write("", map[string]string{"chain.csv": chainData, "old.py": text, "new.py": strings.ReplaceAll(text, ") > ", ") >= ")})
	t.command("`check`", "check", "old.py")
	t.command("`run`", "run", "old.py")
	t.command("`convert --to polars`", "convert", "old.py", "--to", "polars")
	t.command("`convert --to sql`", "convert", "old.py", "--to", "sql")
	t.command("`diff`", "diff", "old.py", "new.py")
}

// scaleFlowfile imports one line of nodes, most of whose meanings depend on the columns before them.
func scaleFlowfile(t *trial, count int) {
	settings := []struct{ kind, settings string }{
		{"formula", `{"function": {"field": {"name": "scaled"}, "function": "[amount] * #"}}`},
		{"filter", `{"filter_input": {"mode": "basic", "basic_filter": {"field": "scaled", "operator": ">", "value": "#"}}}`},
		{"polars_code", `{"polars_code_input": {"polars_code": "output_df = input_df.with_columns(rest=pl.col('id') % #)"}}`},
		{"select", `{"select_input": [{"old_name": "scaled", "keep": false}, {"old_name": "rest", "data_type": "Float64"}]}`},
		{"sort", `{"sort_input": [{"column": "rest", "how": "desc"}]}`},
	}
	nodes := []object{{"id": 1, "type": "read", "setting_input": object{"received_file": object{"path": "chain.csv", "file_type": "csv"}}}}
	for id := 2; id <= count; id++ {
		next, decoded := settings[(id-2)%len(settings)], object{}
		t.fail(json.Unmarshal([]byte(strings.ReplaceAll(next.settings, "#", fmt.Sprint(id))), &decoded))
		nodes = append(nodes, object{"id": id, "type": next.kind, "x_position": 200 * id, "input_ids": []int{id - 1}, "setting_input": decoded})
	}
	flow := t.yaml(object{"flowfile_id": 1, "nodes": nodes})
	t.write("", map[string]string{"chain.csv": chainData, "saved.yaml": flow})
	t.command("`convert`", "convert", "saved.yaml")
	t.post("files?name=chain.csv", strings.NewReader(chainData))
	t.requests("API: import", linear, func() { t.post("imports/flowfile", object{"name": "saved.yaml", "text": flow}) })
}

func scaleWorkflow(t *trial, steps int) {
	files := map[string]string{"flow.yaml": t.yaml(object{"value": object{"modules": chainOf("python3", steps)}})}
	t.write("", files)
	t.command("`check`", "check", "flow.yaml")
	t.command("`run`", "run", "flow.yaml")
	id, run := t.deploy("workflow", files), ""
	t.requests("API: run", linear, func() { run = t.run("workflow", "u/admin/0") })
	t.page("open it", linear, "#/workflows/"+id, "[role=application] [role=group]")
	t.page("open its run", linear, "#/runs/"+run, "[role=application] [role=group]")
}

func scaleScript(t *trial, lines int) {
	files := map[string]string{"script.py": numbered("def part#(n: int):\n    return n + #\n\n", lines/3) + "def main(n: int = 1):\n    return part1(n)\n"}
	t.write("", files)
	t.command("`check`", "check", "script.py")
	t.deploy("script", files)
	t.requests("API: run", linear, func() { t.run("script", "u/admin/0") })
}

func scaleApp(t *trial, count int) {
	files := map[string]string{"App.tsx": numbered("import { Part# } from \"./parts/Part#\";\n", count) +
		"export default function App() {\n  return <main>" + numbered("<Part# />", count) + "</main>;\n}\n"}
	for i := range count {
		files[fmt.Sprintf("parts/Part%d.tsx", i)] = "import { Card, Stat } from \"@headrace/kit\";\n" +
			fmt.Sprintf("export function Part%d() {\n  return <Card>\n%s  </Card>;\n}\n", i, numbered("    <Stat label=\"Total #\" value={#} />\n", 30))
	}
	t.write("shop.raw_app", files)
	t.command("`check`", "check", "shop.raw_app")
	t.requests("API: bundle", linear, func() { t.post("apps/build", object{"files": files}) })
	t.deploy("app", files)
}

// madeUpItems are the same paths for any seed.
func madeUpItems(count int, seed uint64) (items []workspace.Placement) {
	random := rand.New(rand.NewPCG(seed, 2))
	for i := range count {
		items = append(items, workspace.Placement{
			Kind: workspace.PipelineKind, Path: fmt.Sprint("f/team/item", i), Files: change.Files{change.CodeFile: madeUpPipeline(random)},
		})
	}
	return items
}

func scaleWorkspace(t *trial, count int) {
	for _, item := range madeUpItems(count, 1) {
		t.write("pushed/"+item.Path+".pipeline", item.Files)
	}
	t.commandOnce("`push`, all new", "push", "pushed")
	t.command("`push`, none changed", "push", "pushed")
	for round := range t.repeat {
		t.commandOnce("`pull`", "pull", fmt.Sprint("pulled", round))
		t.commandOnce("`backup`", "backup", fmt.Sprint("backup", round))
		t.commandOnce("`restore`", "restore", fmt.Sprint("backup", round), "--dir", fmt.Sprint("restored", round))
	}
	t.page("the item list", flat, "#/items/f/team", "main tbody tr")
}

func scaleFork(t *trial, count int) {
	t.post("deployed", workspace.PutRequest{Items: madeUpItems(count, 1)})
	inFork := "?workspace=" + t.post("forks", object{"name": "trial"})
	t.post("deployed"+inFork, workspace.PutRequest{Items: madeUpItems(count, 2)})
	t.page("Compare and deploy", linear, inFork+"#/compare/fork", "[aria-label=Changes] li")
	var compared struct{ Items []workspace.Choice }
	t.requests("API: compare", linear, func() { t.get("compare"+inFork+"&source=fork&limit=1000", &compared) })
	t.expect(len(compared.Items) == count, "the fork has %d changes", len(compared.Items))
	t.once("API: deploy to the parent", linear, func() { t.post("deploy"+inFork, object{"source": "fork", "items": compared.Items}) })
}

func scaleVersions(t *trial, count int) {
	item := "items/" + t.post("items", object{"kind": "pipeline", "path": "u/admin/edited"})
	var saved struct{ Version int }
	t.get(item, &saved)
	save := func() {
		text := fmt.Sprintf("%sresult = result.head(%d)\n", chain(30), saved.Version)
		t.call(http.MethodPut, item, object{"base": saved.Version, "after": object{change.CodeFile: text}}, &saved)
	}
	for range count {
		save()
	}
	t.restart()
	t.requests("API: save", flat, save)
	t.read("API: history", flat, item+"/versions")
	t.requests("API: diff of an old version", flat, func() {
		var old, latest struct{ Files change.Files }
		t.get(fmt.Sprint(item, "/versions/", count/2), &old)
		t.get(item, &latest)
		t.post("lang/diff", object{"before": old.Files, "after": latest.Files})
	})
}

func scaleFiles(t *trial, count int) {
	uploaded := 0
	upload := func() {
		uploaded++
		t.post(fmt.Sprintf("files?name=day%d.csv", uploaded), strings.NewReader(chainData))
	}
	for range count {
		upload()
	}
	t.restart()
	t.requests("API: upload one more", flat, upload)
	t.read("API: list them all", linear, "files")
	t.page("the Files page", flat, "#/files", "a[href^='#/files/day']")
}

func scaleUpload(t *trial, megabytes int) {
	const row = "123456,Lyon,1234.50\n"
	data := append([]byte("id,city,amount\n"), bytes.Repeat([]byte(row), megabytes*1e6/len(row))...)
	t.requests("API: upload", linear, func() { t.post("files?name=large.csv&replace=true", bytes.NewReader(data)) })
}

func scaleRuns(t *trial, count int) {
	t.server.kill()
	t.fail(recordRuns(t.server.dir, count))
	t.page("the runs page", flat, "#/runs", "[aria-label=Runs] tbody tr")
}

func scaleLog(t *trial, lines int) {
	code := fmt.Sprintf("def main():\n    for i in range(%d):\n        print(f'line {i} of the log,', 'and more words ' * 4)\n    print('the end')\n", lines)
	t.post("deployed", object{"items": []object{{"kind": "script", "path": "u/admin/talker", "files": object{"script.py": code}}}})
	run := ""
	t.requests("API: run", linear, func() { run = t.run("script", "u/admin/talker") })
	t.requests("API: read it all", linear, func() {
		var part struct {
			Offset int
			Ended  bool
		}
		for t.err == nil && !part.Ended {
			t.get(fmt.Sprint("runs/", run, "/log?offset=", part.Offset), &part)
		}
	})
	t.page("its end", flat, "#/runs/"+run, "[role=log] with the end")
}

func scaleAudit(t *trial, entries int) {
	for i := range entries {
		t.call(http.MethodPut, "variable", object{"path": fmt.Sprint("u/admin/setting", i%200), "value": fmt.Sprint(i)}, nil)
	}
	t.restart()
	t.read("API: the first page", flat, "audit")
	t.read("API: a search with no hit", linear, "audit?search=nowhere")
}

// newChat starts a chat with a scripted model. Its function say waits until a message is answered.
func (t *trial) newChat(model *llmtest.Server) (chat string, say func()) {
	t.call(http.MethodPut, "model", object{"provider": "custom", "model": "scripted", "base_url": model.URL}, nil)
	chat = "chats/" + t.post("chats", object{})
	said := 0
	return chat, func() {
		said++
		var events bytes.Buffer
		t.call(http.MethodPost, chat+"/turns/stream", object{"request": fmt.Sprintf("What do you make of the totals of day %d?", said)}, &events)
		t.expect(strings.Contains(events.String(), `"state":"answered"`), "a turn was not answered: %s", &events)
	}
}

func scaleAttachments(t *trial, count int) {
	model := llmtest.Start()
	defer model.Close()
	chat, say := t.newChat(model)
	files := make([]object, count)
	for i := range files {
		files[i] = object{"name": fmt.Sprintf("notes/%d.md", i), "data": []byte(numbered("Line # of the notes on a day's totals.\n", 100))}
	}
	t.requests("API: attach the folder", linear, func() { t.call(http.MethodPut, chat+"/folders/notes", object{"files": files}, nil) })
	t.restart()
	model.Add(llmtest.Reply{Text: "Nothing."})
	t.requests("API: a turn that leaves it alone", flat, say)
	t.requests("API: a turn that searches it", linear, func() {
		model.Add(toolCall("search_files", object{"pattern": "nowhere"}), llmtest.Reply{Text: "Nothing."})
		say()
	})
}

func scaleChat(t *trial, turns int) {
	model := llmtest.Start(llmtest.Reply{Text: "They are **higher** than before:\n\n" + numbered("- City # sold more, and `total_#` shows it.\n", 10)})
	defer model.Close()
	chat, say := t.newChat(model)
	for range turns {
		say()
	}
	t.page("open it", flat, "#/"+chat, "[aria-label=Chat] article")
	t.read("API: load it", linear, chat+"/turns")
	t.requests("API: the next turn", linear, say)
}
