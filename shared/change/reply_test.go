package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
)

func TestReplies(t *testing.T) {
	eachCase(t, "replies.txtar", func(t *testing.T, files map[string]string) {
		before := open(files["text"])
		after := apply(t, before, strings.ReplaceAll(files["reply"], "\r", ""))
		summary, want, _ := strings.Cut(files["want"], "\n")
		if after.Text != want {
			t.Errorf("got\n%s\nwant\n%s", after.Text, want)
		}
		if got := Compare(before, after).Summary; got != strings.TrimSpace(summary) {
			t.Errorf("the summary is %q, want %q", got, summary)
		}
	})
}

func TestViewHasOneStatementPerStep(t *testing.T) {
	text := header + `# Secret plans.
LIMIT = 2 * 5
df = ff.read_csv("orders.csv")  # more of them
df = (
    df.filter(ff.col("amount") > LIMIT)
    .group_by("status")
    .agg(
        ff.len(),  # rows
    )
)
df.write_csv(f"top{LIMIT}.csv")
`
	view := viewOf(Open(Files{CodeFile: text}, check.Options{Facts: factsFor(text)}))
	want := header + `LIMIT = 2 * 5
df_1 = ff.read_csv("orders.csv")
df_2 = df_1.filter(ff.col("amount") > LIMIT)
df = df_2.group_by("status").agg(ff.len())
step_1 = df.write_csv(f"top{LIMIT}.csv")
`
	if view.String() != want {
		t.Fatalf("got\n%s\nwant\n%s", view, want)
	}
	if got := view.Statements[4].Schemas[0].Names(); !slices.Equal(got, []string{"status", "len"}) {
		t.Errorf("the columns of df are %v", got)
	}
}

func TestViewHidesCells(t *testing.T) {
	for _, text := range []string{
		`people = ff.from_dict({"name": ["SECRET", 'SECRET' " two"], "age": [-777, 777.5]})`,
		"NAMES = [\"SECRET\"]\ndata = {\"name\": NAMES}\npeople = ff.from_dict(data).head(1)",
		`people = ff.from_dict({"name": ["SECRET"]}, no_such_argument=1)`,
		`people = ff.from_dict({"name": ["SECRET"] "age"})`,
		"def people():\n    return [\"SECRET\"]",
	} {
		view := open(header + text + "\n").View(func(string) string { return "hidden" }).String()
		if strings.Contains(view, "SECRET") || strings.Contains(view, "777") {
			t.Errorf("the view of\n%s\nshows a cell:\n%s", text, view)
		}
	}
}

func TestDeclining(t *testing.T) {
	for reply, want := range map[string]string{
		"cannot: there's no column named margin\n":          "there's no column named margin",
		"import flowfile as ff\nCannot: no such file (yet)": "no such file (yet)",
	} {
		_, err := open("").ApplyReply(reply)
		if declined, ok := errors.AsType[*Declined](err); !ok || declined.Reason != want {
			t.Errorf("%q gives %v", reply, err)
		}
	}
	apply(t, open(""), "text = '''\ncannot: is only text\n'''")
}

func TestUnusableReplies(t *testing.T) {
	p := open(header + "df = ff.read_csv(\"orders.csv\")\ndf = df.head(3)\n")
	for reply, want := range map[string]string{
		"a = df.head(1)\nb = a.head(":       "2 syntax",
		"\ndef f():\n    return 1":          "2 not-in-dialect",
		"del nothing":                       "1 unknown-name",
		"del df\ntop = df.sort(\"amount\")": "2 unknown-name",
	} {
		_, err := p.ApplyReply(reply)
		unusable, ok := errors.AsType[*Unusable](err)
		if !ok || fmt.Sprint(unusable.Faults[0].Line, " ", unusable.Faults[0].Code) != want {
			t.Errorf("%q gives %#v, want %s", reply, err, want)
		}
	}
}

func TestFaultsAreTheReplysOwn(t *testing.T) {
	text := header + `import polars as pl
orders = ff.read_csv("orders.csv")
broken = orders.select("nothing")
top = orders.sort("amount")
top.write_csv("out.csv")
`
	options := check.Options{Simple: true, Facts: factsFor(text)}
	before := Open(Files{CodeFile: text}, options)
	for reply, want := range map[string][]string{
		`orders = orders.filter(pl.col("id") > 1)`:                   nil,
		viewOf(before).String():                                      nil,
		"a = top.head(1)\nb = a.select(\n    'id',\n    'amout',\n)": {"b, line 4"},
		`orders = orders.drop("amount")`:                             {"top, line 0"},
		"\n\ntop.write_parquet('mine.parquet')":                      {", line 3"},
		`step_1 = top.write_csv("elsewhere.csv")`:                    {"step_1, line 1"},
		"few = top.head(1)\nimport os":                               {", line 2"},
	} {
		edit, err := before.ApplyReply(reply)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, fault := range edit.Faults(before, before.Edited(edit.Files)) {
			if fault.Severity == diag.Error {
				got = append(got, fmt.Sprintf("%s, line %d", fault.Name, fault.Line))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the faults of\n%s\nare %q, want %q", reply, got, want)
		}
	}
}
