package hub

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHTTPScripts(t *testing.T) {
	b, api := newBench(t, "node"), newSite(t, `{"n":1}`)
	b.returns("http/get_json", args{"url": api.URL + "/a?x=1", "query": args{"q": "b&c"}, "token": "t1"}, `{"n":1}`)
	b.returns("http/send_json", args{"url": api.URL, "body": []int{1}, "method": "PUT"}, `{"status":200,"body":{"n":1}}`)
	holds(t, api.requests(), "GET|/a?x=1&q=b%26c|Bearer t1|", "PUT|/||[1]")
	b.gives("http/is_up", args{"url": api.URL}, `"up":true,"status":200`)

	api.answer(http.StatusServiceUnavailable, "later")
	b.fails("http/get_json", args{"url": api.URL}, "answered 503: later")
	b.fails("http/send_json", args{"url": api.URL, "body": 1}, "answered 503: later")
	b.gives("http/is_up", args{"url": api.URL}, `"up":false,"status":503`)

	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	b.gives("http/is_up", args{"url": hangsUp.URL}, `"up":false,"status":0`)
}

func TestChatScriptsKeepTextAsText(t *testing.T) {
	b, hook := newBench(t, "node"), newSite(t, "ok")
	b.returns("chat/slack", args{"webhook_url": hook.URL, "text": "<!channel> a & b"}, `{"sent":true}`)
	holds(t, hook.requests(), `{"text":"&lt;!channel&gt; a &amp; b"}`)
	b.returns("chat/discord", args{"webhook_url": hook.URL, "text": strings.Repeat("é", 2000) + "@everyone"}, `{"messages":2}`)
	holds(t, hook.requests(), `POST|/?wait=true||{"content":"@everyone","allowed_mentions":{"parse":[]}}`)
	b.returns("chat/teams", args{"webhook_url": hook.URL, "text": "[a](b)", "title": "T"}, `{"sent":true}`)
	holds(t, hook.requests(), `"contentType":"application/vnd.microsoft.card.adaptive"`, `{"type":"TextRun","text":"[a](b)"`, `"text":"T"`)

	hook.answer(http.StatusTooManyRequests, "slow down")
	b.fails("chat/slack", args{"webhook_url": hook.URL, "text": "x"}, "answered 429")
	if tries := strings.Count(hook.requests(), "POST"); tries != 5 {
		t.Errorf("it tried %d times", tries)
	}

	hook.answer(http.StatusNotFound, "no_service")
	for _, name := range []string{"chat/slack", "chat/discord", "chat/teams"} {
		b.fails(name, args{"webhook_url": hook.URL, "text": "x"}, "answered 404: no_service")
	}
}

// withState stands in for the two routes by which a step keeps state.
func (b *bench) withState() {
	var state atomic.Pointer[json.RawMessage]
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/w/main/resources/get_value_interpolated/state/a", func(w http.ResponseWriter, r *http.Request) {
		if kept := state.Load(); kept != nil {
			_, _ = w.Write(*kept)
		} else {
			http.NotFound(w, r)
		}
	})
	routes.HandleFunc("POST /api/w/main/resources/update_value/state/a", func(_ http.ResponseWriter, r *http.Request) {
		var given struct{ Value json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&given)
		state.Store(&given.Value)
	})
	server := httptest.NewServer(routes)
	b.Cleanup(server.Close)
	b.env = map[string]string{"BASE_INTERNAL_URL": server.URL, "WM_WORKSPACE": "main", "WM_TOKEN": "t", "WM_STATE_PATH": "state/a"}
}

func TestPollingReturnsEachItemOnce(t *testing.T) {
	b, api := newBench(t, "python3"), newSite(t, `{"data":{"items":[{"id":1},{"id":2}]}}`)
	given := args{"url": api.URL, "list_path": "data.items"}
	b.withState()
	b.returns("http/new_items", given, `[{"id":1},{"id":2}]`)
	api.answer(http.StatusOK, `{"data":{"items":[{"id":3},{"id":2}]}}`)
	b.returns("http/new_items", given, `[{"id":3}]`)
	api.answer(http.StatusOK, `{"data":{"items":[{"id":1}]}}`)
	b.returns("http/new_items", given, `[]`)
	b.fails("http/new_items", args{"url": api.URL}, "Set list_path")
}

func TestFeeds(t *testing.T) {
	const rss = `<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><title>News</title>
<item><media:title>Photo</media:title><title>A &amp; B</title><link>https://example.com/a</link><pubDate>Mon, 05 Jan 2026 10:00:00 GMT</pubDate>
<description><![CDATA[<b>x</b>]]></description></item></channel></rss>`
	const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id><title>C</title><link rel="self" href="/self"/><link href="/c"/>
<updated>2026-01-05T10:00:00Z</updated><summary>y</summary></entry></feed>`
	b, feed := newBench(t, "python3"), newSite(t, rss)
	b.withState()
	given := args{"url": feed.URL}
	first := `[{"id":"https://example.com/a","title":"A & B","link":"https://example.com/a","published":"Mon, 05 Jan 2026 10:00:00 GMT","summary":"<b>x</b>"}]`
	b.returns("rss/read_feed", given, first)
	b.returns("rss/new_entries", given, first)
	b.returns("rss/new_entries", given, `[]`)
	feed.answer(http.StatusOK, atom)
	b.returns("rss/new_entries", given, `[{"id":"urn:1","title":"C","link":"`+feed.URL+`/c","published":"2026-01-05T10:00:00Z","summary":"y"}]`)
	feed.answer(http.StatusOK, "<html/>")
	b.fails("rss/read_feed", given, "not an RSS or Atom feed")
}
