package conformance

import "regexp"

// The generator draws arguments from an operation's signature. These tables say what
// a signature cannot: which values make sense. An entry lists templates between "¦".
//
// In a template, <expr> is an expression, <operand> that or a bare value, <value> a bare
// value, <name> a column's name, <key> the first column's, <type> a type, and any other word
// one of the phrases. A class may follow, as in <name:text>, where "like" and "same" are relative
// to the receiver and "element" to its elements. Placeholders that end in the same #label are alike.
var placeholder = regexp.MustCompile(`<([a-z]+)(?::(\w+))?(#\w)?>`)

var phrases = map[string]string{
	"count":    `0 ¦ 1 ¦ 1 ¦ 2 ¦ 2 ¦ 3 ¦ 5`,
	"offset":   `0 ¦ 1 ¦ 2 ¦ 4 ¦ -1 ¦ -2 ¦ -9`,
	"regex":    `"a" ¦ "b+" ¦ "^a" ¦ "[a-c]$" ¦ r"\d+" ¦ r"(\w)(\w)?" ¦ r"\s" ¦ "." ¦ "(?i)A" ¦ "a|," ¦ "é" ¦ "(an)+" ¦ r"\b\w" ¦ r"(?i)É\b|.\Bb"`,
	"period":   `"1d" ¦ "2d" ¦ "1w" ¦ "1mo" ¦ "3mo" ¦ "1q" ¦ "1y" ¦ "1h" ¦ "15m" ¦ "12h" ¦ "30s"`,
	"days":     `"1d" ¦ "1w" ¦ "1mo" ¦ "10d"`,
	"shift":    `<period> ¦ "-1d" ¦ "-1mo" ¦ "1mo2d" ¦ "-1y" ¦ "1d12h" ¦ "500ms"`,
	"windows":  `every=<period> ¦ every=<period> ¦ every="1d", period="1w" ¦ every="1mo", period="1q" ¦ every="1w", period="2d" ¦ every="12h", period="1mo"`,
	"zone":     `"UTC" ¦ "Europe/Amsterdam" ¦ "America/New_York" ¦ "Asia/Kolkata"`,
	"layout":   `"%Y-%m-%d" ¦ "%d/%m/%y" ¦ "%b %e, %Y" ¦ "%A %B %j" ¦ "%G-W%V-%u" ¦ "%H:%M:%S" ¦ "%F %T%.f" ¦ "%I:%M %p" ¦ "%Y-%m-%dT%H:%M:%S%.3f" ¦ "%-d.%-m.%Y %%"`,
	"calendar": `"%Y-%m-%d" ¦ "%d/%m/%Y" ¦ "%d.%m.%y" ¦ "%b %d, %Y" ¦ "%Y%m%d"`,
	"stamp":    `"%Y-%m-%d %H:%M:%S" ¦ "%Y-%m-%dT%H:%M:%S%.f" ¦ "%d/%m/%Y %I:%M %p" ¦ "%Y-%m-%d" ¦ "%Y-%m-%d %H:%M:%S%z"`,
	"clock":    `"%H:%M:%S" ¦ "%H:%M" ¦ "%I:%M %p" ¦ "%H:%M:%S%.f"`,
	"how":      `"inner" ¦ "left" ¦ "right" ¦ "full" ¦ "semi" ¦ "anti"`,
	"stacking": `"vertical_relaxed" ¦ "diagonal" ¦ "diagonal_relaxed"`,
	"summary":  `"first" ¦ "last" ¦ "sum" ¦ "min" ¦ "max" ¦ "mean" ¦ "median" ¦ "len"`,
	"strategy": `"forward" ¦ "backward" ¦ "min" ¦ "max" ¦ "mean" ¦ "zero" ¦ "one"`,
	"selector": `cs.numeric() ¦ cs.string() ¦ cs.temporal() ¦ cs.all() ¦ cs.by_name(<name>) ¦ cs.starts_with("a")`,
	"names":    `<name> ¦ <name> ¦ [<key>, <name>] ¦ <selector>`,
	"total":    `<expr:number>.sum().alias("x") ¦ ff.len() ¦ <expr>.first().alias("x") ¦ <expr:ordered>.max().alias("x"), ff.len() ¦ <expr>.alias("x")`,
	"scalar":   `<type:ordered> ¦ <type:number> ¦ ff.String ¦ ff.Float64 ¦ ff.Int64`,
}

