package connect_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
)

func mounted(t *testing.T) (outer, f folder) {
	outer = newFolder(t, files{
		"secret.csv": "a\nMARKER\n", "data/own.csv": "a\nown\n", "archive/old.csv": "a\nold\n", "archive/2020/older.csv": "a\nolder\n",
		"drop/new.csv": "a\nnew\n", "drop/.private/key.csv": "a\nMARKER\n",
	})
	dir, err := filepath.EvalSymlinks(outer.Dir)
	outer.must(err)
	return outer, folder{t, connect.Folder{Dir: filepath.Join(dir, "data"), Mounts: []connect.Mount{
		{Name: "past", Dir: filepath.Join(dir, "archive"), ReadOnly: true}, {Name: "inbox", Dir: filepath.Join(dir, "drop")},
	}}}
}

func TestMountsAreListedAndRead(t *testing.T) {
	_, f := mounted(t)
	listed, err := f.List()
	f.must(err)
	var names []string
	for _, file := range listed {
		if names = append(names, file.Name); file.ReadOnly != strings.HasPrefix(file.Name, "past/") {
			t.Errorf("%s: read-only is %v", file.Name, file.ReadOnly)
		}
	}
	if !slices.Equal(names, []string{"own.csv", "inbox/new.csv", "past/old.csv", "past/2020/older.csv"}) {
		t.Errorf("listed %v", names)
	}
	f.wantTable(f.run(`ff.read_csv("past/old.csv")`), `a:String ["old"]`)
	f.wantTable(f.run(`ff.read_csv("past")`), `a:String ["older"] ["old"]`)
	f.wantTable(f.run(`ff.read_csv("**/*.csv")`), `a:String ["new"] ["own"] ["older"] ["old"]`)
}

func TestReadOnlyMountsAreNotChanged(t *testing.T) {
	outer, f := mounted(t)
	for _, name := range []string{"past/old.csv", "past/more/new.csv", "./past/old.csv", "inbox", "inbox/../past/old.csv"} {
		f.wantSaid(f.run(`ff.read_csv("own.csv").write_csv("`+name+`")`), "read-only")
		if err := f.Save(name, strings.NewReader("x"), true); !errors.Is(err, connect.ErrReadOnly) {
			t.Errorf("saving %s gave %v", name, err)
		}
	}
	if err := f.Remove("past/old.csv"); !errors.Is(err, connect.ErrReadOnly) || outer.read("archive/old.csv") != "a\nold\n" {
		t.Errorf("removing gave %v", err)
	}
	f.run(`ff.read_csv("own.csv").write_csv("inbox/out/copy.csv")`)
	f.must(f.Remove("inbox/new.csv"))
	if _, err := os.Stat(filepath.Join(outer.Dir, "drop", "new.csv")); err == nil || outer.read("drop/out/copy.csv") != "a\nown\n" {
		t.Error("a writable mount was not written")
	}
}

func TestPathsStayInTheirMount(t *testing.T) {
	outer, f := mounted(t)
	drop := f.Mounts[1].Dir
	if err := os.Symlink(outer.Dir, filepath.Join(drop, "up")); err != nil {
		t.Skip("cannot make links:", err)
	}
	f.must(os.Symlink(f.Mounts[0].Dir, filepath.Join(f.Dir, "alias")))
	for _, name := range []string{"inbox/../../secret.csv", "inbox/up/secret.csv", "inbox/up/archive/old.csv", "alias/old.csv", "inbox/.private/key.csv"} {
		f.wantSaid(f.run(`ff.read_csv("`+name+`")`), "outside the data folder")
		if err := f.Save(name, strings.NewReader("x"), true); !errors.Is(err, connect.ErrOutside) {
			t.Errorf("saving %s gave %v", name, err)
		}
	}
	f.must(os.RemoveAll(drop))
	f.must(os.Symlink(outer.Dir, drop))
	f.wantSaid(f.run(`ff.read_csv("inbox/secret.csv")`), "moved or removed")
	if listed, err := f.List(); err != nil || len(listed) != 3 {
		t.Errorf("listed %v, %v", listed, err)
	}
}
