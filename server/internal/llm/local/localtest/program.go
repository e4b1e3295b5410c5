// Package localtest stands in for llama-server and for the sites that on-device AI downloads from.
package localtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// A model file for the fake server is "GGUF" and a word, which says how the server behaves.
const (
	Answers      = "GGUF answers"       // with the text of Reply
	Reports      = "GGUF reports"       // with a Report as JSON
	FailsToLoad  = "GGUF fails to load" // and exits
	CrashesOnce  = "GGUF crashes once"  // in the middle of a reply; the next run answers
	CrashesOften = "GGUF crashes often"
)

// Reply is what the fake server answers.
const Reply = "cannot: this model is a stand-in"

// Report is how the fake server was started.
type Report struct {
	PID       int
	Args, Env []string
}

// ServeIfNamed turns this process into a fake llama-server if it was started under that name,
// and then never returns. Call it first in TestMain.
func ServeIfNamed() {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "llama-server") {
		return
	}
	flags := flag.NewFlagSet("llama-server", flag.ExitOnError)
	model, host, port := flags.String("model", "", ""), flags.String("host", "", ""), flags.String("port", "", "")
	keyFile := flags.String("api-key-file", "", "")
	for _, name := range []string{"ctx-size", "parallel", "threads"} {
		flags.Int(name, 0, "")
	}
	_ = flags.Parse(os.Args[1:]) // it exits on an error
	contents, _ := os.ReadFile(*model)
	key, _ := os.ReadFile(*keyFile)
	behaviour := strings.TrimSpace(string(contents))
	if behaviour == FailsToLoad {
		exit(strings.Repeat("loading a tensor\n", 500) + "error: unknown model architecture")
	}
	exit(http.ListenAndServe(net.JoinHostPort(*host, *port), &program{model: *model, behaviour: behaviour, key: string(key)}).Error())
}

func exit(lastWords string) {
	fmt.Fprintln(os.Stderr, lastWords)
	os.Exit(1)
}

type program struct {
	model, behaviour, key string
	loaded                atomic.Bool
}

func (p *program) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !p.loaded.Swap(true):
		http.Error(w, "Loading model", http.StatusServiceUnavailable)
	case r.URL.Path == "/health":
	case r.Header.Get("Authorization") != "Bearer "+p.key:
		http.Error(w, "Invalid API Key", http.StatusUnauthorized)
	case r.URL.Path == "/v1/chat/completions":
		p.complete(w)
	}
}

func (p *program) complete(w http.ResponseWriter) {
	text := Reply
	if p.behaviour == Reports {
		report, _ := json.Marshal(Report{PID: os.Getpid(), Args: os.Args, Env: os.Environ()})
		text = string(report)
	}
	content, _ := json.Marshal(text)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", content)
	w.(http.Flusher).Flush()
	if p.behaviour == CrashesOften || p.behaviour == CrashesOnce && os.WriteFile(p.model, []byte(Answers), 0o600) == nil {
		exit("out of memory")
	}
	_, _ = io.WriteString(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")
}
