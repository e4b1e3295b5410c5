package httpapi

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gorilla/websocket"

	"headrace/server/internal/engine"
	"headrace/server/internal/instance"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	script.ServeIfChild()
	m.Run()
}

const (
	testBearer = "test-bearer"
	testLink   = "test-link"
	// patience only keeps a broken test from hanging.
	patience = 2 * time.Minute
)

var testUI = fstest.MapFS{
	"index.html":        {Data: []byte("<!doctype html><title>Headrace</title>")},
	"assets/app-1a.js":  {Data: bytes.Repeat([]byte("let a = 1;\n"), 1000)},
	"assets/go-2b.wasm": {Data: bytes.Repeat([]byte("\x00asm"), 1000)},
}

// site is a server on the real store and engine, and an admin's client of it.
type site struct {
	*instance.Instance
	t    *testing.T
	dir  string
	url  string
	stop func()
	// configure adds to what each start sets up.
	configure []func(*setup)
}

type setup struct {
	instance.Config
	api Config
}

func newSite(t *testing.T, configure ...func(*setup)) *site {
	t.Helper()
	s := &site{t: t, dir: t.TempDir(), configure: configure}
	s.start()
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *site) start() {
	s.t.Helper()
	setup := setup{Config: instance.Config{Dir: s.dir}, api: Config{UI: testUI, Access: Access{LinkToken: testLink, BearerToken: testBearer}}}
	listener := httptest.NewUnstartedServer(nil)
	setup.LocalURL = "http://" + listener.Listener.Addr().String()
	for _, configure := range s.configure {
		configure(&setup)
	}
	var err error
	s.Instance, err = instance.Open(setup.Config)
	s.must(err)
	setup.api.Instance = s.Instance
	listener.Config.Handler = New(setup.api)
	listener.Start()
	s.url = listener.URL
	s.stop = func() {
		s.must(s.Close())
		listener.Close()
	}
}

func (s *site) restart() {
	s.stop()
	s.start()
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
}

// send makes a request with exactly the given headers, as name and value in turn.
func (s *site) send(method, path string, content io.Reader, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, content)
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	s.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	s.must(err)
	return answer{s.t, response.StatusCode, response.Header, data}
}

// call makes an admin's request.
func (s *site) call(method, path string, content any) answer {
	s.t.Helper()
	return person{site: s, headers: []string{"Authorization", "Bearer " + testBearer}}.call(method, path, content)
}

// decoded returns the body of a success.
func decoded[T any](a answer) (value T) {
	a.t.Helper()
	if a.status != http.StatusOK {
		a.t.Fatalf("status %d: %s", a.status, a.body)
	}
	if err := json.Unmarshal(a.body, &value); err != nil {
		a.t.Fatalf("%v in %s", err, a.body)
	}
	return value
}

// refused checks that the answer is an error in the API's shape, whose message holds phrase.
func (a answer) refused(status int, phrase string) (refusal apiError) {
	a.t.Helper()
	err := json.Unmarshal(a.body, &refusal)
	if err != nil || a.status != status || refusal.Status != status || !strings.Contains(refusal.Detail, phrase) {
		a.t.Errorf("got %d %s, want %d with %q", a.status, a.body, status, phrase)
	}
	return refusal
}

func fileQuery(name string) string { return "?name=" + url.QueryEscape(name) }

func (s *site) upload(name, content string) {
	s.t.Helper()
	decoded[any](s.call("POST", "/api/files"+fileQuery(name)+"&replace=true", content))
}

func code(lines ...string) change.Files {
	return change.Files{change.CodeFile: "import flowfile as ff\n" + strings.Join(lines, "\n") + "\n"}
}

// pipeline creates one, and returns it with the path of its routes.
func (s *site) pipeline(lines ...string) (workspace.Item, string) {
	s.t.Helper()
	item := decoded[workspace.Item](s.call("POST", "/api/pipelines", newPipeline{Files: code(lines...)}))
	return item, "/api/pipelines/" + item.ID
}

func (s *site) listen() *websocket.Conn {
	s.t.Helper()
	address := "ws" + strings.TrimPrefix(s.url, "http") + "/api/events"
	socket, response, err := websocket.DefaultDialer.Dial(address, http.Header{"Authorization": {"Bearer " + testBearer}, "Origin": {s.url}})
	s.must(err)
	s.must(response.Body.Close())
	s.must(socket.SetReadDeadline(time.Now().Add(patience)))
	s.t.Cleanup(func() { socket.Close() })
	return socket
}

// awaitEvent returns the data of the next event of a type that wanted accepts.
func awaitEvent[T any](s *site, socket *websocket.Conn, eventType string, wanted func(T) bool) T {
	s.t.Helper()
	for {
		var event struct {
			Type string
			Data json.RawMessage
		}
		s.must(socket.ReadJSON(&event))
		if event.Type == eventType {
			var data T
			if s.must(json.Unmarshal(event.Data, &data)); wanted(data) {
				return data
			}
		}
	}
}

// run runs a pipeline to its end, and returns the run with the path of its routes.
func (s *site) run(path string, request any) (workspace.Run, string) {
	s.t.Helper()
	socket := s.listen()
	started := decoded[workspace.Run](s.call("POST", path+"/runs", request))
	ended := awaitEvent(s, socket, "run", func(run workspace.Run) bool { return run.ID == started.ID && run.Status != runner.Running })
	return ended, path + "/runs/" + ended.ID
}

// rowsOf spells a page as its rows, with commas between cells and spaces between rows.
func rowsOf(page *workspace.Page) string {
	if page == nil {
		return "no page"
	}
	rows := make([]string, len(page.Rows))
	for i, row := range page.Rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			if cells[j] = "NULL"; cell != nil {
				cells[j] = *cell
			}
		}
		rows[i] = strings.Join(cells, ",")
	}
	return strings.Join(rows, " ")
}
