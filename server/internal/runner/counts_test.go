package runner

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
)

// numbered has the ids from 0 to rows-1.
func numbered(rows int) string {
	var csv strings.Builder
	csv.WriteString("id,city,amount\n")
	for id := range rows {
		fmt.Fprintf(&csv, "%d,c%d,%d\n", id, id%7, id%100)
	}
	return csv.String()
}

// counts returns the rows by "step.port", with -1 for a failure, and how many statements the engine was given.
func (f fixture) counts(steps string) (map[string]int64, int) {
	f.Helper()
	got := map[string]int64{}
	j := f.newJob(f.request(steps))
	outcome := j.execute(f.Context(), func(*Outcome) error {
		return j.backend.countFrames(f.Context(), framesOf(j.checked.Program), func(count Count) {
			if count.Failure != nil {
				count.Rows = -1
			}
			got[fmt.Sprint(count.Step, ".", count.Port)] = count.Rows
		})
	})
	if failure := outcome.Record.Failure; failure != nil {
		f.Fatal(failure)
	}
	return got, j.queries
}

func TestCountsOfEveryStep(t *testing.T) {
	f := setUp(t, Config{}, numbered(1000))
	const steps = `low, high = orders.filter_split(ff.col("amount") < 30)
cities = low.group_by("city").agg(ff.len())
joined = high.join(cities.head(2), on="city", how="left").sort("id")
both = ff.concat([low, high, low])
both.write_csv("out.csv")
broken = orders.filter(ff.col("city").cast(ff.Int64) > 1)
after = broken.unique()
unfinished = orders.filter(...)
last = orders.filter(ff.col("id") >= 990).tail(4)
`
	got, _ := f.counts(steps)
	want := map[string]int64{
		"0.0": 1000, "1.0": 300, "1.1": 700, "2.0": 7, "3.0": 2, "4.0": 700, "5.0": 700, "6.0": 1300, "7.0": 1300,
		"8.0": -1, "9.0": -1, "11.0": 10, "12.0": 4,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	f.wantFiles("orders.csv")
}

func TestCountsRepeatOnlyWhatChanged(t *testing.T) {
	f := setUp(t, Config{}, numbered(1000))
	const steps = "a = orders.unique(\"amount\")\nb = a.filter(ff.col(\"amount\") < %d)\n"
	f.counts(fmt.Sprintf(steps, 10))
	if _, queries := f.counts("# A comment\n" + strings.ReplaceAll(fmt.Sprintf(steps, 10), "b =", "renamed =")); queries != 0 {
		t.Errorf("a rename took %d queries", queries)
	}
	if got, queries := f.counts(fmt.Sprintf(steps, 20)); queries != 1 || got["2.0"] != 20 {
		t.Errorf("an edit of the last step gave %v in %d queries", got, queries)
	}
	f.write("orders.csv", numbered(15))
	if got, _ := f.counts(fmt.Sprintf(steps, 20)); got["0.0"] != 15 || got["2.0"] != 15 {
		t.Errorf("a changed file gave %v", got)
	}
}

func TestALongChainIsCountedInOneScan(t *testing.T) {
	f := setUp(t, Config{}, numbered(1000))
	steps := "df = orders\n" + strings.Repeat("df = df.with_columns(id=ff.col(\"id\") - 3)\ndf = df.filter(ff.col(\"id\") >= 0)\n", 100)
	got, queries := f.counts(steps)
	for step := range 201 {
		if rows := got[fmt.Sprint(step, ".0")]; rows != int64(1000-step/2*3) {
			t.Fatalf("step %d has %d rows", step, rows)
		}
	}
	if queries > 2 {
		t.Errorf("it took %d queries", queries)
	}
}

func TestAChainDoesNotFailOnRowsThatItDrops(t *testing.T) {
	f := setUp(t, Config{}, "text\n1\nx\n30\n")
	got, _ := f.counts(`orders.filter(ff.col("text") != "x").with_columns(n=ff.col("text").cast(ff.Int64)).filter(ff.col("n") * ff.col("n") > 2)`)
	if want := (map[string]int64{"0.0": 3, "1.0": 2, "2.0": 2, "3.0": 1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStepsThatSeeOtherRowsAreCountedFromStoredOnes(t *testing.T) {
	f := setUp(t, Config{}, numbered(100))
	got, _ := f.counts("df = orders\n" + strings.Repeat("df = df.filter(ff.col(\"id\") > ff.col(\"id\").min())\n", 30))
	for step := range 31 {
		if rows := got[fmt.Sprint(step, ".0")]; rows != int64(100-step) {
			t.Fatalf("step %d has %d rows", step, rows)
		}
	}
}

func TestCountsStopWhenCancelled(t *testing.T) {
	f := setUp(t, Config{}, numbered(10))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	found := 0
	outcome := f.Counts(ctx, f.request(`orders.unique("city").unique("id")`), func(Count) {
		found++
		cancel()
	})
	if outcome.Record.Status != Cancelled || found != 1 {
		t.Errorf("it ended as %s after %d counts", outcome.Record.Status, found)
	}
}
