package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	chance "math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// thinkTime is the mean pause between a user's acts.
const thinkTime = 4 * time.Second

// user has a token, a pipeline and a workflow of their own, and a line in the shared script.
type user struct {
	*crowd
	name, token        string
	pipeline, workflow string
	// saved and deployed count the edits that the server has acknowledged.
	saved, deployed int
	runs            []string
}

type stressItem struct {
	ID      string
	Version int64
	Files   map[string]string
}

const (
	stressPipeline = `import flowfile as ff
# own = 0
paid = ff.read_csv("orders.csv").filter(ff.col("status") == "paid")
totals = paid.group_by("city").agg(ff.col("amount").sum())
`
	stressWorkflow = `value:
  modules:
    - {id: a, value: {type: rawscript, language: bash, content: "echo 20", input_transforms: {}}}
    - id: b
      value:
        type: rawscript
        language: bun
        content: "export function main(n: number) { return n + 1 }"
        input_transforms: {n: {type: javascript, expr: "results.a * 2"}}
`
)

func (c *crowd) gather(ctx context.Context, modelURL string) ([]*user, error) {
	admin, orders, shared := c.server.Load(), "status,city,amount\n", ""
	for i := range 1000 {
		orders += fmt.Sprintf("%s,city%d,%d\n", []string{"paid", "open"}[i%2], i%7, i)
	}
	users := make([]*user, c.users)
	for i := range users {
		users[i] = &user{crowd: c, name: fmt.Sprint("dev", i)}
		shared += fmt.Sprintf("# %s = 0\n: %d\n", users[i].name, i)
	}
	var script stressItem
	err := errors.Join(
		admin.call(ctx, http.MethodPut, "/api/model", fields{"provider": "custom", "model": "scripted", "base_url": modelURL, "silence_seconds": 5}, nil),
		admin.call(ctx, http.MethodPost, "/api/files?name=orders.csv", strings.NewReader(orders), nil),
		admin.call(ctx, http.MethodPost, "/api/items", fields{"kind": "script", "path": "f/team/shared", "files": fields{"script.sh": shared}}, &script),
		admin.call(ctx, http.MethodPost, "/api/deploy", fields{"items": []fields{{"id": script.ID}}}, nil))
	c.shared = script.ID
	for i := 0; i < len(users) && err == nil; i++ {
		err = users[i].join(ctx, admin)
	}
	return users, err
}

type fields = map[string]any

func (u *user) join(ctx context.Context, admin *server) error {
	jar, _ := cookiejar.New(nil) // it has no options to be wrong
	browser := &server{url: admin.url, client: &http.Client{Jar: jar}}
	var invitation, token struct{ Secret string }
	var pipeline, workflow stressItem
	err := errors.Join(
		admin.call(ctx, http.MethodPost, "/api/invitations", fields{"role": "developer"}, &invitation),
		browser.call(ctx, http.MethodPost, "/api/join", fields{"secret": invitation.Secret, "name": u.name, "password": rand.Text()}, nil),
		browser.call(ctx, http.MethodPost, "/api/tokens", fields{"name": "stress", "scopes": []string{"run", "edit", "data"}}, &token),
		browser.call(ctx, http.MethodPost, "/api/items", fields{"kind": "pipeline", "path": "u/" + u.name + "/totals", "files": fields{"pipeline.py": stressPipeline}}, &pipeline),
		browser.call(ctx, http.MethodPost, "/api/items", fields{"kind": "workflow", "path": "u/" + u.name + "/steps", "files": fields{"flow.yaml": stressWorkflow}}, &workflow))
	u.token, u.pipeline, u.workflow = token.Secret, pipeline.ID, workflow.ID
	return err
}

func (u *user) call(ctx context.Context, operation, method, path string, body, result any) error {
	as := &server{url: u.server.Load().url, token: u.token, client: u.client}
	started := time.Now()
	err := as.call(ctx, method, path, body, result)
	if err == nil {
		u.note(operation, time.Since(started))
	}
	return err
}

// listen keeps a WebSocket open. Some users never read theirs.
func (u *user) listen(ctx context.Context, reads bool) {
	for ; ctx.Err() == nil; pause(ctx, time.Second) {
		address := strings.Replace(u.server.Load().url, "http", "ws", 1) + "/api/events"
		socket, _, err := websocket.DefaultDialer.DialContext(ctx, address, http.Header{"Authorization": {"Bearer " + u.token}}) //nolint:bodyclose // the socket has it
		if err != nil {
			continue
		}
		forget := context.AfterFunc(ctx, func() { _ = socket.Close() })
		if !reads {
			return
		}
		for err == nil {
			_, _, err = socket.NextReader()
		}
		forget()
		_ = socket.Close()
	}
}

