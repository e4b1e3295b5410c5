package httpapi

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/artifacts"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/siteicon"
	"headrace/server/internal/workspace"
)

func TestChatsRunSideBySideAndBelongToTheirUser(t *testing.T) {
	const marker = "MARKER"
	first := newRoom(t)
	fork := decoded[workspace.Fork](first.call("POST", "/api/forks", newFork{"trial"}))
	second := first.newChatOf(first.in(fork.ID))
	waiting := first.say(marker, calls("write_artifact", `{"title": %q, "text": "a"}`, marker), writesBash("f/ops/a", "echo "+marker))
	second.answered(second.answer(second.say("in the fork", writesBash("f/ops/b", "echo b"), says("Done.")), copilot.Once), done)
	if first.script("f/ops/b") != "" || len(second.edits()) != 1 || len(first.edits()) != 0 {
		t.Errorf("the fork's chat wrote outside it")
	}
	first.call("POST", first.path("/turns"), copilot.Ask{Request: "more"}).refused(409, "still answering")
	first.call("GET", second.path("/turns"), nil).refused(404, fork.ID)

	list := func(query string) (listed []string, next string) {
		page := decoded[copilot.ChatList](first.call("GET", "/api/chats?"+query, nil))
		for _, chat := range page.Chats {
			listed = append(listed, fmt.Sprint(chat.Title, " ", chat.Status))
		}
		return listed, page.Next
	}
	first.does("PATCH", second.path(""), chatTitle{"Trial"})
	top, next := list("limit=1")
	rest, _ := list("cursor=" + next)
	found, _ := list("search=tRi")
	here, _ := list("here=true")
	if got := slices.Concat(top, rest, found, here); !slices.Equal(got, []string{"Trial idle", "MARKER waiting", "Trial idle", "MARKER waiting"}) {
		t.Errorf("listed %q", got)
	}

	first.does("PUT", first.path("/folders/notes"), copilot.FolderUpload{Files: []copilot.TextFile{{Name: marker, Data: []byte("a")}}})
	state := func() (all string) {
		for _, part := range []string{"", "/turns", "/artifacts", "/folders"} {
			all += string(first.does("GET", first.path("%s", part), nil).body)
		}
		return all
	}
	before, admin := state(), first.invite("admin1", workspace.Admin)
	values := map[string]string{"chat": first.id, "turn": waiting.ID, "call": "1", "artifact": waiting.Calls[0].Artifact.ID, "folder": "notes"}
	for _, row := range routeTable(t) {
		for _, content := range []string{`{"about": "call", "consent": "once"}`, `{"title": "x"}`, `{"request": "x"}`, `{"text": "x", "base": 1}`} {
			if !strings.HasPrefix(row.Path, "/api/chats") {
				break
			}
			if status, body := admin.try(row, values, content); status >= 500 || strings.Contains(body, marker) {
				t.Errorf("%s gave another admin %d %s", row.OperationID, status, body)
			}
		}
	}
	if after := state(); after != before {
		t.Errorf("before: %s\nafter: %s", before, after)
	}

	first.does("DELETE", first.path(""), nil)
	if ended := first.next(); ended.State != copilot.Stopped {
		t.Errorf("deleting the chat left its turn %s", ended.State)
	}
	first.does("DELETE", "/api/forks/trial", nil)
	first.call("GET", first.path("/turns"), nil).refused(404, "no such chat")
	if left, _ := list(""); len(left) > 0 {
		t.Errorf("%q are left", left)
	}
}

