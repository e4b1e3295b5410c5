package hub

import (
	"archive/zip"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"headrace/server/internal/workspace"
	"headrace/server/internal/workspace/workspacetest"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

func TestSearch(t *testing.T) {
	for query, want := range map[string]string{
		"post each title to our Slack channel":  "hub/chat/slack",
		"Send an email to the customer":         "hub/mail/send",
		"check the RSS feed for new entries":    "hub/rss/new_entries",
		"upload the report to S3":               "hub/s3/write_file",
		"insert the rows into postgres":         "hub/sql/postgres_insert",
		"get the orders as JSON from the API":   "hub/http/get_json",
		"return a list of the numbers, doubled": "",
		"add up the amounts of each item":       "",
	} {
		got := ""
		if found := Builtin().Search(query); len(found) > 0 {
			got = found[0].Path
		}
		if got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func TestInline(t *testing.T) {
	text := "value:\n  modules:\n    # Kept.\n    - id: a\n      value:\n        type: script\n        path: hub/rss/new_entries\n" +
		"        input_transforms:\n          url: { type: javascript, expr: flow_input.url }\n"
	flow, problems := openflow.Parse(must(Builtin().Inline(change.Files{openflow.File: text})))
	original, _ := Builtin().At("hub/rss/new_entries")
	if step := flow.Step("a"); problems != nil || step.Content != original.Code || step.Language != "python3" || !step.IsTrigger || len(step.Inputs) != 1 {
		t.Errorf("got %v in\n%s", problems, flow.Text)
	}
	holds(t, flow.Text, "# Kept.")
	if _, err := Builtin().Inline(change.Files{openflow.File: strings.Replace(text, "rss", "gone", 1)}); err == nil {
		t.Error("an unknown script was accepted")
	}
}

func newService(t *testing.T) *Service {
	db, space := workspacetest.Open(t)
	return New(db, space)
}

var addedFiles = fstest.MapFS{
	"repo-main/billing/refund.py":          {Data: []byte("def main(order: str): ...\n")},
	"repo-main/billing/refund.script.yaml": {Data: []byte("summary: Refund an order\nkind: trigger\n")},
	"repo-main/chat/slack.sh":              {Data: []byte("#!/bin/bash\n# Tell our own Slack\necho\n")},
	"repo-main/daily.flow/a.py":            {Data: []byte("def main(): ...\n")},
	"repo-main/billing/refund.test.ts":     {},
	"repo-main/billing/refund.ts":          {},
	"__MACOSX/repo-main/._README.md":       {},
	"repo-main/README.md":                  {},
}

func zipped(files fstest.MapFS) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	_ = w.AddFS(files)
	w.Close()
	return archive.String()
}

func TestAddedHub(t *testing.T) {
	s, dir, server := newService(t), t.TempDir(), newSite(t, zipped(addedFiles))
	_ = os.CopyFS(dir, addedFiles)
	first := func(search string) (Script, string) {
		offer := must(s.Search(t.Context(), workspace.Owner, Query{Search: search, Limit: 1}))
		return offer.Scripts[0], offer.Problem
	}
	for _, location := range []string{dir + "/repo-main", server.URL} {
		if setting := must(s.Set(t.Context(), workspace.Owner, location)); setting.Scripts != 2 {
			t.Errorf("%s: got %+v", location, setting)
		}
		if found, _ := first("give a refund"); found.Path != "hub/billing/refund" || found.Source != Added || !found.Trigger {
			t.Errorf("%s: got %+v", location, found)
		}
		if found, _ := first("slack"); found.Summary != "Tell our own Slack" || found.Code != string(addedFiles["repo-main/chat/slack.sh"].Data) {
			t.Errorf("%s: got %+v", location, found)
		}
	}
	server.answer(http.StatusBadGateway, "")
	s = New(s.db, s.space)
	if found, problem := first("slack"); found.Source != BuiltIn || !strings.Contains(problem, "502") {
		t.Errorf("with the hub down, got %+v and %q", found, problem)
	}
}

func TestAScriptIsDescribedByItsOpening(t *testing.T) {
	for _, found := range must(read(fstest.MapFS{
		"a.php": {Data: []byte("<?php\n// Say hello\n")}, "b.py": {Data: []byte("\uFEFF# Say hello\r\n")}, "c.sql": {Data: []byte("-- Say hello\n")},
	}, Added)) {
		if found.Summary != "Say hello" || len(found.Path) != len("hub/a") {
			t.Errorf("got %+v", found)
		}
	}
}

func TestAddedHubIsRefused(t *testing.T) {
	s := newService(t)
	admin := workspace.Caller{User: "admin2", Workspace: workspace.Owner.Workspace, Role: workspace.Admin}
	developer := workspace.Caller{User: "dev1", Workspace: admin.Workspace, Role: workspace.Developer}
	fine := newSite(t, zipped(addedFiles)).URL
	for _, refusal := range []struct {
		caller         workspace.Caller
		location, want string
	}{
		{developer, fine, "does not allow"},
		{admin, t.TempDir(), "Only a superadmin"},
		{workspace.Owner, t.TempDir(), "holds no script"},
		{workspace.Owner, "scripts", "full path"},
		{admin, strings.Replace(fine, "//", "//dev1:pw@", 1), "no user or password"},
		{admin, newSite(t, "<html>").URL, "ZIP archive"},
		{admin, newSite(t, strings.Repeat("x", maxArchiveBytes+1)).URL, "over 20 MB"},
		{admin, newSite(t, zipped(fstest.MapFS{"big.py": {Data: make([]byte, maxScriptBytes+1)}})).URL, "big.py is over 256 KB"},
	} {
		if _, err := s.Set(t.Context(), refusal.caller, refusal.location); err == nil || !strings.Contains(err.Error(), refusal.want) {
			t.Errorf("got %v, want %q", err, refusal.want)
		}
	}
	if setting := must(s.Setting(t.Context(), admin)); setting.Location != "" {
		t.Errorf("%q was saved", setting.Location)
	}
}
