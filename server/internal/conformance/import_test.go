package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"headrace/server/internal/connect"
	"headrace/server/internal/flowfile"
	"headrace/server/internal/runner"
)

// importedStart has two tables and some parameters. Each case adds a node that reads the first, or both.
const importedStart = `flowfile_version: 0.16.0
flowfile_settings:
  parameters:
  - {name: least, type: integer, default_value: '2'}
  - {name: word, default_value: 'a" or "b'}
  - {name: codes, default_value: '1, 3'}
nodes:
- id: 1
  type: manual_input
  setting_input:
    raw_data_format:
      columns: [{name: id, data_type: Int64}, {name: k}, {name: code}, {name: day, data_type: Date}]
      data: [[1, '2', 3], [a, a, null], [1, '2', x], [2024-01-31, '2024-02-29', null]]
- id: 2
  type: manual_input
  setting_input:
    raw_data_format:
      columns: [{name: id, data_type: integer}, {name: k}, {name: k_right, data_type: Boolean}]
      data: [[2, 4], [p, q], [true, 'false']]
`

const (
	onlyIDs  = ", output_field_config: {enabled: true, fields: [{name: id}, {name: gone}]}"
	joinByID = "join join_input: {join_mapping: [{left_col: id}], left_select: {select: [{old_name: code, keep: false}, {old_name: day, keep: false}]}, "
	pivotOnK = "pivot pivot_input: {pivot_column: code, value_col: id, "
)

// importedNodes gives a node's type and settings, and the columns and rows that Flowfile's definition of it leads to.
var importedNodes = [][2]string{
	{"filter filter_input: {basic_filter: {field: code, operator: '=', value: '2'}}" + onlyIDs, `id [[2]]`},
	{"filter filter_input: {filter_type: basic, basic_filter: {field: id, filter_type: '>', filter_value: '1.5'}}" + onlyIDs, `id [[2],[3]]`},
	{"filter filter_input: {basic_filter: {field: day, operator: between, value: '2024-02-01', value2: '2024-03-01'}}" + onlyIDs, `id [[2]]`},
	{"filter filter_input: {basic_filter: {field: k, operator: not_in, value: 'b, c'}}" + onlyIDs, `id [[1],[2]]`},
	{"filter filter_input: {basic_filter: {field: id, operator: in, value: '${codes}'}}" + onlyIDs, `id [[1],[3]]`},
	{"filter filter_input: {basic_filter: {field: code, operator: not_contains, value: '[0-9]'}}" + onlyIDs, `id [[3]]`},
	{"filter filter_input: {basic_filter: {field: id, operator: less_than, value: '${least}'}}" + onlyIDs, `id [[1]]`},
	{"filter filter_input: {mode: advanced, advanced_filter: '[id] > ${least} or [k] = ${word}'}" + onlyIDs, `id [[3]]`},
	{"filter filter_input: {mode: basic}" + onlyIDs, `id [[1],[2],[3]]`},
	{"formula function: {field: {name: id, data_type: String}, function: '[id] * 2'}" + onlyIDs, `id [["2"],["4"],["6"]]`},
	{"formula function: {field: {name: id}, function: 'now() > [day] and length(\"${least}x\") = 2'}" + onlyIDs, `id [[true],[true],[null]]`},
	{"select select_input: [{old_name: code, new_name: n, data_type: Int32}, {old_name: day, keep: false}, {old_name: lost}]", `n id k [[1,1,"a"],[2,2,"a"],[null,3,null]]`},
	{"select keep_missing: false, select_input: [{old_name: k, position: 1}, {old_name: day, position: 0, data_type: Date}]", `day k [["2024-01-31","a"],["2024-02-29","a"],[null,null]]`},
	{"sort sort_input: [{column: k}, {column: id, how: Descending}]" + onlyIDs, `id [[3],[2],[1]]`},
	{"unique unique_input: {columns: [k], strategy: none}" + onlyIDs, `id [[3]]`},
	{"sample sample_size: 1" + onlyIDs, `id [[1]]`},
	{"record_count ", `number_of_records [[3]]`},
	{"record_id record_id_input: {output_column_name: n, offset: 5, group_by: true, group_by_columns: [k]}, output_field_config: {enabled: true, fields: [{name: n}]}", `n [[5],[6],[5]]`},
	{"group_by groupby_input: {agg_cols: [{old_name: k, agg: groupby, new_name: key}, {old_name: id, agg: concat}, {old_name: day, agg: count}]}", `key id_concat day_count [[null,"3",0],["a","1,2",2]]`},
	{"group_by groupby_input: {agg_cols: [{old_name: id, agg: mean}]}", `id_mean [[2.0]]`},
	{pivotOnK + "index_columns: [k], aggregations: [count]}", `k 1 2 x [[null,0,0,1],["a",1,1,0]]`},
	{pivotOnK + "index_columns: [k], aggregations: [sum, max]}", `k 1_sum 1_max 2_sum 2_max x_sum x_max [[null,0,null,0,null,3,3],["a",1,1,2,2,0,null]]`},
	{pivotOnK + "index_columns: [], aggregations: [sum]}", `1 2 x [[1,2,3]]`},
	{"unpivot unpivot_input: {index_columns: [code], data_type_selector_mode: data_type, data_type_selector: numeric}", `code variable value [["1","id",1],["2","id",2],["x","id",3]]`},
	{"window_functions window_input: {order_by: [{column: id, how: desc}], window_functions: [{function: tile, number_of_groups: 2, new_column_name: k}, " +
		"{function: rolling_sum, column: id, window_size: 2, new_column_name: code}, {function: rank, column: id, new_column_name: day}]}", `id k code day [[3,1,null,3],[2,1,5,2],[1,2,3,1]]`},
	{"window_functions window_input: {partition_by: [k], window_functions: [{function: tile, number_of_groups: 5, new_column_name: id}]}" + onlyIDs, `id [[1],[2],[1]]`},
	{"text_to_rows text_to_rows_input: {column_to_split: code, output_column_name: id, split_fixed_value: x}" + onlyIDs, `id [["1"],["2"],[""],[""]]`},
	{"dynamic_rename dynamic_rename_input: {prefix: i, suffix: unused, selection_mode: list, selected_columns: [day, lost]}, output_field_config: {enabled: true, fields: [{name: iday}]}", `iday [["2024-01-31"],["2024-02-29"],[null]]`},
	{"graph_solver graph_solver_input: {col_from: k, col_to: code, output_column_name: id}" + onlyIDs, `id [[1],[1],[0]]`},
	{"sample sample_size: 1, output_field_config: {enabled: true, validation_mode_behavior: add_missing, fields: [{name: n, data_type: Int64, default_value: '7'}, {name: id}]}", `n id [[7,1]]`},
	{joinByID + "how: inner}", `id k id_right k_right_right k_right [[2,"a",2,"p",true]]`},
	{joinByID + "how: left, right_select: {renames: [{old_name: id, keep: false}, {old_name: k, new_name: r}, {old_name: k_right, keep: false}]}}", `id k r [[1,"a",null],[2,"a","p"],[3,null,null]]`},
	{joinByID + "how: right, right_select: {select: [{old_name: k_right, keep: false}]}}", `id_right k_right id k [[2,"p",2,"a"],[4,"q",null,null]]`},
	{joinByID + "how: outer, right_select: {select: [{old_name: id, keep: false}, {old_name: k_right, keep: false}]}}", `id k k_right [[1,"a",null],[2,"a","p"],[3,null,null],[null,null,"q"]]`},
	{joinByID + "right_select: {select: [{old_name: k, new_name: r}]}}" + onlyIDs, `id [[2]]`},
	{joinByID + "how: anti}", `id k code day [[1,"a","1","2024-01-31"],[3,null,"x",null]]`},
	{"cross_join cross_join_input: {left_select: [], right_select: [{old_name: id, new_name: n}]}, output_field_config: {enabled: true, fields: [{name: n}]}", `n [[2],[4],[2],[4],[2],[4]]`},
	{"union union_input: {mode: selective}" + onlyIDs, `id [[1],[2],[3],[2],[4]]`},
	{"sql_query sql_query_input: {sql_code: \"SELECT id / 4 AS q\\nFROM input_1 JOIN input_2 USING (id)\"}", `q [[0.5]]`},
	{`polars_code polars_code_input: {polars_code: "input_df_1.filter(col('id') > ${least}).select(cs.numeric().cast(Float64))"}`, `id [[3.0]]`},
	{`polars_code polars_code_input: {polars_code: "  # both\n  table = input_df_2.select('id')\n  table = pl.concat([table, input_df_1.select('id')])\n  output_df = table.sort('id').head(2)  # two"}`, `id [[1],[2]]`},
	{"polars_code polars_code_input: {polars_code: output_df = input_df_2}" + onlyIDs, `id [[2],[4]]`},
	{"api_response max_rows: 1, orientation: records", `id k code day [[1,"a","1","2024-01-31"]]`},
	{"read received_file: {path: 'C:\\data\\semi.csv', file_type: csv, table_settings: {delimiter: ';', starting_from_line: 1, has_headers: false, encoding: latin1, infer_schema: false}}", `column_1 column_2 [["é","1"]]`},
	{"read received_file: {path: /elsewhere/book.xlsx, file_type: excel, table_settings: {start_row: 1, end_row: 2, start_column: 1}}", `b c [[2,3]]`},
	{"read received_file: {path: book.xlsx, file_type: excel, table_settings: {sheet_name: Sheet1, start_row: 1, end_column: 1}}", `a [[1],[4]]`},
}

