package assist_test

import (
	"slices"
	"strings"
	"testing"

	"headrace/shared/assist"
	"headrace/shared/check"
)

const frames = `import flowfile as ff
from datetime import date
orders = ff.from_dict({"id": [1], "city": ["Lyon"], "unit price": [2.5], "day": [date(2024, 1, 31)]})
people = ff.from_dict({"key": [1], "it's": ["a"]})
total = ff.col("unit price") * 2
`

// cursorIn takes the ‸ out of code, and puts the code after the frames.
func cursorIn(code string) (text string, offset int) {
	before, after, _ := strings.Cut(frames+code, "‸")
	return before + after, len(before)
}

func labels(completions []assist.Completion) (all []string) {
	for _, completion := range completions {
		all = append(all, completion.Label)
	}
	return all
}

func TestComplete(t *testing.T) {
	for _, c := range []struct{ code, has, lacks string }{
		{`x = orders.filter(ff.col("‸`, "id,city,unit price", "key"},
		{`x = orders.filter(ff.col("ci‸") == "a")` + "\ny = x", "city", "key"},
		{`x = orders.filter(ff.col("‸) == "a")`, "city", "key"},
		{`x = orders.filter(ff.col("city") == "‸")`, "", "city"},
		{"x = (orders\n  .select('id', n=1)\n  .sort(['id', '‸", "id,n", "city"},
		{`orders = orders.drop("city").sort("‸")`, "id", "city"},
		{`x = orders.join(people, left_on="id", right_on="‸")`, "key", "city"},
		{`x = orders.join(people, right_on=[ff.col("‸`, "key", "city"},
		{`x = orders.join(people, left_on="‸`, "id", "key"},
		{`x = orders.join(people.sort("‸`, "key", "id"},
		{`x = orders.join_where(people, ff.col("‸`, "id,key", ""},
		{`x = orders.fuzzy_join(people, [ff.FuzzyMapping("city", "‸`, "it's", "city,key"},
		{`x = orders.join(‸`, "orders,people,other=", "total"},
		{`x = orders.join(people, on="id", ‸)`, "how=,suffix=", "on=,other="},
		{`x = orders.join(people, how="‸")`, "inner,anti", "id"},
		{`x = orders.sort("id", descending=‸`, "True,False", "descending="},
		{`x = orders.group_by("city").‸`, "agg,len", "filter"},
		{`x = orders.group_by("city").agg(n=ff.col("id").sum().over("‸`, "id", "key"},
		{`x = orders.rename({"id": "n", "‸`, "city", ""},
		{`x = orders.rename({"id": "‸`, "", "city"},
		{`x = orders.select(ff.col("city").alias("‸`, "", "city"},
		{`x = orders.select(ff.col("city").‸`, "str,alias,is_null", "dt,list,sqrt,join"},
		{`x = orders.select(ff.col("id").‸)`, "sqrt,sum", "str,dt"},
		{`x = orders.select(ff.col("day").dt.‸`, "year", "total_days,contains"},
		{`x = orders.select(ff.col("day").dt.year().‸`, "sqrt", "dt"},
		{`x = orders.select(total.‸`, "round", "str"},
		{`x = orders.select(ff.when(total > 1).‸`, "then", "alias"},
		{`x = orders.select(ff.col.‸`, "city", "unit price"},
		{`x = orders.select(ff.struct("id").struct.field("‸`, "id", "city"},
		{`x = orders.select(ff.‸`, "col,lit", "read_csv"},
		{`x = orders.select(total.cast(ff.‸`, "Int64", "col"},
		{`x = orders.filter(flowfile_formula="[id] > [‸`, "city", "length"},
		{`x = orders.filter(flowfile_formula="[id] > le‸")`, "city,length", "filter"},
		{`x = ff.read_csv("unknown.csv").select(ff.col("a").‸`, "str,dt,sqrt", ""},
		{`x = ff.read_csv("‸`, "sales.csv", ""},
		{`x = orders.‸`, "filter,join", "alias"},
		{`x = ord‸`, "orders,total,ff", "x"},
		{`big = ff.col("‸`, "id,key", ""},
		{`# orders.‸`, "", "filter,orders"},
		{`x = 1.‸`, "", "filter,orders"},
		{`x = orders.sort("id"‸`, "", "id,orders"},
	} {
		text, offset := cursorIn(c.code)
		_, found := assist.Complete(text, offset, nil, []string{"sales.csv"})
		for want, list := range map[bool]string{true: c.has, false: c.lacks} {
			for label := range strings.SplitSeq(list, ",") {
				if label != "" && slices.Contains(labels(found), label) != want {
					t.Errorf("%s\noffers %q: %t, want %t; it offers %.12q", c.code, label, !want, want, labels(found))
				}
			}
		}
	}
}

