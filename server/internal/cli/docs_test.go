package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/testprog"
)

const repository = "../../.."

// shellPrelude makes a refused request an error, and a loop that waits quick but not endless.
const shellPrelude = `set -eo pipefail
curl() { command curl --fail-with-body "$@"; }
sleep() { command sleep 0.05; ((SECONDS < 60)) || exit 1; }
`

var fencedBlock = regexp.MustCompile("(?ms)^ *```[^\n]*\n(.*?)^ *```$")

func pages() []string {
	return append(must(filepath.Glob(repository+"/docs/*.md")), repository+"/README.md")
}

// TestDocs plays testdata/docs/PAGE.txtar for each page that has fenced blocks, and fails for a block that it leaves out.
// A script names a block by some TEXT in it, and has these commands beside those of testscript:
//
//	block TEXT FILE           saves the block, in place of <block> if the file has that
//	shell TEXT [OLD NEW]...   runs it in Bash, with those replacements
//	transcript TEXT           runs its first line, and wants the rest as output; a line of ... stands for any
//	excerpt TEXT FILE         wants it in that file of the repository
//	unrun TEXT REASON         accounts for a block that cannot run
//	model FILE...             queues the model's replies; a .json file is a call of the tool write
//	serve                     starts a server with that model, which takes the place of 127.0.0.1:7480
//
// The scripted model is at $ELSEWHERE. That also answers /NAME with the file served/NAME, and keeps the body as received/NAME.
func TestDocs(t *testing.T) {
	for _, program := range []string{"bash", "curl", "jq", "git", "node", "python3"} {
		testprog.Need(t, program)
	}
	apiFunction := regexp.MustCompile(`(?m)^api\(\) .*\n`).Find(must(os.ReadFile(repository + "/docs/server.md")))
	goCache := strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
	home := t.TempDir() // for caches: only root could make testscript's own
	for _, file := range pages() {
		p := &page{t: t, prelude: shellPrelude + string(apiFunction), model: &llmtest.Script{}}
		for _, match := range fencedBlock.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
			p.blocks = append(p.blocks, match[1])
		}
		if len(p.blocks) == 0 {
			continue
		}
		name := strings.TrimSuffix(filepath.Base(file), ".md")
		script := filepath.Join("testdata", "docs", name+".txtar")
		if _, err := os.Stat(script); err != nil {
			t.Errorf("%s.md has code, so it needs %s", name, script)
			continue
		}
		t.Cleanup(func() {
			if p.begun && len(p.blocks) > 0 {
				t.Errorf("%s has not run these blocks:\n%s", script, strings.Join(p.blocks, "\n"))
			}
		})
		testscript.Run(t, testscript.Params{
			Files: []string{script},
			Setup: func(env *testscript.Env) error {
				env.Setenv("GOCACHE", goCache)
				env.Setenv("HOME", home)
				return p.begin(env)
			},
			Cmds: map[string]func(*testscript.TestScript, bool, []string){
				"block": p.save, "shell": p.shell, "transcript": p.transcript, "excerpt": p.excerpt,
				"unrun": p.unrun, "model": p.queue, "serve": p.serve,
			},
		})
	}
}

// page is a page of the docs while its script plays.
type page struct {
	t       *testing.T
	blocks  []string // that the script has yet to name
	prelude string
	model   *llmtest.Script
	begun   bool
}

func (p *page) begin(env *testscript.Env) error {
	mux := http.NewServeMux()
	mux.Handle("/v1/chat/completions", p.model)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		body, _ := io.ReadAll(r.Body) // the script looks at what came
		_ = os.WriteFile(filepath.Join(env.WorkDir, "received", name), body, 0o600)
		http.ServeFile(w, r, filepath.Join(env.WorkDir, "served", name))
	})
	elsewhere := httptest.NewServer(mux)
	env.Defer(elsewhere.Close)
	env.Setenv("ELSEWHERE", elsewhere.URL)
	env.Setenv("HEADRACE_BASE_URL", elsewhere.URL)
	env.Setenv("HEADRACE_MODEL", "custom/tiny")
	env.Setenv("HEADRACE_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
	env.Setenv("SAMPLES", must(filepath.Abs("../conformance/testdata/data")))
	env.Setenv("REAL_HOME", os.Getenv("HOME"))
	p.begun = true
	return os.Mkdir(filepath.Join(env.WorkDir, "received"), 0o700)
}

