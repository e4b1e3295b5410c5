package sparksql

import (
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/ops"
)

const table = `import flowfile as ff
from flowfile import col
df = ff.from_dict({"n": [1], "s": ["a"], "t": [ff.datetime(2024, 1, 1)]})
`

func TestTestedOperationsExist(t *testing.T) {
	for receiver, methods := range tested {
		for method := range strings.FieldsSeq(methods) {
			if op := ops.Lookup(receiver, method); op == nil || op.Method() != method {
				t.Errorf("there is no %s.%s", receiver, method)
			}
		}
	}
}

// Overrides that are found by a whole template must go on matching it.
func TestOverrides(t *testing.T) {
	for code, want := range map[string]string{
		`col("s").str.zfill(3)`:                               "octet_length(",
		`col("s").str.extract("(a)?b")`:                       `(?>(?s:.*?)(?:(?du)(a)?b))\\1`,
		`col("s").str.find("a$")`:                             `(?:(?du)a\\z)`,
		`col("s").str.replace("(?<x>[[:alpha:]&])", "${x}1")`: `([\\p\u007BAlpha}\\&]))', '$1$3\\1'`,
		`col("s") + "it's {0} ${HOME}\\"`:                     `'it\'s \u007B0} $\u007BHOME}\\'`,
		`col("s").str.replace("a", "b")`:                      "overlay(",
		`col("s").str.strip_chars()`:                          ">= '!'",
		`col("t").dt.truncate("1mo")`:                         "add_months(",
		`col("t").dt.date().cast(ff.Int32)`:                   "unix_date(",
		`col("n").is_in(list(range(60)))`:                     "array_contains(",
		`ff.concat_list("n").list.sum()`:                      "reduce(",
		`ff.concat_list("n").list.max()`:                      "array_max(",
		`ff.len() - 2`:                                        "- 2147483648 AS INT)",
		`col("n").filter(col("n") > 0).sum()`:                 "sum(if(",
	} {
		program := check.Check(table+"df = df.select("+code+")", check.Options{})
		if program.Result.Node == nil {
			t.Fatalf("%s: %v", code, program.Diagnostics)
		}
		if sql, err := Select(program.Result.Node); err != nil || !strings.Contains(sql, want) {
			t.Errorf("%s: %v; want %s in\n%s", code, err, want, sql)
		}
	}
}

func TestVerdict(t *testing.T) {
	for code, want := range map[string]string{
		`df.select(col("n").cum_sum().over("s")).sort("n").tail(2)`:            "",
		`df.unique("s", keep="first").join(df, on="n", maintain_order="left")`: "",
		`df.group_by("s", maintain_order=True).agg(col("n").first())`:          "",
		`df.with_row_index()`:                           "with_row_index: with_row_index needs all rows in one order",
		`df.filter(col("n") > col("n").mean())`:         "filter: filter needs all rows",
		`df.join_asof(df, on="n")`:                      "join_asof: join_asof needs all rows",
		`df.select(col("n").product())`:                 "product: product is not supported on Spark",
		`df.select(col("s").str.replace_all("x*", ""))`: "replace_all: str.replace_all is not supported on Spark here",
		`df.select(col("n").cast(ff.UInt64))`:           "cast: cast is not supported on Spark here: it lacks the type UInt64",
		`df.write_csv("out", include_bom=True)`:         "write_csv: write_csv is not supported on Spark here: it lacks include_bom",
	} {
		text, got := table+"df = "+code, ""
		for _, problem := range Verdict(check.Check(text, check.Options{})) {
			got += problem.Span.Of(text) + ": " + problem.Message.String()
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
