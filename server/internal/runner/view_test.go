package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func (f fixture) view(steps string, view View) *Page {
	f.Helper()
	outcome := f.Preview(f.Context(), f.request(steps), view)
	if outcome.Page == nil {
		f.Fatal(outcome.Record.Failure)
	}
	return outcome.Page
}

// firstCells joins the cells of the first column.
func firstCells(page *Page) string {
	var cells []string
	for _, row := range page.Cells() {
		cells = append(cells, labelOf(row[0]))
	}
	return strings.Join(cells, " ")
}

func TestSearchTextStaysText(t *testing.T) {
	f := setUp(t, Config{}, "id,note\n1,100%\n2,a_b\n3,it's\n4,ÉCOLE {0}\n5,a\\b\n6,\n7,axb\n")
	for text, want := range map[string]string{
		"%": "1", "_": "2", "'": "3", "école": "4", "{0}": "4", `\`: "5", "a.b": "", "null": "", "' OR '' = '": "", "7": "7", "\x00": "",
	} {
		page := f.view("", View{Search: text, Limit: 10})
		if got := firstCells(page); got != want || page.Total != int64(len(page.Rows)) {
			t.Errorf("%q finds %q of %d, want %q", text, got, page.Total, want)
		}
	}
}

// everyTypeSteps gives the row with the id 1 a value of each type, and the others none.
const everyTypeSteps = `from datetime import date, datetime, time, timedelta
one = ff.col("id") == 1
all = orders.select(
    "id",
    sum=ff.when(one).then(ff.lit(0.1) + 0.7),
    price=ff.when(one).then(ff.lit("12.50")).cast(ff.Decimal(10, 2)),
    flag=ff.when(one).then(True),
    day=ff.when(one).then(date(2024, 2, 29)),
    at=ff.when(one).then(datetime(2023, 5, 6, 7, 8, 9)),
    local=ff.when(one).then(datetime(2021, 12, 31, 23, 30)).dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo"),
    clock=ff.when(one).then(time(13, 14, 15)),
    wait=ff.when(one).then(timedelta(seconds=4444, milliseconds=500)),
    tags=ff.when(one).then(ff.lit("red green").str.split(" ")),
    pair=ff.when(one).then(ff.struct(side=ff.lit("left"))),
    raw=ff.when(one).then(ff.lit("bytes")).cast(ff.Binary),
    nothing=ff.lit(None),
)
`

func TestSearchFindsWhatAPageShows(t *testing.T) {
	f := setUp(t, Config{}, "id\n1\n2\n")
	for i, cell := range f.view(everyTypeSteps, View{Limit: 1, Compact: true}).Cells()[0] {
		if cell == nil {
			continue
		}
		text := strings.TrimSuffix(*cell, "+09:00")
		if got := firstCells(f.view(everyTypeSteps, View{Search: text, Limit: 5, Sort: &Sort{Column: i}})); got != "1" {
			t.Errorf("%q finds the rows %q", text, got)
		}
	}
}

func TestSortPutsNullsLastAndKeepsTies(t *testing.T) {
	f := setUp(t, Config{}, "id,amount\n1,10\n2,\n3,9\n4,10\n5,100\n")
	kept := f.run("", RunOptions{Keep: filepath.Join(t.TempDir(), "kept.parquet")}).Table
	for descending, want := range map[bool]string{false: "3 1 4 5 2", true: "5 1 4 3 2"} {
		view := View{Sort: &Sort{Column: 1, Descending: descending}, Limit: 10}
		fromKept, err := f.Page(t.Context(), *kept, view)
		if err != nil {
			t.Fatal(err)
		}
		if got := firstCells(f.view("", view)); got != want || firstCells(fromKept) != want {
			t.Errorf("got %q and, from a kept result, %q; want %q", got, firstCells(fromKept), want)
		}
	}
	if page, err := f.Page(t.Context(), *kept, View{Search: "10", Limit: 1, Count: true}); err != nil || page.Total != 3 {
		t.Errorf("a search of a kept result = %+v, %v", page, err)
	}
	outcome := f.Preview(t.Context(), f.request(""), View{Sort: &Sort{Column: 2}})
	if failure := outcome.Record.Failure; failure == nil || failure.Class != ClassNoColumn {
		t.Errorf("sorting by a missing column: %v", failure)
	}
}

func TestPagesOfALargeJoinFitTogether(t *testing.T) {
	f := setUp(t, Config{}, numbered(250_000))
	const steps = `joined = orders.join(orders.select("id", other="amount"), on="id").sort("city")`
	for _, offset := range []int{0, 30_000} {
		var want []string
		for row := offset; row < offset+3; row++ {
			want = append(want, strconv.Itoa(7*row))
		}
		page := f.view(steps, View{Offset: int64(offset), Limit: 3})
		if got := firstCells(page); got != strings.Join(want, " ") || page.Total != -1 {
			t.Errorf("from %d: got %q of %d, want %v uncounted", offset, got, page.Total, want)
		}
	}
}

func TestACompactPageIsSmall(t *testing.T) {
	huge := strings.Repeat("é", 100_000)
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("c", i))
	}
	row := strings.Repeat("7,", 999)
	f := setUp(t, Config{}, strings.Join(names, ",")+"\n"+row+huge+"\n"+strings.Repeat(row+"x\n", 99))
	page := f.view("", View{Limit: 500, Compact: true, Count: true, Search: "7"})
	if cell := *page.Cells()[0][999]; len(page.Rows) != 25 || page.Total != 100 || cell != huge[:400]+"…" {
		t.Errorf("got %d of %d rows, and a cell of %d bytes", len(page.Rows), page.Total, len(cell))
	}
	whole := f.view("", View{Limit: 1, Columns: []int{999}}).Cells()
	if !slices.EqualFunc(whole[0], []string{huge}, func(got *string, want string) bool { return *got == want }) {
		t.Error("the whole cell did not come back")
	}
}
