package cron

import (
	"testing"
	"time"
)

// FuzzParse holds that a schedule's times rise, and that none is passed over when asked for from just before it.
func FuzzParse(f *testing.F) {
	zones := []string{"", "Europe/Paris", "America/Sao_Paulo", "Australia/Lord_Howe", "Africa/Cairo"}
	for i, expression := range []string{"*/15 * * * *", "0 30 2 ? * MON-FRI", "0 0 0 L,15W * *", "0 0 2 * 3-10 0#1,5L", "@daily"} {
		f.Add(expression, uint8(i), uint32(1_806_000_000))
	}
	f.Fuzz(func(t *testing.T, expression string, zone uint8, from uint32) {
		schedule, err := Parse(expression, zones[int(zone)%len(zones)])
		if err != nil {
			return
		}
		before := time.Unix(int64(from), 0)
		for _, due := range schedule.Upcoming(before, 4) {
			if again := schedule.Next(due.Add(-time.Second)); !due.After(before) || !again.Equal(due) {
				t.Fatalf("after %v it is due at %v, and a second before that at %v", before, due, again)
			}
			before = due
		}
	})
}
