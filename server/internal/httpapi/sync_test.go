package httpapi

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/remote"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// checkout is a folder that is pushed to a site and pulled from it.
type checkout struct {
	*site
	remote.Sync
}

func (s *site) checkout() checkout {
	return checkout{s, remote.Sync{Client: remote.Client{URL: s.url, Token: testBearer}, Server: s.url, Dir: filepath.Join(s.t.TempDir(), "git")}}
}

func (c checkout) with(edit func(*remote.Sync)) checkout {
	edit(&c.Sync)
	return c
}

func (c checkout) expect(want string, steps []remote.Step, err error) {
	c.t.Helper()
	var got []string
	for _, step := range steps {
		got = append(got, fmt.Sprint(step.Action, " ", step.Path))
	}
	if refusal, ok := errors.AsType[*remote.Error](err); ok {
		got = append(got, refusal.Code)
	} else if !errors.Is(err, remote.ErrConflict) {
		c.must(err)
	}
	if strings.Join(got, ", ") != want {
		c.t.Errorf("got %q, want %q", got, want)
	}
}

func (c checkout) push(want string) {
	c.t.Helper()
	steps, err := c.Push(c.t.Context(), workspace.DeployOptions{})
	c.expect(want, steps, err)
}

func (c checkout) pull(want string) {
	c.t.Helper()
	steps, err := c.Pull(c.t.Context())
	c.expect(want, steps, err)
}

func (c checkout) write(path string, lines ...string) {
	dir := filepath.Join(c.Dir, path+".pipeline")
	c.must(os.MkdirAll(dir, 0o700))
	c.must(os.WriteFile(filepath.Join(dir, change.CodeFile), []byte(code(lines...)[change.CodeFile]), 0o600))
}

func TestPushAndPull(t *testing.T) {
	s := newSite(t)
	dryRun, force, deleting := func(s *remote.Sync) { s.DryRun = true }, func(s *remote.Sync) { s.Force = true }, func(s *remote.Sync) { s.Delete = true }
	table := func(value int) string { return fmt.Sprintf(`t = ff.from_dict({"a": [%d]})`, value) }
	one, two := s.checkout(), s.checkout()
	one.write("a", table(1))
	one.write("f/b", table(1), `u = t.select("typo")`)
	one.push("has-problems")
	one.write("f/b", table(1))
	one.with(dryRun).push("add a, add f/b")
	two.pull("")
	one.push("add a, add f/b")
	one.push("")
	two.with(dryRun).pull("add a, add f/b")
	two.pull("add a, add f/b")
	two.pull("")
	two.push("")

	two.write("a", table(2))
	two.pull("skip a")
	two.push("update a")
	one.push("skip a")
	one.write("a", table(3))
	one.write("f/b", table(3))
	one.push("conflict a, update f/b")
	one.pull("conflict a, skip f/b")
	two.pull("")
	one.with(force).push("update a, update f/b")
	two.pull("update a, update f/b")

	s.must(os.RemoveAll(filepath.Join(one.Dir, "f")))
	one.push("keep f/b")
	one.with(deleting).push("delete f/b")
	two.push("skip f/b")
	two.pull("keep f/b")
	two.with(deleting).pull("delete f/b")
	if _, err := os.Stat(filepath.Join(two.Dir, "f")); err == nil {
		t.Error("the deleted item's folder is left")
	}

	// A folder that has never seen an item neither deletes nor overwrites it.
	stranger := s.checkout()
	stranger.write("c", table(1))
	stranger.with(deleting).push("skip a, add c")
	stranger.write("a", table(9))
	stranger.push("conflict a")

	s.call("POST", "/api/deployed", workspace.PutRequest{Items: []workspace.Placement{
		{Kind: workspace.PipelineKind, Path: "a", Files: code(table(4)), Expect: new("")},
	}}).refused(409, "changed in the meantime")
}

func TestPullWritesNoSecretAndPushKeepsIt(t *testing.T) {
	const secret = "marker-secret-value"
	s := newSite(t)
	s.must(s.Resources.SetVariable(t.Context(), workspace.Owner, resources.Variable{Path: "f/key", Value: new(secret), Secret: true}))
	c := s.checkout()
	c.pull("add f/key")
	s.must(fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(filepath.Join(c.Dir, name)); strings.Contains(string(content), secret) {
			t.Errorf("%s holds the secret", name)
		}
		return err
	}))
	s.must(os.WriteFile(filepath.Join(c.Dir, "f", "key.variable.yaml"), []byte("is_secret: true\ndescription: edited\n"), 0o600))
	c.push("update f/key")
	if got, err := s.Resources.For(workspace.Owner).Variable("f/key"); got != secret {
		t.Errorf("the secret is now %q, %v", got, err)
	}

	variable := decoded[workspace.Listing](s.call("GET", "/api/items?kind=variable,resource", nil)).Items[0]
	s.call("GET", "/api/pipelines/"+variable.ID, nil).refused(404, "no such pipeline")
}

func TestPullWritesOverNoOtherFile(t *testing.T) {
	s := newSite(t)
	_, err := s.Workspace.Put(t.Context(), workspace.Owner, workspace.ScriptKind, "build", change.Files{"script.duckdb.sql": "select 1"})
	s.must(err)
	for name, want := range map[string]string{"build.duckdb.sql": "take the place", "Build.sh": "take the place", "BUILD.script.yaml": "letter case"} {
		c := s.checkout()
		s.must(errors.Join(os.MkdirAll(c.Dir, 0o700), os.WriteFile(filepath.Join(c.Dir, name), []byte("summary: mine"), 0o600)))
		if _, err := c.Pull(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s: %v", name, err)
		}
	}
}