// receivers say what to call a method on, where that is not any expression.
var receivers = map[string]string{
	"ff":       `ff`,
	"type":     `ff`,
	"datetime": `datetime`,
	"cs":       `cs`,
	"struct":   `ff.struct(p=<expr>, q=<expr>).struct`,
	"frame":    `df`,
	"selector": `<selector>`,
	"group_by": `df.group_by(<key>) ¦ df.group_by(<key>, maintain_order=True) ¦ df.group_by(<name>, maintain_order=True)`,
	"when":     `ff.when(<expr:bool>)`,
	"then":     `ff.when(<expr:bool>).then(<operand:like>)`,

	"frame.write_excel":      `df.select(cs.integer() | cs.string() | cs.boolean() | cs.date())`, // what a cell has a type for
	"frame.rolling":          `df.drop_nulls(<name:date#k>).sort(<name:date#k>, maintain_order=True)`,
	"frame.set_sorted":       `df.sort(<name:ordered#k>, maintain_order=True)`, // Polars trusts the claim
	"frame.unnest":           `df.with_columns(s=ff.struct(p=<expr>, q=<expr>))`,
	"frame.join_asof":        `df.sort(<name:measure#k>, maintain_order=True)`,
	"frame.group_by_dynamic": `df.drop_nulls(<name:date#k>).sort(<name:date#k>, maintain_order=True)`,
	"str.to_date":            `<expr:date>.dt.to_string(<calendar#f>).str ¦ <expr:date>.dt.to_string("%Y-%m-%d").str ¦ <expr:text>.str`,
	"str.to_datetime":        `<expr:datetime>.dt.to_string(<stamp#f>).str ¦ <expr:datetime>.dt.to_string("%Y-%m-%d %H:%M:%S").str ¦ <expr:text>.str`,
	"str.strptime":           `<expr:datetime>.dt.to_string(<stamp#f>).str`,
	"str.to_time":            `<expr:clock>.dt.to_string(<clock#f>).str ¦ <expr:text>.str`,
	"dt.replace":             `ff.col(<name:date>).dt`,                          // Polars does not repeat a single date for each row of the parts
	"list.gather":            `ff.concat_list(<expr:ordered>, None).list`,       // Polars checks no positions if every list is empty
	"frame.merge_sorted":     `df.sort(<name:timeline#k>, maintain_order=True)`, // Polars misplaces a NaN
	"str.json_path_match":    `ff.format('{{"a": {}, "b": ["x", {{"c": null}}]}}', <expr:int>).str ¦ <expr:text>.str`,
}

// endings complete a call that gives something unfinished.
var endings = map[string]string{
	"when":     `.then(<operand:like>) ¦ .then(<operand:like>).otherwise(<operand:like>)`,
	"then":     ` ¦ .otherwise(<operand:like>)`,
	"group_by": `.agg(<total>)`,
}

var otherOperators = map[string]string{
	"expr.neg": "-", "expr.not_": "~", "selector.__invert__": "~",
	"selector.__or__": "|", "selector.__and__": "&", "selector.__sub__": "-", "selector.__xor__": "^",
}

// subjects narrow the class of a receiver, or give a function's table a column that it can use.
var subjects = map[string]string{
	"expr.add": "measure", "expr.sub": "measure", "expr.mul": "summable", "expr.truediv": "summable",
	"expr.floordiv": "numeric", "expr.mod": "numeric", "ff.element": "list", "type.List": "list", "type.Enum": "text",
	"frame.rolling": "date", "expr.explode": "list",
	"frame.explode": "list", "frame.group_by_dynamic": "date", "str.to_date": "date", "str.to_datetime": "datetime",
	"str.strptime": "datetime", "str.to_time": "clock",
	"frame.join_asof": "measure", "frame.merge_sorted": "timeline", "frame.pivot": "number", "frame.fill_nan": "number",
}

