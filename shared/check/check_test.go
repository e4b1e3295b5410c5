package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const header = "import flowfile as ff\norders = ff.read_csv(\"orders.csv\")\n"

var orderColumns = []types.Column{
	{Name: "id", Type: types.Of(types.Int64)},
	{Name: "status", Type: types.Of(types.String)},
	{Name: "amount", Type: types.Of(types.Float64)},
	{Name: "day", Type: types.Of(types.Date)},
}

// checked meets every need as a host would: each file has orderColumns, and each pivot the values paid and open.
func checked(text string, options check.Options) *check.Program {
	if options.Facts == nil {
		options.Facts = plan.Facts{}
	}
	for {
		program := check.Check(text, options)
		if len(program.Needs) == 0 {
			return program
		}
		for _, need := range program.Needs {
			options.Facts[need.Key] = plan.Fact{Columns: orderColumns}
			if need.Rows != nil {
				options.Facts[need.Key] = plan.Fact{Rows: [][]*string{{new("paid")}, {new("open")}}}
			}
		}
	}
}

func findings(program *check.Program) []string {
	var lines []string
	for _, d := range program.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s at %s: %s; %s", d.Code, d.Span.Of(program.File.Text), d.Message, d.Hint))
	}
	return lines
}

func TestOneMistakeGivesOneDiagnostic(t *testing.T) {
	for code, want := range map[string]string{
		`orders.filter(ff.col("amout") > 1)`:                              `unknown-column at "amout": no column "amout" in orders; did you mean "amount"?`,
		`orders.sort("zzz")`:                                              `unknown-column at "zzz": no column "zzz" in orders; its columns are id, status, amount, day`,
		`orders.select(ff.when(ff.col("id") > 1).then("big"))`:            `for the text itself write ff.lit("big")`,
		`orders.groupby("status").agg(ff.len())`:                          `unknown-method at groupby: a frame has no "groupby"; did you mean "group_by"?`,
		`orders.groupby("status").sum()`:                                  `unknown-method at groupby: a frame has no "groupby"; did you mean "group_by"?`,
		`orders.sort("id", ascending=False)`:                              `unknown-argument at ascending: sort has no argument "ascending"; write descending=True`,
		`orders.select(ff.col("status").upper())`:                         `did you mean "str.to_uppercase"?`,
		`orders.select(ff.col("day").dt.year)`:                            `not-called at year: dt.year is a function, and has to be called; did you mean "year()"?`,
		`orders.filter(ff.col("id") > 1 & ff.col("id") < 5)`:              `chained-comparison at <`,
		`orders.filter(ff.col("id") in [1, 2])`:                           `python-operator at in`,
		`orders.filter(orders["id"] > 1)`:                                 `refer to the column as ff.col("id")`,
		`orders.filter(ff.col("day") > "2024-01-01")`:                     `type at >: > cannot compare Date with String; write a fixed date as ff.date(2024, 1, 31)`,
		`orders.filter(ff.col("day") > 2024)`:                             `> cannot compare Date with Int32`,
		`orders.select(ff.col("id").map_elements(str))`:                   `unsupported at map_elements: map_elements is not supported; Python functions never run`,
		`orders.with_columns(ff.col("id").unique())`:                      `pairing an expression that drops rows with other columns is not supported`,
		`orders.select(ff.col("status").str.contains("(a"))`:              `bad-pattern at "(a"`,
		`orders.select(ff.when(ff.col("id") > 1))`:                        `when(...) needs a .then(...)`,
		`orders.join(orders, on="id", how="lefft")`:                       `join has no how="lefft"; did you mean "left"?`,
		`orders.head("5")`:                                                `head needs an integer for "n", not a String`,
		`orders.filter(flowfile_formula="[amout] > 1")`:                   `unknown-column at [amout]`,
		`orders.select(ff.col("nope").abs().alias("a")).sort("a").head()`: `no column "nope"`,
		`orders.with_.columns()`:                                          `a frame has no "with_"`,
	} {
		got := findings(checked(header+"result = "+code, check.Options{}))
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s\n got %q\nwant %q", code, got, want)
		}
	}
}

