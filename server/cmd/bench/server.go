package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
)

// server is a `headrace serve` on loopback, with a data folder of its own.
type server struct {
	url, signIn, token, dir string
	// client may be nil.
	client *http.Client
	pid    int
	// kill leaves the data folder, for another start.
	kill func()
}

func (b *bench) startServer(ctx context.Context) (*server, error) {
	dir, err := os.MkdirTemp(b.work, "server-")
	if err != nil {
		return nil, err
	}
	return b.serve(ctx, dir)
}

func (s *server) stop() {
	s.kill()
	_ = os.RemoveAll(s.dir)
}

func (b *bench) serve(ctx context.Context, dir string) (*server, error) {
	s := &server{token: rand.Text(), dir: dir}
	cmd := exec.CommandContext(ctx, b.binary, "serve", "--addr", "127.0.0.1:0", "--dir", dir, "--format", "json")
	cmd.Env, cmd.Stderr = append(os.Environ(), "HEADRACE_TOKEN="+s.token), os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s.pid = cmd.Process.Pid
	s.kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	var announced struct {
		URL    string
		SignIn string `json:"sign_in"`
	}
	if err := json.NewDecoder(stdout).Decode(&announced); err != nil || announced.URL == "" {
		s.stop()
		return nil, fmt.Errorf("%s did not start", cmd)
	}
	s.url, s.signIn = announced.URL, announced.SignIn
	return s, nil
}

// call sends body, which is a reader or a value for JSON, and puts the answer in result, which is a writer or likewise.
func (s *server) call(ctx context.Context, method, path string, body, result any) error {
	content, isRaw := body.(io.Reader)
	contentType := "application/octet-stream"
	if !isRaw && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content, contentType = bytes.NewReader(encoded), "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, content)
	if err != nil {
		return err
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	request.Header.Set("Origin", s.url)
	request.Header.Set("Content-Type", contentType)
	response, err := cmp.Or(s.client, http.DefaultClient).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch raw, wantsRaw := result.(io.Writer); {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	case result == nil:
		return nil
	case wantsRaw:
		_, err = raw.Write(answer)
		return err
	default:
		return json.Unmarshal(answer, result)
	}
}

func (s *server) upload(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.call(ctx, http.MethodPost, "/api/files?name="+filepath.Base(path), file, nil)
}