func TestAcceptingACompletion(t *testing.T) {
	for _, c := range []struct{ code, label, want string }{
		{`orders.sort("u‸`, "unit price", `orders.sort("unit price"‸`},
		{`orders.sort("u‸nit cost")`, "unit price", `orders.sort("unit price‸")`},
		{`orders.sort("‸, "id")`, "city", `orders.sort("city"‸, "id")`},
		{`people.sort('‸')`, "it's", `people.sort('it\'s‸')`},
		{`orders.sort(ci‸)`, "city", `orders.sort("city"‸)`},
		{`orders.fi‸`, "filter", `orders.filter(‸)`},
		{`orders.h‸ed(3)`, "head", `orders.head‸(3)`},
		{`orders.rev‸`, "reverse", `orders.reverse()‸`},
		{`orders.filter(flowfile_formula="[u‸] > 1")`, "unit price", `orders.filter(flowfile_formula="[unit price]‸ > 1")`},
	} {
		text, offset := cursorIn(c.code)
		span, found := assist.Complete(text, offset, nil, nil)
		picked := found[slices.Index(labels(found), c.label)]
		cursor := map[bool]string{true: "(‸)", false: "‸"}[picked.OpensCall]
		if got := text[len(frames):span.Start] + picked.Insert + cursor + text[span.End:]; got != c.want {
			t.Errorf("%s gives %s, want %s", c.code, got, c.want)
		}
	}
}

func TestExplain(t *testing.T) {
	for code, want := range map[string]string{
		`x = orders.sort("ci‸ty")`:                                 "city: String",
		`x = orders.join(people, left_on="id", right_on="‸key")`:   "key: Int64",
		`x = orders.select(ff.col("id").me‸an())`:                  "mean(): Float64",
		`x = orders.select(ff.col("id") ‸> 1)`:                     ">: Boolean",
		`x = orders.select(to‸tal)`:                                "total: Float64",
		`x = orders.select(ye‸ar=ff.col("day").dt.year(), oops.`:   "year: Int32",
		`‸x = people.head()`:                                       "x: 2 columns",
		`a, ‸b = orders.filter_split(total > 1)`:                   "b: 4 columns",
		`x = ord‸ers.head()`:                                       "orders: 4 columns",
		`x = orders.he‸ad()`:                                       "head(n=5): 4 columns",
		`x = orders.filter(ff.col("id").cast(ff.String) == "‸id")`: "",
		`x = unkn‸own`:                                             "",
	} {
		text, offset := cursorIn(code)
		got := ""
		if found := assist.Explain(text, offset, nil); found != nil {
			got = found.Title + ": " + found.Detail
		}
		if got != want {
			t.Errorf("%s is explained as %q, want %q", code, got, want)
		}
	}
}

func TestField(t *testing.T) {
	for _, c := range []struct {
		step, param, code string
		formula           bool
		want              string // the code at fault, or else the type
	}{
		{`orders.filter(...)`, "predicates", `ff.col("id") > 1`, false, "Boolean"},
		{`orders.filter(ff.col("oops"))`, "predicates", `ff.col("cty") == "a"`, false, `"cty"`},
		{`orders.filter(...)`, "predicates", `ff.col("id") = 1`, false, "="},
		{`orders.filter(...)`, "flowfile_formula", `[idd] > 1`, true, "[idd]"},
		{`orders.filter(...)`, "", `[idd] > 1`, true, "[idd]"},
		{`orders.with_columns(..., a=...)`, "named", `total # twice`, false, ""},
		{`orders.with_columns(..., a=...)`, "named", ` total `, false, "Float64"},
		{`orders.with_columns(..., a=...)`, "exprs", `ff.col("a")`, false, `"a"`},
		{`orders.group_by("city").agg(...)`, "agg.aggs", `ff.col("id").mean()`, false, "Float64"},
		{`orders.join(people, left_on="id", right_on=...)`, "right_on", `ff.col("id")`, false, `"id"`},
		{`orders.join_where(people, ...)`, "predicates", `ff.col("id") > ff.col("keys")`, false, `"keys"`},
	} {
		program := check.Check(frames+"orders = "+c.step, check.Options{})
		field, err := assist.NewField(program, program.Steps[len(program.Steps)-1], c.param, c.code, c.formula)
		if err != nil {
			t.Fatal(err)
		}
		problems, got := field.Check(nil)
		if len(problems) > 0 {
			got = problems[0].Span.Of(c.code)
		}
		if got != c.want {
			t.Errorf("%s in %s gives %q, want %q: %v", c.code, c.step, got, c.want, problems)
		}
	}
}

// Every prefix of a program is something that was once half-typed.
func TestEveryOffset(t *testing.T) {
	text := frames + `é, b = orders.filter_split(f"{total!r}", *[r'\d', {"k": ...}], **{})[0:1] # c
def f(): pass
x += people.join(orders.group_by(1).agg(ff.col.id), on=("""key""",)).nothing(date.today().year, -print)
`
	for offset := range text {
		for _, typed := range []string{text[:offset], text} {
			span, _ := assist.Complete(typed, offset, nil, nil)
			if span.Start > offset || span.End < offset || span.End > len(typed) {
				t.Errorf("at %d of %d bytes, completion replaces %v", offset, len(typed), span)
			}
			if found := assist.Explain(typed, offset, nil); found != nil && (found.Span.Start > offset || found.Span.End <= offset) {
				t.Errorf("at %d, the explanation is of %v", offset, found.Span)
			}
		}
	}
}
