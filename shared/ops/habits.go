package ops

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"headrace/shared/diag"
)

// habits give the FlowFrame spelling of what pandas, SQL or older Polars call something else.
// A spelling without brackets or spaces is a method that can simply take the place of the habit.
var habits = map[string]string{
	"frame.groupby": "group_by", "frame.groupby_dynamic": "group_by_dynamic", "frame.merge": "join", "frame.merge_asof": "join_asof",
	"frame.sort_values": "sort", "frame.order_by": "sort", "frame.orderBy": "sort", "frame.sort_by": "sort", "frame.arrange": "sort",
	"frame.drop_duplicates": "unique", "frame.distinct": "unique", "frame.dropna": "drop_nulls", "frame.fillna": "fill_null",
	"frame.assign": "with_columns", "frame.withColumn": "with_columns", "frame.with_column": "with_columns", "frame.mutate": "with_columns",
	"frame.where": "filter", "frame.astype": "cast", "frame.pivot_table": "pivot", "frame.append": "concat", "frame.union": "concat",
	"frame.to_csv": "write_csv", "frame.to_excel": "write_excel", "frame.to_parquet": "write_parquet",
	"frame.nlargest": `top_k(5, by="a")`, "frame.nsmallest": `bottom_k(5, by="a")`,
	"frame.query": `filter(ff.col("a") > 1)`, "frame.loc": `filter(ff.col("a") > 1)`, "frame.iloc": "slice(0, 5)",
	"frame.reset_index": "nothing: a frame has no index", "frame.set_index": "nothing: a frame has no index", "frame.copy": "nothing: a frame never changes",
	"frame.value_counts": `group_by("a").len()`, "frame.agg": `select(ff.col("a").sum())`, "frame.len": "select(ff.len())",
	"frame.shape": "select(ff.len())", "frame.height": "ff.len() inside a step, as in select(ff.len())", "frame.n_unique": "unique().select(ff.len())",
	"frame.resample": `group_by_dynamic("day", every="1mo")`, "frame.col": `ff.col("a")`,
	"group_by.size": "len", "group_by.nunique": "n_unique", "group_by.aggregate": "agg", "group_by.avg": "mean",
	"group_by.transform": `with_columns(ff.col("a").sum().over("key"))`,
	"expr.fillna":        "fill_null", "expr.isna": "is_null", "expr.isnull": "is_null", "expr.notna": "is_not_null", "expr.notnull": "is_not_null",
	"expr.isin": "is_in", "expr.between": "is_between", "expr.astype": "cast", "expr.nunique": "n_unique", "expr.dropna": "drop_nulls",
	"expr.cumsum": "cum_sum", "expr.cummax": "cum_max", "expr.cummin": "cum_min", "expr.cumprod": "cum_prod", "expr.cumcount": "cum_count",
	"expr.avg": "mean", "expr.ffill": "forward_fill", "expr.bfill": "backward_fill", "expr.rename": "alias", "expr.size": "len",
	"expr.idxmax": "arg_max", "expr.idxmin": "arg_min", "expr.duplicated": "is_duplicated", "expr.map_dict": "replace_strict",
	"expr.lag": "shift", "expr.lead": "shift(-1)", "expr.div": "truediv", "expr.is_not": "not_", "expr.arr": "list",
	"expr.desc": `sort("a", descending=True)`, "expr.asc": `sort("a")`, "expr.is_not_in": `~ff.col("a").is_in([1, 2])`,
	"expr.map": "replace_strict({1: 2})", "expr.rolling": `rolling_mean(3) for a number of rows, or rolling_mean_by("day", "7d") for a length of time`,
	"group_by.having": "agg(...) first, and then filter(...) on its result",
	"str.upper":       "to_uppercase", "str.lower": "to_lowercase", "str.title": "to_titlecase", "str.len": "len_chars", "str.lengths": "len_chars",
	"str.strip": "strip_chars", "str.trim": "strip_chars", "str.lstrip": "strip_chars_start", "str.rstrip": "strip_chars_end",
	"str.startswith": "starts_with", "str.endswith": "ends_with", "str.substring": "slice", "str.count": "count_matches",
	"str.ljust": "pad_end", "str.rjust": "pad_start", "str.findall": "extract_all",
	"dt.dayofweek": "weekday", "dt.day_of_week": "weekday", "dt.dayofyear": "ordinal_day", "dt.floor": "truncate",
	"dt.days": "total_days", "dt.hours": "total_hours", "dt.minutes": "total_minutes", "dt.seconds": "total_seconds",
	"dt.day_name": `strftime("%A")`, "dt.month_name": `strftime("%B")`, "dt.to_period": `truncate("1mo")`,
	"list.lengths": "len", "list.length": "len", "list.take": "get",
	"ff.to_datetime": `ff.col("a").str.to_datetime()`, "ff.merge": `a.join(b, on="key")`, "ff.avg": "mean", "ff.where": "when",
	"items.append": "names = names + [item]", "items.extend": "names = names + more", "items.sort": "names = sorted(names)",
	"dict.update": "mapping = {**mapping, **more}", "text.title": "the text out as it should be",
	"ff.greatest": "max_horizontal", "ff.least": "min_horizontal", "ff.read_xlsx": "read_excel", "ff.read_jsonl": "read_ndjson",
}

