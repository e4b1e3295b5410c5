package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestReports(t *testing.T) {
	const steps = `unused = orders.head(1)
large = orders.filter(ff.col("amount") > 5)
large.write_csv("large.csv")
`
	for name, c := range map[string]struct {
		last    string
		profile bool
		want    []string
	}{
		"plain": {`cities = large.unique("city")`, false, []string{
			"done shared steps -1", "unused  -1", "done shared steps 2", "done write large.csv 2", "done result 2",
		}},
		"profiled": {`cities = large.unique("city")`, true, []string{
			"done steps 3 timed", "unused  -1", "done steps 2 timed", "done write large.csv 2 timed", "done steps 2 timed",
		}},
		"failed": {`cities = large.select(ff.col("city").cast(ff.Int64)).head(1)`, false, []string{
			"done shared steps -1", "unused  -1", "done shared steps 2", "unfinished write large.csv -1", "failed  -1", "unfinished  -1",
		}},
	} {
		f := setUp(t, Config{}, ordersCSV)
		var got []string
		for _, step := range f.run(steps+c.last, RunOptions{Report: true, Profile: c.profile, Keep: filepath.Join(t.TempDir(), "kept")}).Report {
			line := fmt.Sprintf("%s %s %d", step.Status, step.Stage, step.Outputs[0].Rows)
			if step.Seconds != nil {
				line += " timed"
			}
			got = append(got, line)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}
