package sparksql

import (
	"strings"
)

// The tables here say how each part of the default SQL is written for Spark. What none of them has is refused.

// sameWords are the keywords, and sameFunctions the functions, that mean on Spark what they do by default.
const (
	sameWords = " AND OR NOT IS NULL TRUE true false DISTINCT FROM IN BETWEEN LIKE WHEN THEN ELSE INTERVAL YEAR DAY " +
		"ORDER BY DESC NULLS LAST ROWS UNBOUNDED PRECEDING FOLLOWING "
	sameFunctions = " coalesce nullif if least greatest abs sqrt cbrt exp sin cos tan asin acos atan atan2 sinh cosh tanh degrees radians " +
		"upper lower replace repeat substring instr contains ascii lpad concat_ws " +
		"year quarter month day dayofyear last_day make_date hour minute second now " +
		"count sum avg min max bool_or bool_and var_pop covar_samp row_number rank dense_rank lag lead "
)

// functions gives the others, by name and number of arguments. $0, $1... are the
// arguments, and @ is what makes an aggregate cover its rows, if anything does.
var functions = map[string]string{
	"error/1": "raise_error($0)", "least/1": "($0)", "greatest/1": "($0)",

	// Spark's floor and ceil give integers, its logarithms null for what is not positive, and its isnan false for null.
	"isnan/1":      "(double($0) = double('NaN'))",
	"isinf/1":      "(abs(double($0)) = double('inf'))",
	"isfinite/1":   "(abs(double($0)) < double('inf'))",
	"floor/1":      "if(abs($0) < 4.5e15, floor($0), $0)",
	"ceil/1":       "if(abs($0) < 4.5e15, ceil($0), $0)",
	"trunc/1":      "if(abs($0) < 4.5e15, bigint($0), $0)",
	"sign/1":       "int(sign($0))",
	"round/1":      "round($0)",
	"round_even/2": "rint($0)",
	"ln/1":         "CASE WHEN $0 = 0 THEN double('-inf') WHEN $0 < 0 THEN double('NaN') ELSE ln($0) END",
	"log10/1":      "CASE WHEN $0 = 0 THEN double('-inf') WHEN $0 < 0 THEN double('NaN') ELSE log10($0) END",
	"pow/2":        "if($0 = 1 AND $1 IS NOT NULL OR $0 = -1 AND abs(double($1)) = double('inf'), 1, pow($0, $1))",
	"xor/2":        "($0 ^ $1)",

	"strlen/1":       "octet_length($0)",
	"starts_with/2":  "startswith($0, $1)",
	"ends_with/2":    "endswith($0, $1)",
	"left/2":         "left($0, least(if($1 < 0, length($0) + $1, $1), if($1 IS NULL, NULL, length($0))))",
	"right/2":        "right($0, least(if($1 < 0, length($0) + $1, $1), if($1 IS NULL, NULL, length($0))))",
	"reverse/1":      `array_join(reverse(regexp_extract_all($0, '\\X', 0)), '')`,
	"to_json/1":      "to_json($0)",
	"printf/2":       `regexp_replace(format_string($0, $1), '\\.?0+$', '')`, // of a float, as a preview is searched
	"trim/1":         "trim($0)",
	"ltrim/1":        "ltrim($0)",
	"rtrim/1":        "rtrim($0)",
	"trim/2":         "trim(BOTH $1 FROM $0)",
	"ltrim/2":        "trim(LEADING $1 FROM $0)",
	"rtrim/2":        "trim(TRAILING $1 FROM $0)",
	"string_split/2": `if($1 = '', split($0, ''), split($0, '\\Q' || replace($1, '\\E', '\\E\\\\E\\Q') || '\\E'))`,

	"isoyear/1":         "extract(YEAROFWEEK FROM $0)",
	"week/1":            "weekofyear($0)",
	"isodow/1":          "(weekday($0) + 1)",
	"millisecond/1":     "(pmod(unix_micros($0), 60000000) div 1000)",
	"microsecond/1":     "pmod(unix_micros($0), 60000000)",
	"epoch/1":           "(unix_micros(timestamp($0)) / 1e6)",
	"epoch_us/1":        "unix_micros(timestamp($0))",
	"make_timestamp/1":  "timestamp_micros($0)",
	"make_time/3":       "make_timestamp(1970, 1, 1, $0, $1, $2)",
	"to_microseconds/1": "(INTERVAL '0.000001' SECOND * bigint($0))",
	"to_days/1":         "make_dt_interval($0)",
	"to_months/1":       "make_ym_interval(0, $0)",
	"timezone/2":        "from_utc_timestamp($1, $0)",

	"len/1":              "size($0)",
	"range/1":            "CASE WHEN $0 > 0 THEN sequence(0L, $0 - 1) WHEN $0 <= 0 THEN array() END",
	"flatten/1":          "flatten(array_compact($0))",
	"array_to_string/2":  "array_join($0, $1)",
	"list_aggregate/3":   "array_join($0, $2)",
	"list_transform/2":   "transform($0, $1)",
	"list_filter/2":      "filter($0, $1)",
	"list_reduce/2":      "reduce(slice($0, 2, size($0)), get($0, 0), $1)",
	"list_resize/3":      "concat($0, array_repeat($2, int($1) - size($0)))",
	"list_reverse/1":     "reverse($0)",
	"list_zip/2":         "arrays_zip($0, $1)",
	"list_count/1":       "size(array_compact($0))",
	"list_contains/2":    "array_contains(array_compact($0), $1)",
	"list_position/2":    "nullif(array_position(transform($0, el -> el <=> $1), true), 0)",
	"list_min/1":         "array_min($0)",
	"list_avg/1":         listMean,
	"list_var_samp/1":    listVariance,
	"list_stddev_samp/1": "sqrt(" + listVariance + ")",
	"list_median/1": "transform(array(sort_array(array_compact($0))), el -> " +
		"if(size(el) % 2 = 1, get(el, size(el) div 2), (get(el, size(el) div 2 - 1) + get(el, size(el) div 2)) / 2))[0]",
	"list_sort/3": "concat(filter($0, el -> el IS NULL AND $2 = 'NULLS FIRST'), sort_array(array_compact($0), $1 = 'ASC'), " +
		"filter($0, el -> el IS NULL AND $2 = 'NULLS LAST'))",
	"struct_extract/2": "($0)[$1]",

	"median/1":        "percentile($0, 0.5D)@",
	"quantile_cont/2": "percentile($0, $1)@",
	"any_value/1":     "any_value($0, true)@",
	"arg_min/2":       "min_by($0, if($0 IS NULL, NULL, $1))@",
	"arg_max/2":       "max_by($0, if($0 IS NULL, NULL, $1))@",
	"arg_min_null/2":  "min_by($0, $1)@",
	"arg_max_null/2":  "max_by($0, $1)@",
	"corr/2":          "try_divide(regr_sxy($0, $1)@, sqrt(regr_sxx($0, $1)@) * sqrt(regr_syy($0, $1)@))",
	// The ORDER BY inside these becomes one more argument, and IGNORE NULLS is taken off.
	"list/2":       "transform(sort_array(collect_list(if($1 IS NULL, NULL, named_struct('p', $1, 'v', $0)))@), el -> el.v)",
	"string_agg/3": "array_join(transform(sort_array(collect_list(if($2 IS NULL, NULL, named_struct('p', $2, 'v', $0)))@), el -> el.v), $1)",
	"last_value/1": "last_value($0, true)@",
}