var keywordHabits = map[string]struct{ use, example string }{
	"ascending":   {"descending", "descending=True for largest first; the default is smallest first"},
	"reverse":     {"descending", "descending=True"},
	"na_position": {"nulls_last", "nulls_last=True"},
	"columns":     {"mapping", `the dict alone: rename({"old": "new"})`},
	"suffixes":    {"suffix", `suffix="_right"`},
	"aggfunc":     {"aggregate_function", `aggregate_function="sum"`},
	"sep":         {"separator", `separator=";"`},
	"delimiter":   {"separator", `separator=";"`},
	"header":      {"has_header", "has_header=False"},
	"skiprows":    {"skip_rows", "skip_rows=1"},
	"na_values":   {"null_values", `null_values=["NA"]`},
	"usecols":     {"columns", `columns=["a", "b"]`},
	"parse_dates": {"try_parse_dates", "try_parse_dates=True"},
	"regex":       {"literal", "literal=True for plain text"},
	"case":        {"pattern", "(?i) at the start of the pattern to ignore case"},
}

// unsupported lists what Polars or Flowfile has and Headrace does not, by what to do instead.
var unsupported = map[string]string{
	"Python functions never run; build the result from expressions": "frame.pipe frame.map_batches frame.map_rows frame.apply " +
		"group_by.map_groups group_by.apply expr.pipe expr.apply expr.map_elements expr.map_batches name.map " +
		"ff.map_batches ff.fold ff.reduce",
	"use a file, read_database, read_from_cloud_storage or read_api": "ff.read_database_uri ff.read_kafka ff.scan_delta ff.read_delta " +
		"ff.read_catalog_sql frame.write_delta",
	"use CSV, Excel, Parquet or JSON": "ff.read_ipc ff.scan_ipc ff.read_avro frame.write_ipc frame.sink_ipc frame.write_avro",
	`values cannot be taken out of a frame; use an aggregate in place, as in ff.col("a") > ff.col("a").mean(), ` +
		`or join with the other frame, with how="semi" or how="cross"`: "frame.item frame.to_series frame.get_column frame.to_list frame.row",
	"a pipeline gives a frame; end with it, or with a writer such as write_csv":               "frame.to_dict frame.to_dicts frame.to_pandas frame.to_numpy frame.rows frame.iter_rows",
	`choose columns with ff.all(), ff.exclude("a") or a selector such as ff.numeric()`:        "frame.columns frame.schema frame.dtypes frame.collect_schema",
	`write a plain list, as in is_in([1, 2]), or a table: ff.DataFrame({"a": [1, 2]})`:        "ff.Series",
	`select the figures, as in df.select(mean=ff.col("a").mean(), largest=ff.col("a").max())`: "frame.describe",
	"unpivot the frame, and then pivot it":                                                    "frame.transpose",
	"make every date with ff.date_range, and left join the frame to that":                     "frame.upsample",
	"": "frame.partition_by frame.unstack frame.train_model " +
		"frame.apply_model frame.evaluate_model frame.wait_for expr.hash expr.sample expr.shuffle expr.ewm_std expr.ewm_var " +
		"expr.rolling_map expr.entropy expr.hist expr.repeat_by expr.append expr.cat expr.bin expr.meta " +
		"str.json_decode str.encode str.decode " +
		"list.sample ff.Array ff.Object",
}

