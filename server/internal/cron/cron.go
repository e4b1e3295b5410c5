// Package cron says when a cron expression is due in a time zone.
package cron

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // so that zones do not depend on the machine

	gocron "github.com/netresearch/go-cron"
)

// dialect has optional seconds first, and ?, L, W and #. A day of the month and a weekday together mean either.
const dialect = gocron.SecondOptional | gocron.Minute | gocron.Hour | gocron.Dom | gocron.Month | gocron.Dow |
	gocron.Descriptor | gocron.Extended | gocron.DowOrDom | gocron.LenientSteps

// searchYears reaches from one fifth Sunday of February to the next.
const searchYears = 40

const everyHour = 1<<24 - 1

// Schedule is an expression in a zone.
type Schedule struct {
	spec *gocron.SpecSchedule
	zone *time.Location
}

// Parse reads an expression of five or six fields, or a name such as @daily. An empty zone is UTC.
func Parse(expression, zone string) (*Schedule, error) {
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; use a name such as Europe/Paris or UTC", zone)
	}
	fields := strings.Fields(expression)
	if len(fields) == 0 {
		return nil, errors.New("the cron expression is empty")
	}
	if strings.Contains(expression, "=") {
		return nil, errors.New("a cron expression cannot hold its time zone; name the zone beside it")
	}
	// The library spells the last Friday 5#L, where Quartz has 5L.
	weekdays := &fields[len(fields)-1]
	*weekdays = regexp.MustCompile(`(?i)([0-7a-z])L\b`).ReplaceAllString(*weekdays, "$1#L")
	parsed, err := gocron.MustNewParser(dialect).WithMaxSearchYears(searchYears).Parse(strings.Join(fields, " "))
	if err != nil {
		return nil, fmt.Errorf("%q is not a cron expression: %w", expression, err)
	}
	spec, ok := parsed.(*gocron.SpecSchedule)
	if !ok {
		return nil, fmt.Errorf("%q names no times of day; write an interval as in */15 * * * *", expression)
	}
	spec.Location = location
	schedule := &Schedule{spec: spec, zone: location}
	if schedule.Next(time.Now()).IsZero() {
		return nil, fmt.Errorf("%q is never due in %s", expression, cmp.Or(zone, "UTC"))
	}
	return schedule, nil
}

// Next returns the first time due after t, in the schedule's zone, or zero if there is none.
// A time that the clocks skip is due an hour later. One that they repeat is due the first time
// only, unless the schedule is due in every hour, and so keeps its rhythm.
func (s *Schedule) Next(t time.Time) time.Time {
	next := s.spec.Next(t.In(s.zone))
	for !next.IsZero() && s.spec.Hour&everyHour != everyHour && repeated(next) {
		next = s.spec.Next(next)
	}
	return next
}

// Upcoming returns the next count times after t.
func (s *Schedule) Upcoming(t time.Time, count int) []time.Time {
	times := make([]time.Time, 0, count)
	for t = s.Next(t); !t.IsZero() && len(times) < count; t = s.Next(t) {
		times = append(times, t)
	}
	return times
}

// repeated reports whether the clocks have shown t's time once already, before they went back.
func repeated(t time.Time) bool {
	change, _ := t.ZoneBounds()
	if change.IsZero() {
		return false
	}
	_, before := change.Add(-time.Second).Zone()
	_, after := t.Zone()
	return t.Sub(change) < time.Duration(before-after)*time.Second
}
