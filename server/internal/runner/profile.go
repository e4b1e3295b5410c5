package runner

import (
	"context"
	"fmt"
	"slices"

	"headrace/server/internal/fingerprint"
	"headrace/shared/chart"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const (
	cachedProfiles = 1024
	profileBins    = 20
	// mostCommonValues is how many of a column's values a profile holds.
	mostCommonValues = 200
)

// ColumnProfile sums up all the values of one column.
type ColumnProfile struct {
	Column   int   `json:"column" doc:"Its position, from 0."`
	Rows     int64 `json:"rows"`
	Nulls    int64 `json:"nulls"`
	Distinct int64 `json:"distinct" doc:"Exact, and without null."`
	NaN      int64 `json:"nan,omitempty"`
	Infinite int64 `json:"infinite,omitempty"`
	// Min and Max are missing if the type has no useful order or the column no value.
	Min  *string      `json:"min,omitempty" doc:"NaN is left out. For a list, this is a length."`
	Max  *string      `json:"max,omitempty"`
	Bins []BinCount   `json:"bins,omitempty" doc:"For numbers, times and the lengths of lists."`
	Top  []ValueCount `json:"top,omitempty" doc:"The commonest values, for other types."`
}

// BinCount is how many rows have a value in a range.
type BinCount struct {
	Label string `json:"label"`
	Rows  int64  `json:"rows"`
}

// ValueCount is how many rows have a value.
type ValueCount struct {
	Value string `json:"value"`
	Rows  int64  `json:"rows"`
}

// Profiles sums up the columns of a frame at the given positions, over all of its rows.
func (r *Runner) Profiles(ctx context.Context, request Request, frame Pick, columns []int) ([]ColumnProfile, *Outcome) {
	var profiles []ColumnProfile
	outcome := r.ask(ctx, request, frame, func(j *job, node *plan.Node) (err error) {
		profiles, err = j.profiles(ctx, node, columns)
		return err
	})
	return profiles, outcome
}

func (j *job) profiles(ctx context.Context, node *plan.Node, columns []int) ([]ColumnProfile, error) {
	if err := checkPositions(node, columns...); err != nil {
		return nil, err
	}
	key := func(column int) string { return fingerprint.OfValues(j.planKey(node), column) }
	profiles := make([]ColumnProfile, len(columns))
	var missing []int
	for i, column := range columns {
		var known bool
		if profiles[i], known = j.runner.profiles.Get(key(column)); !known {
			missing = append(missing, column)
		}
	}
	if len(missing) == 0 {
		return profiles, nil
	}
	from, err := j.hold(ctx, node, missing)
	if err != nil {
		return nil, err
	}
	for i, column := range columns {
		if at := slices.Index(missing, column); at >= 0 {
			if profiles[i], err = j.profile(ctx, from, sqlgen.ResultColumn(at), node.Columns[column].Type); err != nil {
				return nil, err
			}
			profiles[i].Column = column
			j.runner.profiles.Add(key(column), profiles[i])
		}
	}
	return profiles, nil
}

// profile reads the column once, into a table of its distinct values.
func (j *job) profile(ctx context.Context, from, column string, t types.Type) (p ColumnProfile, err error) {
	if _, err := j.session.Exec(ctx, "CREATE OR REPLACE TABLE tallies AS SELECT "+column+" AS v, count(*) AS n FROM "+from+" GROUP BY 1"); err != nil {
		return p, err
	}
	isNaN, isInfinite := "false", "false"
	if t.IsFloat() {
		isNaN, isInfinite = "isnan(v)", "isinf(v)"
	}
	totals, err := decodeRows[[5]int64](ctx, j, fmt.Sprintf(
		"SELECT sum(n), sum(n) FILTER (v IS NULL), count(v), sum(n) FILTER (%s), sum(n) FILTER (%s) FROM tallies", isNaN, isInfinite))
	if err != nil {
		return p, err
	}
	p = ColumnProfile{Rows: totals[0][0], Nulls: totals[0][1], Distinct: totals[0][2], NaN: totals[0][3], Infinite: totals[0][4]}
	if p.Distinct == 0 {
		return p, nil
	}
	measured := "v"
	if t.Is(types.List) {
		measured, t = "len(v)", countType
	}
	if chart.Continuous(t) || t.IsText() {
		ends, err := j.cells(ctx, fmt.Sprintf("SELECT min(%s), max(%[1]s) FROM tallies WHERE NOT %s", measured, isNaN), t, t)
		if err != nil {
			return p, err
		}
		p.Min, p.Max = ends[0][0], ends[0][1]
	}
	if chart.Continuous(t) {
		p.Bins, err = j.histogram(ctx, "(SELECT "+position(measured, t)+" AS place, n FROM tallies)", t)
	} else {
		p.Top, err = j.commonest(ctx, t)
	}
	return p, err
}

func (j *job) histogram(ctx context.Context, from string, t types.Type) ([]BinCount, error) {
	low, high, ok, err := j.extent(ctx, from)
	if !ok {
		return nil, err
	}
	bins := chart.Bins(t, low, high, profileBins)
	filled, err := decodeRows[[2]int64](ctx, j, "SELECT "+binIndex("place", bins)+", sum(n) FROM "+from+" WHERE place IS NOT NULL GROUP BY 1")
	counts := make([]BinCount, len(bins))
	for i, bin := range bins {
		counts[i].Label = bin.Label
	}
	for _, bin := range filled {
		counts[bin[0]].Rows = bin[1]
	}
	return counts, err
}

func (j *job) commonest(ctx context.Context, t types.Type) ([]ValueCount, error) {
	rows, err := j.cells(ctx, fmt.Sprintf("SELECT v, n FROM tallies WHERE v IS NOT NULL ORDER BY n DESC, v LIMIT %d", mostCommonValues), t, countType)
	top := make([]ValueCount, len(rows))
	for i, row := range rows {
		top[i] = ValueCount{Value: *row[0], Rows: wholeNumber(row[1])}
	}
	return top, err
}
