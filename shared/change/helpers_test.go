package change

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const header = "import flowfile as ff\n"

// tester is what testing and rapid have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func open(text string) *Pipeline { return Open(Files{CodeFile: text}, check.Options{}) }

// factsFor says that every file in the texts has the columns id, status and amount.
func factsFor(texts ...string) plan.Facts {
	facts := plan.Facts{}
	for _, text := range texts {
		for _, need := range check.Check(text, check.Options{}).Needs {
			facts[need.Key] = plan.Fact{Layout: &plan.Layout{}, Columns: []types.Column{
				{Name: "id", Type: types.Of(types.Int64)},
				{Name: "status", Type: types.Of(types.String)},
				{Name: "amount", Type: types.Of(types.Float64)},
			}}
		}
	}
	return facts
}

func apply(t tester, p *Pipeline, reply string) *Pipeline {
	t.Helper()
	edit, err := p.ApplyReply(reply)
	if err != nil {
		t.Fatalf("applying\n%s\nto\n%s\nfailed: %v", reply, p.Text, err)
	}
	return p.Edited(edit.Files)
}

func viewOf(p *Pipeline) View { return p.View(func(code string) string { return code }) }

// eachCase runs test on the files of each folder in an archive, and again with Windows line ends.
func eachCase(t *testing.T, archive string, test func(t *testing.T, files map[string]string)) {
	data, err := os.ReadFile(path.Join("testdata", archive))
	if err != nil {
		t.Fatal(err)
	}
	for ends, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		cases := map[string]map[string]string{}
		for _, file := range txtar.Parse(data).Files {
			name := path.Dir(file.Name)
			if cases[name] == nil {
				cases[name] = map[string]string{}
			}
			cases[name][path.Base(file.Name)] = strings.ReplaceAll(string(file.Data), "\n", newline)
		}
		for name, files := range cases {
			if text, ok := files["text"]; !ok || text != "" || ends == "LF" {
				t.Run(name+"/"+ends, func(t *testing.T) { test(t, files) })
			}
		}
	}
}