//nolint:gosec // chance decides no secret
func (u *user) work(ctx context.Context, end <-chan struct{}) {
	for {
		select {
		case <-end:
			return
		case <-time.After(time.Duration(chance.ExpFloat64() * float64(thinkTime))):
		}
		act := u.look
		switch roll := chance.N(100); {
		case roll < 55:
			act = u.editOwn
		case roll < 58:
			act = u.editShared
		case roll < 68:
			act = u.chat
		case roll < 76:
			act = u.run
		}
		before := u.server.Load()
		troubled := u.troubled.Load()
		if err := act(ctx); err != nil {
			u.fail(err, troubled || u.troubled.Load() || before != u.server.Load() || errors.Is(err, errProvider))
		}
	}
}

func (u *user) look(ctx context.Context) error {
	return errors.Join(
		u.call(ctx, "search", http.MethodGet, "/api/items?search=totals", nil, nil),
		u.call(ctx, "list runs", http.MethodGet, "/api/runs?limit=50", nil, nil))
}

func counter(name string) *regexp.Regexp { return regexp.MustCompile(`# ` + name + ` = (\d+)`) }

// open fails if the item's count is below what was acknowledged.
func (u *user) open(ctx context.Context, id, file, name string, least int) (item stressItem, count int, err error) {
	if err := u.call(ctx, "open", http.MethodGet, "/api/items/"+id, nil, &item); err != nil {
		return item, 0, err
	}
	if match := counter(name).FindStringSubmatch(item.Files[file]); match != nil {
		count, _ = strconv.Atoi(match[1])
	}
	if count < least {
		err = fmt.Errorf("%s has lost edits: %s has %d of %d", u.name, file, count, least)
		u.fail(err, false)
	}
	return item, count, err
}

func (u *user) edit(ctx context.Context, id, file, name string, least int) (int, error) {
	item, count, err := u.open(ctx, id, file, name, least)
	if err != nil {
		return 0, err
	}
	item.Files[file] = counter(name).ReplaceAllString(item.Files[file], fmt.Sprintf("# %s = %d", name, count+1))
	return count + 1, u.call(ctx, "save", http.MethodPut, "/api/items/"+id, fields{"base": item.Version, "after": item.Files, "typing": true}, nil)
}

func (u *user) editOwn(ctx context.Context) error {
	count, err := u.edit(ctx, u.pipeline, "pipeline.py", "own", u.saved)
	if err == nil {
		u.saved = count
	}
	return err
}

func (u *user) editShared(ctx context.Context) error {
	count, err := u.edit(ctx, u.shared, "script.sh", u.name, u.deployed)
	if err == nil {
		err = u.call(ctx, "deploy", http.MethodPost, "/api/deploy", fields{"items": []fields{{"id": u.shared}}}, nil)
	}
	if err == nil {
		u.deployed = count
	}
	return err
}

var errProvider = errors.New("the provider failed")

func (u *user) chat(ctx context.Context) error {
	var turn struct{ ID, State, Message string }
	turns := "/api/pipelines/" + u.pipeline + "/turns"
	err := u.call(ctx, "ask", http.MethodPost, turns, fields{"mode": "chat", "request": "What does this do?"}, &turn)
	spoilt := false
	for err == nil && turn.State == "running" {
		spoilt = spoilt || u.modelTroubled.Load()
		pause(ctx, 500*time.Millisecond)
		var chat struct {
			Turns []struct{ ID, State, Message string }
		}
		if err = u.call(ctx, "read chat", http.MethodGet, turns, nil, &chat); err == nil {
			turn = chat.Turns[len(chat.Turns)-1]
		}
	}
	switch {
	case err != nil || turn.State == "answered":
		return err
	case spoilt && turn.Message != "":
		return errProvider
	default:
		return fmt.Errorf("a turn ended as %s: %s", turn.State, turn.Message)
	}
}

func (u *user) run(ctx context.Context) error {
	var run struct{ ID string }
	item := []string{u.pipeline, u.workflow}[len(u.runs)%2]
	if err := u.call(ctx, "start run", http.MethodPost, "/api/runs", fields{"item": item}, &run); err != nil {
		return err
	}
	u.runs = append(u.runs, run.ID)
	status, err := u.await(ctx, run.ID)
	if err == nil && status != "succeeded" {
		err = fmt.Errorf("a run ended as %s", status)
	}
	return err
}

func (u *user) await(ctx context.Context, id string) (string, error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); pause(ctx, 500*time.Millisecond) {
		var run struct{ Status string }
		if err := u.call(ctx, "read run", http.MethodGet, "/api/runs/"+id, nil, &run); err != nil || run.Status != "running" && run.Status != "queued" {
			return run.Status, err
		}
	}
	return "", fmt.Errorf("the run %s of %s has not ended", id, u.name)
}

func (u *user) verify(ctx context.Context) error {
	_, _, own := u.open(ctx, u.pipeline, "pipeline.py", "own", u.saved)
	owner := &user{crowd: u.crowd, name: u.name, token: u.server.Load().token} // who has no draft of it
	_, _, shared := owner.open(ctx, u.shared, "script.sh", u.name, u.deployed)
	err := errors.Join(own, shared)
	for _, id := range u.runs {
		_, unended := u.await(ctx, id)
		err = errors.Join(err, unended)
	}
	return err
}
