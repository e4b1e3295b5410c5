package connect_test

import (
	"testing"

	"headrace/server/internal/connect"
)

func TestParquetTypesAsPolarsWritesThem(t *testing.T) {
	f := folder{t, connect.Folder{Dir: "testdata"}}
	f.wantTable(f.run(`ff.read_parquet("types.parquet").reverse()`),
		`a:UInt8 A:Float32 price:Decimal(9, 2) day:Date clock:Time ms:Datetime ns:Datetime zoned:Datetime(Europe/Oslo) `+
			`wait:Duration lap:Duration kind:Categorical list:List(List(Int64)) struct:Struct nothing:Null file_row_number:Int64 `+
			`[200,1.5,"1.50","2024-02-29","01:02:03","2024-07-01T12:00:00.123000","2024-07-01T12:00:00.123000","2024-07-01T12:00:00.123000+02:00",`+
			`1.5,2.5,"x",[[1],[]],{"n":1,"at":"2024-07-01T12:00:00.123000"},null,7]`)
}

func TestLessUsualParquetTypes(t *testing.T) {
	f := folder{t, connect.Folder{Dir: "testdata"}}
	f.wantTable(f.run(`ff.read_parquet("pyarrow.parquet")`),
		`map:List(Struct) offset:Datetime(Etc/GMT-2) wait:Duration [[{"key":"a","value":1}],"1970-01-01T02:00:00+02:00",3]`)
	f.wantSaid(f.run(`ff.read_parquet("int128.parquet")`), "Int128")
}

func TestNanosecondsAreNotCutUnasked(t *testing.T) {
	f := folder{t, connect.Folder{Dir: "testdata"}}
	for _, column := range []string{"naive", "zoned", "clock", "lap", "list"} {
		f.wantSaid(f.run(`ff.read_parquet("nanoseconds.parquet").select("`+column+`")`), "000000001")
	}
	f.wantTable(f.run(`ff.read_parquet("nanoseconds.parquet", columns=["naive"], cut_nanoseconds=True)`), `naive:Datetime ["1970-01-01T00:00:01"]`)
}

func TestParquetFolders(t *testing.T) {
	f := newFolder(t, nil)
	f.run(`ff.from_dict({"a": [1, 2], "b": ["x", "y"]}).write_parquet("t/year=2023/city=S%C3%A3o/0.parquet")`)
	f.run(`ff.from_dict({"b": ["z"], "a": [3]}).write_parquet("t/year=2024/city=__HIVE_DEFAULT_PARTITION__/0.parquet")`)
	f.wantTable(f.run(`ff.read_parquet("t").reverse()`),
		`a:Int64 b:String year:Int64 city:String [3,"z",2024,null] [2,"y",2023,"São"] [1,"x",2023,"São"]`)
	f.wantTable(f.run(`ff.read_parquet("t/**/*.parquet", row_index_name="i", n_rows=1)`), `i:UInt32 a:Int64 b:String [0,1,"x"]`)

	f.run(`ff.from_dict({"a": [1.5], "b": ["x"]}).write_parquet("t/z.parquet")`)
	f.wantSaid(f.run(`ff.read_parquet("t")`), `"t/z.parquet" has another type or unit for the column "a"`)
}
