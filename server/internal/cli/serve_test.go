package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
)

func serveWith(ctx context.Context, stdout io.Writer, args ...string) error {
	root := (&app{stdout: stdout, stderr: io.Discard}).rootCommand()
	root.SetArgs(append([]string{"serve", "--format", "json"}, args...))
	return root.ExecuteContext(ctx)
}

func TestServe(t *testing.T) {
	dir := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := serveWith(ctx, stdout, "--addr", "127.0.0.1:0", "--dir", dir)
		stdout.CloseWithError(err)
		ended <- err
	}()
	var printed map[string]string
	if err := json.NewDecoder(output).Decode(&printed); err != nil {
		t.Fatal(err)
	}

	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	status := func(url string) int {
		response, err := browser.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	before := status(printed["url"] + "/api/pipelines")
	status(printed["sign_in"])
	if after := status(printed["url"] + "/api/pipelines"); before != http.StatusUnauthorized || after != http.StatusOK {
		t.Errorf("the API gave %d before the link was opened, and %d after", before, after)
	}

	for want, args := range map[string][]string{
		"another Headrace server": {"--addr", "127.0.0.1:0", "--dir", dir},
		"choose another port":     {"--addr", strings.TrimPrefix(printed["url"], "http://"), "--dir", t.TempDir()},
	} {
		if err := serveWith(ctx, io.Discard, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a second server with %v: %v", args, err)
		}
	}
	if _, ok := errors.AsType[usageError](serveWith(ctx, io.Discard, "--addr", "7480")); !ok {
		t.Error("an address without a host is not a usage error")
	}

	stop()
	if err := <-ended; err != nil {
		t.Errorf("stopping: %v", err)
	}
}
