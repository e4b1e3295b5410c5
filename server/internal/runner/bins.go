package runner

import (
	"context"
	"fmt"
	"strconv"

	"headrace/shared/chart"
	"headrace/shared/types"
)

// position returns SQL for where a value lies on an axis, as chart.Scale describes. It is null
// for what has no place there: nulls, NaN and infinities.
func position(value string, t types.Type) string {
	switch {
	case t.Is(types.Float32): // by way of its text, so that 0.7 is not a little less than 0.7
		return finite(value) + "::VARCHAR::DOUBLE"
	case t.IsFloat():
		return finite(value)
	case t.Is(types.Date, types.Datetime):
		return "(epoch_us(" + wallClock(finite(value), t) + ") / 1e3)"
	case t.Is(types.Time):
		return "(epoch_us(" + value + ") / 1e3)"
	case t.Is(types.Duration):
		return "(" + value + " / 1e6)"
	default:
		return value + "::DOUBLE"
	}
}

func finite(value string) string { return "(CASE WHEN isfinite(" + value + ") THEN " + value + " END)" }

func double(value float64) string { return "'" + strconv.FormatFloat(value, 'g', -1, 64) + "'::DOUBLE" }

// binIndex returns SQL for the bin that holds a position. It compares with the very edges that
// are shown, where a division would put 0.3 below 0.3.
func binIndex(at string, bins []chart.Bin) string {
	var among func(first, end int) string
	among = func(first, end int) string {
		if end-first <= 1 {
			return strconv.Itoa(first)
		}
		middle := (first + end) / 2
		return fmt.Sprintf("CASE WHEN %s < %s THEN %s ELSE %s END", at, double(bins[middle].From), among(first, middle), among(middle, end))
	}
	return among(0, len(bins))
}

// extent returns the least and greatest of the positions in a table's column "place", and false if it has none.
func (j *job) extent(ctx context.Context, from string) (low, high float64, ok bool, err error) {
	rows, err := decodeRows[[2]float64](ctx, j, "SELECT min(place), max(place) FROM "+from+" HAVING count(place) > 0")
	if len(rows) == 0 {
		return 0, 0, false, err
	}
	return rows[0][0], rows[0][1], true, nil
}