func TestImportedNodes(t *testing.T) {
	folder, book := &connect.Folder{Dir: t.TempDir()}, excelize.NewFile()
	for i, row := range [][]any{{"Title"}, {"a", "b", "c"}, {1, 2, 3}, {4, 5, 6}} {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	if book.SaveAs(filepath.Join(folder.Dir, "book.xlsx")) != nil || os.WriteFile(filepath.Join(folder.Dir, "semi.csv"), []byte("skip\n\xe9;1\n"), 0o666) != nil {
		t.Fatal("cannot write the files")
	}
	for _, c := range importedNodes {
		kind, settings, _ := strings.Cut(c[0], " ")
		inputs := "input_ids: [1]"
		switch kind {
		case "join", "cross_join":
			inputs += ", right_input_id: 2"
		case "union", "sql_query", "polars_code":
			inputs = "input_ids: [1, 2]"
		}
		flow := fmt.Sprintf("%s- {id: 3, type: %s, description: It's \"this\", %s, setting_input: {%s}}\n", importedStart, kind, inputs, settings)
		host := flowfile.Host{Check: pipelines.Checker(t.Context(), runner.Request{Folder: folder}), Exists: func(string) bool { return false }}
		imported, err := flowfile.Import([]byte(flow), host)
		if err != nil {
			t.Fatalf("%s: %v", c[0], err)
		}
		got, err := run(t.Context(), folder, imported.Code())
		summary := ""
		for _, column := range got.Columns {
			summary += column.Name + " "
		}
		if summary += encode(got.Rows); summary != c[1] || strings.Contains(imported.Code(), "does not know") {
			_, code, _ := strings.Cut(imported.Code(), "k_right\": ff.Boolean")
			t.Errorf("%s\ngives %s (%v)\nwant  %s\n%s", c[0], summary, err, c[1], code)
		}
	}
}
