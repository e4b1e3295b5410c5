package httpapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

func TestSampleRunsAndDownloads(t *testing.T) {
	s := newSite(t)
	list := decoded[pipelineList](s.call("GET", "/api/pipelines", nil)).Pipelines
	if len(list) != 1 {
		t.Fatalf("a new server has %+v", list)
	}
	path := "/api/pipelines/" + list[0].ID
	run, runPath := s.run(path, nil)
	if run.Status != runner.Succeeded || run.Version != list[0].Version || run.Result.Rows != 5 {
		t.Fatalf("run = %+v, problem %+v", run, run.Problem)
	}

	// The result outlasts a restart, and a move of the data folder.
	s.stop()
	moved := filepath.Join(t.TempDir(), "moved")
	s.must(os.Rename(s.dir, moved))
	s.dir = moved
	s.start()
	page := decoded[*workspace.Page](s.call("GET", runPath+"/rows?offset=1&limit=2", nil))
	if got := rowsOf(page); !strings.HasPrefix(got, "Old Town,33,") || len(page.Rows) != 2 || page.Total != 5 {
		t.Errorf("rows = %s of %d", got, page.Total)
	}
	for format, start := range map[string]string{"csv": "district,trips,average_minutes\nStation Quarter,48,", "xlsx": "PK", "parquet": "PAR1"} {
		got := s.call("GET", runPath+"/download?format="+format, nil)
		if !strings.HasPrefix(string(got.body), start) || !strings.Contains(got.header.Get("Content-Disposition"), "district."+format) {
			t.Errorf("%s: %d %v %.80q", format, got.status, got.header, got.body)
		}
	}
	if runs := decoded[runList](s.call("GET", path+"/runs", nil)).Runs; len(runs) != 1 || runs[0].ID != run.ID {
		t.Errorf("runs = %+v", runs)
	}

	s.call("DELETE", path, nil)
	s.call("DELETE", strings.Replace(path, "pipelines", "trash", 1), nil)
	if left, _ := os.ReadDir(filepath.Join(s.dir, "run-results")); len(left) > 0 {
		t.Errorf("deleting the pipeline left %v", left)
	}
	s.restart()
	if list := decoded[pipelineList](s.call("GET", "/api/pipelines", nil)).Pipelines; len(list) > 0 {
		t.Errorf("the sample came back: %+v", list)
	}
}

func TestLargeIntegersStayWhole(t *testing.T) {
	s := newSite(t)
	s.upload("ids.csv", "id,note\n9007199254740992,a\n9007199254740993,\n")
	_, path := s.pipeline(`wanted = ff.param("wanted", ff.Int64, 0)`, `ids = ff.read_csv("ids.csv").filter(ff.col("id") == wanted)`)
	run, runPath := s.run(path, `{"inputs": {"wanted": 9007199254740993}}`)
	if run.Status != runner.Succeeded {
		t.Fatalf("problem = %+v", run.Problem)
	}
	if got := rowsOf(decoded[*workspace.Page](s.call("GET", runPath+"/rows", nil))); got != "9007199254740993,NULL" {
		t.Errorf("rows = %s", got)
	}
}

func TestFailedRunNamesItsStep(t *testing.T) {
	s := newSite(t)
	s.upload("codes.csv", "code\n1\nseven\n")
	_, path := s.pipeline(`codes = ff.read_csv("codes.csv")`, `numbers = codes.select(ff.col("code").cast(ff.Int64))`)
	run, runPath := s.run(path, nil)
	if problem := run.Problem; run.Status != runner.Failed || problem.Line != 3 || problem.Node == "" || run.FailedStep != "numbers" || !strings.Contains(problem.Message, "seven") {
		t.Errorf("run = %+v, problem %+v", run, problem)
	}
	s.call("GET", runPath+"/download", nil).refused(404, "no result")
}

// endless returns a pipeline that only cancelling will end.
func (s *site) endless() string {
	var numbers strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&numbers, i)
	}
	s.upload("numbers.csv", "n\n"+numbers.String())
	_, path := s.pipeline(`n = ff.read_csv("numbers.csv")`,
		`all = n.join(n, how="cross", suffix="2").join(n, how="cross", suffix="3").join(n, how="cross", suffix="4")`,
		`top = all.select((ff.col("n") + ff.col("n2") + ff.col("n3") + ff.col("n4")).max())`)
	return path
}

func TestCancelAndInterrupt(t *testing.T) {
	s := newSite(t)
	path := s.endless()
	socket := s.listen()
	run := decoded[workspace.Run](s.call("POST", path+"/runs", nil))
	progress := awaitEvent(s, socket, "run", func(got workspace.Run) bool { return got.Progress != nil || got.Status != runner.Running })
	if progress.Status != runner.Running {
		t.Fatalf("run = %+v, problem %+v", progress, progress.Problem)
	}
	socket.Close()
	s.call("POST", path+"/runs", nil).refused(409, "already running")
	if got := decoded[workspace.Run](s.call("POST", path+"/runs/"+run.ID+"/cancel", nil)); got.Status != runner.Cancelled {
		t.Errorf("after cancelling: %+v", got)
	}

	run = decoded[workspace.Run](s.call("POST", path+"/runs", nil))
	s.restart()
	if got := decoded[workspace.Run](s.call("GET", path+"/runs/"+run.ID, nil)); got.Status != workspace.Interrupted {
		t.Errorf("after a restart: %+v", got)
	}
}