func (p *page) take(ts *testscript.TestScript, text string) string {
	at := slices.IndexFunc(p.blocks, func(block string) bool { return strings.Contains(block, text) })
	if at < 0 {
		ts.Fatalf("the page has no further block with %q", text)
	}
	block := p.blocks[at]
	p.blocks = slices.Delete(p.blocks, at, at+1)
	return block
}

func (p *page) save(ts *testscript.TestScript, _ bool, args []string) {
	text, file := p.take(ts, args[0]), ts.MkAbs(args[1])
	if frame, err := os.ReadFile(file); err == nil {
		before, after, _ := strings.Cut(string(frame), "<block>")
		lineStart := "\n" + before[strings.LastIndexByte(before, '\n')+1:]
		text = before + strings.ReplaceAll(strings.TrimSpace(text), "\n", lineStart) + after
	}
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	ts.Check(os.WriteFile(file, []byte(text), 0o600))
}

func (p *page) shell(ts *testscript.TestScript, _ bool, args []string) {
	code := p.take(ts, args[0])
	for pair := range slices.Chunk(args[1:], 2) {
		if !strings.Contains(code, pair[0]) {
			ts.Fatalf("the block has no %q to replace", pair[0])
		}
		code = strings.ReplaceAll(code, pair[0], pair[1])
	}
	ts.Check(ts.Exec("bash", "-c", strings.ReplaceAll(p.prelude+code, defaultURL, ts.Getenv("HEADRACE_URL"))))
}

func (p *page) transcript(ts *testscript.TestScript, _ bool, args []string) {
	line, want, _ := strings.Cut(strings.TrimPrefix(p.take(ts, args[0]), "$ "), "\n")
	ts.Check(ts.Exec("bash", "-c", line+" 2>&1"))
	pattern := regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`).ReplaceAllString(regexp.QuoteMeta(want), "(?s:.*)")
	if got := ts.ReadFile("stdout"); !regexp.MustCompile("^" + pattern + "$").MatchString(got) {
		ts.Fatalf("the page shows:\n%s", want)
	}
}

func (p *page) excerpt(ts *testscript.TestScript, _ bool, args []string) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if !strings.Contains(words(string(must(os.ReadFile(filepath.Join(repository, args[1]))))), words(p.take(ts, args[0]))) {
		ts.Fatalf("%s no longer has the block", args[1])
	}
}

// unrun leaves the block's commands to TestDocsNameRealCommands.
func (p *page) unrun(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("say why the block cannot run")
	}
	p.take(ts, args[0])
}

func (p *page) queue(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		reply := llmtest.Reply{Text: ts.ReadFile(file)}
		if path.Ext(file) == ".json" {
			var arguments fields
			ts.Check(json.Unmarshal([]byte(reply.Text), &arguments))
			reply = writing(arguments)
		}
		p.model.Add(reply)
	}
}

func (p *page) serve(ts *testscript.TestScript, _ bool, _ []string) {
	server := startProcess(p.t, ts.MkAbs(defaultDataDir), "--model", ts.Getenv("HEADRACE_MODEL"), "--base-url", ts.Getenv("ELSEWHERE"))
	ts.Defer(server.kill)
	ts.Setenv("HEADRACE_URL", server.URL)
	ts.Setenv("HEADRACE_TOKEN", server.Token)
	api := fmt.Sprintf("%sapi \"$@\"\n", strings.ReplaceAll(p.prelude, defaultURL, server.URL))
	ts.Check(os.WriteFile(ts.MkAbs("api"), []byte(api), 0o600)) // for `exec bash api ROUTE ...`
}
