package form

import (
	"slices"
	"testing"
)

func TestFill(t *testing.T) {
	type edit = func(FormValue) FormValue
	set := func(v FormValue) edit { return func(FormValue) FormValue { return v } }
	add := func(item FormValue) edit {
		return func(v FormValue) FormValue { v.Items = append(v.Items, item); return v }
	}
	replace := func(i int, item FormValue) edit {
		return func(v FormValue) FormValue { v.Items[i] = item; return v }
	}
	remove := func(i int) edit {
		return func(v FormValue) FormValue { v.Items = slices.Delete(v.Items, i, i+1); return v }
	}
	for _, c := range []struct {
		code, field string
		edit        edit
		want        string
	}{
		{`t.filter(...)`, "predicates", add(condition("name", "eq", "12")), `t.filter(ff.col("name") == "12")`},
		{`t.filter(...)`, "predicates", add(condition("amount", "gt")), `t.filter(ff.col("amount") > ...)`},
		{`t.filter(...)`, "predicates", add(condition("id", "in", "1", "-2")), `t.filter(ff.col("id").is_in([1, -2]))`},
		{`t.filter(...)`, "predicates", add(condition(`é "<b>`, "contains", `"'\`)), `t.filter(ff.col('é "<b>').str.contains("\"'\\", literal=True))`},
		{`t.filter(ff.col('id')>1)`, "predicates", add(condition("day", "from", "2024-02-29")), `t.filter((ff.col('id')>1) & (ff.col("day") >= ff.date(2024, 2, 29)))`},
		{`t.filter(ff.col('id')>1)`, "predicates", add(group(anyOf, condition("ok", "true"), FormValue{})), `t.filter((ff.col('id')>1) & (ff.col("ok") | ...))`},
		{`t.filter(ff.col('id')>1, ff.col.ok)`, "predicates", func(v FormValue) FormValue { v.Text = anyOf; return v }, `t.filter((ff.col('id')>1) | ff.col.ok)`},
		{"t.filter(\n  (ff.col('id')>1)  # a & b\n  & ff.col('ok')\n)", "predicates", replace(1, condition("ok", "false")), "t.filter(\n  (ff.col('id')>1)  # a & b\n  & ~ff.col(\"ok\")\n)"},
		{`t.filter(ff.col("ok"))`, "predicates", remove(0), `t.filter(...)`},
		{`t.select('id')`, "exprs", add(texts("name", "Full name")), `t.select('id', ff.col("name").alias("Full name"))`},
		{"t.select(\n  'id',  # key\n  'name',\n)", "exprs", remove(1), "t.select(\n  # key\n  'id',\n)"},
		{"t.select(\n  'id',\n  # why\n  'name',\n)", "exprs", remove(0), "t.select(\n  # why\n  'name',\n)"},
		{`t.with_columns(a = ff.col('id'))`, "exprs", add(row(formula("1"), text("b c"))), `t.with_columns(a = ff.col('id'), **{"b c": ff.lit(1)})`},
		{`t.with_columns(...)`, "flowfile_formulas", add(texts(`[name] + "!"`, "x")), `t.with_columns(flowfile_formulas=['[name] + "!"'], output_column_names=["x"])`},
		{`t.group_by("id").agg(...)`, "agg.aggs", add(texts("amount", "sum", "total")), `t.group_by("id").agg(ff.col("amount").sum().alias("total"))`},
		{`t.group_by("id").agg(n=ff.len())`, "agg.aggs", add(row(formula(`ff.col("id") * 2`), text("max"), text("m"))), `t.group_by("id").agg(n=ff.len(), m=(ff.col("id") * 2).max())`},
		{`t.sort('id')`, "by", add(texts("name", "True")), `t.sort('id', "name", descending=[False, True])`},
		{`t.sort(['id', 'name'], descending=[False, True])`, "by", remove(1), `t.sort(['id'])`},
		{`t.join(customers, on=...)`, "on", add(texts("id", "id")), `t.join(customers, on="id")`},
		{`t.join(customers, 'id', 'left')`, "on", replace(0, texts("customer_id", "id")), `t.join(customers, how='left', left_on="customer_id", right_on="id")`},
		{`t.join(customers, on="id")`, "how", set(text("cross")), `t.join(customers, how="cross")`},
		{`t.rename({'id': 'key'})`, "mapping", add(texts("name", "")), `t.rename({'id': 'key', "name": ...})`},
		{`t.cast(...)`, "dtypes", add(texts("id", "String")), `t.cast({"id": ff.String})`},
		{`t.unique(keep='last')`, "subset", set(texts("id", "name")), `t.unique(keep='last', subset=["id", "name"])`},
		{`t.unique(keep='last')`, "keep", set(text("any")), `t.unique()`},
		{`ff.from_dict({'a': [1, 2]})`, "data", add(texts("zip", "", "007", "")), `ff.from_dict({'a': [1, 2], "zip": ["007", None]})`},
		{`t.head(3)`, "n", set(formula("1 + 1 # two")), "t.head((1 + 1 # two\n))"},
	} {
		p := open(tables + "r = " + c.code + "\n")
		filled, problems := fill(t, p, lastID(p), c.field, c.edit(fieldOf(t, p, c.field).Value))
		if got := lastStatement(filled); got != c.want || len(problems) > 0 {
			t.Errorf("%s gives %v and\n%s\nwant\n%s", c.code, problems, got, c.want)
		}
	}
}

func TestWhatCannotBeWrittenIsReported(t *testing.T) {
	p := open(tables + `r = t.filter(ff.col("id").abs())` + "\n")
	for _, c := range []struct {
		item FormValue
		path []int
		want string
	}{
		{condition("id", "eq", "1), 2"), []int{0, 1}, `t.filter(ff.col("id") == ...)`},
		{condition("day", "after", "2023-02-29"), []int{0, 1}, `t.filter(ff.col("day") > ...)`},
		{formula(`1).write_csv("x"`), []int{0}, `t.filter(ff.col("id").abs())`},
		{formula(`(1), 2`), []int{0}, `t.filter(ff.col("id").abs())`},
	} {
		filled, problems := fill(t, p, lastID(p), "predicates", group(allOf, c.item))
		if got := lastStatement(filled); got != c.want || len(problems) != 1 || !slices.Equal(problems[0].Path, c.path) {
			t.Errorf("%v gives %v and %s", c.item, problems, got)
		}
	}
}

func TestProblemsAreBesideTheirField(t *testing.T) {
	for _, c := range []struct {
		code, field string
		path        []int
		message     string
	}{
		{`t.filter(...)`, "predicates", nil, "Add at least one condition"},
		{`t.filter(ff.col("ok") & (ff.col("id") > ...))`, "predicates", []int{1, 1}, "Enter a number, such as 12 or 0.5"},
		{`t.group_by("id").agg(ff.col(...).sum().alias("a"))`, "agg.aggs", []int{0, 0}, "Choose a column"},
		{`t.join(customers, left_on="id", right_on=...)`, "on", []int{0, 1}, "Choose a column"},
		{`t.sort("id", "amout")`, "by", []int{1, 0}, `no column "amout" in t`},
		{`ff.read_csv(...)`, "source", nil, "Choose a file"},
	} {
		problems := fieldOf(t, open(tables+"r = "+c.code+"\n"), c.field).Problems
		if len(problems) != 1 || problems[0].Message != c.message || !slices.Equal(problems[0].Path, c.path) {
			t.Errorf("%s has %+v", c.code, problems)
		}
	}
}

func TestCodeThatAControlCannotHoldStaysCode(t *testing.T) {
	for _, code := range []string{`""`, `12`, `"a\nb"`, `"a" + "b"`} {
		got := fieldOf(t, open(tables+`r = t.filter(ff.col("name") == `+code+")\n"), "predicates").Value.At([]int{0, 1})
		if got.As != AsFormula || got.Text != code {
			t.Errorf("%s is read as %+v", code, got)
		}
	}
}

func TestRankKeys(t *testing.T) {
	p := open(tables)
	pairs := RankKeys(p.Program.Steps[1].Outputs[0].Schema, p.Program.Steps[0].Outputs[0].Schema, "orders", "customers")
	got := each(pairs, func(pair KeyPair) string { return pair.Left + "=" + pair.Right })
	if want := []string{"customer_id=id", "id=id", "name=name"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
