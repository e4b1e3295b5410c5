package connect_test

import (
	"fmt"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

func BenchmarkDescribe(b *testing.B) {
	var text strings.Builder
	text.WriteString("id,code,city,amount,day,at\n")
	for i := range 200_000 {
		fmt.Fprintf(&text, "%d,C-%d,Lyon,%d.25,2024-01-%02d,2024-01-01 10:%02d:00\n", i, i%977, i%5000, i%28+1, i%60)
	}
	data := connect.Folder{Dir: b.TempDir()}
	if err := data.Save("a.csv", strings.NewReader(text.String()), false); err != nil {
		b.Fatal(err)
	}
	for name, effort := range map[string]connect.Effort{"glance": connect.Glance, "sample": connect.Sample, "whole": connect.Whole} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if fact, err := data.Describe(b.Context(), plan.Source{Format: plan.CSV, Path: "a.csv"}, effort); err != nil || fact.Problems != nil {
					b.Fatal(fact.Problems, err)
				}
			}
		})
	}
}
