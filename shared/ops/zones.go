package ops

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// A datetime with a zone is held as a plain timestamp in UTC; only its type knows the zone.

var zoneAreas = strings.Fields("Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Etc Europe Indian Mexico Pacific US")

var zonesWithoutArea = strings.Fields("UTC GMT CET EET WET MET EST MST HST EST5EDT CST6CDT MST7MDT PST8PDT Japan Singapore Israel GB NZ")

// zone returns the time_zone argument. Whether the city exists is only known to the engine.
func (c *Call) zone() string {
	const name = "time_zone"
	zone := c.Text(name)
	area, city, _ := strings.Cut(zone, "/")
	if zone != "" && !slices.Contains(zonesWithoutArea, zone) && (city == "" || !slices.Contains(zoneAreas, area)) {
		c.Fail(name, "argument-value", `%q is not a time zone; write one as "UTC" or "Europe/Oslo"`, zone)
	}
	return zone
}

// wallClock returns what a clock in the value's zone shows.
func (c *Call) wallClock(e *plan.Expr) *plan.Expr {
	if e.Type.Zone == "" || e.Type.Zone == "UTC" {
		return e
	}
	return c.SQL(datetimeType, "timezone({1}, {0}::TIMESTAMPTZ)", e, Literal(e.Type.Zone))
}

// utcOffset is how many microseconds the value's zone is ahead of UTC.
func (c *Call) utcOffset(e *plan.Expr) *plan.Expr {
	return c.SQL(intType, "epoch_us({0}) - epoch_us({1})", c.wallClock(e), e)
}

// inZone returns the moment at which clocks in a zone show local. Around a change of
// the clocks there may be two such moments or none; the last arguments say what then.
func (c *Call) inZone(local *plan.Expr, zone, ambiguous, nonExistent string) *plan.Expr {
	t := types.Type{Kind: types.Datetime, Zone: zone, Unit: local.Type.Unit}
	if zone == "" || zone == "UTC" {
		return c.SQL(t, "{0}", local)
	}
	candidate := func(day string) *plan.Expr {
		moment := c.SQL(t, "{0} - to_microseconds({1})", local, c.utcOffset(c.SQL(t, "{0} "+day+" INTERVAL 1 DAY", local)))
		return c.SQL(t, "CASE WHEN {0} = {1} THEN {2} END", c.wallClock(moment), local, moment)
	}
	choices := map[string]string{
		"earliest": "least({0}, {1})", "latest": "greatest({0}, {1})", "null": "NULL",
		"raise": "error({fault:ambiguous-time} || {2}::VARCHAR)",
	}
	missing := "NULL"
	if nonExistent == "raise" {
		missing = "CASE WHEN {2} IS NOT NULL THEN error({fault:skipped-time} || {2}::VARCHAR) END"
	}
	return c.SQL(t, "CASE WHEN {0} <> {1} THEN "+choices[ambiguous]+" ELSE coalesce({0}, {1}, "+missing+") END", candidate("-"), candidate("+"), local)
}
