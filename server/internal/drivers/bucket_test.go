package drivers_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"headrace/server/internal/connector"
	"headrace/server/internal/servertest"
)

func TestBucket(t *testing.T) {
	b := newBench(t, servertest.Need(t, servertest.S3))
	const frame = `t = ff.from_dict({"id": [1, 2], "city": ["Oslo", None]})` + "\n"
	const rows = `[1,"Oslo"] [2,null]`
	keys := []string{"a b+c.csv", "a.csv.gz", "a.parquet", "a.json", "a.ndjson", "a.xlsx", "sales/year=2023/p.parquet", "sales/year=2024/p.parquet"}
	var writes, reads []string
	for _, key := range keys {
		writes = append(writes, fmt.Sprintf(`ff.write_to_cloud_storage(t, %q, connection_name="c")`, key))
		reads = append(reads, fmt.Sprintf(`ff.read_from_cloud_storage("s3://lake/%s", connection_name="c").select("id", "city")`, key))
	}
	b.rowsOf(b.preview(frame + strings.Join(writes, "\n")))
	b.fails("t = "+reads[0], "has no csv object")
	b.rowsOf(b.run(frame + strings.Join(writes, "\n")))
	b.gives("t = ff.concat(["+strings.Join(reads, ", ")+"])", strings.TrimSpace(strings.Repeat(rows+" ", len(keys))))
	b.gives(`t = ff.scan_parquet_from_cloud_storage("sales", connection_name="c").filter(id=1).select("year")`, "[2023] [2024]")
	b.gives(`t = ff.read_from_cloud_storage("sales/**/*.parquet", connection_name="c", include_file_paths="key").select("key").tail(1)`, `["sales/year=2024/p.parquet"]`)
	b.fails(`t = ff.read_from_cloud_storage("s3://other/a.csv", connection_name="c")`, `is for the bucket "lake"`)

	b.fails(frame+`t.head(1).write_parquet_to_cloud_storage("a.parquet", "c")`+"\n"+`u = t.select(ff.col("city").cast(ff.Int64))`, "Oslo")
	b.gives("t = "+reads[2], rows)

	// A check downloads only the ends of one object, unless it needs the rows.
	b.rowsOf(b.run(`t = ff.from_dict({"n": [300_000]}).select(n=ff.int_ranges(0, "n")).explode("n").with_columns(wide=ff.col("n").cast(ff.String).str.zfill(30))
t.write_csv_to_cloud_storage("big.csv", "c")`))
	for code, want := range map[string]string{
		`("big.csv", connection_name="c")`: "[n wide]",
		`("sales/**/*.parquet", connection_name="c", include_file_paths="key").pivot("key", index="id", values="city")`: "[id " + keys[6] + " " + keys[7] + "]",
	} {
		checked, err := b.runner.Check(t.Context(), b.request("t = ff.read_from_cloud_storage"+code))
		if err != nil {
			t.Fatal(err)
		}
		b.equal(fmt.Sprint(checked.Program.Result.Schema.Names()), want)
	}
	b.equal(b.rowsOf(b.preview(`t = ff.read_from_cloud_storage("big.csv", connection_name="c").select(ff.len())`)), "[300000]")

	t.Setenv("AWS_ACCESS_KEY_ID", "headrace")
	t.Setenv("AWS_SECRET_ACCESS_KEY", servertest.Password)
	access := b.runner.Connections(*b.folder, nil)
	defer access.Close()
	for _, test := range []struct {
		want    string
		changes []any
	}{
		{"", nil},
		{"bad-login", []any{"secretKey", "wrong"}},
		{"bad-login", []any{"accessKey", "", "secretKey", ""}},
		{"unknown-database", []any{"bucket", "absent"}},
		{"unreachable", []any{"endPoint", fmt.Sprint("127.0.0.1:", servertest.FreePorts(1)[0])}},
	} {
		got := ""
		if failure, ok := errors.AsType[*connector.Error](access.Test(t.Context(), connector.S3, b.resource.JSON(test.changes...))); ok {
			got = failure.Code
		}
		b.equal(got, test.want)
	}
}
