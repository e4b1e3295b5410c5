package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// act is a row of the table, at one size.
type act struct {
	name    string
	allowed growth
	samples []sample
}

// trial is a feature at one size, with a folder and a server of its own. After an error its methods do nothing.
type trial struct {
	*bench
	ctx    context.Context
	dir    string
	server *server
	acts   []*act
	err    error
}

func (b *bench) try(ctx context.Context, f feature, size int) (_ []*act, err error) {
	t := &trial{bench: b, ctx: ctx}
	if t.dir, err = os.MkdirTemp(b.work, f.name); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.dir)
	if t.server, err = b.startServer(ctx); err != nil {
		return nil, err
	}
	f.time(t, size)
	t.server.stop()
	return t.acts, t.err
}

func (t *trial) fail(err error) { t.err = cmp.Or(t.err, err) }

// restart frees the server of the memory that setting up took.
func (t *trial) restart() {
	t.server.kill()
	next, err := t.serve(t.ctx, t.server.dir)
	if t.fail(err); err == nil {
		t.server = next
	}
}

func (t *trial) write(folder string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(t.dir, folder, name)
		t.fail(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
	}
}

func (t *trial) call(method, path string, body, result any) {
	if t.err == nil {
		t.err = t.server.call(t.ctx, method, "/api/"+path, body, result)
	}
}

func (t *trial) get(path string, result any) { t.call(http.MethodGet, path, nil, result) }

// post returns the id of what it made, if that has one.
func (t *trial) post(path string, body any) string {
	var made struct{ ID string }
	t.call(http.MethodPost, path, body, &made)
	return made.ID
}

func (t *trial) record(name string, allowed growth, taken sample) {
	at := slices.IndexFunc(t.acts, func(a *act) bool { return a.name == name })
	if at < 0 {
		at, t.acts = len(t.acts), append(t.acts, &act{name: name, allowed: allowed})
	}
	t.acts[at].samples = append(t.acts[at].samples, taken)
}

// onServer returns what the server spends on do.
func (t *trial) onServer(do func()) sample {
	forgetPeak(t.server.pid)
	before, began := cpuSoFar(t.server.pid), time.Now()
	do()
	return sample{wall: time.Since(began), cpu: cpuSoFar(t.server.pid) - before, peakMB: peakSoFarMB(t.server.pid)}
}

// once times requests that cannot be repeated as they are.
func (t *trial) once(name string, allowed growth, do func()) {
	t.record(name, allowed, t.onServer(do))
}

func (t *trial) requests(name string, allowed growth, do func()) {
	for range t.repeat {
		t.once(name, allowed, do)
	}
}

func (t *trial) read(name string, allowed growth, path string) {
	t.requests(name, allowed, func() { t.get(path, nil) })
}

// commandOnce times headrace, with what the server spends on its behalf.
func (t *trial) commandOnce(name string, args ...string) {
	if t.err != nil {
		return
	}
	cmd := exec.CommandContext(t.ctx, t.binary, args...)
	cmd.Dir, cmd.Env = t.dir, append(os.Environ(), "HEADRACE_URL="+t.server.url, "HEADRACE_TOKEN="+t.server.token)
	forgetPeak(os.Getpid()) // which Linux would count in the child's
	var own sample
	served := t.onServer(func() { own, t.err = measure(cmd) })
	t.record(name, linear, sample{wall: own.wall, cpu: own.cpu + served.cpu, peakMB: max(own.peakMB, served.peakMB)})
}

func (t *trial) command(name string, args ...string) {
	for range t.repeat {
		t.commandOnce(name, args...)
	}
}

// page has web/e2e/scale.ts open an address until the selector matches. After " with " it may name a text.
func (t *trial) page(name string, allowed growth, address, selector string) {
	if t.restart(); t.err != nil { // a sign-in link serves once
		return
	}
	samples, err := t.inBrowser(t.ctx, "scale.ts", "", "BENCH_SIGN_IN="+t.server.signIn,
		"BENCH_PAGE="+t.server.url+"/"+address, "BENCH_SELECTOR="+selector, fmt.Sprint("BENCH_ROUNDS=", t.repeat))
	t.fail(err)
	for i, peak := range samples["heapMB"] {
		wall, cpu := samples["wall"][i]*float64(time.Millisecond), samples["cpu"][i]*float64(time.Millisecond)
		t.record("Browser: "+name, allowed, sample{wall: time.Duration(wall), cpu: time.Duration(cpu), peakMB: int64(peak)})
	}
}

// run starts a run, and returns its id once it has succeeded.
func (t *trial) run(kind, path string) string {
	var run struct{ ID, Status string }
	t.call(http.MethodPost, "runs", object{"kind": kind, "path": path}, &run)
	for t.err == nil && (run.Status == "running" || run.Status == "queued") {
		t.get("runs/"+run.ID+"?wait=true", &run)
	}
	t.expect(run.Status == "succeeded", "the run of %s is %s", path, run.Status)
	return run.ID
}

func (t *trial) expect(holds bool, format string, args ...any) {
	if !holds {
		t.fail(fmt.Errorf(format, args...))
	}
}