const (
	listMean     = "try_divide(reduce(array_compact($0), 0D, (total, el) -> total + el), size(array_compact($0)))"
	listVariance = "transform(array(" + listMean + "), mean -> try_divide(reduce(array_compact($0), 0D, (total, el) -> total + pow(el - mean, 2)), " +
		"greatest(size(array_compact($0)) - 1, 0)))[0]"
)

// decimalFunctions come first for decimals, which those would make floats of.
var decimalFunctions = map[string]string{"floor/1": "floor($0)", "ceil/1": "ceil($0)", "trunc/1": "($0 - $0 % 1)"}

// templates gives those that are replaced whole.
var templates = map[string]string{
	"{0} - DATE '1970-01-01'":     "unix_date({0})",
	"DATE '1970-01-01' + {0}":     "{0}",
	"{0} IN (SELECT unnest({1}))": "array_contains({1}, {0})",
	"(SELECT min(place) FROM unnest({1}) WITH ORDINALITY AS keys(known, place) WHERE known IS NOT DISTINCT FROM {0})": "nullif(array_position(transform({1}, el -> el <=> {0}), true), 0)",

	`regexp_replace({0}, '^[+-]?', '\0' || repeat('0', {1}::BIGINT - strlen({0})))`: "if(left({0}, 1) IN ('+', '-'), " +
		"left({0}, 1) || repeat('0', {1} - octet_length({0})) || substring({0}, 2), repeat('0', {1} - octet_length({0})) || {0})",

	// These are the same, and cost less on Spark.
	"CASE WHEN {3} > 0 THEN left({0}, {3} - 1) || {2} || substring({0}, {3} + length({1})) ELSE {0} END": "" +
		"CASE WHEN {3} > 0 THEN overlay({0}, {2}, int({3}), length({1})) ELSE {0} END",
	"CASE WHEN ascii({0}) BETWEEN 33 AND 126 AND ascii({0}[-1]) BETWEEN 33 AND 126 THEN {0} ELSE trim({0}, {1}) END": "" +
		"CASE WHEN {0} >= '!' AND {0} < '~' AND substring(binary({0}), -1) BETWEEN X'21' AND X'7E' THEN {0} ELSE trim(BOTH {1} FROM {0}) END",

	"time_bucket(to_months({1}), {0}::TIMESTAMP, TIMESTAMP '1970-01-01')": "add_months(trunc({0}, 'MM'), -pmod((year({0}) - 1970) * 12 + month({0}) - 1, {1}))",

	"coalesce(list_sum({0}), if({0} IS NULL, NULL, 0))": "reduce(array_compact({0}), CAST(0 AS {type}), (total, el) -> CAST(total + CAST(el AS {type}) AS {type}))",
	"coalesce(list_max(list_filter({0}, lambda x: x::VARCHAR <> 'nan' OR typeof(x) = 'VARCHAR')), list_max({0}))": "coalesce(" +
		"array_max(filter({0}, el -> string(el) <> 'NaN' OR typeof(el) = 'string')), array_max({0}))",
}

