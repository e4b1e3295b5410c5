package connect_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

func TestPathsStayInTheFolder(t *testing.T) {
	const secret = "a,b\nMARKER,1\n"
	outer := newFolder(t, files{"secret.csv": secret, "data-2/secret.csv": secret, "data/sub/own.csv": "a,b\nx,1\n"})
	f := folder{t, connect.Folder{Dir: filepath.Join(outer.Dir, "data")}}
	if err := os.Symlink(filepath.Join(outer.Dir, "secret.csv"), filepath.Join(f.Dir, "link.csv")); err != nil {
		t.Skip("cannot make links:", err)
	}
	f.must(os.Symlink(outer.Dir, filepath.Join(f.Dir, "up")))

	for _, name := range []string{
		"../secret.csv", "sub/../../secret.csv", "../data-2/secret.csv", filepath.Join(outer.Dir, "secret.csv"),
		"link.csv", "up/secret.csv", "up/new/file.csv", "up", "../*.csv", "up/*.csv",
	} {
		f.wantSaid(f.run(`ff.read_csv(`+strconv.Quote(name)+`)`), "outside the data folder")
		f.wantSaid(f.run(`ff.read_csv("sub/own.csv").write_csv(`+strconv.Quote(name)+`)`), "outside the data folder")
		if err := f.Save(name, strings.NewReader("x"), true); !errors.Is(err, connect.ErrOutside) {
			t.Errorf("saving %s gave %v", name, err)
		}
	}
	for _, pattern := range []string{"*.csv", "**/*.csv", "*/secret.csv", "*/../../*.csv", "."} {
		if got := f.run(`ff.read_csv("` + pattern + `")`); strings.Contains(got.table+got.said, "MARKER") {
			t.Errorf("%s reached outside", pattern)
		}
	}
	if listed, err := f.List(); err != nil || len(listed) != 1 || listed[0].Name != "sub/own.csv" {
		t.Errorf("listed %v, %v", listed, err)
	}
	if outer.read("secret.csv") != secret {
		t.Error("the file outside was changed")
	}

	f.Unconfined = true
	f.wantTable(f.run(`ff.read_csv("../secret.csv")`), `a:String b:Int64 ["MARKER",1]`)
}

func TestSave(t *testing.T) {
	f := newFolder(t, files{"a.csv": "old", ".headrace-1.tmp": "left over"})
	f.must(f.RemoveLeftovers())
	for want, err := range map[error]error{
		fs.ErrExist:        f.Save("a.csv", strings.NewReader("new"), false),
		connect.ErrBadName: f.Save("a.exe", strings.NewReader("new"), true),
		fs.ErrClosed:       f.Save("a.csv", iotest.ErrReader(fs.ErrClosed), true),
		fs.ErrNotExist:     f.Remove("b.csv"),
	} {
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if entries, _ := os.ReadDir(f.Dir); len(entries) != 1 || f.read("a.csv") != "old" {
		t.Errorf("failed saves left %v", entries)
	}
}

func TestStampFollowsTheFiles(t *testing.T) {
	f := newFolder(t, nil)
	source := plan.Source{Format: plan.CSV, Path: "*.csv"}
	seen := map[string]bool{}
	for _, change := range []func(){
		func() {},
		func() { f.write("a.csv", "a\n1\n") },
		func() { f.write("a.csv", "a\n12\n") },
		func() { f.write("b.csv", "a\n1\n") },
	} {
		change()
		stamp := f.Stamp(source)
		if seen[stamp] || stamp != f.describe(source, connect.Glance).Stamp {
			t.Errorf("stamp %d is old, or is not the fact's", len(seen))
		}
		seen[stamp] = true
	}
}