func TestFixesMendTheirDiagnostics(t *testing.T) {
	for _, code := range []string{
		`orders.filter(ff.col("Amount") > 1)`, `orders.drop_duplicates()`, `orders.select(ff.col("day").dt.year)`,
		`orders.select(ff.col("status").lower())`, `orders.sort("id", decending=True)`, `ordres.head()`, `orders.select(col("id"))`,
		`ff.concat([orders.select("day"), orders.select(ff.col("day").cast(ff.Datetime))])`,
	} {
		text := header + "result = " + code
		fixes := checked(text, check.Options{}).Diagnostics[0].Fixes
		if len(fixes) == 0 {
			t.Errorf("%s: no fix", code)
		} else if left := findings(checked(diag.Apply(text, fixes[0].Edits), check.Options{})); left != nil {
			t.Errorf("%s: after its fix, %q", code, left)
		}
	}
}

func TestMissingFactsGiveNeedsAndNoErrors(t *testing.T) {
	program := check.Check(header+`a, b = orders.filter_split(ff.col("anything") > 1)
result = b.group_by("x").agg(ff.col("y").sum()).join(a, on="z")`, check.Options{})
	if len(program.Diagnostics) != 0 || len(program.Needs) != 1 || program.Needs[0].Source.Path != "orders.csv" {
		t.Fatalf("diagnostics %q, needs %v", findings(program), program.Needs)
	}
	var steps []string
	for _, step := range program.Steps {
		steps = append(steps, fmt.Sprint(step.Op, len(step.Inputs), len(step.Outputs)))
	}
	if want := []string{"read_csv0 1", "filter_split1 2", "group_by.agg1 1", "join2 1"}; !slices.Equal(steps, want) {
		t.Errorf("steps %q, want %q", steps, want)
	}
	if !program.Result.Schema.Open || program.Result.Node != nil {
		t.Error("the result claims to be known")
	}
}

func TestUnfinishedWorkBlocksOnlyLaterSteps(t *testing.T) {
	program := checked(header+"j = orders.join(..., on=...)\nlater = j.sort(\"x\")\nother = orders.head(1)", check.Options{})
	for _, d := range program.Diagnostics {
		if d.Severity != diag.Incomplete {
			t.Errorf("%s is %s", d.Message, d.Severity)
		}
	}
	var runnable []bool
	for _, step := range program.Steps {
		runnable = append(runnable, step.Outputs[0].Node != nil)
	}
	if len(program.Diagnostics) != 2 || !slices.Equal(runnable, []bool{true, false, false, true}) || program.Steps[1].Inputs[1] != nil {
		t.Errorf("diagnostics %q, runnable %v", findings(program), runnable)
	}
}

func TestFactKeysFollowMeaningNotSpelling(t *testing.T) {
	pivotKey := func(text string) string {
		used := checked(text, check.Options{}).Used
		return used[len(used)-1].Key
	}
	const pivot = `.pivot("status", index="day", values="amount")`
	base := pivotKey(header + `wide = orders.filter(ff.col("id") > 1)` + pivot)
	if pivotKey(header+"low = 1\nkept = orders.filter(\n  ff.col('id') > low, description='x')\nw = kept"+pivot) != base {
		t.Error("names, layout or a caption changed the key")
	}
	if pivotKey(header+`wide = orders.filter(ff.col("id") > 2)`+pivot) == base {
		t.Error("a change upstream kept the key")
	}
}

func TestCellValuesAreMarked(t *testing.T) {
	facts := plan.Facts{}
	const text = header + `sizes = ["S", "M"]
inline = ff.from_dict({"size": sizes, "n": [1, -2]})
wide = orders.pivot("status", index="day", values="amount")
result = wide.select("day", ff.col("paid") * 2, "opne")`
	program := checked(text, check.Options{Facts: facts})
	cells := func(program *check.Program) (spelled []string) {
		for _, span := range program.Cells {
			spelled = append(spelled, span.Of(program.File.Text))
		}
		return spelled
	}
	want := []string{`"S"`, `"M"`, "1", "2", `"paid"`}
	if got := cells(program); !slices.Equal(got, want) {
		t.Errorf("cells %q, want %q", got, want)
	}
	if hint := program.Diagnostics[0].Hint.Masked(func(string) string { return "#" }); hint != `did you mean "#"?` {
		t.Errorf("masked hint %q", hint)
	}
	if got := cells(check.Check(strings.Replace(text, `"day", values`, `"dya", values`, 1), check.Options{Facts: facts})); !slices.Equal(got, want) {
		t.Errorf("with the pivot broken, cells %q, want %q", got, want)
	}
}

