package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

func argument(param, code string) []plan.Remedy {
	return []plan.Remedy{{Param: param, Code: diag.Text{{Text: code}}}}
}

func TestSetArguments(t *testing.T) {
	for call, want := range map[string]string{
		`("a.csv")`:                            `("a.csv", separator=";")`,
		`("a.csv",)`:                           `("a.csv", separator=";",)`,
		`("a.csv", separator = ',', n_rows=1)`: `("a.csv", separator = ";", n_rows=1)`,
		"(\n  'a.csv',  # a, b\n)":             "(\n  'a.csv',  # a, b\n  separator=\";\",\n)",
		"(\n  'a.csv'  # a, b\n)":              "(\n  'a.csv',  # a, b\n  separator=\";\"\n)",
	} {
		p := open(header + "a = ff.read_csv" + call + ".head(1)\n")
		files, err := p.SetArguments(p.Graph.Nodes[0].ID, argument("separator", `";"`))
		if err != nil || files[CodeFile] != header+"a = ff.read_csv"+want+".head(1)\n" {
			t.Errorf("%s gives %v and\n%s", call, err, files[CodeFile])
		}
		if diff := Compare(p, p.Edited(files)); diff.Summary != "changes 1 step (read_csv)" {
			t.Errorf("%s: %s", call, diff.Summary)
		}
	}
}

func TestAnArgumentStaysInItsPlace(t *testing.T) {
	p := open(header + "a = ff.read_csv(\"a.csv\")\n")
	id := p.Graph.Nodes[0].ID
	for _, bad := range [][]plan.Remedy{
		argument("n_rows", `1).write_csv("b.csv"`), argument("n_rows", "1, 2"), argument("n_rows", "(1), 2"),
		argument("n_rows", "1 # more"), argument("n_rows", "*more"), argument("a=1, b", "2"),
	} {
		if files, err := p.SetArguments(id, bad); err == nil {
			t.Errorf("%v gives\n%s", bad, files[CodeFile])
		}
	}
	if _, err := p.SetArguments("gone", argument("n_rows", "1")); err == nil {
		t.Error("an unknown id is accepted")
	}
}

func TestAddReaderKeepsTheResult(t *testing.T) {
	const line = `table_2024_sales = ff.read_csv("in/2024 \"Sales\".csv.gz", separator=";")` + "\n"
	for text, want := range map[string]string{
		"":                                      header + "\n" + line,
		header:                                  header + "\n" + line,
		header + "\na = ff.read_csv('a.csv')\n": header + "\n" + line + "a = ff.read_csv('a.csv')\n",
		header + "\na = ff.read_csv('a.csv')\nb = a.head(1)": header + "\na = ff.read_csv('a.csv')\n" + line + "b = a.head(1)",
		"import flowfile as f\n\ntable_2024_sales = 1\n": "import flowfile as f\n\ntable_2024_sales = 1\n" +
			strings.Replace(line, " = ff", "_1 = f", 1),
	} {
		p := open(text)
		files, id, err := p.AddReader(`in/2024 "Sales".csv.gz`, plan.CSV, argument("separator", `";"`))
		if err != nil || files[CodeFile] != want {
			t.Errorf("got %v and\n%s\nwant\n%s", err, files[CodeFile], want)
			continue
		}
		if diff := Compare(p, p.Edited(files)); len(diff.Steps) != 1 || diff.Steps[0].ID != id || diff.ResultMoved != (p.Graph.Result == nil) {
			t.Errorf("%s in\n%s", diff.Summary, want)
		}
	}
}

func TestDiffShowsSettingsColumnsAndLines(t *testing.T) {
	text := header + "orders = ff.read_csv(\"orders.csv\")\nfew = orders.select(\"id\", \"status\")\n"
	before := Open(Files{CodeFile: text}, check.Options{Facts: factsFor(text)})
	diff := Compare(before, before.Edited(Files{CodeFile: strings.Replace(text, "status", "amount", 1)}))
	if len(diff.Steps) != 1 || len(diff.Steps[0].Settings) != 1 {
		t.Fatalf("got %+v", diff)
	}
	if setting := diff.Steps[0].Settings[0]; setting.Before != `"id", "status"` || setting.After != `"id", "amount"` {
		t.Errorf("the setting is %+v", setting)
	}
	if got := fmt.Sprint(diff.Columns.Gained[0].Name, diff.Columns.Lost[0].Name); got != "amountstatus" {
		t.Errorf("the columns are %+v", diff.Columns)
	}
	want := []Line{{Removed, `few = orders.select("id", "status")`, 3, 0}, {Added, `few = orders.select("id", "amount")`, 0, 3}}
	if !slices.Equal(diff.Lines[2:], want) {
		t.Errorf("the lines are %+v", diff.Lines)
	}
}

func TestOnlyNewErrorsCount(t *testing.T) {
	text := header + "orders = ff.read_csv(\"orders.csv\")\nfew = orders.select(\"nothing\")\n"
	before := Open(Files{CodeFile: text}, check.Options{Facts: factsFor(text)})
	for edited, want := range map[string]int{
		"# Moved down.\n" + text:                      0,
		text + "half = orders.join(..., on=...)\n":    0,
		text + "again = orders.select(\"nothing\")\n": 1,
	} {
		if got := NewErrors(before, before.Edited(Files{CodeFile: edited})); len(got) != want {
			t.Errorf("got %v in\n%s", got, edited)
		}
	}
}

func longPipeline(steps int) string {
	var text strings.Builder
	text.WriteString(header + "s0 = ff.read_csv(\"orders.csv\")\n")
	for i := 1; i < steps; i++ {
		step := []string{`filter(ff.col("amount") > %d)`, `with_columns(amount=ff.col("amount") * %d)`, `head(%d)`}[i%3]
		fmt.Fprintf(&text, "s%d = s%d."+step+"\n", i, i-1, i)
	}
	return text.String()
}

func BenchmarkEdits(b *testing.B) {
	for _, steps := range []int{100, 200, 1000} {
		text := longPipeline(steps)
		base := Open(Files{CodeFile: text}, check.Options{Facts: factsFor(text)})
		typed := Files{CodeFile: strings.Replace(text, "> 99)", "> 98)", 1), LayoutFile: base.Files()[LayoutFile]}
		item := ItemChange{Before: base.Files(), After: apply(b, base, "s5 = s5.reverse()").Files()}
		for _, job := range []struct {
			name string
			run  func()
		}{
			{"check", func() { check.Check(text, base.options) }},
			{"keystroke", func() { base.Edited(typed).Files() }},
			{"reply to diff", func() { Compare(base, apply(b, base, "s5 = s5.reverse()")) }},
			{"merge", func() { item.Onto(typed, base.options.Facts) }},
		} {
			b.Run(fmt.Sprintf("%s/%d steps", job.name, steps), func(b *testing.B) {
				for b.Loop() {
					job.run()
				}
			})
		}
	}
}