// settings put a call where it belongs, if that is not in any step.
var settings = map[string]string{
	"ff.date_range":     `df.select(<call>)`,
	"ff.datetime_range": `df.select(<call>)`,
	"ff.element":        `df.select(<expr:list>.list.eval(<call>))`,
	"type":              `df.select(<expr>.cast(<call>))`,
	"type.List":         `df.select(<expr:list>.cast(<call>)) ¦ df.select(<expr>.cast(<call>))`,
	"type.Enum":         `df.select(<expr:text>.cast(<call>, strict=False)) ¦ df.select(<expr:text>.cast(<call>, strict=False).sort()) ¦ df.select(<expr>.cast(<call>))`,
	"datetime":          `df.with_columns(out=<call>)`,
}

// nativeParams are the parameters that Polars lacks.
var nativeParams = []string{"flowfile_formula", "flowfile_formulas", "output_column_names", "output_column_datatypes"}

// hints give a parameter's values. The key is, in order of preference: the operation
// and the parameter, the receiver and the parameter, the parameter and its kind, or the kind.
var hints = map[string]string{
	"int":   `<count>`,
	"float": `0.0 ¦ 0.25 ¦ 0.5 ¦ 0.9 ¦ 1.0`,
	"bool":  `True ¦ False`,
	"bools": `True ¦ False`,
	"str":   `"a" ¦ "x" ¦ "" ¦ ", " ¦ "é'"`,
	"strs":  `["a"] ¦ ["b", "an"] ¦ ["x", "y", "z"]`,
	"dtype": `<scalar> ¦ <scalar> ¦ <type>`,
	"frame": `other`,

	"names: any":       `<name>`,
	"offset: int":      `<offset>`,
	"indices: int":     `0 ¦ 1 ¦ -1`,
	"decimals: int":    `0 ¦ 1 ¦ 2 ¦ 2`,
	"ddof: int":        `0 ¦ 1 ¦ 2`,
	"window_size: int": `1 ¦ 2 ¦ 3 ¦ 4`,
	"min_samples: int": `1 ¦ 2`,
	"pattern: str":     `<regex>`,
	"pattern: value":   `<regex> ¦ <regex> ¦ <regex> ¦ <expr:text>`,
	"fill_char: str":   `"0" ¦ "é" ¦ "*"`,
	"format: str":      `<layout>`,
	"time_zone: str":   `<zone>`,
	"time_zone: any":   `<zone> ¦ None`,
	"every: any":       `<period> ¦ <period> ¦ <period> ¦ timedelta(hours=6)`,
	"offset: any":      `<shift>`,
	"window_size: any": `<period> ¦ <period> ¦ "2i"`,
	"by: expr":         `<expr:date> ¦ <expr:timeline>`,
	"categories: strs": `["b", "a", "ab"] ¦ ["é", "1", "a", ""]`,
	"hour: expr":       `0 ¦ 23 ¦ <expr:int> % 24 ¦ <operand:number>`,
	"minute: expr":     `0 ¦ 59 ¦ <expr:int> % 60`,
	"second: expr":     `0 ¦ 59 ¦ <expr:int> % 60`,
	"tolerance: any":   `1 ¦ 2.5 ¦ "1d" ¦ "30m"`,
	"precision: int":   `5 ¦ 12 ¦ 38`,
	"year: int":        `1969 ¦ 2024`,
	"month: int":       `1 ¦ 2 ¦ 12`,
	"day: int":         `1 ¦ 28`,
	"year: expr":       `1969 ¦ 2024 ¦ <expr:int> + 2000`,
	"month: expr":      `2 ¦ 12 ¦ <expr:int> % 12 + 1`,
	"day: expr":        `1 ¦ 29 ¦ <expr:int> % 28 + 1`,
	"tzinfo: str":      `None`,
	"suffix: str":      `"_x" ¦ "_right"`,
	"offset: expr":     `<offset> ¦ <offset> ¦ <expr:int>`,
	"index: expr":      `<offset> ¦ 0 ¦ <expr:int>`,
	"length: expr":     `<count> ¦ <count> ¦ <count> ¦ <expr:int>`,
	"n: expr":          `<count> ¦ <offset> ¦ <expr:int>`,
	"subset: columns":  `<names>`,

	"week_mask: bools":              `[True, True, True, True, True, True, False] ¦ [False, True, False, True, False, False, True]`,
	"holidays: any":                 `[] ¦ [date(2024, 1, 1), date(2024, 3, 1), date(2024, 2, 29), date(1969, 12, 31), date(2024, 1, 1)]`,
	"weights: any":                  `[1, 2] ¦ [0.5, 0.25, 2]`,
	"dt.add_business_days n":        `<offset> ¦ <count> ¦ <expr:int> % 9`,
	"expr.index_of element":         `<value:same> ¦ None`,
	"expr.interpolate_by by":        `<expr:quantity> ¦ ff.int_range(ff.len()) * 7 % 11`,
	"list.gather indices":           `[0] ¦ [-1, 0, 0] ¦ [1, 5]`,
	"ff.quantile column":            `<name:quantity>`,
	"str.extract_groups pattern":    `r"(\w)(\w)?" ¦ r"(?<n>\d+)|(a)" ¦ r"\b(\w+) (.*)$"`,
	"selector other":                `<selector>`,
	"expr.min_by by":                `<expr:ordered>`,
	"expr.max_by by":                `<expr:ordered>`,
	"str.extract pattern":           `<regex> ¦ r"(\w)(\w)?" ¦ "(an)+" ¦ r"(\d+)|(a)" ¦ "^(.*) (.*)$"`,
	"str.extract group_index":       `0 ¦ 1 ¦ 2`,
	"expr.shift n":                  `<offset>`,
	"expr.diff n":                   `<offset>`,
	"frame.shift n":                 `<offset>`,
	"expr.is_in other":              `[<value:same>, <value:same>] ¦ [<value:like>] ¦ [<value:same>, None] ¦ [] ¦ <expr:like>.implode()`,
	"expr.qcut labels":              `["low", "high"]`,
	"expr.qcut quantiles":           `2 ¦ [0.3]`,
	"expr.exclude names":            `<name> ¦ <type:ordered>`,
	"ff.int_range step":             `1 ¦ 2 ¦ -1`,
	"list item":                     `<operand:element> ¦ <value:element>`,
	"list element":                  `<value:element>`,
	"list other":                    `<expr:same>`,
	"list.eval expr":                `ff.element() * 2 ¦ ff.element().is_null() ¦ ff.element().rank() ¦ ff.element().drop_nulls() ¦ ff.element().cast(ff.String) ¦ ff.element().max()`,
	"list.agg expr":                 `ff.element().max() ¦ ff.element().n_unique() ¦ ff.element().drop_nulls().last() ¦ ff.element().len()`,
	"expr.gather indices":           `[0] ¦ [0, -1] ¦ [1, 0, 0]`,
	"list.filter predicate":         `ff.element().is_not_null() ¦ ff.element() > <value:element>`,
	"dt.offset_by by":               `<shift>`,
	"str.to_date format":            `<calendar#f>`,
	"str.to_datetime format":        `<stamp#f>`,
	"str.to_time format":            `<clock#f>`,
	"frame.group_by by":             `<key> ¦ <key> ¦ <name> ¦ <expr>`,
	"frame.rename mapping":          `{<name>: "x"} ¦ {<key>: <name#n>, <name#n>: <key>} ¦ {"absent": "x"}`,
	"frame.cast dtypes":             `<scalar> ¦ {<name>: <scalar>} ¦ {<selector>: <scalar>}`,
	"frame.set_sorted columns":      `<name:ordered#k>`,
	"frame.unnest columns":          `"s"`,
	"group_by.agg aggs":             `<expr> ¦ <total>`,
	"struct.rename_fields names":    `["x", "y"] ¦ ["x"]`,
	"struct.field names":            `"p" ¦ "q"`,
	"str by":                        `"," ¦ " " ¦ "an" ¦ "" ¦ <expr:text>`,
	"str value":                     `"-" ¦ "" ¦ "$1!" ¦ "${0}\\" ¦ <expr:text>`,
	"str.json_path_match json_path": `"$" ¦ "$.a" ¦ "$[0]"`,
}

