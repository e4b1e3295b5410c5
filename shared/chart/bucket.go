package chart

import (
	"slices"
	"strconv"
	"time"

	"headrace/shared/types"
)

// Bucket is a part of the calendar that dates are grouped by.
type Bucket string

var (
	buckets     = []Bucket{"second", "minute", "hour", "day", "week", "month", "quarter", "year"}
	bucketWidth = map[Bucket]period{
		"second": {length: time.Second}, "minute": {length: time.Minute}, "hour": {length: time.Hour},
		"day": {length: day}, "week": {length: 7 * day}, "month": {months: 1}, "quarter": {months: 3}, "year": {months: 12},
	}
)

// BucketsFor lists the buckets that suit a type, the finest first.
func BucketsFor(t types.Type) []Bucket {
	switch t.Kind {
	case types.Datetime:
		return buckets
	case types.Date:
		return buckets[slices.Index(buckets, "day"):]
	default:
		return []Bucket{}
	}
}

// FitBucket returns the finest bucket, from wanted on, that cuts a span of positions into fewer than limit parts.
func FitBucket(t types.Type, wanted Bucket, span float64, limit int) Bucket {
	suited := BucketsFor(t)
	for _, bucket := range suited[max(slices.Index(suited, wanted), 0):] {
		if span/bucketWidth[bucket].milliseconds()+1 < float64(limit) {
			return bucket
		}
	}
	return "year"
}

// Label names the bucket that starts at a position.
func (b Bucket) Label(position float64) string {
	start := moment(position)
	switch b {
	case "year":
		return start.Format("2006")
	case "quarter":
		return start.Format("2006") + " Q" + strconv.Itoa((int(start.Month())+2)/3)
	case "month":
		return start.Format("2006-01")
	case "week", "day":
		return start.Format(time.DateOnly)
	case "second":
		return start.Format(time.DateTime)
	default:
		return start.Format("2006-01-02 15:04")
	}
}
