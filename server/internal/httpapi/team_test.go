package httpapi

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"headrace/server/internal/accounts"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const testPassword = "correct horse battery"

// person is a client with a credential of their own, as headers' names and values in turn.
type person struct {
	*site
	headers []string
}

func (s *site) owner() person    { return s.bearer(testBearer) }
func (s *site) stranger() person { return person{site: s} }

func (s *site) bearer(token string) person {
	return person{s, []string{"Authorization", "Bearer " + token}}
}

// browserOf returns the browser that an answer has signed in.
func (s *site) browserOf(signedIn answer) person {
	s.t.Helper()
	cookie, err := http.ParseSetCookie(signedIn.header.Get("Set-Cookie"))
	if err != nil {
		s.t.Fatalf("no cookie came with %d %s", signedIn.status, signedIn.body)
	}
	return person{s, []string{"Cookie", cookie.Name + "=" + cookie.Value}}
}

func (p person) with(headers ...string) person {
	return person{p.site, append(headers, p.headers...)}
}

func (p person) in(id string) person { return p.with(workspaceHeader, id) }

// call makes a request with this person's credential. A string is sent as it is, and anything else but nil as JSON.
func (p person) call(method, path string, content any) answer {
	p.t.Helper()
	text, isText := content.(string)
	if !isText && content != nil {
		data, err := json.Marshal(content)
		p.must(err)
		text = string(data)
	}
	return p.send(method, path, strings.NewReader(text), p.headers...)
}

// does makes a call that must succeed.
func (p person) does(method, path string, content any) answer {
	p.t.Helper()
	got := p.call(method, path, content)
	if got.status >= 300 {
		p.t.Fatalf("%s %s gave %d %s", method, path, got.status, got.body)
	}
	return got
}

func (p person) header() http.Header {
	header := http.Header{}
	for i := 0; i < len(p.headers); i += 2 {
		header.Set(p.headers[i], p.headers[i+1])
	}
	return header
}

func (p person) dial() (*websocket.Conn, int) {
	p.t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(p.url, "http")+"/api/events", p.header())
	if response == nil {
		p.t.Fatal(err)
	}
	p.must(response.Body.Close())
	if err == nil {
		p.t.Cleanup(func() { socket.Close() })
	}
	return socket, response.StatusCode
}

// invite brings a new user into the workspace of an admin, and returns their browser.
func (p person) invite(name string, role workspace.Role) person {
	p.t.Helper()
	link := decoded[accounts.SecretLink](p.call("POST", "/api/invitations", accounts.NewInvitation{Role: role}))
	return p.browserOf(p.stranger().call("POST", "/api/join", joinRequest{LinkSecret{link.Secret}, accounts.Login{Name: name, Password: testPassword}}))
}

func (p person) token(scopes ...workspace.Permission) person {
	p.t.Helper()
	wanted := accounts.NewToken{Name: "test", Scopes: append(scopes, workspace.ViewItems)}
	return p.bearer(decoded[accounts.IssuedToken](p.call("POST", "/api/tokens", wanted)).Secret)
}

// workspace makes one, and returns the owner in it.
func (s *site) workspace(id string) person {
	s.owner().does("POST", "/api/workspaces", accounts.NewWorkspace{ID: id})
	return s.owner().in(id)
}

func (p person) restrict(folder string, grants ...accounts.Grant) {
	p.t.Helper()
	p.does("PUT", "/api/grants", accounts.RestrictedFolder{Path: folder, Grants: append([]accounts.Grant{}, grants...)})
}

// deployed deploys a pipeline, and returns its id.
func (p person) deployed(path string, files change.Files) string {
	p.t.Helper()
	placed := workspace.PutRequest{Items: []workspace.Placement{{Kind: workspace.PipelineKind, Path: path, Files: files}}}
	return decoded[deployedItems](p.call("POST", "/api/deployed", placed)).Items[0].ID
}
