package cli

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workflow"
)

var (
	killedWorkflows = flag.Int("workflows", 12, "how many workflows TestWorkflowsSurviveKills runs")
	kills           = flag.Int("kills", 3, "how often it kills the server")
	killSeed        = flag.Uint64("seed", 1, "decides when")
)

// Each step tells the test's ledger that it runs, and adds one to its input, or fails if the ledger says so.
const (
	countingStep = `port="$1"
n="$2"
key="$3"
x="$4"
exec 3<>"/dev/tcp/127.0.0.1/$port"
echo "$n $key" >&3
read -r answer <&3
[ "$answer" = ok ] || exit 1
echo $((x + 1))
`
	// killedSteps is how many times steps run in one workflow, if none is interrupted.
	killedSteps = 10
)

func killedFlow() string {
	step := func(id, key, x, options string) string {
		return fmt.Sprintf(`{id: %s, %s value: {type: rawscript, language: bash, content: "!inline count.sh", input_transforms: {
  port: {type: javascript, expr: flow_input.port}, n: {type: javascript, expr: flow_input.n},
  key: {type: javascript, expr: %q}, x: {type: javascript, expr: %q}}}}`, id, options, key, x)
	}
	loop := func(id, options, body string) string {
		return fmt.Sprintf(`{id: %s, value: {type: forloopflow, %s iterator: {type: javascript, expr: "[1, 2, 3].map(k => k + flow_input.n)"}, modules: [%s]}}`, id, options, body)
	}
	return "value:\n modules: [" + strings.Join([]string{
		step("first", `"first"`, "0", "sleep: 0.02,"),
		loop("each", "", step("a", "`each/${flow_input.iter.index}/a`", "flow_input.iter.value", "")),
		step("flaky", `"flaky"`, "0", "retry: {constant: {attempts: 3, seconds: 0.02}},"),
		loop("all", "parallel: true,", step("b", "`all/${flow_input.iter.index}/b`", "flow_input.iter.value", "")),
		`{id: pick, value: {type: branchone, branches: [{expr: results.flaky == 1, modules: [` +
			step("last", `"pick/0/last"`, "[...results.each, ...results.all].reduce((sum, x) => sum + Number(x), 0)", "") + `]}]}}`,
	}, ",\n  ") + "]\n"
}

// ledger hears from every step that runs.
type ledger struct {
	mu       sync.Mutex
	runs     map[string]int  // by workflow number and step key
	finished map[string]bool // as the store had it after some kill
	repeated []string
	heard    chan struct{}
}

func (l *ledger) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			if line, err := bufio.NewReader(conn).ReadString('\n'); err == nil {
				fmt.Fprintln(conn, l.note(strings.TrimSpace(line)))
			}
		}()
	}
}

func (l *ledger) note(step string) (answer string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.runs[step]++; l.finished[step] {
		l.repeated = append(l.repeated, step)
	}
	select {
	case l.heard <- struct{}{}:
	default:
	}
	if strings.HasSuffix(step, "flaky") && l.runs[step] == 1 {
		return "fail"
	}
	return "ok"
}

// readStore notes which steps a killed server had recorded as finished.
func (l *ledger) readStore(dir string, ids []string) {
	db := must(store.Open(dir))
	defer db.Close()
	engine := workflow.New(workflow.Config{Store: db})
	l.mu.Lock()
	defer l.mu.Unlock()
	var read func(n int, parent string)
	read = func(n int, parent string) {
		steps, _, err := engine.Steps(ids[n], parent, store.Paging{})
		for _, step := range must(steps, err) {
			if name := fmt.Sprint(n, " ", step.Key); !l.finished[name] {
				l.finished[name] = step.Status.Finished()
				read(n, step.Key)
			}
		}
	}
	for n := range ids {
		read(n, "")
	}
}

func TestWorkflowsSurviveKills(t *testing.T) {
	testprog.Need(t, "bash")
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	l := &ledger{runs: map[string]int{}, finished: map[string]bool{}}
	go l.serve(listener)

	dir, random := t.TempDir(), rand.New(rand.NewPCG(*killSeed, 0))
	server := startProcess(t, dir)
	item := fields{"kind": "workflow", "path": "f/test/killed", "files": fields{"flow.yaml": killedFlow(), "count.sh": countingStep}}
	must(0, server.Call(t.Context(), "POST", "/api/deployed", fields{"items": []fields{item}}, nil))
	var ids []string
	for kill := range *kills {
		heard, before := make(chan struct{}, *killedWorkflows*killedSteps), len(ids)
		l.mu.Lock()
		l.heard = heard
		l.mu.Unlock()
		for len(ids) < *killedWorkflows*(kill+1) / *kills {
			var run struct{ ID string }
			inputs := fields{"n": len(ids), "port": listener.Addr().(*net.TCPAddr).Port}
			must(0, server.Call(t.Context(), "POST", "/api/runs", fields{"kind": "workflow", "path": "f/test/killed", "inputs": inputs}, &run))
			ids = append(ids, run.ID)
		}
		// The new runs alone have this much to do, so the kill comes while work is going on.
		for range random.IntN((len(ids)-before)*killedSteps + 1) {
			<-heard
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		server.kill()
		l.readStore(dir, ids)
		server = startProcess(t, dir)
	}

	for n, id := range ids {
		run := struct {
			Status       string
			Value, Error any
		}{Status: "running"}
		for run.Status == "running" || run.Status == "waiting" || run.Status == "queued" {
			must(0, server.Call(t.Context(), "GET", "/api/runs/"+id+"?wait=true", nil, &run))
		}
		if want := fmt.Sprint(6*n + 19); run.Status != "succeeded" || run.Value != want {
			t.Errorf("workflow %d: %+v, want %s", n, run, want)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	total := 0
	for _, times := range l.runs {
		total += times
	}
	if len(l.repeated) > 0 || len(l.runs) != len(ids)*(killedSteps-1) {
		t.Errorf("%d different steps ran; these had finished and ran again: %v", len(l.runs), l.repeated)
	}
	t.Logf("%d workflows, %d kills: %d steps ran, of which %d had been interrupted and %d had finished",
		len(ids), *kills, total, total-len(ids)*killedSteps, len(l.repeated))
}
