package cron

import "testing"

func TestExplain(t *testing.T) {
	for expression, want := range map[string]string{
		"* * * * *":           "Every minute.",
		"*/15 * * * *":        "Every 15th minute.",
		"*/10 * * * * *":      "Every 10th second.",
		"@hourly":             "At minute 0 of every hour.",
		"30 2 * * *":          "At 02:30, every day.",
		"0 0 * * *":           "At 00:00, every day.",
		"15 0 9,17 * * ?":     "At 09:00:15 and 17:00:15, every day.",
		"0 9-17 * * mon-fri":  "At minute 0 of hour 9 through 17, on Monday through Friday.",
		"5-35/10 */2 * * 7":   "Every 10th minute from minute 5 through 35 of every 2nd hour, on Sunday.",
		"0 6 1,L JAN,7 *":     "At 06:00, on day 1 and the last day of the month, in January and July.",
		"0 6 15W * 5L":        "At 06:00, on the weekday nearest day 15 of the month and also on the month's last Friday.",
		"0 0 6 L-2 */3 TUE#2": "At 06:00, on the 3rd-last day of the month and also on the month's 2nd Tuesday, in every 3rd month.",
	} {
		if got := explain(expression); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}