// forms give the leading arguments of a call whose arguments depend on one another.
// The optional parameters that no form mentions are still drawn.
var forms = map[string]string{
	"ff.lit":             `<value> ¦ <value> ¦ None ¦ <value:number>, dtype=<scalar> ¦ None, dtype=<type>`,
	"datetime.timedelta": `days=<offset> ¦ hours=1.5, minutes=<offset> ¦ weeks=<count>, seconds=<value:number>, milliseconds=0.25, microseconds=<offset>`,
	"ff.format":          `"{}!", <expr> ¦ "{} and {}", <name>, <expr>`,
	"ff.int_range":       `ff.len() ¦ 1, ff.len() + 1 ¦ start=<count>, end=<offset>`,
	"expr.cut":           `[1], labels=["low", "high"] ¦ [0, 2.5] ¦ [-1, 1, 10], labels=["a", "b", "c", "d"]`,
	"expr.fill_null":     `<operand:like> ¦ value=<operand> ¦ strategy="forward", limit=1 ¦ strategy=<strategy>`,
	"frame.fill_null":    `<value> ¦ value=<operand> ¦ strategy="backward", limit=1 ¦ strategy=<strategy>`,
	"str.strptime":       `ff.Datetime, <stamp#f> ¦ ff.Date, format=<stamp#f>`,
	"expr.replace":       `<value:same>, <value:same> ¦ {<value:same>: <value:same>, None: <value:same>} ¦ [<value:same>, <value:same>], new=None`,
	"expr.replace_strict": `{<value:same>: "x"}, default="y" ¦ {<value:same>: 1, None: 2}, default=None ¦ <value:same>, new=1.5, default=<expr:number> ¦ ` +
		`{<value:same>: 1}, default=0, return_dtype=<type:number>`,
	"expr.ewm_mean": `com=0.5 ¦ span=3 ¦ half_life=2.0 ¦ alpha=0.3`,

	"ff.from_dict": `{"a": [<value#v>, None, <value#v>], "b": [<value:int>, <value:int>, None]} ¦ [{"a": <value>}, {"b": <value>}] ¦ ` +
		`[[1, "x"], [2, None]], schema=["a", "b"], orient="row" ¦ {"a": [1, 2]}, schema_overrides={"a": <type:number>}`,
	"ff.concat": `[df, other] ¦ [other, df, df] ¦ [df.drop(<name>), other.drop(<name>)], how=<stacking> ¦ ` +
		`[df.select(x=<name:number>), other.select(x=<name:number>)], how=<stacking> ¦ [df, other.select(x=<name>)], how="horizontal" ¦ ` +
		`[df, other.select(<key>, x=<name>)], how="align" ¦ [df.select(<key>), other], how="align_left"`,
	"frame.join": `other, on=<key>, how=<how> ¦ other, on=<key>, how=<how> ¦ other, on=<name>, how=<how> ¦ other, on=[<key>, <name>], how=<how> ¦ ` +
		`other, left_on=<name:like>, right_on=<name:like>, how=<how> ¦ other, left_on=<expr:same>, right_on=<expr:same>, how=<how> ¦ other, how="cross"`,
	"frame.update":       `other ¦ other.select(<key>, <name>), on=<key> ¦ other, on=<key> ¦ other, left_on=<key>, right_on=<key>`,
	"frame.merge_sorted": `other.sort(<name:timeline#k>, maintain_order=True), <name:timeline#k>, maintain_order=True`,
	"str.replace_many":   `["a", "an", "é"], ["1", "2", ""] ¦ {"ban": "x", "A": "b", "b": "a"} ¦ ["ab", "b", " "], "-"`,
	"frame.hstack":       `df.select(x=<name>, y=<name>).reverse()`,
	"frame.sql":          `'SELECT * FROM self WHERE b IS NOT NULL' ¦ 'SELECT c AS x, a FROM t', table_name="t"`,
	"frame.join_where": `other.select(x=<name:like>), <expr:like> < ff.col("x") ¦ ` +
		`other.select(<key>, x=<name:like>), <expr:like> >= ff.col("x"), ff.col(<key>) == ff.col(<key> "_right")`,
	"frame.join_asof": `other.sort(<name:measure#k>, maintain_order=True), on=<name:measure#k> ¦ ` +
		`other.sort(<name:measure#k>, maintain_order=True), on=<name:measure#k>, by=<key> ¦ ` +
		`other.sort(<name:measure#k>, maintain_order=True), left_on=<name:measure#k>, right_on=<name:measure#k>, by_left=<key>, by_right=<key>`,
	"frame.rolling":          `<name:date#k>, period=<period>`,
	"ff.date_range":          `date(2024, 1, 31), date(2024, 4, 30), <days> ¦ date(2024, 3, 1), date(2024, 2, 1), <days>`,
	"ff.datetime_range":      `datetime(2024, 2, 28, 22), datetime(2024, 3, 1), interval="12h" ¦ date(2024, 1, 31), date(2024, 4, 1), interval=<days>`,
	"ff.date_ranges":         `<name:date#d>, ff.col(<name:date#d>).dt.offset_by("2mo"), <days>`,
	"ff.datetime_ranges":     `<name:datetime#d>, ff.col(<name:datetime#d>).dt.offset_by("25h"), "12h"`,
	"ff.int_ranges":          `0, <expr:int> % 5 ¦ <offset>, <count>`,
	"ff.repeat":              `<value:number>, ff.len() ¦ "x", <count>`,
	"ff.select":              `a=ff.int_range(<count>), b=ff.lit(<value>) ¦ ff.lit(<value>)`,
	"frame.group_by_dynamic": `<name:date#k>, <windows> ¦ <name:date#k>, <windows>, group_by=<key>`,
	"frame.pivot": `<key>, index=<name>, values=<name:number>, aggregate_function=<summary> ¦ <name>, index=<key>, values=[<name>, <name>] ¦ ` +
		`<key>, values=<name> ¦ <name:same>, on_columns=[<value:same>, <value:same>], index=<key>, values=<name>, aggregate_function=<summary>`,
	"frame.unpivot": `on=[<name:like>, <name:like>], index=<key> ¦ <name> ¦ index=<name> ¦ cs.numeric()`,

	"ff.read_csv": `"orders.csv" ¦ "customers.csv", n_rows=<count> ¦ "employees.csv", infer_schema=False ¦ "sensors.csv", try_parse_dates=False ¦ ` +
		`"fx_rates.csv", separator=";", has_header=False, skip_rows=1 ¦ "tickets.csv", skip_rows_after_header=<count>, row_index_name="row" ¦ "survey.csv", columns=[0, 2]`,
	"ff.read_parquet":     `"products.parquet" ¦ "products.parquet", n_rows=<count> ¦ "products.parquet", row_index_name="row", row_index_offset=<count>`,
	"ff.read_excel":       `"budget.xlsx" ¦ "budget.xlsx", sheet_id=2`,
	"ff.read_ndjson":      `"web_events.ndjson" ¦ "web_events.ndjson", n_rows=20`,
	"ff.read_json":        `"../files/stock.json"`,
	"frame.write_csv":     `"out.csv" ¦ "out.csv", separator=";", include_header=False ¦ "out.csv", null_value="NA" ¦ "out.csv", quote_style="always"`,
	"frame.write_parquet": `"out.parquet" ¦ "out.parquet", compression="snappy"`,
	"frame.write_ndjson":  `"out.ndjson"`,
	"frame.write_json":    `"out.json"`,
	"frame.write_excel":   `"out.xlsx"`,
}

// readers have Polars read back what a writer saved.
var readers = map[string]string{
	"out.csv":     `ff.read_csv("out.csv", has_header=False, separator="\x01", quote_char=None, infer_schema=False)`,
	"out.parquet": `ff.read_parquet("out.parquet")`,
	"out.ndjson":  `ff.read_ndjson("out.ndjson")`,
	"out.json":    `ff.read_json("out.json")`,
	"out.xlsx":    `ff.sheet_rows("out.xlsx")`,
}
