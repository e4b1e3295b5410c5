package sparksql

import (
	"slices"
	"strings"

	"headrace/shared/ops"
)

// Tested reports whether an operation is known to give on Spark what it gives on DuckDB.
func Tested(op *ops.Op) bool {
	return IsWorkedOut(op) || slices.Contains(strings.Fields(tested[op.Receiver()]), op.Method())
}

// IsWorkedOut reports whether the checker computes an operation itself, so that it never reaches an engine.
func IsWorkedOut(op *ops.Op) bool { return op.IsPython() || op.Value != nil && !op.IsStep() }

// tested lists the operations by what they are called on. To add one, name it here and run `task test:spark`, which tries its example.
var tested = map[string]string{
	"ff": `read_csv read_parquet read_json read_ndjson from_dict select concat read_catalog_table write_catalog_table col lit all
		exclude nth when coalesce arctan2 len corr cov quantile count first last sum mean median min max std var n_unique implode
		cum_sum cum_count sum_horizontal cum_sum_horizontal mean_horizontal min_horizontal max_horizontal any_horizontal
		all_horizontal concat_str format concat_list int_range row_index date_range datetime_range date_ranges datetime_ranges
		int_ranges repeat date datetime time duration from_epoch business_day_count element struct`,
	"frame": `select with_columns drop rename cast with_row_index with_row_count fill_null fill_nan shift interpolate unnest collect lazy
		set_sorted filter remove filter_split drop_nulls drop_nans unique sort reverse head tail slice first last clear top_k
		bottom_k gather_every group_by group_by_dynamic rolling sum mean median min max quantile std var count null_count join
		join_where update join_asof concat hstack merge_sorted explode unpivot melt pivot to_dummies text_to_rows dynamic_rename
		write_csv write_parquet write_ndjson write_json write_catalog_table`,
	"group_by": `agg len count all head tail sum mean median min max quantile first last n_unique`,
	"expr": `exclude alias cast to_physical add sub mul truediv floordiv mod pow neg eq ne lt le gt ge eq_missing ne_missing and_ or_ xor
		not_ is_null is_not_null is_in is_between fill_null fill_nan replace replace_strict abs sign round floor ceil clip log log1p
		sqrt cbrt exp log10 sin cos tan arcsin arccos arctan sinh cosh tanh degrees radians is_nan is_not_nan is_finite is_infinite
		is_close qcut len count null_count has_nulls n_unique sum mean median quantile var std skew kurtosis min max arg_min arg_max
		min_by max_by first last get any all implode dot approx_n_unique index_of over shift diff pct_change rank cum_sum cum_min
		cum_max cum_count forward_fill backward_fill interpolate interpolate_by peak_max peak_min is_duplicated is_unique
		is_first_distinct is_last_distinct rle_id ewm_mean rolling_sum rolling_mean rolling_median rolling_min rolling_max
		rolling_var rolling_std filter drop_nulls drop_nans unique mode unique_counts value_counts sort sort_by arg_sort reverse head
		tail slice gather_every top_k bottom_k top_k_by bottom_k_by explode gather`,
	"name": `keep prefix suffix to_lowercase to_uppercase replace`,
	"cs": `all numeric integer signed_integer unsigned_integer float decimal string categorical boolean temporal date datetime time
		duration list starts_with ends_with contains matches by_dtype by_name by_index first last exclude`,
	"selector": `__or__ __and__ __sub__ __xor__ __invert__`,
	"when":     `then`,
	"then":     `when otherwise`,
	"str": `len_chars len_bytes to_uppercase to_lowercase to_titlecase starts_with ends_with contains contains_any find count_matches
		extract extract_all replace replace_all extract_groups escape_regex strip_chars strip_chars_start strip_chars_end
		strip_prefix strip_suffix pad_start pad_end zfill slice head tail reverse split split_exact splitn join concat to_integer
		to_decimal to_date to_datetime to_time strptime`,
	"datetime": `date datetime time timedelta`,
	"clock":    `now today strptime`,
	"dt": `to_string year iso_year quarter month week weekday day ordinal_day days_in_month is_leap_year date time hour minute second
		millisecond microsecond nanosecond epoch truncate round offset_by month_start month_end century replace is_business_day
		add_business_days combine convert_time_zone replace_time_zone cast_time_unit total_days total_hours total_minutes
		total_seconds total_milliseconds total_microseconds total_nanoseconds`,
	"list": `len get first last slice head tail contains count_matches join sort gather shift diff reverse unique n_unique drop_nulls
		concat set_union set_intersection set_difference set_symmetric_difference sum mean median std var min max arg_min arg_max any
		all eval filter to_struct`,
	"struct": `field unnest rename_fields`,
	"moment": `date`,
	"formula": `equals does_not_equal is_empty is_not_empty is_string ifnull nullif contains between coalesce greatest least to_string
		to_integer to_float to_decimal to_boolean to_date to_datetime concat length uppercase lowercase titlecase trim left_trim
		right_trim reverse left right substring starts_with ends_with repeat split count_match find_position replace pad_left
		pad_right negative negation abs sign ceil floor sqrt exp log log2 log10 sin cos tan asin acos atan tanh power mod round now
		year quarter month week day dayofyear weekday hour minute second start_of_month end_of_month add_seconds add_minutes
		add_hours add_days add_weeks add_months add_years date_diff_days datetime_diff_seconds datetime_diff_nanoseconds date_trim
		date_truncate format_date`,
}