func TestArtifactsHaveVersions(t *testing.T) {
	r := newRoom(t)
	turn := r.answered(r.say("make a plan", calls("write_artifact", `{"title": "Plan", "text": "# Plan\n<script>one</script>"}`),
		calls("write_artifact", `{"title": "plan", "old": "one", "text": "two"}`), calls("write_artifact", `{"title": "Plan", "old": "three", "text": "x"}`),
		calls("read_artifact", `{"title": "Plan", "version": 1}`), says("There.")), done, done, failed, done)
	holds(t, r.told(), "<script>one")
	path := r.path("/artifacts/%s", turn.Calls[0].Artifact.ID)
	latest := decoded[artifacts.Artifact](r.call("GET", path, nil))
	if holds(t, latest.HTML, "<h1>Plan</h1>", "&lt;script&gt;two"); len(latest.Versions) != 2 {
		t.Errorf("the versions are %+v", latest.Versions)
	}
	r.call("PUT", path, artifacts.Revision{Text: "late", Base: 1}).refused(409, "changed since")
	r.call("PUT", path, artifacts.Revision{Text: strings.Repeat("x", 256<<10+1), Base: 2}).refused(413, "256 KB")
	for base := int64(2); base < 22; base++ {
		latest = decoded[artifacts.Artifact](r.call("PUT", path, artifacts.Revision{Text: fmt.Sprint(base), Base: base}))
	}
	r.call("GET", path+"?version=2", nil).refused(404, "the latest 20")
	if old := decoded[artifacts.Artifact](r.call("GET", path+"?version=3", nil)); latest.Version != 22 || old.Text != "2" {
		t.Errorf("version 3 of %d is %q", latest.Version, old.Text)
	}
	r.does("DELETE", path, nil)
	r.call("GET", path, nil).refused(404, "no such document")
}

func TestFoldersStayAndPicturesHaveThumbnails(t *testing.T) {
	r := newRoom(t)
	attach := func(name string, files ...copilot.TextFile) answer {
		return r.call("PUT", r.path("/folders/%s", name), copilot.FolderUpload{Files: files})
	}
	decoded[any](attach("app", copilot.TextFile{Name: "src/main.ts", Data: []byte("const port = 8123\n")}, copilot.TextFile{Name: "README", Data: []byte("Unread.")}))
	attach("app", copilot.TextFile{Name: "../up", Data: []byte("a")}).refused(422, "../up")
	attach("app", copilot.TextFile{Name: "big.txt", Data: make([]byte, 1<<20+1)}).refused(422, "big.txt is larger than 1 MB")
	r.restart()
	r.answered(r.say("which port?", calls("list_files", `{"containing": ".ts"}`), calls("search_files", `{"pattern": "port"}`),
		calls("read_file", `{"name": "app/src/main.ts"}`), says("8123.")), done, done, done)
	holds(t, r.lastRequest().Body, "a folder of 2 files", "app/src/main.ts, 18 bytes")
	holds(t, r.told(), "8123")
	lacks(t, r.lastRequest().Body, "Unread")
	r.does("DELETE", r.path("/folders/app"), nil)

	var picture bytes.Buffer
	r.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 960, 30))))
	r.call("POST", "/api/copilot/pictures?name=a.svg", "<svg/>").refused(422, "a.svg: An image must be")
	r.call("POST", r.path("/turns"), copilot.Ask{Images: []copilot.Attachment{{Name: "cut.png", Data: picture.Bytes()[:60]}}}).refused(422, "cut.png: An image is damaged")
	uploaded := decoded[copilot.Attachment](r.call("POST", "/api/copilot/pictures", picture.String()))
	turn := r.answered(r.start(copilot.Ask{Images: []copilot.Attachment{uploaded, {Data: picture.Bytes()}}}, says("A line.")))
	r.call("POST", r.path("/turns"), copilot.Ask{Images: []copilot.Attachment{uploaded}}).refused(422, "upload it again")
	small, err := png.DecodeConfig(bytes.NewReader(r.does("GET", r.path("/turns/%s/images/0?thumbnail=true", turn.ID), nil).body))
	if whole := r.does("GET", r.path("/turns/%s/images/0", turn.ID), nil).body; err != nil || small.Width != 320 || !bytes.Equal(whole, picture.Bytes()) {
		t.Errorf("the thumbnail is %+v: %v", small, err)
	}
	if slices.Contains(r.lastRequest().Tools, "read_file") {
		t.Error("the file tools outlast the folder")
	}
	kept, _ := os.ReadDir(r.Store.Path("chat-pictures"))
	r.does("DELETE", r.path(""), nil)
	if left, _ := os.ReadDir(r.Store.Path("chat-pictures")); len(kept) != 2 || len(left) != 0 {
		t.Errorf("%d files were kept, and %d outlast their chat", len(kept), len(left))
	}
}