func TestResult(t *testing.T) {
	for text, want := range map[string]string{
		"a = orders.head()\nb = orders.tail()\nc = a\nn = 1":   "head",
		"a = orders.head()\na.tail().write_csv(\"out.csv\")":   "head",
		"a = orders.head()\na.tail().collect()":                "collect",
		"a = orders.head()\nb = orders.tail()\nprint(a)":       "head",
		"a = orders.head()\norders.tail()\nb = a.sort(\"id\")": "sort",
	} {
		if got := checked(header+text, check.Options{}).Result.Step.Op; got != want {
			t.Errorf("%q: the result is %s, want %s", text, got, want)
		}
	}
}

func TestParameters(t *testing.T) {
	const text = header + `result = orders.filter(ff.col("day") >= ff.param("from", ff.Date)).head(ff.param("n", ff.Int64, 5))`
	for inputs, want := range map[string]string{
		`{"from": "2024-01-31", "n": 3}`:   "",
		`{"from": "2024-01-31", "n": "3"}`: "",
		`{}`:                               `missing-input at "from"`,
		`{"from": "31/01/2024"}`:           `parameter "from" is not of its type, Date`,
		`{"from": "2024-01-31", "n": 1.5}`: `parameter "n" is not of its type, Int64`,
		`{"form": "2024-01-31"}`:           `the pipeline has no parameter "form"; did you mean "from"?`,
	} {
		var options check.Options
		decoder := json.NewDecoder(strings.NewReader(inputs))
		decoder.UseNumber()
		if err := decoder.Decode(&options.Inputs); err != nil {
			t.Fatal(err)
		}
		program := checked(text, options)
		if got := strings.Join(findings(program), "\n"); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: got %q, want %q", inputs, got, want)
		} else if want == "" && program.Result.Node.Op.(*plan.Slice).Length != 3 {
			t.Errorf("%s: n was not used", inputs)
		}
	}
}

func TestProgramsThatBlowUpAreRefused(t *testing.T) {
	for name, text := range map[string]string{
		"expression": "e = ff.col(\"id\")\n" + strings.Repeat("e = e + e\n", 80) + "result = orders.select(e)",
		"text":       "s = \"abcdefgh\"\n" + strings.Repeat("s = s + s\n", 80),
		"list":       "l = [1]\n" + strings.Repeat("l = [l, l]\n", 80),
		"repeat":     "l = [1] * 9000000000",
		"steps":      strings.Repeat("orders = orders.head()\n", check.MaxSteps+1),
	} {
		if !diag.HasErrors(check.Check(header+text, check.Options{}).Diagnostics) {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestTableEntriesAreWellFormed(t *testing.T) {
	kinds := []ops.ParamKind{
		ops.ExprParam, ops.ValueParam, ops.ExprsParam, ops.ColumnsParam, ops.FrameParam, ops.FramesParam, ops.IntParam, ops.FloatParam,
		ops.BoolParam, ops.BoolsParam, ops.TextParam, ops.TextsParam, ops.TypeParam, ops.ChoiceParam, ops.AnyParam, ops.IgnoredParam,
	}
	for _, op := range ops.All() {
		if op.Doc == "" || op.Example == "" {
			t.Errorf("%s lacks a doc or an example", op.Name)
		}
		for _, method := range op.Methods() {
			if ops.Lookup(op.Receiver(), method) != op {
				t.Errorf("%s.%s is defined twice", op.Receiver(), method)
			}
		}
		for _, param := range op.Params() {
			if !slices.Contains(kinds, param.Kind) {
				t.Errorf("%s: %s is of the unknown kind %q", op.Name, param.Name, param.Kind)
			}
			ops.InClass(param.Class, types.Type{}) // panics on an unknown class
		}
	}
}
