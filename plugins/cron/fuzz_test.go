package cron

import (
	"strings"
	"testing"
)

// FuzzExplain holds that an expression of five or six fields is put into words.
func FuzzExplain(f *testing.F) {
	for _, expression := range []string{"*/15 9-17 * * MON-FRI", "0 0 0 L,15W 1-6/2 5#3", "5 4 3 L-2 JAN 5L"} {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if fields := len(strings.Fields(expression)); (fields == 5 || fields == 6) && explain(expression) == "" {
			t.Fatal("it is not explained")
		}
	})
}