func TestASearchStreamsItsQueryAndKeepsItsSources(t *testing.T) {
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "GIF89a") }))
	defer source.Close()
	r := newRoom(t, func(s *setup) {
		s.Model.Provider, s.Model.Key, s.Icons = "anthropic", "key", &siteicon.Fetcher{Transport: http.DefaultTransport}
	})
	r.model.Protocol = llm.Messages
	var stream strings.Builder
	for _, event := range []string{
		`{"type":"message_start","message":{}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s1","name":"web_search","input":{}}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"query\":\"rain in"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":" May\"}"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"web_search_tool_result","content":[{"url":"` + source.URL + `/a","title":"Rain"}]}}`,
		`{"type":"content_block_stop","index":1}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":"Wet."}}`, `{"type":"content_block_stop","index":2}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`, `{"type":"message_stop"}`,
	} {
		kind, _, _ := strings.Cut(strings.TrimPrefix(event, `{"type":"`), `"`)
		fmt.Fprintf(&stream, "event: %s\ndata: %s\n\n", kind, event)
	}
	r.model.Add(llmtest.Reply{Body: stream.String(), Header: map[string]string{"Content-Type": eventStream}})
	r.does("POST", r.path("/turns"), copilot.Ask{Request: "will it rain?"})
	awaitEvent(r.site, r.socket, "turn", func(turn copilot.Turn) bool { return turn.Searching == "rain in" })
	r.answered(r.next())
	holds(t, r.lastRequest().Body, "web_search")

	r.restart()
	turn := r.turns()[0]
	holds(t, fmt.Sprint(turn.Searching, turn.Searches), "[{[rain in May] []} {[] [{"+source.URL+"/a Rain}]}]")
	icon := func(page string) answer {
		return r.call("GET", r.path("/turns/%s/icon?source=%s", turn.ID, url.QueryEscape(page)), nil)
	}
	if got := icon(source.URL + "/a"); got.header.Get("Content-Type") != "image/gif" {
		t.Errorf("the icon is %d %s", got.status, got.body)
	}
	icon(source.URL+"/other").refused(404, "no icon")

	// Only what a query could carry off holds search back, and the user is told.
	searches := func(ask copilot.Ask, want bool, replies ...llmtest.Reply) {
		t.Helper()
		turn := r.start(ask, append(replies, says("So."))...)
		told := strings.Contains(fmt.Sprint(turn.Notices), "Web search was held back")
		if offered := strings.Contains(r.lastRequest().Body, `"name":"web_search"`); turn.State != copilot.Answered || offered != want || told == want {
			t.Errorf("%s: the turn is %s; search is offered: %t; notices: %q", ask.Request, turn.State, offered, turn.Notices)
		}
	}
	searches(copilot.Ask{Request: "look around", Files: []copilot.TextFile{{Name: "a.txt", Data: []byte("a")}}}, true, calls("list_runs", "{}"), calls("search_docs", `{"query": "runs"}`))
	searches(copilot.Ask{Request: "read it"}, false, calls("read_file", `{"name": "a.txt"}`))
	searches(copilot.Ask{Request: "and then?"}, false)
}

func TestAModelWithoutToolsAnswersFromTheManual(t *testing.T) {
	r := newRoom(t)
	turn := r.answered(r.say("How do I back up the data folder?", llmtest.Reply{Status: 400, Body: `{"error": {"message": "this model does not support tools"}}`}, says("With backup.")))
	holds(t, r.told(), "#/manual/operating")
	holds(t, strings.Join(turn.Notices, " "), "only answers from the manual")
}