// inspections give something other than a frame. A print may ask for them, and is then passed over.
const inspections = " frame.shape frame.height frame.width frame.columns frame.schema frame.dtypes frame.collect_schema frame.describe " +
	"frame.glimpse frame.explain frame.estimated_size frame.is_empty frame.n_unique frame.item frame.row frame.rows frame.iter_rows " +
	"frame.get_column frame.to_series frame.to_dict frame.to_dicts frame.to_pandas frame.to_numpy frame.to_list frame.equals " +
	"frame.is_duplicated frame.is_unique ff.Config ff.__version__ "

// Inspects reports whether a method that Headrace lacks only asks about a frame, or about Polars.
func Inspects(receiver, method string) bool {
	return strings.Contains(inspections, " "+receiver+"."+method+" ")
}

// Unknown explains why a value has no such method among those of a receiver such as "frame" or "str".
func Unknown(receiver string, of Value, method string, span diag.Span) diag.Diagnostic {
	problem := diag.Diagnostic{Code: "unknown-method", Severity: diag.Error, Span: span, Message: diag.Textf("%s has no %q", of.Describe(), method)}
	name := receiver + "." + method
	if frame, ok := of.Data.(*Frame); ok && frame.Node != nil {
		if i := frame.Node.Schema().Index(method); i >= 0 {
			label := frame.Node.Columns[i].Label()
			problem.Message, problem.Hint = diag.Textf("a frame has no %q", label), diag.Textf("refer to the column as ff.col(%q)", label)
			return problem
		}
	}
	if receiver == "when" {
		problem.Message = diag.Textf("when(...) needs a .then(...) before %q", method)
		problem.Hint = diag.Textf("write ff.when(condition).then(a).otherwise(b)")
		return problem
	}
	for instead, names := range unsupported {
		if slices.Contains(strings.Fields(names), name) {
			problem.Code, problem.Message = "unsupported", diag.Textf("%s is not supported", (&Op{Name: name}).Title())
			if instead != "" {
				problem.Hint = diag.Text{{Text: instead}}
			}
			return problem
		}
	}
	spelling := cmp.Or(habits[name], elsewhere(receiver, method), nearestMethod(receiver, method))
	if strings.ContainsAny(spelling, "( ") {
		problem.Hint = diag.Textf("write %s", spelling)
	} else if spelling != "" {
		problem.Suggest(diag.Textf(spelling), spelling)
	}
	return problem
}

// nearestMethod finds what a method misspells. One with a further word, such as interpolate_by, means something else.
func nearestMethod(receiver, method string) string {
	methods := slices.Sorted(maps.Keys(byReceiver()[receiver]))
	if i := diag.Nearest(method, methods); i >= 0 && !strings.HasPrefix(method, methods[i]+"_") {
		return methods[i]
	}
	return ""
}

// elsewhere finds a method that was looked for on the wrong receiver.
func elsewhere(receiver, method string) string {
	switch receiver {
	case "expr":
		for _, namespace := range []string{"str", "dt", "list", "name"} {
			if Lookup(namespace, method) != nil {
				return namespace + "." + method
			}
			if habit := habits[namespace+"."+method]; habit != "" {
				return namespace + "." + habit
			}
		}
	case "ff", "frame":
		if Lookup("expr", method) != nil {
			return `ff.col("a").` + method + "(...), inside select or with_columns"
		}
	case "text":
		if Lookup("expr", method) != nil || Lookup("str", method) != nil || method == "str" || method == "dt" {
			return `ff.col("a") for a column, or ff.lit("a") for the text itself, and call the method on that`
		}
	case "group_by":
		if Lookup("frame", method) != nil {
			return "agg(...) first, and then " + method
		}
	}
	return ""
}
