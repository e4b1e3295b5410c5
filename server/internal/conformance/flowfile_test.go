package conformance

import (
	"errors"
	"strings"
	"testing"
)

func TestFlowfileCases(t *testing.T) { eachProgram(t, "flowfile", testCase) }

const flowfileTables = `import flowfile as ff
posts = ff.from_dict({"id": [1, 2, 3], "tags": ["a,b;c", None, ""], "by": [";", ";", ";"]})
digits = ff.from_dict({"d": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]})
hundred = digits.join(digits, how="cross").select(n=ff.col("d") * 10 + ff.col("d_right"))
many = hundred.join(hundred, how="cross").select(n=ff.col("n") * 100 + ff.col("n_right"))
`

func TestFlowfileSteps(t *testing.T) {
	for code, want := range map[string]string{
		`df = posts.text_to_rows("tags").drop("by")`:                                      `id tags [[1,"a"],[1,"b;c"],[2,null],[3,""]]`,
		`df = posts.head(1).text_to_rows("tags", "tag", split_by_column="by").drop("by")`: `id tags tag [[1,"a,b;c","a,b"],[1,"a,b;c","c"]]`,

		`df = posts.head(0).dynamic_rename(prefix="t_", data_type="String")`:                                 `id t_tags t_by []`,
		`df = posts.head(0).dynamic_rename("suffix", suffix="!", columns=["id"])`:                            `id! tags by []`,
		`df = posts.head(0).dynamic_rename("formula", formula='uppercase([column_name]) + "_"').drop("BY_")`: `ID_ TAGS_ []`,
		`df = posts.dynamic_rename("first_row")`:                                                             `1 a,b;c ; [[2,null,";"],[3,"",";"]]`,

		// The parts have the sizes asked for, share no row, and do not depend on the rows' order.
		`a, b, c = hundred.random_split({"a": 70, "b": 20.0, "c": 10})
df = ff.concat([a.select(ff.len()), b.select(ff.len()), c.select(ff.len()), ff.concat([a, b, c]).unique().select(ff.len())])`: `len [[70],[20],[10],[100]]`,
		`a, _ = hundred.random_split({"a": 50, "b": 50}, seed=3)
_, b = hundred.sort("n", descending=True).random_split({"a": 50, "b": 50}, seed=3)
df = a.join(b, on="n")`: `n []`,
		`a, _ = hundred.random_split({"a": 50, "b": 50}, seed=3)
b, _ = hundred.random_split({"a": 50, "b": 50}, seed=4)
df = a.join(b, on="n").select(ff.len().is_between(12, 38))`: `len [[true]]`,
		// Equal rows are dealt out like any others.
		`a, _ = many.select(ff.col("n") % 2).random_split({"a": 50, "b": 50})
df = a.select(ff.col("n").mean().is_between(0.45, 0.55))`: `n [[true]]`,

		// Four paths of 2,500 nodes each.
		`df = many.with_columns(to=ff.col("n") + 4).solve_graph("n", "to").group_by("graph_group").len().sort("graph_group")`: `graph_group len [[1,2500],[2,2500],[3,2500],[4,2500]]`,

		`df = hundred.with_columns(flowfile_formulas=["random_int(1, 4)"], output_column_names=["n"]).unique().sort("n")`: `n [[1],[2],[3]]`,
		`df = posts.filter(flowfile_formula="[id] = month('2020-03-06')").select("id")`:                                   `id [[3]]`,
		`df = posts.filter(flowfile_formula="[id]+1 = 3").select("id")`:                                                   `id [[2]]`,
	} {
		result, err := run(t.Context(), dataFolder, flowfileTables+code)
		got := ""
		for _, column := range result.Columns {
			got += column.Name + " "
		}
		if got += encode(result.Rows); got != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", code, got, err, want)
		}
	}
}

func TestFlowfileMistakes(t *testing.T) {
	for code, want := range map[string]string{
		`posts.filter(flowfile_formula="quater([id]) = 4")`:               "quater",
		`posts.filter(flowfile_formula="[id] <> 1")`:                      "<>",
		`posts.filter(flowfile_formula="left([id], 1) = '1'")`:            "Int64",
		`posts.text_to_rows("id")`:                                        "Int64",
		`posts.fuzzy_join(digits, [ff.FuzzyMapping("tags")])`:             `no column "tags" in digits`,
		`posts.fuzzy_join(posts, ["tags"])`:                               "FuzzyMapping",
		`posts.fuzzy_join(posts, [ff.FuzzyMapping("tags", "tags", 101)])`: "0 to 100",
		`posts.random_split({"a": 0.8, "b": 0.2})[0]`:                     "add up to 100",
		`posts.dynamic_rename(suffix="x")`:                                `mode="suffix"`,
		`posts.dynamic_rename("formula", formula="'same'")`:               "two columns",
		`posts.dynamic_rename("formula", formula="uppercase([name])")`:    `no column "name"`,
		`posts.slice(1).dynamic_rename("first_row")`:                      `no new name for "tags"`,
		`posts.solve_graph("id", "tag")`:                                  `no column "tag"`,
	} {
		_, err := run(t.Context(), dataFolder, flowfileTables+"df = "+code)
		if refused, ok := errors.AsType[refusal](err); !ok || !strings.Contains(refused.Error(), want) {
			t.Errorf("%s\n got %v\nwant a refusal that mentions %s", code, err, want)
		}
	}
}
