package localtest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"headrace/server/internal/llm/local"
)

// Publish serves contents on loopback, with ranges, as the file of that name.
// If intercept is not nil it sees each request first, and returns true if it has answered.
func Publish(t testing.TB, name string, contents []byte, intercept func(http.ResponseWriter, *http.Request) bool) local.Download {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(contents))
		}
	}))
	t.Cleanup(site.Close)
	sum := sha256.Sum256(contents)
	return local.Download{URL: site.URL + "/" + name, Size: int64(len(contents)), SHA256: hex.EncodeToString(sum[:])}
}

// Config offers the model "tiny", which Answers, and no release.
func Config(t testing.TB) local.Config {
	model := local.Model{Name: "tiny", Title: "Tiny", Download: Publish(t, "tiny.gguf", []byte(Answers), nil)}
	return local.Config{Dir: t.TempDir(), Models: []local.Model{model}, Idle: time.Hour}
}

// Program returns the path of a fake llama-server: this test binary under that name.
func Program(t testing.TB) string {
	self, err := os.Executable()
	path := filepath.Join(t.TempDir(), programFile(self))
	if err := errors.Join(err, os.Symlink(self, path)); err != nil {
		t.Fatal(err)
	}
	return path
}

// Release publishes an archive that holds the fake llama-server.
func Release(t testing.TB) local.Download {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program, unread := os.ReadFile(self)
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: "build/" + programFile(self)}
	header.SetMode(0o755)
	file, err := files.CreateHeader(header)
	if err == nil {
		_, err = file.Write(program)
	}
	if err := errors.Join(unread, err, files.Close()); err != nil {
		t.Fatal(err)
	}
	return Publish(t, "llama.zip", archive.Bytes(), nil)
}

func programFile(self string) string {
	if filepath.Ext(self) == ".exe" {
		return "llama-server.exe"
	}
	return "llama-server"
}

// ModelFile writes a model that makes the fake server behave in a way, and returns its path.
func ModelFile(t testing.TB, behaviour string) string {
	path := filepath.Join(t.TempDir(), "model.gguf")
	if err := os.WriteFile(path, []byte(behaviour), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
