package httpapi

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

func TestFiles(t *testing.T) {
	s := newSite(t)
	socket := s.listen()
	const name = "März [1].csv"
	query := fileQuery(name)
	listed := func() bool {
		return slices.ContainsFunc(decoded[fileList](s.call("GET", "/api/files", nil)).Files, func(file connect.File) bool { return file.Name == name })
	}
	if got := decoded[connect.File](s.call("POST", "/api/files"+query, "a;b\n1;2\n")); got.Size != 8 || !listed() {
		t.Errorf("the upload = %+v, listed %v", got, listed())
	}
	awaitEvent(s, socket, "files", func(struct{}) bool { return true })
	if got := decoded[workspace.FileDescription](s.call("GET", "/api/files/description"+query, nil)); len(got.Columns) != 2 || fmt.Sprint(got.Arguments) != `[separator=";"]` {
		t.Errorf("description = %+v", got)
	}

	s.call("POST", "/api/files"+query, "new").refused(409, "already a file")
	if got := s.call("GET", "/api/files/download"+query, nil); string(got.body) != "a;b\n1;2\n" || !strings.HasPrefix(got.header.Get("Content-Disposition"), "attachment") {
		t.Errorf("download = %q %v", got.body, got.header)
	}
	large := strings.Repeat("1\n", maxBodyBytes)
	s.upload(name, large)
	if got := s.call("GET", "/api/files/download"+query, nil); string(got.body) != large {
		t.Errorf("after replacing, the file has %d bytes", len(got.body))
	}

	if got := s.call("DELETE", "/api/files"+query, nil); got.status != 204 || listed() {
		t.Errorf("deleting gave %d, listed %v", got.status, listed())
	}
	s.call("DELETE", "/api/files"+query, nil).refused(404, "no file")
	s.call("GET", "/api/files/download?name=a%00.csv", nil).refused(404, "no file")
	s.send("POST", "/api/files"+query, strings.NewReader("--a"), "Authorization", "Bearer "+testBearer, "Content-Type", "multipart/form-data; boundary=a").
		refused(422, "not a form")
	s.call("POST", "/api/files?name=notes.pdf", "x").refused(422, ".csv")
}

func TestNothingLeavesTheDataFolder(t *testing.T) {
	const marker = "marker-outside-9051"
	s := newSite(t)
	outside := filepath.Join(s.dir, "outside.csv")
	files := filepath.Join(s.dir, "workspaces", "default", "files")
	s.must(os.WriteFile(outside, []byte("a\n"+marker+"\n"), 0o600))
	names := []string{"../../../outside.csv", filepath.ToSlash(outside)}
	if os.Symlink(outside, filepath.Join(files, "link.csv")) == nil && os.Symlink(s.dir, filepath.Join(files, "up")) == nil {
		names = append(names, "link.csv", "up/outside.csv")
	}
	s.upload("orders.csv", ordersCSV)
	clean := func(what string, data []byte) {
		if strings.Contains(string(data), marker) {
			t.Errorf("%s gave the marker: %s", what, data)
		}
	}

	for _, name := range names {
		query := fileQuery(name)
		s.call("GET", "/api/files/download"+query, nil).refused(422, "outside the data folder")
		s.call("DELETE", "/api/files"+query, nil).refused(422, "outside the data folder")
		s.call("POST", "/api/files"+query+"&replace=true", "overwritten").refused(422, "folder")
		if got := decoded[workspace.FileDescription](s.call("GET", "/api/files/description"+query, nil)); len(got.Columns) > 0 {
			t.Errorf("%s was described: %+v", name, got)
		}
		for _, line := range []string{
			fmt.Sprintf(`a = ff.read_csv(%q)`, name),
			fmt.Sprintf(`a = ff.read_csv(%q)`, strings.Replace(name, ".csv", "*.csv", 1)),
			fmt.Sprintf(`a = ff.read_csv("orders.csv").sql("SELECT * FROM read_csv('%s')")`, name),
			fmt.Sprintf(`ff.read_csv("orders.csv").write_csv(%q)`, name),
		} {
			_, path := s.pipeline(line)
			clean("previewing "+line, s.call("POST", path+"/preview", "{}").body)
			run, _ := s.run(path, nil)
			if run.Status != runner.Failed {
				t.Errorf("%s: %s", line, run.Status)
			}
			record, _ := json.Marshal(run)
			clean("running "+line, record)
		}
	}
	if got, _ := os.ReadFile(outside); !strings.Contains(string(got), marker) {
		t.Errorf("the file outside now holds %q", got)
	}
}
