package cron

import (
	"strings"
	"testing"
	"time"
)

func TestUpcoming(t *testing.T) {
	for _, c := range []struct{ expression, zone, after, want string }{
		{"*/20 * * * * *", "", "2027-01-04T10:00:00Z", "01-04 10:00:20Z, 01-04 10:00:40Z, 01-04 10:01:00Z"},
		{"0 9 * * 7", "Asia/Kolkata", "2027-01-04T10:00:00Z", "01-10 09:00:00+05, 01-17 09:00:00+05"},
		{"0 0 9 ? * MON-FRI", "", "2027-01-08T10:00:00Z", "01-11 09:00:00Z"},
		{"0 0 0 L * ?", "", "2027-01-04T10:00:00Z", "01-31 00:00:00Z, 02-28 00:00:00Z"},
		{"0 0 0 15W * *", "", "2027-05-01T10:00:00Z", "05-14 00:00:00Z, 06-15 00:00:00Z"},
		{"0 0 0 * * 5#3", "", "2027-01-04T10:00:00Z", "01-15 00:00:00Z, 02-19 00:00:00Z"},
		{"0 0 0 * * 5L", "", "2027-01-04T10:00:00Z", "01-29 00:00:00Z, 02-26 00:00:00Z"},
		{"0 0 13 * FRI", "", "2027-01-04T10:00:00Z", "01-08 00:00:00Z, 01-13 00:00:00Z"},
		{"@monthly", "", "2027-01-04T10:00:00Z", "02-01 00:00:00Z"},
		{"30 2 * * *", "Europe/Paris", "2027-03-27T12:00:00Z", "03-28 03:30:00+02, 03-29 02:30:00+02"},
		{"30 2 * * *", "Europe/Paris", "2027-10-30T12:00:00Z", "10-31 02:30:00+02, 11-01 02:30:00+01"},
		{"30 1 * * *", "America/New_York", "2027-11-06T12:00:00Z", "11-07 01:30:00-04, 11-08 01:30:00-05"},
		{"30 * * * *", "Europe/Paris", "2027-10-31T00:00:00Z", "10-31 02:30:00+02, 10-31 02:30:00+01, 10-31 03:30:00+01"},
		{"30 * * * *", "Europe/Paris", "2027-03-28T00:00:00Z", "03-28 01:30:00+01, 03-28 03:30:00+02, 03-28 04:30:00+02"},
	} {
		schedule, err := Parse(c.expression, c.zone)
		if err != nil {
			t.Errorf("%s: %v", c.expression, err)
			continue
		}
		after, _ := time.Parse(time.RFC3339, c.after)
		var times []string
		for _, due := range schedule.Upcoming(after, strings.Count(c.want, ",")+1) {
			times = append(times, due.Format("01-02 15:04:05Z07"))
		}
		if got := strings.Join(times, ", "); got != c.want {
			t.Errorf("%s in %q: got %s, want %s", c.expression, c.zone, got, c.want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ expression, zone, want string }{
		{" ", "", "empty"},
		{"* * *", "", "fields"},
		{"0 25 * * *", "", "25"},
		{"0 0 30 2 *", "", "never due"},
		{"@every 5m", "", "interval"},
		{"TZ=UTC * * * * *", "", "time zone"},
		{"* * * * *", "Mars/Olympus", "not a time zone"},
		{"* * * * *", "Local", "not a time zone"},
	} {
		if _, err := Parse(c.expression, c.zone); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q in %q: got %v, want %q", c.expression, c.zone, err, c.want)
		}
	}
}
