package remote

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func newFolder(t *testing.T) folder {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return folder{Root: root}
}

func (f folder) expect(t *testing.T, want map[itemKey]change.Files) {
	t.Helper()
	items, err := f.readItems()
	if err != nil || len(items) != len(want) {
		t.Errorf("read %d items, want %d: %v", len(items), len(want), err)
	}
	for key, files := range want {
		if !maps.Equal(items[key].files, files) {
			t.Errorf("the %s is %q, want %q", key, items[key].files, files)
		}
	}
}

func TestOddNamesComeBackAsTheyWent(t *testing.T) {
	kinds := map[workspace.Kind]change.Files{
		workspace.PipelineKind: {change.CodeFile: "a", change.LayoutFile: "b"},
		workspace.WorkflowKind: {"flow.yaml": "a", "step one.pg.sql": "b", ".git/x.flow/y": "c"},
		workspace.ScriptKind:   {"script.ts": "a", scriptLock: "b", scriptAbout: "summary: c\n"},
		workspace.VariableKind: {"variable.yaml": "a"},
	}
	f, want := newFolder(t), map[itemKey]change.Files{}
	for _, path := range []string{
		"f/shop/orders", "Sample: trips?", `..\..\up`, "C:/x", ".git/hooks/pre-commit", "...", "a.flow/b", "a__flow/b", "a.pipeline/b", "x.bun", "100%25", "50%",
		"con", "aux.x/nul", "node_modules/x", "it's", "dot./space /x", "größe", "a.variable.yaml", "a.script",
	} {
		for kind, files := range kinds {
			key := itemKey{kind, path}
			want[key] = files
			for name := range spread(key, files) {
				if !filepath.IsLocal(name) || strings.ContainsAny(name, `\:?`) || strings.Contains("/"+name, "/.") {
					t.Errorf("the %s is written as %s", key, name)
				}
			}
			if err := f.replace(key, localItem{}, files); err != nil {
				t.Fatal(err)
			}
		}
	}
	f.expect(t, want)
}

func TestWindmillsLayoutIsRead(t *testing.T) {
	f := newFolder(t)
	for name, text := range map[string]string{
		"f/a/x.bun.ts": "code", "f/a/x.script.yaml": "summary: x\nlock: '!inline f/a/x.script.lock'\nkind: script\n", "f/a/x.script.lock": "lock",
		"u/dev1/q.pg.sql": "sql", "f/a/w__flow/flow.yaml": "flow", "f/a/db.resource.json": "{}", "f/a/x.schedule.yaml": "cron",
		"f/a/folder.meta.yaml": "", "wmill.yaml": "", "build.sh": "", ".github/x.variable.yaml": "", "p.pipeline/data.csv": "", "f/a/drawn.app/run.ts": "",
		"f/a/x.raw_app/index.tsx": "page", "f/a/x.raw_app/backend/q.pg.sql": "sql", "f/a/x.raw_app/node_modules/react/index.js": "",
	} {
		if err := f.write(name, text); err != nil {
			t.Fatal(err)
		}
	}
	f.expect(t, map[itemKey]change.Files{
		{workspace.ScriptKind, "f/a/x"}:    {"script.ts": "code", scriptAbout: "summary: x\nkind: script\n", scriptLock: "lock"},
		{workspace.ScriptKind, "u/dev1/q"}: {"script.pg.sql": "sql"},
		{workspace.WorkflowKind, "f/a/w"}:  {"flow.yaml": "flow"},
		{workspace.AppKind, "f/a/x"}:       {"index.tsx": "page", "backend/q.pg.sql": "sql"},
		{workspace.ResourceKind, "f/a/db"}: {"resource.yaml": "{}"},
		{workspace.ScheduleKind, "f/a/x"}:  {"schedule.yaml": "cron"},
	})
}

func TestALinkDoesNotLeadOutOfTheFolder(t *testing.T) {
	f, outside := newFolder(t), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(f.Name(), "f")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	err := f.replace(itemKey{workspace.VariableKind, "f/v"}, localItem{}, change.Files{"variable.yaml": "x"})
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("wrote %v, with the error %v", written, err)
	}
}
