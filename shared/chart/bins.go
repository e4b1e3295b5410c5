package chart

import (
	"math"
	"strconv"
	"time"

	"headrace/shared/types"
)

// Bin is the positions from From up to, but not including, To.
type Bin struct {
	From, To float64
	Label    string
}

// Bins covers the positions from low to high with at most about limit bins that have round edges.
func Bins(t types.Type, low, high float64, limit int) []Bin {
	if t.Is(types.Date, types.Datetime, types.Time) {
		return timeBins(t, low, high, limit)
	}
	// Dividing first keeps the widest range of floats finite.
	least := high/float64(limit) - low/float64(limit)
	if t.IsInteger() {
		least = max(least, 1)
	}
	if least <= max(math.Abs(low), math.Abs(high), 1e-290)*1e-14 { // too close to be told apart
		label := spell(low)
		if low < high {
			label += " to " + spell(high)
		}
		return []Bin{{From: low, To: min(high+max(1, math.Abs(high)*1e-9), math.MaxFloat64), Label: label}}
	}
	step := roundStep(least)
	index := int64(math.Floor(low / step.times(1)))
	for step.times(index) > low {
		index--
	}
	for step.times(index+1) <= low {
		index++
	}
	var bins []Bin
	for ; step.times(index) <= high; index++ {
		bin := Bin{From: max(step.times(index), -math.MaxFloat64), To: min(step.times(index+1), math.MaxFloat64)}
		switch {
		case !t.IsInteger():
			bin.Label = spell(bin.From) + " to under " + spell(bin.To)
		case bin.To-bin.From == 1:
			bin.Label = spell(bin.From)
		default:
			bin.Label = spell(bin.From) + " to " + spell(bin.To-1)
		}
		bins = append(bins, bin)
	}
	return bins
}

// step is digit × 10^power.
type step struct{ digit, power int64 }

// roundStep returns the first of 1, 2, 5, 10, 20 and so on that is no less than least.
func roundStep(least float64) step {
	power := int64(math.Floor(math.Log10(least)))
	for _, digit := range []int64{1, 2, 5} {
		if s := (step{digit, power}); s.times(1) >= least {
			return s
		}
	}
	return step{1, power + 1}
}

// times gives the float nearest to the decimal multiple, or an infinity, where 3 × 0.1 would be off.
func (s step) times(n int64) float64 {
	product, _ := strconv.ParseFloat(strconv.FormatInt(n*s.digit, 10)+"e"+strconv.FormatInt(s.power, 10), 64)
	return product
}

func spell(number float64) string {
	if size := math.Abs(number); size >= 1e16 || size != 0 && size < 1e-5 {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

const day = 24 * time.Hour

// period is the width of a bin of time: a length, or a number of calendar months.
type period struct {
	length time.Duration
	months int
}

var periods = []period{
	{length: time.Millisecond}, {length: 10 * time.Millisecond}, {length: 100 * time.Millisecond},
	{length: time.Second}, {length: 5 * time.Second}, {length: 15 * time.Second},
	{length: time.Minute}, {length: 5 * time.Minute}, {length: 15 * time.Minute},
	{length: time.Hour}, {length: 3 * time.Hour}, {length: 6 * time.Hour},
	{length: day}, {length: 2 * day}, {length: 7 * day}, {months: 1}, {months: 3}, {months: 6},
}

const (
	monthMilliseconds = 30.436875 * float64(day/time.Millisecond)
	yearMilliseconds  = 12 * monthMilliseconds
)

func (p period) milliseconds() float64 {
	return float64(p.length.Milliseconds()) + float64(p.months)*monthMilliseconds
}

// floor returns the start of the period that holds a moment. Weeks start on Monday, as time's zero does.
func (p period) floor(moment time.Time) time.Time {
	if p.months == 0 {
		return moment.Truncate(p.length)
	}
	months := float64(moment.Year()*12 + int(moment.Month()) - 1)
	return time.Date(0, time.Month(int(math.Floor(months/float64(p.months)))*p.months+1), 1, 0, 0, 0, 0, time.UTC)
}

func timeBins(t types.Type, low, high float64, limit int) []Bin {
	least := (high - low) / float64(limit)
	if t.Is(types.Date) {
		least = max(least, float64(day.Milliseconds()))
	}
	width := period{months: 12 * int(roundStep(max(least/yearMilliseconds, 1)).times(1))}
	for _, p := range periods {
		if p.milliseconds() >= least {
			width = p
			break
		}
	}
	layout := "2006-01-02 15:04:05.999"
	switch {
	case t.Is(types.Time):
		layout = "15:04:05.999"
	case width.milliseconds() >= float64(day.Milliseconds()):
		layout = time.DateOnly
	}
	var bins []Bin
	for from := width.floor(moment(low)); float64(from.UnixMilli()) <= high; {
		to := from.AddDate(0, width.months, 0).Add(width.length)
		label := from.Format(layout)
		switch {
		case layout != time.DateOnly:
			label += " to before " + to.Format(layout)
		case width.length != day:
			label += " to " + to.Add(-day).Format(layout)
		}
		bins = append(bins, Bin{From: float64(from.UnixMilli()), To: float64(to.UnixMilli()), Label: label})
		from = to
	}
	return bins
}

func moment(position float64) time.Time { return time.UnixMilli(int64(math.Floor(position))).UTC() }
