package cli

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/remote"
)

// process is a `headrace serve` that can be killed.
type process struct {
	remote.Client
	cmd *exec.Cmd
	log strings.Builder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startProcess(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	p := &process{Client: remote.Client{Token: "test-token"}}
	p.cmd = exec.Command("headrace", append([]string{"serve", "--format", "json", "--addr", "127.0.0.1:0", "--dir", dir}, args...)...)
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), "HEADRACE_TOKEN="+p.Token), &p.log
	stdout := must(p.cmd.StdoutPipe())
	must(0, p.cmd.Start())
	t.Cleanup(p.kill)
	var announced struct{ URL string }
	if err := json.NewDecoder(stdout).Decode(&announced); err != nil || announced.URL == "" {
		p.kill()
		t.Fatalf("the server did not start: %v\n%s", err, &p.log)
	}
	p.URL = announced.URL
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func runHeadrace(t *testing.T, wanted string, args ...string) {
	t.Helper()
	if said, _ := exec.Command("headrace", args...).CombinedOutput(); !strings.Contains(string(said), wanted) {
		t.Fatalf("headrace %s said %q, want %q", args, said, wanted)
	}
}

func TestAnAcknowledgedWriteSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	var acknowledged []string
	for round := range 3 {
		server, written := startProcess(t, dir), make(chan string)
		var writers sync.WaitGroup
		for writer := range 8 {
			writers.Go(func() {
				for n := 0; ; n++ {
					path := fmt.Sprint("v", round, "-", writer, "-", n)
					if server.Call(t.Context(), "PUT", "/api/variable", fields{"path": path, "value": path}, nil) != nil {
						return
					}
					written <- path
				}
			})
		}
		go func() {
			writers.Wait()
			close(written)
		}()
		for path := range written {
			if acknowledged = append(acknowledged, path); len(acknowledged) == 100*(round+1) {
				server.kill()
			}
		}
	}
	server := startProcess(t, dir)
	for _, path := range acknowledged {
		var variable struct{ Value string }
		if err := server.Call(t.Context(), "GET", "/api/variable?path="+path, nil, &variable); variable.Value != path {
			t.Fatalf("%s was lost: %v", path, err)
		}
	}
	if len(acknowledged) < 300 {
		t.Errorf("only %d writes were acknowledged", len(acknowledged))
	}
}

func TestBackUpRotateAndRestoreWhileServing(t *testing.T) {
	work := t.TempDir()
	at := func(name string) string { return filepath.Join(work, name) }
	server := startProcess(t, at("data"))
	must(0, server.Call(t.Context(), "PUT", "/api/variable", fields{"path": "key", "value": "marker-4417", "secret": true}, nil))
	runHeadrace(t, "under the new key", "key", "rotate", "--dir", at("data"))
	runHeadrace(t, "key of the secrets is left out", "backup", at("plain"), "--dir", at("data"))
	runHeadrace(t, "not a data folder", "backup", at("plain"), "--dir", at("typo"))
	runHeadrace(t, "is not empty", "restore", at("plain"), "--dir", at("data"))

	runHeadrace(t, "has no key", "restore", at("plain"), "--dir", at("new"))
	runHeadrace(t, "secret.key is missing", "serve", "--addr", "127.0.0.1:0", "--dir", at("new"))
	runHeadrace(t, "nothing was deleted", "key", "reset", "--delete-secrets", "--dir", at("new"), "--key-file", at("data/secret.key"))
	restored := startProcess(t, at("new"), "--key-file", at("data/secret.key"))
	var variable struct{ Secret bool }
	if err := restored.Call(t.Context(), "GET", "/api/variable?path=key", nil, &variable); !variable.Secret {
		t.Errorf("the variable did not come back: %v", err)
	}
	restored.kill()
	runHeadrace(t, "Secrets deleted", "key", "reset", "--delete-secrets", "--dir", at("new"))
	startProcess(t, at("new"))

	t.Setenv(passphraseVariable, "short")
	runHeadrace(t, "at least 12 characters", "backup", at("locked"), "--dir", at("data"))
	if left := must(filepath.Glob(at("*locked*"))); len(left) > 0 {
		t.Errorf("a refused backup left %v", left)
	}
}

func TestTLSUnderASubPathWithLogsAndMetrics(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	lender.Close()
	work, pair := t.TempDir(), lender.TLS.Certificates[0]
	for name, block := range map[string]*pem.Block{
		"cert": {Type: "CERTIFICATE", Bytes: pair.Certificate[0]}, "key": {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))},
	} {
		must(0, os.WriteFile(filepath.Join(work, name), pem.EncodeToMemory(block), 0o600))
	}
	server := startProcess(t, filepath.Join(work, "data"), "--tls-cert", filepath.Join(work, "cert"), "--tls-key", filepath.Join(work, "key"),
		"--public-url", "https://example.com/tools/headrace/", "--log-format", "json", "--log-level", "debug")
	get := func(path string) string {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil))
		request.Host = "example.com"
		request.Header.Set("Authorization", "Bearer "+server.Token)
		response, err := lender.Client().Do(request)
		must(0, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK || response.TLS.Version < tls.VersionTLS12 {
			t.Errorf("%s gave %s", path, response.Status)
		}
		return string(must(io.ReadAll(response.Body)))
	}
	get("/api/pipelines")
	get("/tools/headrace/api/pipelines?search=marker")
	if metrics := get("/metrics"); !strings.Contains(metrics, `headrace_request_seconds_count{operation="listPipelines",status="200"} 2`) {
		t.Errorf("metrics:\n%s", metrics)
	}
	runHeadrace(t, "Wrote", "backup", filepath.Join(work, "backup"), "--dir", filepath.Join(work, "data"))
	server.kill()
	first, _, _ := strings.Cut(server.log.String(), "\n")
	if !json.Valid([]byte(first)) || !strings.Contains(first, `"operation":"listPipelines"`) || strings.Contains(server.log.String(), "marker") {
		t.Errorf("log:\n%s", &server.log)
	}
}
