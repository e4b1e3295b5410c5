package httpapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/backup"
	"headrace/server/internal/copilot"
	"headrace/server/internal/instance"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// restored unpacks testdata/formats/N.backup, a data folder that the release with that format wrote.
func restored(t *testing.T, format int) string {
	t.Helper()
	dir := t.TempDir()
	file, err := os.Open(fmt.Sprintf("testdata/formats/%d.backup", format))
	if err != nil {
		t.Fatalf("format %d has no fixture: %v", format, err)
	}
	defer file.Close()
	if _, err := backup.Restore(t.Context(), file, dir, nil); err != nil {
		t.Fatal(err)
	}
	return dir
}

func restoredSite(t *testing.T, format int) *site {
	t.Helper()
	dir, key := restored(t, format), fmt.Sprintf("testdata/formats/%d.key", format)
	return newSite(t, func(setup *setup) { setup.Dir, setup.KeyFile = dir, key })
}

func TestAWrongKeyLeavesAnOldFolderAsItWas(t *testing.T) {
	dir := restored(t, 1)
	if _, err := instance.Open(instance.Config{Dir: dir}); err == nil || !strings.Contains(err.Error(), "is missing") {
		t.Fatalf("opening it with no key: %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, store.SnapshotsDir)); err == nil {
		t.Error("it was migrated")
	}
}

// Each fixture has a pipeline that was created, edited, extended by the copilot and run.
func TestEveryFormatOpensWhole(t *testing.T) {
	for format := 1; format <= store.Format; format++ {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			s := restoredSite(t, format)
			snapshots, _ := filepath.Glob(s.Store.Path(store.SnapshotsDir, "*"))
			if migrated := format < store.Format; migrated != (len(snapshots) == 1) {
				t.Errorf("snapshots = %v", snapshots)
			}
			s.restart()

			var path string
			for _, pipeline := range decoded[pipelineList](s.call("GET", "/api/pipelines", nil)).Pipelines {
				if pipeline.Path == "reports/Paid sales" {
					path = "/api/pipelines/" + pipeline.ID
				}
			}
			if history := decoded[workspace.History](s.call("GET", path+"/versions", nil)); len(history.Versions) < 3 {
				t.Errorf("history = %+v", history)
			}
			chat := decoded[turnList](s.call("GET", path+"/turns", nil)).Turns
			if len(chat) != 1 || chat[0].State != copilot.Accepted || !strings.HasSuffix(path, "/"+chat[0].Chat) {
				t.Fatalf("chat = %+v", chat)
			}
			if sent := decoded[sentList](s.call("GET", path+"/turns/"+chat[0].ID+"/requests", nil)).Requests; len(sent) == 0 || !strings.Contains(sent[0].Body, "over 10") {
				t.Errorf("requests = %+v", sent)
			}
			if settings := decoded[copilot.ModelSettings](s.call("GET", modelPath, nil)); !settings.HasKey {
				t.Errorf("the model's key is gone: %+v", settings)
			}

			past := decoded[runList](s.call("GET", path+"/runs", nil)).Runs
			if len(past) != 1 {
				t.Fatalf("runs = %+v", past)
			}
			_, again := s.run(path, nil)
			for _, run := range []string{path + "/runs/" + past[0].ID, again} {
				if rows := rowsOf(decoded[*workspace.Page](s.call("GET", run+"/rows", nil))); rows != "2,paid,20" {
					t.Errorf("%s has the rows %q", run, rows)
				}
			}

			code := decoded[workspace.Item](s.call("POST", path+"/undo", nil)).Files[change.CodeFile]
			if strings.Contains(code, "large") || !strings.Contains(code, "# settled only") {
				t.Errorf("undoing the copilot's change left\n%s", code)
			}
		})
	}
}

// From format 2 on, a fixture also has a fork, a schedule, and a workflow that waits to pass a secret to a script.
func TestAWaitingWorkflowOfEveryFormatGoesOn(t *testing.T) {
	for format := 2; format <= store.Format; format++ {
		s := restoredSite(t, format)
		waiting := decoded[jobs.ApprovalPage](s.call("GET", "/api/approvals", nil)).Approvals
		if len(waiting) != 1 {
			t.Fatalf("format %d has the approvals %+v", format, waiting)
		}
		s.owner().does("POST", "/api/approvals/"+waiting[0].Run, map[string]any{"key": waiting[0].Key, "approved": true})
		if run := decoded[workspace.Run](s.call("GET", "/api/runs/"+waiting[0].Run+"?wait=true", nil)); string(run.Value) != `"20"` {
			t.Errorf("format %d: the run is %s, with %s", format, run.Status, run.Value)
		}
		if inFork := string(s.owner().in("default~try").does("GET", "/api/items?kind=schedule", nil).body); !strings.Contains(inFork, "f/shop/sizes") {
			t.Errorf("format %d: the fork has %s", format, inFork)
		}
	}
}