// sqlTypes gives the types that templates name.
var sqlTypes = map[string]string{
	"BOOLEAN": "BOOLEAN", "INTEGER": "INT", "BIGINT": "BIGINT", "HUGEINT": "DECIMAL(38,0)", "FLOAT": "FLOAT", "DOUBLE": "DOUBLE",
	"VARCHAR": "STRING", "TIMESTAMP": "TIMESTAMP", "TIMESTAMPTZ": "TIMESTAMP",
}

// quotient divides as floats do. Spark would fail on a zero.
const quotient = "if($1 = 0, $0 * pow($1, -1), double($0) / $1)"

// floatText spells a float as Polars does. Java does so only from 0.001 up to ten million.
const floatText = "CASE WHEN $0 = 0 OR abs($0) >= 1e-3 AND abs($0) < 1e7 THEN string($0) " +
	`WHEN abs($0) >= 1e-5 AND abs($0) < 1e16 THEN regexp_replace(string(CAST(string($0) AS DECIMAL(38,22))), '(?<=\\d)0+$', '') ` +
	`ELSE replace(regexp_replace(regexp_replace(string($0), '(\\.0)?E', 'e'), 'e(?=\\d)', 'e+'), 'Infinity', 'inf') END`

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// fill puts the arguments in the places of $0, $1... and rows in that of @.
func fill(form, rows string, args ...string) string {
	pairs := []string{"@", rows}
	for i, arg := range args {
		pairs = append(pairs, "$"+string(rune('0'+i)), arg)
	}
	return strings.NewReplacer(pairs...).Replace(form)
}
