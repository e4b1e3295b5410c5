package runner

import (
	"fmt"
	"strings"
	"testing"
)

// describeProfile leaves out the bins that are empty.
func describeProfile(p ColumnProfile) string {
	text := fmt.Sprintf("%d rows, %d null, %d distinct, %d NaN, %d infinite, %s..%s:", p.Rows, p.Nulls, p.Distinct, p.NaN, p.Infinite, labelOf(p.Min), labelOf(p.Max))
	for _, bin := range p.Bins {
		if bin.Rows > 0 {
			text += fmt.Sprintf(" [%s]=%d", bin.Label, bin.Rows)
		}
	}
	for _, value := range p.Top {
		text += fmt.Sprintf(" %s=%d", value.Value, value.Rows)
	}
	return text
}

func TestProfiles(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	for _, c := range []struct{ values, then, want string }{
		{`[1, 2, 2, None, 100]`, "", "5 rows, 1 null, 3 distinct, 0 NaN, 0 infinite, 1..100: [0 to 4]=3 [100 to 104]=1"},
		{`[7, 7]`, "", "2 rows, 0 null, 1 distinct, 0 NaN, 0 infinite, 7..7: [7]=2"},
		{`[None, None]`, ".cast(ff.Int64)", "2 rows, 2 null, 0 distinct, 0 NaN, 0 infinite, (null)..(null):"},
		{
			`["0", "0.3", "2", "NaN", "NaN", "-inf"]`, ".cast(ff.Float64)",
			"6 rows, 0 null, 5 distinct, 2 NaN, 1 infinite, -inf..2.0: [0 to under 0.1]=1 [0.3 to under 0.4]=1 [2 to under 2.1]=1",
		},
		{`["NaN"]`, ".cast(ff.Float32)", "1 rows, 0 null, 1 distinct, 1 NaN, 0 infinite, (null)..(null):"},
		{`[-1.7e308, 1.7e308]`, "", "2 rows, 0 null, 2 distinct, 0 NaN, 0 infinite, -1.7e+308..1.7e+308: [-1.7976931348623157e+308 to under -1.6e+308]=1 [1.6e+308 to under 1.7976931348623157e+308]=1"},
		{`["1.10", "1.30"]`, ".cast(ff.Decimal(5, 2))", "2 rows, 0 null, 2 distinct, 0 NaN, 0 infinite, 1.10..1.30: [1.1 to under 1.11]=1 [1.3 to under 1.31]=1"},
		{
			`["2024-01-31", "2024-02-01", "2024-02-29", "2024-12-01"]`, ".cast(ff.Date)",
			"4 rows, 0 null, 4 distinct, 0 NaN, 0 infinite, 2024-01-31..2024-12-01: [2024-01-01 to 2024-01-31]=1 [2024-02-01 to 2024-02-29]=2 [2024-12-01 to 2024-12-31]=1",
		},
		{`["b", "a", "b", "", None]`, "", "5 rows, 1 null, 3 distinct, 0 NaN, 0 infinite, (empty)..b: b=2 =1 a=1"},
		{`[True, False, True]`, "", "3 rows, 0 null, 2 distinct, 0 NaN, 0 infinite, (null)..(null): true=2 false=1"},
		{`["a b", "c d", "e", None]`, `.str.split(" ")`, "4 rows, 1 null, 3 distinct, 0 NaN, 0 infinite, 1..2: [1]=1 [2]=2"},
	} {
		steps := fmt.Sprintf(`df = ff.DataFrame({"v": %s}).select(ff.col("v")%s)`, c.values, c.then)
		profiles, outcome := f.Profiles(t.Context(), f.request(steps), nil, []int{0})
		if outcome.Record.Failure != nil {
			t.Errorf("%s: %v", c.values, outcome.Record.Failure)
		} else if got := describeProfile(profiles[0]); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.values, got, c.want)
		}
	}
}

func TestEveryTypeHasAProfile(t *testing.T) {
	f := setUp(t, Config{}, "id\n1\n2\n")
	columns := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	profiles, outcome := f.Profiles(t.Context(), f.request(everyTypeSteps), nil, columns)
	if outcome.Record.Failure != nil {
		t.Fatal(outcome.Record.Failure)
	}
	for i, profile := range profiles {
		got := describeProfile(profile)
		if profile.Column != columns[i] || !strings.HasPrefix(got, "2 rows, 1 null, 1 distinct") || !strings.HasSuffix(got, "=1") {
			t.Errorf("column %d: %s", columns[i], got)
		}
	}
	if got := profiles[5].Bins[0].Label; !strings.HasPrefix(got, "2022-01-01 08:30") {
		t.Errorf("a time in Tokyo is in the bin %q", got)
	}
	empty, _ := f.Profiles(t.Context(), f.request("orders.head(0)"), nil, []int{0})
	if got := describeProfile(empty[0]); !strings.HasPrefix(got, "0 rows, 0 null, 0 distinct") {
		t.Errorf("with no rows: %s", got)
	}
}
